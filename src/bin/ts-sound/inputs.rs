//! The arguments that say which files to work on, and the files once they are read.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ts_sound::{IniFile, Severity};
use ts_sound_bank::sounds::{Bank, SOUND_INIS};
use ts_sound_formats::decode::EXTENSIONS;
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::MAX_INI_BYTES;

use super::settings::{self, Setting};
use super::{Outcome, terminal};

/// What every command about sounds takes.
#[derive(clap::Args)]
pub struct Inputs {
    /// A game folder, or INI files, or both; each is laid over those before it
    #[arg(required = true, value_name = "GAME_DIR|INI")]
    pub paths: Vec<PathBuf>,

    /// A folder or MIX archive with samples; may be repeated [default: each INI file's own folder]
    #[arg(long = "source", value_name = "PATH")]
    pub sources: Vec<PathBuf>,

    /// Try a change without editing a file; may be repeated. The section may be left out for the command's own sound
    #[arg(long = "set", value_name = "[SECTION.]KEY=VALUE")]
    pub settings: Vec<Setting>,
}

impl Inputs {
    /// Reads the files. `sound` is the one that the command is about, if any.
    pub fn open(&self, sound: Option<&str>) -> Outcome<Mod> {
        let mut opened = Mod::open(&self.paths, &self.sources, &SOUND_INIS)?;
        if !self.settings.is_empty() {
            let overlay = settings::overlay(&self.settings, sound, &opened.ini_files())?;
            opened.inis.push(Ini { name: settings::FILE_NAME.into(), data: overlay.into_bytes() });
        }
        Ok(opened)
    }
}

/// A game or a mod: its INI files, and where its samples are.
#[derive(Default)]
pub struct Mod {
    inis: Vec<Ini>,
    pub sources: Sources,
    /// A sentence for each archive of a folder that could not be read.
    pub warnings: Vec<String>,
}

struct Ini {
    name: String,
    data: Vec<u8>,
}

impl Mod {
    /// Reads `paths`, where a game folder stands for those of `game_inis` that it has.
    pub fn open(paths: &[PathBuf], sources: &[PathBuf], game_inis: &[&str]) -> Outcome<Self> {
        let mut opened = Self::default();
        let (games, inis): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
        for source in sources.iter().chain(games.iter().copied()) {
            opened.add_source(source)?;
        }
        for path in paths {
            if !path.is_dir() {
                opened.inis.push(Ini::read(path)?);
            } else if std::ptr::eq(path, games[0]) {
                // The folders are searched as one, so their INI files are read once.
                opened.read_game_inis(path, game_inis)?;
            }
        }
        if sources.is_empty() {
            for folder in inis.iter().filter_map(|ini| ini.parent()) {
                opened.add_source(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })?;
            }
        }
        Ok(opened)
    }

    /// In the order in which they are laid over each other.
    pub fn ini_files(&self) -> Vec<IniFile<'_>> {
        self.inis.iter().map(|ini| IniFile::new(&ini.name, &ini.data)).collect()
    }

    /// The table of sounds. Its mistakes are `check`'s to explain, and are only counted here.
    pub fn bank(&self) -> Outcome<Bank> {
        let (bank, diagnostics) = Bank::load(&self.ini_files())?;
        let count = diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Note).count();
        if count > 0 {
            let warnings = terminal::counted(count, "warning");
            terminal::complain(Severity::Note, format_args!("loading gave {warnings}; `ts-sound check` shows why"));
        }
        Ok(bank)
    }

    /// The files on disk that hold the INI files and `samples`.
    pub fn files<'a>(&self, samples: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
        let mut files: Vec<_> = self.inis.iter().map(|ini| (&ini.name).into()).chain(self.sources.archives()).collect();
        for sample in samples {
            for name in EXTENSIONS.iter().chain(&[""]).map(|extension| format!("{sample}{extension}")) {
                files.extend(self.sources.copies(&name).flatten().map(|copy| copy.label.into()));
            }
        }
        files.retain(|file| file.is_file());
        files
    }

    /// Passes [`Self::warnings`] on to standard error.
    pub fn warned(self) -> Self {
        self.warnings.iter().for_each(|warning| terminal::complain(Severity::Warning, warning));
        self
    }

    fn add_source(&mut self, path: &Path) -> Outcome<()> {
        if path.is_dir() {
            let mut warnings = self.sources.mount_game(path)?;
            warnings.retain(|warning| !self.warnings.contains(warning));
            self.warnings.extend(warnings);
        } else {
            self.sources.add_archive(path)?;
        }
        Ok(())
    }

    fn read_game_inis(&mut self, game: &Path, names: &[&str]) -> Outcome<()> {
        let before = self.inis.len();
        for name in names {
            if let Some(copy) = self.sources.copies(name).next().transpose()? {
                self.inis.push(Ini::from_reader(copy.label, copy.reader)?);
            }
        }
        if self.inis.len() == before {
            let cause =
                format!("{}: found none of {} in this folder or its archives", game.display(), names.join(", "));
            return Err([&[cause], &self.warnings[..]].concat().join("; ").into());
        }
        Ok(())
    }
}

impl Ini {
    fn read(path: &Path) -> Outcome<Self> {
        let name = path.display().to_string();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mix")) {
            return Err(format!("{name}: an archive is no INI file; give its folder, or name it with --source").into());
        }
        let file = File::open(path).map_err(|error| format!("{name}: {error}"))?;
        Self::from_reader(name, file)
    }

    /// Reads one byte past the limit, which is enough for the loader to refuse the file.
    fn from_reader(name: String, reader: impl Read) -> Outcome<Self> {
        let mut data = Vec::new();
        reader.take(MAX_INI_BYTES as u64 + 1).read_to_end(&mut data).map_err(|error| format!("{name}: {error}"))?;
        Ok(Self { name, data })
    }
}
