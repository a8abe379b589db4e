//! `dsound.dll`, which puts ts-sound into Tiberian Sun 2.03. It forwards to the system's DirectSound, and redirects
//! the game's calls for effects, speech and music.
//!
//! Calls go from `exports` and `hooks` through `session` to ts-sound, whose mix goes to `output`. The rules that
//! the plug-in adds to ts-sound's are in `objects`, `loops` and `speech`. All that is known of
//! the executable is in `game::sites`. On any platform but 32-bit Windows only the pure parts are built, for their
//! tests.
#![cfg_attr(not(in_game), allow(dead_code, reason = "only the game calls them"))]

#[cfg(in_game)]
mod exports;
mod frame_times;
mod game;
#[cfg(in_game)]
mod hooks;
mod log;
mod loops;
mod objects;
mod output;
#[cfg(in_game)]
mod session;
#[cfg(in_game)]
mod sound_list;
mod speech;
mod watcher;
#[cfg(in_game)]
mod windows;
