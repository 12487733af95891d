//! The network inside one process. With no callbacks, a host that wants to watch takes it an event at a time.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;

use super::buffers::Strings;
use super::prelude::*;
use super::task::{AnyResult, Lent, veilfit_event};
use crate::base::{Result, ensure, error};
use crate::link::Run;
use crate::{Event, LocalNetwork, Observed, Traffic};

/// Runs all servers of a deployment on the calling thread, in a repeatable order. One process then holds every
/// share, so this is for tests and trials.
///
/// Owned: free it with `veilfit_local_network_free`, which cancels the tasks that it has taken over.
/// Threads: it may move between them, but every call must have it alone. It cannot go on in a forked child.
pub struct veilfit_local_network;
handle!(veilfit_local_network: SteppedNetwork);

/// What has crossed a local network.
///
/// Owned: a plain value, with nothing to free.
/// Threads: any may read it.
#[repr(C)]
pub struct veilfit_traffic {
    /// The length of all messages.
    pub bytes: u64,
    /// Their number.
    pub messages: u64,
    /// The longest chain of messages in which each was sent after the one before it arrived.
    pub flights: u64,
}

#[derive(Default)]
pub struct SteppedNetwork {
    network: LocalNetwork,
    run: Run<AnyResult>,
    /// The way back to the handle of each task of the run.
    handles: Vec<Sender<Result<AnyResult>>>,
    /// The last round's events that the host has not seen, each with its server.
    unseen: VecDeque<(String, Event<()>)>,
    /// The server whose job the host has just seen.
    asked: Option<String>,
    lent: Lent,
    lent_server: Strings,
}

impl SteppedNetwork {
    /// The next event and its server, or none once the run is over.
    fn step(&mut self) -> Result<Option<(String, Event<()>)>> {
        self.asked = None;
        while self.unseen.is_empty() {
            if !self.network.round(&mut self.run, &mut |observed| self.unseen.extend(event_of(observed))) {
                return self.finish().map(|()| None);
            }
        }
        Ok(self.unseen.pop_front())
    }

    /// Gives each handle its outcome, and fails as the first of them did.
    fn finish(&mut self) -> Result<()> {
        let results = std::mem::take(&mut self.run).results;
        let failure = results.iter().find_map(|result| result.as_ref().err()).cloned();
        for (handle, result) in self.handles.drain(..).zip(results) {
            // The host may have freed the handle.
            _ = handle.send(result);
        }
        failure.map_or(Ok(()), Err)
    }

    fn next_event(&mut self) -> Result<veilfit_event> {
        let Some((server, event)) = self.step()? else { return self.lent.lend(Event::Done(()), drop) };
        self.asked = matches!(event, Event::Job { .. }).then(|| server.clone());
        self.lent_server = vec![server].into();
        Ok(veilfit_event { peer: self.lent_server.get(0), ..self.lent.lend(event, drop)? })
    }
}

fn event_of(observed: Observed) -> Option<(String, Event<()>)> {
    match observed {
        Observed::Progress { at, step, done, total } => Some((at.into(), Event::Progress { step, done, total })),
        Observed::Fault { at, error } => Some((at.into(), Event::Fault(error.clone()))),
        Observed::Job { at, description, .. } => Some((at.into(), Event::Job { description: description.into() })),
        Observed::Message { .. } => None,
    }
}

/// A network with no servers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_new(out: *mut *mut veilfit_local_network) -> *mut veilfit_error {
    give(out, || Ok(SteppedNetwork::default()))
}

/// Takes over a serving task under its roster name, in place of any that serves there. The task's handle is then
/// empty, and still the caller's to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_add_server(
    network: *mut veilfit_local_network,
    name: *const c_char,
    task: *mut veilfit_task,
) -> *mut veilfit_error {
    guard(|| {
        let stepped = change!(network);
        let name = text!(name);
        ensure!(!stepped.run.has(name), Busy, "{name} already has a task on this network");
        stepped.network.add_server(name, change!(task).hand_over_server()?);
        Ok(())
    })
}

/// Cancels a serving task. The others learn that it is gone when they send to it or wait for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_remove_server(
    network: *mut veilfit_local_network,
    name: *const c_char,
) -> *mut veilfit_error {
    guard(|| {
        change!(network).network.remove_server(text!(name));
        Ok(())
    })
}

/// Takes over a task that has a result, under its roster name, for the next run. A run may have several. When the
/// run is over, the `veilfit_task_take_*` of the task's handle gives its result, or else why it failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_start(
    network: *mut veilfit_local_network,
    name: *const c_char,
    task: *mut veilfit_task,
) -> *mut veilfit_error {
    guard(|| {
        let stepped = change!(network);
        stepped.network.enter(&mut stepped.run, text!(name), || {
            let (task, handle) = change!(task).hand_over()?;
            stepped.handles.push(handle);
            Ok(task)
        })
    })
}

/// Drives the started tasks to their ends, and the servers until they rest. If any failed, it returns the error of
/// the first that was started. A task that has ended is gone for those that still wait for it. If all wait for each
/// other, they fail with `VEILFIT_ERROR_LINK`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_run(network: *mut veilfit_local_network) -> *mut veilfit_error {
    guard(|| {
        let stepped = change!(network);
        while stepped.step()?.is_some() {}
        Ok(())
    })
}

/// As `veilfit_local_network_run`, but stops at each progress, fault or job event, whose `peer` names the server that
/// has it. The run ends with `VEILFIT_EVENT_DONE`, or with its error. The event is good until this network's next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_next_event(
    network: *mut veilfit_local_network,
    out: *mut veilfit_event,
) -> *mut veilfit_error {
    answer(out, || change!(network).next_event())
}

/// As `veilfit_task_refuse`, for the `VEILFIT_EVENT_JOB` that has just come from this network.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_refuse(
    network: *mut veilfit_local_network,
    reason: *const c_char,
) -> *mut veilfit_error {
    guard(|| {
        let stepped = change!(network);
        let too_late = || error!(InvalidArgument, "a job can be refused only after its event, and before the next");
        stepped.network.refuse(stepped.asked.as_ref().ok_or_else(too_late)?, text!(reason))
    })
}

/// Gives up the run, and cancels the tasks that were started for it. The servers stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_cancel(network: *mut veilfit_local_network) -> *mut veilfit_error {
    guard(|| {
        let stepped = change!(network);
        stepped.run = Run::default();
        stepped.handles.clear();
        stepped.unseen.clear();
        stepped.asked = None;
        Ok(())
    })
}

/// The traffic of all runs so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_traffic(
    network: *mut veilfit_local_network,
    out: *mut veilfit_traffic,
) -> *mut veilfit_error {
    answer(out, || {
        let Traffic { bytes, messages, flights } = change!(network).network.traffic();
        Ok(veilfit_traffic { bytes, messages, flights })
    })
}

/// Cancels the tasks that it has taken over, and frees it. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn veilfit_local_network_free(network: *mut veilfit_local_network) {
    free(network)
}
