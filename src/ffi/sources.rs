//! Game files
//!
//! A source is a folder, an archive or a set of file callbacks in which the manager looks for files. Folders and
//! callbacks are searched before archives, and otherwise in the order in which they were added. File names match in any
//! letter case. A sample's name is tried with .WAV, .OGG, .FLAC, .MP3 and .AUD, in that order.

use libc::{c_char, c_void, size_t};

use super::arguments::{Handle, In};
use super::boundary::existed;
use super::result::TsResult;
use super::shared::{TsSound, call, call_void};

/// Loads a game or a mod in one call. It adds the game's folders and archives as sources, in the order in which the
/// game searches them. Then it loads SOUND.INI and SOUND01.INI, of which one is enough, and replaces the themes and
/// speech lines with those of THEME.INI, THEME01.INI and EVA.INI, which are optional.
///
/// Existing sources stay and are searched first. To switch games, call ts_sound_clear_sources before this.
///
///   utf8_path  the folder that the game is installed in
///
/// Returns TS_OK, TS_ERR_IO if the folder or its sound list is missing, or TS_ERR_TOO_LARGE. On error nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_mount_game(manager: Handle<TsSound>, utf8_path: In<c_char>) -> TsResult {
    call(manager, |manager| Ok(manager.mount_game(utf8_path.path("utf8_path")?).map(drop)?))
}

/// Adds a folder as a source. Its subfolders are not searched.
///
/// Returns TS_OK, or TS_ERR_IO if the folder cannot be read.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_add_directory(manager: Handle<TsSound>, utf8_path: In<c_char>) -> TsResult {
    call(manager, |manager| Ok(manager.add_directory(utf8_path.path("utf8_path")?)?))
}

/// Adds a MIX archive as a source.
///
///   name_or_path  a path on disk, or the name of a file in an existing source, which may be another archive
///
/// Returns TS_OK, TS_ERR_IO, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if archives are nested more than 8 deep.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_add_archive(manager: Handle<TsSound>, name_or_path: In<c_char>) -> TsResult {
    call(manager, |manager| Ok(manager.add_archive(name_or_path.path("name_or_path")?)?))
}

/// Removes a source, and any archive that was opened from it. Streams that read from them stop, and all their files are
/// closed before this returns.
///
///   name_or_path  the name or path that the source was added with, or an archive's file name
///
/// Returns TS_OK, or TS_STALE if there is no such source.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_remove_source(manager: Handle<TsSound>, name_or_path: In<c_char>) -> TsResult {
    call(manager, |manager| existed(manager.remove_source(&name_or_path.text("name_or_path")?)))
}

/// Removes every source. Samples from ts_sound_add_sample stay. Returns TS_OK.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_clear_sources(manager: Handle<TsSound>) -> TsResult {
    call_void(manager, |manager| manager.clear_sources())
}

/// Adds a sample from an audio file in memory, and decodes it now. It takes precedence over files of the same name.
///
///   name        the name that Sounds= uses for it, with no extension
///   file, size  the whole file, header included. You may free it after the call.
///
/// Returns TS_OK, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if it decodes to more than 8 MiB.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_add_sample(
    manager: Handle<TsSound>,
    name: In<c_char>,
    file: In<c_void>,
    size: size_t,
) -> TsResult {
    call(manager, |manager| {
        // SAFETY: the host gave the two together.
        let file = unsafe { file.bytes(size, "file") }?;
        Ok(manager.add_sample(&name.ini_name(manager, "name")?, file)?)
    })
}
