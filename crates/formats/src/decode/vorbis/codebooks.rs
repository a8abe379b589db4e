//! The codebooks in a Vorbis header. Their layout is in section 3.2.1 of the Vorbis I specification.

use std::io;

use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

use crate::decode::malformed;
use crate::error::{ErrorKind, Result};

const LIMIT_MIB: u64 = 32;
/// The identification header, and the signature of the setup header.
const CODEBOOKS_START: usize = 30 + 7;
/// The approximate size of a codeword in the decoder's tables.
const ENTRY_LEN: u64 = 16;

/// Returns the approximate size of the decoder's tables, or an error if it exceeds the limit. Symphonia limits each
/// codebook, but not their sum: a few kilobytes of header could make it allocate 4 GiB.
pub(super) fn table_bytes(headers: &[u8]) -> Result<u64> {
    copy(headers, Lattices::Keep).map(|(_, bytes)| bytes)
}

/// Returns a copy of `headers` with each lattice expanded into a list of vectors. The headers must have passed
/// [`table_bytes`].
///
/// Symphonia computes a lattice's size with a floating-point root. Tiberian Sun sets the x87 unit to round towards
/// zero. The fourth root of 81 is then less than 3, and a valid file is misread.
pub(super) fn without_lattices(headers: &[u8]) -> Result<Vec<u8>> {
    copy(headers, Lattices::WriteOut).map(|(copy, _)| copy)
}

#[derive(Clone, Copy, PartialEq)]
enum Lattices {
    Keep,
    WriteOut,
}

/// Reads bits, and writes a copy.
struct Copier<'a> {
    bits: BitReaderRtl<'a>,
    copy: Vec<u8>,
    /// The bits at the end of the copy that are not yet used.
    spare: u32,
}

impl Copier<'_> {
    fn pass(&mut self, width: u32) -> io::Result<u64> {
        let value = self.bits.read_bits_leq32(width)?;
        self.write(value, width);
        Ok(value.into())
    }

    fn write(&mut self, value: u32, width: u32) {
        let used = (8 - self.spare) % 8;
        let last = if used > 0 { self.copy.pop().unwrap_or(0) } else { 0 };
        let bits = u64::from(last) | u64::from(value) << used;
        self.copy.extend(&bits.to_le_bytes()[..(used + width).div_ceil(8) as usize]);
        self.spare = (used + width).next_multiple_of(8) - (used + width);
    }
}

fn copy(headers: &[u8], lattices: Lattices) -> Result<(Vec<u8>, u64)> {
    let (start, rest) = headers.split_at(CODEBOOKS_START.min(headers.len()));
    let mut copier = Copier { bits: BitReaderRtl::new(rest), copy: start.to_vec(), spare: 0 };
    let damaged = |_| malformed("the Vorbis header is damaged");
    let mut total = 0;
    for _ in 0..=copier.pass(8).map_err(damaged)? {
        total += copy_codebook(&mut copier, lattices).map_err(damaged)?;
        if total > LIMIT_MIB << 20 {
            let reason = format!("the Vorbis header asks for tables over the limit of {LIMIT_MIB} MiB");
            return Err(ErrorKind::TooLarge.because(reason));
        }
    }
    while copier.pass(1).is_ok() {}
    Ok((copier.copy, total))
}

/// Returns the bytes that the codebook takes once unpacked.
fn copy_codebook(copier: &mut Copier, lattices: Lattices) -> io::Result<u64> {
    const NO_VECTORS: u32 = 0;
    const LATTICE: u32 = 1;
    const LIST: u32 = 2;
    let mut read = |width| copier.pass(width);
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
    let lookup = copier.bits.read_bits_leq32(4)?;
    let is_written_out = lookup == LATTICE && lattices == Lattices::WriteOut;
    copier.write(if is_written_out { LIST } else { lookup }, 4);
    let count = match lookup {
        NO_VECTORS => return Ok(entries * ENTRY_LEN),
        LATTICE if dimensions > 0 => (1..).take_while(fits).count() as u64,
        LIST => entries * dimensions,
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    let (_minimum, _step) = (copier.pass(32)?, copier.pass(32)?);
    let (width, _is_cumulative) = (copier.pass(4)? as u32 + 1, copier.pass(1)?);
    if is_written_out {
        let values = (0..count).map(|_| copier.bits.read_bits_leq32(width)).collect::<io::Result<Vec<_>>>()?;
        // The digits of an entry's number, in the base `count`, pick its values.
        for mut entry in 0..entries as usize {
            for _ in 0..dimensions {
                copier.write(values[entry % values.len()], width);
                entry /= values.len();
            }
        }
    } else {
        (0..count).try_for_each(|_| copier.pass(width).map(drop))?;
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
        packed([(count - 1, 8)].into_iter().chain((0..count).flat_map(|_| shape.into_iter().chain(lookup))))
    }

    /// Headers whose codebooks are these fields, each a value and its width.
    fn packed(fields: impl Iterator<Item = (u64, u32)>) -> Vec<u8> {
        let bits: Vec<_> =
            fields.flat_map(|(value, width)| (0..width).map(move |at| (value >> at & 1) as u8)).collect();
        let bytes = bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit));
        [0; CODEBOOKS_START].into_iter().chain(bytes).collect()
    }

    #[test]
    fn a_lattice_is_written_out_and_all_else_is_kept() {
        let with = |lookup, values: &[u64]| {
            let shape = [(0, 8), (0x56_4342, 24), (2, 16), (4, 24), (1, 1), (1, 5), (4, 3)];
            let scale = [(lookup, 4), (0x1234_5678, 32), (0x9ABC_DEF0, 32), (3, 4), (0, 1)];
            packed(shape.into_iter().chain(scale).chain(values.iter().map(|&value| (value, 4))).chain([(0x2A5, 10)]))
        };
        assert_eq!(without_lattices(&with(1, &[5, 9])), Ok(with(2, &[5, 5, 9, 5, 5, 9, 9, 9])));
    }

    #[test]
    fn codebooks_are_limited_by_their_sum() {
        assert_eq!(table_bytes(&headers(1)), Ok(18 << 20));
        let error = table_bytes(&headers(2)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(error.to_string().contains("32 MiB"), "{error}");
    }
}
