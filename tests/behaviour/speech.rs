//! The speech queue: OpenTS's, and Vinifera's once there is an EVA.INI.

use ts_sound::Urgency::{self, AtOnce, InTurn};
use ts_sound::{IniFile, Repeat};

use crate::rig::*;

const ACCOMPLISHED: &str = "00-I026";

fn ask(rig: &mut Rig, line: &str, urgency: Urgency) -> Option<Reason> {
    refusal_of(rig.speak(line, urgency))
}

#[track_caller]
fn say(rig: &mut Rig, lines: &str) {
    lines.split(' ').for_each(|line| assert_eq!(ask(rig, line, InTurn), None, "{line}"));
}

/// A rig for each output with an EVA.INI, written as [`Rig::load`] takes it. `Delay` is 0 unless it says otherwise.
fn with_list(ini: &str) -> impl Iterator<Item = Rig> {
    both("").map(move |mut rig| {
        let text = format!("[Defaults]\nDelay=0\n{}", ini_text("DialogList", ini));
        assert_eq!(rig.load_speech(&[IniFile::new("EVA.INI", text.as_bytes())]).unwrap(), []);
        rig
    })
}

#[test]
fn the_first_line_settles_for_a_second_and_half_a_second_parts_the_next() {
    for mut rig in both("") {
        say(&mut rig, "A");
        rig.run(600);
        say(&mut rig, "B");
        rig.run(1500);
        assert_eq!(rig.starts(), "A@1000 B@1600");
        let story = rig.story();
        assert!(story.starts_with("(1000) A (5") && story.ends_with(") B"), "{story}");
    }
}

#[test]
fn a_line_is_heard_in_the_speech_group_whose_level_reaches_it() {
    for mut rig in both("") {
        ask(&mut rig, "LINE", AtOnce);
        rig.set_group_level(Group::Speech, 0.5);
        assert_near(rig.settled_gains(), [amplitude(0.5); 2]);
    }
}

#[test]
fn at_level_0_requests_are_refused_and_accepted_lines_run_on_unheard() {
    for mut rig in both("") {
        say(&mut rig, "A B");
        rig.set_group_level(Group::Speech, 0.0);
        assert_eq!(ask(&mut rig, "C", AtOnce), Some(Reason::LevelZero));
        rig.run(1800);
        assert_eq!((rig.starts(), rig.is_speaking(), rig.sounded_frames()), ("A@1000 B@1600".into(), false, 0));
    }
}

#[test]
fn a_line_that_is_speaking_or_waiting_is_refused_in_any_letter_case() {
    for mut rig in both("") {
        ask(&mut rig, "LINE", AtOnce);
        say(&mut rig, "B");
        assert_eq!(["line", "b"].map(|line| ask(&mut rig, line, InTurn)), [Some(Reason::Duplicate); 2]);
        assert_eq!(rig.losses(), ["line refused Duplicate", "b refused Duplicate"]);
        rig.run(1100);
        assert_eq!(ask(&mut rig, "line", InTurn), None);
    }
}

#[test]
fn lines_leave_by_class_then_priority_then_age_and_none_cuts_another() {
    for mut rig in both("") {
        ask(&mut rig, "H", AtOnce);
        say(&mut rig, "A B");
        ask(&mut rig, "C", AtOnce);
        ask(&mut rig, "00-I028", AtOnce);
        say(&mut rig, ACCOMPLISHED);
        rig.run(6000);
        assert_eq!(rig.started_names(), "H 00-I026 00-I028 C A B");
        assert!(rig.story().starts_with("H ("));
    }
}

#[test]
fn a_full_queue_admits_the_newcomer_and_loses_the_oldest_of_the_least() {
    for mut rig in both("") {
        say(&mut rig, "00-I026 A B C D E F G H");
        assert_eq!(rig.losses(), ["A dropped QueueFull by H"]);
        rig.stop_speech();
        say(&mut rig, ACCOMPLISHED);
        ["A", "B", "C", "D", "E", "F", "G"].iter().for_each(|line| assert_eq!(ask(&mut rig, line, AtOnce), None));
        rig.events();
        say(&mut rig, "H");
        assert_eq!(
            rig.events()[0].to_string().split_once(" was ").unwrap().1,
            "dropped: 8 lines were waiting, and H came"
        );
    }
}

