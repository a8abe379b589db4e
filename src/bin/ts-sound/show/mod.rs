//! `ts-sound show`: one sound's effective definition, and where each value came from.

mod original;
pub mod words;

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

use bitflags::Flags;
use ts_sound::{Sound, SoundId};
use ts_sound_bank::sounds::{DEFAULTS, Definition, Key, NO_SOUND, SOUND_LIST, Table};
use ts_sound_formats::ini::{Document, Entry, Origin, Report};
use ts_sound_lint::{Checked, List, Loudness, Options, Probe, Target, Use};

use super::inputs::Inputs;
use super::terminal::{BOLD, MAX_COLUMN_WIDTH, counted, printable, table};
use super::{Outcome, diagnostics, settings};

/// Explain a sound: each value in force, the line that it came from, what a play will do, and who uses it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ts-sound show GUN18 TiberianSun
  ts-sound show GUN18 SOUND.INI SOUND01.INI --set Priority=HIGH")]
pub struct Show {
    /// Its name in [SoundList]
    sound: String,

    #[command(flatten)]
    inputs: Inputs,
}

impl Show {
    pub fn run(&self, out: &mut dyn Write) -> Outcome {
        let opened = self.inputs.open(Some(&self.sound))?.warned();
        let list = opened.list();
        let document = Document::read(&list.files(), &mut Report::with_room(0))?;
        let listed = Table::read_as(&document, opened.dialect(), &mut Report::with_room(0))?;
        let Some(id) = listed.sounds.iter().position(|(listing, _)| self.is_named(listing.value)) else {
            let names = listed.sounds.iter().map(|(listing, _)| listing.value);
            return Err(opened
                .not_a_sound(&self.sound)
                .unwrap_or_else(|| self.not_listed(&document, list, names))
                .into());
        };
        let (listing, definition) = &listed.sounds[id];
        let name = listing.value;
        let checked = opened.checked(&Options { only_sound: Some(name.into()), ..Options::default() })?;
        let title =
            format!("is sound {}, listed at {}", checked.id_in_maps(name).unwrap_or(id), place(listing.origin, list));
        writeln!(out, "{BOLD}{}{BOLD:#} {}\n", printable(name), printable(title))?;

        let (sound, in_force) = &in_force(opened.target, definition, &document);
        let source = |key: Key, entry: Entry| {
            let is_default = document.section_at(entry.origin).is_some_and(|at| at.name.eq_ignore_ascii_case(DEFAULTS));
            let inherited = if is_default { ", [Defaults]" } else { "" };
            let other_key = if entry.has_key(key.name()) { String::new() } else { format!(", by {}=", entry.key) };
            format!("{}{inherited}{other_key}", place(entry.origin, list))
        };
        let row = |(key, value, entry): &InForce| {
            [key.name().into(), value.clone(), entry.map_or("built in".into(), |entry| source(*key, entry))]
        };
        table(out, ["Key", "Value", "From"], &in_force.iter().map(row).collect::<Vec<_>>())?;

        let probes: Vec<_> = sound.samples.iter().map(|name| Probe::of(name, &opened.sources)).collect();
        writeln!(out)?;
        table(out, ["Sample", "Part", "Length", "Level", "File"], &sample_rows(sound, &probes))?;
        if !checked.has_stock_samples && probes.iter().any(|probe| matches!(probe, Probe::Missing)) {
            writeln!(out, "{}", words::PERHAPS_STOCK)?;
        }

        writeln!(out, "\n{BOLD}What a play does{BOLD:#}")?;
        let loaded: Vec<_> = probes.iter().map(|probe| matches!(probe, Probe::Found { .. })).collect();
        let level = Loudness::as_played(sound, &probes.iter().map(Probe::loudness).collect::<Vec<_>>());
        let engine = words::Engine::of(&checked);
        for sentence in words::describe(sound, &loaded, engine).into_iter().chain(level.map(words::as_played)) {
            writeln!(out, "- {}", printable(sentence))?;
        }

        let id = checked.bank.lookup(&sound.name)?;
        write_uses(out, &checked, id)?;

        let found: Vec<_> = checked.findings_on(id).map(|finding| finding.diagnostic.clone()).collect();
        if !found.is_empty() {
            writeln!(out)?;
            diagnostics::write_each(out, &found, &checked.files())?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn is_named(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case(&self.sound) && !name.eq_ignore_ascii_case(NO_SOUND)
    }

    fn not_listed<'a>(&self, document: &Document, list: &List, listed: impl Iterator<Item = &'a str>) -> String {
        let name = &self.sound;
        let dropped = document
            .section(SOUND_LIST)
            .and_then(|list| list.entries().filter(|entry| self.is_named(entry.value)).last());
        if name.eq_ignore_ascii_case(NO_SOUND) {
            format!("`{name}` stands for no sound")
        } else if let Some(entry) = dropped {
            let place = place(entry.origin, list);
            format!("`{name}` is listed at {place}, but a later line uses the key `{}` again and drops it", entry.key)
        } else if let Some(section) = document.section(name) {
            format!(
                "`{name}` has a section at {}, but is not in [SoundList]; add it there",
                place(section.origin, list)
            )
        } else {
            settings::no_such_sound(name, listed)
        }
    }
}

/// A key, its value, and the line that gave it.
type InForce<'a> = (Key, String, Option<Entry<'a>>);

