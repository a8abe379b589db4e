//! A strict stand-in for DirectSound. It fails the test at any call that the real one would punish.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use ts_sound::{Buffer, BufferApi, BufferError, BufferFormat, BufferStatus, Cursors};

/// How far the write cursor runs ahead of the play cursor.
pub const LEAD_MS: u32 = 10;
const GARBAGE: [i16; 2] = [-23_456, 12_345];

#[derive(Clone, Default)]
pub struct Device(Arc<Mutex<State>>);

#[derive(Default)]
pub struct State {
    pub rings: BTreeMap<usize, Ring>,
    pub created: usize,
    /// On any buffer.
    pub calls: usize,
    pub has_no_lead: bool,
    pub cannot_pan: bool,
    pub cannot_create: bool,
    pub cannot_restore: bool,
    /// Restoring answers that the buffer is still lost.
    pub out_of_focus: bool,
}

#[derive(Default)]
pub struct Ring {
    pub playing: bool,
    pub looping: bool,
    pub broken: bool,
    pub volume: i32,
    pub pan: i32,
    lost: bool,
    frames: Vec<[i16; 2]>,
    cursor: usize,
    lead: usize,
}

impl Device {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }

    pub fn bytes(&self) -> usize {
        self.state().rings.values().map(|ring| size_of_val(&ring.frames[..])).sum()
    }

    pub fn lose_buffers(&self) {
        for ring in self.state().rings.values_mut() {
            (ring.lost, ring.playing) = (true, false);
            ring.frames.fill(GARBAGE);
        }
    }

    /// Adds what the buffers play to `out`, and moves their cursors.
    pub fn play_into(&self, out: &mut [[f32; 2]]) {
        let gain = |db: i32| if db <= -10_000 { 0.0 } else { 10f32.powf(db.min(0) as f32 / 2000.0) };
        for ring in self.state().rings.values_mut().filter(|ring| ring.playing) {
            let gains = [-ring.pan, ring.pan].map(|side| gain(side) * gain(ring.volume) / 32768.0);
            for frame in out.iter_mut() {
                frame[0] += f32::from(ring.frames[ring.cursor][0]) * gains[0];
                frame[1] += f32::from(ring.frames[ring.cursor][1]) * gains[1];
                ring.cursor = if ring.cursor + 1 < ring.frames.len() { ring.cursor + 1 } else { 0 };
                if ring.cursor == 0 && !ring.looping {
                    ring.playing = false;
                    break;
                }
            }
        }
    }
}

impl BufferApi for Device {
    fn create(&mut self, format: BufferFormat) -> Result<Box<dyn Buffer>, BufferError> {
        let mut state = self.state();
        if state.cannot_create {
            return Err(BufferError::Failed("out of sound memory".into()));
        }
        state.created += 1;
        let (id, lead) =
            (state.created, if state.has_no_lead { 0 } else { format.sample_rate * LEAD_MS / 1000 } as usize);
        state.rings.insert(id, Ring { frames: vec![GARBAGE; format.frames as usize], lead, ..Ring::default() });
        Ok(Box::new(Handle { device: self.clone(), id }))
    }

    fn can_pan(&self) -> bool {
        !self.state().cannot_pan
    }
}

struct Handle {
    device: Device,
    id: usize,
}

impl Handle {
    fn call<T>(&self, act: impl FnOnce(&mut Ring) -> T) -> Result<T, BufferError> {
        self.device.state().calls += 1;
        match self.device.state().rings.get_mut(&self.id).unwrap() {
            ring if ring.broken => Err(BufferError::Failed("the driver gave up".into())),
            ring => Ok(act(ring)),
        }
    }

    /// Only some calls tell of a loss.
    fn call_unless_lost<T>(&self, act: impl FnOnce(&mut Ring) -> T) -> Result<T, BufferError> {
        self.call(|ring| (!ring.lost).then(|| act(ring)))?.ok_or(BufferError::Lost)
    }
}

impl Buffer for Handle {
    fn write(&mut self, offset: u32, frames: &[[i16; 2]]) -> Result<(), BufferError> {
        self.call_unless_lost(|ring| {
            let (offset, len) = (offset as usize, ring.frames.len());
            assert!(offset < len && (1..=len).contains(&frames.len()), "a lock outside the buffer");
            let ahead = (offset + len - ring.cursor) % len;
            assert!(!ring.playing || ahead >= ring.lead && ahead + frames.len() <= len, "a write between the cursors");
            let (first, second) = frames.split_at(frames.len().min(len - offset));
            ring.frames[offset..][..first.len()].copy_from_slice(first);
            ring.frames[..second.len()].copy_from_slice(second);
        })
    }

    fn play(&mut self, looping: bool) -> Result<(), BufferError> {
        self.call_unless_lost(|ring| (ring.playing, ring.looping) = (true, looping))
    }

    fn stop(&mut self) -> Result<(), BufferError> {
        self.call(|ring| ring.playing = false)
    }

    fn rewind(&mut self) -> Result<(), BufferError> {
        self.call(|ring| {
            assert!(!ring.playing, "a rewind of a buffer that is playing");
            ring.cursor = 0;
        })
    }

    fn cursors(&mut self) -> Result<Cursors, BufferError> {
        self.call(|ring| {
            let write = (ring.cursor + if ring.playing { ring.lead } else { 0 }) % ring.frames.len();
            Cursors { play: ring.cursor as u32, write: write as u32 }
        })
    }

    fn status(&mut self) -> Result<BufferStatus, BufferError> {
        self.call_unless_lost(|ring| if ring.playing { BufferStatus::Playing } else { BufferStatus::Stopped })
    }

    fn set_volume(&mut self, hundredths_db: i32) -> Result<(), BufferError> {
        assert!((-10_000..=0).contains(&hundredths_db), "a volume of {hundredths_db}");
        self.call(|ring| ring.volume = hundredths_db)
    }

    fn set_pan(&mut self, hundredths_db: i32) -> Result<(), BufferError> {
        assert!(hundredths_db.abs() <= 10_000 && !self.device.state().cannot_pan, "a pan of {hundredths_db}");
        self.call(|ring| ring.pan = hundredths_db)
    }

    fn restore(&mut self) -> Result<(), BufferError> {
        match &*self.device.state() {
            State { cannot_restore: true, .. } => return Err(BufferError::Failed("there is no restore".into())),
            State { out_of_focus: true, .. } => return Err(BufferError::Lost),
            _ => {}
        }
        self.call(|ring| ring.lost = false)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.device.state().rings.remove(&self.id);
    }
}