#[test]
fn a_line_is_chosen_when_its_turn_comes_and_not_before() {
    for mut rig in both("") {
        say(&mut rig, "A");
        rig.run(990);
        say(&mut rig, ACCOMPLISHED);
        rig.run(10);
        assert_eq!(rig.speaking().unwrap().name, ACCOMPLISHED);
    }
}

#[test]
fn at_once_starts_within_the_call_if_nothing_speaks_or_waits_even_in_a_gap() {
    for mut rig in both("") {
        ask(&mut rig, "A", AtOnce);
        rig.run(200);
        assert!(!rig.is_speaking());
        ask(&mut rig, "B", AtOnce);
        assert_eq!((rig.starts(), rig.story_after(200)), ("A@0 B@200".into(), "A (100) B".into()));
    }
}

#[test]
fn at_once_ends_the_settle_even_as_a_duplicate_which_keeps_its_place() {
    for mut rig in both("") {
        say(&mut rig, "A B");
        assert_eq!(ask(&mut rig, "B", AtOnce), Some(Reason::Duplicate));
        rig.run(700);
        assert_eq!(rig.starts(), "A@0 B@600");
    }
}

#[test]
fn at_once_does_not_end_a_gap() {
    for mut rig in both("") {
        ask(&mut rig, "A", AtOnce);
        say(&mut rig, "B");
        rig.run(200);
        ask(&mut rig, "C", AtOnce);
        rig.run(1100);
        assert_eq!(rig.starts(), "A@0 C@600 B@1200");
    }
}

#[test]
fn a_request_in_an_empty_gap_settles_afresh() {
    for mut rig in both("") {
        ask(&mut rig, "A", AtOnce);
        rig.run(300);
        say(&mut rig, "B");
        rig.run(1100);
        assert_eq!(rig.starts(), "A@0 B@1300");
    }
}

#[test]
fn a_missing_or_damaged_line_waits_its_turn_and_then_delays_no_other() {
    for mut rig in both("") {
        rig.disk.put("JUNK", b"RIFF and no more".to_vec());
        rig.disk.put("EMPTY", wav(RATE, 1, []));
        say(&mut rig, "NOTHING JUNK EMPTY A");
        rig.run(990);
        assert_eq!((rig.is_speaking(), rig.events().len()), (true, 0));
        rig.run(10);
        assert_eq!(rig.speaking().unwrap().name, "A");
        assert_eq!(rig.losses(), ["NOTHING refused NoSample", "JUNK refused NoSample", "EMPTY refused NoSample"]);
        assert_eq!(rig.warnings().len(), 2);
        rig.run(200);
        assert_eq!((ask(&mut rig, "JUNK", AtOnce), rig.is_speaking()), (Some(Reason::NoSample), false));
        assert_eq!(rig.warnings().len(), 0);
    }
}

#[test]
fn a_line_that_was_missing_is_found_once_it_is_added() {
    for mut rig in both("") {
        assert_eq!(ask(&mut rig, "NOW", AtOnce), Some(Reason::NoSample));
        rig.add_sample("now", &letter(b'C')).unwrap();
        assert_eq!((ask(&mut rig, "NOW", AtOnce), rig.story_after(200)), (None, "C".into()));
    }
}

#[test]
fn muting_refuses_only_new_requests_for_evas_own_files() {
    for mut rig in both("") {
        say(&mut rig, "00-I018");
        rig.set_speech_muted(true);
        let refusals = ["00-I020", "01-I020", "10-I020"].map(|line| ask(&mut rig, line, InTurn));
        assert_eq!((refusals, rig.is_speech_muted()), ([Some(Reason::Muted), Some(Reason::Muted), None], true));
        rig.run(3000);
        assert_eq!(rig.started_names(), "00-I018 10-I020");
        rig.set_speech_muted(false);
        say(&mut rig, "00-I020");
    }
}

