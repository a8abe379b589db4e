//! The arguments that say which files to work on, and the files once they are read.

use std::ops::Deref;
use std::path::PathBuf;

use clap::ValueEnum;
use ts_sound::Severity;
use ts_sound_bank::sounds::{Bank, Dialect};
use ts_sound_lint::{Checked, Options, Progress, Target};

use super::settings::{self, Setting};
use super::{Outcome, terminal};

/// What every command about sounds takes.
#[derive(clap::Args)]
pub struct Inputs {
    /// A game folder, or INI files, or both; each file is laid over what comes before it
    #[arg(required = true, value_name = "GAME_DIR|INI")]
    pub paths: Vec<PathBuf>,

    /// A folder, MIX archive or bag with samples; may be repeated [default: each INI file's own folder]
    #[arg(long = "source", value_name = "PATH")]
    pub sources: Vec<PathBuf>,

    /// The engine that will read the files [default: ts-sound itself, or Ares for a Yuri's Revenge folder]
    #[arg(long, value_enum, ignore_case = true)]
    pub target: Option<Engine>,

    /// Try a change without editing a file; may be repeated. The section may be left out for the command's own sound
    #[arg(long = "set", value_name = "[SECTION.]KEY=VALUE")]
    pub settings: Vec<Setting>,
}

/// [`Target`], as the command line spells it.
#[derive(Clone, Copy, ValueEnum)]
pub enum Engine {
    /// Tiberian Sun 2.03 with its own sound code
    #[value(alias = "retail")]
    Original,
    /// Tiberian Sun 2.03 with ts-sound's plug-in
    Plugin,
    /// OpenTS
    Opents,
    /// Tiberian Sun with Vinifera's sound engine
    Vinifera,
    /// Yuri's Revenge
    Yr,
    /// Yuri's Revenge with Ares, and perhaps Phobos
    Ares,
}

impl From<Engine> for Target {
    fn from(engine: Engine) -> Self {
        match engine {
            Engine::Original => Self::Original,
            Engine::Plugin => Self::Plugin,
            Engine::Opents => Self::OpenTs,
            Engine::Vinifera => Self::Vinifera,
            Engine::Yr => Self::YurisRevenge,
            Engine::Ares => Self::Ares,
        }
    }
}

impl Inputs {
    /// Reads the files. `sound` is the one that the command is about, if any.
    pub fn open(&self, sound: Option<&str>) -> Outcome<Mod> {
        let mut opened = ts_sound_lint::Mod::open(&self.paths, &self.sources, self.target.map(Target::from))?;
        let is_yuris = |path: &PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("soundmd.ini"));
        if self.target.is_none() && opened.dialect() != Dialect::YurisRevenge && self.paths.iter().any(is_yuris) {
            let advice = "for Yuri's Revenge, give the mod's folder or --target yr";
            terminal::complain(Severity::Note, format_args!("this is read as Tiberian Sun would read it; {advice}"));
        }
        if self.paths.iter().filter(|path| path.is_dir()).count() > 1 {
            let advice = "so name a mod before its game";
            terminal::complain(Severity::Note, format_args!("the first of these folders with a file wins, {advice}"));
        }
        if !self.settings.is_empty() {
            let overlay = settings::overlay(&self.settings, sound, &opened.ini_files(), opened.dialect())?;
            opened.lay_over(settings::FILE_NAME, overlay.as_bytes())?;
        }
        Ok(Mod(opened))
    }
}

/// A game or a mod, with what a command tells its user on the way.
pub struct Mod(pub ts_sound_lint::Mod);

impl Deref for Mod {
    type Target = ts_sound_lint::Mod;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Mod {
    /// The table of sounds. Its mistakes are `check`'s to explain, and are only counted here.
    pub fn bank(&self) -> Outcome<Bank> {
        let (bank, diagnostics) = self.load()?;
        let count = diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Note).count();
        if count > 0 {
            let warnings = terminal::counted(count, "warning");
            terminal::complain(Severity::Note, format_args!("loading gave {warnings}; `ts-sound check` shows why"));
        }
        Ok(bank)
    }

    /// What to say of a name that was given for a sound, if it is that of a theme or a line.
    pub fn not_a_sound(&self, name: &str) -> Option<String> {
        let (themes, lines) = self.themes_and_lines().ok()?;
        let theme = themes.named(name).map(|_| ("a theme", "music play"));
        let (noun, verb) = theme.or(lines.find(name).map(|_| ("a line of speech", "speak")))?;
        Some(format!("`{name}` is {noun}, not a sound; to hear it, render a scene with the line `0 {verb} {name}`"))
    }

    /// Checks it, with a progress bar.
    pub fn checked(&self, options: &Options) -> Outcome<Checked> {
        let mut bar = None;
        Ok(ts_sound_lint::check(self, options, &mut |Progress { stage, done, steps }| {
            if done == 0 {
                bar = None;
            }
            bar.get_or_insert_with(|| terminal::progress(stage, steps as u64)).set_position(done as u64);
        })?)
    }

    /// Passes the warnings about its archives on to standard error.
    pub fn warned(self) -> Self {
        self.warnings.iter().for_each(|warning| terminal::complain(Severity::Warning, warning));
        self
    }
}
