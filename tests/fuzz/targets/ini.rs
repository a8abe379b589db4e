//! SOUND.INI in each dialect, and the team files. A form feed starts another file.

#![no_main]

use ts_sound::{IniFile, Place, PlayParams, SoundId, Teams};
use ts_sound_formats::files::{Target, Title};
use ts_sound_formats::layout::Layout;
use ts_sound_fuzz::{add_samples, listen, manager};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let files: Vec<_> = data.splitn(3, |&byte| byte == 0x0C).map(|file| IniFile::new("fuzz.ini", file)).collect();
    if let Ok(teams) = Teams::load(&files) {
        teams.diagnostics().iter().for_each(|diagnostic| drop(diagnostic.to_string()));
    }

    let (mut manager, mut mixer) = manager();
    add_samples(&mut manager);
    let games = [
        (Title::TiberianSun, None),
        (Title::TiberianSun, Some(Target::Vinifera)),
        (Title::YurisRevenge, Some(Target::Ares)),
    ];
    let (title, target) = games[data.len() % games.len()];
    let mut sources = manager.sources().clone();
    sources.set_layout(Layout::new(Vec::new(), title, target));
    manager.set_sources(sources);
    if manager.load_ini(&files).is_err() {
        return;
    }
    for index in 0..manager.sounds().len().min(8) {
        let sound = SoundId::new(index as u16);
        let name = &manager.sounds()[index].name;
        assert_eq!(manager.find(name), (!name.eq_ignore_ascii_case("<none>")).then_some(sound));
        _ = manager.play(sound, PlayParams::default());
        _ = manager.add_emitter(index as u64, sound, PlayParams::default().place(Place::new(700, 100, 0)));
    }
    listen(&mut manager, &mut mixer);
});
