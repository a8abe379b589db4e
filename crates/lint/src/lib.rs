//! From a mod's files to diagnostics, and to who uses each sound. Nothing here prints.
//!
//! ```no_run
//! use ts_sound_lint::{Mod, Options};
//!
//! let opened = Mod::open(&["TiberianSun".into()], &[], None)?;
//! let checked = opened.check(&Options::default(), &mut |_| {})?;
//! for finding in &checked.findings {
//!     println!("{}", finding.diagnostic);
//! }
//! # Ok::<(), ts_sound_formats::error::Error>(())
//! ```

mod check;
mod differences;
mod encoding;
mod finding;
mod ids;
pub mod kinds;
mod layout;
mod list;
mod open;
mod progress;
mod role;
mod samples;
mod streams;
mod target;
mod text;
mod uses;

pub use check::{Checked, Options};
pub use finding::{Finding, Stream};
pub use layout::List;
pub use open::Mod;
pub use progress::Progress;
pub use samples::probe::Probe;
pub use target::Target;
pub use uses::Use;
