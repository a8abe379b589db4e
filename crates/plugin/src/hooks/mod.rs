//! The functions that the game's calls are redirected to. They only convert arguments, and `session` decides.

mod boundary;
mod calls;
mod objects;
pub mod start;
