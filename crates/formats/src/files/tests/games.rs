use super::bags::bag;
use super::*;
use crate::files::{Engine, Game, Title};

/// An archive whose member `x` says `name`.
fn signed(name: &str, inner: &[&str]) -> Vec<u8> {
    let inner: Vec<_> = inner.iter().map(|name| (format!("{name}.MIX"), signed(name, &[]))).collect();
    let members = inner.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]));
    mix(&members.chain([("x", name.as_bytes())]).collect::<Vec<_>>())
}

#[test]
fn archives_are_mounted_in_the_games_order() {
    let game = folder(&[
        ("x", b"loose"),
        ("TibSun.MIX", &signed("TIBSUN", &["SOUNDS", "CONQUER", "LOCAL", "CACHE", "SPEECH01"])),
        ("expand01.mix", &signed("EXPAND01", &["SOUNDS01", "ECACHE01"])),
        ("Expand99.mix", &signed("EXPAND99", &["ECACHE00", "ELOCAL05"])),
        ("patch.mix", &signed("PATCH", &["PCACHE"])),
        ("scores.mix", &signed("SCORES", &[])),
        ("scores01.mix", &signed("SCORES01", &[])),
        ("maps01.mix", &signed("MAPS01", &[])),
        ("multi.mix", &signed("MULTI", &[])),
        ("movies01.mix", &signed("MOVIES01", &[])),
        ("stranger.mix", &signed("STRANGER", &[])),
    ]);
    let mut sources = Sources::default();
    let warnings = sources.mount_game(game.path()).unwrap().warnings;
    let order = "loose PATCH PCACHE EXPAND99 EXPAND01 ECACHE01 ECACHE00 ELOCAL05 TIBSUN CACHE LOCAL CONQUER MAPS01 \
                     MULTI SOUNDS01 SOUNDS SCORES01 SCORES MOVIES01";
    assert_eq!(texts(&sources, "x").join(" "), order);
    assert_eq!((sources.ids().count(), warnings.len()), (19, 0));

    add(&mut sources, "SPEECH01.MIX");
    assert_eq!(texts(&sources, "x").pop().unwrap(), "SPEECH01");
}

#[test]
fn only_the_first_copy_of_an_archive_is_mounted() {
    let game = folder(&[("tibsun.mix", &signed("TIBSUN", &["SOUNDS"])), ("sounds.mix", &signed("modded", &[]))]);
    let mut sources = Sources::default();
    sources.mount_game(game.path()).unwrap();
    assert_eq!(texts(&sources, "x"), ["TIBSUN", "modded"]);
}

#[test]
fn the_cncnet_subfolders_are_mounted() {
    let game = folder(&[("Mix/Sounds.mix", &signed("SOUNDS", &[])), ("ini/X", b"INI"), ("x", b"top")]);
    let mut sources = Sources::default();
    sources.mount_game(game.path()).unwrap();
    assert_eq!(texts(&sources, "x"), ["top", "INI", "SOUNDS"]);
}

#[test]
fn a_damaged_archive_is_a_warning_and_the_next_copy_is_used() {
    let game = folder(&[("tibsun.mix", &signed("TIBSUN", &["SOUNDS"])), ("sounds.mix", b"rubbish")]);
    let mut sources = Sources::default();
    let warnings = sources.mount_game(game.path()).unwrap().warnings;
    assert!(matches!(&warnings[..], [warning] if warning.message.contains("sounds.mix: not a MIX")), "{warnings:?}");
    assert_eq!(texts(&sources, "x"), ["TIBSUN", "SOUNDS"]);
}

#[test]
fn a_failed_or_repeated_mount_adds_nothing() {
    let game = folder(&[("tibsun.mix", &signed("TIBSUN", &[]))]);
    let mut sources = Sources::default();
    sources.mount_game(game.path()).unwrap();
    assert_fails(sources.mount_game(&game.path().join("nowhere")), ErrorKind::Io, "nowhere");
    sources.mount_game(game.path()).unwrap();
    assert_eq!(texts(&sources, "x"), ["TIBSUN"]);
}

