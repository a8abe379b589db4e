//! Finding a mod's game, layout and files.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

use ts_sound_bank::sounds::{Bank, Dialect};
use ts_sound_formats::decode::EXTENSIONS;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{Engine, Game, SourceKind, Sources, Title};
use ts_sound_formats::ini::{Diagnostic, IniFile};

use crate::layout::{Layout, List, Part};
use crate::role::{MAP_EXTENSIONS, Role};
use crate::target::Target;
use crate::text::{LFS_FIX, Text, files_under, has_extension, is_lfs_pointer, locate};

/// How many folders down maps are looked for.
const MAP_DEPTH: usize = 6;
/// How many folders down a sound list is looked for, to tell a user who has named the wrong one.
const LIST_DEPTH: usize = 2;
/// The client merges the files of these folders into the map that it starts.
const MAP_CODE: [&str; 2] = ["INI/Game Options", "INI/Map Code"];

/// A game or a mod: its INI files, and where its samples are.
pub struct Mod {
    /// Its folders and archives.
    pub sources: Sources,
    /// A sentence for each archive of a folder that could not be read.
    pub warnings: Vec<String>,
    /// The engine that was asked for.
    pub(crate) target: Option<Target>,
    /// That one, or else one that the files leave no doubt of.
    pub(crate) engine: Option<Target>,
    /// `None` if only files were named.
    pub(crate) game: Option<Game>,
    pub(crate) layout: Layout,
    /// The sound list, or for [`Self::open_teams`] the files with teams.
    pub(crate) list: List,
    /// A sound list that the target leaves unread.
    pub(crate) unread: Option<Part>,
    folders: Vec<PathBuf>,
    /// The files that were named, and how many of them came before the first folder.
    named: Vec<(Role, Text)>,
    named_first: usize,
}

impl Mod {
    /// Reads the sound list that `paths` give. They are INI files, each laid over those before it, and game folders,
    /// which are searched as one.
    /// Rules, art, maps and the other lists among them are told by their text, and kept for [`Self::check`].
    ///
    /// `sources` are further folders and archives. With none, the INI files' own folders are searched.
    pub fn open(paths: &[PathBuf], sources: &[PathBuf], target: Option<Target>) -> Result<Self> {
        let mut opened = Self::mount(paths, sources, target)?;
        opened.list = opened.read_list(&[Role::Sounds])?;
        if opened.list.parts.is_empty() {
            opened.require_only_other_lists()?;
        }
        if target.is_some_and(Target::reads_one_list)
            && let Some([base, expansion]) = opened.both_lists()
        {
            // Without the game's own archives, Firestorm may well be among them.
            let lacks_firestorm = !opened.lacks_stock() && opened.game.as_ref().is_some_and(|game| !game.has_firestorm);
            opened.unread = Some(opened.list.parts.remove(if lacks_firestorm { expansion } else { base }));
        }
        Ok(opened)
    }

    /// Like [`Self::open`], but [`Self::list`] is the rules, AI files and maps, in which teams are defined.
    pub fn open_teams(paths: &[PathBuf]) -> Result<Self> {
        let mut opened = Self::mount(paths, &[], None)?;
        // Any file may change a team, so what the named ones look like does not count.
        opened.named.iter_mut().for_each(|(role, _)| *role = Role::Teams);
        opened.list = opened.read_list(&[Role::Rules, Role::Teams])?;
        Ok(opened)
    }

