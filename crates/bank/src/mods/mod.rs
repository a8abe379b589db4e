//! Opens a game or a mod from the paths that a user names. It needs the Cargo feature `mods`.
//!
//! Given one folder and no target, it loads the same sounds as the library does when it mounts that folder.

mod disk;
mod mount;
mod role;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use disk::folder_of;
pub use disk::{files_under, has_extension};
pub use role::{MAP_EXTENSIONS, Role};
use ts_sound_formats::decode::EXTENSIONS;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::{Detected, Engine, Game, MULTIPLAYER_RULES, Sources, Target};
use ts_sound_formats::ini::{Diagnostic, Document, IniFile, Quoted, Report};
use ts_sound_formats::kinds::INACTIVE_DIRECTIVE;
use ts_sound_formats::layout::{Joined, List, Part, Text, locate};

use crate::plugin_settings::{self, Settings};
use crate::sounds::{Bank, Dialect, SOUND_LIST};
use crate::speech::Lines;
use crate::themes::{STOCK_SIDES, Themes};

/// How many folders down maps are looked for.
const MAP_DEPTH: usize = 6;
/// How many folders down to look for a sound list, to give a hint to a user who named the wrong folder.
const LIST_DEPTH: usize = 2;
/// The client merges the files of these folders into the map that it starts.
const MAP_CODE: [&str; 2] = ["INI/Game Options", "INI/Map Code"];

/// A game or a mod: its INI files, and where its samples are.
pub struct Mod {
    /// Its folders and archives.
    pub sources: Sources,
    /// The archives and settings that could not be used.
    pub warnings: Vec<Diagnostic>,
    /// The engine that was asked for.
    pub target: Option<Target>,
    /// The target, or else Ares for a mod of Red Alert 2 or Yuri's Revenge.
    pub engine: Option<Target>,
    /// `None` if only files were named.
    pub game: Option<Game>,
    /// The sound list, or for [`Self::open_teams`] the files with teams.
    pub list: List,
    /// A sound list that the target engine does not read.
    pub unread: Option<Part>,
    /// The plug-in's settings. They are the defaults unless the target is the plug-in and a folder has its file.
    pub plugin: Settings,
    folders: Vec<PathBuf>,
    /// The files that were named, and how many of them came before the first folder.
    named: Vec<(Role, Text)>,
    named_first: usize,
}

impl Mod {
    /// Reads the sound list from `paths`, which are INI files and game folders. Later files override earlier ones, and
    /// the folders are searched together. Rules, art, maps and other lists among the files are recognised by their
    /// content, and kept for the checks.
    ///
    /// `sources` are additional folders and archives. If it is empty, the INI files' own folders are searched.
    pub fn open(paths: &[PathBuf], sources: &[PathBuf], target: Option<Target>) -> Result<Self> {
        let mut opened = Self::mount(paths, sources, target)?;
        opened.list = opened.read_list(&[Role::Sounds])?;
        if opened.list.parts.is_empty() {
            opened.require_only_other_lists()?;
        }
        opened.sources.adopt_code_pages(&opened.list);
        if target == Some(Target::Plugin) && !opened.has_vinifera() {
            opened.list.parts.iter_mut().try_for_each(warn_of_included_listings)?;
        }
        if target == Some(Target::Plugin) {
            opened.read_plugin_settings(sources)?;
        }
        if target.is_some_and(Target::reads_one_list)
            && let Some([base, expansion]) = opened.both_lists()
        {
            // If the stock archives are missing, assume that Firestorm is among them.
            let lacks_firestorm = !opened.lacks_stock() && opened.game.as_ref().is_some_and(|game| !game.has_firestorm);
            opened.unread = Some(opened.list.parts.remove(if lacks_firestorm { expansion } else { base }));
        }
        Ok(opened)
    }

    /// Like [`Self::open`], but [`Self::list`] is the rules, AI files and maps, in which teams are defined.
    pub fn open_teams(paths: &[PathBuf]) -> Result<Self> {
        let mut opened = Self::mount(paths, &[], None)?;
        if let Some(game) = &mut opened.game {
            // Teams are mostly for campaign missions, which these do not apply to.
            game.inis.rules.retain(|name| !MULTIPLAYER_RULES.contains(&name.as_str()));
        }
        // Any file may change a team, so ignore the roles that were detected for the named files.
        opened.named.iter_mut().for_each(|(role, _)| *role = Role::Teams);
        opened.list = opened.read_list(&[Role::Rules, Role::Teams])?;
        Ok(opened)
    }

    /// The engine that the files in the first folder among `paths` show, if they show one.
    pub fn detect_target(paths: &[PathBuf]) -> Option<Detected> {
        Detected::in_folder(paths.iter().find(|path| path.is_dir())?)
    }

    /// The sound list's files, including what they include or inherit from other files.
    pub fn list(&self) -> &List {
        &self.list
    }

