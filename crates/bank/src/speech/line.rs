//! One line, as EVA.INI defines it.

use ts_sound_formats::ini::{Entry, Quoted, Value, closest};

use crate::kinds;
use crate::list::{self, Keys, report_unknown_keys};

/// The keys that `[Defaults]` may have.
const SHARED_KEYS: [&str; 4] = ["Priority", "Delay", "Volume", "FShift"];
const OWN_KEYS: [&str; 5] = ["Sound", "Control", "Type", "Text", "Category"];
/// The key names that Red Alert 2 and Yuri's Revenge use for their first sides in this file, regardless of the side
/// names in the rules.
const RED_ALERT_SIDES: [&str; 3] = ["Allied", "Russian", "Yuri"];

const CONTROLS: [(&str, Control); 4] = [
    ("STANDARD", Control::Standard),
    ("QUEUE", Control::Queue),
    ("INTERRUPT", Control::Interrupt),
    ("QUEUED_INTERRUPT", Control::QueuedInterrupt),
];
const PRIORITIES: [(&str, Priority); 4] = [
    ("LOW", Priority::Low),
    ("NORMAL", Priority::Normal),
    ("IMPORTANT", Priority::Important),
    ("CRITICAL", Priority::Critical),
];
const CATEGORIES: [(&str, Category); 2] = [("Scenario", Category::Scenario), ("System", Category::System)];

/// `Control=`: how a line is queued.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Control {
    /// Only one such line can be queued, unless it is [`Priority::Critical`].
    #[default]
    Standard,
    /// The line joins the end of the queue, and never expires.
    Queue,
    /// The line clears the queue and cuts off the line that is playing.
    Interrupt,
    /// The line is queued ahead of all but critical lines.
    QueuedInterrupt,
}

/// `Priority=`, from lowest to highest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// `LOW`
    Low,
    /// `NORMAL`
    #[default]
    Normal,
    /// `IMPORTANT`
    Important,
    /// `CRITICAL`
    Critical,
}

/// `Category=`, by which a player chooses which subtitles to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Category {
    /// Part of a mission's story.
    #[default]
    Scenario,
    /// One of the game's built-in announcements.
    System,
}

/// One piece of speech.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The name, as `[DialogList]` spells it.
    pub name: String,
    /// `Sound=`: the file name, without its extension, for sides that have no file of their own.
    pub sound: String,
    /// Pairs of side name and file. Every key that is not otherwise known is taken as a side name.
    pub side_files: Vec<(String, String)>,
    /// `Control=`, which Red Alert 2 calls `Type=`.
    pub control: Control,
    /// `Priority=`.
    pub priority: Priority,
    /// `Delay=`: the silence before the line.
    pub delay_ms: u32,
    /// `Volume=`, from 0 to 1.
    pub volume: f64,
    /// `FShift=`: a factor from 0.1 to 2.
    pub pitch: f64,
    /// `Text=`: the subtitle. It may be empty.
    pub text: String,
    /// `Category=`.
    pub category: Category,
}

impl Line {
    /// What lines inherit, given the `[Defaults]` section.
    pub(super) fn defaults(mut keys: Keys) -> Self {
        keys.section.into_iter().for_each(|section| report_unknown_keys(section, &SHARED_KEYS, keys.report));
        let built_in = Self {
            name: String::new(),
            sound: String::new(),
            side_files: Vec::new(),
            control: Control::default(),
            priority: Priority::default(),
            delay_ms: 200,
            volume: 1.0,
            pitch: 1.0,
            text: String::new(),
            category: Category::default(),
        };
        built_in.with_shared_keys(&mut keys)
    }

    /// Builds the line `name`. Values that its section does not set are inherited from `self`.
    pub(super) fn derive(&self, name: &str, mut keys: Keys) -> Self {
        let [control, red_alert_type] = ["Control", "Type"].map(|key| keys.read(key, |value| word(value, &CONTROLS)));
        Self {
            name: name.into(),
            sound: keys.text("Sound").unwrap_or_else(|| name.into()),
            side_files: side_files(&mut keys),
            control: control.or(red_alert_type).unwrap_or_default(),
            text: keys.text("Text").unwrap_or_default(),
            category: keys.read("Category", |value| word(value, &CATEGORIES)).unwrap_or_default(),
            ..self.with_shared_keys(&mut keys)
        }
    }

    fn with_shared_keys(&self, keys: &mut Keys) -> Self {
        let volume = |value: &mut Value| {
            if value.text().ends_with('%') {
                list::volume(value)
            } else {
                list::real(value, 0.0..=1.0, "a fraction up to 1")
            }
        };
        let pitch = |value: &mut Value| list::real(value, 0.1..=2.0, "a factor, such as 1.1");
        Self {
            priority: keys.read("Priority", |value| word(value, &PRIORITIES)).unwrap_or(self.priority),
            delay_ms: keys.read("Delay", |value| list::seconds(value, 5.0)).unwrap_or(self.delay_ms),
            volume: keys.read("Volume", volume).unwrap_or(self.volume),
            pitch: keys.read("FShift", pitch).unwrap_or(self.pitch),
            ..self.clone()
        }
    }

    /// Returns the line's file when `sides[side]` is the speech side.
    pub fn file(&self, sides: &[impl AsRef<str>], side: usize) -> &str {
        let under = |key: &str| self.side_files.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        let is_a_side = |key: &str| sides.iter().any(|side| side.as_ref().eq_ignore_ascii_case(key));
        let red_alert = || under(RED_ALERT_SIDES.get(side).filter(|key| !is_a_side(key))?);
        sides.get(side).and_then(|side| under(side.as_ref())).or_else(red_alert).map_or(&self.sound, |(_, file)| file)
    }
}

/// Any key may be a side's name, so only a key that looks like a typo is reported.
fn side_files(keys: &mut Keys) -> Vec<(String, String)> {
    let known = || SHARED_KEYS.into_iter().chain(OWN_KEYS);
    let is_other = |entry: &Entry| !known().any(|key| entry.has_key(key)) && !entry.key.starts_with("//");
    let mut files = Vec::new();
    for entry in keys.section.into_iter().flat_map(|section| section.merged()).filter(is_other) {
        if let Some(meant) = closest(entry.key, known()) {
            Value::new(entry, keys.report)
                .warn(kinds::UNKNOWN_KEY, "is read as a side's file")
                .about(entry.key)
                .fix(format_args!("did you mean {}?", Quoted(meant)));
        }
        files.push((entry.key.into(), entry.value.into()));
    }
    files
}

fn word<T: Copy>(value: &mut Value, known: &[(&'static str, T)]) -> Option<T> {
    let text = value.text();
    let meaning = list::look_up(text, known.iter().copied());
    if meaning.is_none() {
        let names = || known.iter().map(|&(name, _)| name);
        let all = std::fmt::from_fn(|f| names().try_for_each(|name| write!(f, " {name}")));
        value
            .warn(kinds::UNKNOWN_VALUE, "is unknown and is ignored")
            .suggest(text, names())
            .fix(format_args!("write one of{all}"));
    }
    meaning
}
