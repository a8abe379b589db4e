//! A sound's settings

use libc::{c_char, size_t};
use ts_sound_bank::sounds::{Control, Sound, SoundType};

use super::arguments::{Handle, In, Out, finite, versioned};
use super::boundary::{Failure, FfiResult};
use super::result::TsResult;
use super::shared::{TsSound, call};
use super::sounds::{TsSoundId, sound_id, to_c};

//> // The bits of TsSoundInfo.control. Each stands for one word of Control=.

pub const TS_CONTROL_LOOP: u32 = 0x1;
pub const TS_CONTROL_RANDOM: u32 = 0x2;
pub const TS_CONTROL_ALL: u32 = 0x4;
pub const TS_CONTROL_PREDELAY: u32 = 0x8;
pub const TS_CONTROL_INTERRUPT: u32 = 0x10;
pub const TS_CONTROL_ATTACK: u32 = 0x20;
pub const TS_CONTROL_DECAY: u32 = 0x40;
pub const TS_CONTROL_AMBIENT: u32 = 0x80;
pub const TS_CONTROL_SEQUENTIAL: u32 = 0x100;
pub const TS_CONTROL_QUEUE: u32 = 0x200;

//> // The bits of TsSoundInfo.type_flags. Each stands for one word of Type=. The word SHROUD means UNSHROUDED.

pub const TS_TYPE_SCREEN: u32 = 0x1;
pub const TS_TYPE_LOCAL: u32 = 0x2;
pub const TS_TYPE_GLOBAL: u32 = 0x4;
pub const TS_TYPE_UNSHROUDED: u32 = 0x8;
pub const TS_TYPE_SHROUDED: u32 = 0x10;

// The bits cross as they are.
const _: () = assert!(
    TS_CONTROL_LOOP == Control::LOOP.bits()
        && TS_CONTROL_RANDOM == Control::RANDOM.bits()
        && TS_CONTROL_ALL == Control::ALL.bits()
        && TS_CONTROL_PREDELAY == Control::PREDELAY.bits()
        && TS_CONTROL_INTERRUPT == Control::INTERRUPT.bits()
        && TS_CONTROL_ATTACK == Control::ATTACK.bits()
        && TS_CONTROL_DECAY == Control::DECAY.bits()
        && TS_CONTROL_AMBIENT == Control::AMBIENT.bits()
        && TS_CONTROL_SEQUENTIAL == Control::SEQUENTIAL.bits()
        && TS_CONTROL_QUEUE == Control::QUEUE.bits()
        && TS_TYPE_SCREEN == SoundType::SCREEN.bits()
        && TS_TYPE_LOCAL == SoundType::LOCAL.bits()
        && TS_TYPE_GLOBAL == SoundType::GLOBAL.bits()
        && TS_TYPE_UNSHROUDED == SoundType::UNSHROUDED.bits()
        && TS_TYPE_SHROUDED == SoundType::SHROUDED.bits()
);

/// A sound's settings, with defaults applied and out-of-range values clamped.
#[repr(C)]
pub struct TsSoundInfo {
    pub struct_size: u32,
    /// Priority=, from 0 to 255. When every voice is in use, a sound takes the voice of one with a lower priority.
    pub priority: i32,
    /// Limit=: how many copies may play at once, up to 128. 0 means no limit.
    pub limit: i32,
    /// Loop=: how many times a sound with TS_CONTROL_LOOP plays its body. 0 means until it is stopped.
    pub loop_count: i32,
    /// Range=: the distance in map cells over which the sound fades to silence, up to 1000.
    pub range: i32,
    /// Attack= and Decay=: how many of the first samples are attacks, and how many of the last are decays.
    pub attack_count: i32,
    pub decay_count: i32,
    /// The number of names in Sounds=, up to 32.
    pub sample_count: i32,
    /// Delay=: the range of the random silence between the cycles of a loop, or before a TS_CONTROL_PREDELAY sound.
    pub delay_min_ms: i32,
    pub delay_max_ms: i32,
    /// FShift=: the range of the random change of pitch, in percent from -50 to 100.
    pub fshift_min: i32,
    pub fshift_max: i32,
    /// VShift=: the range of the random change of volume, in percent from -100 to 100.
    pub vshift_min: i32,
    pub vshift_max: i32,
    /// Volume=, from 0 to 1.
    pub volume: f32,
    /// MinVolume=, from 0 to 1: distance never fades a TS_TYPE_GLOBAL sound below this.
    pub min_volume: f32,
    /// TS_CONTROL_* bits.
    pub control: u32,
    /// TS_TYPE_* bits.
    pub type_flags: u32,
}
versioned!(TsSoundInfo);

