//! From a mod's files to diagnostics, and to who uses each sound. Nothing here prints.

mod check;
mod list;
mod open;
mod samples;

pub use check::{Checked, Finding, Options, Progress, Use};
pub use open::Mod;
pub use samples::probe::Probe;
