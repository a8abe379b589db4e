//! Written scenes, through `render` and `why`.

#![cfg(feature = "cli")]

mod cli_support;

use std::fs;

use cli_support::{Desk, Run, wav};

const SOUND_INI: &str = "[General]\nChannels=4\n[SoundList]\n0=GUN\n1=BOOM\n2=HUM\n3=CHAT\n4=MUTE\n\
    [GUN]\nLimit=2\n[BOOM]\nPriority=90\nLimit=0\n[HUM]\nControl=LOOP\n[CHAT]\nControl=QUEUE\nSounds=GUN\n";

/// Each sample is level, at a quarter of full scale, and lasts a second.
fn desk(scene: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::new().with("SOUND.INI", SOUND_INI).with("a.scene", scene);
    ["GUN.WAV", "BOOM.WAV", "HUM.WAV"].iter().fold(desk, |desk, name| desk.with(name, wav(&[8192; 8000])))
}

fn why(scene: &str) -> Run {
    desk(scene).run("why a.scene SOUND.INI")
}

/// What `render` makes of `arguments`, with a frame for each millisecond.
fn rendered(desk: &Desk, arguments: &str) -> Vec<[i16; 2]> {
    desk.run(&format!("render {arguments} SOUND.INI --rate 8000 -o out.wav")).says("to out.wav");
    let file = fs::read(desk.path("out.wav")).unwrap();
    let values: Vec<_> = file[44..].as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect();
    values.as_chunks().0.iter().copied().step_by(8).collect()
}

/// The left channel at each of `times`, in hundredths of a sample's level.
fn levels<const N: usize>(scene: &str, times: [usize; N]) -> [i32; N] {
    let heard = rendered(&desk(scene), "a.scene");
    times.map(|ms| (f32::from(heard.get(ms).map_or(0, |frame| frame[0])) / 81.92).round() as i32)
}

#[test]
fn one_sound_is_rendered_whole() {
    let heard = rendered(&desk(""), "GUN");
    assert!((1000..=1020).contains(&heard.len()), "{}", heard.len());
    assert!(heard[1..999].iter().all(|&frame| frame == [8192, 8192]));
}

#[test]
fn a_sound_that_cannot_play_says_why() {
    desk("").run("render MUTE SOUND.INI -o out.wav").fails("MUTE #1 was refused");
    desk("").run("render GNU SOUND.INI -o out.wav").fails("there is no such scene file");
}

#[test]
fn lines_are_taken_in_the_order_of_their_times() {
    assert_eq!(
        levels("1.5s play GUN\n250ms play GUN\n1000 play BOOM\n", [100, 500, 1100, 1400, 1700]),
        [0, 100, 200, 100, 200]
    );
}

#[test]
fn a_line_repeats() {
    assert_eq!(levels("0 play BOOM times=3 every=0.2s\n", [100, 300, 500, 700, 1100]), [100, 200, 300, 300, 200]);
}

#[test]
fn repeats_at_one_time_are_taken_from_the_top() {
    assert_eq!(levels("0 play HUM\n0 master 0 times=2 every=500\n0 master 1 times=2 every=500\n", [700]), [100]);
    assert_eq!(levels("0 play HUM\n500 master 1\n100 master 0 times=2 every=400\n", [700]), [0]);
}

#[test]
fn the_shroud_is_heeded_under_a_view_that_stands_still() {
    let scene = "0 view 0 0 640 400\n0 emitter 1 HUM place=320,200,7\n1s shroud 7\n2s reveal 7\n3s end\n";
    let heard = rendered(&desk(scene), "a.scene --set HUM.Type=UNSHROUDED");
    assert_eq!([500, 1500, 2500].map(|ms| heard[ms][0]), [8192, 0, 8192]);
}

#[test]
fn each_verb_acts_on_what_it_names() {
    for (line, level) in [
        ("stop HUM", 0),
        ("pause HUM", 0),
        ("pause", 0),
        ("pause\n1200 resume", 100),
        ("pause HUM\n1200 resume hum", 100),
        ("pan HUM 1", 0),
        ("stop-group effects", 0),
        ("stop-group music", 100),
        ("finish HUM", 100),
        ("volume HUM 0", 0),
        ("level effects 0", 0),
        ("duck effects 0 fade=100", 0),
        ("master 0%", 0),
        ("play HUM as=second\n1200 stop second", 100),
        ("stream BOOM group=music", 200),
        ("end", 0),
    ] {
        assert_eq!(levels(&format!("0 play HUM\n1100 {line}\n"), [500, 1800]), [100, level], "{line}");
    }
}

