//! THEME.INI and EVA.INI.

use ts_sound_lint::{Stream, Target};

use crate::{Folder, LIST, assert_findings, mix, tone};

const THEMES: &str = "[Themes]\n1=Gloom\n[Gloom]\nName=Gloom and Doom\n";

fn themes(more: &str) -> Folder {
    Folder::new().with("sound.ini", LIST).with("theme.ini", format!("{THEMES}{more}"))
}

#[test]
fn a_themes_side_is_one_of_the_rules() {
    themes("Side=Scrin").finds(&[("Warning theme.ini:5", "Scrin")]);
    themes("Side=Scrin").with("rules.ini", "[Sides]\nGDI=GDI\nScrin=Scrin").finds(&[]);
}

#[test]
fn an_unlisted_theme_is_a_warning_only_if_it_seems_misspelt() {
    themes("[Old]\nName=x\n[Themes]\n2=Valves\n[Vavles]\nName=y").finds(&[("Warning theme.ini:9", "`Valves`")]);
}

#[test]
fn an_unlisted_theme_whose_music_is_there_is_a_note() {
    themes("[Old]\nName=x\n[Fresh]\nSound=track")
        .with_samples()
        .with("sound.ini", "[SoundList]\n1=<none>")
        .with("gloom.wav", tone(1.0, 0.5))
        .with("track.wav", tone(1.0, 0.5))
        .finds(&[("Note theme.ini:7", "`[Fresh]` has its music")]);
}

#[test]
fn a_misspelt_list_is_a_warning() {
    let with = |name, text| Folder::new().with("sound.ini", LIST).with(name, text);
    with("theme.ini", "[Theme]\n1=Gloom").finds(&[("Warning theme.ini:1", "`[Themes]`")]);
    with("eva.ini", "[DialogueList]\n1=EVA_Ready").finds(&[("Warning eva.ini:1", "`[DialogList]`")]);
}

#[test]
fn a_themes_volume_that_reads_as_a_factor_is_a_warning() {
    themes("Volume=1.5").finds(&[("Warning theme.ini:5", "next to silent")]);
}

#[test]
fn a_map_finds_music_by_name_title_or_number() {
    let map = |theme: &str| format!("[Basic]\nTheme={theme}\n[Actions]\nA=1,20,0,0,0,0,0,0,A");
    for theme in ["GLOOM", "Doom", "No theme"] {
        themes("").with("a.map", map(theme)).finds(&[]);
    }
    let folder = themes("").with("a.map", map("Glom") + "\nB=1,20,0,1,0,0,0,0,A");
    // THEME01.INI, in the game's archives, may have both.
    folder.finds(&[("Note a.map:2", "did you mean `Gloom`?"), ("Note a.map:5", "no theme 1")]);
    folder.with("theme01.ini", "").finds(&[("Warning a.map:2", "`Glom`"), ("Warning a.map:5", "no theme 1")]);
}

#[test]
fn a_map_finds_speech_by_name_in_yuris_revenge() {
    Folder::new()
        .with("soundmd.ini", LIST)
        .with("evamd.ini", "[DialogList]\n1=EVA_Ready\n[EVA_Ready]\nPriority=HIGHEST")
        .with("a.map", "[Actions]\nA=2,21,6,eva_ready,0,0,0,0,A,21,6,EVA_Gone,0,0,0,0,A")
        .finds(&[("Warning evamd.ini:4", "HIGHEST"), ("Warning a.map:2", "`EVA_Gone` is not in [DialogList]")]);
}

#[test]
fn music_and_speech_are_looked_for_where_the_game_looks() {
    let good = tone(1.0, 0.5);
    themes("Sound=track\n[Themes]\n2=Junk\n3=Gone")
        .with_samples()
        .with("sound.ini", "[SoundList]\n1=Gun")
        .with("SOUNDS.MIX", mix("gun.wav", &good))
        .with("track.ogg.ogg", "")
        .with("junk.wav", "x")
        .with("eva.ini", "[DialogList]\n1=Ready\n[Ready]\nGDI=a\nNod=b")
        .with("SPEECH02.MIX", mix("b.wav", &good))
        .finds(&[
            ("Warning theme.ini:5", "rename `track.ogg.ogg`"),
            ("Warning theme.ini:7", "does not decode"),
            ("Note theme.ini:8", "`Gone` is missing"),
            ("Note eva.ini:4", "`a` is missing"),
        ]);
}

