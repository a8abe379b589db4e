//! What `why` prints.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use ts_sound::trace::{Divergence, Scene};
use ts_sound::{Counters, EventKind, Falloff, Reason, Sound, SoundId};
use ts_sound_bank::sounds::Bank;

use super::losses::{CONTESTS, Cause, Losses};
use super::plan::{Effort, Plan};
use super::silence;
use super::trials::{Edit, Trial};
use crate::terminal::{BOLD, counted, printable, seconds, table};

/// How many sounds a line names.
const MAX_NAMED: usize = 4;

pub struct Report<'a> {
    pub scene: &'a Scene,
    pub bank: &'a Bank,
    pub as_it_is: &'a Losses,
}

impl Report<'_> {
    pub fn write_summary(&self, out: &mut dyn Write, sounds: &[SoundId]) -> io::Result<()> {
        let Losses { replayed, most_voices, .. } = self.as_it_is;
        let requests = counted(replayed.counters.iter().map(|counters| counters.requested as usize).sum(), "request");
        let (name, length, voices) =
            (printable(&self.scene.name), seconds(replayed.end_ms), counted(*most_voices, "voice"));
        writeln!(out, "{BOLD}{name}{BOLD:#}: {requests} in {length}, with up to {voices} in use")?;

        let game = self.counters_of_game();
        match (&replayed.divergence, self.scene.is_trace()) {
            (Some(divergence), _) => write_divergence(out, divergence)?,
            (None, true) => {
                let count = self.scene.decision_count();
                writeln!(out, "The replay makes the same {} as the game.", counted(count, "decision"))?;
            }
            (None, false) => {}
        }
        let row = |&sound: &SoundId| {
            let now = self.as_it_is.counters(sound);
            let was = replayed.divergence.as_ref().map_or(now, |_| game.get(&sound).copied().unwrap_or_default());
            let cell = |now: u32, was: u32| if now == was { now.to_string() } else { format!("{now} (was {was})") };
            [
                self.sound(sound).name.clone(),
                now.requested.to_string(),
                cell(now.started, was.started),
                cell(now.refused, was.refused),
                cell(now.displaced, was.displaced),
                cell(now.dropped, was.dropped),
            ]
        };
        if sounds.is_empty() && self.scene.has_speech_or_music() {
            return Ok(());
        }
        writeln!(out)?;
        let rows: Vec<_> = sounds.iter().map(row).collect();
        table(out, ["Sound", "Requested", "Heard", "Refused", "Displaced", "Dropped"], &rows)
    }

    /// An inaudible emitter makes no request, so the table shows no loss for it.
    pub fn write_idle_emitter(&self, out: &mut dyn Write, id: SoundId, reason: Option<Reason>) -> io::Result<()> {
        let sound = self.sound(id);
        let cause = reason.and_then(|reason| silence::explain(reason, sound, self.scene.falloff()));
        let cause = cause.unwrap_or_else(|| "it was suspended, or the scene set no view while it existed".into());
        writeln!(out, "\n{BOLD}{}{BOLD:#} has an emitter that never asked to play", printable(&sound.name))?;
        writeln!(out, "  At first {cause}.")
    }

    /// `trials` is `None` if no change was tried.
    pub fn write_sound(&self, out: &mut dyn Write, id: SoundId, trials: Option<&[Trial]>) -> io::Result<()> {
        let (sound, requested) = (self.sound(id), self.as_it_is.counters(id).requested);
        let (name, lost, plays) = (printable(&sound.name), self.as_it_is.lost(id), counted(requested as usize, "play"));
        let Sound { priority, limit, .. } = sound;
        writeln!(out, "\n{BOLD}{name}{BOLD:#} (Priority={priority}, Limit={limit}) lost {lost} of {plays}")?;
        let mut causes: Vec<_> = self.as_it_is.sounds[id.index()].causes.iter().collect();
        causes.sort_by_key(|cause| Reverse(cause.count));
        for cause in causes {
            let Cause { first, count, .. } = cause;
            let (verb, at) = (first.kind.name(), seconds(first.time_ms));
            writeln!(out, "  {count} {verb}, first at {at}: {}", printable(explain(cause, self.scene.falloff())))?;
        }
        for trial in trials.unwrap_or_default() {
            let edit = printable(options(&sound.name, trial.edit));
            writeln!(out, "  With {BOLD}{edit}{BOLD:#} {}", printable(self.effect(id, &trial.losses)))?;
        }
        let in_contests = self.as_it_is.lost_to(id, &CONTESTS);
        if trials.is_some_and(<[_]>::is_empty) && in_contests > 0 {
            let or_channels = if self.scene.sets_channels() { "" } else { ", or to Channels," };
            writeln!(out, "  No change to its Priority or Limit{or_channels} helped.")?;
        }
        if self.as_it_is.lost_to(id, &[Reason::Priority, Reason::Channels]) > 0 && self.scene.sets_channels() {
            writeln!(out, "  The game sets the number of voices itself, so Channels= in the list has no effect.")?;
            writeln!(out, "  With the plug-in, raise Channels= in ts-sound.ini.")?;
        }
        Ok(())
    }

    fn effect(&self, id: SoundId, after: &Losses) -> String {
        let others = self.bank.ids().filter(|&other| other != id);
        let more = others.map(|other| (other, after.lost(other).saturating_sub(self.as_it_is.lost(other)) as usize));
        let victims = more.filter(|&(_, more)| more > 0).map(|(other, more)| (self.sound(other).name.clone(), more));
        let price = match most_first(victims, |name, more| format!("{name} loses {more} more")) {
            none if none.is_empty() => "no other sound loses more".into(),
            victims => victims,
        };
        match after.lost(id) {
            0 => format!("it loses none; {price}"),
            lost => format!("it loses {lost}; {price}"),
        }
    }

    fn counters_of_game(&self) -> HashMap<SoundId, Counters> {
        let mut counters = HashMap::<_, Counters>::new();
        for (name, kind) in self.scene.decisions() {
            if let Some(sound) = self.bank.find(name) {
                counters.entry(sound).or_default().count(kind);
            }
        }
        counters
    }

    fn sound(&self, id: SoundId) -> &Sound {
        &self.bank.sounds()[id.index()]
    }
}

