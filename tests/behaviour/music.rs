//! The playlist.

use ts_sound::{Cue, IniFile, MusicOptions, Player, ThemeId};

use crate::rig::*;

const SHUFFLE: MusicOptions = MusicOptions { shuffle: true, repeat: false };
const REPEAT: MusicOptions = MusicOptions { shuffle: false, repeat: true };

/// A rig for each output with a THEME.INI, written as [`Rig::load`] takes it. The file `LONG` is flat, for 8 seconds.
fn with_themes(ini: &str) -> impl Iterator<Item = Rig> {
    both("[GUN] Sounds=A B C D; Control=RANDOM").map(move |mut rig| {
        rig.disk.put("LONG", wav(RATE, 1, [FLAT; 8 * RATE as usize]));
        load(&mut rig, ini);
        rig
    })
}

fn load(rig: &mut Rig, ini: &str) {
    rig.load_themes(&[IniFile::new("THEME.INI", ini_text("Themes", ini).as_bytes())]).unwrap();
}

fn id(rig: &Rig, theme: &str) -> ThemeId {
    rig.themes().named(theme).unwrap()
}

fn cue(rig: &Rig, word: &str) -> Cue {
    match word {
        "none" => Cue::None,
        "next" => Cue::Next,
        "quiet" => Cue::Quiet,
        theme => id(rig, theme).into(),
    }
}

fn play(rig: &mut Rig, word: &str) -> Option<Reason> {
    let cue = cue(rig, word);
    refusal_of(rig.play_music(cue))
}

fn queue(rig: &mut Rig, word: &str) -> Option<Reason> {
    let cue = cue(rig, word);
    refusal_of(rig.queue_music(cue))
}

fn interrupt(rig: &mut Rig, theme: Option<&str>) -> Option<Reason> {
    let theme = theme.map(|theme| id(rig, theme));
    refusal_of(rig.interrupt_music(theme))
}

/// What is playing, and whether it still is.
fn status(rig: &Rig) -> (&'static str, bool) {
    let status = rig.music();
    (status.theme.map_or("", |theme| rig.themes().themes()[theme.index()].name.clone().leak()), status.is_playing)
}

/// A gain that moves lags its ticks by up to the mixer's glide.
#[track_caller]
fn assert_level(rig: &Rig, ms: u32, level: f32) {
    let heard = rig.gains_at(ms)[0].powf(0.6);
    assert!((heard - level).abs() < 0.07, "at {ms} ms the level is {heard}, not {level}");
}

#[track_caller]
fn assert_falls_silent_at(rig: &Rig, ms: u32) {
    let end_ms = (rig.sounded_frames() / FRAMES_PER_MS) as u32;
    assert!((ms - 20..=ms + 20 + rig.lead_ms()).contains(&end_ms), "it ends at {end_ms} ms, not {ms}");
}

#[test]
fn nothing_plays_and_no_file_is_opened_until_it_is_asked_for() {
    for mut rig in with_themes("[A] [B]") {
        rig.run(2000);
        assert_eq!((status(&rig), rig.disk.state().opened.len()), (("", false), 0));
        assert_eq!((rig.events().len(), rig.sounded_frames()), (0, 0));
    }
}

#[test]
fn play_starts_in_the_call_with_nothing_to_follow_and_a_later_next_goes_on_from_it() {
    for mut rig in with_themes("[A] [B] [C]") {
        play(&mut rig, "B");
        assert_eq!((status(&rig), rig.music().pending), (("B", true), Cue::None));
        assert_eq!((rig.story_after(500), status(&rig)), ("B".into(), ("", false)));
        queue(&mut rig, "next");
        rig.run(350);
        assert_eq!(rig.started_names(), "B C A B C");
    }
}

#[test]
fn a_theme_plays_its_file_at_its_volume_in_the_music_group() {
    for mut rig in with_themes("[SONG] Sound=LONG; Volume=80") {
        rig.set_group_level(Group::Music, 0.5);
        play(&mut rig, "SONG");
        assert_near(rig.settled_gains(), [amplitude(0.4); 2]);
    }
}

