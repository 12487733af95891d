//! Errors, as Java exceptions.

use std::any::Any;

use jni::errors::JniError;
use jni::objects::{JObject, JThrowable};
use jni::{Env, jni_sig};
use veilfit::ErrorKind;

use super::{IntoObject, Object, find_class};

pub type Result<T> = std::result::Result<T, Failure>;

pub enum Failure {
    /// A `VeilfitException`.
    Veilfit { kind: ErrorKind, message: String, party: Option<String>, index: Option<usize> },
    /// An exception of this class, with this message.
    Standard(&'static str, String),
}

impl Failure {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::Veilfit { kind, message: message.into(), party: None, index: None }
    }

    pub fn closed(class: &str) -> Self {
        Self::Standard("java/lang/IllegalStateException", format!("this {} is closed", class.replace('/', ".")))
    }

    pub fn null(name: &str) -> Self {
        Self::Standard("java/lang/NullPointerException", format!("{name} is null"))
    }

    pub(super) fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Self::new(ErrorKind::Internal, format!("the library panicked: {}", text.unwrap_or("no message")))
    }

    /// Records which element of an array was refused.
    pub(super) fn at(mut self, place: usize) -> Self {
        if let Self::Veilfit { index, .. } = &mut self {
            *index = Some(place);
        }
        self
    }

    /// Leaves an exception pending: this one, unless there is one already or making it raises another.
    pub(super) fn throw(self, env: &mut Env) -> Result<()> {
        if env.exception_check() {
            return Ok(());
        }
        let exception = self.into_object(env)?;
        let exception = env.cast_local::<JThrowable>(exception)?;
        Ok(env.throw(exception)?)
    }
}

impl From<veilfit::Error> for Failure {
    fn from(error: veilfit::Error) -> Self {
        let party = error.party().map(str::to_owned);
        Self::Veilfit { kind: error.kind(), message: error.to_string(), party, index: error.index() }
    }
}

/// `jni` clears the exceptions that it knows, so those a host may meet are raised again. Any other is still pending,
/// and takes precedence.
impl From<jni::errors::Error> for Failure {
    fn from(error: jni::errors::Error) -> Self {
        use jni::errors::Error::{JniCall, MethodNotFound, NoSuchMethod};
        match error {
            JniCall(JniError::NoMemory) => Self::Standard("java/lang/OutOfMemoryError", "Java heap space".into()),
            MethodNotFound { .. } | NoSuchMethod(_) => Self::Standard("java/lang/NoSuchMethodError", error.to_string()),
            _ => Self::new(ErrorKind::Internal, format!("a JNI call failed: {error}")),
        }
    }
}

impl Object for Failure {
    fn class() -> String {
        "java/lang/Throwable".into()
    }
}

impl IntoObject for Failure {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        Ok(match self {
            Self::Standard(class, message) => {
                let message = message.into_object(env)?;
                let class = find_class(env, class)?;
                env.new_object(class, jni_sig!("(Ljava/lang/String;)V"), &[(&message).into()])?
            }
            Self::Veilfit { kind, message, party, index } => {
                let message = message.into_object(env)?;
                let party = party.into_object(env)?;
                let arguments = [(&message).into(), (&party).into(), index.map_or(-1, |index| index as i32).into()];
                let class = find_class(env, &format!("{}${}", veilfit::Error::class(), subclass(kind)))?;
                env.new_object(class, jni_sig!("(Ljava/lang/String;Ljava/lang/String;I)V"), &arguments)?
            }
        })
    }
}

impl Object for veilfit::Error {
    fn class() -> String {
        "veilfit/VeilfitException".into()
    }
}

impl IntoObject for veilfit::Error {
    fn into_object<'local>(self, env: &mut Env<'local>) -> Result<JObject<'local>> {
        Failure::from(self).into_object(env)
    }
}

fn subclass(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::InvalidArgument => "InvalidArgument",
        ErrorKind::Range => "OutOfRange",
        ErrorKind::KeyMismatch => "KeyMismatch",
        ErrorKind::Format => "Format",
        ErrorKind::Quorum => "Quorum",
        ErrorKind::Link => "Link",
        ErrorKind::PeerGone => "PeerGone",
        ErrorKind::Refused => "Refused",
        ErrorKind::Busy => "Busy",
        ErrorKind::Random => "Random",
        ErrorKind::Internal => "Internal",
        ErrorKind::NotConverged => "NotConverged",
    }
}
