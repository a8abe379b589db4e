//! Detects which game a folder or a sound list is for, and which engine runs it.

use std::path::{Path, PathBuf};

use crate::files::{Sources, Target};
use crate::ini::{Diagnostic, Document, Report, words};
use crate::kinds;
use crate::layout::{Text, client_base, locate};

/// Where the files that show a game's setup may be. The CnCNet client copies `INI/Base` to `INI` when it starts.
pub(super) const TELLING_FOLDERS: [&str; 3] = ["INI", "MIX", "INI/Base"];

const TIBERIAN_SUN_FILES: [&str; 7] =
    ["TIBSUN.MIX", "SUN.INI", "OPENTS.INI", "VINIFERA.INI", "VINIFERA.DLL", "SOUND01.INI", "FIRESTRM.INI"];
const YURIS_REVENGE_FILES: [&str; 5] = ["RA2MD.MIX", "LANGMD.MIX", "GAMEMD.EXE", "ARES.DLL", "ARES.MIX"];
const RED_ALERT_2_FILES: [&str; 5] = ["RA2.MIX", "LANGUAGE.MIX", "RA2.EXE", "RA2.INI", "AUDIO.IDX"];
/// Yuri's Revenge appends `MD` to these, and its mod Mental Omega appends `MO`.
const SUFFIXED_INIS: [&str; 6] = ["SOUND", "RULES", "ART", "EVA", "THEME", "RA2"];

/// Sounds in Red Alert 2's own list. A Tiberian Sun mod may borrow a few, but hardly most of them.
const RED_ALERT_2_SOUNDS: [&str; 8] = [
    "GISelect",
    "ConscriptSelect",
    "KirovSelect",
    "TanyaSelect",
    "CrazyIvanSelect",
    "IFVTransform",
    "BuildingGarrisoned",
    "MenuClick",
];
/// `Type=` words that only Red Alert 2 and Yuri's Revenge act on.
const RED_ALERT_2_TYPES: [&str; 4] = ["UNSHROUD", "PLAYER", "NOISE_SHY", "GUN_SHY"];

/// Which game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Title {
    /// Tiberian Sun, with or without Firestorm.
    TiberianSun,
    /// Red Alert 2.
    RedAlert2,
    /// Yuri's Revenge.
    YurisRevenge,
}

impl Title {
    /// The game that the names of the files in `folder` show, if they show one.
    pub fn of_folder(folder: &Path) -> Option<Self> {
        let loose = with_client_base(folder);
        // Yuri's Revenge has all of Red Alert 2's files too, so the order matters.
        if has_any(&loose, &TIBERIAN_SUN_FILES) {
            Some(Self::TiberianSun)
        } else if has_any(&loose, &YURIS_REVENGE_FILES) || has_suffix(&loose, "MD") || has_suffix(&loose, "MO") {
            Some(Self::YurisRevenge)
        } else {
            has_any(&loose, &RED_ALERT_2_FILES).then_some(Self::RedAlert2)
        }
    }

    /// The game that a file's name shows, if it shows one.
    pub fn of_file_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        let stem = name.strip_suffix("MD.INI").or(name.strip_suffix("MO.INI"));
        let is_suffixed = stem.is_some_and(|stem| SUFFIXED_INIS.iter().any(|known| stem.ends_with(known)));
        (is_suffixed || name.ends_with(".YRM")).then_some(Self::YurisRevenge)
    }

    /// The game that a sound list's content shows. Red Alert 2 and Tiberian Sun both call theirs SOUND.INI, and give
    /// the same keys different meanings. A list that could be for either counts as Tiberian Sun's, with a warning.
    pub fn of_sound_list(list: &Text) -> (Self, Option<Diagnostic>) {
        let Ok(document) = Document::read(&[list.as_ini()], &mut Report::with_room(0)) else {
            return (Self::TiberianSun, None);
        };
        let is_listed = |name: &&&str| {
            let mut listed = document.section("SoundList").into_iter().flat_map(|list| list.entries());
            listed.any(|entry| entry.value.eq_ignore_ascii_case(name))
        };
        if RED_ALERT_2_SOUNDS.iter().filter(is_listed).count() > RED_ALERT_2_SOUNDS.len() / 2 {
            return (Self::RedAlert2, None);
        }
        let is_type = |word: &str| RED_ALERT_2_TYPES.iter().any(|known| word.eq_ignore_ascii_case(known));
        let sign = document.blocks().flat_map(|block| block.entries()).find(|entry| {
            entry.has_key("Type") && words(entry.value).any(is_type)
                || entry.has_key("Sounds") && words(entry.value).any(|sample| sample.starts_with('$'))
        });
        let warning = sign.map(|entry| {
            let message = format!(
                "{} is in the style of Red Alert 2, but no file shows which game this is, so the list is read with \
                 Tiberian Sun's meanings",
                entry.quoted()
            );
            let warning = Diagnostic::warning(kinds::UNCLEAR_GAME, message).at(&list.place(entry.origin.line));
            warning.with_fix("put a file called RA2.INI, or SUN.INI for Tiberian Sun, beside the list; it may be empty")
        });
        (Self::TiberianSun, warning)
    }
}

