//! Sounds that rules, art, maps and team scripts name or number.

use crate::{Folder, LIST, RULES, assert_findings, uses};

fn rules(keys: &str) -> Folder {
    Folder::new().with("sound.ini", LIST).with("rules.ini", format!("{RULES}{keys}"))
}

fn yuris(keys: &str) -> Folder {
    Folder::new().with("soundmd.ini", LIST).with("rulesmd.ini", format!("{RULES}{keys}"))
}

#[test]
fn a_name_that_is_not_listed_is_found_at_its_line_with_the_likely_fix() {
    for (line, name, fix) in [
        ("VoiceMove=Gun,Sirne", "Sirne", "did you mean `Siren`?"),
        ("VoiceMove=Gun, Bomb", " Bomb", "remove the space"),
        ("VoiceMove=Gun Bomb", "Gun Bomb", "only commas"),
        ("CrushSound=Gun,Bomb", "Gun,Bomb", "takes one sound"),
        ("CrushSound=\"Gun\"", "\"Gun\"", "remove the quotes"),
        ("CrushSound=gun.aud", "gun.aud", "no extension"),
        ("CrushSound=Horn", "Horn", "there is a sample of that name"),
        ("CrushSound=Thunder", "Thunder", "add it at the end"),
    ] {
        let folder = rules(line).with("horn.wav", "");
        folder.finds(&[("Warning rules.ini:5", &format!("`{name}` is not in [SoundList]"))]);
        folder.finds(&[("Warning rules.ini:5", fix)]);
    }
}

#[test]
fn names_match_in_any_case_and_words_for_silence_are_no_fault() {
    let folder = rules("VoiceMove=GUN,,bomb\nVoiceDie=none\nCrushSound=<None>\nAuxSound1=\nAuxSound2=DUMMY");
    assert_eq!(uses(&folder.finds(&[]).check(), "Bomb"), ["rules.ini:5 [E1] VoiceMove"]);
}

#[test]
fn lines_that_the_game_never_reads_are_no_fault() {
    rules("[Unregistered]\nVoiceMove=X\n[UnusedWeapon]\nReport=X\n[e1]\nVoiceMove=X").finds(&[]);
    rules("RechargeVoice=X\nName=Gun\nVoice=Gun\nDieSound=none").finds(&[]);
    rules("VoiceMove=X\nVoiceMove=Gun").finds(&[]);
    rules("voicemove=X").finds(&[("Note rules.ini:5", "write `VoiceMove`")]);
}

#[test]
fn a_line_that_is_meant_to_play_a_sound_and_is_never_read_is_a_warning() {
    for (line, words) in [
        ("DieSound=Gun", "ignores `DieSound`; it is read by Yuri's Revenge"),
        ("VoiceSelct=Gun,Bomb", "did you mean `VoiceSelect`?"),
        ("VoiceMove Gun", "did you mean `VoiceMove=Gun`?"),
        ("VoiceDie: Gun, Bomb ; both", "has no `=`"),
        ("Report=Gun", "it is a key of a weapon or an animation"),
        ("WorkingSound=Gun", "it is a key of a building"),
    ] {
        let checked = rules(line).finds(&[("Warning rules.ini:5", words)]).check();
        assert_eq!(*checked.findings[0].sounds.first().unwrap(), checked.bank.find("Gun").unwrap());
    }
    rules("Report any bugs to us").finds(&[]);
    yuris("BounceSound=Gun\nExpireSound=X\nDieSond=Gun")
        .finds(&[("Note rulesmd.ini:5", "ignores `BounceSound`"), ("Warning rulesmd.ini:7", "`DieSound`")]);
}

#[test]
fn a_type_is_read_when_a_key_that_is_read_names_it() {
    let chain = "Primary=Rifle\n[Rifle]\nReport=A\nProjectile=Shell\n[Shell]\nAirburstWeapon=Bits\n[Bits]\nReport=B";
    rules(chain).finds(&[("Warning rules.ini:7", "`A`"), ("Warning rules.ini:12", "`B`")]);
    rules("[Unregistered]\nPrimary=Rifle\n[Rifle]\nReport=A").finds(&[]);
}

#[test]
fn art_is_read_for_the_animations_that_exist() {
    let art = "[BOOM]\nReport=Gun,Bomb\nNext=SMOKE\n[SMOKE]\nStartSound=A\n[SPARE]\nReport=B";
    let checked = rules("[Animations]\n1=BOOM").with("art.ini", art).check();
    let expected = [("Warning art.ini:2", "takes one sound"), ("Warning art.ini:5", "`A`")];
    assert_findings(&checked, |line| line.starts_with("Warning"), &expected);
}

