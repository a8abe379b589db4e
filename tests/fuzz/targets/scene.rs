//! Scenes and traces, read and replayed.

#![no_main]

use std::sync::Arc;

use ts_sound::trace::{Replayer, Scene};
use ts_sound::{Bank, ErrorKind, IniFile, Severity, Sources};
use ts_sound_fuzz::{Files, SOUND_INI, aud};

const RATE: u32 = 8000;
/// A few bytes can ask for a day of sound.
const MAX_FRAMES: u64 = 10 * RATE as u64;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (bank, _) = Bank::load(&[IniFile::new("sound.ini", SOUND_INI)]).unwrap();
    let Ok((scene, diagnostics)) = Scene::read(IniFile::new("a.scene", data), &bank) else { return };
    if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return;
    }

    let (mut sources, sample) = (Sources::default(), Arc::<[u8]>::from(aud(0, 0, 0, &[0x40; 2000])));
    let files = ["A.AUD", "B.AUD", "C.AUD", "GUN.AUD"].map(|name| (name, Arc::clone(&sample)));
    sources.add_layer("memory", Arc::new(Files(files.into())));
    let mut left = MAX_FRAMES;
    _ = Replayer::new(sources, RATE, |_, _| {}).unwrap().record(&scene, bank, &mut |mixer, frames| {
        left = left.checked_sub(frames).ok_or_else(|| ErrorKind::TooLarge.because("enough has been heard"))?;
        let mut block = vec![[0.0; 2]; frames as usize];
        mixer.render(&mut block);
        assert!(block.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
        Ok(())
    });
});
