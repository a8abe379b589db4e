//! Mounts a mod's folders and archives.

use std::path::{Path, PathBuf};

use ts_sound_formats::error::Result;
use ts_sound_formats::files::{Engine, Game, Sources, Target, Title};
use ts_sound_formats::ini::Diagnostic;
use ts_sound_formats::layout::{Layout, List, Text};

use super::disk::folder_of;
use super::{Mod, Role, named_file};
use crate::plugin_settings::Settings;

impl Mod {
    /// Mounts all that [`Self::open`] takes, and reads no list.
    pub(super) fn mount(paths: &[PathBuf], sources: &[PathBuf], target: Option<Target>) -> Result<Self> {
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
        let named = files.iter().map(|path| named_file(path)).collect::<Result<Vec<_>>>()?;
        let own_folders: Vec<_> = files.iter().map(|file| folder_of(file).to_owned()).collect();
        let (title, doubt) = title(target, &folders, sources, &named);

        // A base game in `sources` is searched after the mod's folders. Other sources are searched before them.
        let is_mod = !sources.is_empty() && folders.first().is_some_and(|folder| !has_stock_archives(folder));
        let (behind, ahead): (Vec<_>, Vec<_>) = sources.iter().partition(|source| is_mod && is_game(source));
        let last = if sources.is_empty() { own_folders.iter().collect() } else { behind };
        let (mut mounted, mut warnings, mut games) = (Sources::default(), Vec::from_iter(doubt), Vec::new());
        for path in ahead.into_iter().chain(&folders).chain(last) {
            if !path.is_dir() {
                let archive = mounted.add_archive(path)?;
                warnings.extend(mounted.check_hashes(archive));
                continue;
            }
            let game = match title {
                Some(title) => mounted.mount_game_as(path, title)?,
                None => mounted.mount_game(path)?,
            };
            let new: Vec<_> = game.warnings.iter().filter(|warning| !warnings.contains(warning)).cloned().collect();
            warnings.extend(new);
            games.push((path, game));
        }

        let own = games.iter().position(|(path, _)| Some(*path) == folders.first());
        let mut game = own.map(|own| games.remove(own).1);
        if let Some(game) = &mut game {
            games.iter().for_each(|(_, base)| complete(game, base, &mounted));
        }
        let title = game.as_ref().map(|game| game.title).or(title).unwrap_or(Title::TiberianSun);
        let target = match (target, game.as_ref().map(|game| game.engine)) {
            (Some(Target::YurisRevenge), Some(Engine::Ares)) => Some(Target::Ares),
            _ => target,
        };
        let engine = target.or((title != Title::TiberianSun).then_some(Target::Ares));
        let own_target = game.as_ref().or(games.last().map(|(_, game)| game)).and_then(Game::target);
        let searched = game.as_ref().map_or(own_folders.clone(), |game| game.folders.clone());
        mounted.set_layout(Layout::new(searched, title, engine.or(own_target)));
        Ok(Self {
            sources: mounted,
            warnings,
            target,
            engine,
            game,
            list: List::default(),
            unread: None,
            plugin: Settings::default(),
            named_first: paths.iter().take_while(|path| !path.is_dir()).count(),
            folders,
            named,
        })
    }
}

/// Detects the game from the arguments, with a warning if that is unclear. With `None`, the game is detected when a
/// folder is mounted.
fn title(
    target: Option<Target>,
    folders: &[PathBuf],
    sources: &[PathBuf],
    named: &[(Role, Text)],
) -> (Option<Title>, Option<Diagnostic>) {
    let of_sources = || sources.iter().find_map(|source| Title::of_folder(source));
    let by_names = match folders.first() {
        Some(folder) => Title::of_folder(folder).or_else(of_sources),
        None => named
            .iter()
            .find_map(|(_, text)| Title::of_file_name(text.file_name()))
            .or_else(of_sources)
            .or_else(|| Title::of_folder(folder_of(Path::new(&*named.first()?.1.name)))),
    };
    let list = named.iter().find(|(role, _)| *role == Role::Sounds && folders.is_empty());
    match (target.map(Target::is_yuris_revenge), by_names, list) {
        (Some(true), Some(Title::RedAlert2), _) | (None, Some(_), _) | (None, None, None) => (by_names, None),
        (Some(true), ..) => (Some(Title::YurisRevenge), None),
        (Some(false), ..) => (Some(Title::TiberianSun), None),
        (None, None, Some((_, list))) => {
            let (title, doubt) = Title::of_sound_list(list);
            (Some(title), doubt)
        }
    }
}

/// An add-on takes from its `base` what its own files do not show: the engine, and the names of renamed files.
fn complete(game: &mut Game, base: &Game, sources: &Sources) {
    game.has_firestorm |= base.has_firestorm;
    if game.title != base.title {
        return;
    }
    if game.engine == Engine::Original {
        game.engine = base.engine;
    }
    let count_present = |names: &[String]| names.iter().filter(|name| sources.copies(name).next().is_some()).count();
    let (own, theirs) = (&mut game.inis, &base.inis);
    let pairs = [
        (&mut own.sound, &theirs.sound),
        (&mut own.theme, &theirs.theme),
        (&mut own.eva, &theirs.eva),
        (&mut own.rules, &theirs.rules),
        (&mut own.art, &theirs.art),
        (&mut own.ai, &theirs.ai),
    ];
    for (own, theirs) in pairs {
        if count_present(theirs) > count_present(own) {
            own.clone_from(theirs);
        }
    }
}

fn has_stock_archives(folder: &Path) -> bool {
    Sources::default().mount_game(folder).is_ok_and(|game| game.has_stock_archives)
}

/// Whether `path` is a folder with the game's archives or with a sound list, and not just one with samples.
fn is_game(path: &Path) -> bool {
    let mut sources = Sources::default();
    let Ok(game) = sources.mount_game(path) else { return false };
    game.has_stock_archives || game.inis.sound.iter().any(|name| matches!(sources.find_ini(name), Ok(Some(_))))
}
