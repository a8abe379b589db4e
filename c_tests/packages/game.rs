//! A user's program, which tests/suites/packages builds against the crate. It succeeds if it hears a sound.

use ts_sound::{Config, IniFile, Manager, PlayParams};

/// Eight frames, 48 kHz mono, at a quarter of full scale.
const HUM_WAV: &[u8] = b"RIFF\x34\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\xBB\0\0\0\x77\x01\0\x02\0\x10\0\
    data\x10\0\0\0\0\x20\0\x20\0\x20\0\x20\0\x20\0\x20\0\x20\0\x20";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut manager, mut mixer) = Manager::with_mixer(Config::default())?;
    manager.load_ini(&[IniFile::new("SOUND.INI", b"[SoundList]\n1=HUM\n[HUM]\nControl=LOOP\n")])?;
    manager.add_sample("HUM", HUM_WAV)?;
    let hum = manager.find("HUM").ok_or("HUM is not listed")?;
    manager.play(hum, PlayParams::default())?;

    let mut block = [[0.0; 2]; 480];
    mixer.render(&mut block);
    assert!(block[479].iter().all(|heard| (heard - 0.25).abs() < 0.001), "heard {:?}", block[479]);
    Ok(())
}