#[test]
fn an_emitter_is_heard_while_the_view_is_near() {
    let scene = "0 view 0 0 640 400\n0 emitter 7 HUM place=320,200\n1s view 9000 0 640 400\n2s move-emitter 7 9320,200\n\
        3s remove-emitter 7\n4s end\n";
    assert_eq!(levels(scene, [500, 1500, 2500, 3500]), [100, 0, 100, 0]);
}

#[test]
fn an_endless_loop_is_finished_five_seconds_after_the_last_line() {
    let heard = rendered(&desk("0 play HUM\n500 play GUN\n"), "a.scene");
    assert!((6000..=6020).contains(&heard.len()), "{}", heard.len());
}

#[test]
fn from_and_to_cut_a_part_out_of_the_whole() {
    let desk = desk("0 play BOOM times=4 every=300\n");
    assert_eq!(rendered(&desk, "a.scene --from 0.5s --to 1200"), rendered(&desk, "a.scene")[500..1200]);
    for scene in ["0 play HUM\n", "0 play HUM\n5200 end\n5300 play GUN\n", "0 play GUN\n8s play GUN\n"] {
        let desk = self::desk(scene);
        let whole = rendered(&desk, "a.scene");
        assert_eq!(rendered(&desk, "a.scene --to 5505"), whole[..whole.len().min(5505)], "{scene}");
    }
    desk.run("render a.scene SOUND.INI -o out.wav --from 9s").fails("--from is not before the end");
}

#[test]
fn a_scene_as_people_save_it_is_the_clean_one() {
    let clean = "0 play GUN volume=0.5\n200 play BOOM pan=-1\n";
    let typed =
        "\u{FEFF}; Überfall\r\nScene 1\r\n\r\n\t0s  PLAY\tgun Volume = 50% # near\r\n200MS Play \"boom\" PAN=-1.0";
    let utf16: Vec<_> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = rendered(&desk(clean), "a.scene");
    assert_eq!(rendered(&desk(typed), "a.scene"), expected);
    assert_eq!(rendered(&desk(utf16), "a.scene"), expected);
}

#[test]
fn a_mistake_is_told_with_its_line_and_cause() {
    for (line, cause) in [
        ("1s paly GUN", "did you mean `play`?"),
        ("1s play GUNN", "did you mean `GUN`?"),
        ("play GUN", "a line starts with its time"),
        ("1.5 play GUN", "`1.5` is not a time"),
        ("1s play", "the sound is missing"),
        ("1s play GUN volume=50", "`50` is not a level"),
        ("1s play GUN volum=1", "did you mean `volume`?"),
        ("1s play GUN pan=1 pan=0", "`pan=` is given twice"),
        ("1s play GUN BOOM", "one word too many"),
        ("1s play \"GUN", "never closes"),
        ("1s play GUN place=1,2", "a place is heard from a view"),
        ("1s play GUN place=1,2\n1s view 0 0 640 400", "a place is heard from a view"),
        ("1s move GUN 1,2", "a place is heard from a view"),
        ("1s emitter 1 HUM place=1,2", "a place is heard from a view"),
        ("1s stop BOOM", "there is no play called `BOOM` by this time"),
        ("1s remove-emitter 4", "there is no emitter 4"),
        ("1s channels 3", "from 4 to 32"),
        ("1s tick", "belongs in a trace"),
        ("1s play GUN every=5", "needs a `times=`"),
        ("1s play GUN times=10001", "from 1 to 10000"),
        ("86401s play GUN", "24 hours at most"),
        ("1s play GUN times=10000 every=4000000s", "24 hours at most"),
    ] {
        let run = why(&format!("0 play GUN\n{line}\n"));
        run.fails(cause);
        run.fails("a.scene:2");
    }
    why("scene 2\n0 frobnicate\n").fails("this is version 2 of the format");
    why("; nothing yet\n").fails("plays nothing");
    why("0 stream NOWHERE\n").fails("a.scene:1: ");
    why(&"0 play GUN times=10000\n".repeat(1001)).fails("the limit of 10000000 lines");
}

#[test]
fn no_input_is_written_over() {
    let desk = desk("0 play GUN\n");
    for input in ["a.scene", "SOUND.INI", "./HUM.WAV"] {
        let before = fs::read(desk.path(input)).unwrap();
        for option in ["-o", "--timeline"] {
            desk.run(&format!("render a.scene SOUND.INI {option} {input}")).fails("is one of the inputs");
        }
        assert_eq!(fs::read(desk.path(input)).unwrap(), before);
    }
    desk.run("render a.scene SOUND.INI -o both --timeline both").fails("need a name each");
    desk.run("render a.scene SOUND.INI -o absent/out.wav").fails("out.wav");
}

