//! The game has the x87 unit round towards zero, and its simulation depends on that. Rust, and the C library's
//! mathematics that the decoders call, assume the default mode.

use std::arch::asm;

/// Windows' own: round to nearest, 53 bits, no exceptions.
const DEFAULT_CONTROL_WORD: u16 = 0x027F;

/// While it lives, this thread's x87 unit is in the default mode.
pub struct DefaultFpu {
    games_control_word: u16,
}

impl DefaultFpu {
    pub fn enter() -> Self {
        Self { games_control_word: swap_control_word(DEFAULT_CONTROL_WORD) }
    }
}

impl Drop for DefaultFpu {
    fn drop(&mut self) {
        swap_control_word(self.games_control_word);
    }
}

fn swap_control_word(new: u16) -> u16 {
    let mut old = 0;
    // SAFETY: it touches only these two words, and the code outside the guard does its arithmetic in SSE registers.
    unsafe { asm!("fnstcw [{}]", "fldcw [{}]", in(reg) &mut old, in(reg) &new, options(nostack)) };
    old
}
