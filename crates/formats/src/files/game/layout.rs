//! Which game a folder holds, and where it keeps its files.

use std::path::{Component, Path, PathBuf};

use crate::error::Result;
use crate::files::folder;
use crate::files::sources::Sources;
use crate::ini::{Document, IniFile, MAX_INI_BYTES, Quoted, Report};

/// OpenTS's own default, which also covers the CnCNet package.
const DEFAULT_SEARCH_PATHS: &str = "INI,MIX,Maps";
const MAX_SEARCH_PATHS: usize = 64;
/// Where the files that tell a layout may lie. The CnCNet client copies `INI/Base` to `INI` when it starts.
const TELLING_FOLDERS: [&str; 3] = ["INI", "MIX", "INI/Base"];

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

/// The program that runs a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Westwood's own, patched or not. It is assumed when there is no sign of another.
    Original,
    /// OpenTS, known by its `OPENTS.INI`.
    OpenTs,
    /// Vinifera, known by its `VINIFERA.INI` or `VINIFERA.DLL`.
    Vinifera,
    /// Ares, known by its `ARES.DLL` or `ARES.MIX`.
    Ares,
}

/// What a game calls its INI files, each kind in the order that they are laid over each other. Any may be absent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IniNames {
    /// The sound lists.
    pub sound: Vec<String>,
    /// The music lists.
    pub theme: Vec<String>,
    /// The speech list.
    pub eva: Vec<String>,
    /// The rules.
    pub rules: Vec<String>,
    /// The art.
    pub art: Vec<String>,
    /// The team types and their scripts.
    pub ai: Vec<String>,
}

/// What can be told from a game's loose files.
pub(super) struct Layout {
    pub title: Title,
    pub engine: Engine,
    /// Those that exist, in search order, without the game's own.
    pub subfolders: Vec<PathBuf>,
    pub inis: IniNames,
    /// The file whose presence means that Firestorm is installed.
    pub firestorm_rules: Option<String>,
    pub warnings: Vec<String>,
}

impl Layout {
    pub fn of(game: &Path, title: Option<Title>) -> Result<Self> {
        let mut loose = Sources::default();
        loose.add_directory(game)?;
        let title = title.unwrap_or_else(|| detect_title(&loose));
        let suffix = match title {
            Title::TiberianSun => return Ok(Self::tiberian_sun(game, loose)),
            Title::RedAlert2 => "",
            Title::YurisRevenge => "MD",
        };
        let [sound, theme, eva, rules, art, ai] =
            ["SOUND", "THEME", "EVA", "RULES", "ART", "AI"].map(|stem| vec![format!("{stem}{suffix}.INI")]);
        let engine = if has_any(&loose, &["ARES.DLL", "ARES.MIX"]) { Engine::Ares } else { Engine::Original };
        let inis = IniNames { sound, theme, eva, rules, art, ai };
        Ok(Self { title, engine, subfolders: Vec::new(), inis, firestorm_rules: None, warnings: Vec::new() })
    }

    fn tiberian_sun(game: &Path, mut loose: Sources) -> Self {
        for path in TELLING_FOLDERS.iter().filter_map(|name| subfolder(game, name)) {
            // One that cannot be read is an error only if it is to be mounted.
            _ = loose.add_directory(&path);
        }
        let mut warnings = Vec::new();
        let [opents, vinifera] = ["OPENTS.INI", "VINIFERA.INI"]
            .map(|name| settings(&loose, name).unwrap_or_else(|error| (warnings.push(error.to_string()), None).1));
        let engine = match (&opents, &vinifera) {
            (Some(_), _) => Engine::OpenTs,
            (_, None) if !has_any(&loose, &["VINIFERA.DLL"]) => Engine::Original,
            _ => Engine::Vinifera,
        };

        let written = [value(&opents, "Paths", "SearchPaths"), value(&vinifera, "General", "SearchPaths")];
        let lists = if written == [None; 2] { [Some(DEFAULT_SEARCH_PATHS), None] } else { written };
        let subfolders = search_paths(game, lists.into_iter().flatten(), &mut warnings);

        // Mods with a patched executable rename files with no setting to say so. They have the new name and not the old.
        let is_renamed = |new, old: &[&str]| opents.is_none() && has_any(&loose, &[new]) && !has_any(&loose, old);
        let patched = |old, new| if is_renamed(new, &[old]) { new } else { old };
        let name = |key: &str, default: &str| value(&opents, "Files", key).unwrap_or(default).to_owned();
        let pair = |key, first, expansion| vec![name(key, first), name(&format!("{key}Expansion"), expansion)];
        let firestorm_rules = name("RulesExpansion", patched("FIRESTRM.INI", "ENHANCE.INI"));
        let inis = IniNames {
            sound: match is_renamed("SOUNDS.INI", &["SOUND.INI", "SOUND01.INI"]) {
                true => vec!["SOUNDS.INI".into()],
                false => pair("Sound", "SOUND.INI", "SOUND01.INI"),
            },
            theme: pair("Theme", "THEME.INI", "THEME01.INI"),
            eva: vec!["EVA.INI".into()],
            rules: vec![
                name("Rules", "RULES.INI"),
                "LANGRULE.INI".into(),
                firestorm_rules.clone(),
                "LANGFS.INI".into(),
            ],
            art: pair("Art", "ART.INI", patched("ARTFS.INI", "ARTE.INI")),
            ai: pair("AI", "AI.INI", "AIFS.INI"),
        };
        Self { title: Title::TiberianSun, engine, subfolders, inis, firestorm_rules: Some(firestorm_rules), warnings }
    }
}

