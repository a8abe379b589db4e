//! The player on simulated devices. The mix counts its frames, so the listener hears any frame that is out of place.

use std::cell::RefCell;
use std::rc::Rc;

use super::player::{Device, Player, System};
use super::ring::{Cursors, FRAMES};
use super::{Frame, Frames, frames_in, ms_in};

const POLL_MS: i64 = 2;

/// How many milliseconds of audio a device has taken, at a time in milliseconds since it was opened.
type Consumption = Rc<dyn Fn(i64) -> i64>;

fn in_steps_of(step: i64) -> Consumption {
    Rc::new(move |ms| ms / step * step)
}

/// Every `period`, the device takes 400 ms at once, and then nothing until it has played that.
fn with_bursts_every(period: i64) -> Consumption {
    Rc::new(move |ms| if ms > period && ms % period < 400 { ms / period * period + 400 } else { ms / 10 * 10 })
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Working,
    Failing,
    Frozen,
}

struct World {
    ms: i64,
    consumption: Consumption,
    /// How far the play cursor trails the frames that the device has taken.
    cursor_gap: Frames,
    buffer: Vec<Frame>,
    opened_at: i64,
    taken: Frames,
    state: State,
    has_default_device: bool,
    has_focus: bool,
    mixed: i32,
    last_heard: i32,
    /// The times at which a frame was not the next of the mix.
    gaps: Vec<i64>,
    echoes: u32,
    log: Vec<String>,
}

#[derive(Clone)]
struct Shared(Rc<RefCell<World>>);

impl World {
    fn take_audio(&mut self) {
        let due = frames_in((self.consumption)(self.ms - self.opened_at));
        while self.state == State::Working && self.taken < due {
            let [low, high] = self.buffer[(self.taken % FRAMES) as usize];
            let heard = i32::from(high) << 15 | i32::from(low);
            if heard != self.last_heard + 1 && self.gaps.last() != Some(&self.ms) {
                self.gaps.push(self.ms);
            }
            self.echoes += u32::from(heard != 0 && heard <= self.last_heard);
            self.last_heard = self.last_heard.max(heard);
            self.taken += 1;
        }
    }
}

impl Device for Shared {
    type Error = &'static str;

    fn cursors(&mut self) -> Result<Cursors, Self::Error> {
        let world = self.0.borrow();
        let cursors =
            Cursors { play: (world.taken - world.cursor_gap).rem_euclid(FRAMES), write: world.taken % FRAMES };
        if world.state == State::Failing { Err("it is unplugged") } else { Ok(cursors) }
    }

    fn write(&mut self, offset: Frames, frames: &[Frame]) -> Result<(), Self::Error> {
        let world = &mut *self.0.borrow_mut();
        let room = FRAMES - world.cursor_gap - (offset - world.taken).rem_euclid(FRAMES);
        assert!(frames.len() as Frames <= room, "a write between the cursors");
        for (position, frame) in (offset..).zip(frames) {
            world.buffer[(position % FRAMES) as usize] = *frame;
        }
        Ok(())
    }
}

impl System for Shared {
    type Device = Self;

    fn open_default_device(&mut self) -> Option<Self> {
        let world = &mut *self.0.borrow_mut();
        if !world.has_default_device {
            return None;
        }
        world.buffer.fill([0; 2]);
        world.opened_at = world.ms;
        world.taken = 0;
        world.state = State::Working;
        Some(self.clone())
    }

    fn has_focus(&self) -> bool {
        self.0.borrow().has_focus
    }

    fn render(&mut self, frames: &mut [Frame]) {
        let world = &mut *self.0.borrow_mut();
        for frame in frames {
            world.mixed += 1;
            *frame = [(world.mixed & 0x7FFF) as i16, (world.mixed >> 15) as i16];
        }
    }

    fn log(&mut self, line: String) {
        self.0.borrow_mut().log.push(line);
    }
}

struct Rig {
    shared: Shared,
    player: Player<Shared>,
}

impl Rig {
    fn new(consumption: Consumption) -> Self {
        let shared = Shared(Rc::new(RefCell::new(World {
            ms: 0,
            consumption,
            cursor_gap: frames_in(30),
            buffer: vec![[0; 2]; FRAMES as usize],
            opened_at: 0,
            taken: 0,
            state: State::Working,
            has_default_device: true,
            has_focus: true,
            mixed: 0,
            last_heard: 0,
            gaps: Vec::new(),
            echoes: 0,
            log: Vec::new(),
        })));
        Self { player: Player::new(shared.clone(), shared.clone(), 0), shared }
    }

    fn world(&self) -> std::cell::RefMut<'_, World> {
        self.shared.0.borrow_mut()
    }

    /// Time passes with no poll.
    fn stall(&mut self, ms: i64) {
        let mut world = self.world();
        world.ms += ms;
        world.take_audio();
    }

    fn run(&mut self, ms: i64) {
        for _ in 0..ms / POLL_MS {
            let now = frames_in(self.world().ms);
            self.player.poll(now);
            self.stall(POLL_MS);
        }
    }

    fn gaps_in(&mut self, ms: i64) -> Vec<i64> {
        self.world().gaps.clear();
        self.run(ms);
        self.world().gaps.clone()
    }

    /// The longest that a new sound waits behind the queued mix, over one second. The game's driver has no such wait.
    fn delay_ms(&mut self) -> i64 {
        let mut longest = 0;
        for _ in 0..1000 / POLL_MS {
            self.run(POLL_MS);
            let world = self.world();
            longest = longest.max(world.mixed - world.last_heard);
        }
        ms_in(longest.into())
    }
}