#[test]
fn stop_empties_the_queue_cuts_the_line_and_closes_its_file() {
    for mut rig in both("") {
        ask(&mut rig, "LINE", AtOnce);
        say(&mut rig, "A");
        rig.run(100);
        rig.stop_speech();
        assert_eq!((rig.is_speaking(), rig.disk.state().open_now), (false, 0));
        assert_eq!(rig.losses(), ["A dropped Stopped"]);
        rig.run(2000);
        assert!(rig.sounded_frames() <= (105 + rig.lead_ms() as usize) * FRAMES_PER_MS);
    }
}

#[test]
fn speech_ends_on_a_dead_output_an_unplugged_disk_or_a_stop_of_its_group() {
    let mishaps: [fn(&mut Rig); 3] = [
        |rig| (0..600).for_each(|_| rig.tick_after(10)),
        |rig| rig.disk.state().unplugged = true,
        |rig| rig.stop_group(Group::Speech, 0),
    ];
    for mishap in mishaps {
        for mut rig in both("") {
            ask(&mut rig, "LINE", AtOnce);
            say(&mut rig, "A");
            mishap(&mut rig);
            (0..400).for_each(|_| rig.tick_after(10));
            assert!(!rig.is_speaking());
        }
    }
}

#[test]
fn stopping_the_speech_group_fades_the_line_and_drops_those_that_wait() {
    for mut rig in both("") {
        ask(&mut rig, "LINE", AtOnce);
        say(&mut rig, "A");
        rig.run(100);
        rig.stop_group(Group::Speech, 300);
        rig.run(2000);
        assert_eq!(rig.started_names(), "LINE");
        assert!((rig.sounded_frames() / FRAMES_PER_MS).abs_diff(400) <= 30);
    }
}

#[test]
fn pause_freezes_the_settle_and_the_gap() {
    for mut rig in both("") {
        say(&mut rig, "A B");
        for run_ms in [500, 800] {
            rig.run(run_ms);
            rig.set_paused(true);
            rig.run(2000);
            rig.set_paused(false);
            rig.tick_after(0);
        }
        rig.run(500);
        assert_eq!(rig.starts(), "A@3000 B@5600");
    }
}

#[test]
fn speech_ducks_the_music_only_if_asked_and_holds_it_down_between_lines() {
    for (level, expected) in [(1.0, 1.0), (0.5, 0.5)] {
        for mut rig in both("") {
            rig.stream("SONG", Repeat::Forever, group(Group::Music)).unwrap();
            rig.set_speech_ducking(level, 50);
            say(&mut rig, "A B");
            assert_near(rig.settled_gains(), [1.0; 2]);
            rig.run(1300);
            assert_near(rig.settled_gains(), [amplitude(expected); 2]);
            rig.run(500);
            assert_near(rig.settled_gains(), [1.0; 2]);
        }
    }
}

#[test]
fn changing_the_side_stops_speech_and_swaps_its_archives() {
    let folder = tempfile::tempdir().unwrap();
    for (archive, heard) in [("SPEECH01", b'A'), ("SPEECH02", b'B'), ("E01VOX02", b'C')] {
        std::fs::write(folder.path().join(format!("{archive}.MIX")), mix_of(*b"NOWSPEAK", &letter(heard))).unwrap();
    }
    for mut rig in both("") {
        rig.add_directory(folder.path()).unwrap();
        assert_eq!(ask(&mut rig, "NOWSPEAK", AtOnce), Some(Reason::NoSample));
        for (side, firestorm, heard) in [(0, false, "A"), (1, false, "B"), (1, true, "C"), (7, false, "A")] {
            say(&mut rig, "H");
            rig.set_speech_side(side, firestorm);
            assert_eq!((rig.is_speaking(), ask(&mut rig, "NOWSPEAK", AtOnce)), (false, None));
            assert_eq!(rig.story_after(200), heard);
        }
    }
}

