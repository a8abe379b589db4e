//! The rules for building a play from its sound's samples: `Control=`, `Attack=`, `Decay=`, `Loop=`, `Delay=`,
//! `FShift=` and `VShift=`.

use std::ops::Range;
use std::time::Duration;

use ts_sound_bank::sounds::{Control, Sound};

use super::params::PlayParams;
use super::rng::Rng;
use crate::samples::SampleMask;

/// What one voice plays without a break: an attack, cycles of the body, a decay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(crate) attack: Option<u8>,
    pub(crate) body: SampleMask,
    pub(crate) cycles: Cycles,
    pub(crate) decay: Option<u8>,
    pub(crate) pitch_shift: i32,
    /// The first sample was made to follow another, so it may begin in mid-wave and needs a short ramp.
    pub(crate) ramps_in: bool,
}

/// How many cycles of a body are left, including the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cycles {
    Times(u32),
    Endless,
    /// The voice ends after this cycle, without the decay, and the play rests.
    OneThenRest,
}

impl Cycles {
    pub(crate) const LAST: Self = Self::Times(1);

    /// The cycles that are left after the current one.
    pub(crate) fn after_one(self) -> Option<Self> {
        match self {
            Self::LAST | Self::OneThenRest => None,
            Self::Times(count) => Some(Self::Times(count - 1)),
            Self::Endless => Some(Self::Endless),
        }
    }

    /// The rule for `Control=LOOP` and `Loop=`.
    pub(crate) fn of(sound: &Sound) -> Self {
        match sound.loop_count {
            _ if !sound.control.contains(Control::LOOP) => Self::LAST,
            0 => Self::Endless,
            count => Self::Times(count),
        }
    }
}

/// The choices of one play.
#[derive(Clone)]
pub(super) struct Sequencer {
    rng: Rng,
    skips_attack: bool,
    pitch_shift: i32,
    loudness_factor: f64,
    /// The plan for the play's next voice. It is `None` until the play has begun.
    to_come: Option<Plan>,
}

impl Sequencer {
    pub(super) fn new(sound: &Sound, params: PlayParams, mut rng: Rng) -> Self {
        let pitch_shift =
            ((100 + rng.shift(&sound.fshift)) * i32::from(params.pitch_percent) / 100).clamp(10, 200) - 100;
        let loudness_factor = (1.0 + f64::from(rng.shift(&sound.vshift)) / 100.0).clamp(0.0, 1.0);
        Self { rng, skips_attack: params.skips_attack, pitch_shift, loudness_factor, to_come: None }
    }

    pub(super) fn loudness_factor(&self) -> f64 {
        self.loudness_factor
    }

    /// The positions of the samples that the play may use.
    pub(super) fn playable(&self, sound: &Sound) -> Range<usize> {
        let [_, body, decays] = sound.parts();
        (if self.skips_attack { body.start } else { 0 })..decays.end
    }

    /// The samples that it repeats without end.
    pub(super) fn endless_body(&self) -> SampleMask {
        self.to_come.filter(|plan| plan.cycles == Cycles::Endless).map(|plan| plan.body).unwrap_or_default()
    }

    pub(super) fn has_decay(&self) -> bool {
        self.to_come.is_some_and(|plan| plan.decay.is_some())
    }

    pub(super) fn has_begun(&self) -> bool {
        self.to_come.is_some()
    }

    pub(super) fn has_end(&self) -> bool {
        self.to_come.is_some_and(|plan| plan.cycles != Cycles::Endless)
    }

    pub(super) fn draw_delay(&mut self, sound: &Sound) -> u32 {
        self.rng.delay(&sound.delay_ms)
    }

    /// The rule for `Control=PREDELAY`: the rest before the first cycle, if there is one.
    pub(super) fn predelay(&mut self, sound: &Sound) -> Option<u32> {
        (sound.control.contains(Control::PREDELAY) && has_delay(sound)).then(|| self.draw_delay(sound))
    }