fn mount(files: &[(&str, &[u8])]) -> (Sources, Game, TempDir) {
    let (mut sources, folder) = (Sources::default(), folder(files));
    let game = sources.mount_game(folder.path()).unwrap();
    (sources, game, folder)
}

/// Mounts a game with these files, which are empty.
fn game_with(names: &[&str]) -> Game {
    mount(&Vec::from_iter(names.iter().map(|&name| (name, &b""[..])))).1
}

const MARKED_FOLDERS: [(&str, &[u8]); 5] =
    [("x", b"top"), ("ini/x", b"ini"), ("Mix/x", b"mix"), ("maps/x", b"maps"), ("My Mod/Sounds/x", b"sounds")];

#[test]
fn search_paths_replace_the_default_folders() {
    let cases = [
        ("readme.txt", "", "top ini mix maps"),
        ("OpenTS.ini", "[Paths]\nSearchPaths=", "top ini mix maps"),
        ("OpenTS.ini", "[Paths]\nSearchPaths=.", "top"),
        ("Mix/OpenTS.ini", "[Paths]\nSearchPaths= MAPS , absent,,my mod\\SOUNDS\\, Maps", "top maps sounds"),
        ("ini/Vinifera.ini", "[General]\nSearchPaths=MIX,INI,MY MOD/sounds", "top mix ini sounds"),
        ("ini/base/Vinifera.ini", "\u{feff}[General]\r\nSearchPaths=MAPS ; ours\r\n", "top maps"),
    ];
    for (name, settings, order) in cases {
        let (sources, game, _folder) = mount(&[&MARKED_FOLDERS[..], &[(name, settings.as_bytes())]].concat());
        assert_eq!(texts(&sources, "x").join(" "), order, "{settings}");
        assert_eq!((game.folders.len(), game.warnings), (order.split(' ').count(), vec![]));
    }
}

#[test]
fn a_search_path_that_is_not_relative_is_skipped_with_a_warning() {
    let elsewhere = folder(&[("x", b"elsewhere")]);
    let settings = format!("[Paths]\nSearchPaths={},D:\\Mod,INI", elsewhere.path().display());
    let (sources, game, _folder) = mount(&[("opents.ini", settings.as_bytes()), ("ini/x", b"ini")]);
    assert_eq!(texts(&sources, "x"), ["ini"]);
    assert_eq!(game.warnings.iter().filter(|warning| warning.message.contains("is not relative")).count(), 2);
}

#[test]
fn quotes_or_a_hash_comment_in_search_paths_get_a_warning() {
    for paths in ["\"INI\"", "INI # ours"] {
        let (_, game, _folder) =
            mount(&[("opents.ini", format!("[Paths]\nSearchPaths={paths}").as_bytes()), ("ini/x", b"")]);
        assert!(matches!(&game.warnings[..], [only] if only.message.contains("only `;` starts a comment")), "{paths}");
    }
}

#[test]
fn opents_renames_files() {
    let settings = b"[Files]\nSound=NOISE.INI\nThemeExpansion=MORE.INI\nRulesExpansion=ADDON.INI\nAI=BRAIN.INI";
    let (_, game, _folder) = mount(&[("opents.ini", settings), ("local.mix", &mix(&[("addon.ini", b"")]))]);
    assert_eq!(game.inis.sound, ["NOISE.INI", "SOUND01.INI"]);
    assert_eq!(game.inis.theme, ["THEME.INI", "MORE.INI"]);
    assert_eq!(
        game.inis.rules,
        ["RULES.INI", "LANGRULE.INI", "ADDON.INI", "LANGFS.INI", "MPLAYER.INI", "MPLAYERFS.INI"]
    );
    assert_eq!(game.inis.ai, ["BRAIN.INI", "AIFS.INI"]);
    assert!(game.has_firestorm && !game_with(&["rules.ini"]).has_firestorm);
}

