//! The hooks. Each has the arguments and the convention of what it stands in for, and so can call that in its place.
//! A `bool` of the game's is one byte of a register whose rest is undefined.

use ts_sound::{Group, PlayParams, Urgency};

use super::boundary::{MUSIC_HANDLE, Outcome, enter, shut_down};
use crate::game::files::audio_extension;
use crate::game::shroud::Coord;
use crate::game::sites::{self, Site};
use crate::game::state::{self, NONE, call};
use crate::session::Session;
use crate::speech::Speaker;

/// The game's sound driver.
type Driver = usize;

/// The driver counts a fade in steps of its timer.
const FADE_STEP_MS: u32 = 25;

/// The call that the game was making, for when its code is back in place.
macro_rules! original {
    ($address:expr, $abi:literal($($argument:ident),*)) => {
        // SAFETY: these are the arguments that the function was to get, and the answer is its own or is ignored.
        || unsafe { call!($address, extern $abi fn($($argument: _),*) -> _ $(, $argument)*) }
    };
}

/// The hook that a site is redirected to. A site without one is only called or read.
pub fn hook_for(site: Site) -> Option<*const ()> {
    const FILE_CONSTRUCT: usize = sites::FILE_CONSTRUCT.address();
    const SPEAK: usize = sites::SPEAK.address();
    Some(match site {
        sites::SOUND_EFFECT => sound_effect as _,
        sites::VOICE_SOUND_EFFECT => voice_sound_effect as _,
        sites::STATIC_SOUND => static_sound as _,
        sites::SPEAK => speak as _,
        sites::STOP_SPEAKING => stop_speaking as _,
        sites::IS_SPEAKING => is_speaking as _,
        Site::Call(_, SPEAK) => speak_for_map as _,
        Site::Call(_, sites::PLAY_MOVIE) => play_movie as _,
        Site::Call(_, sites::SOUND_CALLBACK) => sound_callback as _,
        Site::Call(_, sites::END) => end as _,
        Site::Call(_, sites::FILE_STREAM_SAMPLE) => start_music as _,
        Site::Call(_, sites::SAMPLE_STATUS) => is_music_playing as _,
        Site::Call(_, sites::STOP_SAMPLE) => stop_music as _,
        Site::Call(_, sites::FADE_SAMPLE) => fade_music as _,
        Site::Call(_, sites::SET_HANDLE_VOLUME) => set_music_volume as _,
        Site::Call(_, FILE_CONSTRUCT) => find_track as _,
        _ => return super::objects::hook_for(site),
    })
}

/// No caller uses an effect's handle.
extern "fastcall" fn sound_effect(id: i32, unused: i32, volume: f32) -> i32 {
    enter(|session| _ = session.play_effect(id, PlayParams::default().volume(volume), None))
        .or_else(original!(sites::SOUND_EFFECT.address(), "fastcall"(id, unused, volume)));
    NONE
}

/// The voice slider's beep, at that slider's level.
extern "fastcall" fn voice_sound_effect(id: i32, unused: i32, volume: f32) -> i32 {
    enter(|session| _ = session.play_effect(id, PlayParams::default().volume(volume).group(Group::System), None))
        .or_else(original!(sites::VOICE_SOUND_EFFECT.address(), "fastcall"(id, unused, volume)));
    NONE
}

extern "fastcall" fn static_sound(id: i32, at: Option<&Coord>) -> i32 {
    // The game need not pass a coordinate with an id of -1.
    if let Some(&coord) = at.filter(|_| id != NONE) {
        enter(|session| session.play_effect_at(id, coord))
            .or_else(original!(sites::STATIC_SOUND.address(), "fastcall"(id, at)));
    }
    NONE
}

extern "fastcall" fn speak(line: i32, at_once: i32) {
    speak_for(Speaker::Game, line, at_once);
}

