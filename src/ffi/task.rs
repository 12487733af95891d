//! The one task type and the one message loop.
//!
//! Any `Task<T>` converts to a task handle, which holds its result as `dyn Any`. The file that knows `T`
//! exports the call that takes it out.

use std::any::{Any, TypeId};
use std::convert::Infallible;
use std::ptr::null;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::buffers::Strings;
use super::handle::Slot;
use super::prelude::*;
use crate::base::{Error, Result, ensure, error};
use crate::{Event, Task};

/// The longest message that a task sends or accepts.
pub const VEILFIT_MAX_MESSAGE_BYTES: usize = 1048576;
const _: () = assert!(VEILFIT_MAX_MESSAGE_BYTES == crate::link::MAX_PACKET_BYTES);

/// One server's part in a protocol. The host acts on each `veilfit_task_next_event`, passes what peers send to
/// `veilfit_task_receive`, and takes the result with the call that the task's maker names.
///
/// Owned: free it with `veilfit_task_free`, which cancels it if it still runs. It keeps alive all that it needs.
/// Threads: it may move between them, but every call must have it alone. It cannot go on in a forked child.
pub struct veilfit_task;
handle!(veilfit_task: AnyTask);

/// What a task asks of its host, or tells it.
#[repr(C)]
pub enum veilfit_event_kind {
    /// Nothing happens until `veilfit_task_receive` or `veilfit_task_peer_gone` is called.
    VEILFIT_EVENT_WAITING = 0,
    /// Carry `bytes` to `peer`, after all earlier messages to that peer.
    VEILFIT_EVENT_SEND = 1,
    /// The task has finished `done` of the `total` units of `step`.
    VEILFIT_EVENT_PROGRESS = 2,
    /// A party misbehaved or is gone, but the task goes on. `fault` names it.
    VEILFIT_EVENT_FAULT = 3,
    /// The task is over, everything is sent, and the result can be taken.
    VEILFIT_EVENT_DONE = 4,
    /// A serving task has been asked for a job, and has done no work on it. `bytes` has its description, as JSON
    /// with a NUL after its `len` bytes. The host may log it, save the journal, or call `veilfit_task_refuse`.
    VEILFIT_EVENT_JOB = 5,
}

/// One event. Fields that its kind does not use are NULL or 0.
///
/// Borrowed: its pointers are good until that task's next `veilfit_task_next_event` or its free.
/// Threads: any may read it until then.
#[repr(C)]
pub struct veilfit_event {
    /// Which of the fields below matter.
    pub kind: veilfit_event_kind,
    /// The recipient's name on the roster. From a local network, the name of the server that has the event.
    pub peer: *const c_char,
    /// The message, or the job's description.
    pub bytes: *const u8,
    /// Its length. A message's is at most `VEILFIT_MAX_MESSAGE_BYTES`.
    pub len: usize,
    /// What the task is doing.
    pub step: *const c_char,
    /// How many of the step's units are complete.
    pub done: u64,
    /// How many there are.
    pub total: u64,
    /// What went wrong. The host must not free it.
    pub fault: *const veilfit_error,
}

impl veilfit_event {
    fn of(kind: veilfit_event_kind) -> Self {
        Self { kind, peer: null(), bytes: null(), len: 0, step: null(), done: 0, total: 0, fault: null() }
    }
}

/// The result of any task.
pub type AnyResult = Box<dyn Any + Send>;

pub struct AnyTask {
    /// Empty once a local network has taken it over.
    task: Option<Task<AnyResult>>,
    serves: bool,
    result: Option<Result<AnyResult>>,
    from_network: Option<Receiver<Result<AnyResult>>>,
    lent: Lent,
}

/// What the last event points to.
#[derive(Default)]
pub(super) struct Lent {
    text: Strings,
    bytes: Vec<u8>,
    /// On the heap, so that the host's pointer is not into a task that it goes on to change.
    fault: Vec<Slot<veilfit_error>>,
}

impl Lent {
    /// The event as C sees it, good until the next. `done` gets the result of a task that is over.
    pub fn lend<T>(&mut self, event: Event<T>, done: impl FnOnce(T)) -> Result<veilfit_event> {
        use veilfit_event_kind::*;
        *self = Self::default();
        Ok(match event {
            Event::Waiting => veilfit_event::of(VEILFIT_EVENT_WAITING),
            Event::Send { peer, bytes } => {
                self.text = vec![peer].into();
                self.bytes = bytes;
                veilfit_event {
                    peer: self.text.get(0),
                    bytes: self.bytes.as_ptr(),
                    len: self.bytes.len(),
                    ..veilfit_event::of(VEILFIT_EVENT_SEND)
                }
            }
            Event::Progress { step, done, total } => {
                self.text = vec![step.to_owned()].into();
                veilfit_event { step: self.text.get(0), done, total, ..veilfit_event::of(VEILFIT_EVENT_PROGRESS) }
            }
            Event::Fault(error) => {
                self.fault = vec![Slot::new(error)];
                veilfit_event { fault: self.fault[0].lend(), ..veilfit_event::of(VEILFIT_EVENT_FAULT) }
            }
            Event::Job { description } => {
                let len = description.len();
                self.text = vec![description].into();
                veilfit_event { bytes: self.text.get(0).cast(), len, ..veilfit_event::of(VEILFIT_EVENT_JOB) }
            }
            Event::Done(result) => {
                done(result);
                veilfit_event::of(VEILFIT_EVENT_DONE)
            }
            Event::Failed(error) => return Err(error),
        })
    }
}