fn timeline(desk: &Desk) -> String {
    desk.run("render a.scene SOUND.INI --timeline out.svg").says("Drew out.svg");
    fs::read_to_string(desk.path("out.svg")).unwrap()
}

#[test]
fn the_timeline_explains_steals_refusals_and_waits() {
    let svg = timeline(&desk("0 play GUN times=3\n100 play BOOM times=4\n950 play CHAT\n"));
    let notes: Vec<_> = svg.lines().filter(|line| line.starts_with(r#"<text class="" x="30.0""#)).collect();
    let expected =
        ["0.00 s: GUN #3 was refused: Limit=2", "0.10 s: GUN #1 was displaced", "0.95 s: CHAT #8 was queued"];
    assert!(notes.len() == 3 && notes.iter().zip(expected).all(|(note, text)| note.contains(text)), "{notes:#?}");
    assert!(svg.contains(">voice 4<") && !svg.contains(">voice 5<") && svg.contains(">waiting<"));
}

/// A hundred sounds ask for one of four voices, five in each millisecond.
fn crowd() -> Desk {
    let ini: String = (0..100).map(|n| format!("[SoundList]\n{n}=S{n}\n[S{n}]\nSounds=GUN\nPriority={n}\n")).collect();
    let scene: String = (0..100).map(|n| format!("{} play S{n}\n", 500 + n / 5)).collect();
    desk(scene).with("SOUND.INI", format!("[General]\nChannels=4\n{ini}"))
}

#[test]
fn every_cause_has_a_note_and_no_badge_covers_another() {
    let svg = timeline(&crowd());
    assert!(
        (0..96).all(|n| svg.split("<text").any(|text| text.split('<').next().unwrap().contains(&format!("s: S{n} #"))))
    );
    let number = |line: &str, key: &str| line.split(key).nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
    let badges = svg.split(r#"<rect class="badge""#).skip(1);
    let badges: Vec<[f64; 2]> = badges.map(|line| [number(line, " x=\""), number(line, " y=\"")]).collect();
    assert_eq!(badges.len(), 2 * 96);
    for (at, [x, y]) in badges.iter().enumerate() {
        assert!(badges[..at].iter().all(|other| (other[0] - x).abs() >= 16.0 || (other[1] - y).abs() >= 16.0));
    }
}

#[test]
fn the_timeline_keeps_to_the_sounds_that_are_named() {
    let desk = crowd();
    desk.run("render a.scene SOUND.INI --timeline out.svg --sound s50").says("Drew out.svg");
    let svg = fs::read_to_string(desk.path("out.svg")).unwrap();
    assert!(svg.contains("S50 #51 was displaced") && svg.contains("S54 #55 has Priority=54"), "{svg}");
    assert_eq!((svg.matches("<g>").count(), svg.matches(">voice ").count()), (1, 1));
    desk.run("render a.scene SOUND.INI --timeline out.svg --sound S500").fails("did you mean");
}

#[test]
fn an_audio_file_is_not_read_as_a_scene() {
    let desk = desk("").with("renamed", wav(&[5; 800]));
    desk.run("render HUM.WAV SOUND.INI -o out.wav")
        .fails("an audio file, not a scene; the sound that plays it is `HUM`");
    let run = desk.run("why renamed SOUND.INI");
    run.fails("renamed is an audio file");
    assert_eq!(run.err.lines().count(), 1);
}

#[test]
fn a_name_stays_text_in_the_timeline_and_on_the_terminal() {
    let name = "</text><script>&\u{1b}x";
    let ini = format!("[SoundList]\n0={name}\n[{name}]\nSounds=GUN\nLimit=1\n");
    let desk = desk("0 play \"</text><script>&\\u001bx\" times=2\n").with("SOUND.INI", ini);
    let svg = timeline(&desk);
    assert!(svg.contains("&lt;/text&gt;&lt;script&gt;&amp;") && !svg.contains("<script") && !svg.contains('\u{1b}'));
    let out = Run::of(desk.command().args(["why", "a.scene", "SOUND.INI"]).env("CLICOLOR_FORCE", "1")).out;
    assert!(out.contains("<script>") && !out.contains("\u{1b}x"), "{out}");
}

#[test]
fn why_counts_each_fate_and_names_the_winner() {
    why("0 play GUN times=2\n100 play BOOM times=4\n200 play HUM\n200 play CHAT\n200 play MUTE\n")
        .says("GUN 2 2 0 2 0\n")
        .says("BOOM 4 4 0 0 0\n")
        .says("HUM 1 0 1 0 0\n")
        .says("MUTE 1 0 1 0 0\n")
        .says("2 displaced, first at 0.10 s: every voice was in use; 2 to BOOM (Priority=90)");
}

#[test]
fn why_counts_more_losses_in_one_call_than_a_games_log_would_keep() {
    let emitters: String = (0..3000).map(|key| format!("0 emitter {key} MUTE place=0,0\n")).collect();
    why(&format!("{emitters}0 view 0 0 640 400\n1s end\n")).says("3000 refused");
}

#[test]
fn why_finds_the_least_change_that_is_enough() {
    why("0 play GUN times=3\n").says("With --set GUN.Limit=3 it loses none; no other sound loses more");
    why("0 play GUN times=3\n5s play GUN times=3\n").says("With --set GUN.Limit=3 it loses none");
    why("0 play BOOM times=4\n100 play GUN\n")
        .says("With --set GUN.Priority=91 it loses none; BOOM loses 1 more")
        .says("With --set Channels=5 it loses none; no other sound loses more");
    why("0 play BOOM times=4\n100 play GUN times=3\n")
        .says("With --set GUN.Limit=3 --set GUN.Priority=91 it loses none");
}

#[test]
fn why_finds_a_cure_that_needs_two_changes_or_passes_its_own_copies() {
    why("0 play GUN every=20 times=20\n").says("With --set GUN.Limit=20 --set Channels=20 it loses none");
    why("0 play BOOM times=3\n0 play GUN times=2\n").says("With --set GUN.Priority=91 it loses none");
}

#[test]
fn why_tells_of_what_never_asked_to_play() {
    why("0 view 0 0 640 400\n0 emitter 1 HUM place=9000,0\n").says("HUM has an emitter that never asked to play");
    let run = why("0 play GUN times=9 every=500\n5s play BOOM\n2s end\n");
    assert!(run.status == 0 && run.err.contains("its `end` before this line\n --> a.scene:2"), "{run:?}");
}

#[test]
fn a_stream_is_music_and_takes_no_voice_from_effects() {
    why("0 stream BOOM times=4\n0 play GUN\n").says("GUN 1 1 0 0 0\n");
}

#[test]
fn each_suggestion_does_what_it_says() {
    let desk = desk("0 play GUN times=40 every=70\n300 play BOOM times=9 every=260\n0 play CHAT times=20 every=110\n");
    let advice = desk.run("why a.scene SOUND.INI").out;
    let (mut sound, mut checked) = ("", 0);
    for line in advice.lines() {
        sound = line.split_once(" (Priority=").filter(|_| line.contains(") lost ")).map_or(sound, |(name, _)| name);
        let Some((options, effect)) = line.strip_prefix("  With ").and_then(|rest| rest.split_once(" it loses "))
        else {
            continue;
        };
        let tried = desk.run(&format!("why a.scene SOUND.INI --sound {sound} {options}"));
        match effect.split(';').next().unwrap() {
            "none" => assert!(tried.status == 0 && !tried.out.contains(") lost "), "{line}\n{tried:?}"),
            count => _ = tried.says(&format!(") lost {count} of")),
        }
        checked += 1;
    }
    assert!(checked >= 4, "{advice}");
}

#[test]
fn a_long_scene_gets_one_tried_value_for_each_key() {
    // What cannot be heard makes the scene long, and changes no contest.
    let desk = crowd();
    let scene = fs::read_to_string(desk.path("a.scene")).unwrap() + &"0 play S99 volume=0 times=10000\n".repeat(2);
    let desk = desk.with("a.scene", scene);
    desk.run("why a.scene SOUND.INI")
        .says("With --set S95.Priority=100 it loses none; S96 loses 1 more")
        .says("With --set Channels=32 it loses none")
        .says("This scene is long, so one value was tried for each key.");
    desk.run("why a.scene SOUND.INI --sound S90").says("With --set Channels=10 it loses none");
}

#[test]
fn a_scene_of_the_first_version_opens() {
    let desk = desk(include_bytes!("fixtures/scene-v1.scene"));
    desk.run("why a.scene SOUND.INI").says("GUN 3 2 1 0 0\n").says("BOOM 1 1 0 0 0\n").says("in 9.00 s");
}
