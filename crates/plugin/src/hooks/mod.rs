//! The functions that the game is led to. They only convert: `session` decides.

mod boundary;
mod calls;
mod fpu;
pub mod start;