/// The engine that a folder's files show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detected {
    /// The engine.
    pub target: Target,
    /// The file that shows it.
    pub evidence: PathBuf,
}

impl Detected {
    /// The engine that reads the sound list in `folder`, if a file there shows one.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let signs: &[(Target, &[&str])] = match Title::of_folder(folder) {
            // An extension is installed beside the executable that it extends, so it is looked for first.
            Some(Title::TiberianSun) | None => &[
                (Target::OpenTs, &["OPENTS.INI"]),
                (Target::Plugin, &["TS-SOUND.ASI", "TS-SOUND.INI", "TS-SOUND.LOG"]),
                (Target::Vinifera, &["VINIFERA.DLL", "VINIFERA.INI"]),
                (Target::Original, &["GAME.EXE", "SUN.EXE"]),
            ],
            Some(Title::YurisRevenge) => &[
                (Target::Ares, &["ARES.DLL", "ARES.MIX", "PHOBOS.DLL", "SYRINGE.EXE"]),
                (Target::YurisRevenge, &["GAMEMD.EXE"]),
            ],
            Some(Title::RedAlert2) => &[],
        };
        let mut folders = vec![folder.to_owned()];
        folders.extend(TELLING_FOLDERS.iter().filter_map(|name| locate(folder, name)));
        let find = |name: &&str| folders.iter().find_map(|folder| locate(folder, name));
        signs.iter().find_map(|&(target, names)| {
            let evidence = names.iter().find_map(find).or_else(|| plugin(folder).filter(|_| target == Target::Plugin));
            Some(Self { target, evidence: evidence? })
        })
    }
}

/// The `dsound.dll` in `folder`, if it is ts-sound's. Wrappers and ASI loaders use that name too.
fn plugin(folder: &Path) -> Option<PathBuf> {
    const MARK: &[u8] = b"ts-sound.ini";
    let path = locate(folder, "DSOUND.DLL")?;
    let dll = loose_files([folder]).read("DSOUND.DLL", 32 << 20).ok()??;
    dll.windows(MARK.len()).any(|bytes| bytes == MARK).then_some(path)
}

/// Whether a file has the name that a game with this `suffix` gives it.
pub(super) fn has_suffix(loose: &Sources, suffix: &str) -> bool {
    let inis = SUFFIXED_INIS.iter().map(|stem| format!("{stem}{suffix}.INI"));
    let archives = (0..100).map(|number| format!("EXPAND{suffix}{number:02}.MIX"));
    inis.chain(archives).any(|name| has_any(loose, &[&name]))
}

pub(super) fn has_any(sources: &Sources, names: &[&str]) -> bool {
    sources.ids().any(|source| names.iter().any(|name| sources.may_have(source, name)))
}

pub(super) fn with_client_base(folder: &Path) -> Sources {
    loose_files([folder].into_iter().chain(client_base(folder).as_deref()))
}

/// A folder that cannot be read is left out. It is an error only when it is mounted.
pub(super) fn loose_files(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Sources {
    let mut sources = Sources::default();
    for folder in folders {
        _ = sources.add_directory(folder.as_ref());
    }
    sources
}
