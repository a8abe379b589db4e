//! The two ways to read a sound list.

use ts_sound_formats::files::{Sources, Title};

/// Which game's rules are used to interpret a list's keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// The rules of OpenTS, which cover every key that Tiberian Sun itself reads.
    #[default]
    OpenTs,
    /// The rules of SOUNDMD.INI in Yuri's Revenge, and of SOUND.INI in Red Alert 2.
    YurisRevenge,
}

impl Dialect {
    /// The dialect of the game that `sources` have mounted, or the default if they have none.
    pub fn of(sources: &Sources) -> Self {
        match sources.layout().title {
            None | Some(Title::TiberianSun) => Self::OpenTs,
            Some(_) => Self::YurisRevenge,
        }
    }
}