    /// The sound list's files, ready for a loader. Later files override earlier ones.
    pub fn ini_files(&self) -> Vec<IniFile<'_>> {
        self.list.files()
    }

    /// What the sound list's keys mean.
    pub fn dialect(&self) -> Dialect {
        Dialect::of(&self.sources)
    }

    /// The table of sounds, and what a game would log on loading it.
    pub fn load(&self) -> Result<(Bank, Vec<Diagnostic>)> {
        self.list.load(|files| Bank::load_as(files, self.dialect()))
    }

    /// Loads the mod's THEME.INI and EVA.INI. A table is empty if its file is missing.
    pub fn themes_and_lines(&self) -> Result<(Themes, Lines)> {
        let (themes, _) = Themes::load(&self.read_list(&[Role::Themes])?.files(), &STOCK_SIDES)?;
        let (lines, _) = Lines::load(&self.read_list(&[Role::Speech])?.files())?;
        Ok((themes, lines))
    }

    /// Adds an INI file that overrides the sound list.
    pub fn lay_over(&mut self, name: &str, data: &[u8]) -> Result<()> {
        self.list.parts.push(Part::plain(Text::new(name, data)?));
        Ok(())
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

    /// Whether it is for Red Alert 2 or Yuri's Revenge.
    pub fn is_yuris_revenge(&self) -> bool {
        self.engine.is_some_and(Target::is_yuris_revenge)
    }

    /// Returns whether the mod has more than a sound list: a game folder, or other kinds of file.
    pub fn is_whole(&self) -> bool {
        self.game.is_some() || self.named.iter().any(|(role, _)| *role != Role::Sounds)
    }

    /// Returns whether the stock sound archives are missing. If so, a file that is not found may be a stock file.
    pub fn lacks_stock(&self) -> bool {
        // A mod's archive with either name completely replaces the stock archive.
        self.game.is_some() && ["SOUNDS.MIX", "AUDIO.BAG"].iter().all(|name| self.sources.find(name).is_none())
    }

    /// The positions in the list of SOUND.INI and SOUND01.INI, if it has both.
    pub fn both_lists(&self) -> Option<[usize; 2]> {
        Some([self.position_of("SOUND.INI")?, self.position_of("SOUND01.INI")?])
    }

    /// The position in the list of the file called `file_name`.
    pub fn position_of(&self, file_name: &str) -> Option<usize> {
        self.list.parts.iter().position(|part| part.text.file_name().eq_ignore_ascii_case(file_name))
    }

    /// What the game calls its files for `role`.
    pub fn file_names(&self, role: Role) -> &[String] {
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
    pub fn texts(&self, roles: &[Role]) -> Result<Vec<(Text, bool)>> {
        let named = |files: &[(Role, Text)]| -> Vec<_> {
            files.iter().filter(|(role, _)| roles.contains(role)).map(|(_, text)| (text.clone(), true)).collect()
        };
        let (before, after) = self.named.split_at(self.named_first);
        let mut texts = named(before);
        for name in roles.iter().flat_map(|&role| self.file_names(role)) {
            texts.extend(self.sources.find_ini(name)?.map(|text| (text, false)));
        }
        texts.extend(named(after));
        Ok(texts)
    }

    /// The files for `roles`, with their includes and inheritance worked in.
    pub fn read_list(&self, roles: &[Role]) -> Result<List> {
        let texts = self.texts(roles)?.into_iter().map(|(text, _)| text);
        self.sources_for(matches!(roles, [Role::Sounds | Role::Speech])).join_list(texts)
    }

    /// A rules, art or AI file or a map, as the game reads it.
    pub fn join(&self, text: Text) -> Result<Joined> {
        self.sources_for(false).join(text)
    }

    /// With the plug-in there are two readers. The plug-in follows every form of include in the lists that it reads,
    /// and the game or Vinifera reads all other files.
    fn sources_for(&self, is_read_by_plugin: bool) -> Sources {
        let mut sources = self.sources.clone();
        if self.target == Some(Target::Plugin) && (is_read_by_plugin || self.has_vinifera()) {
            let mut layout = sources.layout().clone();
            layout.target = (!is_read_by_plugin).then_some(Target::Vinifera);
            sources.set_layout(layout);
        }
        sources
    }

    fn has_vinifera(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.engine == Engine::Vinifera)
    }

    /// The maps in the game's folders and those that were named, each once, and what the client merges into them.
    pub fn maps(&self) -> Vec<PathBuf> {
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

    /// The plug-in reads only a loose file beside itself, so archives and search paths are not searched.
    fn read_plugin_settings(&mut self, sources: &[PathBuf]) -> Result<()> {
        let mut folders = self.folders.iter().chain(sources);
        if let Some(path) = folders.find_map(|folder| locate(folder, plugin_settings::FILE_NAME)) {
            let (settings, warnings) = Settings::read(Text::open(&path)?.as_ini());
            self.plugin = settings;
            self.warnings.extend(warnings);
        }
        Ok(())
    }

    /// Without a sound list, only themes and speech can be checked. Fails if anything else was named.
    fn require_only_other_lists(&self) -> Result<()> {
        if let Some(folder) = self.folders.first() {
            let names = self.file_names(Role::Sounds);
            let hint = where_the_list_is(folder, names);
            let cause = format!(
                "{}: found none of {} in this folder or its archives; {hint}",
                folder.display(),
                names.join(", ")
            );
            return Err(ErrorKind::NotFound
                .because(self.warnings.iter().fold(cause, |text, warning| format!("{text}; {warning}"))));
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

/// Returns a hint for a user whose `folder` has no sound list called any of `names`.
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

/// The game reads `[SoundList]` for itself, and asks the plug-in only for the sounds that it found there.
fn warn_of_included_listings(part: &mut Part) -> Result<()> {
    if part.is_plain() || part.text.is_for_client() {
        return Ok(());
    }
    let document = Document::read(&[part.text.as_ini()], &mut Report::with_room(0))?;
    for listing in document.section(SOUND_LIST).into_iter().flat_map(|list| list.listed()) {
        let place = part.place(listing.origin.line);
        if place.file != part.text.name || listing.key.starts_with('+') {
            let name = Quoted(listing.value);
            let message = format_args!("the game never asks for {name}: only the plug-in follows includes and `+=`");
            let fix = format_args!("list it in {} under a key of its own", part.text.file_name());
            let warning =
                Diagnostic::warning(INACTIVE_DIRECTIVE, message).at(&place).about(listing.value).with_fix(fix);
            part.diagnostics.push(warning);
        }
    }
    Ok(())
}
