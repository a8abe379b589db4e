//! The C interface: it checks, converts, and calls the safe API. `build.rs` writes the header from these files, so their
//! doc comments are for C programmers.

#![allow(unsafe_code)]

mod arguments;
mod boundary;
mod device;
mod events;
mod host_buffers;
mod host_files;
mod levels;
mod lifecycle;
mod log;
mod music;
mod output;
mod places;
mod plays;
mod result;
mod shared;
mod sounds;
mod sources;
mod speech;
mod streams;
mod teams;
#[cfg(test)]
mod tests;
mod text;
mod worker;