#[test]
fn a_theme_with_repeat_loops_with_no_gap() {
    for mut rig in with_themes("[A] Repeat=yes [B]") {
        play(&mut rig, "A");
        rig.set_music_options(REPEAT);
        rig.set_music_options(MusicOptions::default());
        assert_eq!(rig.story_after(400), "A A A A");
    }
}

#[test]
fn the_repeat_option_reaches_the_current_theme_at_once() {
    for mut rig in with_themes("[A] [B]") {
        play(&mut rig, "A");
        rig.run(40);
        rig.set_music_options(REPEAT);
        rig.run(200);
        rig.set_music_options(MusicOptions::default());
        assert_eq!(rig.story_after(500), "A A A");
    }
}

#[test]
fn next_passes_over_each_theme_that_is_not_allowed_and_says_why() {
    let ini = "[NOFILE] [JUNK] [B] Normal=no [C] Side=Nod [D] RequiredAddon=1 [E] RequiredAddon=2 [F] Scenario=4 [A]";
    for mut rig in with_themes(ini) {
        rig.disk.put("JUNK", b"not audio".to_vec());
        rig.set_player(Player { side: Some(0), mission: Some(3), firestorm: false });
        queue(&mut rig, "next");
        rig.run(10);
        let causes = ["NOFILE NoSample", "JUNK NoSample", "B NotNormal", "C Side", "D Addon", "E Addon", "F Scenario"];
        assert_eq!(rig.losses(), causes.map(|cause| cause.replace(' ', " refused ")));
        assert_eq!(status(&rig), ("A", true));
    }
}

#[test]
fn who_is_playing_decides_which_themes_are_allowed() {
    for mut rig in with_themes("[A] Side=GDI [B] Side=Nod,Aliens [C] RequiredAddon=-1 [D] Scenario=4 [E] Side=Aliens") {
        let mut allowed = |sides: &[&str], side, mission, firestorm| {
            rig.set_sides(sides);
            rig.set_player(Player { side, mission, firestorm });
            let allowed = (0..5).filter(|&theme| rig.skip_reason(ThemeId::new(theme)).unwrap().is_none());
            allowed.map(|theme| char::from(b'A' + theme as u8)).collect::<String>()
        };
        assert_eq!(allowed(&["GDI", "Nod"], None, None, false), "ABDE");
        assert_eq!(allowed(&["GDI", "Nod"], Some(0), Some(3), true), "ACE");
        assert_eq!(allowed(&["GDI", "Nod", "Aliens"], Some(1), Some(4), false), "BD");
    }
}

#[test]
fn any_theme_can_be_asked_for_and_one_that_loops_follows_itself_allowed_or_not() {
    for mut rig in with_themes("[A] [B] Normal=no; Repeat=yes") {
        queue(&mut rig, "B");
        rig.run(50);
        let play = rig.events()[0].subject.play;
        rig.stop(play, 0);
        rig.run(50);
        assert_eq!(rig.started_names(), "B");
    }
}

#[test]
fn stopping_the_music_group_fades_the_theme_and_starts_no_other() {
    for mut rig in with_themes("[LONG] [A]") {
        queue(&mut rig, "next");
        rig.run(100);
        rig.stop_group(Group::Music, 1000);
        rig.run(3000);
        assert_eq!((rig.started_names().as_str(), rig.music().is_playing), ("LONG", false));
        assert!((rig.sounded_frames() / FRAMES_PER_MS).abs_diff(1100) <= 30);
    }
}

#[test]
fn the_music_fades_out_while_the_game_is_too_busy_to_tick() {
    for mut rig in with_themes("[General] FadeOut=1.5 [LONG]") {
        play(&mut rig, "LONG");
        rig.run(100);
        rig.fade_music();
        rig.be_busy(3000);
        assert!((rig.gains_at(850 + rig.lead_ms())[0] - amplitude(0.5)).abs() < 0.005);
        assert!((rig.sounded_frames() / FRAMES_PER_MS).abs_diff(1600) <= 30);
    }
}

