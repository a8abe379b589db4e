//! The event log and the counters.

use crate::rig::*;

fn sentences(rig: &mut Rig) -> Vec<String> {
    rig.events().iter().map(Event::to_string).collect()
}

#[test]
fn a_steal_tells_of_both_sides_with_the_figures_that_decided_it() {
    for mut rig in both("[General] Channels=4 [LOW] Limit=0; Volume=50 [HIGH] Priority=90") {
        let loser = rig.start_all("LOW", &[1.0; 4])[0];
        rig.run(30);
        rig.events();
        let winner = rig.start_with("HIGH", volume(0.25));
        let [displaced, started] = &rig.events()[..] else { panic!("not two events") };
        assert_eq!((displaced.kind, started.kind), (EventKind::Displaced, EventKind::Started));
        assert_eq!(
            (&displaced.other, &started.other),
            (&Some(started.subject.clone()), &Some(displaced.subject.clone()))
        );
        for (event, figures) in [(displaced, (loser, 0, 10, 0.5)), (started, (winner, 1, 90, 0.25))] {
            let info = &event.subject;
            assert_eq!((info.play, info.sound.unwrap().index(), info.definition.priority, info.loudness), figures);
            assert_eq!((event.reason, event.time_ms, event.channels), (Some(Reason::Priority), rig.now_ms, 4));
        }
    }
}

#[test]
fn the_life_of_a_play_is_told_in_order() {
    for mut rig in both("[A] Control=PREDELAY LOOP; Loop=2; Delay=30") {
        let start_ms = rig.now_ms;
        rig.story_of("A");
        let (times, sentences): (Vec<_>, Vec<_>) =
            rig.events().iter().map(|event| (event.time_ms.wrapping_sub(start_ms), event.to_string())).unzip();
        let rests = "A #1 rests for 30 ms";
        assert_eq!(sentences, [rests, "A #1 started", rests, "A #1 resumed", "A #1 ended: it played to its end"]);
        assert_eq!(times, [0, 30, 130, 160, 260]);
    }
}

#[test]
fn sentences_explain_contests_for_a_voice() {
    for mut rig in both("[General] Channels=4 [S] Limit=0 [HIGH] Priority=90 [LOW] Priority=5") {
        rig.start_all("S", &[0.5; 4]);
        rig.events();
        for (sound, level) in [("LOW", 1.0), ("S", 0.52), ("S", 0.8), ("HIGH", 1.0)] {
            rig.ask(sound, volume(level)).ok();
        }
        let expected = [
            ("LOW #5 was refused", "LOW #5 has Priority=5 against 10 of S #1"),
            ("S #6 was refused", "at equal Priority=10 it is not clearly louder than S #1 (0.52 against 0.50)"),
            ("S #1 was displaced", "at equal Priority=10 S #7 is clearly louder than S #1 (0.80 against 0.50)"),
            ("S #7 started", "at equal Priority=10 S #7 is clearly louder than S #1 (0.80 against 0.50)"),
            ("S #2 was displaced", "HIGH #8 has Priority=90 against 10 of S #2"),
            ("HIGH #8 started", "HIGH #8 has Priority=90 against 10 of S #2"),
        ];
        assert_eq!(
            sentences(&mut rig),
            expected.map(|(what, why)| format!("{what}: all 4 voices are in use, and {why}"))
        );
    }
}

#[test]
fn sentences_explain_contests_at_the_limit() {
    for mut rig in both("[S] Limit=1; Control=INTERRUPT QUEUE LOOP") {
        rig.start_all("S", &[0.5, 0.5, 0.8, 0.3]);
        rig.run(2000);
        let expected = [
            ("S #1 was displaced", "INTERRUPT lets S #2 replace S #1"),
            ("S #2 started", "INTERRUPT lets S #2 replace S #1"),
            ("S #2 was displaced", "S #3 is louder than S #2 (0.80 against 0.50)"),
            ("S #3 started", "S #3 is louder than S #2 (0.80 against 0.50)"),
            ("S #4 was queued", "it is no louder than S #3 (0.30 against 0.80)"),
            ("S #4 was dropped after 2000 ms in the queue", "it is no louder than S #3 (0.30 against 0.80)"),
        ];
        assert_eq!(
            sentences(&mut rig)[1..],
            expected.map(|(what, why)| format!("{what}: Limit=1 is reached, and {why}"))
        );
    }
}

#[test]
fn sentences_explain_a_play_that_had_no_rival() {
    for mut rig in both("[MUTE] Volume=0 [NONE] [S] Control=PREDELAY; Delay=50") {
        for (sound, level) in [("MUTE", 1.0), ("S", 0.0), ("NONE", 1.0), ("S", 1.0)] {
            rig.ask(sound, volume(level)).ok();
        }
        rig.stop_group(Group::Effects, 0);
        let expected = [
            "MUTE #1 was refused: it has Volume=0",
            "S #2 was refused: its volume is 0",
            "NONE #3 was refused: none of its samples loads",
            "S #4 rests for 50 ms",
            "S #4 ended: the game stopped it",
        ];
        assert_eq!(sentences(&mut rig), expected);
    }
}

#[test]
fn the_log_keeps_the_latest_events_and_says_how_many_it_missed() {
    for mut rig in both("[NONE] [S]") {
        (0..2048 + 7).for_each(|_| assert!(rig.refusal("NONE").is_some()));
        let last = rig.start("S");
        let events = rig.events();
        assert_eq!((events.len(), events[0].missed, events[2047].subject.play), (2048, 8, last));
        assert!(events[1..].iter().all(|event| event.missed == 0));
    }
}

#[test]
fn an_event_has_the_id_of_the_table_now_in_force() {
    for mut rig in both("[S] Limit=1 [OLD]") {
        assert_eq!(["OLD", "S", "S"].map(|sound| rig.refusal(sound)), [None, None, Some(Reason::Limit)]);
        rig.load("[T] [U] [S]");
        let events = rig.events();
        let ids = [&events[0].subject, &events[2].subject, events[2].other.as_ref().unwrap()].map(|info| info.sound);
        assert_eq!(ids, [None, rig.find("S"), rig.find("S")]);
    }
}

#[test]
fn counters_are_kept_by_name_and_count_each_request_once() {
    for mut rig in both("[A] Limit=1; Control=LOOP QUEUE; Delay=10 [T]") {
        for level in [0.3, 0.5, 0.8, 0.1, 0.1, 0.1, 0.1, 0.0] {
            rig.ask("A", volume(level)).ok();
        }
        rig.run(2000);
        rig.load("[T] [a]");
        let is = rig.counters(rig.id("A")).unwrap();
        assert_eq!([is.requested, is.started, is.displaced, is.dropped, is.refused], [8, 3, 2, 4, 1]);
        assert_eq!(rig.counters(rig.id("T")), Ok(Default::default()));
        assert_eq!(rig.counters(SoundId::new(2)).unwrap_err().kind(), ErrorKind::Argument);
    }
}
