//! No voice starts or stops in mid-wave.

use std::f32::consts::TAU;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use ts_sound::{Manager, Repeat, SinkFormat, Worker};

use crate::rig::*;

const PEAK: f32 = 0.5;
const SWELL_FRAMES: usize = 776;

/// Two ramps of 5 ms at once, on the swell's own slope.
const STEEPEST: f32 = PEAK * (2.0 / 40.0 + 0.005);

const INI: &str = "[General] Channels=4 [CROWD] Sounds=FLAT; Control=LOOP; Limit=0; Priority=100; Volume=10 \
                   [ONCE] Sounds=SWELL SONG SWELL; Control=ALL \
                   [LOOP] Sounds=SONG SWELL; Control=LOOP DECAY; FShift=20 \
                   [RESTING] Sounds=SWELL; Control=LOOP; Delay=30";

/// It leaves 0 and comes back so slowly that any jump in what is heard is the library's.
fn swell(frame: usize) -> i16 {
    (PEAK * 16384.0 * (1.0 - (TAU * (frame % SWELL_FRAMES) as f32 / SWELL_FRAMES as f32).cos())) as i16
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Sound(&'static str),
    Emitter,
    Stream,
    Sink,
}

#[derive(Clone, Copy, Debug)]
enum Call {
    Start,
    Write(usize),
    Stop(u32),
    StopGroup(u32),
    Finish,
    Leave,
    End,
    Hold(bool),
    Pause(bool),
    Mute(bool),
    LookAway(bool),
    /// Takes every channel.
    Displace,
    /// Starts more voices than may fade at once.
    Crowd,
    /// The files can no longer be read.
    Unplug,
    /// A worker, if there is one, does a little.
    Work,
    Hear(usize),
    Run(u32),
    BeBusy(u32),
}

fn calls() -> impl Strategy<Value = Vec<Call>> {
    let fade_ms = || select(&[0, 20, 400][..]);
    let call = prop_oneof![
        4 => Just(Call::Start),
        4 => (1..900usize).prop_map(Call::Write),
        1 => fade_ms().prop_map(Call::Stop),
        1 => fade_ms().prop_map(Call::StopGroup),
        1 => select(&[Call::Finish, Call::Leave, Call::End, Call::Unplug][..]),
        1 => select(&[Call::Displace, Call::Crowd, Call::Crowd][..]),
        4 => Just(Call::Work),
        3 => prop::bool::weighted(0.4).prop_map(Call::Hold),
        3 => prop::bool::weighted(0.4).prop_map(Call::Pause),
        1 => prop::bool::weighted(0.3).prop_map(Call::Mute),
        1 => prop::bool::weighted(0.3).prop_map(Call::LookAway),
        4 => (1..130usize).prop_map(Call::Hear),
        6 => (1..150u32).prop_map(Call::Run),
        1 => select(&[900, 3300][..]).prop_map(Call::BeBusy),
    ];
    vec(call, 0..50)
}

/// One voice is watched, alone on the left. All others are on the right.
struct Game {
    rig: Rig,
    worker: Option<Worker>,
    kind: Kind,
    play: Option<PlayId>,
    written: usize,
}

impl Game {
    fn new(output: Output, kind: Kind, has_worker: bool) -> Self {
        let mut rig = on(output, INI);
        rig.disk.put("SWELL", wav(RATE, 1, (0..SWELL_FRAMES).map(swell)));
        rig.disk.put("SONG", wav(RATE, 1, (0..4 * SWELL_FRAMES).map(swell)));
        rig.refill();
        rig.look_at(0, 0);
        let worker = has_worker.then(|| rig.worker());
        Self { rig, worker, kind, play: None, written: 0 }
    }

    fn start(&mut self) {
        let (sound, rig, left) = (self.rig.id("LOOP"), &mut self.rig, volume(1.0).pan(-1.0));
        if self.play.is_some_and(|play| rig.state(play) != Gone || rig.is_sounding(play)) {
            return;
        }
        self.written = 0;
        self.play = match self.kind {
            Kind::Sound(name) => rig.ask(name, left).ok(),
            Kind::Emitter => return drop(rig.add_emitter(1, sound, at(0, 0))),
            Kind::Stream => rig.stream("SONG", Repeat::Forever, left).ok(),
            Kind::Sink => rig.open_sink(SinkFormat::new(RATE, 1, 16).unwrap(), left).ok(),
        };
    }

    fn write(&mut self, frames: usize) {
        if let (Kind::Sink, Some(sink)) = (self.kind, self.play) {
            let pcm: Vec<_> = (self.written..).take(frames).flat_map(|frame| swell(frame).to_le_bytes()).collect();
            self.written += self.rig.write_sink(sink, &pcm).unwrap().unwrap_or(0) / 2;
        }
    }

    fn make(&mut self, call: Call) {
        if let Call::Finish = call {
            self.write(SWELL_FRAMES - self.written % SWELL_FRAMES);
        }
        let (rig, right) = (&mut self.rig, volume(1.0).pan(1.0));
        match (call, self.play) {
            (Call::Start, _) => self.start(),
            (Call::Write(frames), _) => self.write(frames),
            (Call::Stop(ms), Some(play)) => _ = rig.stop(play, ms),
            (Call::Finish, Some(play)) => _ = rig.finish(play),
            (Call::Leave, Some(play)) => _ = rig.leave_loop(play),
            (Call::Hold(held), Some(play)) => _ = rig.set_play_paused(play, held),
            (Call::Stop(_) | Call::Finish | Call::Leave | Call::Hold(_), None) => {}
            (Call::StopGroup(ms), _) => {
                [Group::Effects, Group::Speech].into_iter().for_each(|it| rig.stop_group(it, ms))
            }
            (Call::Pause(paused), _) => rig.set_paused(paused),
            // On host buffers, it is the host that changes a volume, and a fade that goes tick by tick is such a change.
            (Call::End, Some(play)) if rig.mixer.is_some() => _ = rig.end(play),
            (Call::Mute(muted), _) if rig.mixer.is_some() => rig.set_master_level(f32::from(!muted), 0),
            (Call::Mute(_) | Call::End, _) => {}
            (Call::LookAway(away), _) => rig.look_at(if away { 9000 } else { 0 }, 0),
            (Call::Displace, _) => (0..4).for_each(|_| _ = rig.ask("CROWD", right)),
            (Call::Crowd, _) => (0..33).for_each(|_| _ = rig.ask("CROWD", right.group(Group::Speech))),
            (Call::Unplug, _) => rig.disk.state().unplugged = true,
            (Call::Work, _) => _ = self.worker.as_ref().map(|worker| worker.work(Duration::ZERO)),
            (Call::Hear(frames), _) => rig.hear_frames(frames),
            (Call::Run(ms), _) => rig.run(ms),
            (Call::BeBusy(ms), _) => rig.be_busy(ms),
        }
    }
}

fn drop_the_manager(rig: &mut Rig) {
    **rig = Manager::with_mixer(Config::default()).unwrap().0;
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_that_the_game_does_makes_a_click(calls in calls(), has_worker: bool) {
        let sounds = ["ONCE", "LOOP", "RESTING"].map(Kind::Sound);
        for kind in sounds.into_iter().chain([Kind::Emitter, Kind::Stream, Kind::Sink]) {
            for output in [Output::Mixer, Output::Buffers] {
                let mut game = Game::new(output, kind, has_worker);
                [Call::Start].iter().chain(&calls).for_each(|&call| game.make(call));
                // Host buffers are released with their manager, and there is no time for a ramp.
                if output == Output::Mixer {
                    drop_the_manager(&mut game.rig);
                }
                game.rig.hear(30);
                let click = game.rig.heard.windows(2).position(|pair| (pair[0][0] - pair[1][0]).abs() > STEEPEST);
                assert_eq!(click.map(|at| (at, &game.rig.heard[at..at + 2])), None, "{kind:?}");
            }
        }
    }
}

#[test]
fn a_mixer_falls_silent_within_five_ms_of_losing_its_manager() {
    let mut rig = on(Output::Mixer, "[S] Control=LOOP");
    rig.start("S");
    rig.run(100);
    rig.start("S");
    drop_the_manager(&mut rig);
    rig.hear(2000);
    crate::control::assert_fades(&rig, 100, 5);
}

#[test]
fn a_voice_past_the_thirty_two_that_may_fade_takes_five_ms() {
    for mut rig in both("[S] Limit=0") {
        (0..32).for_each(|_| _ = rig.start_with("S", group(Group::Speech).volume(0.0001)));
        rig.run(10);
        let play = rig.start("S");
        rig.run(100);
        rig.stop_group(Group::Speech, 500);
        rig.stop(play, 60_000);
        rig.run(600);
        rig.heard.iter_mut().flatten().filter(|value| **value < 1e-5).for_each(|value| *value = 0.0);
        crate::control::assert_fades(&rig, 110, 5);
    }
}

#[test]
fn a_pause_with_no_tick_or_refill_stays_silent_wherever_the_buffer_wraps() {
    for ms in 980..=1001 {
        let mut rig = on(Output::Buffers, "[S] Control=LOOP");
        rig.start("S");
        rig.run(ms);
        rig.set_paused(true);
        rig.hear(3000);
        assert!(rig.sounded_frames() <= (ms + LEAD_MS + 5) as usize * FRAMES_PER_MS, "after {ms} ms");
    }
}

#[test]
fn a_sink_that_is_written_just_in_time_gives_exactly_its_frames() {
    for mut rig in both("") {
        let sink = rig.open_sink(SinkFormat::new(RATE, 1, 16).unwrap(), group(Group::Movie)).unwrap();
        let pcm = letter(b'A').split_off(44);
        rig.write_sink(sink, &pcm[..4]).unwrap();
        for piece in pcm[4..].chunks(2 * 19) {
            rig.write_sink(sink, piece).unwrap();
            rig.hear_frames(19);
        }
        rig.finish(sink);
        rig.run(50);
        rig.heard = rig.heard[rig.lead_ms() as usize * FRAMES_PER_MS..].to_vec();
        assert_eq!(rig.story(), "A");
    }
}

#[test]
fn a_voice_that_outruns_the_decoding_keeps_time_and_ramps_around_the_hole() {
    let song: Vec<i16> = (0..4 * RATE).map(|frame| 8000 + (frame / 8) as i16).collect();
    let mut rig = on(Output::Mixer, "[S]");
    rig.disk.put("S", wav(RATE, 1, song.iter().copied()));
    let worker = rig.worker();
    let catch_up = || while worker.work(Duration::ZERO) {};
    catch_up();
    let play = rig.start("S");
    // Neither the game thread nor the worker runs.
    rig.hear(3000);
    catch_up();
    rig.run(999);
    assert_eq!(rig.state(play), Playing);
    rig.run(1);
    assert_eq!(rig.state(play), Gone);
    let heard = rig.left();
    let ms = |from: usize, to: usize| from * FRAMES_PER_MS..to * FRAMES_PER_MS;
    assert!([ms(0, 144), ms(3005, 4000)].into_iter().all(|part| heard[part.clone()] == song[part]));
    assert!(heard[ms(2500, 3000)].iter().all(|&value| value == 0));
    assert!(heard.windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 12_000 / 40));
}
