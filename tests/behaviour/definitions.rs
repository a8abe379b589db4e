//! Sounds that the host defines itself, and what it can ask about sounds and plays.

use ts_sound::{Control, Manager, Sound};

use crate::rig::*;

fn sound(name: &str, samples: &[&str]) -> Sound {
    let mut sound = Sound::named(name);
    sound.samples = samples.iter().map(|&sample| sample.into()).collect();
    sound.control = Control::ALL;
    sound
}

#[test]
fn a_defined_sound_is_added_at_the_end_and_can_be_replaced() {
    for mut rig in both("[GUN]") {
        assert_eq!(rig.define_sound(sound("NEW", &["A", "B"])), Ok(SoundId::new(1)));
        rig.start("new");
        assert_eq!(rig.define_sound(sound("New", &["C"])), Ok(SoundId::new(1)));
        assert_eq!(rig.story_after(300), "A B");
        assert_eq!(rig.story_of("NEW"), "C");
    }
}

#[test]
fn a_defined_sound_is_held_to_the_limits_of_the_ini() {
    let mut rig = on(Output::Mixer, "");
    let mut wild = sound("WILD", &["A"]);
    wild.volume = 7.0;
    wild.limit = 9999;
    wild.fshift = std::ops::RangeInclusive::new(i32::MAX, i32::MIN);
    let id = rig.define_sound(wild).unwrap();
    let Sound { volume, limit, fshift, .. } = rig.sound(id).unwrap().clone();
    assert_eq!((volume, limit, fshift), (1.0, 128, -50..=100));

    let mut error_of = |sound| rig.define_sound(sound).unwrap_err().kind();
    assert_eq!(
        [error_of(sound("", &["A"])), error_of(sound("S", &["A"; 33]))],
        [ErrorKind::Argument, ErrorKind::TooLarge]
    );
}

#[test]
fn a_sounds_length_is_that_of_its_longest_play() {
    let cases = [
        ("Sounds=A FLAT", Some(100)),
        ("Sounds=NONE FLAT", Some(1000)),
        ("Sounds=A FLAT; Control=RANDOM", Some(1000)),
        ("Sounds=A FLAT; Control=ALL", Some(1100)),
        ("Sounds=A FLAT B; Control=LOOP ATTACK DECAY; Loop=3", Some(3200)),
        ("Sounds=A; Control=LOOP", None),
        ("Sounds=NONE; Control=LOOP", Some(0)),
    ];
    for (keys, length_ms) in cases {
        let mut rig = on(Output::Mixer, &format!("[S] {keys}"));
        assert_eq!(rig.length_ms(SoundId::new(0)), Ok(length_ms), "{keys}");
    }
}

#[test]
fn a_plays_position_is_the_time_that_it_has_been_heard() {
    for mut rig in both("[S]") {
        let play = rig.start("S");
        rig.hear(300);
        assert_eq!(rig.position_ms(play), Some(300));
        rig.run(800);
        assert_eq!(rig.position_ms(play), None);
    }
}

#[test]
fn with_no_seed_each_manager_makes_other_choices() {
    let loudnesses = |seed| {
        let (mut manager, _mixer) = Manager::with_mixer(Config::default().seed(seed)).unwrap();
        manager.add_sample("S", &letter(b'A')).unwrap();
        let mut shifted = Sound::named("S");
        shifted.vshift = -99..=0;
        let id = manager.define_sound(shifted).unwrap();
        (0..20).for_each(|_| _ = manager.play(id, PlayParams::default()));
        std::iter::from_fn(|| manager.poll_event()).map(|event| event.subject.loudness).collect::<Vec<_>>()
    };
    assert_ne!(loudnesses(0), loudnesses(0));
    assert_eq!(loudnesses(7), loudnesses(7));
}