    /// Chooses the attack, body and decay among the samples that load. Returns the chosen samples, or `None` if none
    /// loads. `sequence_index` is the next sample of a `Control=SEQUENTIAL` body.
    #[inline(always)]
    pub(super) fn begin(
        &mut self,
        sound: &Sound,
        sequence_index: &mut u32,
        mut loads: impl FnMut(u8) -> bool,
    ) -> Option<SampleMask> {
        let [attacks, body, decays] = sound.parts();
        let joins_midway = self.skips_attack && (!attacks.is_empty() || sound.control.contains(Control::LOOP));
        let attack = if self.skips_attack { None } else { self.draw_one(attacks, &mut loads) };
        let body = self.choose_body(sound.control, body, sequence_index, &mut loads);
        let decay = self.draw_one(decays, &mut loads);
        let cycles = if body.is_empty() { Cycles::LAST } else { Cycles::of(sound) };
        self.to_come =
            Some(Plan { attack, body, cycles, decay, pitch_shift: self.pitch_shift, ramps_in: joins_midway });
        Some(attack.into_iter().chain(decay).fold(body, SampleMask::with)).filter(|chosen| !chosen.is_empty())
    }

    /// The plan for a voice that the play has just got.
    pub(super) fn next_plan(&mut self, sound: &Sound) -> Plan {
        let plan = self.to_come.expect("a play begins before it gets a voice");
        match plan.cycles.after_one() {
            Some(cycles) if has_delay(sound) => {
                self.to_come = Some(Plan { attack: None, cycles, ramps_in: false, ..plan });
                Plan { cycles: Cycles::OneThenRest, ..plan }
            }
            _ => plan,
        }
    }

    /// Drops everything from the plan except the decay.
    pub(super) fn finish(&mut self) {
        if let Some(plan) = &mut self.to_come {
            *plan = Plan { attack: None, body: SampleMask::default(), cycles: Cycles::LAST, ramps_in: true, ..*plan };
        }
    }

    pub(super) fn loop_endlessly(&mut self) {
        if let Some(plan) = &mut self.to_come {
            plan.cycles = Cycles::Endless;
        }
    }

    /// How long to rest before the next voice, or `None` if nothing is left to play. A decay alone follows at once.
    pub(super) fn rest(&mut self, sound: &Sound) -> Option<u32> {
        let plan = self.to_come?;
        if plan.body.is_empty() { plan.decay.map(|_| 0) } else { Some(self.draw_delay(sound)) }
    }

    #[inline(always)]
    fn draw_one(&mut self, among: Range<usize>, loads: impl FnMut(u8) -> bool) -> Option<u8> {
        if among.is_empty() {
            return None;
        }
        let loaded = SampleMask::of(among, loads);
        loaded.iter().nth(self.rng.below(loaded.len()) as usize)
    }

    /// The rule for `ALL`, `RANDOM` and `SEQUENTIAL` in `Control=`. With none of them, the first body sample plays.
    #[inline(always)]
    fn choose_body(
        &mut self,
        control: Control,
        body: Range<usize>,
        sequence_index: &mut u32,
        mut loads: impl FnMut(u8) -> bool,
    ) -> SampleMask {
        let count = body.len() as u32;
        let chosen = if control.contains(Control::ALL) {
            return SampleMask::of(body, loads);
        } else if control.contains(Control::RANDOM) {
            self.rng.below(count)
        } else if control.contains(Control::SEQUENTIAL) && count > 0 {
            let taken = *sequence_index % count;
            *sequence_index = taken + 1;
            taken
        } else {
            0
        };
        // If the chosen sample does not load, the next one that does takes its place.
        let chosen = body.start + chosen as usize;
        for index in chosen..chosen + body.len() {
            let index = if index < body.end { index } else { index - body.len() } as u8;
            if loads(index) {
                return SampleMask::only(index);
            }
        }
        SampleMask::default()
    }
}

/// The length of the longest play of `sound`, without shifts or rests. Returns `None` for an endless loop. `lengths`
/// has the length of each sample that loads.
pub(crate) fn longest_play_ms(sound: &Sound, lengths: &[Option<Duration>]) -> Option<u32> {
    let [attacks, mut body, decays] = sound.parts().map(|part| lengths[part].iter().flatten().copied());
    let cycle = if sound.control.contains(Control::ALL) {
        body.sum()
    } else if sound.control.intersects(Control::RANDOM | Control::SEQUENTIAL) {
        body.max().unwrap_or_default()
    } else {
        body.next().unwrap_or_default()
    };
    let cycles = match Cycles::of(sound) {
        Cycles::Times(count) => count,
        _ if cycle.is_zero() => 0,
        _ => return None,
    };
    let length = attacks.max().unwrap_or_default() + cycles * cycle + decays.max().unwrap_or_default();
    Some((length.as_secs_f64() * 1000.0).round() as u32)
}

fn has_delay(sound: &Sound) -> bool {
    *sound.delay_ms.end() > 0
}
