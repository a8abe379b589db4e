//! The sound table.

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

/// A sound's position in [SoundList], from 0.
pub type TsSoundId = i32;

/// No sound. Playing it is TS_REFUSED_NO_SAMPLE, not an error.
pub const TS_SOUND_NONE: i32 = -1;

/// Bits of TsSoundInfo's control, one for each word of Control=.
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

/// Bits of TsSoundInfo's type_flags, for the words of Type= that have an effect. SHROUD sets TS_TYPE_UNSHROUDED.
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

/// An INI file in memory.
#[repr(C)]
pub struct TsIniFile {
    pub struct_size: u32,
    /// What diagnostics call it.
    pub name: In<c_char>,
    pub data: In<c_void>,
    pub size: size_t,
}
versioned!(TsIniFile, pointers from name to size);

/// A definition as read, after defaults and clamping.
#[repr(C)]
pub struct TsSoundInfo {
    pub struct_size: u32,
    pub priority: i32,
    pub limit: i32,
    pub loop_count: i32,
    pub range: i32,
    pub attack_count: i32,
    pub decay_count: i32,
    pub sample_count: i32,
    pub delay_min_ms: i32,
    pub delay_max_ms: i32,
    pub fshift_min: i32,
    pub fshift_max: i32,
    pub vshift_min: i32,
    pub vshift_max: i32,
    pub volume: f32,
    pub min_volume: f32,
    pub control: u32,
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

/// Replaces the sound table with that of `files`, each laid over those before it. Diagnostics go to the log. Live plays go
/// on as they began; ids may change. Returns TS_OK, or TS_ERR_TOO_LARGE with nothing changed. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_ini(manager: Handle<TsSound>, files: In<In<TsIniFile>>, count: size_t) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_ini_files(&files, count, |files| manager.load_ini(files).map(drop)) })
}

/// As ts_sound_load_ini, with files that are found by name in the sources. Returns TS_ERR_IO too, if one is missing.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_load_ini_by_name(
    manager: Handle<TsSound>,
    names: In<In<c_char>>,
    count: size_t,
) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| unsafe { with_names(&names, count, |names| manager.load_ini_by_name(names)) })
}

/// Returns a number that changes with each load of definitions, when ids should be looked up again. It is 0 before the
/// first, and on an error. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_generation(manager: Handle<TsSound>) -> u32 {
    call_value(manager, 0, |manager| Ok(manager.generation()))
}

/// Returns the number of sounds, or 0 on an error. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_count(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.sounds().len() as i32))
}

/// Returns the sound with this name, in any letter case, or TS_SOUND_NONE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_find(manager: Handle<TsSound>, name: In<c_char>) -> TsSoundId {
    call_value(manager, TS_SOUND_NONE, |manager| Ok(to_c(manager.find(&name.text("name")?))))
}

/// Gives a sound's definition. Returns TS_OK, or TS_ERR_ARGUMENT for an unknown id. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_describe(manager: Handle<TsSound>, sound: TsSoundId, out: Out<TsSoundInfo>) -> TsResult {
    call(manager, |manager| out.fill_struct("out", || Ok(manager.sound(sound_id(sound)?)?.into())))
}

/// Copies a sound's name as snprintf would. Returns its full length, or 0 and an empty string on an error. Any thread.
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

/// As ts_sound_name, for the sample at `index` in a sound's Sounds=. Any thread.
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

/// Reads a sound's samples now, so that playing it reads no file. Returns TS_OK, or TS_REFUSED_NO_SAMPLE if none of them
/// loads. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_preload(manager: Handle<TsSound>, sound: TsSoundId) -> TsResult {
    call(manager, |manager| {
        if manager.preload(sound_to_play(sound)?)? { Ok(()) } else { Err(PlayError::Refused(Reason::NoSample).into()) }
    })
}

/// Preloads the sounds in the order of their ids, until the cache is full. Returns how many it got to. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_preload_all(manager: Handle<TsSound>) -> i32 {
    call_value(manager, 0, |manager| Ok(manager.preload_all() as i32))
}
