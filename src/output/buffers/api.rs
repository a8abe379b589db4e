//! The traits that a host implements to play each voice in a DirectSound-style buffer.

/// A source of sound buffers. Its methods, and its buffers', are called by one thread at a time.
pub trait BufferApi: Send {
    /// Makes a stopped buffer.
    fn create(&mut self, format: BufferFormat) -> Result<Box<dyn Buffer>, BufferError>;

    /// Whether buffers have [`Buffer::set_pan`]. If not, the pan is written into the data.
    fn can_pan(&self) -> bool;
}

/// A ring buffer of 16-bit stereo frames that behaves like an `IDirectSoundBuffer`. Dropping it releases the buffer.
pub trait Buffer: Send {
    /// Writes `frames` from the frame `offset` on, wrapping at the end.
    fn write(&mut self, offset: u32, frames: &[[i16; 2]]) -> Result<(), BufferError>;

    /// Plays from the play cursor on. If the buffer is playing, only changes whether it loops.
    fn play(&mut self, looping: bool) -> Result<(), BufferError>;

    /// Stops, and leaves the play cursor where it is.
    fn stop(&mut self) -> Result<(), BufferError>;

    /// Moves the play cursor of a stopped buffer to the start.
    fn rewind(&mut self) -> Result<(), BufferError>;

    /// Where the cursors are.
    fn cursors(&mut self) -> Result<Cursors, BufferError>;

    /// Returns whether the buffer is playing, or [`BufferError::Lost`] if it is lost.
    fn status(&mut self) -> Result<BufferStatus, BufferError>;

    /// Sets the volume, from -10000 to 0 hundredths of a decibel.
    fn set_volume(&mut self, hundredths_db: i32) -> Result<(), BufferError>;

    /// Lowers the left side (above 0) or the right side (below 0), by up to 10000 hundredths of a decibel.
    fn set_pan(&mut self, hundredths_db: i32) -> Result<(), BufferError>;

    /// Restores a lost buffer. If this returns [`BufferError::Lost`], it is retried later. On any other error, the
    /// buffer is replaced.
    fn restore(&mut self) -> Result<(), BufferError>;
}

/// The format that all of a manager's buffers share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferFormat {
    /// The manager's rate.
    pub sample_rate: u32,
    /// The length of the ring.
    pub frames: u32,
}

/// A buffer's cursors, in frames. The frames from `play` up to `write` must not be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursors {
    /// The next frame to be heard.
    pub play: u32,
    /// The first frame that may be written.
    pub write: u32,
}

/// Whether a buffer is playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferStatus {
    /// The buffer is playing.
    Playing,
    /// The buffer has not started, was stopped, or reached its end without looping.
    Stopped,
}

/// Why a call on a buffer did nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferError {
    /// The buffer's memory is gone until it is restored.
    Lost,
    /// Any other failure, with a message for the log.
    Failed(String),
}

impl std::fmt::Display for BufferError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Lost => f.write_str("the buffer is lost"),
            Self::Failed(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for BufferError {}
