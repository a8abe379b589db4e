//! Keeps a device fed with the mix, and replaces a device that has failed.
//!
//! After headphones are unplugged, Windows fails every call on the old device, and `Restore` does not help.

use std::fmt::Display;
use std::ops::Range;

use super::lead::Lead;
use super::ring::{self, Cursors, Ring};
use super::{Frame, Frames, frames_in, ms_in};

/// How long calls may keep failing before the device is replaced. It is also the time between attempts to open one.
const RETRY: Frames = frames_in(400);

/// How long the cursor may stand still before the device is replaced.
const HANG: Frames = frames_in(1200);

/// The same for a device that has not played yet. A wireless device can be slow to wake.
const WAKE: Frames = frames_in(5000);

/// A looping buffer of [`ring::FRAMES`] frames, which starts out silent.
pub trait Device {
    type Error: Display;

    /// Also starts the buffer if it has stopped.
    fn cursors(&mut self) -> Result<Cursors, Self::Error>;

    /// Writes from `offset` on, wrapping at the end.
    fn write(&mut self, offset: Frames, frames: &[Frame]) -> Result<(), Self::Error>;
}

/// What the player needs from its surroundings.
pub trait System {
    type Device: Device;

    fn open_default_device(&mut self) -> Option<Self::Device>;

    /// Whether the game has the focus. Without it, the mix stands still, and another program may hold the device.
    fn has_focus(&self) -> bool;

    fn render(&mut self, frames: &mut [Frame]);

    fn log(&mut self, line: String);
}

pub struct Player<S: System> {
    system: S,
    stream: Option<Stream<S::Device>>,
    block: Vec<Frame>,
    minimum_lead: Frames,
    last_poll: Frames,
    last_attempt: Frames,
    /// A failure has been logged, and no device has played since.
    is_interrupted: bool,
    underruns: u32,
    longest_lead: Frames,
}

impl<S: System> Player<S> {
    /// The player's clock starts at 0.
    pub fn new(system: S, device: S::Device, minimum_lead_ms: u32) -> Self {
        Self {
            system,
            stream: Some(Stream::new(device, 0)),
            block: vec![[0; 2]; ring::FRAMES as usize],
            minimum_lead: frames_in(minimum_lead_ms.into()),
            last_poll: 0,
            last_attempt: 0,
            is_interrupted: false,
            underruns: 0,
            longest_lead: 0,
        }
    }

    pub fn poll(&mut self, now: Frames) {
        match self.stream.take() {
            Some(stream) => self.play(stream, now),
            None => self.wait_for_device(now),
        }
        self.last_poll = now;
    }

    /// A line for the log, at the end.
    pub fn summary(&self) -> String {
        let lead = self.stream.as_ref().and_then(|stream| stream.ring.as_ref()).map_or(0, Ring::lead);
        format!(
            "Output: mixing ran {} ms ahead at the end, and {} ms at most. Underruns: {}.",
            ms_in(lead),
            ms_in(self.longest_lead),
            self.underruns
        )
    }

    fn play(&mut self, mut stream: Stream<S::Device>, now: Frames) {
        let result = self.top_up(&mut stream, now);
        // The device is not to blame while another program holds it, or when the whole process was suspended.
        if !self.system.has_focus() || now - self.last_poll > RETRY {
            stream.last_moved = now;
            stream.last_worked = now;
        }
        let failure = match result {
            Err(error) if now - stream.last_worked > RETRY => Some(error.to_string()),
            Err(_) => None,
            Ok(()) => {
                stream.last_worked = now;
                stream.is_hung(now).then(|| "it has stopped playing".to_owned())
            }
        };
        if let Some(cause) = failure {
            if !self.is_interrupted {
                self.system.log(format!("warning: the sound device is lost, because {cause}. Looking for another."));
            }
            self.is_interrupted = true;
            return;
        }
        if self.is_interrupted && stream.has_played {
            self.is_interrupted = false;
            self.system.log("Sound is back, on the default device.".to_owned());
        }
        self.stream = Some(stream);
    }

    fn top_up(&mut self, stream: &mut Stream<S::Device>, now: Frames) -> Result<(), <S::Device as Device>::Error> {
        let cursors = stream.device.cursors()?;
        let ring = stream.ring.get_or_insert_with(|| Ring::new(now, cursors, Lead::new(now, self.minimum_lead)));
        let update = ring.advance(now, cursors);
        self.underruns += u32::from(update.is_underrun);
        self.longest_lead = self.longest_lead.max(ring.lead());
        if !update.played.is_empty() {
            stream.last_moved = now;
            stream.has_played = true;
            let silence = &mut self.block[..length(&update.played)];
            silence.fill([0; 2]);
            stream.device.write(update.played.start % ring::FRAMES, silence)?;
        }
        if !update.mix.is_empty() {
            stream.device.write(update.mix.start % ring::FRAMES, self.mix(&update.mix))?;
        }
        Ok(())
    }

    /// The mix goes on unheard, so that speech and music still end on time.
    fn wait_for_device(&mut self, now: Frames) {
        self.mix(&(self.last_poll..now));
        if now - self.last_attempt >= RETRY && self.system.has_focus() {
            self.last_attempt = now;
            self.stream = self.system.open_default_device().map(|device| Stream::new(device, now));
        }
    }

    fn mix(&mut self, range: &Range<Frames>) -> &[Frame] {
        let block = &mut self.block[..length(range)];
        // Without the focus the game makes no calls, so only this thread can pause the sound.
        if self.system.has_focus() {
            self.system.render(block);
        } else {
            block.fill([0; 2]);
        }
        block
    }
}

fn length(range: &Range<Frames>) -> usize {
    (range.end - range.start).clamp(0, ring::FRAMES) as usize
}

/// An open device, and when it last showed signs of life.
struct Stream<D> {
    device: D,
    /// `None` until the cursors have been read.
    ring: Option<Ring>,
    last_worked: Frames,
    last_moved: Frames,
    has_played: bool,
}

impl<D> Stream<D> {
    fn new(device: D, now: Frames) -> Self {
        Self { device, ring: None, last_worked: now, last_moved: now, has_played: false }
    }

    fn is_hung(&self, now: Frames) -> bool {
        now - self.last_moved > if self.has_played { HANG } else { WAKE }
    }
}
