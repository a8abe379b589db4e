//! What the manager does, as a user of the Rust API hears it, on the built-in mixer and on a host's buffers.

mod admission;
mod buffers;
mod control;
mod emitters;
mod levels;
mod places;
mod rig;
mod sequencer;
