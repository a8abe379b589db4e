//! Saved games.

use crate::rig::*;

const VERSION_1: &[u8] = include_bytes!("../fixtures/save-v1.bin");
const INI: &str = "[Defaults] Control=LOOP [FALLS] Sounds=A B; Attack=1 [MüHLE] [SHOT] Loop=2";

type Listed = (u64, String, Place, f32, Group, bool);

fn listed(rig: &Rig) -> Vec<Listed> {
    let name = |sound| rig.sound(sound).unwrap().name.clone();
    rig.emitters().map(|it| (it.key, name(it.sound), it.place, it.volume, it.group, it.suspended)).collect()
}

fn in_version_1() -> [Listed; 3] {
    [
        (7, "FALLS".into(), Place::new(320, 240, 99), 1.0, Group::Effects, false),
        (0x1_0000_0002, "MüHLE".into(), Place::new(-5, -70_000, 0xffff_fffe), 0.5, Group::System, false),
        (u64::MAX, "FALLS".into(), Place::new(480, 10, 3), 0.25, Group::Music, true),
    ]
}

/// The fixture with one word replaced, and a checksum that is right again.
pub fn patched(offset: usize, word: u32) -> Vec<u8> {
    let mut save = VERSION_1[..VERSION_1.len() - 4].to_vec();
    save[offset..][..4].copy_from_slice(&word.to_le_bytes());
    save.extend(crc32fast::hash(&save).to_le_bytes());
    save
}

#[test]
fn a_version_1_save_opens_and_replaces_all_emitters() {
    for mut rig in both(INI) {
        rig.look_at(0, 0);
        rig.emit(1, "MüHLE", at(0, 0));
        rig.restore(VERSION_1).unwrap();
        assert_eq!((listed(&rig), rig.stats().live_plays), (in_version_1().into(), 0));
    }
}

#[test]
fn a_save_holds_only_the_endless_loops_in_the_documented_format() {
    for mut rig in both(INI) {
        for (key, sound, place, level, each, suspended) in in_version_1().into_iter().rev() {
            rig.emit(key, &sound, group(each).volume(level).place(place));
            rig.set_emitter_suspended(key, suspended);
        }
        rig.emit(8, "SHOT", at(0, 0));
        assert_eq!(rig.save().unwrap(), VERSION_1);
    }
}

#[test]
fn restored_emitters_start_at_the_next_view_without_their_attack() {
    for mut rig in both(INI) {
        rig.look_at(0, 0);
        rig.restore(VERSION_1).unwrap();
        rig.run(50);
        rig.look_at(0, 0);
        assert_eq!(rig.story_after(200), "(50) <B B");
    }
}

#[test]
fn a_save_finds_sounds_by_name_and_drops_one_that_is_gone_with_a_warning() {
    for mut rig in both(INI) {
        rig.restore(VERSION_1).unwrap();
        let save = rig.save().unwrap();
        rig.clear_emitters();
        rig.load("[SHOT] [OTHER] [falls] Control=LOOP");
        rig.restore(&save).unwrap();
        assert_eq!(Vec::from_iter(rig.emitters().map(|it| (it.key, it.sound.index()))), [(7, 2), (u64::MAX, 2)]);
        assert!(matches!(&rig.warnings()[..], [warning] if warning.contains("MüHLE")));
    }
}

#[test]
fn an_empty_save_clears_the_emitters() {
    for mut rig in both(INI) {
        let empty = rig.save().unwrap();
        rig.restore(VERSION_1).unwrap();
        rig.restore(&empty).unwrap();
        assert_eq!(listed(&rig), []);
    }
}

#[test]
fn every_cut_every_flipped_bit_and_every_impossible_field_is_refused_with_nothing_changed() {
    let cut = (0..VERSION_1.len()).map(|len| VERSION_1[..len].to_vec());
    let flipped = (0..VERSION_1.len() * 8).map(|bit| {
        let mut save = VERSION_1.to_vec();
        save[bit / 8] ^= 1 << (bit % 8);
        save
    });
    let [version, count, level, group, flags, name_len, name] = [4, 8, 32, 36, 40, 44, 48];
    let fields =
        [(version, 0), (version, 2), (count, 2), (count, 4), (group, 5), (flags, 2), (name_len, !0), (name, !0)];
    let levels = [f32::NAN, 1.5, -0.5].map(|value| (level, value.to_bits()));
    let impossible = fields.into_iter().chain(levels).map(|(offset, word)| patched(offset, word));
    let damaged: Vec<_> = cut.chain(flipped).chain(impossible).chain([[VERSION_1, &[0]].concat()]).collect();
    for mut rig in both(INI) {
        rig.look_at(0, 0);
        rig.emit(1, "FALLS", at(320, 0));
        let before = listed(&rig);
        for save in &damaged {
            assert_eq!(rig.restore(save).map_err(|error| error.kind()), Err(ErrorKind::Format), "{save:?}");
        }
        assert_eq!((listed(&rig), rig.story_after(200).as_str()), (before, "A B"));
    }
}
