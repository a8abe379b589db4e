//! The sample cache, samples from memory, and file images.

use std::sync::Arc;

use crate::rig::*;

const LETTER_BYTES: usize = 1600;

fn with_room_for(letters: usize, ini: &str) -> impl Iterator<Item = Rig> {
    both_with(move |config| config.cache_bytes(letters * LETTER_BYTES), ini)
}

fn opened(rig: &Rig) -> String {
    std::mem::take(&mut rig.disk.state().opened).join(" ")
}

#[test]
fn a_sample_is_read_once_for_all_sounds_that_name_it() {
    for mut rig in both("[A] [S] Sounds=a B A; Control=ALL") {
        assert_eq!(["A", "S", "A"].map(|sound| rig.story_of(sound)), ["A", "A B A", "A"]);
        assert_eq!((opened(&rig).as_str(), rig.stats().cache_bytes), ("A B", 2 * LETTER_BYTES));
    }
}

#[test]
fn the_least_recently_used_sample_goes_first() {
    for mut rig in with_room_for(3, "[A] [B] [C] [D]") {
        for sound in ["A", "B", "C", "A", "D", "C", "A", "B", "C", "D"] {
            assert_eq!(rig.story_of(sound), sound);
            assert!(rig.stats().cache_bytes <= 3 * LETTER_BYTES);
        }
        assert_eq!(opened(&rig), "A B C D B D");
    }
}

#[test]
fn adding_a_sample_leaves_the_order_of_use_as_it_was() {
    for mut rig in with_room_for(4, "[A] [B] [C] [D]") {
        assert_eq!(["A", "B", "C"].map(|sound| rig.story_of(sound)), ["A", "B", "C"]);
        rig.add_sample("OTHER", &letter(b'H')).unwrap();
        assert_eq!(["D", "B", "C"].map(|sound| rig.story_of(sound)), ["D", "B", "C"]);
        assert_eq!(opened(&rig), "A B C D");
    }
}

#[test]
fn a_sample_in_use_stays_even_over_the_budget_and_goes_afterwards() {
    for mut rig in with_room_for(1, "[Defaults] Control=LOOP [A] [B] [C] Control=PREDELAY; Delay=500") {
        for sound in ["A", "B", "C", "A", "B", "C"] {
            rig.start(sound);
            rig.run(10);
        }
        assert_eq!((opened(&rig).as_str(), rig.stats().cache_bytes), ("A B C", 3 * LETTER_BYTES));
        rig.stop_group(Group::Effects, 0);
        rig.run(50);
        assert_eq!(rig.stats().cache_bytes, LETTER_BYTES);
    }
}

#[test]
fn a_miss_is_reported_once_until_sources_or_definitions_change() {
    const INI: &str = "[S] Sounds=NONE [T] Sounds=none";
    let changes = [
        |_: &mut Rig| {},
        |rig: &mut Rig| rig.load(INI),
        |rig: &mut Rig| {
            rig.add_file_layer("more", Arc::new(Disk::default()));
        },
    ];
    for mut rig in with_room_for(1, INI) {
        for change in changes {
            change(&mut rig);
            assert_eq!(["S", "T", "S"].map(|sound| rig.refusal(sound)), [Some(Reason::NoSample); 3]);
            assert!(matches!(&rig.warnings()[..], [warning] if warning.contains("NONE")));
        }
        rig.disk.put("NONE", letter(b'C'));
        assert_eq!(rig.refusal("S"), Some(Reason::NoSample));
        rig.load(INI);
        assert_eq!(rig.story_of("S"), "C");
    }
}

#[test]
fn a_sample_from_memory_comes_before_all_files_and_leaves_live_plays_alone() {
    for mut rig in both("[A] [NONE]") {
        rig.refusal("NONE");
        rig.start("A");
        rig.add_sample("a", &letter(b'G')).unwrap();
        rig.add_sample("none", &letter(b'H')).unwrap();
        assert_eq!(rig.add_sample("A", b"this is not audio at all").unwrap_err().kind(), ErrorKind::Format);
        assert_eq!([rig.story_after(100), rig.story_of("A"), rig.story_of("NONE")], ["A", "G", "H"]);
        rig.clear_sources();
        assert_eq!(rig.story_of("A"), "G");
    }
}

#[test]
fn a_preloaded_sound_reads_no_file() {
    for mut rig in both("[S] Sounds=A B; Control=SEQUENTIAL [NONE]") {
        assert_eq!([0, 1].map(|id| rig.preload(SoundId::new(id))), [Ok(true), Ok(false)]);
        rig.disk.state().unplugged = true;
        assert_eq!([rig.story_of("S"), rig.story_of("S")], ["A", "B"]);
    }
}

#[test]
fn preloading_everything_stops_when_the_cache_is_full() {
    for (room, count) in [(2, 2), (9, 4)] {
        for mut rig in with_room_for(room, "[A] [B] [C] [D]") {
            assert_eq!((rig.preload_all(), rig.stats().cache_bytes), (count, count * LETTER_BYTES));
            rig.disk.state().unplugged = true;
            assert_eq!([rig.story_of("A"), rig.story_of("B")], ["A", "B"]);
        }
    }
}

#[test]
fn a_file_image_plays_once_after_the_caller_has_freed_it() {
    for mut rig in both("") {
        let play = rig.play_image(&letter(b'E'), 0, volume(1.0)).unwrap();
        assert_eq!((rig.sound_of(play), rig.story_after(300).as_str(), rig.state(play)), (None, "E", Gone));
        let answer = rig.play_image(b"this is not audio at all", 0, volume(1.0));
        assert!(matches!(answer, Err(PlayError::Failed(error)) if error.kind() == ErrorKind::Format));
    }
}

#[test]
fn file_images_have_no_limit_and_compete_by_priority() {
    for mut rig in both("[General] Channels=4") {
        let answers = [20, 20, 20, 20, 20, 21].map(|priority| rig.play_image(&letter(b'A'), priority, volume(1.0)));
        assert_eq!(answers[4], Err(PlayError::Refused(Reason::Priority)));
        assert_eq!(rig.gone(&Vec::from_iter(answers.into_iter().flatten())), [0]);
    }
}
