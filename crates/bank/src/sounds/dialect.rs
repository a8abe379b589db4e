//! The two ways to read a sound list.

use ts_sound_formats::files::Title;

/// Whose meanings a list's keys have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// Those of OpenTS, which include all that Tiberian Sun itself reads.
    #[default]
    OpenTs,
    /// Those of SOUNDMD.INI in Yuri's Revenge, and of SOUND.INI in Red Alert 2.
    YurisRevenge,
}

impl From<Title> for Dialect {
    fn from(title: Title) -> Self {
        if title == Title::TiberianSun { Self::OpenTs } else { Self::YurisRevenge }
    }
}
