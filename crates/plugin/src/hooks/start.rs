//! Taking over. The game's creation of its device hooks its reading of the sound list, and that hooks the rest. So
//! until ts-sound is known to work, the game has lost nothing.

use std::io::ErrorKind;
use std::sync::{Mutex, Once, PoisonError};
use std::{fs, panic};

use windows_sys::core::HRESULT;

use super::boundary::{guarded, install};
use super::calls::hook_for;
use crate::game::executable::{Patch, check, recognise};
use crate::game::sites::{self, Site};
use crate::game::state::{self, NONE, call};
use crate::session::Session;
use crate::settings::{self, Settings};
use crate::{log, windows};

/// The patch for the next step of the start.
static PENDING: Mutex<Option<Patch>> = Mutex::new(None);

/// Without the proxy, the game's call of `DirectSoundCreate` has to be redirected.
pub fn loaded_as_asi() {
    guarded(|| {
        open_log()?;
        wait_at(sites::CREATE_CALL, direct_sound_create as _)
    });
}

/// The program has called `DirectSoundCreate`, from the game's sound driver or from elsewhere.
pub fn device_created(is_the_drivers: bool, result: HRESULT) {
    static FIRST: Once = Once::new();
    guarded(|| {
        open_log()?;
        let mut outcome = Ok(());
        if is_the_drivers {
            FIRST.call_once(|| outcome = wait_for_sound_list(result));
        } else {
            log::once("note: DirectSoundCreate was called from outside the game's sound driver, and only forwarded");
        }
        outcome
    });
}

extern "system" fn direct_sound_create(guid: usize, device: usize, outer: usize) -> HRESULT {
    type Function = extern "system" fn(usize, usize, usize) -> HRESULT;
    // SAFETY: it is the call that the game was making.
    let result = unsafe { call!(sites::DIRECT_SOUND_CREATE, Function, guid, device, outer) };
    device_created(true, result);
    result
}

extern "fastcall" fn read_sound_list(ini: usize) {
    // SAFETY: it is the call that the game was making.
    unsafe { call!(sites::READ_SOUND_LIST, extern "fastcall" fn(usize), ini) };
    guarded(|| {
        set_pending(None);
        take_over(&read_settings())
    });
}

/// Fails in any program but the game.
fn open_log() -> Result<(), String> {
    log::open(&windows::beside_plugin("ts-sound.log"));
    panic::set_hook(Box::new(|panic| log::once(format_args!("error: {panic}"))));
    log::once(concat!("ts-sound ", env!("CARGO_PKG_VERSION")));
    log::once(format_args!("Recognised {}.", recognise()?));
    Ok(())
}

fn wait_for_sound_list(result: HRESULT) -> Result<(), String> {
    if result < 0 {
        return Err(format!("there is no sound device: DirectSoundCreate failed with {result:#010X}"));
    }
    check(sites::CORE)?;
    wait_at(sites::LIST_CALL, read_sound_list as _)
}

fn wait_at(call: Site, hook: *const ()) -> Result<(), String> {
    check(&[call])?;
    // SAFETY: it is checked, only the game's thread runs it, and both hooks above have their calls' arguments.
    set_pending(Some(unsafe { Patch::new(call, hook) }?));
    Ok(())
}

fn set_pending(patch: Option<Patch>) {
    *PENDING.lock().unwrap_or_else(PoisonError::into_inner) = patch;
}

fn read_settings() -> Settings {
    let path = windows::beside_plugin(settings::FILE_NAME);
    let (settings, mistakes) = match fs::read(&path) {
        Ok(file) => {
            log::once(format_args!("Read {}.", settings::FILE_NAME));
            Settings::read(&file)
        }
        // Notepad adds the extension, and Explorer hides it.
        Err(_) if path.with_extension("ini.txt").exists() => {
            (Settings::default(), vec![format!("{0}.txt is not read; rename it to {0}", settings::FILE_NAME)])
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Default::default(),
        Err(error) => (Settings::default(), vec![format!("{} cannot be read: {error}", settings::FILE_NAME)]),
    };
    mistakes.iter().for_each(|mistake| log::once(format_args!("warning: {mistake}")));
    settings
}

fn take_over(settings: &Settings) -> Result<(), String> {
    check(sites::CORE)?;
    let mut session = Session::start(settings)?;
    let mut patches = patch(sites::CORE)?;
    let mut take = |part: &str, sites: &[Site], is_wanted: bool, prepare: &mut dyn FnMut() -> Result<(), String>| {
        let wanted = if is_wanted { Ok(()) } else { Err(format!("{} says so", settings::FILE_NAME)) };
        let taken = wanted.and_then(|()| check(sites)).and_then(|()| prepare()).and_then(|()| patch(sites));
        match &taken {
            Ok(_) => log::once(format_args!("{part}: taken over.")),
            Err(cause) => log::once(format_args!("{part}: left to the game, because {cause}.")),
        }
        taken.map(|taken| patches.extend(taken)).is_ok()
    };
    let has_effects = take("Effects", sites::EFFECTS, settings.effects, &mut || session.load_sound_list(settings));
    let has_speech = take("Speech", sites::SPEECH, settings.speech, &mut || Ok(()));
    let has_music = take("Music", sites::MUSIC, settings.music, &mut stop_drivers_music);
    if has_music {
        match patch(sites::TRACK_SEARCH) {
            Ok(search) => patches.extend(search),
            Err(cause) => log::once(format_args!("note: each track needs an AUD of its name, because {cause}")),
        }
    }
    if !(has_effects || has_speech || has_music) {
        return Err("no part is taken over".into());
    }
    if settings.trace {
        session.start_trace();
    }
    install(session, patches);
    Ok(())
}

/// All of the sites, or none.
fn patch(sites: &[Site]) -> Result<Vec<Patch>, String> {
    check(sites)?;
    // SAFETY: they are checked, only the game's thread runs them, and each hook is its site's.
    sites.iter().filter_map(|&site| Some(unsafe { Patch::new(site, hook_for(site)?) })).collect()
}

/// A track that a mod has started this early could not be stopped later.
fn stop_drivers_music() -> Result<(), String> {
    let handle = state::music_handle();
    if handle != NONE {
        // SAFETY: the music's checked calls lead to this function.
        unsafe { call!(sites::STOP_SAMPLE, extern "thiscall" fn(usize, i32), sites::DRIVER, handle) };
        state::forget_music(handle);
    }
    Ok(())
}
