//! What each engine reads otherwise, and ids that shift.

use ts_sound_lint::Target::{self, *};
use ts_sound_lint::{Mod, Options};

use crate::{Folder, LIST, RULES, assert_findings, mix, tone};

/// The keys of `Gun` start at line 6.
fn gun(keys: &str, target: Target) -> Folder {
    Folder::new().with("sound.ini", format!("{LIST}[Gun]\n{keys}")).on(target)
}

fn plays(id: u32) -> String {
    format!("[Actions]\nA=1,19,0,{id},0,0,0,0,A")
}

/// An AUD of silent mono 16-bit chunks, each of which decodes to `chunk` bytes.
fn aud(rate: u16, chunk: u16, chunks: u32) -> Vec<u8> {
    let packed = chunk / 4;
    let one = [&packed.to_le_bytes()[..], &chunk.to_le_bytes(), &[0xAF, 0xDE, 0, 0], &vec![0; packed.into()]].concat();
    let sizes = [one.len() as u32 * chunks, u32::from(chunk) * chunks].map(u32::to_le_bytes);
    [&rate.to_le_bytes()[..], sizes.as_flattened(), &[2, 99], &one.repeat(chunks as usize)].concat()
}

#[test]
fn the_original_game_reads_only_a_number_for_priority_and_a_factor_for_volume() {
    for (line, words) in [
        ("Limit=2", "`Limit=2` is ignored"),
        ("Priority=HIGH", "a word is 0"),
        ("Volume=50", "full volume"),
        ("volume=0.5", "exact case"),
        ("[Defaults]\nLimit=2", "ignores [Defaults]"),
    ] {
        gun(line, Original).finds(&[("Warning sound.ini:6", words)]);
        gun(line, Plugin).finds(&[]);
    }
    gun("Priority=50\nVolume=0.5\nSounds=GUN", Original).finds(&[]);
}

#[test]
fn open_ts_is_stricter_about_spelling() {
    for (line, words) in [
        ("limit=2", "exact case"),
        ("[GUN]", "`[Gun]`"),
        ("Sounds=$a", "`$`"),
        ("Volume=0,5", "comma"),
        ("FShift=2.5", "1000"),
        ("Volume=50%", "prefix or a suffix; write a fraction"),
        ("Delay=500ms", "prefix or a suffix"),
        ("FShift=-5 5%", "prefix or a suffix"),
        ("Priority=$64", "prefix or a suffix"),
    ] {
        gun(line, OpenTs).finds(&[("Warning sound.ini:6", words)]);
    }
    gun("Limit=2\nVolume=80\nPriority=HIGH", OpenTs).finds(&[]);
}

#[test]
fn all_but_open_ts_cut_a_list_at_127_characters() {
    // 31 times `Gun,` is 124 characters.
    let rules = |tail: &str| format!("{RULES}VoiceMove={}{tail}", "Gun,".repeat(31));
    let folder = |tail, target| gun("", target).with("rules.ini", rules(tail));
    folder("Gun", Plugin).finds(&[]);
    folder("Bomb", Plugin).finds(&[("Warning rules.ini:5", "from `Bomb` on")]);
    folder("Gun,Siren", Original).finds(&[("Warning rules.ini:5", "from `Siren` on")]);
    folder("Gun,Siren", OpenTs).finds(&[]);
}

#[test]
fn a_name_of_over_31_characters_never_matches_in_the_original_game() {
    let name = "A".repeat(32);
    let folder =
        |target| gun(&format!("[SoundList]\n4={name}"), target).with("rules.ini", format!("{RULES}VoiceDie={name}"));
    folder(Plugin).finds(&[("Warning sound.ini:7", "31 characters"), ("Warning rules.ini:5", "shorten it")]);
    folder(OpenTs).finds(&[]);
}