impl From<&Sound> for TsSoundInfo {
    fn from(sound: &Sound) -> Self {
        Self {
            struct_size: 0,
            priority: sound.priority.into(),
            limit: sound.limit.cast_signed(),
            loop_count: sound.loop_count.cast_signed(),
            range: sound.range.cast_signed(),
            attack_count: sound.attack_count.into(),
            decay_count: sound.decay_count.into(),
            sample_count: sound.samples.len() as i32,
            delay_min_ms: sound.delay_ms.start().cast_signed(),
            delay_max_ms: sound.delay_ms.end().cast_signed(),
            fshift_min: *sound.fshift.start(),
            fshift_max: *sound.fshift.end(),
            vshift_min: *sound.vshift.start(),
            vshift_max: *sound.vshift.end(),
            volume: sound.volume as f32,
            min_volume: sound.min_volume as f32,
            control: sound.control.bits(),
            type_flags: sound.sound_type.bits(),
        }
    }
}

impl TsSoundInfo {
    /// The table clamps each number to its range, so this only has to keep it within its type.
    fn to_sound(&self, name: &str) -> FfiResult<Sound> {
        let byte = |value: i32| value.clamp(0, u8::MAX.into()) as u8;
        let unsigned = |value: i32| value.max(0).cast_unsigned();
        let unknown_bit =
            |field: &str, bits: u32| Failure::argument(format_args!("{field} {bits:#x} has an unknown bit"));

        let mut sound = Sound::named(name);
        sound.priority = byte(self.priority);
        sound.limit = unsigned(self.limit);
        sound.loop_count = unsigned(self.loop_count);
        sound.range = unsigned(self.range);
        sound.attack_count = byte(self.attack_count);
        sound.decay_count = byte(self.decay_count);
        sound.delay_ms = unsigned(self.delay_min_ms)..=unsigned(self.delay_max_ms);
        sound.fshift = self.fshift_min..=self.fshift_max;
        sound.vshift = self.vshift_min..=self.vshift_max;
        sound.volume = finite(self.volume, "volume")?.into();
        sound.min_volume = finite(self.min_volume, "min_volume")?.into();
        sound.control = Control::from_bits(self.control).ok_or_else(|| unknown_bit("control", self.control))?;
        sound.sound_type =
            SoundType::from_bits(self.type_flags).ok_or_else(|| unknown_bit("type_flags", self.type_flags))?;
        Ok(sound)
    }
}

/// Stores a sound's settings in `out`. Returns TS_OK, or TS_ERR_ARGUMENT if the id is unknown.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_describe(manager: Handle<TsSound>, sound: TsSoundId, out: Out<TsSoundInfo>) -> TsResult {
    call(manager, |manager| out.fill_struct("out", || Ok(manager.sound(sound_id(sound)?)?.into())))
}
//> // The settings of a sound that SOUND.INI says nothing about: TsSoundInfo info = TS_SOUND_INFO_INIT;
//> #define TS_SOUND_INFO_INIT {sizeof(TsSoundInfo), 10, 3, 0, 28, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1.0f, 0.0f, 0, TS_TYPE_SCREEN}

/// Adds one sound, for a game that has already parsed its sound list. A new name gets the next id. An existing name
/// keeps its id and gets the new settings. Loading an INI replaces these sounds too.
///
///   samples, count  the names of its samples, as in Sounds=. With a count of 0, the sound's own name is its sample.
///   info            its settings, or NULL for the defaults. Start from TS_SOUND_INFO_INIT, because zero is taken
///                   literally. Unlike in SOUND.INI, the ATTACK and DECAY flags are not enough: also set attack_count
///                   and decay_count. sample_count is ignored.
///   out             receives the id, or TS_SOUND_NONE on failure. May be NULL.
///
/// Returns TS_OK, or TS_ERR_TOO_LARGE if there are already 65535 sounds.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_define(
    manager: Handle<TsSound>,
    name: In<c_char>,
    samples: In<In<c_char>>,
    count: size_t,
    info: In<TsSoundInfo>,
    out: Out<TsSoundId>,
) -> TsResult {
    let mut id = None;
    let result = call(manager, |manager| {
        let name = name.ini_name(manager, "name")?;
        let mut sound = match info.read_unless_null("info")? {
            Some(info) => info.to_sound(&name)?,
            None => Sound::named(&name),
        };
        if count > 0 {
            // SAFETY: the host gave the two together.
            let samples = unsafe { samples.slice(count, "samples") }?;
            let names = samples.iter().map(|sample| Ok(sample.ini_name(manager, "an entry of samples")?.into_owned()));
            sound.samples = names.collect::<FfiResult<_>>()?;
        }
        id = Some(manager.define_sound(sound)?);
        Ok(())
    });
    // The only error is a null `out`, from a host that does not want the id.
    _ = out.set("out", to_c(id));
    result
}
