//! The arguments that say which files to work on, and the files once they are read.

use std::ops::Deref;
use std::path::PathBuf;

use clap::ValueEnum;
use ts_sound::Severity;
use ts_sound_bank::plugin_settings;
use ts_sound_bank::sounds::Bank;
use ts_sound_formats::files::Detected;
use ts_sound_lint::{Checked, Options, Progress, Target};

use super::Outcome;
use super::settings::{self, Setting};
use super::terminal::{self, complain};

/// The arguments that every command about sounds takes.
#[derive(clap::Args)]
pub struct Inputs {
    /// A game folder, or INI files, or both; each file is merged over what comes before it
    #[arg(required = true, value_name = "GAME_DIR|INI")]
    pub paths: Vec<PathBuf>,

    /// A folder, MIX archive or bag with samples; may be repeated [default: each INI file's own folder]
    #[arg(long = "source", value_name = "PATH")]
    pub sources: Vec<PathBuf>,

    /// The engine that will read the files [default: the one that the folder shows, or else ts-sound itself]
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
    /// Reads the files as the mod's engine does. `sound` is the one that the command is about, if any.
    pub fn open(&self, sound: Option<&str>) -> Outcome<Mod> {
        self.open_for(self.target.map(Target::from), self.detected(), sound)
    }

    /// Like [`Self::open`], for a command that runs ts-sound's engine and so cannot speak for every other one.
    pub fn open_to_play(&self, sound: Option<&str>) -> Outcome<Mod> {
        let is_another = |target| matches!(target, Target::Original | Target::Vinifera);
        let asked = self.target.map(Target::from);
        if let Some(target) = asked.filter(|&target| is_another(target)) {
            let cause = format!("this command can replay only ts-sound's engine, and {target} has its own");
            return Err(format!("{cause}; give --target plugin, or use `check` or `show` for this target").into());
        }
        let mut detected = self.detected();
        if let Some(target) = asked.or(detected.as_ref().map(|found| found.target))
            && (is_another(target) || target.is_yuris_revenge())
        {
            complain(Severity::Note, format_args!("this is how ts-sound plays the files; {target} may differ"));
        }
        detected.take_if(|found| is_another(found.target));
        self.open_for(asked, detected, sound)
    }

    /// The engine detected in the mod's folder, or else in the base game's folder. `--target` overrides both.
    fn detected(&self) -> Option<Detected> {
        if self.target.is_some() || !self.paths.iter().any(|path| path.is_dir()) {
            return None;
        }
        let mut folders = self.paths.iter().chain(&self.sources).filter(|path| path.is_dir());
        folders.find_map(|folder| Detected::in_folder(folder))
    }

    fn open_for(&self, asked: Option<Target>, detected: Option<Detected>, sound: Option<&str>) -> Outcome<Mod> {
        let target = asked.or(detected.as_ref().map(|found| found.target));
        let mut opened = ts_sound_lint::Mod::open(&self.paths, &self.sources, target)?;
        if let Some(Detected { target, evidence, .. }) = detected {
            let evidence = evidence.display();
            complain(
                Severity::Note,
                format_args!("{evidence} shows that the engine is {target}; --target overrides this"),
            );
        }
        if self.paths.iter().filter(|path| path.is_dir()).count() > 1 {
            let advice = "so name a mod before its game";
            complain(Severity::Note, format_args!("the first of these folders with a file wins, {advice}"));
        }
        if self.settings.iter().any(Setting::is_channels) {
            opened.plugin.channels = None;
        }
        if let Some(channels) = opened.plugin.channels {
            let file = plugin_settings::FILE_NAME;
            complain(Severity::Note, format_args!("{file} has Channels={channels}, which overrides the sound list"));
        }
        if !self.settings.is_empty() {
            let overlay = settings::overlay(&self.settings, sound, &opened.ini_files(), opened.dialect())?;
            opened.lay_over(settings::FILE_NAME, overlay.as_bytes())?;
        }
        Ok(Mod(opened))
    }
}

/// A game or a mod, with methods that print progress and warnings.
pub struct Mod(pub ts_sound_lint::Mod);

impl Deref for Mod {
    type Target = ts_sound_lint::Mod;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Mod {
    /// The table of sounds. Its mistakes are only counted here; `check` explains them.
    pub fn bank(&self) -> Outcome<Bank> {
        let (bank, diagnostics) = self.load()?;
        let count = diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Note).count();
        if count > 0 {
            let warnings = terminal::counted(count, "warning");
            complain(Severity::Note, format_args!("loading gave {warnings}; `ts-sound check` shows why"));
        }
        Ok(bank)
    }

    /// The error message for a `name` that is a theme or a speech line instead of a sound.
    pub fn not_a_sound(&self, name: &str) -> Option<String> {
        let (themes, lines) = self.themes_and_lines().ok()?;
        let theme = themes.named(name).map(|_| ("a theme", "music play"));
        let (noun, verb) = theme.or(lines.find(name).map(|_| ("a line of speech", "speak")))?;
        Some(format!("`{name}` is {noun}, not a sound; to hear it, render a scene with the line `0 {verb} {name}`"))
    }

    /// Checks the mod, with a progress bar.
    pub fn checked(&self, options: &Options) -> Outcome<Checked> {
        let mut bar = None;
        Ok(ts_sound_lint::check(self, options, &mut |Progress { stage, done, steps }| {
            if done == 0 {
                bar = None;
            }
            bar.get_or_insert_with(|| terminal::progress(stage, steps as u64)).set_position(done as u64);
        })?)
    }

    /// Prints the warnings about the mod's archives to standard error.
    pub fn warned(self) -> Self {
        self.warnings.iter().for_each(|warning| complain(Severity::Warning, warning));
        self
    }
}
