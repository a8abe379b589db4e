//! Every entry point returns through here, so that each failure or panic becomes a result code and a message.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use libc::c_char;
use ts_sound_formats::error::{Error, ErrorKind};

use super::result::*;
use super::text::print;
use crate::engine::Reason;
use crate::manager::PlayError;

thread_local! {
    /// A fixed array, because a destructor could run after the DLL is unloaded, and the audio thread must not allocate.
    static LAST_ERROR: RefCell<[u8; 1024]> = const { RefCell::new([0; 1024]) };
}

pub(super) type FfiResult<T = ()> = Result<T, Failure>;

/// Any result other than `TS_OK`.
pub(super) enum Failure {
    /// A message that needs no allocation.
    Fixed(TsResult, &'static str),
    Null(&'static str),
    Play(PlayError),
    Panic(Box<dyn Any + Send>),
}

pub(super) const STALE: Failure = Failure::Fixed(TS_STALE, "no such play, emitter or source exists");

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        Self::Play(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Play(error.into())
    }
}

impl Failure {
    pub(super) fn argument(message: impl Display) -> Self {
        ErrorKind::Argument.because(message).into()
    }

    fn code(&self) -> TsResult {
        match self {
            Self::Fixed(code, _) => *code,
            Self::Null(_) => TS_ERR_ARGUMENT,
            Self::Panic(_) => TS_ERR_INTERNAL,
            Self::Play(PlayError::Refused(reason)) => match reason {
                Reason::Limit => TS_REFUSED_LIMIT,
                Reason::Duplicate => TS_REFUSED_DUPLICATE,
                Reason::Pending => TS_REFUSED_PENDING,
                Reason::Unlisted => TS_REFUSED_UNLISTED,
                Reason::Inaudible | Reason::OutOfRange | Reason::Shrouded | Reason::LevelZero | Reason::Muted => {
                    TS_REFUSED_INAUDIBLE
                }
                Reason::NoSample => TS_REFUSED_NO_SAMPLE,
                Reason::Full => TS_REFUSED_FULL,
                _ => TS_REFUSED_PRIORITY,
            },
            Self::Play(PlayError::Failed(error)) => match error.kind() {
                ErrorKind::Argument => TS_ERR_ARGUMENT,
                ErrorKind::Format => TS_ERR_FORMAT,
                ErrorKind::TooLarge => TS_ERR_TOO_LARGE,
                ErrorKind::NotFound | ErrorKind::Io => TS_ERR_IO,
                ErrorKind::Host => TS_ERR_HOST,
                _ => TS_ERR_INTERNAL,
            },
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(_, sentence) => f.write_str(sentence),
            Self::Null(name) => write!(f, "{name} is null"),
            Self::Play(error) => error.fmt(f),
            Self::Panic(payload) => {
                let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
                write!(f, "internal error in ts-sound: {}", message.unwrap_or("no message"))
            }
        }
    }
}

/// `TS_OK` if the play, emitter or source existed, and `TS_STALE` otherwise.
pub(super) fn existed(existed: bool) -> FfiResult {
    if existed { Ok(()) } else { Err(STALE) }
}

/// The body of a function that returns a `TsResult`.
pub(super) fn result(body: impl FnOnce() -> FfiResult) -> TsResult {
    guard(body).err().unwrap_or(TS_OK)
}

/// The body of a function that returns a value, and `none` on any failure.
pub(super) fn value<T>(none: T, body: impl FnOnce() -> FfiResult<T>) -> T {
    guard(body).unwrap_or(none)
}

fn guard<T>(body: impl FnOnce() -> FfiResult<T>) -> Result<T, TsResult> {
    // A manager that has panicked is never used again, so no broken state is seen.
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(Failure::Panic(payload))).map_err(|failure| {
        LAST_ERROR.with_borrow_mut(|text| print(text, &failure));
        failure.code()
    })
}

pub(super) fn last_error() -> *const c_char {
    LAST_ERROR.with(|text| text.as_ptr().cast())
}
