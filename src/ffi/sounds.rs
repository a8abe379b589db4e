//! Sound definitions
//!
//! The manual's page sound-ini.md describes each key of SOUND.INI.

use libc::{c_char, c_void, size_t};
use ts_sound_bank::sounds::SoundId;
use ts_sound_formats::ini::IniFile;

use super::arguments::{Handle, In, Out, versioned};
use super::boundary::{self, Failure, FfiResult};
use super::names::find_name;
use super::result::{TS_REFUSED_NO_SAMPLE, TsResult};
use super::shared::{TsSound, call, call_value};
use super::text::print_to_host;
use crate::engine::Reason;
use crate::manager::{Manager, PlayError};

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

/// Replaces all sound definitions with those in SOUND.INI files in memory. They are read by the rules of the game that
/// is mounted, and the files that they include are found in the sources. Mistakes in the files go to the log, and do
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
    call(manager, |manager| unsafe { with_names(&names, count, |names| manager.load_ini_by_name(names).map(drop)) })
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
    to_c(find_name(manager, name, "[SoundList]", |manager, name| manager.find(name)))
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

/// The length of a sound that loops until it is stopped.
pub const TS_LENGTH_ENDLESS: u32 = 0xFFFF_FFFF;

/// Gets how long a sound plays, including its attack, all its cycles and its decay. Where samples are chosen at random,
/// the longest is counted. FShift= and Delay= are not counted. This may open the sound's files.
///
///   ms  receives the length in milliseconds, TS_LENGTH_ENDLESS, or 0 on failure
///
/// Returns TS_OK, or TS_REFUSED_NO_SAMPLE if none of its samples could be loaded.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_length(manager: Handle<TsSound>, sound: TsSoundId, ms: Out<u32>) -> TsResult {
    let length = |manager: &mut Manager| match manager.length_ms(sound_to_play(sound)?)? {
        // A sample that loads may be shorter than a millisecond.
        Some(0) if !manager.preload(sound_id(sound)?)? => Err(PlayError::Refused(Reason::NoSample).into()),
        length => Ok(length.unwrap_or(TS_LENGTH_ENDLESS)),
    };
    boundary::result(|| ms.fill("ms", 0, || manager.enter(length)))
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
) -> FfiResult<T> {
    // SAFETY: the caller promises it.
    let names = unsafe { names.slice(count, "names") }?;
    let names = names.iter().map(|name| name.text("an entry of names")).collect::<FfiResult<Vec<_>>>()?;
    Ok(take(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>())?)
}