#[test]
fn advice_holds_for_the_engine() {
    // ts-sound takes 1.5 for 1.5 %, and would suggest `HIGH` and `LOOP`.
    for target in [Original, Vinifera] {
        let only_warning = |keys, words| {
            let checked = gun(keys, target).check();
            assert_findings(&checked, |line| line.starts_with("Warning"), &[("Warning sound.ini:6", words)]);
        };
        only_warning("Volume=1.5", "above 1 is full volume");
        only_warning("Priority=HIHG", "a number");
    }
    gun("Loop=3", Original).finds(&[("Warning sound.ini:6", "is ignored")]);
    let checked = gun("Volume=1.5", OpenTs).check();
    assert!(!checked.findings[0].diagnostic.fix.as_ref().unwrap().contains('%'));
}

#[test]
fn each_engine_checks_the_keys_that_it_reads_and_warns_of_the_others() {
    for (keys, readers) in [
        ("CloakSound=A", &[Vinifera][..]),
        ("[AudioVisual]\nIronCurtainSound=A", &[Vinifera]),
        ("AmbientSound=A", &[Plugin, Vinifera]),
        ("MoveSound=Gun,A", &[Plugin]),
        ("[BuildingTypes]\n1=B\n[B]\nNotWorkingSound=A", &[Plugin]),
        ("[VoxelAnims]\n1=V\n[V]\nStopSound=A", &[Plugin, Vinifera]),
    ] {
        for target in [Original, Plugin, OpenTs, Vinifera] {
            let checked = gun("", target).with("rules.ini", format!("{RULES}{keys}\n")).check();
            let words = if readers.contains(&target) { "`A` is not in [SoundList]" } else { "it is read by" };
            assert_findings(&checked, |line| line.contains("rules.ini"), &[("Warning rules.ini", words)]);
        }
    }
}

#[test]
fn only_vinifera_takes_a_name_in_an_action_and_the_plug_in_shares_its_new_actions() {
    let finds = |action: &str, target, expected: &[&str]| {
        let checked = gun("", target).with("a.map", format!("[Actions]\nA=1,{action},0,0,0,0,A\n")).check();
        let expected: Vec<_> = expected.iter().map(|&words| ("Warning a.map:2", words)).collect();
        assert_findings(&checked, |line| line.contains("a.map"), &expected);
    };
    finds("19,6,Siren", Vinifera, &[]);
    finds("138,6,Sirne", Vinifera, &["did you mean `Siren`?"]);
    finds("19,7,Siren", Vinifera, &["a name needs the kind 6"]);
    finds("19,6,Siren", Plugin, &["plays sound 0"]);
    finds("20,7,Gloom", Original, &["plays theme 0"]);
    finds("138,0,3", Plugin, &["there is no sound 3"]);
    finds("137,0,0", Plugin, &[]);
    finds("137,0,0", Original, &["action 137 does nothing"]);
    finds("139,0,0", OpenTs, &["action 139 does nothing"]);
    finds("21,0,574", Original, &[]);
    finds("21,0,575", Plugin, &["past the end of the game's own table"]);
}

#[test]
fn in_the_plug_in_an_endless_loop_needs_an_owner() {
    let folder = |keys: &str, target| {
        let rules =
            "AmbientSound=Gun\nMoveSound=Gun\nVoiceMove=Gun\nPrimary=W\n[W]\nReport=Bomb,Gun\n[Animations]\n1=FIRE\n";
        let actions = [19, 99, 138].map(|action| format!("T{action}=1,{action},0,0,0,0,0,0,A\n")).concat();
        gun(keys, target)
            .with("rules.ini", format!("{RULES}{rules}"))
            .with("art.ini", "[FIRE]\nReport=Gun\nExpireSound=Gun\n")
            .with("a.map", format!("[Actions]\n{actions}"))
    };
    let is_about_loops = |line: &str| line.contains("one cycle");
    let expected = [
        ("Warning rules.ini:7", "`VoiceMove`"),
        ("Warning rules.ini:10", "`Report`"),
        ("Warning art.ini:3", "`ExpireSound`"),
        ("Warning a.map:2", "the trigger `T19`"),
    ];
    assert_findings(&folder("Control=LOOP", Plugin).check(), is_about_loops, &expected);
    assert_findings(&folder("Control=LOOP\nLoop=3", Plugin).check(), is_about_loops, &[]);
    assert_findings(&folder("Control=LOOP", OpenTs).check(), is_about_loops, &[]);
}

