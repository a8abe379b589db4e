//! Takes: plays of one sound, as the engine and its mixer make them.

use ts_sound::trace::{Replayer, Scene};
use ts_sound::{Bank, Control, IniFile, Result, Sound, SoundId, Sources};

/// A take of a longer play is cut off here.
pub const MAX_SECONDS: f64 = 20.0;
/// Enough to hear that the pitch, the loudness, the rests, the attack or the decay vary.
const VARIED_TAKES: usize = 3;
const RATES: [u32; 4] = [22_050, 32_000, 44_100, 48_000];

pub struct Audio {
    pub rate: u32,
    pub channels: u16,
    /// Interleaved.
    pub pcm: Vec<i16>,
}

impl Audio {
    /// The highest value in each of `count` parts, from 0 to 1.
    pub fn peaks(&self, count: usize) -> impl Iterator<Item = f32> {
        let edge = move |part: usize| part * self.pcm.len() / count;
        (0..count).map(move |part| {
            let peak = self.pcm[edge(part)..edge(part + 1)].iter().map(|value| value.unsigned_abs()).max();
            f32::from(peak.unwrap_or(0)) / 32_768.0
        })
    }
}

/// A take for each choice of the body. `sample_rate` is the highest rate among the samples.
pub fn record(sound: &Sound, sample_rate: u32, sources: &Sources) -> Result<impl Iterator<Item = Result<Audio>>> {
    let bank = alone(sound)?;
    let pitched = u64::from(sample_rate) * (100 + sound.fshift.end()).max(1) as u64 / 100;
    let rate = RATES.into_iter().find(|&rate| u64::from(rate) >= pitched).unwrap_or(RATES[RATES.len() - 1]);
    // The check has already reported every sample that does not load.
    let mut replayer = Replayer::new(sources.clone(), rate, |_, _| {})?;
    Ok((0..count(sound)).map(move |take| {
        let text = format!("seed {take}\n0 turn IT {take}\n0 play IT\n");
        let (mut scene, _) = Scene::read(IniFile::new("take", text.as_bytes()), &bank)?;
        scene.cut_ms = (1000.0 * MAX_SECONDS) as u32;
        let mut frames = Vec::new();
        replayer.record(&scene, bank.clone(), &mut |mixer, count| {
            let done = frames.len();
            frames.resize(done + count as usize, [0; 2]);
            mixer.render_i16(&mut frames[done..]);
            Ok(())
        })?;
        Ok(if frames.iter().all(|[left, right]| left == right) {
            Audio { rate, channels: 1, pcm: frames.iter().map(|frame| frame[0]).collect() }
        } else {
            Audio { rate, channels: 2, pcm: frames.into_flattened() }
        })
    }))
}

/// A bank with only this sound, as `IT`. It starts at once, and takes its body's samples in turn so that none is left out.
fn alone(sound: &Sound) -> Result<Bank> {
    let (mut bank, _) = Bank::load(&[IniFile::new("take", b"[SoundList]\n0=IT")])?;
    let only = bank.edit(SoundId::new(0));
    *only = sound.clone();
    only.name = "IT".into();
    only.control.remove(Control::PREDELAY);
    if only.control.contains(Control::RANDOM) {
        only.control = only.control.difference(Control::RANDOM).union(Control::SEQUENTIAL);
    }
    Ok(bank)
}

fn count(sound: &Sound) -> usize {
    let [attacks, body, decays] = sound.parts();
    let chooses =
        sound.control.intersects(Control::RANDOM | Control::SEQUENTIAL) && !sound.control.contains(Control::ALL);
    let varies = sound.fshift.start() < sound.fshift.end()
        || sound.vshift.start() < sound.vshift.end()
        || (sound.control.contains(Control::LOOP) && sound.delay_ms.start() < sound.delay_ms.end())
        || attacks.len().max(decays.len()) > 1;
    usize::max(if chooses { body.len() } else { 1 }, if varies { VARIED_TAKES } else { 1 })
}