#[test]
fn shuffle_draws_evenly_among_the_other_allowed_themes() {
    for mut rig in with_themes("[A] [B] [NOFILE] [C] [D]") {
        rig.set_music_options(SHUFFLE);
        queue(&mut rig, "next");
        rig.run(40_000);
        let names = rig.started_names();
        let order: Vec<_> = names.split(' ').collect();
        for (from, to) in ["A", "B", "C", "D"].iter().flat_map(|from| ["A", "B", "C", "D"].map(|to| (*from, to))) {
            let count = order.windows(2).filter(|pair| *pair == [from, to]).count();
            assert!(if from == to { count == 0 } else { (12..55).contains(&count) }, "{from} to {to}: {count}");
        }
    }
}

#[test]
fn shuffle_repeats_the_only_allowed_theme() {
    for mut rig in with_themes("[NOFILE] [A]") {
        rig.set_music_options(SHUFFLE);
        queue(&mut rig, "next");
        rig.run(250);
        assert_eq!(rig.started_names(), "A A A");
    }
}

#[test]
fn speech_and_music_do_not_change_the_luck_of_effects() {
    let shots = |has_music: bool| {
        let mut rig = with_themes("[E] [F] [G] [NOFILE]").next().unwrap();
        rig.set_duck(Group::Music, 0.0, 0);
        rig.set_duck(Group::Speech, 0.0, 0);
        rig.set_music_options(SHUFFLE);
        if has_music {
            queue(&mut rig, "next");
            rig.speak("H", ts_sound::Urgency::InTurn).unwrap();
        }
        (0..20).map(|_| rig.story_of("GUN")).collect::<Vec<_>>()
    };
    assert_eq!(shots(true), shots(false));
}

#[test]
fn with_none_allowed_there_is_silence_told_once_and_a_new_try_each_second() {
    for mut rig in with_themes("[A] Side=Nod") {
        rig.set_player(Player { side: Some(0), ..Player::default() });
        queue(&mut rig, "next");
        rig.run(2500);
        assert_eq!((rig.losses(), status(&rig)), (vec!["A refused Side".into()], ("", false)));
        rig.set_player(Player::default());
        rig.run(600);
        assert_eq!(rig.starts(), "A@3000");
    }
}

#[test]
fn files_are_tried_once_until_the_sources_change() {
    for mut rig in with_themes("[NOTYET] [JUNK]") {
        rig.disk.put("JUNK", b"not audio".to_vec());
        queue(&mut rig, "next");
        rig.run(1500);
        rig.disk.put("NOTYET", letter(b'A'));
        rig.run(2000);
        assert_eq!((rig.disk.state().opened.clone(), rig.sounded_frames()), (vec!["JUNK".to_owned()], 0));
        let sources = rig.sources().clone();
        rig.set_sources(sources);
        rig.run(550);
        assert_eq!(rig.started_names(), "NOTYET");
    }
}

#[test]
fn nothing_starts_while_a_scenario_loads_or_the_music_is_paused() {
    for hold in [|rig: &mut Rig, on| rig.set_scenario_loading(on), |rig: &mut Rig, on| rig.set_music_paused(on)] {
        for mut rig in with_themes("[A]") {
            hold(&mut rig, true);
            queue(&mut rig, "A");
            rig.run(500);
            hold(&mut rig, false);
            rig.run(50);
            assert_eq!((rig.starts(), rig.music().pending), ("A@500".into(), Cue::Next));
        }
    }
}

#[test]
fn a_queued_theme_starts_when_the_fade_is_over_also_if_it_is_the_same() {
    for next in ["A", "LONG"] {
        for mut rig in with_themes("[LONG] [A]") {
            play(&mut rig, "LONG");
            rig.run(500);
            queue(&mut rig, next);
            rig.run(1490);
            assert_eq!(status(&rig), ("LONG", true));
            rig.run(50);
            assert_level(&rig, 1250, 0.5);
            assert_eq!(rig.starts(), format!("LONG@0 {next}@2000"));
        }
    }
}