    fn mount(paths: &[PathBuf], sources: &[PathBuf], target: Option<Target>) -> Result<Self> {
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
        let named = files.iter().map(|path| named_file(path)).collect::<Result<Vec<_>>>()?;
        let is_whole = !folders.is_empty() || named.iter().any(|(role, _)| *role != Role::Sounds);
        // What the folder is by itself, before any source is mounted ahead of it.
        let alone = folders.first().filter(|_| !sources.is_empty()).map(|folder| game_in(folder)).transpose()?;
        let title = match (target, folders.first()) {
            (Some(target), _) => Some(if target.is_yuris_revenge() { Title::YurisRevenge } else { Title::TiberianSun }),
            (None, Some(folder)) => title_in_base(folder).or(alone.as_ref().map(|game| game.title)),
            (None, None) => {
                (is_whole && files.iter().any(|file| is_for_yuris_revenge(file))).then_some(Title::YurisRevenge)
            }
        };

        let own_folders = files.iter().filter(|_| sources.is_empty()).map(|file| folder_of(file).to_owned());
        let (mut mounted, mut warnings, mut games) = (Sources::default(), Vec::new(), Vec::new());
        // A mod is laid over the game that is given to complete it.
        let is_mod = alone.is_some_and(|game| !game.has_stock_archives);
        let is_game = |path: &Path| path.is_dir() && game_in(path).is_ok_and(|game| game.has_stock_archives);
        let (behind, ahead): (Vec<_>, Vec<_>) = sources.iter().partition(|source| is_mod && is_game(source));
        for path in ahead.into_iter().chain(&folders).chain(behind).cloned().chain(own_folders) {
            if !path.is_dir() {
                mounted.add_archive(&path)?;
                continue;
            }
            let game = match title {
                Some(title) => mounted.mount_game_as(&path, title),
                None => mounted.mount_game(&path),
            }?;
            let explained = game.warnings.iter().map(|warning| explained(warning, &game));
            let new: Vec<_> = explained.filter(|warning| !warnings.contains(warning)).collect();
            warnings.extend(new);
            games.push((path, game));
        }
        warnings.extend(remove_unfetched_bags(&mut mounted));

        let has_firestorm = games.iter().any(|(_, game)| game.has_firestorm);
        let mut game = games.into_iter().find(|(path, _)| Some(path) == folders.first()).map(|(_, game)| game);
        game.iter_mut().for_each(|game| game.has_firestorm = has_firestorm);
        let is_yuris = game.as_ref().map(|game| game.title).or(title).is_some_and(|title| title != Title::TiberianSun);
        let has_ares = game.as_ref().is_some_and(|game| game.engine == Engine::Ares);
        let target =
            target.map(|target| if target == Target::YurisRevenge && has_ares { Target::Ares } else { target });
        // A mod's source seldom has Ares's DLL, and few mods do without it.
        let engine = target.or(is_yuris.then_some(Target::Ares));
        let searched = match &game {
            Some(game) => game.folders.clone(),
            None => files.iter().map(|file| folder_of(file).to_owned()).collect(),
        };
        Ok(Self {
            sources: mounted,
            warnings,
            target,
            engine,
            game,
            layout: Layout::new(searched, engine),
            list: List::default(),
            unread: None,
            named_first: paths.iter().take_while(|path| !path.is_dir()).count(),
            folders,
            named,
        })
    }

    /// The sound list's files, with what they take from others.
    pub fn list(&self) -> &List {
        &self.list
    }