#[test]
fn a_patched_games_names_count_only_in_place_of_the_usual_ones() {
    let game = game_with(&["INI/Sounds.ini", "INI/Enhance.ini", "INI/ArtE.ini"]);
    assert_eq!(
        [&game.inis.sound[0], &game.inis.rules[2], &game.inis.art[1]],
        ["SOUNDS.INI", "ENHANCE.INI", "ARTE.INI"]
    );
    assert_eq!(game_with(&["sounds.ini", "INI/sound01.ini"]).inis.sound, ["SOUND.INI", "SOUND01.INI"]);
}

#[test]
fn the_files_tell_the_game_and_its_engine() {
    let cases: [(&[&str], _, _, _); _] = [
        (&[], Title::TiberianSun, Engine::Original, "SOUND.INI"),
        (&["sun.ini", "soundmd.ini"], Title::TiberianSun, Engine::Original, "SOUND.INI"),
        (&["INI/OpenTS.ini"], Title::TiberianSun, Engine::OpenTs, "SOUND.INI"),
        (&["Vinifera.dll"], Title::TiberianSun, Engine::Vinifera, "SOUND.INI"),
        (&["ra2.exe"], Title::RedAlert2, Engine::Original, "SOUND.INI"),
        (&["ra2.exe", "soundmd.ini"], Title::YurisRevenge, Engine::Original, "SOUNDMD.INI"),
        (&["expandmd42.mix"], Title::YurisRevenge, Engine::Original, "SOUNDMD.INI"),
        (&["Ares.dll"], Title::YurisRevenge, Engine::Ares, "SOUNDMD.INI"),
    ];
    for (files, title, engine, list) in cases {
        let game = game_with(files);
        assert_eq!((game.title, game.engine, &*game.inis.sound[0]), (title, engine, list), "{files:?}");
    }
    let told = Sources::default().mount_game_as(folder(&[]).path(), Title::YurisRevenge).unwrap();
    assert_eq!(told.inis.eva, ["EVAMD.INI"]);
}

#[test]
fn only_a_stock_archive_that_can_be_read_counts_as_there() {
    assert!(mount(&[("MIX/Sounds.mix", &mix(&[]))]).1.has_stock_archives);
    assert!(!mount(&[("expand01.mix", &mix(&[])), ("tibsun.mix", b"junk")]).1.has_stock_archives);
}

#[test]
fn wildcards_gather_loose_archives_from_all_folders_in_order_of_name() {
    let paths =
        ["Movies_Nod.mix", "MIX/movies.mix", "mapsZ.mix", "Maps/MapsA.mix", "maps01.mix", "expand1.mix", "ecacheX.mix"];
    let archives = paths.map(|path| signed(path, &[]));
    let (sources, _, _folder) = mount(&Vec::from_iter(paths.into_iter().zip(archives.iter().map(Vec::as_slice))));
    assert_eq!(texts(&sources, "x"), ["maps01.mix", "Maps/MapsA.mix", "mapsZ.mix", "MIX/movies.mix", "Movies_Nod.mix"]);
}

#[test]
fn each_engine_has_its_own_archives() {
    let patch = signed("PATCH", &["EXPAND05", "ELOCAL01", "GENERIC", "SCORES", "SCORES01"]);
    let order = |mark| {
        let (sources, _, _folder) = mount(&[("patch.mix", &patch), (mark, b"")]);
        texts(&sources, "x").join(" ")
    };
    assert_eq!(order("opents.ini"), "PATCH SCORES SCORES01");
    assert_eq!(order("vinifera.ini"), "PATCH EXPAND05 ELOCAL01 GENERIC SCORES01 SCORES");
}

