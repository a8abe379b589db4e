//! A limit on the tables that a Vorbis header asks for.
//!
//! Symphonia limits each codebook, but not their sum: a few kilobytes of header could have it allocate 4 GiB.

use std::io;

use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

use crate::decode::malformed;
use crate::error::{ErrorKind, Result};

const LIMIT_MIB: u64 = 32;
/// The identification header, and the signature of the setup header.
const CODEBOOKS_START: usize = 30 + 7;
/// About what a codeword takes in the decoder's tables.
const ENTRY_LEN: u64 = 16;

pub(super) fn check(headers: &[u8]) -> Result<()> {
    let mut bits = BitReaderRtl::new(headers.get(CODEBOOKS_START..).unwrap_or_default());
    let damaged = |_| malformed("the Vorbis header is damaged");
    let mut total = 0;
    for _ in 0..=bits.read_bits_leq32(8).map_err(damaged)? {
        total += skip_codebook(&mut bits).map_err(damaged)?;
        if total > LIMIT_MIB << 20 {
            let reason = format!("the Vorbis header asks for tables over the limit of {LIMIT_MIB} MiB");
            return Err(ErrorKind::TooLarge.because(reason));
        }
    }
    Ok(())
}

/// Returns the bytes that the codebook takes once unpacked. Its layout is in section 3.2.1 of the Vorbis I specification.
fn skip_codebook(bits: &mut BitReaderRtl) -> io::Result<u64> {
    let mut read = |width| bits.read_bits_leq32(width).map(u64::from);
    let (_sync, dimensions, entries) = (read(24)?, read(16)?, read(24)?);

    let is_ordered = read(1)? == 1;
    if is_ordered {
        read(5)?;
        let mut left = entries;
        while left > 0 {
            left = left.saturating_sub(read(left.ilog2() + 1)?);
        }
    } else {
        let is_sparse = read(1)? == 1;
        for _ in 0..entries {
            if !is_sparse || read(1)? == 1 {
                read(5)?;
            }
        }
    }

    let fits = |root: &u64| root.checked_pow(dimensions as u32).is_some_and(|power| power <= entries);
    let values = match read(4)? {
        0 => return Ok(entries * ENTRY_LEN),
        1 if dimensions > 0 => (1..).take_while(fits).count() as u64,
        2 => entries * dimensions,
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    let (_minimum, _step, width, _is_cumulative) = (read(32)?, read(32)?, read(4)? + 1, read(1)?);
    for _ in 0..values {
        read(width as u32)?;
    }
    Ok(entries * (ENTRY_LEN + dimensions * size_of::<f32>() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Headers with `count` codebooks of 131,072 entries in 32 dimensions: 18 MiB each.
    fn headers(count: u64) -> Vec<u8> {
        let shape = [(0x56_4342, 24), (32, 16), (1 << 17, 24), (1, 1), (16, 5), (1 << 17, 18)];
        let lookup = [(1, 4), (0, 32), (0, 32), (0, 4), (0, 1), (0, 1)];
        let fields = [(count - 1, 8)].into_iter().chain((0..count).flat_map(|_| shape.into_iter().chain(lookup)));
        let bits: Vec<_> =
            fields.flat_map(|(value, width)| (0..width).map(move |at| (value >> at & 1) as u8)).collect();
        let bytes = bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit));
        [0; CODEBOOKS_START].into_iter().chain(bytes).collect()
    }

    #[test]
    fn codebooks_are_limited_by_their_sum() {
        assert_eq!(check(&headers(1)), Ok(()));
        let error = check(&headers(2)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(error.to_string().contains("32 MiB"), "{error}");
    }
}