#[test]
fn a_byte_order_mark_hides_only_a_header_on_the_first_line() {
    let marked = |name, text: &str, target| gun("", target).with(name, format!("\u{FEFF}{text}"));
    marked("sound.ini", LIST, Plugin).finds(&[("Warning sound.ini:1", "sees no list")]);
    marked("a.map", "[Actions]\r\n", Original).finds(&[("Warning a.map:1", "hides `[Actions]`")]);
    marked("sound.ini", &format!("; Sounds\n{LIST}"), Original).finds(&[]);
    marked("sound.ini", LIST, OpenTs).finds(&[]);
}

#[test]
fn the_original_game_ignores_a_loose_replacement() {
    let folder = |archive| {
        let folder = Folder::new().with_samples().with("sound.ini", "[SoundList]\n1=Gun\n").on(Original);
        folder.with(archive, mix("gun.aud", &aud(22_050, 2048, 20)))
    };
    let wav = tone(1.0, 0.5);
    folder("SOUNDS.MIX").with("gun.wav", &wav).finds(&[("Warning sound.ini:2", "the original game ignores")]);
    folder("ECACHE01.MIX").with("gun.wav", &wav).finds(&[("Note sound.ini:2", "the original game ignores")]);
    folder("SOUNDS.MIX").with("22-n104.ogg", "").finds(&[("Warning :0", "plays only AUD")]);
    folder("SOUNDS.MIX").with("22-n104.ogg", "").with("22-N104.AUD", "").finds(&[]);
}

#[test]
fn with_firestorm_the_original_game_reads_the_second_list_alone() {
    let folder = |target| {
        Folder::new()
            .with("sound.ini", "[SoundList]\n0=Extra")
            .with("sound01.ini", LIST)
            .with("rules.ini", format!("{RULES}VoiceDie=Extra"))
            .with("a.map", plays(1))
            .on(target)
    };
    folder(Plugin).finds(&[
        ("Note sound01.ini:2", "`Gun` is sound 0 in the game with the plug-in and 1 in OpenTS"),
        ("Warning rules.ini:5", "listed in sound.ini"),
        ("Warning sound.ini:2", "listed only in sound.ini"),
    ]);
    folder(OpenTs).finds(&[
        ("Warning sound01.ini:2", "differ on 3 ids"),
        ("Warning a.map:2", "sound 1 is `Gun`, but `Bomb` in the original game"),
    ]);
    gun("", Original).with("firestrm.ini", "").finds(&[("Warning :0", "SOUND01.INI alone")]);
}

#[test]
fn the_original_game_plays_only_a_fit_aud_from_a_cached_archive() {
    let good = aud(22_050, 2048, 20);
    for (file, data, expected) in [
        ("ECACHE05.MIX", mix("gun.aud", &good), None),
        ("ECACHE05.MIX", mix("gun.aud", &aud(22_050, 3000, 2)), None),
        ("gun.aud", good.clone(), Some(("Warning", "no loose effect"))),
        ("EXPAND01.MIX", mix("gun.aud", &good), Some(("Warning", "does not hold `EXPAND01.MIX` in memory"))),
        ("ECACHE05.MIX", mix("gun.wav", &tone(1.0, 0.5)), Some(("Warning", "only AUD"))),
        ("ECACHE05.MIX", mix("gun.aud", &tone(1.0, 0.5)), Some(("Warning", "is no AUD"))),
        ("ECACHE05.MIX", mix("gun.aud", &aud(22_050, 3000, 20)), Some(("Warning", "ends early"))),
        ("ECACHE05.MIX", mix("gun.aud", &aud(22_222, 2048, 20)), Some(("Note", "plays at 22050"))),
    ] {
        let folder = Folder::new().with_samples().with("sound.ini", "[SoundList]\n1=Gun").with(file, data).on(Original);
        match expected {
            Some((severity, words)) => folder.finds(&[(&format!("{severity} sound.ini:2"), words)]),
            None => folder.finds(&[]),
        };
    }
}

