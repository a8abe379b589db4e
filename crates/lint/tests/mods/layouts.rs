//! The client's `INI/Base`, and the includes and inheritance of Ares and Phobos.

use ts_sound_lint::{Checked, Mod, Target};

use crate::{Folder, LIST, RULES, uses};

fn names(checked: &Checked) -> Vec<&str> {
    checked.bank.sounds().iter().map(|sound| &*sound.name).collect()
}

fn limit(checked: &Checked, sound: &str) -> u32 {
    checked.bank.sound(checked.bank.find(sound).unwrap()).unwrap().limit
}

fn yuris(rules: &str) -> Folder {
    Folder::new().with("soundmd.ini", LIST).with("rulesmd.ini", rules)
}

#[test]
fn the_client_lays_a_file_over_its_base_and_a_replaced_key_keeps_its_place() {
    let folder = Folder::new()
        .with("INI/Sound01.ini", "[SoundList]\n1=Stale")
        .with("INI/Base/Sound01.ini", "[INISystem]\nBasedOn=ts client\\SOUND.ini\n[SoundList]\n1=New\n2=\n4=Last")
        .with("INI/Base/TS Client/sound.ini", format!("{LIST}[Siren]\nLimt=1"));
    let checked = folder.finds(&[("Warning sound.ini:6", "`Limt`")]).check();
    assert_eq!(names(&checked), ["New", "Siren", "Last"]);
    assert_eq!(*checked.findings[0].sounds, [checked.bank.find("Siren").unwrap()]);
    assert!(checked.summary().contains("INI/Base, BasedOn="), "{}", checked.summary());
}

#[test]
fn a_base_section_need_not_be_listed_and_its_mistake_is_told_once() {
    let sounds = "[Root]\nLimit=7\nRange=far\n[Loud]\nBaseSection=Root\n[Gun]\nBaseSection=Loud\n\
                  [Bomb]\nBaseSection=Loud\nLimit=\n[Siren]\nLimit=1\nLimit=2\nVolume50";
    let folder = Folder::new().with("INI/Base/Sound.ini", format!("{LIST}{sounds}"));
    let expected =
        [("Warning Sound.ini:7", "no number"), ("Warning Sound.ini:16", "line 17"), ("Warning Sound.ini:18", "no `=`")];
    let checked = folder.finds(&expected).check();
    assert_eq!(["Gun", "Bomb"].map(|sound| limit(&checked, sound)), [7, 3]);
}

#[test]
fn inherited_lines_count_for_each_type_that_inherits_them() {
    let rules = format!("{RULES}BaseSection=Man\n[InfantryTypes]\n2=E2\n[E2]\nBaseSection=Man\n[Man]\nVoiceDie=Gun,A");
    let folder = Folder::new().with("INI/Sound.ini", LIST).with("INI/Base/Rules.ini", &rules);
    let checked = folder.finds(&[("Warning Rules.ini:11", "`A`")]).check();
    assert_eq!(uses(&checked, "Gun"), ["Rules.ini:11 [E1] VoiceDie", "Rules.ini:11 [E2] VoiceDie"]);
    // The game itself knows nothing of `BaseSection`, and its own folder comes first.
    folder.with("Rules.ini", rules).finds(&[]);
}

#[test]
fn a_base_that_is_missing_or_circular_is_named() {
    let based = |on: &str| Folder::new().with("INI/Base/sound.ini", format!("[INISystem]\nBasedOn={on}\n{LIST}"));
    based("gone.ini").finds(&[("Warning sound.ini:2", "`gone.ini` is missing")]);
    based("a/b.ini")
        .with("INI/Base/a/b.ini", "[INISystem]\nBasedOn=../sound.ini")
        .finds(&[("Warning b.ini:2", "circular: sound.ini > b.ini > sound.ini")]);
}

