//! Judges what `tests/suites/game` has recorded of the real game.

mod battle;
mod mission;
mod recording;
mod tour;
