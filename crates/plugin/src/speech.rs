//! From the game's number for a line of speech to the name that ts-sound's queue takes.

use ts_sound::Manager;
use ts_sound_bank::speech::announcements;

pub const LIST_NAME: &str = "EVA.INI";

/// Who asks for a line. It matters only with an EVA.INI.
#[derive(Clone, Copy)]
pub enum Speaker {
    /// The game's own code, whose numbers have fixed meanings.
    Game,
    /// A trigger or a team's script, whose number is a position in `[DialogList]`.
    Map,
}

/// The name to give to [`Manager::speak`], or why there is none. `file` is what the game's own table has for `number`.
pub fn line_name(manager: &Manager, number: usize, file: Option<&str>, speaker: Speaker) -> Result<String, String> {
    let lines = manager.lines();
    let file = file.ok_or_else(|| format!("the game has no line {number}"));
    if lines.is_empty() {
        return file.map(str::to_owned);
    }
    let id = match speaker {
        Speaker::Map if number < lines.len() => number,
        Speaker::Map => return Err(format!("[DialogList] in {LIST_NAME} has no line {number}")),
        Speaker::Game => {
            let file = file?;
            let name = announcements().find(|&(line, _)| line == number).map(|(_, name)| name);
            let by_name = name.as_deref().and_then(|name| manager.find_line(name));
            let by_file = || lines.iter().position(|line| line.sound.eq_ignore_ascii_case(file));
            let id = by_name.or_else(|| manager.find_line(file)).or_else(by_file);
            id.ok_or_else(|| format!("[DialogList] in {LIST_NAME} does not have {}", name.as_deref().unwrap_or(file)))?
        }
    };
    Ok(lines[id].name.clone())
}

#[cfg(test)]
mod tests {
    use ts_sound::{Config, IniFile};

    use super::*;

    fn manager(eva_ini: &str) -> Manager {
        let (mut manager, _) = Manager::with_mixer(Config::default()).unwrap();
        manager.load_speech(&[IniFile::new(LIST_NAME, eva_ini.as_bytes())]).unwrap();
        manager
    }

    #[test]
    fn without_a_list_a_line_is_named_by_its_file() {
        let manager = manager("");
        assert_eq!(line_name(&manager, 13, Some("00-I024"), Speaker::Map).unwrap(), "00-I024");
        assert_eq!(line_name(&manager, 575, None, Speaker::Game).unwrap_err(), "the game has no line 575");
    }

    #[test]
    fn the_game_finds_a_line_by_viniferas_name_then_by_its_file() {
        let manager = manager("[DialogList]\n0=Intro\n1=00-I024\n2=eva_lowpower\n3=00-i500\n[Intro]\nSound=00-N000");
        let name = |number, file| line_name(&manager, number, Some(file), Speaker::Game);
        assert_eq!(name(13, "00-I024").unwrap(), "eva_lowpower");
        assert_eq!(name(30, "00-I500").unwrap(), "00-i500");
        assert_eq!(name(100, "00-n000").unwrap(), "Intro");
        assert_eq!(name(4, "00-I076").unwrap_err(), "[DialogList] in EVA.INI does not have EVA_UnitReady");
    }

    #[test]
    fn a_map_finds_a_line_by_its_position() {
        let manager = manager("[DialogList]\n0=Intro\n1=Outro");
        assert_eq!(line_name(&manager, 1, Some("00-I028"), Speaker::Map).unwrap(), "Outro");
        assert!(line_name(&manager, 2, Some("00-I064"), Speaker::Map).is_err());
    }
}