#[test]
fn yuris_revenge_needs_a_bag_and_with_ares_a_wav_will_do() {
    let folder = |file| {
        let list = "[SoundList]\n1=Gun\n2=Dummy\n[Gun]\nSounds=a";
        Folder::new().with_samples().with("soundmd.ini", list).with(file, tone(1.0, 0.5))
    };
    folder("a.wav").finds(&[]);
    folder("a.ogg").finds(&[("Warning soundmd.ini:5", "only WAV")]);
    folder("a.wav").on(YurisRevenge).finds(&[("Warning soundmd.ini:5", "only in audio.bag")]);
    folder("a.wav").with("Ares.dll", "").on(YurisRevenge).finds(&[]);
}

#[test]
fn an_edit_that_shifts_ids_is_found_in_the_list_and_in_the_maps() {
    let edited = |list: &str| {
        let mut folder = Folder::new().with("old/sound.ini", LIST).with("sound.ini", list).with("a.map", plays(1));
        folder.options.older = vec![folder.path("old/sound.ini")];
        folder
    };
    edited("[SoundList]\n1=Gun\n9=New\n2=Bomb\n3=Siren").finds(&[
        ("Warning sound.ini:4", "`Bomb` has shifted from 1 to 2, and the 1 sound after it"),
        ("Warning a.map:2", "sound 1 is `New`, but `Bomb` with the older list; if that is the one meant, write 2"),
    ]);
    let removed = edited("[SoundList]\n1=\n2=Bomb\n3=Siren").check();
    assert_findings(&removed, |line| line.contains("sound.ini"), &[("Warning sound.ini:3", "keep `Gun` listed")]);
    for harmless in ["[SoundList]\n7=GUN\n8=Bomb\n9=Siren\n1=New", "[SoundList]\n1=Gun\n2=Renamed\n3=Siren"] {
        edited(harmless).finds(&[]);
    }
}

#[test]
fn a_map_that_now_plays_silence_another_theme_or_another_line_is_found() {
    let compared = |name: &str, old: &str, new: &str, action: &str| {
        let folder = Folder::new().with("old/sound.ini", LIST).with("new/sound.ini", LIST);
        let folder = folder.with(&format!("old/{name}"), old).with(&format!("new/{name}"), new);
        let folder = folder.with("new/a.map", format!("[Actions]\nA=1,{action},0,1,0,0,0,0,A"));
        let options = Options { older: vec![folder.path("old")], ..folder.options.clone() };
        ts_sound_lint::check(&Mod::open(&[folder.path("new")], &[], None).unwrap(), &options, &mut |_| {}).unwrap()
    };
    let silenced = compared("sound.ini", LIST, &LIST.replace("Bomb", "<none>"), "19");
    assert_findings(&silenced, |_| true, &[("Warning a.map:2", "sound 1 is `<none>`, but `Bomb`")]);
    for (file, list, action, noun) in [("theme.ini", "Themes", "20", "theme"), ("eva.ini", "DialogList", "21", "line")]
    {
        let checked = compared(file, &format!("[{list}]\n1=A\n2=B"), &format!("[{list}]\n0=New\n1=A\n2=B"), action);
        let (shift, change) = (format!("at the end of [{list}]"), format!("{noun} 1 is `A`, but `B`"));
        assert_findings(&checked, |_| true, &[(&format!("Warning {file}:3"), &shift), ("Warning a.map:2", &change)]);
    }
}