extern "fastcall" fn speak_for_map(line: i32, at_once: i32) {
    speak_for(Speaker::Map, line, at_once);
}

fn speak_for(speaker: Speaker, line: i32, at_once: i32) {
    let urgency = if at_once as u8 == 0 { Urgency::InTurn } else { Urgency::AtOnce };
    enter(|session| session.speak(line, urgency, speaker))
        .or_else(original!(sites::SPEAK.address(), "fastcall"(line, at_once)));
}

extern "C" fn stop_speaking() {
    enter(Session::stop_speech).or_else(original!(sites::STOP_SPEAKING.address(), "C"()));
}

extern "C" fn is_speaking() -> u8 {
    enter(|session| session.is_speaking().into()).or_else(original!(sites::IS_SPEAKING.address(), "C"())).unwrap_or(0)
}

extern "thiscall" fn start_music(driver: Driver, file: usize, volume: i32, deferred: i32) -> i32 {
    // SAFETY: the game passes a file's name.
    let name = unsafe { state::text(file) };
    enter(|session| if session.start_music(without_extension(&name), volume) { MUSIC_HANDLE } else { NONE })
        .or_else(original!(sites::FILE_STREAM_SAMPLE, "thiscall"(driver, file, volume, deferred)))
        .unwrap_or(NONE)
}

// The driver has nothing to do for a handle of ours, so none of the next four ever calls it.

/// While the session is busy, the playlist must not go on to another track.
extern "thiscall" fn is_music_playing(_: Driver, _handle: i32) -> u8 {
    enter(|session| session.is_music_playing().into()).or_else(|| 0).unwrap_or(1)
}

extern "thiscall" fn stop_music(_: Driver, _handle: i32) {
    enter(Session::stop_music);
}

extern "thiscall" fn set_music_volume(_: Driver, _handle: i32, volume: i32) {
    enter(|session| session.set_music_volume(volume));
}

extern "thiscall" fn fade_music(_: Driver, _handle: i32, steps: u32) {
    enter(|session| session.fade_music(steps.saturating_mul(FADE_STEP_MS)));
}

/// The playlist offers a track only if the file that it names here exists. So the name gets the extension that does.
extern "thiscall" fn find_track(object: usize, file: *mut u8) -> usize {
    // SAFETY: the game passes a name that it has made in a buffer of 512 bytes, from one of at most 256.
    unsafe {
        let name = std::ffi::CStr::from_ptr(file.cast()).to_str().ok().map(without_extension);
        if let Outcome::Done(Some((at, extension))) = enter(|_| Some((name?.len(), audio_extension(name?)?))) {
            file.add(at).copy_from(extension.as_ptr(), extension.len());
            file.add(at + extension.len()).write(0);
        }
        call!(sites::FILE_CONSTRUCT.address(), extern "thiscall" fn(usize, *mut u8) -> usize, object, file)
    }
}

/// Plays a full-screen movie, and returns when it is over.
extern "fastcall" fn play_movie(movie: usize, flag: i32, first: usize, second: usize) -> i32 {
    type PlayMovie = extern "fastcall" fn(usize, i32, usize, usize) -> i32;
    enter(Session::begin_movie);
    // SAFETY: it is the call that the game was making.
    let result = unsafe { call!(sites::PLAY_MOVIE, PlayMovie, movie, flag, first, second) };
    enter(Session::end_movie);
    result
}

/// The driver goes on with movies and the sounds of the menus.
extern "thiscall" fn sound_callback(driver: Driver) {
    // SAFETY: it is the call that the game was making.
    unsafe { call!(sites::SOUND_CALLBACK, extern "thiscall" fn(Driver), driver) };
    enter(|_| {});
}

extern "thiscall" fn end(driver: Driver) {
    shut_down();
    // SAFETY: it is the call that the game was making.
    unsafe { call!(sites::END, extern "thiscall" fn(Driver), driver) };
}

fn without_extension(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(name, _)| name)
}
