//! Sound definitions
//!
//! The manual's page sound-ini.md describes each key of SOUND.INI.

use libc::{c_char, c_void, size_t};
use ts_sound_bank::sounds::{Control, Sound, SoundId, SoundType};
use ts_sound_formats::ini::IniFile;

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::{Failure, FfiResult};
use super::result::{TS_REFUSED_NO_SAMPLE, TsResult};
use super::shared::{TsSound, call, call_value};
use super::text::print_to_host;
use crate::engine::Reason;
use crate::manager::PlayError;

/// Identifies a sound. It is the sound's position in [SoundList], counted from 0.
pub type TsSoundId = i32;

/// The id of "no sound". Games play it all the time, so that gives TS_REFUSED_NO_SAMPLE and is not an error.
pub const TS_SOUND_NONE: i32 = -1;

/// An INI file in memory.
#[repr(C)]
pub struct TsIniFile {
    pub struct_size: u32,
    /// The file name to show in diagnostics.
    pub name: In<c_char>,
    /// The file's bytes, in any text encoding. They need no terminating zero.
    pub data: In<c_void>,
    pub size: size_t,
}
versioned!(TsIniFile, pointers from name to size);

/// Replaces all sound definitions with those in SOUND.INI files in memory. Mistakes in the files go to the log, and do
/// not fail the call. Sounds that are playing keep their old definitions. Ids may change, so look them up again.
///
///   files, count  an array of pointers to the files. Keys in later files override those in earlier ones.
///
/// Returns TS_OK, or TS_ERR_TOO_LARGE if a file exceeds 16 MiB or there are more than 65535 sounds. On error nothing
/// changes.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_ini(manager: Handle<TsSound>, files: In<In<TsIniFile>>, count: size_t) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_ini_files(&files, count, |files| manager.load_ini(files).map(drop)) })
}

/// Like ts_sound_load_ini, but reads the files from the sources.
///
///   names, count  an array of file names, such as "SOUND.INI"
///
/// Returns the same results, or TS_ERR_IO if a file is missing.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_ini_by_name(
    manager: Handle<TsSound>,
    names: In<In<c_char>>,
    count: size_t,
) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_names(&names, count, |names| manager.load_ini_by_name(names)) })
}

/// Returns a number that changes each time sound definitions are loaded. If you cache ids, look them up again when it
/// changes. It is 0 before the first load.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_generation(manager: Handle<TsSound>) -> u32 {
    call_value(manager, 0, |manager| Ok(manager.generation()))
}

/// Returns the number of sounds. Their ids run from 0 to one less than this.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_count(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.sounds().len() as i32))
}

/// Returns the id of the sound with this name, ignoring letter case, or TS_SOUND_NONE if there is none. Each unknown
/// name is logged once, apart from "" and "<none>".
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_find(manager: Handle<TsSound>, name: In<c_char>) -> TsSoundId {
    call_value(manager, TS_SOUND_NONE, |manager| Ok(to_c(manager.find(&name.ini_name(manager, "name")?))))
}

/// Copies a sound's name into `buffer`, and returns its length. See "Strings" at the top.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_name(
    manager: Handle<TsSound>,
    sound: TsSoundId,
    buffer: Out<c_char>,
    capacity: size_t,
) -> size_t {
    let text = || manager.enter(|manager| Ok(manager.sound(sound_id(sound)?)?.name.clone()));
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, text) }
}

/// Copies the name of one of a sound's samples into `buffer`, and returns its length. See "Strings" at the top.
///
///   index  the position in Sounds=, counted from 0
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_sample_name(
    manager: Handle<TsSound>,
    sound: TsSoundId,
    index: i32,
    buffer: Out<c_char>,
    capacity: size_t,
) -> size_t {
    let text = || {
        manager.enter(|manager| {
            let sound = manager.sound(sound_id(sound)?)?;
            let sample = usize::try_from(index).ok().and_then(|index| sound.samples.get(index)).cloned();
            sample.ok_or_else(|| Failure::argument(format_args!("{} has no sample {index}", sound.name)))
        })
    };
    // SAFETY: the host gave the two together.
    unsafe { print_to_host(buffer, capacity, text) }
}

/// Loads a sound's samples into the cache now, so that playing it does not have to read a file.
///
/// Returns TS_OK, or TS_REFUSED_NO_SAMPLE if none of them could be loaded.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_preload(manager: Handle<TsSound>, sound: TsSoundId) -> TsResult {
    call(manager, |manager| {
        if manager.preload(sound_to_play(sound)?)? { Ok(()) } else { Err(PlayError::Refused(Reason::NoSample).into()) }
    })
}

/// Preloads sounds in the order of their ids until the cache is full. Returns the number of sounds that it reached.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_preload_all(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.preload_all() as i32))
}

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

pub(super) fn sound_id(sound: TsSoundId) -> FfiResult<SoundId> {
    u16::try_from(sound).map(SoundId::new).map_err(|_| Failure::argument(format_args!("there is no sound {sound}")))
}

/// Games ask for "no sound" all the time, so that is no error.
pub(super) fn sound_to_play(sound: TsSoundId) -> FfiResult<SoundId> {
    if sound == TS_SOUND_NONE {
        return Err(Failure::Fixed(
            TS_REFUSED_NO_SAMPLE,
            "the sound is TS_SOUND_NONE, which ts_sound_find returns for a name that is not in [SoundList]",
        ));
    }
    sound_id(sound)
}

pub(super) fn to_c(sound: Option<SoundId>) -> TsSoundId {
    sound.map_or(TS_SOUND_NONE, |sound| sound.index() as TsSoundId)
}

/// # Safety
///
/// `count` is the one that the host gave with `files`.
pub(super) unsafe fn with_ini_files<T>(
    files: &In<In<TsIniFile>>,
    count: size_t,
    load: impl FnOnce(&[IniFile]) -> ts_sound_formats::error::Result<T>,
) -> FfiResult<T> {
    // SAFETY: the caller promises it.
    let files = unsafe { files.slice(count, "files") }?;
    let files = files.iter().map(|file| file.read("an entry of files")).collect::<FfiResult<Vec<_>>>()?;
    let parts = files.iter().map(|file| {
        // SAFETY: the host gave the two together.
        let data = unsafe { file.data.bytes(file.size, "TsIniFile.data") }?;
        Ok((file.name.text("TsIniFile.name")?, data))
    });
    let parts = parts.collect::<FfiResult<Vec<_>>>()?;
    Ok(load(&parts.iter().map(|(name, data)| IniFile::new(name, data)).collect::<Vec<_>>())?)
}

/// # Safety
///
/// `count` is the one that the host gave with `names`.
pub(super) unsafe fn with_names<T>(
    names: &In<In<c_char>>,
    count: size_t,
    take: impl FnOnce(&[&str]) -> ts_sound_formats::error::Result<T>,
) -> FfiResult {
    // SAFETY: the caller promises it.
    let names = unsafe { names.slice(count, "names") }?;
    let names = names.iter().map(|name| name.text("an entry of names")).collect::<FfiResult<Vec<_>>>()?;
    Ok(take(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>()).map(drop)?)
}

/// Stores a sound's settings in `out`. Returns TS_OK, or TS_ERR_ARGUMENT if the id is unknown.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_describe(manager: Handle<TsSound>, sound: TsSoundId, out: Out<TsSoundInfo>) -> TsResult {
    call(manager, |manager| out.fill_struct("out", || Ok(manager.sound(sound_id(sound)?)?.into())))
}
