//! A sound manager for Command & Conquer: Tiberian Sun.

#[allow(dead_code)]
mod bank;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[allow(dead_code, unused_imports)]
mod decode;
mod error;
#[allow(dead_code)]
mod files;
#[allow(dead_code)]
mod ini;
mod teams;

pub use bank::{Control, Sound, SoundId, SoundType};
pub use error::{Error, ErrorKind, Result};
pub use files::{FileLayer, FileReader, Mounted, SourceId};
pub use ini::{Diagnostic, IniFile, Severity};
pub use teams::{TeamType, Teams};
