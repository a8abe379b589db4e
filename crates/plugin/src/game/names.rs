//! Converts between the game's names and ts-sound's. The game keeps the bytes of its INI files, which may be in a
//! Windows code page, while ts-sound decodes them.

use std::sync::{Mutex, PoisonError};

use ts_sound::{Manager, SoundId};
use ts_sound_formats::ini::{self, CodePages};

use super::sites::SOUND_NAME_BYTES;

/// Those of the lists that the manager has loaded. The game's files and names are read where no manager is at hand.
static CODE_PAGES: Mutex<CodePages> = Mutex::new(CodePages::NONE);

fn code_pages() -> CodePages {
    CODE_PAGES.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Call this after the manager has loaded a list.
pub fn use_code_pages_of(manager: &Manager) {
    *CODE_PAGES.lock().unwrap_or_else(PoisonError::into_inner) = manager.sources().code_pages().clone();
}

/// The text of a name that the game has read.
pub fn decode(name: &[u8]) -> String {
    // UTF-8 is the first reading. If a list is in a code page, so are the game's bytes.
    code_pages().decode(name).last().unwrap_or_else(|| ini::text(name)).into_owned()
}

/// The bytes that the game would have read for `name` in each list's code page, each with a terminator.
pub fn in_code_pages(name: &str) -> Vec<Vec<u8>> {
    code_pages().encode(name).skip(1).map(|bytes| [&bytes[..], &[0]].concat()).collect()
}

/// The sound that the game calls `name`. The game cuts a long name short, even within a character.
pub fn find_sound(manager: &Manager, name: &[u8]) -> Option<SoundId> {
    let is_cut_to_it = |whole: &str| {
        let mut spellings = manager.sources().code_pages().encode(whole);
        spellings.any(|bytes| bytes.get(..SOUND_NAME_BYTES).is_some_and(|start| start.eq_ignore_ascii_case(name)))
    };
    let cut = || manager.find(&manager.sounds().iter().find(|sound| is_cut_to_it(&sound.name))?.name);
    manager.find(&manager.decode_name(name)).or_else(cut)
}

#[cfg(test)]
mod tests {
    use ts_sound::{Config, IniFile};

    use super::*;

    #[test]
    fn the_games_bytes_find_a_sound_in_a_code_page_even_when_they_are_cut() {
        // 坦克 and 士兵移动 in GBK. The second is five times over, which makes 40 bytes.
        let (short, long) = (b"\xCC\xB9\xBF\xCB", b"\xCA\xBF\xB1\xF8\xD2\xC6\xB6\xAF".repeat(5));
        let list = [&b"[SoundList]\n1=GUN\n2="[..], short, b"\n3=", &long, b"\n"].concat();
        let (mut manager, _mixer) = Manager::with_mixer(Config::default()).unwrap();
        manager.load_ini(&[IniFile::new("SOUND.INI", &list)]).unwrap();
        let found = [&b"gun"[..], short, &long[..SOUND_NAME_BYTES], &long[..8]].map(|name| find_sound(&manager, name));
        assert_eq!(found.map(|id| id.map(SoundId::index)), [Some(0), Some(1), Some(2), None]);

        use_code_pages_of(&manager);
        assert_eq!(decode(short), "坦克");
        assert_eq!(in_code_pages("坦克.AUD"), [b"\xCC\xB9\xBF\xCB.AUD\0"]);
    }
}
