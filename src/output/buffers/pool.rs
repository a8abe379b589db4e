use super::{Buffer, BufferApi, BufferError, BufferFormat};

/// Enough for the maximum `Channels`, plus the stopped sounds that are still fading out.
pub(super) const MAX_IDLE: usize = 64;

/// Stopped buffers that are kept for reuse, because creating a buffer is slow.
pub(super) struct Pool {
    pub(super) format: BufferFormat,
    idle: Vec<Box<dyn Buffer>>,
    /// `None` while the host has no device.
    api: Option<Box<dyn BufferApi>>,
}

impl Pool {
    pub(super) fn new(format: BufferFormat, api: Option<Box<dyn BufferApi>>) -> Self {
        Self { format, idle: Vec::with_capacity(MAX_IDLE), api }
    }

    pub(super) fn has_device(&self) -> bool {
        self.api.is_some()
    }

    pub(super) fn has_idle(&self) -> bool {
        !self.idle.is_empty()
    }

    pub(super) fn can_pan(&self) -> bool {
        self.api.as_ref().is_some_and(|api| api.can_pan())
    }

    pub(super) fn reserve(&mut self) -> Result<(), BufferError> {
        let buffer = self.take()?;
        self.idle.push(buffer);
        Ok(())
    }

    pub(super) fn take(&mut self) -> Result<Box<dyn Buffer>, BufferError> {
        match (self.idle.pop(), &mut self.api) {
            (Some(buffer), _) => Ok(buffer),
            (None, Some(api)) => api.create(self.format),
            (None, None) => Err(BufferError::Failed("the buffers are released, and no new API has been set".into())),
        }
    }

    /// Stops a buffer and keeps it for reuse. If it fails to stop, it is released, which also silences it.
    pub(super) fn give_back(&mut self, mut buffer: Box<dyn Buffer>) {
        if buffer.stop().is_ok() && self.idle.len() < MAX_IDLE {
            self.idle.push(buffer);
        }
    }
}
