//! Mistakes that show in the text of a sound list.

pub mod sections;
pub mod sounds;
pub mod vinifera;