/// The sound as `target` reads it, and the values that it has.
fn in_force<'a>(
    target: Option<Target>,
    definition: &Definition<'a>,
    document: &'a Document,
) -> (Sound, Vec<InForce<'a>>) {
    let sound = &definition.sound;
    if target == Some(Target::Original) {
        let original::Definition { sound, values } =
            original::Definition::read(&sound.name, document.section(&sound.name));
        return (sound, values.into());
    }
    let with_line = |(key, value)| {
        // These two engines do not take a `%`.
        let value = match (target, key) {
            (Some(Target::OpenTs | Target::Vinifera), Key::Volume) => words::fraction(sound.volume),
            (Some(Target::OpenTs | Target::Vinifera), Key::MinVolume) => words::fraction(sound.min_volume),
            _ => value,
        };
        (key, value, definition.entry(key))
    };
    (sound.clone(), values(sound).map(with_line).into())
}

fn place(origin: Origin, list: &List) -> String {
    let (file, line) = list.place(origin);
    if file == settings::FILE_NAME { file } else { format!("{file}:{line}") }
}

/// Lists where the sound is used. A lack of uses is not reported if only a sound list was given.
fn write_uses(out: &mut dyn Write, checked: &Checked, sound: SoundId) -> io::Result<()> {
    let row =
        |found: &Use| [format!("[{}]", found.section), found.key.clone(), format!("{}:{}", found.file, found.line)];
    let rows: Vec<_> = checked.uses(sound).iter().map(row).collect();
    if !rows.is_empty() {
        writeln!(out)?;
        table(out, ["Used by", "Key", "At"], &rows)?;
    } else if !checked.summary().is_empty() {
        let doubt = if checked.knows_all_uses { "" } else { ", but the rules or the art are not among them" };
        writeln!(out, "\nNo use of it was found in these files{doubt}.")?;
    }
    Ok(())
}

/// Each value, written so that it could be pasted into the section.
pub fn values(sound: &Sound) -> [(Key, String); 14] {
    let samples = sound.samples.join(" ");
    let fits = samples.chars().count() <= MAX_COLUMN_WIDTH;
    [
        (Key::Sounds, if fits { samples } else { format!("({}, below)", counted(sound.samples.len(), "sample")) }),
        (Key::Priority, sound.priority.to_string()),
        (Key::Volume, format!("{}%", words::percent(sound.volume))),
        (Key::MinVolume, format!("{}%", words::percent(sound.min_volume))),
        (Key::Range, sound.range.to_string()),
        (Key::Limit, sound.limit.to_string()),
        (Key::Loop, sound.loop_count.to_string()),
        (Key::Delay, ends(&sound.delay_ms)),
        (Key::FShift, ends(&sound.fshift)),
        (Key::VShift, ends(&sound.vshift)),
        (Key::Control, flags(&sound.control)),
        (Key::Type, flags(&sound.sound_type)),
        (Key::Attack, sound.attack_count.to_string()),
        (Key::Decay, sound.decay_count.to_string()),
    ]
}

fn ends<T: Display + Default + PartialEq>(range: &RangeInclusive<T>) -> String {
    if *range == (T::default()..=T::default()) { "0".into() } else { format!("{} {}", range.start(), range.end()) }
}

fn flags(flags: &impl Flags) -> String {
    let names: Vec<_> = flags.iter_names().map(|(name, _)| name).collect();
    if names.is_empty() { "NORMAL".into() } else { names.join(" ") }
}

fn sample_rows(sound: &Sound, probes: &[Probe]) -> Vec<[String; 5]> {
    let parts = sound.parts().into_iter().zip(["attack", "body", "decay"]);
    let row = |position: usize, part: &str| {
        let (length, file) = match &probes[position] {
            Probe::Found { file, seconds, warnings, .. } if warnings.is_empty() => {
                (format!("{seconds:.2} s"), file.clone())
            }
            Probe::Found { seconds, warnings, .. } => (format!("{seconds:.2} s"), warnings.join("; ")),
            Probe::Missing => (String::new(), "missing".into()),
            Probe::Unusable(error) => (String::new(), format!("does not decode: {error}")),
        };
        let level = match probes[position] {
            Probe::Found { loudness, .. } => loudness.map_or("silent".into(), |level| level.to_string()),
            _ => String::new(),
        };
        [sound.samples[position].clone(), part.into(), length, level, file]
    };
    parts.flat_map(|(positions, part)| positions.map(move |position| row(position, part))).collect()
}
