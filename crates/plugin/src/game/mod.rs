//! The running game: its variables, its functions, its files, and the patches to its code.
//!
//! Nothing here may be used before `executable::recognise` has succeeded, or before the sites that it needs have been
//! checked.

#[cfg(in_game)]
pub mod executable;
#[cfg(in_game)]
pub mod files;
#[cfg(in_game)]
pub mod fpu;
pub mod names;
#[cfg(in_game)]
pub mod objects;
pub mod shroud;
pub mod sites;
#[cfg(in_game)]
pub mod state;
#[cfg(in_game)]
pub mod storage;
