//! Detects an INI file's purpose from its text.

use std::path::Path;

use ts_sound_formats::ini::{Line, Reader, Report};
use ts_sound_formats::layout::Text;

use super::has_extension;

/// The file extensions of maps.
pub const MAP_EXTENSIONS: [&str; 3] = ["map", "mpr", "yrm"];

/// What a file is for. If a file matches several roles, the first variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// SOUND.INI.
    Sounds,
    /// A mission or a multiplayer map.
    Map,
    /// THEME.INI.
    Themes,
    /// EVA.INI.
    Speech,
    /// RULES.INI.
    Rules,
    /// AI.INI.
    Teams,
    /// ART.INI.
    Art,
}

impl Role {
    /// Detects a file's role. A file that matches no other role is a sound list, or part of one.
    pub fn of(text: &Text) -> Self {
        let (mut by_section, mut by_key) = (None, None);
        let first = |role: &mut Option<Self>, mark: Option<Self>| *role = (*role).into_iter().chain(mark).min();
        Reader::new(&mut Report::with_room(0)).read(&text.as_ini().text(), |line| match line {
            Line::Header { name, .. } => first(&mut by_section, Self::of_section(name)),
            Line::Entry(entry) => first(&mut by_key, Self::of_key(entry.key)),
        });
        let by_extension = has_extension(Path::new(&*text.name), &MAP_EXTENSIONS).then_some(Self::Map);
        by_extension.or(by_section).or_else(|| Self::of_name(text.file_name())).or(by_key).unwrap_or(Self::Sounds)
    }

    fn of_section(name: &str) -> Option<Self> {
        Some(match &*name.to_ascii_lowercase() {
            "soundlist" => Self::Sounds,
            "isomappack5" | "triggers" | "actions" => Self::Map,
            "themes" => Self::Themes,
            "dialoglist" => Self::Speech,
            "audiovisual" | "combatdamage" | "craterules" | "animations" => Self::Rules,
            "infantrytypes" | "vehicletypes" | "aircrafttypes" | "buildingtypes" => Self::Rules,
            "teamtypes" | "scripttypes" | "taskforces" => Self::Teams,
            _ => return None,
        })
    }

    fn of_name(file_name: &str) -> Option<Self> {
        Some(match file_name.to_ascii_lowercase().strip_suffix(".ini")? {
            "theme" | "theme01" | "thememd" | "thememo" => Self::Themes,
            "eva" | "evamd" | "evamo" => Self::Speech,
            "rules" | "rulesmd" | "rulesmo" | "firestrm" | "enhance" | "langrule" | "langfs" | "mplayer"
            | "mplayerfs" => Self::Rules,
            "ai" | "aifs" | "aimd" | "aimo" => Self::Teams,
            "art" | "artfs" | "arte" | "artmd" | "artmo" => Self::Art,
            _ => return None,
        })
    }

    fn of_key(key: &str) -> Option<Self> {
        Some(match key {
            "Strength" | "TechLevel" | "Primary" | "Projectile" | "VoiceSelect" | "VoiceMove" => Self::Rules,
            "Cameo" | "Foundation" | "Sequence" | "Remapable" | "Voxel" | "LoopEnd" => Self::Art,
            _ => return None,
        })
    }

    /// The words that follow "holds" in a message.
    pub fn contents(self) -> &'static str {
        match self {
            Self::Sounds => "sounds",
            Self::Map => "a map",
            Self::Themes => "a theme list",
            Self::Speech => "a speech list",
            Self::Rules => "rules",
            Self::Teams => "teams",
            Self::Art => "art",
        }
    }
}