#[test]
fn a_map_is_a_further_pass_over_the_rules_and_leaves_other_maps_alone() {
    rules("[Late]\nReport=A")
        .with("Maps/a.map", "[E1]\nVoiceDie=B\nPrimary=Late\n[VehicleTypes]\n1=New\n[New]\nVoiceMove=C")
        .with("Maps/more/b.MPR", "[New]\nVoiceMove=D")
        .with("INI/Game Options/x.ini", "[E1]\nVoiceDie=E")
        .finds(&[("Warning a.map:2", "`B`"), ("Warning a.map:7", "`C`"), ("Warning x.ini:2", "`E`")]);
}

#[test]
fn without_the_rules_a_maps_sections_are_only_perhaps_read() {
    let folder = Folder::new().with("sound.ini", LIST).with("a.map", "[E1]\nVoiceDie=A,Gun");
    assert_eq!(uses(&folder.finds(&[("Note a.map:2", "`A`")]).check(), "Gun"), ["a.map:2 [E1] VoiceDie"]);
}

#[test]
fn triggers_and_scripts_count_from_zero_and_not_by_key() {
    let actions = "[Actions]\nA=2,19,0,2,0,0,0,0,A,99,0,3,0,0,0,0,A\nB=1,98,0,-1,0,0,0,0,A,19,0,9,0,0,0,0,A\nC=1,19,7,1,0,0,0,0,A";
    let scripts = "[ScriptTypes]\n0=S\n[S]\nName=25,9\n0=25,0\n1=25,7\n2=5,99\n[Unlisted]\n0=25,8";
    let folder = rules("").with("a.map", actions).with("ai.ini", scripts);
    folder.finds(&[
        ("Warning ai.ini:6", "no sound 7"),
        ("Warning a.map:2", "no sound 3"),
        ("Warning a.map:4", "plays sound 0, not `1`"),
    ]);
    let checked = folder.check();
    assert_eq!([uses(&checked, "Siren"), uses(&checked, "Gun")], [["a.map:2 [Actions] A"], ["ai.ini:5 [S] 0"]]);
}

#[test]
fn the_actions_of_a_deleted_trigger_are_not_read() {
    let map = "[Triggers]\nA=x\n[Actions]\nA=1,19,0,8,0,0,0,0,A\nB=1,19,0,9,0,0,0,0,A";
    rules("").with("a.map", map).finds(&[("Warning a.map:4", "no sound 8")]);
}

#[test]
fn credit_ticks_needs_two_sounds() {
    rules("[AudioVisual]\nCreditTicks=Gun").finds(&[("Warning rules.ini:6", "two sounds")]);
    rules("[AudioVisual]\nCreditTicks=Gun,Bomb").finds(&[]);
}

#[test]
fn viniferas_keys_are_read_where_it_is_installed() {
    rules("CloakSound=A").with("INI/Vinifera.ini", "[General]").finds(&[("Warning rules.ini:5", "`A`")]);
}

#[test]
fn yuris_revenge_has_its_own_keys_and_names_sounds_in_maps() {
    yuris("MoveSound=Gun,A\nVoiceWeapon12Attack=B\n[AudioVisual]\nBlowupSound=C")
        .with("a.yrm", "[Actions]\nA=2,99,7,Siren,0,0,0,0,A,19,7,D,0,0,0,0,A")
        .finds(&[("Warning rulesmd.ini:5", "`A`"), ("Warning rulesmd.ini:6", "`B`"), ("Warning a.yrm:2", "`D`")]);
}

#[test]
fn yuris_revenge_reads_sequences_and_prefers_a_start_sound() {
    let art = "[GI]\nSequence=Seq\n[Seq]\nWalkSounds=2 Gun,4\tA 6 B\n[BOOM]\nStartSound=Bomb\nReport=C";
    let checked = yuris("Image=GI\n[Animations]\n1=BOOM").with("artmd.ini", art).check();
    assert_findings(&checked, |line| line.starts_with("Warning"), &[("Warning artmd.ini:4", "`A`")]);
    assert_eq!(uses(&checked, "Gun"), ["artmd.ini:4 [Seq] WalkSounds"]);
}

#[test]
fn a_sound_is_unused_only_with_rules_and_art_at_hand() {
    let folder = rules("VoiceMove=Gun\nFuture.Sound=Bomb");
    assert!(!folder.finds(&[]).check().knows_all_uses);
    let folder = folder.with("art.ini", "[E1]");
    let checked = folder.finds(&[("Note sound.ini:4", "`Siren` is unused")]).check();
    assert_eq!(*checked.findings[0].sounds, [checked.bank.find("Siren").unwrap()]);
}

