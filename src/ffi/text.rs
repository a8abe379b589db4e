//! Text for the host.

use std::fmt::{self, Display, Write};

use libc::c_char;

use super::arguments::Out;
use super::boundary::{self, FfiResult};

/// The body of a function that copies text as `snprintf` does.
///
/// # Safety
///
/// `capacity` is the one that the host gave with `buffer`.
pub(super) unsafe fn print_to_host<T: Display>(
    mut buffer: Out<c_char>,
    capacity: usize,
    text: impl FnOnce() -> FfiResult<T>,
) -> usize {
    boundary::value(0, || {
        // SAFETY: the caller promises it.
        let buffer = unsafe { buffer.zeroed(capacity, "buffer") }?;
        Ok(print(buffer, text()?))
    })
}

/// Writes as much of `text` as fits, in whole characters, and a terminator. Counts the bytes of all of it.
pub(super) fn print(buffer: &mut [u8], text: impl Display) -> usize {
    struct Printer<'a> {
        room: &'a mut [u8],
        used: usize,
        total: usize,
    }
    impl Write for Printer<'_> {
        fn write_str(&mut self, part: &str) -> fmt::Result {
            let room = if self.used == self.total { self.room.len() - self.used } else { 0 };
            let fits = &part.as_bytes()[..part.floor_char_boundary(room)];
            self.room[self.used..][..fits.len()].copy_from_slice(fits);
            (self.used, self.total) = (self.used + fits.len(), self.total + part.len());
            Ok(())
        }
    }
    let room = buffer.len().saturating_sub(1);
    let mut printer = Printer { room: &mut buffer[..room], used: 0, total: 0 };
    let _ = write!(printer, "{text}");
    let Printer { used, total, .. } = printer;
    if let Some(terminator) = buffer.get_mut(used) {
        *terminator = 0;
    }
    total
}