#[test]
fn a_game_that_is_mounted_speaks_as_the_side_that_was_set() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("SOUND.INI"), "[SoundList]\n0=GUN").unwrap();
    for (archive, heard) in [("SPEECH01.MIX", b'A'), ("SPEECH02.MIX", b'B')] {
        std::fs::write(folder.path().join(archive), mix_of(*b"NOWSPEAK", &letter(heard))).unwrap();
    }
    let mut rig = on(Output::Mixer, "");
    for (side, heard) in [(None, "A"), (Some(1), "B"), (None, "B")] {
        side.into_iter().for_each(|side| rig.set_speech_side(side, false));
        rig.mount_game(folder.path()).unwrap();
        assert_eq!((ask(&mut rig, "NOWSPEAK", AtOnce), rig.story_after(200)), (None, heard.into()));
    }
}

/// An archive with one WAV file. A name of twelve letters needs no padding for its id.
fn mix_of(name: [u8; 8], file: &[u8]) -> Vec<u8> {
    let (id, size) = (crc32fast::hash(&[&name[..], b".WAV"].concat()), file.len() as u32);
    [&1u16.to_le_bytes()[..], [size, id, 0, size].map(u32::to_le_bytes).as_flattened(), file].concat()
}

#[test]
fn with_a_list_a_name_that_it_lacks_is_silent_and_none_has_no_event() {
    for mut rig in with_list("[EVA_Hello] Sound=A") {
        assert_eq!(["A", "<none>", "None"].map(|line| ask(&mut rig, line, AtOnce)), [Some(Reason::Unlisted); 3]);
        assert_eq!(rig.losses(), ["A refused Unlisted"]);
        say(&mut rig, "eva_hello");
        assert_eq!(rig.story_after(200), "(10) A");
    }
}

#[test]
fn a_list_with_no_lines_brings_back_the_rules_of_opents() {
    for mut rig in with_list("[B]") {
        say(&mut rig, "B");
        rig.load_speech(&[]).unwrap();
        say(&mut rig, "A");
        rig.run(1100);
        assert_eq!(rig.starts(), "A@1000");
    }
}

#[test]
fn a_listed_line_waits_only_its_delay_and_counts_as_speaking_meanwhile() {
    for mut rig in with_list("[A] Delay=0.3; Text=Hello [NOFILE] Delay=5; Control=QUEUE [B] Control=QUEUE") {
        say(&mut rig, "A NOFILE B");
        rig.run(100);
        let (id, line) = rig.speaking().unwrap().listed.unwrap();
        assert_eq!((id, &*line.text), (0, "Hello"));
        assert_eq!(ask(&mut rig, "A", InTurn), Some(Reason::Duplicate));
        rig.run(500);
        assert_eq!((rig.starts(), rig.is_speaking()), ("A@300 B@400".into(), false));
    }
}

#[test]
fn a_listed_line_has_its_own_volume_and_pitch() {
    for mut rig in with_list("[LINE] Volume=0.5; FShift=2") {
        ask(&mut rig, "LINE", AtOnce);
        assert_near(rig.settled_gains(), [amplitude(0.5); 2]);
        rig.run(1000);
        assert!(rig.sounded_frames().abs_diff(500 * FRAMES_PER_MS) < 20);
    }
}

#[test]
fn a_listed_line_has_a_file_for_each_side_and_muting_goes_by_the_file() {
    for mut rig in with_list("[LINE] Sound=A; Nod=B; Aliens=00-I018") {
        rig.set_sides(&["GDI", "Nod", "Aliens"]);
        rig.set_speech_muted(true);
        for (side, refusal, heard) in [(0, None, "A"), (1, None, "B"), (2, Some(Reason::Muted), "")] {
            rig.set_speech_side(side, false);
            assert_eq!((ask(&mut rig, "LINE", AtOnce), rig.story_after(200)), (refusal, heard.into()));
        }
    }
}

