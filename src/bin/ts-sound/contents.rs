//! What folders and archives hold, for `list` and `extract`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use ts_sound::{Error, IniFile, Severity, Sources};
use ts_sound_formats::decode::{Decoder, EXTENSIONS, Format, aud_file_len};
use ts_sound_formats::files::{Game, Member, SourceId, SourceInfo, SourceKind, sample_file_names};
use ts_sound_formats::ini::MAX_INI_BYTES;

use crate::Outcome;
use crate::output::folder_of;
use crate::terminal::{complain, progress};

/// How many sides' speech archives are looked for.
pub const MAX_SIDES: usize = 16;

/// The arguments that say where to look.
#[derive(clap::Args)]
pub struct Places {
    /// A game folder, a MIX archive, a bag or an audio file. INI files give names to look for in MIX archives
    #[arg(required = true, value_name = "FOLDER|ARCHIVE|FILE")]
    paths: Vec<PathBuf>,
}

/// A folder or an archive.
pub struct Container {
    pub name: String,
    pub role: Role,
    /// By name, with the nameless last.
    pub items: Vec<Item>,
    sources: Sources,
    id: SourceId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A container that the user named, or a folder that the game searches.
    Named,
    /// An archive that a folder's game mounts when it starts.
    Mounted,
    /// Any other archive in such a folder, such as one side's speech.
    Unmounted,
}

/// A file in a container.
pub struct Item {
    pub member: Member,
    /// `None` if it is some other kind of file.
    pub audio: Option<Result<Audio, Error>>,
}

pub struct Audio {
    pub format: Format,
    /// As the file states it.
    pub frames: Option<u64>,
}

impl Places {
    /// The folders and INI files in which to look for the sound list. An archive stands for the folder around it.
    pub fn of_the_list(&self) -> Vec<PathBuf> {
        let is_part = |path: &&PathBuf| path.is_dir() || has_extension(path, &[".INI"]);
        let parts: Vec<_> = self.paths.iter().filter(is_part).cloned().collect();
        if parts.is_empty() { vec![folder_of(&self.paths[0]).into()] } else { parts }
    }

    /// In the order in which the game searches them. `samples` are further names to look for in MIX archives.
    pub fn open(&self, samples: &[String]) -> Outcome<Vec<Container>> {
        let (inis, mut paths): (Vec<_>, Vec<_>) =
            self.paths.iter().map(PathBuf::as_path).partition(|path| has_extension(path, &[".INI"]));
        let mut names = Names(samples.iter().flat_map(|name| sample_file_names(name)).collect());
        for ini in &inis {
            let mut data = Vec::new();
            let read = File::open(ini).and_then(|file| file.take(MAX_INI_BYTES as u64).read_to_end(&mut data));
            read.map_err(|error| format!("{}: {error}", ini.display()))?;
            names.add_words(&data);
        }
        if paths.is_empty() {
            paths.push(folder_of(inis[0]));
        }
        let mut containers = Vec::new();
        for path in paths {
            containers.extend(open_path(path, &mut names)?);
        }
        Ok(containers)
    }
}

fn open_path(path: &Path, names: &mut Names) -> Outcome<Vec<Container>> {
    if path.is_dir() {
        return open_game(path, names);
    }
    let (mut sources, name) = (Sources::default(), path.display().to_string());
    if has_extension(path, &EXTENSIONS) || is_audio_by_another_name(path) {
        path.metadata().map_err(|error| format!("{name}: {error}"))?;
        let (id, file) = (sources.add_directory(folder_of(path))?, path.file_name().unwrap_or_default());
        let mut members = sources.members(id, &names.0)?;
        members.retain(|member| member.name.as_ref().is_some_and(|name| file.eq_ignore_ascii_case(name)));
        let mut container = Container::empty(&sources, id, &name);
        container.items =
            members.into_iter().map(|member| Item { audio: Some(container.audio(&member)), member }).collect();
        return Ok(vec![container]);
    }

    let id = sources.add_archive(path)?;
    // The sound lists beside or inside an archive probably contain the names of its members.
    let mut around = sources.clone();
    if let Ok(game) = around.mount_game(folder_of(path)) {
        names.add_game(&game, &around);
    }
    Ok(vec![Container::read(&sources, id, &name, names)?])
}

