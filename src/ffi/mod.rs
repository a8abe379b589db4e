//! The C interface. It only checks and converts arguments, and calls the safe API.
//!
//! `build.rs` generates the header from these files, in source order, so their comments are written for C programmers.
//! A file's `//!` comment becomes a section heading, and a line that starts with `//>` is copied into the header.

#![allow(unsafe_code)]

mod arguments;
mod boundary;
mod device;
mod emitters;
mod events;
mod host_buffers;
mod host_files;
mod levels;
mod lifecycle;
mod log;
mod music;
mod names;
mod output;
mod places;
mod playback;
mod plays;
mod result;
mod settings;
mod shared;
mod sinks;
mod sounds;
mod sources;
mod speech;
mod streams;
mod teams;
#[cfg(test)]
mod tests;
mod text;
mod worker;
