//! What each engine reads otherwise, and ids that shift.

use ts_sound_lint::Mod;
use ts_sound_lint::Target::{self, *};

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
        ("Limit=2", "ignores `Limit=2`"),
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
    ] {
        gun(line, OpenTs).finds(&[("Warning sound.ini:6", words)]);
    }
    gun("Limit=2\nVolume=80%\nPriority=HIGH", OpenTs).finds(&[]);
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
fn a_key_of_an_extension_is_noted_where_it_is_ignored() {
    gun("", OpenTs).with("rules.ini", format!("{RULES}CloakSound=A")).finds(&[("Note rules.ini:5", "needs Vinifera")]);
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
    let checked = opened.check(&folder.options, &mut |_| {}).unwrap();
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
    assert!(opened.check(&folder.options, &mut |_| {}).is_err_and(|error| error.to_string().contains("no sounds")));
}
