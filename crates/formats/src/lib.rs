//! The files of Westwood's games: INI text, MIX archives, the search path, and AUD, WAV, Ogg Vorbis, FLAC and MP3 audio.

pub mod decode;
pub mod error;
pub mod files;
pub mod ini;
pub mod reader;
#[cfg(test)]
mod testing;
