//! The engines that may read a mod.

pub use ts_sound_formats::files::Target;