#[test]
fn a_fade_is_over_when_its_file_is() {
    for mut rig in with_themes("[General] FadeOut=60 [SONG] [A]") {
        play(&mut rig, "SONG");
        queue(&mut rig, "A");
        rig.run(1050);
        assert_eq!(rig.starts(), "SONG@0 A@1000");
    }
}

#[test]
fn a_queue_is_ignored_while_a_theme_or_quiet_is_pending_but_for_none_and_quiet() {
    for mut rig in with_themes("[A] [B]") {
        let asked = ["next", "A", "B", "next", "quiet", "B", "next", "none", "B"];
        let taken = asked.map(|word| queue(&mut rig, word).is_none());
        assert_eq!(taken, [true, true, false, false, true, false, false, true, true]);
        assert_eq!(rig.losses(), ["B refused Pending", "A dropped Stopped", "B refused Pending"]);
    }
}

#[test]
fn quiet_holds_until_a_play_or_a_stop() {
    for end in [|rig: &mut Rig| _ = play(rig, "A"), |rig: &mut Rig| rig.stop_music()] {
        for mut rig in with_themes("[LONG] [A]") {
            play(&mut rig, "LONG");
            queue(&mut rig, "quiet");
            rig.run(3000);
            assert_falls_silent_at(&rig, 1500);
            assert_eq!((status(&rig), queue(&mut rig, "next")), (("LONG", false), Some(Reason::Pending)));
            end(&mut rig);
            assert_eq!(queue(&mut rig, "next"), None);
        }
    }
}

#[test]
fn next_leaves_a_looping_theme_playing() {
    for mut rig in with_themes("[A] Repeat=yes [B]") {
        play(&mut rig, "A");
        assert_eq!((queue(&mut rig, "next"), rig.story_after(300)), (None, "A A A".into()));
    }
}

#[test]
fn a_cross_fade_starts_at_the_next_tick_and_both_themes_take_its_time() {
    // Each theme is heard alone, with the other at no volume.
    for (first, second, levels) in [(1, 0, [0.75, 0.25, 0.0]), (0, 1, [0.25, 0.75, 1.0])] {
        let ini = format!("[General] CrossFade=2 [X] Sound=LONG; Volume={first} [Y] Sound=LONG; Volume={second}");
        for mut rig in with_themes(&ini) {
            play(&mut rig, "X");
            rig.run(500);
            queue(&mut rig, "next");
            assert_eq!(status(&rig), ("X", true));
            rig.run(2500);
            assert_eq!(rig.starts(), "X@0 Y@500");
            [1000, 2000, 2700].into_iter().zip(levels).for_each(|(ms, level)| assert_level(&rig, ms, level));
        }
    }
}

#[test]
fn with_cross_fade_a_natural_end_and_a_start_from_silence_have_no_fade_and_none_takes_fade_out() {
    for mut rig in with_themes("[General] CrossFade=5; FadeOut=0.5 [A] [B] [LONG]") {
        queue(&mut rig, "A");
        let story = rig.story_after(200);
        assert!(story.starts_with("(10) A ") && story.contains("B[0.."), "{story}");
        rig.run(100);
        queue(&mut rig, "none");
        rig.run(1000);
        assert_falls_silent_at(&rig, 600);
    }
}

#[test]
fn stop_cuts_or_fades_and_forgets_pending_pause_and_the_place() {
    for (fades, end_ms) in [(false, 105), (true, 1600)] {
        for mut rig in with_themes("[A] [LONG] [B]") {
            queue(&mut rig, "LONG");
            rig.run(100);
            if fades {
                rig.fade_music()
            } else {
                rig.stop_music()
            }
            assert_eq!((status(&rig), rig.music().pending), (("", fades), Cue::None));
            rig.run(2000);
            assert_falls_silent_at(&rig, end_ms);
            rig.set_music_paused(true);
            rig.stop_music();
            queue(&mut rig, "next");
            rig.run(10);
            assert_eq!(status(&rig), ("A", true));
        }
    }
}