/// Yuri's Revenge has all of Red Alert 2's files too, and Red Alert 2 names its INI files as Tiberian Sun does.
fn detect_title(top: &Sources) -> Title {
    let has = |names: &[&str]| has_any(top, names);
    let has_numbered = |stem| (0..100).any(|number| has(&[&format!("{stem}{number:02}.MIX")]));
    if has(&["TIBSUN.MIX", "SUN.INI", "OPENTS.INI", "VINIFERA.INI", "SOUND01.INI", "FIRESTRM.INI"]) {
        Title::TiberianSun
    } else if has(&["RA2MD.MIX", "LANGMD.MIX", "GAMEMD.EXE", "SOUNDMD.INI", "RULESMD.INI", "ARTMD.INI", "EVAMD.INI"])
        || has(&["ARES.DLL", "ARES.MIX"])
        || has_numbered("EXPANDMD")
    {
        Title::YurisRevenge
    } else if has(&["RA2.MIX", "LANGUAGE.MIX", "RA2.EXE", "AUDIO.IDX"]) {
        Title::RedAlert2
    } else {
        Title::TiberianSun
    }
}

fn has_any(sources: &Sources, names: &[&str]) -> bool {
    sources.ids().any(|source| names.iter().any(|name| sources.may_have(source, name)))
}

/// An engine's own settings. Their mistakes are not ours to report.
fn settings(loose: &Sources, name: &str) -> Result<Option<Document>> {
    let read = |data: Vec<u8>| Document::read(&[IniFile::new(name, &data)], &mut Report::with_room(0));
    loose.read(name, MAX_INI_BYTES)?.map(read).transpose()
}

fn value<'a>(settings: &'a Option<Document>, section: &str, key: &str) -> Option<&'a str> {
    Some(settings.as_ref()?.section(section)?.get(key)?.value)
}

/// The folders of comma lists that exist. Real lists name many that do not.
fn search_paths<'a>(game: &Path, lists: impl Iterator<Item = &'a str>, warnings: &mut Vec<String>) -> Vec<PathBuf> {
    let mut names = lists.flat_map(|list| list.split(',')).map(str::trim).filter(|name| !name.is_empty());
    let mut found = Vec::new();
    for name in names.by_ref().take(MAX_SEARCH_PATHS) {
        // A mod from elsewhere must not lead to another drive, or to a machine on the network.
        if name.starts_with(['/', '\\']) || name.contains(':') {
            warnings.push(format!("SearchPaths: {} is not relative to the game's folder and is skipped", Quoted(name)));
        } else if (name.contains('"') || name.contains(" #")) && subfolder(game, &name.replace('\\', "/")).is_none() {
            let cause = "quotes are part of a name, and only `;` starts a comment";
            warnings.push(format!("SearchPaths: there is no folder {}: {cause}", Quoted(name)));
        } else {
            found
                .extend(subfolder(game, &name.replace('\\', "/")).filter(|path| path != game && !found.contains(path)));
        }
    }
    if names.next().is_some() {
        warnings.push(format!("SearchPaths: only the first {MAX_SEARCH_PATHS} folders are searched"));
    }
    found
}

/// `game` as it was given, and under it `relative` as the disk spells it.
fn subfolder(game: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = game.to_owned();
    for part in Path::new(relative).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => path.push(folder::locate(&path.join(name)).ok()?.file_name()?),
            _ => path.push(part),
        }
    }
    folder::locate(&path).ok()?.is_dir().then_some(path)
}
