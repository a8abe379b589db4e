//! `pack`. The archives are taken apart here by the formats' rules, and ffmpeg decodes the audio where it is installed.

#![cfg(feature = "cli")]

mod cli_support;

use std::f64::consts::TAU;
use std::fs;
use std::process::Command;

use cli_support::{Desk, game_data, wav};

/// The ids of `01-n414.aud` and of the table of names, as the game's own archives have them.
const LINE: u32 = 0x80A1_1B45;
const NAME_TABLE: u32 = 0x366E_051F;
const LEVEL: f64 = 12_000.0;

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

fn pcm(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}

/// One second at `rate`, with one tone in each channel.
fn tones(rate: u32, hertz: &[f64]) -> Vec<u8> {
    let value = |frame: u32, hertz: f64| (LEVEL * (TAU * hertz * f64::from(frame) / f64::from(rate)).sin()) as i16;
    let frames = (0..rate).flat_map(|frame| hertz.iter().map(move |&hertz| value(frame, hertz)));
    let (mut file, channels) = (wav(&frames.collect::<Vec<_>>()), hertz.len() as u32);
    let format = [1 | channels << 16, rate, 2 * channels * rate, (2 * channels) | 16 << 16];
    file[20..36].copy_from_slice(format.map(u32::to_le_bytes).as_flattened());
    file
}

/// The amplitude of `hertz` in one channel of 22,050 Hz audio, as a part of that of [`tones`].
fn part(pcm: &[i16], channel: usize, channels: usize, hertz: f64) -> f64 {
    let values = || pcm[channel..].iter().step_by(channels).zip(0..);
    let sum = |wave: fn(f64) -> f64| {
        values().map(|(&value, at)| f64::from(value) * wave(TAU * hertz * f64::from(at) / 22_050.0)).sum::<f64>()
    };
    2.0 * sum(f64::sin).hypot(sum(f64::cos)) / values().count() as f64 / LEVEL
}

/// The members of a MIX archive, in the order of its directory.
fn members(desk: &Desk, name: &str) -> Vec<(u32, Vec<u8>)> {
    let file = fs::read(desk.path(name)).unwrap();
    let count = usize::from(u16::from_le_bytes([file[4], file[5]]));
    let body = &file[10 + 12 * count..];
    assert_eq!((word(&file, 0), word(&file, 6) as usize), (0, body.len()));
    let member = |entry: &[u8]| (word(entry, 0), body[word(entry, 4) as usize..][..word(entry, 8) as usize].to_vec());
    file[10..].chunks(12).take(count).map(member).collect()
}

fn member(desk: &Desk, id: u32) -> Vec<u8> {
    members(desk, "A.MIX").into_iter().find(|member| member.0 == id).unwrap().1
}

fn packed(file: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::new().with("in/01-N414.wav", file);
    assert_eq!(desk.run("pack in -o A.MIX --stereo").says("Packed 1 sample into A.MIX").status, 0);
    desk
}

#[test]
fn the_directory_is_sorted_as_the_game_searches_it_and_the_names_are_listed() {
    let desk = (0..20).fold(Desk::new(), |desk, number| desk.with(&format!("in/Gun{number}.WAV"), wav(&[1; 9])));
    desk.run("pack in -o A.MIX");
    let ids: Vec<_> = members(&desk, "A.MIX").iter().map(|member| member.0.cast_signed()).collect();
    assert!(ids.len() == 21 && ids.is_sorted() && ids[0] < 0 && ids[20] > 0, "{ids:?}");

    let table = member(&desk, NAME_TABLE);
    assert!(table.starts_with(b"XCC by Olaf van der Spek\x1A") && table[52..].starts_with(b"gun0.aud\0gun1.aud\0"));
    assert_eq!([32, 44, 48].map(|at| word(&table, at)), [table.len() as u32, 2, 20]);
    desk.run("list A.MIX").says("21 files, 20 with audio").says("gun19.aud");
}

