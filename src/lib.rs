//! A sound manager for Command & Conquer: Tiberian Sun. It decides which sounds get a voice, and how each play is built
//! from its samples, as a mod's SOUND.INI says. C and C++ programs use it through `include/ts_sound.h`.
//!
//! ```no_run
//! use ts_sound::{Config, Manager, PlayParams};
//!
//! let (mut manager, mut mixer) = Manager::with_mixer(Config::default())?;
//! manager.mount_game("C:/Westwood/SUN")?;
//! let gun = manager.find("GUN18").ok_or("GUN18 is not listed")?;
//! manager.play(gun, PlayParams::default().pan(-0.5))?;
//!
//! // On the audio thread:
//! let mut block = [[0.0; 2]; 480];
//! mixer.render(&mut block);
//!
//! // Every frame:
//! manager.tick(16);
//! while let Some(event) = manager.poll_event() {
//!     println!("{event}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod engine;
mod ffi;
mod manager;
mod music;
mod output;
mod samples;
mod save;
mod sides;
mod speech;
mod streams;
mod sync;
pub mod trace;

pub use engine::{
    Counters, EmitterInfo, Event, EventKind, Falloff, Group, GroupLevels, Place, PlayId, PlayInfo, PlayParams,
    PlayState, Reason,
};
pub use manager::{Config, Lookup, Manager, PlayError, Stats, StreamName, Worker};
pub use music::{Cue, MusicOptions, MusicStatus, Player};
#[cfg(feature = "cli")]
pub use output::resample;
pub use output::{Buffer, BufferApi, BufferError, BufferFormat, BufferStatus, Cursors, Mixer, Refiller};
pub use samples::{Repeat, SinkFormat, SinkStatus};
pub use speech::{Speaking, Urgency};
pub use ts_sound_bank::sounds::{Bank, Control, Dialect, Sound, SoundId, SoundType};
pub use ts_sound_bank::speech::{Category, Line, Lines};
pub use ts_sound_bank::teams::{TeamType, Teams};
pub use ts_sound_bank::themes::{Theme, ThemeId, Themes};
pub use ts_sound_formats::error::{Error, ErrorKind, Result};
pub use ts_sound_formats::files::{FileLayer, Sources};
pub use ts_sound_formats::ini::{Diagnostic, IniFile, Severity};
pub use ts_sound_formats::reader::FileReader;