    /// The sound list as a loader takes it, in the order in which the files are laid over each other.
    pub fn ini_files(&self) -> Vec<IniFile<'_>> {
        self.list.files()
    }

    /// What the sound list's keys mean.
    pub fn dialect(&self) -> Dialect {
        if self.is_yuris_revenge() { Dialect::YurisRevenge } else { Dialect::OpenTs }
    }

    /// The table of sounds, and what a game would log on loading it.
    pub fn load(&self) -> Result<(Bank, Vec<Diagnostic>)> {
        let (bank, diagnostics) = Bank::load_as(&self.ini_files(), self.dialect())?;
        Ok((bank, diagnostics.into_iter().map(|diagnostic| self.list.relocate(diagnostic)).collect()))
    }

    /// Lays one more INI file over the sound list.
    pub fn lay_over(&mut self, name: &str, data: Vec<u8>) {
        self.list.parts.push(Part::plain(Text::new(name, data)));
    }

    /// The files on disk that hold the sound list and `samples`, and the other files that were named.
    pub fn files<'a>(&self, samples: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
        let texts = self
            .list
            .written()
            .chain(self.named.iter().filter(|(role, _)| *role != Role::Sounds).map(|(_, text)| text));
        let mut files: Vec<PathBuf> = texts.map(|text| (*text.name).into()).chain(self.sources.archives()).collect();
        for sample in samples {
            for name in EXTENSIONS.iter().chain(&[""]).map(|extension| format!("{sample}{extension}")) {
                files.extend(self.sources.copies(&name).flatten().map(|copy| copy.label.into()));
            }
        }
        files.retain(|file| file.is_file());
        files
    }

    pub(crate) fn is_yuris_revenge(&self) -> bool {
        self.engine.is_some_and(Target::is_yuris_revenge)
    }

    /// Whether there is more to it than a sound list.
    pub(crate) fn is_whole(&self) -> bool {
        self.game.is_some() || self.named.iter().any(|(role, _)| *role != Role::Sounds)
    }

    /// Whether a file that is not found may be one of the game's own.
    pub(crate) fn lacks_stock(&self) -> bool {
        // A mod's own archive of either name takes the place of the game's whole.
        self.game.is_some() && ["SOUNDS.MIX", "AUDIO.BAG"].iter().all(|name| self.sources.find(name).is_none())
    }

    /// The positions in the list of SOUND.INI and SOUND01.INI, if it has both.
    pub(crate) fn both_lists(&self) -> Option<[usize; 2]> {
        Some([self.position_of("SOUND.INI")?, self.position_of("SOUND01.INI")?])
    }

    pub(crate) fn position_of(&self, file_name: &str) -> Option<usize> {
        self.list.parts.iter().position(|part| part.text.file_name().eq_ignore_ascii_case(file_name))
    }

    /// What the game calls its files for `role`.
    pub(crate) fn file_names(&self, role: Role) -> &[String] {
        let Some(Game { inis, .. }) = &self.game else { return &[] };
        match role {
            Role::Sounds => &inis.sound,
            Role::Themes => &inis.theme,
            Role::Speech => &inis.eva,
            Role::Rules => &inis.rules,
            Role::Teams => &inis.ai,
            Role::Art => &inis.art,
            Role::Map => &[],
        }
    }

    /// The files for `roles` in the order in which they are read, each with whether it was named.
    pub(crate) fn texts(&self, roles: &[Role]) -> Result<Vec<(Text, bool)>> {
        let named = |files: &[(Role, Text)]| -> Vec<_> {
            files.iter().filter(|(role, _)| roles.contains(role)).map(|(_, text)| (text.clone(), true)).collect()
        };
        let (before, after) = self.named.split_at(self.named_first);
        let mut texts = named(before);
        for name in roles.iter().flat_map(|&role| self.file_names(role)) {
            texts.extend(self.layout.find(&self.sources, name)?.map(|text| (text, false)));
        }
        texts.extend(named(after));
        Ok(texts)
    }

    /// A sound list that is named alone is read as it stands, as a host would load it.
    pub(crate) fn read_list(&self, roles: &[Role]) -> Result<List> {
        let part = |(text, is_named): (Text, bool)| match is_named && !self.is_whole() && self.target.is_none() {
            true => Part::plain(text),
            false => self.layout.join(&self.sources, text).into(),
        };
        Ok(List { parts: self.texts(roles)?.into_iter().map(part).collect() })
    }

    /// The maps in the game's folders and those that were named, each once, and what the client merges into them.
    pub(crate) fn maps(&self) -> Vec<PathBuf> {
        let mut maps: Vec<PathBuf> =
            self.named.iter().filter(|(role, _)| *role == Role::Map).map(|(_, text)| (*text.name).into()).collect();
        for folder in &self.folders {
            maps.extend(files_under(folder, MAP_DEPTH).filter(|path| has_extension(path, &MAP_EXTENSIONS)));
            let code = MAP_CODE.iter().filter_map(|name| locate(folder, name));
            maps.extend(code.flat_map(|code| files_under(&code, 1)).filter(|path| has_extension(path, &["ini"])));
        }
        let mut seen = HashSet::new();
        maps.retain(|map| seen.insert(map.canonicalize().unwrap_or_else(|_| map.clone())));
        maps
    }

    /// With no sound list there is nothing to check but themes and speech.
    fn require_only_other_lists(&self) -> Result<()> {
        if let Some(folder) = self.folders.first() {
            let names = self.file_names(Role::Sounds);
            let hint = where_the_list_is(folder, names);
            let cause = format!(
                "{}: found none of {} in this folder or its archives; {hint}",
                folder.display(),
                names.join(", ")
            );
            return Err(ErrorKind::NotFound.because([&[cause], &self.warnings[..]].concat().join("; ")));
        }
        match self.named.iter().find(|(role, _)| !matches!(role, Role::Themes | Role::Speech)) {
            Some((role, text)) => Err(ErrorKind::Argument.because(format_args!(
                "{} holds {}, and is no sound list; give the mod's folder, or name its sound list as well",
                text.name,
                role.contents()
            ))),
            None => Ok(()),
        }
    }
}

