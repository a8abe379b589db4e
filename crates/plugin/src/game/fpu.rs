//! The game has the x87 unit round towards zero, and its simulation depends on that. Rust, and the C library's
//! mathematics that the decoders call, assume the default mode.

use std::arch::asm;
use std::sync::atomic::{AtomicU16, Ordering};

/// Windows' default: round to nearest, 53 bits, no exceptions.
const DEFAULT_CONTROL_WORD: u16 = 0x027F;

/// What the game had set when it last called the plug-in.
static GAMES_CONTROL_WORD: AtomicU16 = AtomicU16::new(DEFAULT_CONTROL_WORD);

/// Sets the mode of this thread's x87 unit, and restores the previous mode when it is dropped.
pub struct FpuMode {
    previous: u16,
}

impl FpuMode {
    /// For a call from the game into the plug-in.
    pub fn default_for_rust() -> Self {
        let previous = swap_control_word(DEFAULT_CONTROL_WORD);
        GAMES_CONTROL_WORD.store(previous, Ordering::Relaxed);
        Self { previous }
    }

    /// For a call from the plug-in back into the game.
    pub fn as_in_game() -> Self {
        Self { previous: swap_control_word(GAMES_CONTROL_WORD.load(Ordering::Relaxed)) }
    }
}

impl Drop for FpuMode {
    fn drop(&mut self) {
        swap_control_word(self.previous);
    }
}

fn swap_control_word(new: u16) -> u16 {
    let mut old = 0;
    // SAFETY: it touches only these two words, and the code around it does its arithmetic in SSE registers.
    unsafe { asm!("fnstcw [{}]", "fldcw [{}]", in(reg) &mut old, in(reg) &new, options(nostack)) };
    old
}
