//! Only a winner's samples are decoded, and only what a change of sources touches is read again.

use crate::rig::*;

const SECOND_BYTES: usize = 2 * RATE as usize;

fn opened(rig: &Rig) -> Vec<String> {
    std::mem::take(&mut rig.disk.state().opened)
}

#[test]
fn a_request_that_cannot_be_heard_opens_no_file() {
    for mut rig in both("[S]") {
        rig.look_at(0, 0);
        assert_eq!(
            [at(9000, 0), volume(0.0)].map(|params| rig.ask("S", params)),
            [Err(Reason::OutOfRange), Err(Reason::Inaudible)]
        );
        assert_eq!(opened(&rig), [""; 0]);
    }
}

#[test]
fn of_many_samples_only_the_one_that_is_heard_is_opened() {
    for mut rig in both("[S] Sounds=A B C D E F G H; Control=RANDOM") {
        let heard = rig.story_of("S");
        assert_eq!(opened(&rig), [heard]);
    }
}

#[test]
fn a_loser_is_looked_at_once_and_takes_no_room_in_the_cache() {
    for mut rig in both("[General] Channels=4 [S] Limit=0; Priority=50 [LOW]") {
        rig.start_all("S", &[1.0; 4]);
        assert_eq!([(); 3].map(|()| rig.refusal("LOW")), [Some(Reason::Priority); 3]);
        assert_eq!((opened(&rig), rig.stats().cache_bytes), (vec!["S".into(), "LOW".into()], SECOND_BYTES));
        assert_eq!(rig.disk.state().open_now, 0);
    }
}

#[test]
fn more_emitters_than_voices_settle_and_then_open_no_file_and_log_nothing() {
    let sounds: String = (0..20).map(|number| format!("[S{number}] ")).collect();
    for mut rig in both_with(|config| config.cache_bytes(SECOND_BYTES), &format!("[Defaults] Control=LOOP {sounds}")) {
        rig.look_at(0, 0);
        (0..20).for_each(|key| rig.emit(key, &format!("S{key}"), at(0, 0)));
        assert_eq!((opened(&rig).len(), rig.events().len()), (20, 20));
        for _ in 0..100 {
            rig.run(20);
            rig.look_at(0, 0);
        }
        assert_eq!((opened(&rig), rig.events(), rig.stats().voices_in_use), (vec![], vec![], 16));
        let counters = rig.counters(rig.id("S19")).unwrap();
        assert_eq!((counters.requested, counters.refused), (1, 1));

        rig.remove_emitter(0);
        rig.run(250);
        rig.look_at(0, 0);
        assert_eq!(rig.outcome(), (EventKind::Started, None));
    }
}

#[test]
fn emitters_that_lose_after_a_predelay_settle_too() {
    let sounds: String = (0..20).map(|number| format!("[S{number}] ")).collect();
    let ini = format!(
        "[Defaults] Control=LOOP PREDELAY; Delay=40 [BED] Control=LOOP; Delay=0; Limit=0; Priority=50 {sounds}"
    );
    for mut rig in both_with(|config| config.cache_bytes(SECOND_BYTES), &ini) {
        let run_frames = |rig: &mut Rig, frames| {
            for _ in 0..frames {
                rig.look_at(0, 0);
                rig.run(20);
            }
        };
        let bed = rig.start_all("BED", &[1.0; 16]);
        (0..20).for_each(|key| rig.emit(key, &format!("S{key}"), at(0, 0)));
        run_frames(&mut rig, 5);
        assert_eq!((opened(&rig).len(), rig.losses().len()), (21, 20));
        run_frames(&mut rig, 100);
        assert_eq!((opened(&rig), rig.events()), (vec![], vec![]));

        rig.stop(bed[0], 0);
        run_frames(&mut rig, 20);
        assert_eq!(rig.started_names(), "S0");
        let counters = ["S0", "S19"].map(|sound| rig.counters(rig.id(sound)).unwrap());
        assert_eq!(counters.map(|it| (it.requested, it.started, it.dropped)), [(2, 1, 1), (1, 0, 1)]);
    }
}

#[test]
fn a_sample_that_fails_only_when_it_is_decoded_stops_no_other_play() {
    for mut rig in both("[General] Channels=4 [S] Limit=0 [LATE] Limit=0") {
        let plays = rig.start_all("S", &[0.5; 4]);
        assert_eq!(rig.ask("LATE", volume(0.5)), Err(Reason::Priority));
        rig.disk.state().unplugged = true;
        assert_eq!((rig.refusal("LATE"), rig.gone(&plays)), (Some(Reason::NoSample), vec![]));
    }
}

#[test]
fn a_new_source_drops_only_the_samples_that_it_overrides_and_so_does_its_removal() {
    let folder = tempfile::tempdir().unwrap();
    // Disk has WAV files, and the first source wins, so this one overrides only a miss.
    std::fs::write(folder.path().join("none.wav"), letter(b'H')).unwrap();
    std::fs::write(folder.path().join("b.wav"), letter(b'G')).unwrap();
    for mut rig in both("[A] [B] [NONE]") {
        assert_eq!([rig.story_of("A"), rig.story_of("B")], ["A", "B"]);
        rig.refusal("NONE");
        opened(&rig);
        rig.add_directory(folder.path()).unwrap();
        assert_eq!(["A", "B", "NONE"].map(|sound| rig.story_of(sound)), ["A", "B", "H"]);
        assert_eq!(opened(&rig), ["B"]);
        assert!(rig.remove_source(folder.path().to_str().unwrap()));
        assert_eq!([rig.story_of("A"), rig.story_of("B")], ["A", "B"]);
        assert_eq!((rig.refusal("NONE"), opened(&rig)), (Some(Reason::NoSample), vec![]));
    }
}

#[test]
fn an_image_is_decoded_once_and_known_by_its_bytes() {
    for mut rig in both("") {
        // Cut short, so that each decoding gives a warning.
        let mut image = letter(b'A');
        image[40..44].copy_from_slice(&2000_u32.to_le_bytes());
        for story in ["A", "A"] {
            rig.play_image(&image, 0, volume(1.0)).unwrap();
            assert_eq!(rig.story_after(200), story);
        }
        assert_eq!(rig.warnings().len(), 1);
        image[44..].copy_from_slice(&letter(b'B')[44..]);
        rig.play_image(&image, 0, volume(1.0)).unwrap();
        assert_eq!(rig.story_after(200), "B");
    }
}
