//! The files of Westwood's Tiberian Sun, Red Alert 2 and Yuri's Revenge: INI text, MIX archives, bags of samples, each
//! game's search path, and AUD, WAV, Ogg Vorbis, FLAC and MP3 audio.
//!
//! ```no_run
//! use ts_sound_formats::files::Sources;
//! use ts_sound_formats::ini::{Document, IniFile, MAX_INI_BYTES, Report};
//!
//! let mut sources = Sources::default();
//! let game = sources.mount_game("C:/Westwood/SUN".as_ref())?;
//!
//! let name = &game.inis.sound[0];
//! let data = sources.read(name, MAX_INI_BYTES)?.ok_or("the game has no sound list")?;
//! let document = Document::read(&[IniFile::new(name, &data)], &mut Report::default())?;
//! for entry in document.section("SoundList").ok_or("no sound is listed")?.listed() {
//!     let (sample, file) = sources.read_sample(entry.value, &mut |warning| eprintln!("{warning}"))?;
//!     println!("{file}: {} samples at {} Hz", sample.pcm.len(), sample.format.rate);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The Cargo features `flac`, `mp3` and `vorbis` each add a decoder, and are on by default.

pub mod decode;
pub mod error;
pub mod files;
pub mod ini;
pub mod kinds;
pub mod layout;
pub mod reader;
#[cfg(test)]
mod testing;
