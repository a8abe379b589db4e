//! From a loaded mod to diagnostics, and to who uses each sound. Nothing here prints.
//!
//! ```no_run
//! use ts_sound_lint::{Mod, Options, check};
//!
//! let opened = Mod::open(&["TiberianSun".into()], &[], None)?;
//! let checked = check(&opened, &Options::default(), &mut |_| {})?;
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
mod list;
mod progress;
mod samples;
mod streams;
mod target;
mod uses;

pub use check::{Checked, Options, check};
pub use finding::{Finding, Stream};
pub use progress::Progress;
pub use samples::loudness::{Loudness, Meter, VOLUME_CURVE};
pub use samples::probe::Probe;
pub use target::Target;
pub use ts_sound_bank::mods::Mod;
pub use ts_sound_formats::layout::List;
pub use uses::Use;
