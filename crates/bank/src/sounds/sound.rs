//! One sound, as SOUND.INI defines it.

use std::ops::{Range, RangeInclusive};

const DEFAULT_RANGE: u32 = 28;

/// A sound's position in `[SoundList]`, counted from 0. Maps store these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SoundId(u16);

impl SoundId {
    /// The id of the sound at `index`.
    pub fn new(index: u16) -> Self {
        Self(index)
    }

    /// The sound's position.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

bitflags::bitflags! {
    /// The `Control=` flags: how a play is built from the samples, and how it competes.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Control: u32 {
        /// The body repeats.
        const LOOP = 0x1;
        /// The body is one sample, drawn at random.
        const RANDOM = 0x2;
        /// The body is every body sample, in order.
        const ALL = 0x4;
        /// A play waits for `Delay` before it begins.
        const PREDELAY = 0x8;
        /// At the `Limit`, a new play may stop an equally loud play of the same sound.
        const INTERRUPT = 0x10;
        /// The first sample is an attack, unless `Attack=` says otherwise.
        const ATTACK = 0x20;
        /// The last sample is a decay, unless `Decay=` says otherwise.
        const DECAY = 0x40;
        /// Has no effect on a play.
        const AMBIENT = 0x80;
        /// The body is one sample. Successive plays take the samples in order.
        const SEQUENTIAL = 0x100;
        /// A refused play keeps trying for two seconds.
        const QUEUE = 0x200;
    }

    /// The `Type=` flags: where a sound with a place can be heard.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SoundType: u32 {
        /// Fades from the edge of the view, as every sound without `LOCAL` does.
        const SCREEN = 0x1;
        /// Fades from the centre of the view.
        const LOCAL = 0x2;
        /// Never fades below `MinVolume`.
        const GLOBAL = 0x4;
        /// Heard only where the map is revealed. Also written `SHROUD`.
        const UNSHROUDED = 0x8;
        /// Heard only where the map is not revealed.
        const SHROUDED = 0x10;
    }
}

/// A sound's definition as read, after defaults and clamping.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// The name, as `[SoundList]` spells it.
    pub name: String,
    /// `Sounds=`: up to 32 sample names, without extensions. The list can be empty only in Yuri's Revenge.
    pub samples: Vec<String>,
    /// `Priority=`: a sound with a higher priority takes the voice of a sound with a lower one.
    pub priority: u8,
    /// `Volume=`, from 0 to 1.
    pub volume: f64,
    /// `MinVolume=`, from 0 to 1: the least that a `GLOBAL` sound fades to.
    pub min_volume: f64,
    /// `Range=`: the cells over which it fades out.
    pub range: u32,
    /// How wide a cell is in its game: 48 pixels, or 60 in Yuri's Revenge.
    pub cell_pixels: u32,
    /// `Limit=`: how many copies may play at once; 0 is no limit.
    pub limit: u32,
    /// `Loop=`: how many cycles a `LOOP` plays; 0 loops forever.
    pub loop_count: u32,
    /// `Delay=`: the silence between cycles, and before a `PREDELAY` play.
    pub delay_ms: RangeInclusive<u32>,
    /// `FShift=`, in percent of pitch.
    pub fshift: RangeInclusive<i32>,
    /// `VShift=`, in percent of loudness.
    pub vshift: RangeInclusive<i32>,
    /// `Control=`.
    pub control: Control,
    /// `Type=`.
    pub sound_type: SoundType,
    /// How many of the first samples are attacks. If the attack and decay counts leave no body, they are stored but
    /// have no effect.
    pub attack_count: u8,
    /// How many of the last samples are decays.
    pub decay_count: u8,
    /// Whether the list gives it a `Range=` or a `Type=`, even with the default value.
    pub states_falloff: bool,
}

impl Sound {
    /// A sound with the built-in defaults.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            samples: vec![name.into()],
            priority: 10,
            volume: 1.0,
            min_volume: 0.0,
            range: DEFAULT_RANGE,
            cell_pixels: 48,
            limit: 3,
            loop_count: 0,
            delay_ms: 0..=0,
            fshift: 0..=0,
            vshift: 0..=0,
            control: Control::empty(),
            sound_type: SoundType::SCREEN,
            attack_count: 0,
            decay_count: 0,
            states_falloff: false,
        }
    }

    /// The pixels over which it fades out. A `Range` of 0 counts as one cell.
    pub fn range_pixels(&self) -> u32 {
        self.range.max(1).saturating_mul(self.cell_pixels)
    }

    /// Whether its `Range=` and `Type=` decide how it fades with distance, whatever falloff the host has chosen.
    pub fn has_own_falloff(&self) -> bool {
        self.states_falloff || self.range != DEFAULT_RANGE || self.sound_type != SoundType::SCREEN
    }

    /// Whether a play of it goes on until it is finished or stopped.
    pub fn is_endless(&self) -> bool {
        self.control.contains(Control::LOOP) && self.loop_count == 0
    }

    /// The index ranges of the attack, body and decay samples. Counts that would leave no body are ignored.
    pub fn parts(&self) -> [Range<usize>; 3] {
        let (attacks, decays, all) =
            (usize::from(self.attack_count), usize::from(self.decay_count), self.samples.len());
        let body = if attacks + decays < all { attacks..all - decays } else { 0..all };
        [0..body.start, body.clone(), body.end..all]
    }
}
