//! A sound manager for Command & Conquer: Tiberian Sun.

#[allow(dead_code)]
mod bank;
mod error;
#[allow(dead_code)]
mod ini;
mod teams;

pub use bank::{Control, Sound, SoundId, SoundType};
pub use error::{Error, ErrorKind, Result};
pub use ini::{Diagnostic, IniFile, Severity};
pub use teams::{TeamType, Teams};
