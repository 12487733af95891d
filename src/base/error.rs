//! The one error type. Messages name causes and parties, never secret values.

/// The result of anything that can fail in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An argument is missing, malformed, past a limit, or at odds with another.
    InvalidArgument,
    /// A value is outside its declared range, or a result's range would not fit.
    Range,
    /// Two objects belong to different keys.
    KeyMismatch,
    /// Bytes are truncated, damaged, of another kind or from a newer release.
    Format,
    /// Partial decryptions are too few, repeated, foreign or wrong.
    Quorum,
    /// A message was forged, altered, repeated, reordered or meant for another link.
    Link,
    /// A party that the job cannot do without is gone.
    PeerGone,
    /// The roster or a signature does not allow this.
    Refused,
    /// The object is in use by a running task or another thread.
    Busy,
    /// The system's random generator failed.
    Random,
    /// A fault in this library.
    Internal,
    /// Training stopped short of the optimum, so there is no model.
    NotConverged,
}

/// A failure: its kind, a sentence for people, and whom or what it concerns.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    party: Option<String>,
    index: Option<usize>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), party: None, index: None }
    }

    /// An error of the same kind, with `context` before the message. It has no party or index yet.
    pub(crate) fn within(&self, context: &str) -> Self {
        Self::new(self.kind, format!("{context}: {self}"))
    }

    /// Records the party that caused the failure. The message should name it too.
    pub(crate) fn by(self, party: &str) -> Self {
        Self { party: Some(party.to_owned()), ..self }
    }

    /// Records which element of a batch was refused.
    pub(crate) fn at(self, index: usize) -> Self {
        Self { index: Some(index), ..self }
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The roster name of the party at fault, if there is one.
    pub fn party(&self) -> Option<&str> {
        self.party.as_deref()
    }

    /// The position, from 0, of the refused element in its batch, if there is one.
    pub fn index(&self) -> Option<usize> {
        self.index
    }
}

/// `error!(Range, "…")` builds an [`Error`] of that kind from a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::base::Error::new($crate::base::ErrorKind::$kind, format!($($message)+))
    };
}
pub(crate) use error;

/// `ensure!(condition, Range, "…")` returns that error unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $kind:ident, $($message:tt)+) => {
        if !$holds {
            return Err($crate::base::error!($kind, $($message)+));
        }
    };
}
pub(crate) use ensure;
