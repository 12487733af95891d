//! Tasks, their events, and the network inside one process.

use std::any::TypeId;
use std::convert::Infallible;

use jni::objects::{JObject, JString};
use jni::refs::Global;
use jni::{Env, jni_sig, jni_str};
use veilfit::{ErrorKind, Event, Fate, LocalNetwork, Observed, Traffic};

use crate::bridge::{Failure, FromObject, IntoObject, Object, Result};

/// A task with its result's type erased, as Java has it.
struct Task {
    /// Empty once a network has taken it.
    inner: Option<veilfit::Task<Erased>>,
    has_result: bool,
}

/// Any value, as a `java.lang.Object`.
struct Erased(Box<Conversion>);
type Conversion = dyn for<'local> FnOnce(&mut Env<'local>) -> Result<JObject<'local>> + Send;

handles!(mut Task, LocalNetwork);
record!(Traffic as "LocalNetwork$Traffic", |it| it.bytes, it.messages, it.flights);

natives! {
    Task {
        fn nextEvent(this: Mut<Task>) -> Event<Erased> = this.try_lock()?.running()?.next_event();
        fn receive(this: Mut<Task>; peer: String, message: Vec<u8>) =
            this.try_lock()?.running()?.receive(&peer, &message)?;
        fn peerGone(this: Mut<Task>; peer: String) = this.try_lock()?.running()?.peer_gone(&peer)?;
        fn refuse(this: Mut<Task>; reason: String) = this.try_lock()?.running()?.refuse(&reason)?;
    }
    LocalNetwork {
        static create() -> LocalNetwork = LocalNetwork::new();
        fn addServer(this: Mut<LocalNetwork>; name: String, task: Mut<Task>) =
            this.try_lock()?.add_server(&name, task.try_lock()?.take_serving()?);
        fn removeServer(this: Mut<LocalNetwork>; name: String) = this.try_lock()?.remove_server(&name);
        fn traffic(this: Mut<LocalNetwork>) -> Traffic = this.try_lock()?.traffic();
        fn run(this: Mut<LocalNetwork>; name: String, task: Mut<Task>) -> Erased = {
            let mut network = this.try_lock()?;
            let task = task.try_lock()?.take()?;
            network.run(&name, task, |_| ())?
        };
        fn runObserved[env](this: Mut<LocalNetwork>; name: String, task: Mut<Task>, observer: Observer) -> Erased = {
            let mut network = this.try_lock()?;
            let task = task.try_lock()?.take()?;
            observer.watch(env, |observe| network.run(&name, task, observe))??
        };
    }
}

impl Task {
    fn running(&mut self) -> Result<&mut veilfit::Task<Erased>> {
        self.inner.as_mut().ok_or_else(|| Failure::closed(&Self::class()))
    }

    fn take(&mut self) -> Result<veilfit::Task<Erased>> {
        self.inner.take().ok_or_else(|| Failure::closed(&Self::class()))
    }

    /// A raw type or a cast gets any task past Java's compiler.
    fn take_serving(&mut self) -> Result<veilfit::Task<Infallible>> {
        if self.has_result {
            return Err(Failure::new(ErrorKind::InvalidArgument, "a task that has a result cannot be a server"));
        }
        Ok(self.take()?.map(|_| unreachable!("the erased result is Infallible")))
    }
}

impl<T> Object for veilfit::Task<T> {
    fn class() -> String {
        Task::class()
    }
}

impl<T: IntoObject + Send + 'static> IntoObject for veilfit::Task<T> {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        let inner = Some(self.map(|result| Erased(Box::new(|env| result.into_object(env)))));
        Task { inner, has_result: TypeId::of::<T>() != TypeId::of::<Infallible>() }.into_object(env)
    }
}

impl Object for Erased {
    fn class() -> String {
        "java/lang/Object".into()
    }
}

impl IntoObject for Erased {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        self.0(env)
    }
}

impl Object for Infallible {
    fn class() -> String {
        "java/lang/Void".into()
    }
}

impl IntoObject for Infallible {
    fn into_object<'local>(self, _: &mut Env<'local>) -> Result<JObject<'local>> {
        match self {}
    }
}

impl Object for Event<Erased> {
    fn class() -> String {
        "veilfit/Event".into()
    }
}