#[test]
fn the_original_game_plays_no_theme_but_an_aud_and_the_plug_in_does() {
    let folder =
        || themes("").with_samples().with("sound.ini", "[SoundList]\n1=<none>").with("gloom.wav", tone(1.0, 0.5));
    folder().on(Target::Original).finds(&[("Warning theme.ini:2", "looks for an AUD")]);
    folder().on(Target::Plugin).finds(&[]);
}

#[test]
fn the_original_game_takes_one_side_and_plays_a_theme_with_an_unknown_one_to_nobody() {
    for target in [Target::Original, Target::Plugin] {
        themes("Side=GDI,Nod\n")
            .on(target)
            .finds(&[("Warning theme.ini:5", "no side hears the theme; the game takes one")]);
        themes("Side=Nodd\n")
            .on(target)
            .finds(&[("Warning theme.ini:5", "no side hears the theme; did you mean `Nod`")]);
        themes("Side=nod\n").on(target).finds(&[]);
    }
    themes("Side=GDI,Nod").on(Target::OpenTs).finds(&[]);
}

#[test]
fn each_engine_ignores_some_keys_of_a_theme_list() {
    for (lines, ignoring) in [
        ("\nVolume=0.5", &[Target::Original, Target::Plugin][..]),
        ("\nSound=Other", &[Target::Original, Target::Plugin]),
        ("[General]\nFadeOut=2", &[Target::Original, Target::Plugin, Target::Vinifera]),
        ("[General]\nCrossFading=yes", &[Target::Original, Target::Plugin, Target::OpenTs]),
    ] {
        for target in [Target::Original, Target::Plugin, Target::OpenTs, Target::Vinifera] {
            let checked = themes(&format!("{lines}\n")).on(target).check();
            let expected = [("Warning theme.ini:6", "is ignored by")];
            assert_findings(
                &checked,
                |line| line.contains("theme.ini"),
                &expected[..ignoring.contains(&target).into()],
            );
        }
    }
    let checked = themes("Volume=50%").on(Target::OpenTs).finds(&[("Warning theme.ini:5", "suffix")]).check();
    assert_eq!(checked.findings[0].stream, Some(Stream::Theme(0)));
}

#[test]
fn a_speech_list_is_ignored_by_two_engines_and_replaces_the_built_in_lines_in_vinifera() {
    let finds = |names: &[String], target, expected: &[(&str, &str)]| {
        let list: String = names.iter().map(|name| format!("{name}={name}\n")).collect();
        let folder = Folder::new().with("sound.ini", LIST).with("eva.ini", format!("[DialogList]\n{list}"));
        assert_findings(&folder.on(target).check(), |line| line.contains("eva.ini"), expected);
    };
    let all: Vec<_> = ts_sound_bank::speech::announcements().map(|(_, name)| name).collect();
    finds(&all, Target::Original, &[("Warning eva.ini:1", "never reads eva.ini")]);
    finds(&all, Target::OpenTs, &[("Warning eva.ini:1", "never reads eva.ini")]);
    finds(&all, Target::Vinifera, &[]);
    finds(&all[1..], Target::Vinifera, &[("Warning eva.ini:1", "`EVA_MissionAccomplished`")]);
}

#[test]
fn loose_speech_needs_no_placeholder_in_the_plug_in() {
    let folder = Folder::new().with_samples().with("sound.ini", "[SoundList]\n1=Gun\n").on(Target::Plugin);
    let folder = folder.with("SOUNDS.MIX", mix("gun.wav", &tone(1.0, 0.5))).with("00-I026.wav", tone(1.0, 0.5));
    folder.finds(&[]);
    folder.with("eva.ini", "[DialogList]\n1=00-I026\n").finds(&[]);
}

#[test]
fn loose_music_that_no_list_has_is_a_note() {
    let (short, half_a_minute) = (tone(1.0, 0.5), tone(3000.0, 0.5));
    let folder = |name, data| {
        let folder = themes("").with_samples().with("sound.ini", "[SoundList]\n1=<none>").with("theme01.ini", "");
        folder.with("gloom.wav", &half_a_minute).with(name, data)
    };
    folder("fresh.wav", &half_a_minute).finds(&[("Note :0", "fresh.wav is in no theme list;")]);
    folder("Music/fresh.wav", &short).finds(&[("Note :0", "add `fresh` at the end of [Themes]")]);
    folder("fresh.wav", &short).finds(&[]);
}