/// Whether a file such as `AOI.VAR` has an audio signature. Decoding is no test: a MIX archive may decode as a raw AUD.
fn is_audio_by_another_name(path: &Path) -> bool {
    let mut head = [0; 20];
    File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && has_audio_signature(&head)
}

fn has_audio_signature(head: &[u8; 20]) -> bool {
    ["RIFF", "RF64", "riff", "OggS", "fLaC", "ID3"].iter().any(|mark| head.starts_with(mark.as_bytes()))
        || head.ends_with(&0xDEAF_u32.to_le_bytes())
}

fn open_game(folder: &Path, names: &mut Names) -> Outcome<Vec<Container>> {
    let mut sources = Sources::default();
    let game = sources.mount_game(folder)?;
    game.warnings.iter().for_each(|warning| complain(Severity::Warning, warning));
    names.add_game(&game, &sources);
    let (mut containers, mut unmounted) = (Vec::new(), Vec::new());
    for SourceInfo { id, name, kind, .. } in sources.iter() {
        let container = Container::read(&sources, id, name, names)?;
        if kind == SourceKind::Folder {
            let files = container.items.iter().map(Item::name);
            let is_other_archive =
                |file: &String| has_extension(file.as_ref(), &[".MIX", ".BAG"]) && sources.find(file).is_none();
            unmounted.extend(files.filter(is_other_archive).map(|file| Path::new(name).join(file)));
            containers.push(container);
        } else {
            containers.push(Container { role: Role::Mounted, ..container });
        }
    }
    for path in unmounted {
        match sources.add_archive(&path) {
            Ok(id) => {
                let container = Container::read(&sources, id, &path.display().to_string(), names)?;
                containers.push(Container { role: Role::Unmounted, ..container });
            }
            Err(error) => complain(Severity::Warning, error),
        }
    }
    // The game keeps each side's speech inside another archive.
    let mut warnings = BTreeSet::new();
    for side in 0..MAX_SIDES {
        let mut speaking = sources.clone();
        warnings.extend(speaking.mount_speech(side, true).warnings.iter().map(ToString::to_string));
        for SourceInfo { id, name, .. } in speaking.iter() {
            if sources.find(name).is_none() && containers.iter().all(|container| container.name != name) {
                let container = Container::read(&speaking, id, name, names)?;
                containers.push(Container { role: Role::Unmounted, ..container });
            }
        }
    }
    warnings.iter().for_each(|warning| complain(Severity::Warning, warning));
    Ok(containers)
}

impl Container {
    fn empty(sources: &Sources, id: SourceId, name: &str) -> Self {
        Self { name: name.into(), role: Role::Named, items: Vec::new(), sources: sources.clone(), id }
    }

    fn read(sources: &Sources, id: SourceId, name: &str, names: &Names) -> Outcome<Self> {
        let stock_lines = is_speech_archive(name).then(stock_line_names).into_iter().flatten();
        let members = sources.members(id, names.0.iter().map(Cow::from).chain(stock_lines.map(Cow::from)))?;
        let mut container = Self::empty(sources, id, name);
        let progress = progress("Reading files", members.len() as u64);
        let item = |member| {
            progress.inc(1);
            Item { audio: container.probe(&member), member }
        };
        container.items = members.into_par_iter().map(item).collect();
        Ok(container)
    }

    /// Detects audio by the file's extension, as the game does, or by its signature if the name is unknown.
    fn probe(&self, member: &Member) -> Option<Result<Audio, Error>> {
        let is_audio = match &member.name {
            Some(name) => extension_rank(name).is_some(),
            None => self.is_marked_as_audio(member),
        };
        is_audio.then(|| self.audio(member))
    }

