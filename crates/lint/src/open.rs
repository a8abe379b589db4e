//! Finding and reading a mod's files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ts_sound_formats::decode::EXTENSIONS;
use ts_sound_formats::error::{ErrorKind, Result};
use ts_sound_formats::files::Sources;
use ts_sound_formats::ini::{IniFile, MAX_INI_BYTES};

/// A game or a mod: its INI files, and where its samples are.
#[derive(Default)]
pub struct Mod {
    inis: Vec<Ini>,
    /// Its folders and archives.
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
    pub fn open(paths: &[PathBuf], sources: &[PathBuf], game_inis: &[&str]) -> Result<Self> {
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

    /// Lays one more INI file over the sound list.
    pub fn lay_over(&mut self, name: &str, data: Vec<u8>) {
        self.inis.push(Ini { name: name.into(), data });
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

    fn add_source(&mut self, path: &Path) -> Result<()> {
        if path.is_dir() {
            let mut warnings = self.sources.mount_game(path)?.warnings;
            warnings.retain(|warning| !self.warnings.contains(warning));
            self.warnings.extend(warnings);
        } else {
            self.sources.add_archive(path)?;
        }
        Ok(())
    }

    fn read_game_inis(&mut self, game: &Path, names: &[&str]) -> Result<()> {
        let before = self.inis.len();
        for name in names {
            if let Some(copy) = self.sources.copies(name).next().transpose()? {
                self.inis.push(Ini::from_reader(copy.label, copy.reader)?);
            }
        }
        if self.inis.len() == before {
            let cause =
                format!("{}: found none of {} in this folder or its archives", game.display(), names.join(", "));
            return Err(ErrorKind::NotFound.because([&[cause], &self.warnings[..]].concat().join("; ")));
        }
        Ok(())
    }
}

impl Ini {
    fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mix")) {
            return Err(ErrorKind::Format
                .because("an archive is no INI file; give its folder, or name it with --source")
                .about(name));
        }
        let file = File::open(path).map_err(|error| ErrorKind::Io.because(error).about(&name))?;
        Self::from_reader(name, file)
    }

    /// Reads one byte past the limit, which is enough for the loader to refuse the file.
    fn from_reader(name: String, reader: impl Read) -> Result<Self> {
        let mut data = Vec::new();
        reader
            .take(MAX_INI_BYTES as u64 + 1)
            .read_to_end(&mut data)
            .map_err(|error| ErrorKind::Io.because(error).about(&name))?;
        Ok(Self { name, data })
    }
}
