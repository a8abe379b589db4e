//! AUD codec 1: Westwood's 8-bit deltas.

const TWO_BIT_DELTAS: [i8; 4] = [-2, -1, 0, 1];
const FOUR_BIT_DELTAS: [i8; 16] = [-9, -8, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8];

/// Decodes one chunk into `len` unsigned samples. Returns `None` if a command runs past `len` or past `payload`.
pub(super) fn decode(mut payload: &[u8], len: usize) -> Option<Vec<u8>> {
    let mut samples = Vec::with_capacity(len);
    while samples.len() < len {
        let command = *payload.split_off_first()?;
        let count = usize::from(command & 0x3F) + 1;
        match command {
            0x00..0x40 => {
                let codes = payload.split_off(..count)?.iter().flat_map(|byte| [0, 2, 4, 6].map(|at| byte >> at & 3));
                codes.for_each(|code| step(&mut samples, TWO_BIT_DELTAS[usize::from(code)]));
            }
            0x40..0x80 => {
                let codes = payload.split_off(..count)?.iter().flat_map(|byte| [byte & 15, byte >> 4]);
                codes.for_each(|code| step(&mut samples, FOUR_BIT_DELTAS[usize::from(code)]));
            }
            0x80..0xA0 => samples.extend_from_slice(payload.split_off(..count)?),
            0xA0..0xC0 => step(&mut samples, (command << 3).cast_signed() >> 3),
            0xC0.. => (0..count).for_each(|_| step(&mut samples, 0)),
        }
    }
    (samples.len() == len).then_some(samples)
}

fn step(samples: &mut Vec<u8>, delta: i8) {
    samples.push(samples.last().unwrap_or(&128).saturating_add_signed(delta));
}
