//! The engines that may read a mod.

use std::fmt;

/// An engine that reads a mod's sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Tiberian Sun 2.03 with its own sound code.
    Original,
    /// Tiberian Sun 2.03 with ts-sound's plug-in.
    Plugin,
    /// OpenTS.
    OpenTs,
    /// Tiberian Sun with Vinifera's sound engine.
    Vinifera,
    /// Yuri's Revenge with no extension.
    YurisRevenge,
    /// Yuri's Revenge with Ares, and perhaps Phobos.
    Ares,
}

impl Target {
    /// The game truncates a name in `[SoundList]` to this length.
    pub const MAX_NAME_CHARS: usize = 31;
    /// The game truncates a value that names sounds to this length.
    pub const MAX_VALUE_CHARS: usize = 127;

    /// Whether it runs Red Alert 2 or Yuri's Revenge.
    pub fn is_yuris_revenge(self) -> bool {
        matches!(self, Self::YurisRevenge | Self::Ares)
    }

    /// Whether it runs Westwood's Tiberian Sun 2.03 with no extension that changes how INI files are read.
    pub fn is_retail(self) -> bool {
        matches!(self, Self::Original | Self::Plugin)
    }

    /// Returns whether SOUND01.INI replaces SOUND.INI entirely, rather than being merged with it.
    pub fn reads_one_list(self) -> bool {
        matches!(self, Self::Original | Self::Plugin)
    }

    /// Whether it cuts the names in `[SoundList]` to [`Self::MAX_NAME_CHARS`].
    pub fn cuts_names(self) -> bool {
        !matches!(self, Self::OpenTs | Self::Vinifera)
    }

    /// Whether it has any form of include or inheritance.
    pub fn follows_includes(self) -> bool {
        matches!(self, Self::Ares | Self::Vinifera)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Original => "the original game",
            Self::Plugin => "the game with the plug-in",
            Self::OpenTs => "OpenTS",
            Self::Vinifera => "Vinifera",
            Self::YurisRevenge => "Yuri's Revenge",
            Self::Ares => "Yuri's Revenge with Ares",
        })
    }
}