const NO_GAPS: [i64; 0] = [];

#[test]
fn an_ordinary_device_has_no_gap_and_delays_a_sound_by_under_20_ms() {
    let mut rig = Rig::new(in_steps_of(10));
    assert_eq!(rig.gaps_in(10_000), NO_GAPS);
    assert!(rig.delay_ms() < 20);
}

#[test]
fn a_cursor_that_moves_in_large_steps_leaves_no_gap() {
    for step in [50, 200, 400] {
        let mut rig = Rig::new(in_steps_of(step));
        assert_eq!(rig.gaps_in(60_000), NO_GAPS, "steps of {step} ms");
        assert!(rig.delay_ms() <= step + 10);
    }
}

#[test]
fn a_device_that_takes_400_ms_at_once_settles() {
    for (period, settling) in [(1000, 10_000), (2500, 30_000), (10_000, 80_000)] {
        let mut rig = Rig::new(with_bursts_every(period));
        assert_ne!(rig.gaps_in(settling), NO_GAPS);
        assert_eq!(rig.gaps_in(120_000), NO_GAPS, "a burst every {period} ms");
    }
}

#[test]
fn a_minimum_lead_holds_from_the_start_and_never_shrinks() {
    let mut rig = Rig::new(with_bursts_every(10_000));
    rig.player = Player::new(rig.shared.clone(), rig.shared.clone(), 420);
    assert_eq!(rig.gaps_in(60_000), NO_GAPS);
}

#[test]
fn a_write_cursor_400_ms_ahead_of_the_play_cursor_is_respected() {
    let mut rig = Rig::new(in_steps_of(200));
    rig.world().cursor_gap = frames_in(400);
    assert_eq!(rig.gaps_in(20_000), NO_GAPS);
}

#[test]
fn a_device_clock_that_drifts_leaves_no_gap_and_adds_no_delay() {
    for per_thousand in [998, 1002] {
        let mut rig = Rig::new(Rc::new(move |ms| ms * per_thousand / 1000 / 10 * 10));
        assert_eq!(rig.gaps_in(60_000), NO_GAPS);
        assert!(rig.delay_ms() <= 20);
    }
}

#[test]
fn a_cursor_that_steps_back_loses_nothing() {
    let mut rig = Rig::new(in_steps_of(10));
    for gap_ms in [30, 50, 30, 70, 30] {
        rig.world().cursor_gap = frames_in(gap_ms);
        assert_eq!(rig.gaps_in(1000), NO_GAPS);
    }
}

#[test]
fn one_stall_leaves_silence_and_no_lasting_delay() {
    let mut rig = Rig::new(in_steps_of(10));
    rig.run(5000);
    rig.stall(1500);
    rig.run(POLL_MS);
    assert!(rig.delay_ms() < 60);
    assert_eq!(rig.gaps_in(15_000), NO_GAPS);
    assert!(rig.delay_ms() < 20);
    assert_eq!(rig.world().echoes, 0);
    assert!(rig.player.summary().ends_with("Underruns: 1."));
}

#[test]
fn a_device_that_fails_or_freezes_is_replaced_within_two_seconds() {
    for (state, cause) in [(State::Failing, "it is unplugged"), (State::Frozen, "it has stopped playing")] {
        let mut rig = Rig::new(in_steps_of(10));
        rig.run(1000);
        rig.world().state = state;
        rig.run(2000);
        let before = rig.world().last_heard;
        assert_eq!(rig.gaps_in(1000), NO_GAPS);
        let world = rig.world();
        assert_eq!(ms_in((world.last_heard - before).into()), 1000);
        assert!(matches!(&world.log[..], [lost, back] if lost.contains(cause) && back.contains("Sound is back")));
    }
}

#[test]
fn with_no_device_the_mix_keeps_time_until_one_is_plugged_in() {
    let mut rig = Rig::new(in_steps_of(10));
    rig.world().state = State::Failing;
    rig.world().has_default_device = false;
    rig.run(1000);
    let before = rig.world().mixed;
    rig.run(10_000);
    assert_eq!(ms_in((rig.world().mixed - before).into()), 10_000);
    assert_eq!(rig.world().log.len(), 1);

    rig.world().has_default_device = true;
    rig.run(2000);
    assert_eq!(rig.gaps_in(1000), NO_GAPS);
    assert_eq!(rig.world().log.len(), 2);
}

#[test]
fn a_device_that_was_suspended_with_the_process_is_kept() {
    let mut rig = Rig::new(Rc::new(|ms| if ms < 1000 { ms } else { (ms - 60_010).max(1000) }));
    rig.run(1000);
    rig.stall(60_000);
    rig.run(2000);
    assert!(rig.world().log.is_empty());
}

#[test]
fn a_device_that_is_slow_to_wake_is_kept() {
    let mut rig = Rig::new(Rc::new(|ms| (ms - 3000).max(0) / 10 * 10));
    assert_eq!(rig.gaps_in(10_000), NO_GAPS);
    assert!(rig.delay_ms() < 20 && rig.world().log.is_empty());
}

#[test]
fn a_buffer_that_is_lost_while_another_program_has_the_focus_is_kept() {
    let mut rig = Rig::new(in_steps_of(10));
    rig.run(1000);
    rig.world().has_focus = false;
    rig.world().state = State::Failing;
    let before = rig.world().mixed;
    rig.run(10_000);
    assert_eq!(rig.world().mixed, before);

    rig.world().has_focus = true;
    rig.world().state = State::Working;
    rig.run(1000);
    assert_eq!(rig.gaps_in(1000), NO_GAPS);
    assert!(rig.world().log.is_empty());
}
