//! The tests that cannot be written in C: forced panics, and counting allocations.

use std::ffi::CStr;
use std::mem::transmute_copy;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use assert_no_alloc::{AllocDisabler, assert_no_alloc, reset_violation_count, violation_count};
use ts_sound_formats::ini::IniFile;

use super::arguments::{Handle, In, Out};
use super::lifecycle::{ts_sound_create, ts_sound_destroy, ts_sound_tick};
use super::output::{ts_sound_render, ts_sound_render_s16};
use super::playback::{ts_sound_finish, ts_sound_set_volume, ts_sound_stop};
use super::plays::ts_sound_play;
use super::result::*;
use super::shared::{Gate, OutputHandle, TsSound, call_void};
use super::sounds::ts_sound_count;
use crate::engine::{Group, PlayParams};
use crate::manager::{Config, Manager};
use crate::output::{Buffer, BufferApi, BufferError, BufferFormat, BufferStatus, Cursors};
use crate::samples::SinkFormat;

#[global_allocator]
static ALLOCATOR: AllocDisabler = AllocDisabler;

/// Allocations and frees, on this thread.
fn heap_calls(work: impl FnOnce()) -> u32 {
    reset_violation_count();
    assert_no_alloc(work);
    violation_count()
}

fn out<T>(pointer: *mut T) -> Out<T> {
    // SAFETY: `Out` is transparent, and the tests pass what C would.
    unsafe { transmute_copy(&pointer) }
}

fn handle(pointer: *mut TsSound) -> Handle<TsSound> {
    // SAFETY: `Handle` is transparent, and the tests pass what C would.
    unsafe { transmute_copy(&pointer) }
}

/// 1,024 equal frames at 22,050 Hz.
fn aud() -> Vec<u8> {
    [&[0x22, 0x56, 0, 8, 0, 0, 0, 8, 0, 0, 2, 0], &[0x20; 2048][..]].concat()
}

/// A manager whose sound 0 is a short shot, and whose sound 1 is a loop with an attack and a decay.
fn manager() -> *mut TsSound {
    let ini = b"[SoundList]\n0=SHOT\n1=LOOP\n[Defaults]\nLimit=0\nFShift=20\n\
                [LOOP]\nSounds=SHOT SHOT SHOT\nControl=LOOP ATTACK DECAY";
    let mut manager = null_mut::<TsSound>();
    assert_eq!(ts_sound_create(In::NULL, out((&raw mut manager).cast())), TS_OK);
    call_void(handle(manager), |manager| {
        manager.load_ini(&[IniFile::new("test", ini)]).unwrap();
        manager.add_sample("SHOT", &aud()).unwrap();
        manager.preload_all();
    });
    manager
}

fn last_error() -> String {
    // SAFETY: it is never null, and is terminated.
    unsafe { CStr::from_ptr(ts_sound_last_error()) }.to_string_lossy().into_owned()
}

#[test]
fn the_watch_on_the_allocator_sees_an_allocation_and_a_free() {
    assert_eq!(heap_calls(|| drop(std::hint::black_box(Box::new(1)))), 2);
}

#[test]
fn rendering_neither_allocates_nor_frees_whatever_its_voices_do() {
    let manager = manager();
    call_void(handle(manager), |manager| {
        let params = PlayParams::default().group(Group::Movie);
        let sink = manager.open_sink(SinkFormat::new(44_100, 2, 16).unwrap(), params).unwrap();
        manager.write_sink(sink, &[1; 40_000]).unwrap();
    });
    let (mut floats, mut shorts, mut loudest) = ([0.0f32; 1400], [0i16; 1400], 0.0f32);
    for block in 0..200 {
        let play = ts_sound_play(handle(manager), (block % 2) as i32, (block % 9 + 1) as f32 / 9.0, 0.0);
        // The image's sample has no other owner, so it is freed when its play ends.
        call_void(handle(manager), |manager| assert!(manager.play_image(&aud(), 255, PlayParams::default()).is_ok()));
        ts_sound_set_volume(handle(manager), play.saturating_sub(2), 0.3);
        ts_sound_finish(handle(manager), play.saturating_sub(8));
        ts_sound_stop(handle(manager), play.saturating_sub(30), block % 50);
        ts_sound_tick(handle(manager), block * 30);
        let calls = heap_calls(|| {
            assert_eq!(ts_sound_render(handle(manager), out(floats.as_mut_ptr()), 700), TS_OK);
            assert_eq!(ts_sound_render_s16(handle(manager), out(shorts.as_mut_ptr()), 700), TS_OK);
        });
        assert_eq!(calls, 0, "block {block}");
        loudest = floats.into_iter().fold(loudest, f32::max);
    }
    assert!(loudest > 0.1);
    ts_sound_destroy(handle(manager));
}