#[test]
fn a_fading_theme_finishes_its_fade_under_a_play_but_a_newer_fade_or_a_pause_hurries_it() {
    let cases: [fn(&mut Rig); 3] = [|_| {}, |rig| rig.fade_music(), |rig| rig.set_music_paused(true)];
    for (then, end_ms) in cases.into_iter().zip([1500, 600, 600]) {
        for mut rig in with_themes("[LONG] [SILENT] Volume=0") {
            play(&mut rig, "LONG");
            rig.fade_music();
            rig.run(500);
            play(&mut rig, "SILENT");
            then(&mut rig);
            rig.run(2000);
            assert_falls_silent_at(&rig, end_ms);
        }
    }
}

#[test]
fn after_a_queued_theme_fails_the_list_waits_a_second_and_goes_on_from_it() {
    for mut rig in with_themes("[A] [NOFILE] Repeat=yes [B]") {
        queue(&mut rig, "NOFILE");
        rig.run(500);
        assert_eq!((status(&rig), rig.losses()), (("", false), vec!["NOFILE refused NoSample".into()]));
        rig.run(550);
        assert_eq!(rig.starts(), "B@1000");
    }
}

#[test]
fn a_play_that_fails_has_ended_the_theme_before_and_leaves_nothing_pending() {
    for mut rig in with_themes("[LONG] [NOFILE]") {
        queue(&mut rig, "LONG");
        rig.run(100);
        assert_eq!((play(&mut rig, "NOFILE"), status(&rig)), (Some(Reason::NoSample), ("", false)));
        rig.run(2000);
        assert_falls_silent_at(&rig, 105);
    }
}

#[test]
fn at_level_0_queues_are_dropped_and_the_current_theme_runs_on_unheard() {
    for mut rig in with_themes("[SONG] [A]") {
        queue(&mut rig, "SONG");
        rig.run(100);
        rig.set_group_level(Group::Music, 0.0);
        assert_eq!(["A", "next", "none", "quiet"].map(|word| queue(&mut rig, word)), [Some(Reason::LevelZero); 4]);
        assert_eq!(status(&rig), ("SONG", false));
        rig.run(1900);
        assert_eq!(rig.stats().live_plays, 0);
        rig.set_group_level(Group::Music, 1.0);
        rig.run(50);
        assert_eq!(rig.starts(), "SONG@0 A@2000");
    }
}

#[test]
fn a_play_at_level_0_waits_for_the_level_to_rise() {
    for mut rig in with_themes("[LONG] [A]") {
        play(&mut rig, "LONG");
        rig.set_group_level(Group::Music, 0.0);
        assert_eq!((play(&mut rig, "A"), rig.stats().live_plays), (None, 0));
        rig.run(500);
        rig.story();
        rig.set_group_level(Group::Music, 1.0);
        assert_eq!(rig.story_after(110), "(10) A");
    }
}

#[test]
fn pause_fades_the_theme_and_holds_its_place() {
    for mut rig in with_themes("[SONG]") {
        play(&mut rig, "SONG");
        rig.run(100);
        rig.set_music_paused(true);
        rig.run(2000);
        assert_falls_silent_at(&rig, 350);
        assert_eq!((status(&rig), rig.music().is_paused), (("SONG", true), true));
        rig.set_music_paused(false);
        rig.run(1000);
        assert!(rig.gains_at(2150)[0] < 0.2);
        assert_level(&rig, 2500, 1.0);
        assert_falls_silent_at(&rig, 2100 + 650 - rig.lead_ms() / 2);
    }
}

#[test]
fn an_interruption_loops_its_theme_and_its_end_resumes_the_first_with_the_old_request() {
    for mut rig in with_themes("[SONG] [B] [STORM] Sound=A; Normal=no") {
        queue(&mut rig, "SONG");
        rig.run(110);
        interrupt(&mut rig, Some("STORM"));
        rig.set_music_options(REPEAT);
        rig.set_music_options(MusicOptions::default());
        assert_eq!((queue(&mut rig, "next"), status(&rig)), (None, ("STORM", true)));
        rig.run(2000);
        assert!(rig.story().ends_with(&" A".repeat(15)));
        interrupt(&mut rig, None);
        assert_eq!((status(&rig), rig.music().pending), (("SONG", true), Cue::Next));
        rig.run(700);
        assert_level(&rig, 400, 1.0);
        assert_eq!(rig.started_names(), "SONG STORM B");
    }
}