#[test]
fn yuris_revenge_has_its_own_order_and_no_subfolders() {
    let (sources, game, _folder) = mount(&[
        ("INI/x", b"never read"),
        ("ra2.mix", &signed("RA2", &["LOCAL", "CACHE"])),
        ("ra2md.mix", &signed("RA2MD", &["LOCALMD", "CACHEMD"])),
        ("language.mix", &signed("LANGUAGE", &["AUDIO"])),
        ("langmd.mix", &signed("LANGMD", &["AUDIOMD"])),
        ("expand01.mix", &signed("never read", &[])),
        ("expandmd01.mix", &signed("EXPANDMD01", &[])),
        ("expandmd70.mix", &signed("EXPANDMD70", &[])),
        ("elocal.mix", &signed("ELOCAL", &[])),
        ("ecache_mod.mix", &signed("ECACHE", &[])),
    ]);
    let order =
        "LANGMD LANGUAGE EXPANDMD70 EXPANDMD01 RA2MD RA2 CACHEMD CACHE LOCALMD LOCAL ECACHE ELOCAL AUDIOMD AUDIO";
    assert_eq!((&*texts(&sources, "x").join(" "), game.has_stock_archives), (order, true));
}

/// The first sample of the sound that `name` finds.
fn heard(sources: &Sources, name: &str) -> Option<i16> {
    sources.read_sample(name, &mut |warning| panic!("{warning}")).ok().map(|(sample, _)| sample.pcm[0])
}

/// A pair whose samples are each one frame of `value`.
fn pair(value: u8, names: &[&str]) -> [Vec<u8>; 2] {
    let frame = [value, 0];
    bag(&Vec::from_iter(names.iter().map(|&name| (name, 6, 0, &frame[..]))))
}

#[test]
fn only_the_first_audio_pair_is_used() {
    let ([index, data], [own_index, own_data]) = (pair(1, &["a", "b"]), pair(2, &["a"]));
    let language = mix(&[("audiomd.mix", &mix(&[("audio.idx", &index), ("audio.bag", &data)]))]);
    let (sources, _, _folder) = mount(&[("langmd.mix", &language)]);
    assert_eq!(["a", "b"].map(|name| heard(&sources, name)), [Some(1), Some(1)]);
    let (sources, _, _folder) =
        mount(&[("langmd.mix", &language), ("Audio.idx", &own_index), ("Audio.bag", &own_data)]);
    assert_eq!(["a", "b"].map(|name| heard(&sources, name)), [Some(2), None]);
}

#[test]
fn a_later_pair_wins_and_a_wav_file_comes_after_every_bag_but_a_hosts_folder_before() {
    let pairs = [("audio", pair(1, &["a", "b", "c", "d"])), ("ares", pair(2, &["b", "c", "d"]))];
    let numbered = [("audio01", pair(3, &["c", "d"])), ("audio02", pair(4, &["d"]))];
    let wav = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1F\0\0\0\0\0\0\x02\0\x10\0data\x02\0\0\0\x05\0";
    let (game, own) = (folder(&[("soundmd.ini", b""), ("a.wav", wav), ("e.wav", wav)]), folder(&[("b.wav", wav)]));
    for (stem, [index, data]) in pairs.into_iter().chain(numbered) {
        fs::write(game.path().join(format!("{stem}.idx")), index).unwrap();
        fs::write(game.path().join(format!("{stem}.bag")), data).unwrap();
    }
    let mut sources = Sources::default();
    for _ in 0..2 {
        sources.mount_game(game.path()).unwrap();
        assert_eq!(["a", "b", "c", "d", "e"].map(|name| heard(&sources, name).unwrap()), [1, 2, 3, 4, 5]);
    }
    let mut sources = Sources::default();
    sources.add_directory(own.path()).unwrap();
    sources.mount_game(game.path()).unwrap();
    assert_eq!(heard(&sources, "b"), Some(5));
}

#[test]
fn a_sides_speech_replaces_the_last_sides() {
    let (mut sources, _, _folder) = mount(&[
        ("tibsun.mix", &signed("TIBSUN", &["SPEECH01", "SPEECH02"])),
        ("expand01.mix", &signed("EXPAND01", &["E01VOX01", "E01VOX02"])),
        ("speech.mix", &signed("SHARED", &[])),
    ]);
    let mut last = Vec::new();
    for (side, firestorm, order) in
        [(0, false, "SPEECH01"), (1, true, "E01VOX02 SPEECH02"), (1, false, "SPEECH02"), (7, true, "E01VOX01 SPEECH01")]
    {
        let change = sources.mount_speech(side, firestorm);
        assert_eq!(texts(&sources, "x").join(" "), format!("EXPAND01 TIBSUN SHARED {order}"));
        assert_eq!((change.removed, change.warnings), (last, vec![]));
        last = change.added;
    }
}

