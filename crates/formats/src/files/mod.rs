//! Where bytes come from: folders, the host's own files, MIX archives and bags, and a game that has all of them.
//!
//! ```no_run
//! use ts_sound_formats::files::{SourceKind, Sources};
//!
//! let mut sources = Sources::default();
//! sources.mount_game("C:/Westwood/SUN".as_ref())?;
//! for archive in sources.iter().filter(|source| source.kind == SourceKind::Mix) {
//!     // An archive stores only hashes of names. Offer the names that it may have.
//!     for member in sources.members(archive.id, ["SOUND.INI", "GUN18.AUD"])? {
//!         println!("{}: {:?}, {} bytes", archive.name, member.name, member.size);
//!     }
//! }
//! # Ok::<(), ts_sound_formats::error::Error>(())
//! ```

mod bag;
pub(crate) mod folder;
mod game;
pub(crate) mod mix;
mod name;
mod search;
mod sources;
mod target;
#[cfg(test)]
mod tests;

pub use game::{Detected, Engine, Game, IniNames, MULTIPLAYER_RULES, SideChange, Title, is_opened_by_tiberian_sun};
pub use mix::id as mix_id;
pub use search::sample_file_names;
pub use sources::{FileLayer, Member, Opened, SourceId, SourceInfo, SourceKind, Sources};
pub use target::Target;
