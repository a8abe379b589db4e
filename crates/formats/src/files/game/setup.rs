//! Where a game keeps its files, and what it calls them.

use std::path::{Path, PathBuf};

use super::title::{TELLING_FOLDERS, Title, has_any, has_suffix, loose_files, with_client_base};
use crate::error::Result;
use crate::files::sources::Sources;
use crate::ini::{Diagnostic, Document, Quoted, Report};
use crate::kinds;
use crate::layout::locate;

/// OpenTS's own default, which also covers the CnCNet package.
const DEFAULT_SEARCH_PATHS: &str = "INI,MIX,Maps";
const MAX_SEARCH_PATHS: usize = 64;
/// The rules that OpenTS and Vinifera read for a skirmish or a network game.
pub const MULTIPLAYER_RULES: [&str; 2] = ["MPLAYER.INI", "MPLAYERFS.INI"];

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

/// The names of a game's INI files. Within each kind, later files override earlier ones. Any file may be absent.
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

/// What a game's loose files show.
pub(super) struct Setup {
    pub title: Title,
    pub engine: Engine,
    /// What Yuri's Revenge or a mod of it appends to the names of its files.
    pub suffix: &'static str,
    /// The search paths that exist, in order, without the game's own folder.
    pub subfolders: Vec<PathBuf>,
    pub inis: IniNames,
    /// The file whose presence means that Firestorm is installed.
    pub firestorm_rules: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Setup {
    /// If `title` is `None`, the game is detected from the files.
    pub fn of(game: &Path, title: Option<Title>) -> Self {
        let loose = with_client_base(game);
        let by_content = || match loose.find_ini("SOUND.INI") {
            Ok(Some(list)) => Title::of_sound_list(&list),
            _ => (Title::TiberianSun, None),
        };
        let (title, doubt) = title.or_else(|| Title::of_folder(game)).map_or_else(by_content, |title| (title, None));
        let suffix = match title {
            Title::TiberianSun => return Self::tiberian_sun(game, doubt.into_iter().collect()),
            Title::RedAlert2 => "",
            Title::YurisRevenge if has_suffix(&loose, "MO") => "MO",
            Title::YurisRevenge => "MD",
        };
        let [sound, theme, eva, rules, art, ai] =
            ["SOUND", "THEME", "EVA", "RULES", "ART", "AI"].map(|stem| vec![format!("{stem}{suffix}.INI")]);
        let has_ares = suffix == "MO" || has_any(&loose, &["ARES.DLL", "ARES.MIX"]);
        let engine = if has_ares { Engine::Ares } else { Engine::Original };
        let inis = IniNames { sound, theme, eva, rules, art, ai };
        Self { title, engine, suffix, subfolders: Vec::new(), inis, firestorm_rules: None, warnings: Vec::new() }
    }

    fn tiberian_sun(game: &Path, mut warnings: Vec<Diagnostic>) -> Self {
        let telling = TELLING_FOLDERS.iter().filter_map(|name| subfolder(game, name));
        let loose = loose_files([game.to_owned()].into_iter().chain(telling));
        let [opents, vinifera] = ["OPENTS.INI", "VINIFERA.INI"].map(|name| {
            let unreadable = |error: &_| warnings.push(Diagnostic::warning(kinds::UNREADABLE_FILE, error).about(name));
            settings(&loose, name).inspect_err(unreadable).ok()?
        });
        let engine = match (&opents, &vinifera) {
            (Some(_), _) => Engine::OpenTs,
            (_, None) if !has_any(&loose, &["VINIFERA.DLL"]) => Engine::Original,
            _ => Engine::Vinifera,
        };

        let written = [value(&opents, "Paths", "SearchPaths"), value(&vinifera, "General", "SearchPaths")];
        let lists = if written == [None; 2] { [Some(DEFAULT_SEARCH_PATHS), None] } else { written };
        let subfolders = search_paths(game, lists.into_iter().flatten(), &mut warnings);

        // A mod with a patched executable can rename a file without any setting. Detect that when the new name exists
        // and the old one does not.
        let is_renamed = |new, old: &[&str]| opents.is_none() && has_any(&loose, &[new]) && !has_any(&loose, old);
        let patched = |old, new| if is_renamed(new, &[old]) { new } else { old };
        let name = |key: &str, default: &str| value(&opents, "Files", key).unwrap_or(default).to_owned();
        let pair = |key, first, expansion| vec![name(key, first), name(&format!("{key}Expansion"), expansion)];
        let firestorm_rules = name("RulesExpansion", patched("FIRESTRM.INI", "ENHANCE.INI"));
        let mut rules =
            vec![name("Rules", "RULES.INI"), "LANGRULE.INI".into(), firestorm_rules.clone(), "LANGFS.INI".into()];
        if engine != Engine::Original {
            rules.extend(MULTIPLAYER_RULES.map(String::from));
        }
        let inis = IniNames {
            sound: match is_renamed("SOUNDS.INI", &["SOUND.INI", "SOUND01.INI"]) {
                true => vec!["SOUNDS.INI".into()],
                false => pair("Sound", "SOUND.INI", "SOUND01.INI"),
            },
            theme: pair("Theme", "THEME.INI", "THEME01.INI"),
            eva: vec!["EVA.INI".into()],
            rules,
            art: pair("Art", "ART.INI", patched("ARTFS.INI", "ARTE.INI")),
            ai: pair("AI", "AI.INI", "AIFS.INI"),
        };
        let firestorm_rules = Some(firestorm_rules);
        Self { title: Title::TiberianSun, engine, suffix: "", subfolders, inis, firestorm_rules, warnings }
    }
}

/// Reads an engine's own settings file. Errors in it are not reported, since it is not a sound file.
fn settings(loose: &Sources, name: &str) -> Result<Option<Document>> {
    let list = loose.read_list(&[name])?;
    (!list.parts.is_empty()).then(|| Document::read(&list.files(), &mut Report::with_room(0))).transpose()
}

fn value<'a>(settings: &'a Option<Document>, section: &str, key: &str) -> Option<&'a str> {
    Some(settings.as_ref()?.section(section)?.get(key)?.value)
}

/// The folders in comma-separated `lists` that exist. Real lists name many that do not.
fn search_paths<'a>(game: &Path, lists: impl Iterator<Item = &'a str>, warnings: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let mut warn = |name: &str, problem: &str| {
        let message = format_args!("SearchPaths: {} {problem}", Quoted(name));
        warnings.push(Diagnostic::warning(kinds::BAD_SEARCH_PATH, message).about(name));
    };
    let mut names = lists.flat_map(|list| list.split(',')).map(str::trim).filter(|name| !name.is_empty());
    let mut found = Vec::new();
    for name in names.by_ref().take(MAX_SEARCH_PATHS) {
        // A mod from a stranger must not lead to another drive, or to a machine on the network.
        if name.starts_with(['/', '\\']) || name.contains(':') {
            warn(name, "is not relative to the game's folder and is skipped");
        } else if let Some(path) = subfolder(game, name) {
            if path != game && !found.contains(&path) {
                found.push(path);
            }
        } else if name.contains('"') || name.contains(" #") {
            warn(name, "is not a folder: quotes are part of a name, and only `;` starts a comment");
        }
    }
    if let Some(name) = names.next() {
        warn(name, &format!("and the rest are skipped: only the first {MAX_SEARCH_PATHS} folders are searched"));
    }
    found
}

fn subfolder(game: &Path, relative: &str) -> Option<PathBuf> {
    locate(game, relative).filter(|path| path.is_dir())
}
