//! Up to each limit things work. Past it, the refusal names the limit and changes nothing, within capped memory and time.

use std::fmt::Debug;

use ts_sound::{IniFile, Repeat, SinkFormat};

use crate::rig::*;
use crate::saves::patched;

/// Runs `test` beside a loop, which it must not disturb.
fn capped(heap_mib: usize, test: impl Fn(&mut Rig)) {
    alone(heap_mib, 2, || {
        for mut rig in both("[A] Control=LOOP [S] Control=LOOP PREDELAY; Delay=9000 [BIG]") {
            rig.start("A");
            test(&mut rig);
            assert_eq!(rig.story_after(200), "A A");
        }
    });
}

#[track_caller]
fn assert_too_large(answer: Result<impl Debug, impl Into<PlayError>>, limit: &str) {
    match answer.map_err(Into::into) {
        Err(PlayError::Failed(error)) if error.kind() == ErrorKind::TooLarge && error.to_string().contains(limit) => {}
        answer => panic!("{answer:?} does not name the limit of {limit}"),
    }
}

#[test]
fn an_ini_file_is_held_to_16_mib() {
    capped(96, |rig| {
        let mut text = b"[SoundList]\n0=NEW\n;".to_vec();
        text.resize((16 << 20) + 1, b' ');
        assert_too_large(rig.load_ini(&[IniFile::new("BIG.INI", &text)]), "16 MiB");
        assert_eq!(rig.find("NEW"), None);
        rig.load_ini(&[IniFile::new("BIG.INI", &text[..16 << 20])]).unwrap();
        assert!(rig.find("NEW").is_some());
    });
}

#[test]
fn a_list_is_held_to_65_535_sounds() {
    let list = |count| format!("[SoundList]\n{}", String::from_iter((0..count).map(|id| format!("{id}=S{id}\n"))));
    capped(96, |rig| {
        assert_too_large(rig.load_ini(&[IniFile::new("BIG.INI", list(65_536).as_bytes())]), "65,535");
        assert_eq!(rig.sounds().len(), 3);
        rig.load_ini(&[IniFile::new("BIG.INI", list(65_535).as_bytes())]).unwrap();
        assert_eq!(rig.find("S65534"), Some(SoundId::new(65_534)));
    });
}

#[test]
fn a_sample_is_held_to_8_mib_and_a_stream_is_not() {
    let silence = |frames| wav(RATE, 1, std::iter::repeat_n(0, frames));
    capped(64, |rig| {
        let big = silence((4 << 20) + 1);
        assert_too_large(rig.add_sample("BIG", &big), "8 MiB");
        assert_too_large(rig.play_image(&big, 0, volume(1.0)), "8 MiB");
        rig.disk.put("BIG", big);
        assert_eq!(rig.refusal("BIG"), Some(Reason::NoSample));
        assert!(rig.warnings().concat().contains("8 MiB"));
        let before = heap_bytes();
        rig.stream("BIG", Repeat::Once, volume(1.0)).unwrap();
        assert!(heap_bytes() - before < 1 << 20);
        rig.add_sample("BIG", &silence(4 << 20)).unwrap();
    });
}

#[test]
fn the_size_that_a_header_claims_is_not_allocated() {
    capped(8, |rig| {
        let mut file = letter(b'B');
        file[40..44].copy_from_slice(&0x7fff_fff0_u32.to_le_bytes());
        rig.add_sample("BIG", &file).unwrap();
        assert_too_large(rig.restore(&patched(8, u32::MAX)), "4096");
    });
}

#[test]
fn live_plays_are_held_to_1024() {
    capped(8, |rig| {
        let (plays, sound) = (rig.start_all("S", &[1.0; 1023]), rig.id("S"));
        let refusal = rig.play(sound, volume(1.0)).unwrap_err();
        assert!(refusal == PlayError::Refused(Reason::Full) && refusal.to_string().contains("1024"));
        assert_eq!(rig.stats().live_plays, 1024);
        rig.stop(plays[0], 0);
        assert_eq!(rig.refusal("S"), None);
    });
}

#[test]
fn every_live_play_can_have_a_voice_beside_the_fading_tails() {
    for mut rig in both("[A] Limit=0") {
        let mut stopped = Vec::new();
        for _ in 0..2 {
            let plays = [(); 1024].map(|()| rig.start_with("A", group(Group::Speech)));
            rig.step(1);
            assert_eq!(rig.gone(&plays), [0; 0]);
            rig.stop_group(Group::Speech, 50);
            stopped.extend(plays);
            assert_eq!(stopped.iter().filter(|&&play| rig.is_sounding(play)).count(), 32);
        }
    }
}

#[test]
fn emitters_are_held_to_4096_and_a_save_to_those_and_16_mib() {
    capped(32, |rig| {
        let sound = rig.id("S");
        (0..4096).for_each(|key| rig.emit(key, "S", at(0, 0)));
        assert_too_large(rig.add_emitter(4096, sound, at(0, 0)), "4096");
        rig.emit(4095, "S", at(1, 1));
        assert_too_large(rig.restore(&patched(8, 4097)), "4096");
        assert_too_large(rig.restore(&vec![0; (16 << 20) + 1]), "16 MiB");
        let save = rig.save().unwrap();
        rig.restore(&save).unwrap();
        assert_eq!(rig.stats().emitters, 4096);
    });
}

#[test]
fn streams_and_sinks_are_held_to_32() {
    capped(16, |rig| {
        let open = |rig: &mut Rig| rig.open_sink(SinkFormat::new(RATE, 1, 8).unwrap(), group(Group::Movie));
        let sinks = [(); 32].map(|()| open(rig).unwrap());
        assert_too_large(open(rig), "32");
        assert_too_large(rig.stream("B", Repeat::Once, volume(1.0)), "32");
        rig.stop(sinks[0], 0);
        open(rig).unwrap();
    });
}
