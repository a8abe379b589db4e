//! ID3v2 tags, which taggers put before a file of any format.

pub(super) const HEADER_LEN: usize = 10;

/// The length of the tag that `head` starts with.
pub(super) fn tag_len(head: &[u8]) -> Option<u64> {
    const HAS_FOOTER: u8 = 0x10;
    let [b'I', b'D', b'3', 2..=4, _, flags, size @ ..] = head.first_chunk::<HEADER_LEN>()? else { return None };
    let size = size.iter().fold(0, |size, byte| size << 7 | u64::from(byte & 0x7F));
    Some(size + HEADER_LEN as u64 * if flags & HAS_FOOTER == 0 { 1 } else { 2 })
}