#[test]
fn with_cross_fade_an_interruption_fades_in_and_out_over_it() {
    for mut rig in with_themes("[General] CrossFade=2 [SILENT] Sound=LONG; Volume=0 [STORM]") {
        play(&mut rig, "SILENT");
        interrupt(&mut rig, Some("STORM"));
        rig.run(3000);
        interrupt(&mut rig, None);
        rig.run(3000);
        [(1000, 0.5), (2500, 1.0), (4000, 0.5), (5500, 0.0)]
            .into_iter()
            .for_each(|(ms, level)| assert_level(&rig, ms, level));
    }
}

#[test]
fn an_interruption_at_level_0_or_with_no_file_changes_nothing() {
    for mut rig in with_themes("[LONG] [NOFILE] [A]") {
        play(&mut rig, "LONG");
        assert_eq!(interrupt(&mut rig, Some("NOFILE")), Some(Reason::NoSample));
        rig.set_group_level(Group::Music, 0.0);
        assert_eq!(interrupt(&mut rig, Some("A")), Some(Reason::LevelZero));
        rig.set_group_level(Group::Music, 1.0);
        rig.run(500);
        assert_eq!(status(&rig), ("LONG", true));
        assert_near(rig.settled_gains(), [1.0; 2]);
    }
}

#[test]
fn a_play_a_stop_or_a_queue_drops_the_interrupted_theme_for_good() {
    let cases: [fn(&mut Rig); 4] =
        [|rig| _ = play(rig, "A"), |rig| rig.stop_music(), |rig| _ = queue(rig, "none"), |rig| _ = queue(rig, "quiet")];
    for request in cases {
        for mut rig in with_themes("[LONG] [STORM] [A]") {
            play(&mut rig, "LONG");
            interrupt(&mut rig, Some("STORM"));
            rig.run(500);
            request(&mut rig);
            interrupt(&mut rig, None);
            rig.run(1600);
            assert_eq!((rig.music().is_playing, rig.stats().live_plays, rig.disk.state().open_now), (false, 0, 0));
        }
    }
}

#[test]
fn a_stop_of_the_group_ends_the_interrupted_theme_too_and_the_list_can_go_on() {
    for mut rig in with_themes("[LONG] [STORM] Normal=no [SONG] [A]") {
        play(&mut rig, "LONG");
        interrupt(&mut rig, Some("STORM"));
        rig.stop_group(Group::Music, 0);
        rig.run(10);
        assert_eq!(status(&rig), ("", false));
        for theme in ["LONG", "SONG"] {
            queue(&mut rig, "next");
            rig.run(50);
            rig.set_music_paused(true);
            assert_eq!(status(&rig), (theme, true));
            queue(&mut rig, "next");
            rig.set_music_paused(false);
        }
    }
}

#[test]
fn a_theme_or_a_line_with_no_buffer_is_an_error_of_the_host() {
    let mut rig = with_themes("[A]").last().unwrap();
    rig.device.state().cannot_create = true;
    let theme = id(&rig, "A");
    for answer in [rig.play_music(theme), rig.interrupt_music(Some(theme)), rig.speak("B", ts_sound::Urgency::AtOnce)] {
        assert!(matches!(&answer, Err(PlayError::Failed(error)) if error.kind() == ErrorKind::Host), "{answer:?}");
    }
}

#[test]
fn a_second_interruption_takes_the_place_of_the_first() {
    for mut rig in with_themes("[LONG] [A] [B]") {
        play(&mut rig, "LONG");
        interrupt(&mut rig, Some("A"));
        interrupt(&mut rig, Some("B"));
        assert!(rig.story_after(600).ends_with("B B"));
        interrupt(&mut rig, None);
        rig.run(400);
        assert_eq!((status(&rig), rig.stats().live_plays), (("LONG", true), 1));
        assert_near(rig.settled_gains(), [1.0; 2]);
    }
}