#[test]
fn each_chunk_fits_the_original_drivers_refills() {
    for (hertz, flags) in [(&[440.0][..], 2), (&[440.0, 700.0], 3)] {
        let aud = member(&packed(tones(48_000, hertz)), LINE);
        let decoded_len = 2 * 22_050 * hertz.len() as u32;
        assert_eq!((&aud[..2], &aud[10..12]), (&22_050_u16.to_le_bytes()[..], &[flags, 99][..]));
        assert_eq!([word(&aud, 2), word(&aud, 6)], [aud.len() as u32 - 12, decoded_len]);
        let (mut at, mut done) = (12, 0);
        while at < aud.len() {
            let (len, decoded) = (word(&aud, at) & 0xFFFF, word(&aud, at) >> 16);
            assert!(word(&aud, at + 4) == 0xDEAF && decoded == 4 * len && done % 8192 + decoded <= 8192);
            (at, done) = (at + 8 + len as usize, done + decoded);
        }
        assert_eq!((at, done), (aud.len(), decoded_len));
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn ffmpeg_hears_each_channels_tone_and_no_alias() {
    let heard = |rate, hertz: &[f64]| {
        let desk = packed(tones(rate, hertz));
        fs::write(desk.path("a.aud"), member(&desk, LINE)).unwrap();
        let mut ffmpeg = Command::new("ffmpeg");
        let output =
            ffmpeg.args(["-v", "error", "-i", "a.aud", "-f", "s16le", "-"]).current_dir(desk.path("")).output();
        let pcm = pcm(&output.unwrap().stdout);
        assert_eq!(pcm.len(), 22_050 * hertz.len());
        pcm
    };
    for rate in [8000, 22_050, 44_100, 96_000] {
        let pcm = heard(rate, &[440.0, 1000.0]);
        for (channel, own, other) in [(0, 440.0, 1000.0), (1, 1000.0, 440.0)] {
            let [own, other] = [own, other].map(|hertz| part(&pcm, channel, 2, hertz));
            assert!((own - 1.0).abs() < 0.02 && other < 0.01, "{rate} Hz: {own} and {other}");
        }
    }
    // 15,000 Hz does not fit, and would fold to 7,050 Hz.
    assert!(part(&heard(44_100, &[15_000.0]), 0, 1, 7050.0) < 0.01);
}

#[test]
fn stereo_is_mixed_to_mono_unless_it_is_asked_for() {
    let desk = packed(tones(22_050, &[440.0, 1000.0]));
    let stereo_aud = member(&desk, LINE);
    let desk = desk.with("ready/01-N414.aud", stereo_aud);
    for folder in ["in", "ready"] {
        desk.run(&format!("pack {folder} -o A.MIX"));
        assert_eq!(member(&desk, LINE)[10], 2);
        desk.run("extract A.MIX -o out --force");
        let pcm = pcm(&fs::read(desk.path("out/01-n414.wav")).unwrap()[44..]);
        assert!([440.0, 1000.0].iter().all(|&hertz| (part(&pcm, 0, 1, hertz) - 0.5).abs() < 0.02));
    }
}

#[test]
fn the_audio_comes_back_close_to_what_went_in() {
    let source = tones(22_050, &[440.0]);
    let desk = packed(&source);
    desk.run("extract A.MIX -o out");
    let [source, back] = [source, fs::read(desk.path("out/01-n414.wav")).unwrap()].map(|file| pcm(&file[44..]));
    // The step size needs a few samples to grow from its start.
    let worst = source.iter().zip(&back).skip(20).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(back.len() == source.len() && f64::from(worst) < LEVEL / 40.0, "{worst}");
}

#[test_support::needs(game_data)]
#[test]
fn only_an_aud_that_the_game_would_play_wrongly_is_encoded_again() {
    for (name, is_kept) in [("firestorm-speech", true), ("nuyell6-codec1", false), ("tone2-22222hz", false)] {
        let source = fs::read(game_data().join(format!("aud/{name}.aud"))).unwrap();
        let aud = member(&packed(&source), LINE);
        assert_eq!((aud == source, &aud[..2], aud[11]), (is_kept, &22_050_u16.to_le_bytes()[..], 99), "{name}");
    }
}

#[test]
fn the_same_files_give_the_same_bytes_in_any_order() {
    let desk = Desk::new().with("a/one.wav", tones(32_000, &[300.0])).with("b/two.wav", wav(&[5; 99]));
    for extension in ["mix", "bag"] {
        desk.run(&format!("pack a b -o 1.{extension}"));
        desk.run(&format!("pack b/two.wav a -o 2.{extension}"));
        let [first, second] = [1, 2].map(|number| fs::read(desk.path(&format!("{number}.{extension}"))).unwrap());
        assert_eq!(first, second);
    }
}

#[test]
fn a_bag_keeps_every_sample_and_has_its_index() {
    let (mono, stereo) = (tones(22_050, &[440.0]), tones(44_100, &[440.0, 700.0]));
    let desk = Desk::new().with("in/FifteenLetters1.wav", &mono).with("in/wide.wav", &stereo);
    desk.run("pack in -o audio01.bag").says("Packed 2 samples into audio01.bag and audio01.idx");
    let fields = |fields: [u32; 5]| fields.map(u32::to_le_bytes).concat();
    let index = [
        &b"GABA\x02\0\0\0\x02\0\0\0fifteenletters1\0"[..],
        &fields([0, 44_100, 22_050, 6, 0]),
        b"wide\0\0\0\0\0\0\0\0\0\0\0\0",
        &fields([44_100, 176_400, 44_100, 7, 0]),
    ];
    assert_eq!(fs::read(desk.path("audio01.idx")).unwrap(), index.concat());
    assert!(fs::read(desk.path("audio01.bag")).unwrap() == [&mono[44..], &stereo[44..]].concat());
}

#[test]
fn what_the_game_could_not_find_or_play_is_refused_and_nothing_is_written() {
    let long = "a".repeat(32);
    for (names, output, cause) in [
        (&["gun.wav", "GUN.ogg"][..], "A.MIX", "would have the same name"),
        // With `.AUD` after them, these two have the same CRC-32.
        (&["ETISLVLF.wav", "GNYIJSTJ.wav"], "A.MIX", "has the same hash"),
        (&[&format!("{long}.wav")], "A.MIX", "the name has 32 characters, and the game reads at most 31"),
        (&["sixteen_letters1.wav"], "a.bag", "the name has 16 characters, and a bag holds at most 15"),
        (&["d\u{e4}mmerung.wav"], "A.MIX", "not plain ASCII"),
        (&["notes.txt"], "A.MIX", "found no WAV"),
        (&["gun.wav"], "a.zip", "name a .MIX or a .bag file"),
    ] {
        let desk = names.iter().fold(Desk::new(), |desk, name| desk.with(&format!("in/{name}"), wav(&[1; 8])));
        desk.run(&format!("pack in -o {output}")).fails(cause);
        assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
    }
    let desk = Desk::new().with("in/good.wav", wav(&[1; 8])).with("in/bad.ogg", "text").with("in/._good.wav", "");
    let run = desk.run("pack in -o A.MIX");
    run.fails("bad.ogg: not a WAV");
    assert!(!run.err.contains("good.wav") && !desk.path("A.MIX").exists());
}

#[test]
fn an_archive_is_replaced_only_if_none_of_its_files_would_be_lost() {
    for output in ["A.MIX", "a.bag"] {
        let desk = Desk::new().with("in/one.wav", wav(&[1; 8])).with("more/two.wav", wav(&[2; 8]));
        desk.run(&format!("pack in -o {output}"));
        desk.run(&format!("pack in more -o {output}")).says("Packed 2 samples");
        let both = fs::read(desk.path(output)).unwrap();
        desk.run(&format!("pack in -o {output}")).fails("holds 1 file that would be lost (two.");
        assert_eq!(fs::read(desk.path(output)).unwrap(), both);
        desk.run(&format!("pack in -o {output} --force")).says("Packed 1 sample");
    }
    let desk = Desk::new().with("in/one.wav", wav(&[1; 8])).with("a.idx", "mine").with("odd.mix", wav(&[1; 8]));
    desk.run("pack in -o a.bag").fails("cannot be read as an archive");
    desk.run("pack odd.mix -o odd.mix --force").fails("is one of the inputs");
}

#[test]
fn an_archive_name_that_the_game_never_opens_gets_a_note() {
    let desk = Desk::new().with("in/gun.wav", wav(&[100; 800]));
    let has_note = |name: &str| desk.run(&format!("pack in -o {name}")).says("Packed").err.contains("opens no archive");
    for name in ["ecache01.mix", "EXPAND99.MIX", "SOUNDS.MIX", "SIDEC02.MIX", "SPEECH01.MIX", "audio01.bag"] {
        assert!(!has_note(name), "{name}");
    }
    for name in ["ECACHE1.MIX", "ECACHE100.MIX", "mysounds.mix"] {
        assert!(has_note(name), "{name}");
    }
}