#[test]
fn an_engine_reads_no_utf_16() {
    let list: Vec<_> = format!("\u{FEFF}{LIST}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    Folder::new().with("sound.ini", &list).finds(&[]);
    Folder::new().with("sound.ini", &list).on(Original).finds(&[("Warning sound.ini:1", "UTF-16")]);
}

#[test]
fn firestorm_counts_if_it_is_in_the_game_that_completes_a_mod() {
    let folder = Folder::new()
        .with("mod/sound.ini", format!("{LIST}4=New"))
        .with("game/sound01.ini", LIST)
        .with("game/firestrm.ini", "")
        .with("game/sounds.mix", mix("a.wav", b""));
    let opened = Mod::open(&[folder.path("mod")], &[folder.path("game")], Some(Plugin)).unwrap();
    let checked = ts_sound_lint::check(&opened, &folder.options, &mut |_| {}).unwrap();
    assert_findings(
        &checked,
        |line| line.starts_with("Warning"),
        &[("Warning sound.ini:5", "`New` is listed only in sound.ini")],
    );
}

#[test]
fn a_mod_of_yuris_revenge_needs_exact_headers_with_no_target_named() {
    Folder::new().with("soundmd.ini", format!("{LIST}[gun]\nSounds=a")).finds(&[("Warning soundmd.ini:5", "`[Gun]`")]);
}

#[test]
fn an_older_list_that_cannot_be_compared_does_not_pass_in_silence() {
    let mut folder =
        Folder::new().with("sound.ini", LIST).with("old.ini", format!("[INISystem]\nBasedOn=a.ini\n{LIST}"));
    folder.options.older = vec![folder.path("old.ini")];
    folder.finds(&[("Note :0", "without its `BasedOn=`")]);
    let folder = folder.with("old.ini", "");
    let opened = Mod::open(&[folder.path("")], &[], None).unwrap();
    assert!(
        ts_sound_lint::check(&opened, &folder.options, &mut |_| {})
            .is_err_and(|error| error.to_string().contains("no sounds"))
    );
}

#[test]
fn multiplayer_rules_are_checked_or_else_reported_as_unread() {
    let folder =
        || Folder::new().with("sound.ini", LIST).with("rules.ini", RULES).with("MPlayer.ini", "[E1]\nVoiceDie=A\n");
    let unlisted = [("Warning MPlayer.ini:2", "`A` is not in [SoundList]")];
    folder().finds(&unlisted);
    folder().on(OpenTs).finds(&unlisted);
    folder().on(Original).finds(&[("Warning MPlayer.ini:2", "never reads MPLAYER.INI")]);
    folder().with("MPlayer.ini", "[E1]\nCost=1\n").on(Original).finds(&[]);
}

#[test]
fn with_no_engine_known_a_sound_of_the_first_list_alone_is_a_note() {
    let folder = Folder::new().with("sound.ini", "[SoundList]\n0=Extra\n1=Gun").with("sound01.ini", LIST);
    folder.finds(&[("Note sound.ini:2", "`Extra` is listed only in sound.ini")]);
}

#[test]
fn beside_vinifera_the_plug_in_has_the_keys_of_both() {
    let folder = gun("", Plugin).with("rules.ini", format!("{RULES}CloakSound=Gun\nMoveSound=Gun\n"));
    folder.finds(&[("Warning rules.ini:5", "ignores `CloakSound`")]);
    folder.with("Vinifera.dll", "").finds(&[]);
}

#[test]
fn tiberian_sun_plays_the_start_sound_of_a_voxel_animation_only() {
    let rules = "[AudioVisual]\n[Animations]\n1=A\n[VoxelAnims]\n1=V\n[V]\nStartSound=Gun\n";
    let checked = gun("", Plugin).with("rules.ini", rules).with("art.ini", "[A]\nStartSound=Gun\n").check();
    assert_findings(&checked, |line| line.contains("StartSound"), &[("Note art.ini:2", "write `Report=`")]);
}