impl IntoObject for Event<Erased> {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        match self {
            Self::Send { peer, bytes } => construct!(env, "Event$Send", peer, bytes),
            Self::Progress { step, done, total } => construct!(env, "Event$Progress", step, done, total),
            Self::Fault(error) => construct!(env, "Event$Fault", error),
            Self::Job { description } => construct!(env, "Event$Job", description),
            Self::Waiting => construct!(env, "Event$Waiting"),
            Self::Done(result) => construct!(env, "Event$Done", result),
            Self::Failed(error) => construct!(env, "Event$Failed", error),
        }
    }
}

/// A `LocalNetwork.Observer`.
struct Observer(Global<JObject<'static>>);

/// In the order of the Java enum.
const FATES: [Fate; 4] = [Fate::Deliver, Fate::Drop, Fate::Repeat, Fate::Crash];

impl Object for Observer {
    fn class() -> String {
        "veilfit/LocalNetwork$Observer".into()
    }
}

impl FromObject for Observer {
    fn from_object(env: &mut Env, observer: &JObject) -> Result<Self> {
        Ok(Self(env.new_global_ref(observer)?))
    }
}

impl Observer {
    /// Once the observer has thrown, Java is not called again. Jobs are refused and messages lost, which ends the run.
    fn watch<T>(&self, env: &mut Env, run: impl FnOnce(&mut dyn FnMut(Observed)) -> T) -> Result<T> {
        let mut status = Ok(());
        let outcome = run(&mut |mut observed| {
            if status.is_ok() {
                status = env.with_local_frame(8, |env| self.tell(env, &mut observed));
            }
            match (&status, observed) {
                (Err(_), Observed::Job { refusal, .. }) => *refusal = Some("its observer has failed".into()),
                (Err(_), Observed::Message { fate, .. }) => *fate = Fate::Drop,
                _ => (),
            }
        });
        status.map(|()| outcome)
    }

    fn tell(&self, env: &mut Env, observed: &mut Observed) -> Result<()> {
        let (at, event) = match observed {
            &mut Observed::Progress { at, step, done, total } => (at, Event::<Erased>::Progress { step, done, total }),
            &mut Observed::Fault { at, error } => (at, Event::Fault(error.clone())),
            Observed::Job { at, description, refusal } => {
                **refusal = self.review(env, at, description)?;
                return Ok(());
            }
            Observed::Message { from, to, bytes, fate } => {
                let from = from.into_object(env)?;
                let to = to.into_object(env)?;
                let array = bytes.clone().into_object(env)?;
                let signature = jni_sig!("(Ljava/lang/String;Ljava/lang/String;[B)Lveilfit/LocalNetwork$Fate;");
                let arguments = [(&from).into(), (&to).into(), (&array).into()];
                let chosen = env.call_method(&self.0, jni_str!("message"), signature, &arguments)?.l()?;
                if chosen.is_null() {
                    return Err(Failure::null("the message's fate"));
                }
                **fate = FATES[env.call_method(chosen, jni_str!("ordinal"), jni_sig!("()I"), &[])?.i()? as usize];
                **bytes = Vec::from_object(env, &array)?;
                return Ok(());
            }
        };
        let at = at.into_object(env)?;
        let event = event.into_object(env)?;
        let signature = jni_sig!("(Ljava/lang/String;Lveilfit/Event;)V");
        env.call_method(&self.0, jni_str!("notice"), signature, &[(&at).into(), (&event).into()])?;
        Ok(())
    }

    /// The observer's reason to refuse a job, if it has one.
    fn review(&self, env: &mut Env, at: &str, description: &str) -> Result<Option<String>> {
        let at = at.into_object(env)?;
        let description = description.into_object(env)?;
        let signature = jni_sig!("(Ljava/lang/String;Ljava/lang/String;)Ljava/util/Optional;");
        let arguments = [(&at).into(), (&description).into()];
        let refusal = env.call_method(&self.0, jni_str!("review"), signature, &arguments)?.l()?;
        if refusal.is_null() {
            return Err(Failure::null("the job's review"));
        }
        if env.call_method(&refusal, jni_str!("isEmpty"), jni_sig!("()Z"), &[])?.z()? {
            return Ok(None);
        }
        // A raw type gets any object past Java's compiler.
        let reason = env.call_method(&refusal, jni_str!("get"), jni_sig!("()Ljava/lang/Object;"), &[])?.l()?;
        let reason = env.cast_local::<JString>(reason)?;
        String::from_object(env, &reason).map(Some)
    }
}
