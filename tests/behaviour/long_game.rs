//! Hours of battle leave nothing behind.

use ts_sound::Repeat;

use crate::rig::*;

const INI: &str = "[General] Channels=6 \
    [GUN] Sounds=A B C; Control=RANDOM INTERRUPT; FShift=10; VShift=20 \
    [BOOM] Sounds=D NONE E; Control=ALL PREDELAY; Delay=0 300; Priority=50 \
    [ORDER] Sounds=F G; Control=SEQUENTIAL QUEUE; Limit=1 \
    [ENGINE] Sounds=A H B; Control=LOOP ATTACK DECAY; Loop=5 \
    [BIRDS] Sounds=C; Control=LOOP; Delay=100 900; Range=5";
const SOUNDS: [&str; 5] = ["GUN", "BOOM", "ORDER", "ENGINE", "BIRDS"];
const FRAME_MS: u32 = 100;
const BATTLES: u32 = 12;

/// Ends with everything finished or stopped.
fn fight(rig: &mut Rig, frames: u32) {
    let music = rig.stream("H", Repeat::Forever, group(Group::Music)).unwrap();
    for frame in 0..frames {
        let luck = rig.now_ms.wrapping_mul(0x9E37_79B9) >> 8;
        let place = at((luck % 1500) as i32, 0);
        rig.look_at((frame % 900) as i32, 0);
        for shot in 0..luck % 5 {
            match (rig.ask(SOUNDS[(luck >> (4 * shot)) as usize % 4], place), luck % 11) {
                (Ok(play), 0) => assert!(rig.stop(play, 30)),
                (Ok(play), 1) => assert!(rig.leave_loop(play)),
                _ => {}
            }
        }
        match frame % 97 {
            0..5 => rig.emit((luck % 20).into(), "BIRDS", place),
            10 => rig.save().and_then(|save| rig.restore(&save)).unwrap(),
            20 => rig.device.lose_buffers(),
            30 => _ = rig.stream("G", Repeat::Once, group(Group::Speech)).unwrap(),
            40 => rig.load(INI),
            50 | 51 => rig.set_paused(frame % 97 == 50),
            _ => {}
        }
        rig.step(FRAME_MS);
        assert!(rig.stats().voices_in_use <= 6);
        rig.heard.clear();
        rig.disk.state().opened.clear();
    }
    assert!(rig.state(music) == Playing && rig.finish(music));
    rig.set_paused(false);
    rig.clear_emitters();
    rig.run(4000);
    rig.heard.clear();
}

fn play_for(minutes: u32) {
    for mut rig in both_with(|config| config.cache_bytes(8000), INI) {
        // The pool of buffers grows to the most that were ever needed.
        (0..64).for_each(|_| _ = rig.play_image(&letter(b'A'), 0, group(Group::Speech)).unwrap());
        // The clock wraps half-way.
        rig.now_ms = (minutes * 30_000).wrapping_neg();
        let mut heaps = Vec::with_capacity(BATTLES as usize);
        for _ in 0..BATTLES {
            fight(&mut rig, minutes * 60_000 / FRAME_MS / BATTLES);
            assert_eq!((rig.stats().voices_in_use, rig.stats().live_plays, rig.disk.state().open_now), (0, 0, 0));
            assert_eq!(rig.story_after(100), "");
            rig.load(INI);
            rig.events();
            // Lost buffers leave the pool and new ones join it, so the device's memory is bounded but not flat.
            assert!(rig.device.state().rings.len() <= 64);
            heaps.push(heap_bytes() - rig.device.bytes());
        }
        assert!(heaps.iter().all(|&heap| heap <= heaps[0] + 2048), "{heaps:?}");
        for sound in SOUNDS {
            let counters = rig.counters(rig.id(sound)).unwrap();
            assert!(counters.started > minutes && counters.requested > counters.started, "{sound}: {counters:?}");
        }
    }
}

#[test]
fn ten_minutes_of_battle_leave_memory_flat_and_every_voice_free() {
    alone(16, 5, || play_for(10));
}

#[test]
#[ignore = "takes minutes: tests/suites/soak"]
fn a_day_of_battle_leaves_memory_flat_and_every_voice_free() {
    alone(16, 120, || play_for(24 * 60));
}