#[test]
fn a_sides_own_archives_are_mounted_with_its_speech() {
    let inner = ["SIDEC01", "SIDEC02", "SIDENC02", "E01SC02", "SPEECH01", "SPEECH02"];
    let (mut sources, _, _folder) = mount(&[("tibsun.mix", &signed("TIBSUN", &inner))]);
    for (side, firestorm, order) in [
        (1, true, "E01SC02 SIDEC02 SIDENC02 SPEECH02"),
        (1, false, "SIDEC02 SIDENC02 SPEECH02"),
        (5, false, "SIDEC01 SPEECH01"),
    ] {
        sources.mount_speech(side, firestorm);
        assert_eq!(texts(&sources, "x").join(" "), format!("TIBSUN {order}"));
    }
}

#[test]
fn an_archive_hashed_for_tiberian_dawn_is_named() {
    // The hashes that archives of that game have for XCC's list of names, and for RULES.INI.
    let archive = |id: u32| [&[1, 0, 0, 0, 0, 0][..], &id.to_le_bytes(), &[0; 8]].concat();
    let (_, game, _folder) = mount(&[("ecache01.mix", &archive(0x54C2_D545))]);
    assert!(matches!(&game.warnings[..], [only] if only.kind == crate::kinds::ARCHIVE_FOR_OTHER_GAME));
    let (sources, game, _folder) = mount(&[("ecache01.mix", &archive(0xB1C3_B238))]);
    assert!(
        game.warnings.is_empty() && sources.misfiled("rules.ini").is_some() && sources.misfiled("art.ini").is_none()
    );
}

#[test]
fn an_index_with_no_bag_gets_one_warning() {
    let warnings = game_with(&["soundmd.ini", "audio.idx"]).warnings;
    assert!(matches!(&warnings[..], [only] if only.message.starts_with("audio.bag is absent")), "{warnings:?}");
}

#[test]
fn mental_omega_is_yuris_revenge_with_other_names() {
    let (sources, game, _folder) = mount(&[("soundmo.ini", b""), ("expandmo99.mix", &signed("MO", &[]))]);
    assert_eq!((game.title, game.engine), (Title::YurisRevenge, Engine::Ares));
    assert_eq!(
        [&game.inis.sound[0], &game.inis.rules[0], &texts(&sources, "x")[0]],
        ["SOUNDMO.INI", "RULESMO.INI", "MO"]
    );
}

#[test]
fn the_engine_is_told_by_its_files() {
    use crate::files::{Detected, Target};
    let detected = |files: &[(&str, &[u8])]| {
        let Detected { target, evidence } = Detected::in_folder(folder(files).path())?;
        Some((target, evidence.file_name()?.display().to_string()))
    };
    let exe = ("Game.exe", &b""[..]);
    for (beside, target) in [
        (exe, Target::Original),
        (("INI/Vinifera.ini", b""), Target::Vinifera),
        (("opents.ini", b""), Target::OpenTs),
        (("dsound.dll", b"MZ ts-sound.ini"), Target::Plugin),
        (("gamemd.exe", b""), Target::YurisRevenge),
        (("Ares.dll", b""), Target::Ares),
    ] {
        assert_eq!(detected(&[exe, beside]), Some((target, beside.0.trim_start_matches("INI/").into())));
    }
    assert_eq!(detected(&[exe, ("dsound.dll", b"MZ a wrapper")]), Some((Target::Original, "Game.exe".into())));
    assert_eq!([detected(&[("sound.ini", b"")]), detected(&[exe, ("ra2.mix", b"")])], [None, None]);
}