/// Writes which changes were not tried.
pub fn write_plan(out: &mut dyn Write, plan: &Plan, losers: usize) -> io::Result<()> {
    if plan.effort == Effort::Thorough {
        return Ok(());
    }
    let some = format!(", for the {} that lost most", counted(plan.sounds, "sound"));
    let whom = if plan.sounds < losers { &some } else { "" };
    writeln!(out, "\nThis scene is long, so one value was tried for each key{whom}.")?;
    writeln!(out, "To search for the least change that is enough, add --sound NAME, or --thorough for all.")
}

fn write_divergence(out: &mut dyn Write, Divergence { line, ms, game, replay, .. }: &Divergence) -> io::Result<()> {
    writeln!(out, "With these files the replay first departs from the game at {}, in line {line}:", seconds(*ms))?;
    let told = |decision: &Option<String>| printable(decision.as_deref().unwrap_or("nothing"));
    writeln!(out, "  in the game: {}\n  here:        {}", told(game), told(replay))
}

fn explain(Cause { first, rivals, .. }: &Cause, falloff: Falloff) -> String {
    let rivals = rivals.iter().flat_map(|(name, wins)| {
        wins.iter().map(move |(priority, &count)| (format!("{name} (Priority={priority})"), count))
    });
    let rivals = most_first(rivals, |rival, count| format!("{count} to {rival}"));
    match (first.reason, first.kind) {
        (Some(Reason::Priority), _) => format!("every voice was in use; {rivals}"),
        (Some(Reason::Limit), EventKind::Displaced) => "at its Limit, a louder copy took over".into(),
        (Some(Reason::Limit), _) => "at its Limit, it was no louder than the copies that were playing".into(),
        (Some(Reason::Interrupt), _) => "at its Limit, INTERRUPT let a new copy take over".into(),
        (Some(reason), _) => {
            silence::explain(reason, &first.subject.definition, falloff).unwrap_or_else(|| reason.to_string())
        }
        (None, _) => String::new(),
    }
}

fn most_first(counts: impl Iterator<Item = (String, usize)>, words: impl Fn(&str, usize) -> String) -> String {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let mut named: Vec<_> = counts.iter().take(MAX_NAMED).map(|(name, count)| words(name, *count)).collect();
    named.extend((counts.len() > MAX_NAMED).then(|| format!("and {}", counted(counts.len() - MAX_NAMED, "other"))));
    named.join(", ")
}

/// An edit as it is given on the command line.
fn options(sound: &str, Edit { limit, priority, channels }: Edit) -> String {
    let quote = if sound.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) { "" } else { "\"" };
    let limit = limit.map(|limit| format!("--set {quote}{sound}.Limit={limit}{quote}"));
    let priority = priority.map(|priority| format!("--set {quote}{sound}.Priority={priority}{quote}"));
    let channels = channels.map(|channels| format!("--set Channels={channels}"));
    [limit, priority, channels].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