impl<T: Any + Send> From<Task<T>> for AnyTask {
    fn from(task: Task<T>) -> Self {
        Self {
            task: Some(task.map(|result| Box::new(result) as _)),
            serves: TypeId::of::<T>() == TypeId::of::<Infallible>(),
            result: None,
            from_network: None,
            lent: Lent::default(),
        }
    }
}

fn taken_over() -> Error {
    error!(InvalidArgument, "a local network has taken the task over")
}

impl AnyTask {
    fn running(&mut self) -> Result<&mut Task<AnyResult>> {
        self.task.as_mut().ok_or_else(taken_over)
    }

    fn next_event(&mut self) -> Result<veilfit_event> {
        let task = self.task.as_mut().ok_or_else(taken_over)?;
        if self.result.is_some() {
            return Ok(veilfit_event::of(veilfit_event_kind::VEILFIT_EVENT_DONE));
        }
        self.lent.lend(task.next_event(), |result| self.result = Some(Ok(result)))
    }

    /// Gives a serving task to a local network.
    pub(super) fn hand_over_server(&mut self) -> Result<Task<Infallible>> {
        ensure!(self.serves, InvalidArgument, "a task that has a result cannot be a server");
        let task = self.task.take().ok_or_else(taken_over)?;
        Ok(task.map(|_| unreachable!("a serving task has no result")))
    }

    /// Gives any other task to a local network, with the way to send its outcome back.
    pub(super) fn hand_over(&mut self) -> Result<(Task<AnyResult>, Sender<Result<AnyResult>>)> {
        ensure!(!self.serves, InvalidArgument, "a serving task never ends, so it must be added as a server");
        ensure!(self.result.is_none(), InvalidArgument, "the task is over");
        let task = self.task.take().ok_or_else(taken_over)?;
        let (sender, receiver) = channel();
        self.from_network = Some(receiver);
        Ok((task, sender))
    }

    /// The result, if the task is done and made a `T`. If it failed on a local network, why.
    fn peek<T: Any>(&mut self) -> Result<&T> {
        if let Some(outcome) = self.from_network.as_ref().and_then(|network| network.try_recv().ok()) {
            self.result = Some(outcome);
        }
        match &self.result {
            None => Err(error!(InvalidArgument, "the task is not done, or its result has been taken")),
            Some(Err(failure)) => Err(failure.clone()),
            Some(Ok(result)) => {
                result.downcast_ref().ok_or_else(|| error!(InvalidArgument, "the task's result is of another type"))
            }
        }
    }

    /// Moves the result out. After an error it is still there.
    pub fn take<T: Any>(&mut self) -> Result<T> {
        self.peek::<T>()?;
        Ok(*self.result.take().and_then(|result| result.ok()?.downcast().ok()).expect("it was just seen"))
    }

    /// A vector for `fill`. With a wrong `count`, that refuses a copy and the result stays.
    pub fn take_items<T: Any + Clone>(&mut self, count: usize) -> Result<Vec<T>> {
        let items = self.peek::<Vec<T>>()?;
        if items.len() == count { self.take() } else { Ok(items.clone()) }
    }
}

/// Does a bounded amount of work and says what comes next.
///
/// If the task fails, this returns why, and the task is over. (`VEILFIT_ERROR_BUSY` and a bad argument leave
/// the task as it was.)
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_next_event(
    task: *mut veilfit_task,
    out: *mut veilfit_event,
) -> *mut veilfit_error {
    answer(out, || change!(task).next_event())
}

/// Takes one whole message from `peer`. Each peer's messages must come in order; those that arrive between
/// two tasks go to the later one.
///
/// It fails only for an unknown peer, an overlong message or a task that is over. A message that is not
/// genuine ends its link, which shows in a later event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_receive(
    task: *mut veilfit_task,
    peer: *const c_char,
    bytes: *const u8,
    len: usize,
) -> *mut veilfit_error {
    guard(|| change!(task).running()?.receive(text!(peer), slice!(bytes, len)))
}

/// Says that `peer` cannot be reached. The task goes on without it if it can.
///
/// This discards the peer's unread messages, which may say why it left. So pass on all that it sent, and call
/// this only after `VEILFIT_EVENT_WAITING`, not when a send fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_peer_gone(task: *mut veilfit_task, peer: *const c_char) -> *mut veilfit_error {
    guard(|| change!(task).running()?.peer_gone(text!(peer)))
}

/// Refuses the job of the `VEILFIT_EVENT_JOB` that has just come, before the next `veilfit_task_next_event`. The party
/// that asked for it is told the reason, which is 1 to 1024 bytes without control characters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_refuse(task: *mut veilfit_task, reason: *const c_char) -> *mut veilfit_error {
    guard(|| change!(task).running()?.refuse(text!(reason)))
}

/// Takes the result of a task that makes a message. Like every `veilfit_task_take_*`, it succeeds once, after
/// `VEILFIT_EVENT_DONE`; if it fails, the result stays in the task.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_take_bytes(
    task: *mut veilfit_task,
    out: *mut *mut veilfit_bytes,
) -> *mut veilfit_error {
    give(out, || change!(task).take::<Vec<u8>>())
}

/// Cancels the task if it still runs, which discards the links that it was using, and frees it. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_task_free(task: *mut veilfit_task) {
    free(task)
}
