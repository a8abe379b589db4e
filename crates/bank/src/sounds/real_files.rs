//! The game's and real mods' lists. Expected values are read off their text.

use super::*;
use crate::game_data;

fn load(paths: &[&str]) -> (Bank, Vec<Diagnostic>) {
    let folder = game_data();
    let data: Vec<_> = paths.iter().map(|path| std::fs::read(folder.join(path)).unwrap()).collect();
    let files: Vec<_> = paths.iter().zip(&data).map(|(path, data)| IniFile::new(path, data)).collect();
    Bank::load(&files).unwrap()
}

fn sound<'a>(bank: &'a Bank, name: &str) -> &'a Sound {
    &bank.sounds()[bank.find(name).unwrap().index()]
}

fn lines(diagnostics: &[Diagnostic]) -> Vec<u32> {
    diagnostics.iter().map(|diagnostic| diagnostic.line).collect()
}

#[test_support::needs(game_data)]
#[test]
fn the_stock_pair_has_344_sounds_and_no_diagnostic() {
    let (bank, diagnostics) = load(&["ts/SOUND.INI", "ts/SOUND01.INI"]);
    assert_eq!((bank.sounds().len(), diagnostics), (344, vec![]));
    assert_eq!(["FIRSTRM1", "GUN18", "BOOP"].map(|name| bank.find(name).unwrap().index()), [0, 13, 343]);
    assert_eq!(["22-N104", "FLOATK1", "FIRSTRM1"].map(|name| sound(&bank, name).priority), [100, 30, 10]);
}

#[test_support::needs(game_data)]
#[test]
fn cncnets_list_is_whole_beside_its_stub() {
    let (bank, diagnostics) = load(&["ini/cncnet-sound.ini", "ini/cncnet-sound01.ini"]);
    assert_eq!((bank.sounds().len(), sound(&bank, "BEACON").priority), (345, 200));
    assert_eq!(
        diagnostics.iter().map(|found| found.severity).collect::<Vec<_>>(),
        [ts_sound_formats::ini::Severity::Note]
    );
}

#[test_support::needs(game_data)]
#[test]
fn red_alert_2s_list_reads_as_written() {
    let (bank, diagnostics) = load(&["ini/ra2-sound.ini"]);
    assert_eq!((bank.sounds().len(), lines(&diagnostics)), (499, vec![3161]));
    let engine = sound(&bank, "BlackEagleMoveLoop");
    assert_eq!((engine.samples.len(), engine.attack_count, engine.decay_count), (7, 3, 1));
    assert_eq!((engine.priority, engine.volume, engine.min_volume, engine.range, engine.limit), (10, 0.2, 0.5, 10, 5));
    assert_eq!((&engine.fshift, &engine.vshift), (&(-10..=10), &(-10..=0)));
    assert_eq!(engine.control, Control::LOOP | Control::RANDOM | Control::ALL | Control::ATTACK | Control::DECAY);
    assert_eq!(sound(&bank, "BlackEagleMove").samples[3], "vblemoa");
    // The line `Volume50` stands between these two.
    assert_eq!(sound(&bank, "GameClosed").volume, 0.8);
    assert_eq!(sound(&bank, "GenericBeep").samples, ["ugamclos"]);
}

#[test_support::needs(game_data)]
#[test]
fn a_yuris_revenge_list_reads_as_written() {
    let (bank, diagnostics) = load(&["ini/yr-ulti-soundmd.ini"]);
    assert_eq!((bank.sounds().len(), lines(&diagnostics)), (874, vec![3003, 4674, 5426]));
    let hawk = sound(&bank, "_Amb_DesertHawk");
    assert_eq!((hawk.priority, hawk.volume, &hawk.delay_ms), (0, 0.4, &(20_000..=30_000)));
    assert_eq!((hawk.control, hawk.sound_type), (Control::LOOP | Control::AMBIENT, SoundType::LOCAL));
    let test = sound(&bank, "TestEnvelopeFShift");
    assert_eq!((test.attack_count, test.decay_count, test.loop_count, test.priority), (3, 2, 3, 100));
}

#[test_support::needs(game_data)]
#[test]
fn a_large_mods_list_reads_as_written() {
    let (bank, diagnostics) = load(&["ini/yr-emergency-soundmd.ini"]);
    assert_eq!(bank.sounds().len(), 1855);
    let dog = sound(&bank, "ChitzkoiDie");
    assert_eq!((dog.samples.len(), dog.control, dog.priority, dog.volume), (3, Control::empty(), 100, 0.65));
    assert_eq!(sound(&bank, "IFVSelect").samples.len(), 6);
    let other: Vec<_> = diagnostics.into_iter().filter(|found| !found.message.ends_with("clamped to 100")).collect();
    assert_eq!(lines(&other), [7879, 9369, 11283, 12054]);
}

#[test_support::needs(game_data)]
#[test]
fn a_yuris_revenge_list_has_its_own_meanings() {
    let data = std::fs::read(game_data().join("ini/yr-ulti-soundmd.ini")).unwrap();
    let (bank, diagnostics) = Bank::load_as(&[IniFile::new("soundmd.ini", &data)], Dialect::YurisRevenge).unwrap();
    // Lines 3474 and 3475 count attacks and decays with no flag for them.
    assert_eq!((bank.sounds().len(), lines(&diagnostics)), (874, vec![3003, 3474, 3475, 4674, 5426]));
    assert!(sound(&bank, "Dummy").samples.is_empty());
    let hawk = sound(&bank, "_Amb_DesertHawk");
    assert_eq!((hawk.priority, hawk.volume, hawk.min_volume, &hawk.delay_ms), (0, 0.4, 0.5, &(20_000..=30_000)));
}

#[test_support::needs(game_data)]
#[test]
fn a_list_in_windows_1252_keeps_its_ids() {
    let (bank, diagnostics) = load(&["untidy/windows-1252.ini"]);
    assert_eq!(["TÜR", "TÖR", "LAST"].map(|name| bank.find(name).map(SoundId::index)), [0, 1, 2].map(Some));
    assert_eq!(diagnostics, []);
}