#[test]
fn a_storms_sound_lowers_the_music_over_fade_out_or_at_once() {
    for mut rig in with_themes("[General] FadeOut=2; IonStormVolume=0.25 [LONG] Volume=0.8") {
        play(&mut rig, "LONG");
        rig.glide_storm(true);
        rig.run(2000);
        assert_level(&rig, 1000, 0.5);
        play(&mut rig, "LONG");
        assert_near(rig.settled_gains(), [amplitude(0.2); 2]);
        rig.set_storm(false);
        assert_near(rig.settled_gains(), [amplitude(0.8); 2]);
    }
}

#[test]
fn a_reload_keeps_the_current_theme_by_name_or_else_stops_it() {
    for mut rig in with_themes("[A] [SONG] [B]") {
        queue(&mut rig, "SONG");
        rig.run(100);
        load(&mut rig, "[SONG] [C] [A]");
        assert_eq!(rig.music().theme, Some(ThemeId::new(0)));
        rig.run(950);
        assert_eq!(rig.started_names(), "SONG C");
        load(&mut rig, "[A]");
        assert_eq!((status(&rig), rig.stats().live_plays), (("", false), 0));
    }
}

#[test]
fn a_theme_that_is_not_listed_is_an_error_that_changes_nothing() {
    for mut rig in with_themes("[LONG]") {
        play(&mut rig, "LONG");
        let Err(PlayError::Failed(error)) = rig.play_music(ThemeId::new(1)) else { panic!() };
        assert_eq!((error.kind(), status(&rig)), (ErrorKind::Argument, ("LONG", true)));
    }
}

#[test]
fn mounting_a_game_loads_its_lists_and_the_sides_of_its_rules() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("SOUND.INI", "[SoundList]\n0=GUN"),
        ("rules.ini", "[Sides]\nAllies=GDI\nSoviet=Nod"),
        ("Theme.ini", "[Themes]\n0=A\n[A]\nSide=Soviet"),
        ("THEME01.INI", "[Themes]\n1=B\n[B]\nSide=Nod"),
        ("EVA.INI", "[DialogList]\n0=EVA_Hello"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    for mut rig in both("") {
        let diagnostics = rig.mount_game(folder.path()).unwrap();
        assert!(matches!(&diagnostics[..], [found] if found.file.ends_with("THEME01.INI") && found.line == 4));
        rig.set_player(Player { side: Some(0), ..Player::default() });
        assert_eq!([0, 1].map(|theme| rig.skip_reason(ThemeId::new(theme)).unwrap()), [Some(Reason::Side), None]);
        assert_eq!(
            (rig.find_line("eva_hello"), rig.story_after(1500), rig.events().len()),
            (Some(0), String::new(), 0)
        );
    }
}

#[test]
fn the_sides_of_a_game_with_no_lists_hold_for_one_that_is_loaded_later() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("SOUND.INI"), "[SoundList]\n0=GUN").unwrap();
    std::fs::write(folder.path().join("RULES.INI"), "[Sides]\nAllies=GDI\nSoviet=Nod").unwrap();
    let mut rig = on(Output::Mixer, "");
    rig.mount_game(folder.path()).unwrap();
    load(&mut rig, "[A] Side=Soviet");
    rig.set_player(Player { side: Some(0), ..Player::default() });
    assert_eq!(rig.skip_reason(ThemeId::new(0)), Ok(Some(Reason::Side)));
}

#[test]
fn a_list_that_cannot_be_read_costs_a_warning_and_not_the_mount() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("SOUND.INI"), "[SoundList]\n0=GUN").unwrap();
    std::fs::File::create(folder.path().join("THEME.INI")).unwrap().set_len(17 << 20).unwrap();
    let mut rig = on(Output::Mixer, "");
    rig.mount_game(folder.path()).unwrap();
    let warnings = rig.warnings();
    assert!(rig.find("GUN").is_some() && warnings.len() == 1 && warnings[0].contains("THEME.INI"), "{warnings:?}");
}
