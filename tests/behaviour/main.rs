//! What the manager does, as a user of the Rust API hears it, on the built-in mixer and on a host's buffers.

mod admission;
mod buffers;
mod clicks;
mod control;
mod definitions;
mod emitters;
mod events;
mod fades;
mod groups;
mod levels;
mod limits;
mod loading;
mod long_game;
mod mixer;
mod music;
mod places;
mod properties;
mod replayed_speech_and_music;
mod rig;
mod samples;
mod saves;
mod sequencer;
mod sinks;
mod speech;
mod streams;
mod worker;