#[test]
fn includes_load_after_the_file_that_names_them_depth_first_and_once() {
    for section in ["#include", "$Include"] {
        let folder = yuris(RULES)
            .with("soundmd.ini", format!("[{section}]\n1=ini\\A.ini\n2=b.ini\n[SoundList]\n+=Gun\n[Gun]\nLimit=1"))
            .with("INI/a.ini", format!("[SoundList]\n+=A\n[Gun]\nLimit=2\n[{section}]\n1=c.ini"))
            .with("b.ini", format!("[SoundList]\n+=B\n[Gun]\nLimit=4\n[{section}]\n1=c.ini"))
            .with("c.ini", "[SoundList]\n+=C\n[Gun]\nLimit=3");
        let checked = folder.finds(&[]).check();
        assert_eq!((names(&checked), limit(&checked, "Gun")), (vec!["Gun", "A", "C", "B"], 4));
    }
}

#[test]
fn a_line_that_an_include_replaces_is_never_read() {
    yuris(&format!("{RULES}VoiceMove=A\nVoiceDie=B\n[#include]\n1=more.ini"))
        .with("more.ini", "[E1]\nVoiceMove=C\nVoiceDie=")
        .finds(&[("Warning rulesmd.ini:6", "`B`"), ("Warning more.ini:2", "`C`")]);
}

#[test]
fn an_include_that_is_missing_or_circular_is_named() {
    yuris("[#include]\n1=gone.ini").finds(&[("Warning rulesmd.ini:2", "`gone.ini` is missing, so it is skipped")]);
    yuris("[#include]\n1=\"a.ini\"").with("a.ini", "").finds(&[("Warning rulesmd.ini:2", "remove the quotes")]);
    yuris("[$Include]\n1=gone.ini").finds(&[("Warning rulesmd.ini:2", "will not start")]);
    yuris("[#include]\n1=a.ini")
        .with("a.ini", "[#include]\n1=RULESMD.INI")
        .finds(&[("Warning a.ini:2", "circular: rulesmd.ini > a.ini > rulesmd.ini")]);
}

#[test]
fn ares_copies_what_the_parent_holds_at_that_point() {
    let rules = "[AudioVisual]\n[InfantryTypes]\n+=E1\n+=E2\n[Man]\nVoiceMove=A\n[E1]:[Man]\n[Man]\nVoiceDie=B";
    yuris(rules).finds(&[("Warning rulesmd.ini:6", "`A`")]);
}

#[test]
fn phobos_looks_in_a_parents_own_parents_before_the_next() {
    let rules = format!("{RULES}$Inherits=P,Q\n[P]\n$Inherits=R\n[Q]\nVoiceMove=A\nVoiceDie=B\n[R]\nVoiceMove=C");
    yuris(&rules).finds(&[("Warning rulesmd.ini:10", "`B`"), ("Warning rulesmd.ini:12", "`C`")]);
}

#[test]
fn inheritance_that_is_circular_or_from_nothing_is_named() {
    yuris("[A]\n$Inherits=A\n[B]\n$Inherits=Gone")
        .finds(&[("Warning rulesmd.ini:2", "`[A]` is circular"), ("Warning rulesmd.ini:4", "no section `[Gone]`")]);
}

#[test]
fn an_include_that_the_game_will_not_follow_is_named_and_not_read() {
    let folder = |section: &str| yuris(&format!("[{section}]\n1=a.ini")).with("a.ini", format!("{RULES}VoiceDie=A"));
    let client = |section, flags: &str| {
        folder(section).with("Resources/ClientDefinitions.ini", format!("[Settings]\nExtraCommandLineParams={flags}"))
    };
    client("$Include", "-CD").finds(&[("Warning rulesmd.ini:2", "without -Include")]);
    client("#include", "-CD -Include").finds(&[("Warning rulesmd.ini:2", "with -Include")]);
    client("$Include", "-CD -Include").finds(&[("Warning a.ini:5", "`A`")]);
    folder("#include").on(Target::YurisRevenge).finds(&[("Warning rulesmd.ini:2", "does not know it")]);
}

#[test]
fn a_folder_with_no_list_says_where_one_may_be() {
    for (file, hint) in
        [("Sound01.ini.txt", "to Sound01.ini,"), ("INI/soundmd.ini", "INI has one"), ("rules.ini", "--source")]
    {
        let folder = Folder::new().with(file, LIST);
        let error = Mod::open(&[folder.path("")], &[], None).err().unwrap().to_string();
        assert!(error.contains(hint), "{error}");
    }
}