#[test]
fn listed_lines_leave_critical_then_queued_interrupts_then_the_standard_one_then_the_queue() {
    let ini = "[A] Control=QUEUE [B] Type=QUEUE; Priority=CRITICAL [C] Priority=LOW [D] Control=QUEUED_INTERRUPT \
               [E] Control=QUEUED_INTERRUPT; Priority=CRITICAL [F] Priority=CRITICAL [G] Priority=CRITICAL [H]";
    for mut rig in with_list(ini) {
        ask(&mut rig, "H", AtOnce);
        say(&mut rig, "A B C D E F G");
        rig.run(1000);
        assert_eq!(rig.started_names(), "H F G E D C B A");
    }
}

#[test]
fn any_number_of_listed_lines_may_wait() {
    let names: Vec<_> = (0..20).map(|number| format!("L{number}")).collect();
    let ini: String = names.iter().map(|name| format!("[{name}] Sound=A; Control=QUEUE ")).collect();
    for mut rig in with_list(&ini) {
        say(&mut rig, &names.join(" "));
        rig.run(2500);
        assert_eq!(rig.started_names(), names.join(" "));
    }
}

#[test]
fn one_standard_line_waits_and_only_a_higher_priority_replaces_it() {
    for mut rig in with_list("[A] [B] [C] Priority=LOW [D] Priority=IMPORTANT [H]") {
        ask(&mut rig, "H", AtOnce);
        say(&mut rig, "A");
        assert_eq!(["B", "C", "D"].map(|line| ask(&mut rig, line, InTurn).is_none()), [false, false, true]);
        assert_eq!(rig.losses(), ["B refused Outranked by A", "C refused Outranked by A", "A dropped Outranked by D"]);
        rig.run(300);
        assert_eq!(rig.started_names(), "D");
    }
}

#[test]
fn a_standard_line_is_refused_while_an_earlier_place_holds_anything() {
    for (first, refused) in
        [("Priority=CRITICAL", true), ("Control=QUEUED_INTERRUPT; Priority=LOW", true), ("Control=QUEUE", false)]
    {
        for mut rig in with_list(&format!("[A] {first} [B] Priority=IMPORTANT")) {
            say(&mut rig, "A");
            assert_eq!(ask(&mut rig, "B", InTurn), refused.then_some(Reason::Outranked));
        }
    }
}

#[test]
fn an_interrupt_or_a_listed_line_at_once_drops_all_and_starts_over_the_fade() {
    for (line, urgency) in [("CUT", InTurn), ("PLAIN", AtOnce)] {
        let ini = "[LINE] [A] Priority=CRITICAL [B] Control=QUEUE [CUT] Control=INTERRUPT; Volume=0 [PLAIN] Volume=0";
        for mut rig in with_list(ini) {
            ask(&mut rig, "LINE", AtOnce);
            say(&mut rig, "A B");
            rig.run(100);
            assert_eq!((ask(&mut rig, line, urgency), rig.stats().live_plays), (None, 1));
            let expected =
                ["A dropped", "B dropped", "LINE displaced"].map(|loss| format!("{loss} Interrupted by {line}"));
            assert_eq!(rig.losses(), expected);
            rig.run(500);
            assert!((340..400).contains(&(rig.sounded_frames() / FRAMES_PER_MS)), "{}", rig.sounded_frames());
        }
    }
}

#[test]
fn stop_closes_the_file_of_an_interrupted_line_too() {
    for mut rig in with_list("[LONG] [A]") {
        rig.disk.put("LONG", wav(RATE, 1, [FLAT; 8 * RATE as usize]));
        ["LONG", "A"].iter().for_each(|line| assert_eq!(ask(&mut rig, line, AtOnce), None));
        rig.stop_speech();
        assert_eq!(rig.disk.state().open_now, 0);
    }
}