    fn audio(&self, member: &Member) -> Result<Audio, Error> {
        self.decoder(member).map(|decoder| Audio { format: decoder.format(), frames: decoder.frames_hint() })
    }

    /// Looks for a signature, because many art files would decode as an uncompressed AUD.
    fn is_marked_as_audio(&self, member: &Member) -> bool {
        let mut head = [0; 20];
        let is_read =
            self.sources.open_member(self.id, member).is_ok_and(|mut file| file.reader.read_exact(&mut head).is_ok());
        is_read && (has_audio_signature(&head) || aud_file_len(&head).is_some_and(|len| len as u64 == member.size))
    }

    pub fn decoder(&self, member: &Member) -> Result<Decoder, Error> {
        Decoder::open(self.sources.open_member(self.id, member)?.reader)
    }

    /// The paths of its files, if they are loose ones.
    pub fn loose_files(&self) -> impl Iterator<Item = PathBuf> {
        let folder = self.sources.iter().find(|source| source.id == self.id && source.kind == SourceKind::Folder);
        self.items.iter().filter_map(move |item| Some(Path::new(folder?.name).join(item.name())))
    }
}

impl Item {
    /// Returns the member's name, or its hash if the name is unknown. A MIX archive stores only hashes.
    pub fn name(&self) -> String {
        self.member.name.clone().unwrap_or_else(|| format!("{:08X}", self.member.id.unwrap_or(0)))
    }

    /// The name without its audio extension, and that extension's rank in the game's search.
    pub fn sample(&self) -> (String, Option<usize>) {
        let mut name = self.name();
        let rank = extension_rank(&name);
        name.truncate(name.len() - rank.map_or(0, |rank| EXTENSIONS[rank].len()));
        (name, rank)
    }

    pub fn plays(&self) -> bool {
        matches!(self.audio, Some(Ok(_)))
    }
}

/// File names that a MIX archive may hold.
struct Names(BTreeSet<String>);

impl Names {
    fn add_game(&mut self, game: &Game, sources: &Sources) {
        let inis = &game.inis;
        for name in [&inis.sound, &inis.theme, &inis.eva].into_iter().flatten() {
            sources.read(name, MAX_INI_BYTES).into_iter().flatten().for_each(|data| self.add_words(&data));
        }
        self.0.extend(
            [&inis.sound, &inis.theme, &inis.eva, &inis.rules, &inis.art, &inis.ai].into_iter().flatten().cloned(),
        );
        self.0.extend(
            sources.iter().filter(|source| source.kind == SourceKind::Mix).map(|source| source.name.to_string()),
        );
    }

    /// Adds every word of `ini` as a possible sample name, so that any game's list and any key will work.
    fn add_words(&mut self, ini: &[u8]) {
        let mut words = BTreeSet::new();
        IniFile::new("", ini).for_each_line(|_, line| {
            let parts = line.split(|c: char| c.is_whitespace() || "=,;[]$#".contains(c));
            words.extend(parts.filter(|word| !word.is_empty()).map(str::to_ascii_uppercase));
        });
        self.0.extend(words.iter().flat_map(|word| sample_file_names(word)));
    }
}

fn is_speech_archive(path: &str) -> bool {
    let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
    name.starts_with("SPEECH") || name.starts_with("E01VOX")
}

/// The stock speech lines are named in the game's code rather than in a list, but all have the form `00-I026`. No two
/// such names have the same hash.
fn stock_line_names() -> impl Iterator<Item = String> {
    let name = |kind, number: u32| format!("{:02}-{kind}{:03}.AUD", number / 1000, number % 1000);
    (0..100_000).flat_map(move |number| ['I', 'N'].map(|kind| name(kind, number)))
}

/// Where the extension of `name` comes in the game's search, if it is that of an audio file.
pub fn extension_rank(name: &str) -> Option<usize> {
    EXTENSIONS.iter().position(|extension| name.to_ascii_uppercase().ends_with(extension))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    !path.is_dir()
        && path.extension().is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(&other[1..])))
}
