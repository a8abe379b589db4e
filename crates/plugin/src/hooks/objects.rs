//! The hooks for object sounds and saved games. Each one always lets the game's own function run.

use super::boundary::enter;
use crate::game::objects::{Ini, SoundAction, Type};
use crate::game::sites::{self, Site};
use crate::game::state::call;
use crate::game::storage::Storage;
use crate::session::Session;

pub fn hook_for(site: Site) -> Option<*const ()> {
    Some(match site {
        Site::Call(_, sites::RUN_LOGIC) => run_logic as _,
        Site::Call(_, sites::READ_TYPE) => read_type as _,
        Site::Call(_, sites::RUN_ACTION) => run_action as _,
        Site::Jump(_, sites::ENABLE_EVA) => end_clearing as _,
        Site::Call(_, sites::WRITE_SAVE_HEADER) => write_save_header as _,
        Site::Call(_, sites::READ_SAVE_HEADER) => read_save_header as _,
        Site::Call(_, sites::FINISH_LOADING) => finish_loading as _,
        _ => return None,
    })
}

/// One frame of the simulation. A tick is no time to scan, since ticks also come in mid-frame and while loading.
extern "thiscall" fn run_logic(logic: usize) {
    // SAFETY: it is the call that the game was making.
    unsafe { call!(sites::RUN_LOGIC, extern "thiscall" fn(usize), logic) };
    enter(Session::scan_objects);
}

/// The game calls it for each type in each INI file that it reads, the map included.
extern "thiscall" fn read_type(object_type: Type, ini: Ini) -> u8 {
    // SAFETY: it is the call that the game was making.
    let result = unsafe { call!(sites::READ_TYPE, extern "thiscall" fn(Type, Ini) -> u8, object_type, ini) };
    enter(|session| session.read_type(object_type, ini));
    result
}

/// No action may be skipped, because some draw from the simulation's random generator.
extern "thiscall" fn run_action(action: usize, house: usize, object: usize, trigger: usize, cell: usize) -> u8 {
    type RunAction = extern "thiscall" fn(usize, usize, usize, usize, usize) -> u8;
    // SAFETY: it is the call that the game was making.
    let run = || unsafe { call!(sites::RUN_ACTION, RunAction, action, house, object, trigger, cell) };
    // SAFETY: the game passes a trigger action.
    let Some(sound_action) = (unsafe { SoundAction::read(action) }) else { return run() };
    enter(|session| session.begin_action(sound_action, trigger));
    let result = run();
    enter(Session::end_action);
    result
}

/// The last step of clearing a scenario.
extern "fastcall" fn end_clearing(is_enabled: i32) {
    enter(Session::clear_scenario);
    // SAFETY: it is the function that the game was jumping to.
    unsafe { call!(sites::ENABLE_EVA, extern "fastcall" fn(i32), is_enabled) };
}

extern "thiscall" fn write_save_header(header: usize, storage: Storage) -> i32 {
    enter(|session| session.save(storage));
    // SAFETY: it is the call that the game was making.
    unsafe { call!(sites::WRITE_SAVE_HEADER, extern "thiscall" fn(usize, Storage) -> i32, header, storage) }
}

extern "thiscall" fn read_save_header(header: usize, storage: Storage) -> i32 {
    enter(|session| session.begin_loading(storage));
    // SAFETY: it is the call that the game was making.
    unsafe { call!(sites::READ_SAVE_HEADER, extern "thiscall" fn(usize, Storage) -> i32, header, storage) }
}

extern "C" fn finish_loading() {
    // SAFETY: it is the call that the game was making.
    unsafe { call!(sites::FINISH_LOADING, extern "C" fn()) };
    enter(Session::finish_loading);
}
