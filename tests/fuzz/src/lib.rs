//! What the fuzz targets and their seeds share.

use std::alloc::System;
use std::backtrace::Backtrace;
use std::io::{self, Cursor};
use std::panic;
use std::sync::Arc;

use cap::Cap;
use ts_sound::{Config, FileLayer, FileReader, IniFile, Manager, Mixer};

pub const SOUND_INI: &[u8] = include_bytes!("../sound.ini");

/// An AUD file at 22,050 Hz.
pub fn aud(flags: u8, codec: u8, decoded_len: u32, body: &[u8]) -> Vec<u8> {
    let sizes = [body.len() as u32, decoded_len].map(u32::to_le_bytes);
    [&22_050_u16.to_le_bytes(), sizes.as_flattened(), &[flags, codec], body].concat()
}

/// Files in memory, by name.
pub struct Files(pub Vec<(&'static str, Arc<[u8]>)>);

impl FileLayer for Files {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn FileReader>>> {
        let file = self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        Ok(file.map(|(_, bytes)| Box::new(Cursor::new(Arc::clone(bytes))) as _))
    }
}

/// A manager with the sounds of `SOUND_INI`, and no samples.
pub fn manager() -> (Manager, Mixer) {
    let (mut manager, mixer) = Manager::with_mixer(Config::default().log(|_, _| {})).unwrap();
    manager.load_ini(&[IniFile::new("sound.ini", SOUND_INI)]).unwrap();
    (manager, mixer)
}

pub fn add_samples(manager: &mut Manager) {
    for name in ["A", "B", "C"] {
        manager.add_sample(name, &aud(0, 0, 0, &[0x40; 50])).unwrap();
    }
}

/// Runs a few frames, so that what was accepted also has to play.
pub fn listen(manager: &mut Manager, mixer: &mut Mixer) {
    for now_ms in [0, 16, 32] {
        manager.set_view(0, 0, 640, 480).unwrap();
        manager.tick(now_ms);
        let mut block = [[0.0; 2]; 160];
        mixer.render(&mut block);
        assert!(block.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
    }
    while let Some(event) = manager.poll_event() {
        assert!(!event.to_string().is_empty());
    }
}

/// libFuzzer aborts at any panic. One inside symphonia must instead unwind, and be caught by the library.
pub fn let_symphonia_panic() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |location| location.file());
        let is_in_std = file.contains("/library/");
        if !(file.contains("symphonia") || is_in_std && Backtrace::force_capture().to_string().contains("symphonia-")) {
            abort(panic);
        }
    }));
}

/// libFuzzer's own limit on an allocation works only under a sanitizer. Past this one, the process aborts.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, 128 << 20);
