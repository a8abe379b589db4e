//! Where files come from.

use std::sync::Arc;

use libc::{c_char, c_void, size_t};

use super::arguments::{Handle, In};
use super::boundary::existed;
use super::host_files::{HostFiles, TsFileApi};
use super::result::TsResult;
use super::shared::{TsSound, call, call_void};

/// Adds a game's folder and archives in the game's own search order, after the sources that are there, and loads the
/// first SOUND.INI and SOUND01.INI that the sources then have. Either is enough. Its THEME.INI, THEME01.INI and EVA.INI, or
/// the lack of them, replace those tables too; nothing plays until it is asked for. To change games, call
/// ts_sound_clear_sources first. Returns TS_OK, or TS_ERR_IO or TS_ERR_TOO_LARGE with nothing changed. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_mount_game(manager: Handle<TsSound>, utf8_path: In<c_char>) -> TsResult {
    call(manager, |manager| Ok(manager.mount_game(utf8_path.path("utf8_path")?).map(drop)?))
}

/// Adds a folder, whose files are found in any letter case. Folders and file callbacks are searched before archives, and
/// otherwise in the order added. A change of sources drops from the cache only the samples that it may replace. Returns TS_OK or TS_ERR_IO. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_add_directory(manager: Handle<TsSound>, utf8_path: In<c_char>) -> TsResult {
    call(manager, |manager| Ok(manager.add_directory(utf8_path.path("utf8_path")?)?))
}

/// Adds a MIX archive, on disk or in a source. Returns TS_OK, TS_ERR_IO, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if it is nested
/// more than 8 deep. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_add_archive(manager: Handle<TsSound>, name_or_path: In<c_char>) -> TsResult {
    call(manager, |manager| Ok(manager.add_archive(name_or_path.path("name_or_path")?)?))
}

/// Adds the host's own files, under a `name` for messages and for ts_sound_remove_source. They replace any of that
/// name, but for streams that are open. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_add_files(manager: Handle<TsSound>, name: In<c_char>, files: In<TsFileApi>) -> TsResult {
    call(manager, |manager| {
        manager.add_file_layer(&name.text("name")?, Arc::new(HostFiles::from_api(&files)?));
        Ok(())
    })
}

/// Removes the source that was added under this name or path, or the archive with this file name, and any archive inside
/// it. Streams that read from them stop, and none of their files is open on return. Returns TS_OK or TS_STALE. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_remove_source(manager: Handle<TsSound>, name_or_path: In<c_char>) -> TsResult {
    call(manager, |manager| existed(manager.remove_source(&name_or_path.text("name_or_path")?)))
}

/// Removes every source. Samples that were added from memory stay. Returns TS_OK. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_clear_sources(manager: Handle<TsSound>) -> TsResult {
    call_void(manager, |manager| manager.clear_sources())
}

/// Decodes the image of an audio file now, as the sample `name`, which has no extension. It comes before all files.
/// Returns TS_OK, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE above 8 MiB decoded. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sound_add_sample(
    manager: Handle<TsSound>,
    name: In<c_char>,
    file: In<c_void>,
    size: size_t,
) -> TsResult {
    // SAFETY: the host gave the two together.
    call(manager, |manager| Ok(manager.add_sample(&name.text("name")?, unsafe { file.bytes(size, "file") }?)?))
}