fn named_file(path: &Path) -> Result<(Role, Text)> {
    let refusal = if has_extension(path, &["mix", "bag", "idx"]) {
        "an archive is no INI file; give its folder, or name it with --source"
    } else if has_extension(path, &EXTENSIONS) {
        "an audio file is no INI file; give the sound list that names it, or the mod's folder"
    } else {
        return Text::open(path).map(|text| (Role::of(&text), text));
    };
    Err(ErrorKind::Argument.because(refusal).about(path.display()))
}

/// For a user whose `folder` has no sound list by any of `names`.
fn where_the_list_is(folder: &Path, names: &[String]) -> String {
    let is_list = |name: &OsStr| {
        names.iter().map(|name| &**name).chain(["SOUNDMD.INI"]).any(|list| name.eq_ignore_ascii_case(list))
    };
    let hint = files_under(folder, LIST_DEPTH).find_map(|file| match (file.file_name()?, file.file_stem()?) {
        (name, _) if is_list(name) => Some(format!("{} has one", folder_of(&file).display())),
        (_, stem) if is_list(stem) && has_extension(&file, &["txt", "ini"]) => {
            Some(format!("rename {} to {}, since Windows hides the last extension", file.display(), stem.display()))
        }
        _ => None,
    });
    hint.unwrap_or_else(|| "if the mod uses the game's own list, give the game's folder as --source".into())
}

/// Only a bag's index is read when it is mounted, so one that Git has not fetched would pass for a whole one.
fn remove_unfetched_bags(sources: &mut Sources) -> Vec<String> {
    let bags = sources.iter().filter(|source| source.kind == SourceKind::Bag);
    let copies = bags.filter_map(|bag| Some((bag.id, sources.copies(bag.name).next()?.ok()?)));
    let pointers =
        copies.filter_map(|(id, copy)| is_lfs_pointer(copy.reader).then(|| (id, format!("{}: {LFS_FIX}", copy.label))));
    let (ids, warnings): (Vec<_>, _) = pointers.unzip();
    ids.into_iter().for_each(|id| _ = sources.remove(id));
    warnings
}

/// The game that the client's `INI/Base` shows, which mounting would not tell.
fn title_in_base(folder: &Path) -> Option<Title> {
    files_under(&Layout::base_of(folder)?, 0).any(|file| is_for_yuris_revenge(&file)).then_some(Title::YurisRevenge)
}

fn game_in(folder: &Path) -> Result<Game> {
    Sources::default().mount_game(folder)
}

/// `warning`, with the fix if it is about an archive that Git has not fetched.
fn explained(warning: &str, game: &Game) -> String {
    let mut files = game.folders.iter().flat_map(|folder| files_under(folder, 0));
    let archive = files.find(|file| warning.starts_with(&format!("{}: ", file.display())));
    let is_pointer = archive.and_then(|archive| File::open(archive).ok()).is_some_and(is_lfs_pointer);
    if is_pointer { format!("{warning}; {LFS_FIX}") } else { warning.into() }
}

fn is_for_yuris_revenge(file: &Path) -> bool {
    let name = file.to_string_lossy().to_ascii_lowercase();
    ["soundmd.ini", "rulesmd.ini", "artmd.ini", "evamd.ini", "thememd.ini", ".yrm"]
        .iter()
        .any(|end| name.ends_with(end))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