#[test]
fn a_render_that_fails_gives_silence_without_allocating() {
    let mut block = [1.0f32; 8];
    assert_eq!(
        heap_calls(|| assert_eq!(ts_sound_render(handle(null_mut()), out(block.as_mut_ptr()), 4), TS_ERR_ARGUMENT)),
        0
    );
    assert_eq!((block, last_error().as_str()), ([0.0; 8], "manager is null"));
}

#[test]
fn playing_a_cached_sound_allocates_nothing_whether_it_starts_steals_or_is_refused() {
    let manager = manager();
    let mut started = 0;
    let calls = heap_calls(|| {
        // Enough to wrap the event log and the table of plays.
        for request in 0..5000 {
            let volume = [0.2, 0.2, 0.5, 1.0][request / 16 % 4];
            started += u32::from(ts_sound_play(handle(manager), 0, volume, 0.0) != 0);
            if request % 64 == 63 {
                call_void(handle(manager), |manager| manager.stop_group(Group::Effects, 0));
            }
        }
    });
    // Of each 64, the second 16 are no louder than the first.
    assert_eq!((calls, started), (0, 78 * 48 + 8));
    ts_sound_destroy(handle(manager));
}

#[test]
fn a_panic_stays_inside_and_the_manager_can_still_be_destroyed() {
    let (broken, other) = (manager(), manager());
    ts_sound_play(handle(broken), 1, 1.0, 0.0);
    assert_eq!(call_void(handle(broken), |_| panic!("on purpose")), TS_ERR_INTERNAL);
    assert_eq!(last_error(), "internal error in ts-sound: on purpose");

    let mut block = [1.0f32; 8];
    assert_eq!(ts_sound_tick(handle(broken), 0), TS_ERR_INTERNAL);
    assert_eq!((ts_sound_render(handle(broken), out(block.as_mut_ptr()), 4), block), (TS_ERR_INTERNAL, [0.0; 8]));
    assert_eq!((ts_sound_count(handle(broken)), ts_sound_count(handle(other))), (0, 2));
    assert!(heap_calls(|| ts_sound_destroy(handle(broken))) > 10, "it frees what it had");
    ts_sound_destroy(handle(other));
}

/// A host with one buffer, which only knows whether it is playing.
#[derive(Clone, Default)]
struct Host(Arc<AtomicBool>);

impl Host {
    fn set_playing(&self, playing: bool) -> Result<(), BufferError> {
        self.0.store(playing, Relaxed);
        Ok(())
    }
}

impl BufferApi for Host {
    fn create(&mut self, _: BufferFormat) -> Result<Box<dyn Buffer>, BufferError> {
        Ok(Box::new(self.clone()))
    }

    fn can_pan(&self) -> bool {
        false
    }
}

#[rustfmt::skip]
impl Buffer for Host {
    fn play(&mut self, _: bool) -> Result<(), BufferError> { self.set_playing(true) }
    fn stop(&mut self) -> Result<(), BufferError> { self.set_playing(false) }
    fn write(&mut self, _: u32, _: &[[i16; 2]]) -> Result<(), BufferError> { Ok(()) }
    fn rewind(&mut self) -> Result<(), BufferError> { Ok(()) }
    fn cursors(&mut self) -> Result<Cursors, BufferError> { Ok(Cursors { play: 0, write: 0 }) }
    fn status(&mut self) -> Result<BufferStatus, BufferError> { Ok(BufferStatus::Playing) }
    fn set_volume(&mut self, _: i32) -> Result<(), BufferError> { Ok(()) }
    fn set_pan(&mut self, _: i32) -> Result<(), BufferError> { Ok(()) }
    fn restore(&mut self) -> Result<(), BufferError> { Ok(()) }
}

#[test]
fn a_panic_stops_the_hosts_buffers() {
    let host = Host::default();
    let (mut manager, refiller) = Manager::with_buffers(Config::default(), Box::new(host.clone())).unwrap();
    manager.play_image(&aud(), 255, PlayParams::default()).unwrap();
    let mut manager = TsSound::new(manager, OutputHandle::Buffers(Gate::new(refiller)));
    assert!(host.0.load(Relaxed));
    assert_eq!(call_void(handle(&raw mut manager), |_| panic!("on purpose")), TS_ERR_INTERNAL);
    assert!(!host.0.load(Relaxed));
}