#[test]
fn a_finding_knows_each_sound_that_it_affects() {
    let affected = |folder: Folder| {
        let checked = folder.check();
        assert_eq!(checked.findings.len(), 1, "{:#?}", checked.findings);
        let is_affected = |name: &&str| checked.findings_on(checked.bank.find(name).unwrap()).count() == 1;
        ["Gun", "Bomb", "Siren"].into_iter().filter(is_affected).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(affected(rules("VoiceSelect=Gun, SIREN")), "Siren");
    assert_eq!(affected(rules("VoiceSelect=Sirne")), "Siren");
    assert_eq!(affected(rules("CrushSound=Gun,Bomb")), "Gun Bomb");
    assert_eq!(affected(rules("CrushSound=Thunder")), "");
    let list = |more: &str| Folder::new().with("INI/Base/sound.ini", format!("{LIST}{more}"));
    assert_eq!(affected(list("[Defaults]\nVolume=1.5\n[Bomb]\nVolume=1")), "Gun Siren");
    assert_eq!(affected(list("[Gun]\nVolume=1.5\n[Bomb]\nBaseSection=Gun")), "Gun Bomb");
}

#[test]
fn files_as_editors_save_them_give_the_same() {
    let clean = format!("{RULES}VoiceMove=Gun,A\n");
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spaced = clean.replace('=', " =\t").replace('\n', "  ; note\r\n").replace("[E1]", " [ E1 ]");
    for saved in [utf16, format!("\u{feff}{clean}\x1a").into(), clean.replace('\n', "\r").into(), spaced.into()] {
        rules("").with("rules.ini", saved).finds(&[("Warning rules.ini:5", "`A` is not")]);
    }
}

#[test]
fn a_line_of_art_that_the_expansion_replaces_is_never_read() {
    let rules =
        Folder::new().with("sound.ini", "[SoundList]\n1=Gun").with("rules.ini", "[AudioVisual]\n[Animations]\n1=A");
    let folder = rules.with("art.ini", "[A]\nReport=Gone\nStartSound=Lost").with("artfs.ini", "[A]\nReport=Gun");
    folder.finds(&[("Warning art.ini:3", "`Lost`")]);
}

#[test]
fn an_animation_that_no_list_has_exists_if_a_fixed_section_or_a_projectile_names_it() {
    let rules = format!("{RULES}Primary=W\n[W]\nProjectile=P\n[P]\nImage=I\n[General]\nWake=A\nPrerequisiteTech=C");
    let art = "[A]\nReport=One\n[B]\nReport=Two\n[C]\nReport=Three\n[I]\nTrailer=B\n[A]\nStartSound=Gun";
    let folder = Folder::new().with("sound.ini", "[SoundList]\n1=Gun").with("rules.ini", rules).with("art.ini", art);
    folder.finds(&[("Warning art.ini:2", "`One`"), ("Warning art.ini:4", "`Two`")]);
}

#[test]
fn a_header_in_the_wrong_case_is_noted_if_it_has_sounds() {
    let rules = |text: String| Folder::new().with("sound.ini", LIST).with("rules.ini", text);
    let miscased = RULES.replace("[E1]", "[e1]");
    rules(format!("{miscased}VoiceMove=Gun")).finds(&[("Note rules.ini:4", "write `[E1]`")]);
    rules(format!("{miscased}Name=Gun")).finds(&[]);
    rules(format!("{miscased}VoiceMove=Gun\n[E1]\nName=Man")).finds(&[]);
}

#[test]
fn a_name_in_another_encoding_than_its_listing_is_told_so() {
    let rules = [RULES.as_bytes(), b"VoiceMove=T\xDCR"].concat();
    let folder = Folder::new().with("sound.ini", "[SoundList]\n1=TR\n2=TÜR").with("rules.ini", rules);
    folder.finds(&[("Warning rules.ini:5", "if it is `TÜR`, save this file and the sound list in the same encoding")]);
}

#[test]
fn a_name_in_the_code_page_of_its_listing_matches_however_short_it_is() {
    // ВЫСТРЕЛ, ВЗРЫВ and ДА in Windows-1251.
    let list = b"[SoundList]\n1=\xC2\xDB\xD1\xD2\xD0\xC5\xCB\n2=\xC2\xC7\xD0\xDB\xC2\n3=\xC4\xC0\n";
    let folder = Folder::new().with("sound.ini", list);
    let folder = folder.with("rules.ini", [RULES.as_bytes(), b"VoiceMove=\xC4\xC0\n"].concat());
    folder.finds(&[]);
    folder.with("rules.ini", format!("{RULES}VoiceMove=ДА")).finds(&[("Warning rules.ini:5", "if it is `ДА`, save")]);
}

#[test]
fn among_names_with_no_latin_letter_none_is_guessed() {
    let rules = [RULES.as_bytes(), b"VoiceMove=\xC4\xC0"].concat();
    let folder = Folder::new().with("sound.ini", "[SoundList]\n1=НЕТ\n2=ДА").with("rules.ini", rules);
    folder.finds(&[("Warning rules.ini:5", "if it is listed, save this file")]);
}
