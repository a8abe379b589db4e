//! A sample in any format.

#![no_main]

use crc::{Algorithm, CRC_32_CKSUM, Crc};
use ts_sound::{ErrorKind, PlayParams};
use ts_sound_fuzz::{let_symphonia_panic, listen, manager};

const OGG_CRC: Crc<u32> = Crc::<u32>::new(&Algorithm { xorout: 0, ..CRC_32_CKSUM });

libfuzzer_sys::fuzz_target!(init: let_symphonia_panic(), |data: &[u8]| {
    let mut file = data.to_vec();
    let mut pages = &mut file[..];
    while mend_ogg_page(&mut pages).is_some() {}

    let (mut manager, mut mixer) = manager();
    match manager.add_sample("CLICK", &file) {
        Ok(()) => {
            manager.play(manager.find("CLICK").unwrap(), PlayParams::default()).unwrap();
            listen(&mut manager, &mut mixer);
        }
        Err(error) => assert!(matches!(error.kind(), ErrorKind::Format | ErrorKind::TooLarge), "{error:?}"),
    }
});

/// Takes the first page off `pages` and mends its checksum, so that its changes reach the decoder.
fn mend_ogg_page(pages: &mut &mut [u8]) -> Option<()> {
    let segments = usize::from(*pages.strip_prefix(b"OggS")?.get(22)?);
    let body_len: usize = pages.get(27..27 + segments)?.iter().map(|&len| usize::from(len)).sum();
    let page = pages.split_off_mut(..27 + segments + body_len)?;
    page[22..26].fill(0);
    let checksum = OGG_CRC.checksum(page);
    page[22..26].copy_from_slice(&checksum.to_le_bytes());
    Some(())
}
