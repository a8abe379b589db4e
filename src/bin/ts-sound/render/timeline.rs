//! Lays a replay's events out in lanes.

use std::collections::{BTreeSet, HashMap};

use ts_sound::{Event, EventKind, PlayId, SoundId};

use crate::Outcome;

/// A picture with more shapes would be too large to open.
const MAX_SHAPES: usize = 50_000;

/// The bands of the picture, from the top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Band {
    /// The voices that `Channels` counts.
    Voice,
    /// Speech, music and movies.
    Extra,
    /// Plays that are queued or resting.
    Waiting,
}

pub type Lane = (Band, usize);

/// A stretch of one play in one lane.
pub struct Bar {
    pub lane: Lane,
    pub began: Event,
    pub end_ms: u32,
}

/// A play that was refused, displaced or dropped.
pub struct Loss {
    pub event: Event,
    /// The lane that the play was in. `None` if it was refused.
    pub lane: Option<Lane>,
}

#[derive(Default)]
pub struct Picture {
    pub bars: Vec<Bar>,
    pub losses: Vec<Loss>,
    /// How many voices get a row, even an empty one.
    pub voices: usize,
}

#[derive(Default)]
pub struct Timeline {
    from_ms: u32,
    /// The sounds to draw. If empty, all sounds are drawn.
    sounds: Vec<SoundId>,
    picture: Picture,
    open: HashMap<PlayId, (Lane, Event)>,
    taken: BTreeSet<Lane>,
    /// The lane of a play that was just displaced. The play that displaced it takes this lane.
    stolen: Option<Lane>,
}

impl Timeline {
    pub fn new(from_ms: u32, sounds: Vec<SoundId>) -> Self {
        Self { from_ms, sounds, ..Self::default() }
    }

    pub fn note(&mut self, event: &Event) {
        if self.is_full() {
            return;
        }
        if self.sounds.is_empty() {
            self.picture.voices = self.picture.voices.max(event.channels as usize);
        }
        let left = self.close(event.subject.play, event.time_ms);
        let stolen = self.stolen.take();
        let band = match event.kind {
            EventKind::Queued | EventKind::Resting => Band::Waiting,
            kind if kind.gives_voice() && event.subject.group.shares_channels() => Band::Voice,
            kind if kind.gives_voice() => Band::Extra,
            kind => {
                self.stolen = left.filter(|_| kind == EventKind::Displaced);
                if kind.is_loss() && event.time_ms >= self.from_ms && self.draws(event) {
                    self.picture.losses.push(Loss { event: event.clone(), lane: left });
                }
                return;
            }
        };
        let lowest = || (0..).map(|number| (band, number)).find(|lane| !self.taken.contains(lane));
        if let Some(lane) = stolen.filter(|lane| lane.0 == band).or_else(lowest) {
            self.taken.insert(lane);
            self.open.insert(event.subject.play, (lane, event.clone()));
        }
    }

    pub fn finish(mut self, end_ms: u32) -> Outcome<Picture> {
        for play in self.open.keys().copied().collect::<Vec<_>>() {
            self.close(play, end_ms);
        }
        if self.is_full() {
            let cure = "draw a part with --from and --to, or one sound with --sound";
            return Err(format!("a timeline holds {MAX_SHAPES} plays at most; {cure}").into());
        }
        self.picture.bars.sort_by_key(|bar| (bar.began.time_ms, bar.began.subject.play, bar.lane));
        Ok(self.picture)
    }

    fn close(&mut self, play: PlayId, end_ms: u32) -> Option<Lane> {
        let (lane, began) = self.open.remove(&play)?;
        self.taken.remove(&lane);
        if end_ms >= self.from_ms && self.draws(&began) {
            self.picture.bars.push(Bar { lane, began, end_ms });
        }
        Some(lane)
    }

    fn draws(&self, event: &Event) -> bool {
        self.sounds.is_empty() || event.subject.sound.is_some_and(|sound| self.sounds.contains(&sound))
    }

    fn is_full(&self) -> bool {
        self.picture.bars.len() + self.picture.losses.len() > MAX_SHAPES
    }
}
