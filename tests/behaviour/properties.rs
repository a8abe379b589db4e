//! What holds whatever the game does.

use std::collections::{HashMap, HashSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::rig::*;

const SOUNDS: usize = 4;

#[derive(Clone, Copy, Debug)]
enum Call {
    Play(usize, PlayParams),
    Emit(u64, usize, i32),
    /// The numbers of plays count back from the latest.
    Stop(usize, u32),
    Finish(usize),
    Leave(usize),
    Volume(usize, f32),
    Hold(usize, bool),
    Pause(bool),
    Duck(f32, u32),
    Look(i32),
    Channels(usize),
    Reload,
    Hear(u32),
    Step(u32),
    Stall(u32),
}

fn calls() -> impl Strategy<Value = Vec<Call>> {
    let (sound, play, level, x) = (0..SOUNDS, 0..6usize, select(&[0.0, 0.5, 0.9, 0.95, 1.0f32][..]), -2000..2000);
    let groups = select(&[Group::Effects, Group::Effects, Group::System, Group::Speech][..]);
    let params = (level.clone(), groups, prop::option::of(x.clone()))
        .prop_map(|(level, group, x)| x.map_or(volume(level), |x| at(x, 0).volume(level)).group(group));
    let call = prop_oneof![
        14 => (sound.clone(), params).prop_map(|(sound, params)| Call::Play(sound, params)),
        2 => (0..3u64, sound, x.clone()).prop_map(|(key, sound, x)| Call::Emit(key, sound, x)),
        1 => (play.clone(), 0..200u32).prop_map(|(play, ms)| Call::Stop(play, ms)),
        2 => play.clone().prop_map(Call::Finish),
        1 => play.clone().prop_map(Call::Leave),
        1 => (play.clone(), level.clone()).prop_map(|(play, level)| Call::Volume(play, level)),
        1 => (play, any::<bool>()).prop_map(|(play, paused)| Call::Hold(play, paused)),
        1 => prop::bool::weighted(0.3).prop_map(Call::Pause),
        1 => (level, 0..200u32).prop_map(|(level, ms)| Call::Duck(level, ms)),
        2 => x.prop_map(Call::Look),
        1 => (4..7usize).prop_map(Call::Channels),
        1 => Just(Call::Reload),
        2 => (1..100u32).prop_map(Call::Hear),
        8 => (1..200u32).prop_map(Call::Step),
        1 => (0..900u32).prop_map(Call::Stall),
    ];
    vec(call, 0..80)
}

fn inis() -> impl Strategy<Value = String> {
    let flags = &["LOOP", "RANDOM", "SEQUENTIAL", "ALL", "PREDELAY", "INTERRUPT", "ATTACK", "DECAY", "QUEUE"][..];
    let samples = vec(select(&["A", "B", "ODD", "TINY", "NONE"][..]), 1..5);
    let keys = (samples, subsequence(flags, 0..6), 0..3, 0..4, 0..3, select(&[0, 0, 150][..]), select(&[0, 30][..]));
    let keys = keys.prop_map(|(samples, flags, priority, limit, cycles, delay, shift)| {
        let (samples, flags) = (samples.join(" "), flags.join(" "));
        format!(
            "Sounds={samples}; Control={flags}; Priority={priority}; Limit={limit}; Loop={cycles}; Delay=0 {delay}; \
             FShift={shift}; VShift={shift}"
        )
    });
    vec(keys, SOUNDS).prop_map(|sounds| {
        let sections = sounds.iter().enumerate().map(|(sound, keys)| format!("[S{sound}] {keys} "));
        format!("[General] Channels=4 {}", String::from_iter(sections))
    })
}

struct Game {
    rig: Rig,
    ini: String,
    plays: Vec<PlayId>,
    block_frames: usize,
}

impl Game {
    fn new(output: Output, ini: &str) -> Self {
        let rig = on(output, ini);
        rig.disk.put("ODD", wav(22_050, 2, (0..2002).map(|at| 3000 + at)));
        rig.disk.put("TINY", wav(48_000, 1, [2000; 2]));
        Self { rig, ini: ini.into(), plays: Vec::new(), block_frames: usize::MAX }
    }

    fn make(&mut self, call: Call) {
        let rig = &mut self.rig;
        let play = |back: usize| self.plays.iter().rev().nth(back).copied();
        let hear = |rig: &mut Rig, ms: u32| {
            let frames = ms as usize * FRAMES_PER_MS;
            (0..frames).step_by(self.block_frames).for_each(|at| rig.hear_frames((frames - at).min(self.block_frames)));
        };
        match call {
            Call::Play(sound, params) => self.plays.extend(rig.ask(&format!("S{sound}"), params)),
            Call::Emit(key, sound, x) => _ = rig.add_emitter(key, SoundId::new(sound as u16), at(x, 0)),
            Call::Stop(back, ms) => _ = play(back).map(|play| rig.stop(play, ms)),
            Call::Finish(back) => _ = play(back).map(|play| rig.finish(play)),
            Call::Leave(back) => _ = play(back).map(|play| rig.leave_loop(play)),
            Call::Volume(back, level) => _ = play(back).map(|play| rig.set_volume(play, level)),
            Call::Hold(back, paused) => _ = play(back).map(|play| rig.set_play_paused(play, paused)),
            Call::Pause(paused) => rig.set_paused(paused),
            Call::Duck(level, ms) => rig.set_duck(Group::Effects, level, ms),
            Call::Look(x) => rig.look_at(x, 0),
            Call::Channels(channels) => rig.set_channels(Some(channels)),
            Call::Reload => rig.load(&self.ini),
            Call::Hear(ms) => {
                hear(rig, ms);
                rig.refill();
            }
            Call::Step(ms) => {
                hear(rig, ms);
                rig.tick_after(ms);
            }
            Call::Stall(ms) => rig.tick_after(ms),
        }
    }

    /// Gives every play an end, and the time to reach it.
    fn wind_down(&mut self) {
        self.rig.set_paused(false);
        self.rig.clear_emitters();
        for &play in &self.plays {
            self.rig.set_play_paused(play, false);
            if self.rig.sound_of(play).is_some_and(|sound| self.rig.sound(sound).unwrap().loop_count == 0) {
                self.rig.finish(play);
            }
        }
        (0..24).for_each(|_| self.rig.step(250));
    }
}

/// What the event log has said so far.
#[derive(Default)]
struct Ledger {
    begun: HashMap<PlayId, SoundId>,
    over: HashSet<PlayId>,
}

impl Ledger {
    fn check(&mut self, rig: &mut Rig) {
        for Event { kind, subject, .. } in rig.events() {
            assert!(!self.over.contains(&subject.play), "{kind:?} after the end of {subject}");
            match kind {
                EventKind::Started => {
                    assert_eq!(self.begun.insert(subject.play, subject.sound.unwrap()), None);
                    let copies = self.begun.values().filter(|&&sound| Some(sound) == subject.sound).count();
                    assert!(subject.definition.limit == 0 || copies <= subject.definition.limit as usize);
                }
                EventKind::Refused | EventKind::Displaced | EventKind::Dropped | EventKind::Ended => {
                    self.begun.remove(&subject.play);
                    self.over.insert(subject.play);
                }
                _ => {}
            }
        }
        assert!(self.over.iter().all(|&play| rig.state(play) == Gone));
        assert!(self.begun.keys().all(|&play| matches!(rig.state(play), Playing | Resting)));
        assert!(rig.stats().voices_in_use <= rig.stats().channels);
        let requests: u32 = (0..SOUNDS as u16).map(|id| rig.counters(SoundId::new(id)).unwrap().requested).sum();
        assert_eq!(requests as usize, self.over.len() + rig.stats().live_plays);
    }
}

/// A play in the model of admission. Its loudness is in whole percent, so that comparisons are exact.
#[derive(Clone, Copy, Debug)]
struct Claim {
    sound: usize,
    loudness: u32,
    is_effect: bool,
}

/// Each sound's `Priority`, `Limit` and `INTERRUPT`.
type Rules = [(u8, usize, bool); SOUNDS];

/// Admission to four channels, as plainly as it can be put. `live` is oldest first, and loses those that give way.
fn admit(rules: &Rules, live: &mut Vec<(PlayId, Claim)>, new: Claim) -> Result<(), Reason> {
    let (priority, limit, interrupts) = rules[new.sound];
    let copies: Vec<_> = live.iter().copied().filter(|(_, it)| it.sound == new.sound).collect();
    if limit > 0 && copies.len() >= limit {
        let (play, copy) = *copies.iter().min_by_key(|(_, it)| it.loudness).unwrap();
        let is_alike = 100 * copy.loudness.abs_diff(new.loudness) <= new.loudness;
        if if is_alike { !interrupts } else { copy.loudness > new.loudness } {
            return Err(Reason::Limit);
        }
        live.retain(|it| it.0 != play);
    }
    let mut holders: Vec<_> = live.iter().copied().filter(|(_, it)| it.is_effect).collect();
    if new.is_effect && holders.len() == 4 {
        let (lowest, quietest) = holders.iter().map(|(_, it)| (rules[it.sound].0, it.loudness)).min().unwrap();
        holders.retain(|(_, it)| rules[it.sound].0 == lowest && 10 * quietest >= 9 * it.loudness);
        let (play, candidate) = holders[0];
        if priority < lowest || priority == lowest && 10 * candidate.loudness >= 9 * new.loudness {
            return Err(Reason::Priority);
        }
        live.retain(|it| it.0 != play);
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn limits_hold_and_each_request_ends_once_and_for_good(ini in inis(), calls in calls(), lose_every in 1..80usize) {
        for output in [Output::Mixer, Output::Buffers] {
            let (mut game, mut ledger) = (Game::new(output, &ini), Ledger::default());
            for (index, &call) in calls.iter().enumerate() {
                if index % lose_every == 0 {
                    game.rig.device.lose_buffers();
                }
                game.make(call);
                ledger.check(&mut game.rig);
            }
            game.wind_down();
            ledger.check(&mut game.rig);
            assert_eq!(game.rig.stats().live_plays, 0);
            // No sample goes below 0, but NaN fails this, and so does the garbage in a buffer.
            assert!(game.rig.heard.iter().all(|frame| (-0.05..9.0).contains(&frame[0]) && frame[1].is_finite()));
        }
    }

    #[test]
    fn both_outputs_decide_alike(ini in inis(), calls in calls()) {
        let mut games = [Output::Mixer, Output::Buffers].map(|output| Game::new(output, &ini));
        // With a lead, a finish near the end of a cycle rightly comes too late for it.
        games[1].rig.device.state().has_no_lead = true;
        for call in calls {
            let [mixer, buffers] = games.each_mut().map(|game| {
                game.make(call);
                if let Call::Finish(_) = call {
                    // Only its audio thread can tell the mixer that a cycle had no frame left.
                    game.make(Call::Hear(1));
                }
                let mut sentences: Vec<_> = game.rig.events().iter().map(Event::to_string).collect();
                sentences.sort();
                sentences
            });
            assert_eq!(mixer, buffers, "at {call:?}");
        }
    }

    #[test]
    fn the_mix_does_not_depend_on_the_block_size(ini in inis(), calls in calls(), block_frames in 1..600usize) {
        let [whole, in_blocks] = [usize::MAX, block_frames].map(|block_frames| {
            let mut game = Game { block_frames, ..Game::new(Output::Mixer, &ini) };
            calls.iter().for_each(|&call| game.make(call));
            std::mem::take(&mut game.rig.heard)
        });
        assert!(whole.as_flattened().iter().zip(in_blocks.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-6));
    }

    #[test]
    fn admission_agrees_with_a_plain_model(
        rules in prop::array::uniform4((0..3u8, 0..4usize, any::<bool>())),
        requests in vec((0..SOUNDS, select(&[63, 70, 72, 80, 81, 89, 90, 98, 99, 100][..]), 0..5), 0..40),
    ) {
        let sections = rules.iter().enumerate().map(|(sound, &(priority, limit, interrupts))| {
            let control = if interrupts { "INTERRUPT" } else { "NORMAL" };
            format!("[S{sound}] Sounds=A; Priority={priority}; Limit={limit}; Control={control} ")
        });
        for mut rig in both(&format!("[General] Channels=4 {}", String::from_iter(sections))) {
            let mut live = Vec::new();
            for &(sound, loudness, kind) in &requests {
                let claim = Claim { sound, loudness, is_effect: kind > 0 };
                let params = group(if claim.is_effect { Group::Effects } else { Group::Speech });
                let answer = rig.ask(&format!("S{sound}"), params.volume(loudness as f32 / 100.0));
                assert_eq!(answer.err(), admit(&rules, &mut live, claim).err());
                live.extend(answer.map(|play| (play, claim)));
                assert!(live.len() == rig.stats().live_plays && live.iter().all(|it| rig.state(it.0) == Playing));
            }
        }
    }
}
