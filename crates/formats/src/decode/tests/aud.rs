use super::*;

const STEREO: u8 = 1;
const WIDE: u8 = 2;
const NIBBLES: [u8; 8] = [0x77, 0x77, 0x1F, 0x80, 0x3C, 0xA5, 0x09, 0xE2];
const MONO: [i16; 16] = [11, 41, 104, 240, -53, 73, 111, 77, -207, 60, 442, 187, 49, 91, 282, -170];

pub fn raw(flags: u8, codec: u8, decoded_len: usize, body: &[u8]) -> Vec<u8> {
    let sizes = [body.len(), decoded_len].map(|size| (size as u32).to_le_bytes());
    [&22_050_u16.to_le_bytes(), sizes.as_flattened(), &[flags, codec], body].concat()
}

/// A file of chunks, each a payload and its decoded size.
pub fn chunked(flags: u8, codec: u8, chunks: &[(&[u8], usize)]) -> Vec<u8> {
    let chunk = |&(payload, decoded_len): &(&[u8], usize)| {
        let header = [payload.len() as u16, decoded_len as u16, 0xDEAF, 0].map(u16::to_le_bytes);
        [header.as_flattened(), payload].concat()
    };
    let body: Vec<_> = chunks.iter().flat_map(chunk).collect();
    raw(flags, codec, chunks.iter().map(|chunk| chunk.1).sum(), &body)
}

fn patched(mut file: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file
}

/// `NIBBLES` in two chunks, the second of which starts at byte 24.
fn two_chunks() -> Vec<u8> {
    chunked(WIDE, 99, &[(&NIBBLES[..4], 16), (&NIBBLES[4..], 16)])
}

fn widened(samples: &[i16]) -> Vec<i16> {
    samples.iter().map(|sample| (sample - 128) * 256).collect()
}

#[test]
fn ima_rounds_as_the_game_does_and_carries_over_chunks() {
    assert_eq!(pcm(&chunked(WIDE, 99, &[(&NIBBLES, 32)])), MONO);
    assert_eq!(pcm(&two_chunks()), MONO);
}

#[test]
fn stereo_ima_alternates_whole_bytes() {
    let sample = clean(&chunked(WIDE | STEREO, 99, &[(&NIBBLES, 32)]));
    assert_eq!(sample.format, Format { rate: 22_050, channels: Channels::Stereo });
    assert_eq!(*sample.pcm, [11, 11, 41, 41, -22, 45, 5, 42, -69, 80, 1, 55, -26, 77, -18, 22]);
}

#[test]
fn eight_bit_ima_keeps_the_high_byte() {
    let expected = [0, 0, 0, 0, -256, 0, 0, 0, -256, 0, 256, 0, 0, 0, 256, -256];
    assert_eq!(pcm(&chunked(0, 99, &[(&NIBBLES, 16)])), expected);
}

#[test]
fn ima_saturates() {
    let pcm = pcm(&chunked(WIDE, 99, &[(&[0x77; 16], 64), (&[0xFF; 4], 16)]));
    assert_eq!((pcm[31], pcm[39]), (i16::MAX, i16::MIN));
}

#[test]
fn a_last_chunk_may_announce_one_sample_more_or_fewer() {
    assert_eq!(pcm(&chunked(WIDE, 99, &[(&NIBBLES, 34)])), MONO);
    assert_eq!(pcm(&chunked(WIDE, 99, &[(&NIBBLES, 30)])), MONO[..15]);
}

#[test]
fn a_plain_chunk_leaves_the_ima_state_alone() {
    let file = chunked(WIDE, 99, &[(&NIBBLES[..4], 16), (&bytes_of(&[1000, -1000]), 4), (&NIBBLES[4..], 16)]);
    assert_eq!(pcm(&file), [&MONO[..8], &[1000, -1000], &MONO[8..]].concat());
}

#[test]
fn delta_commands_decode_and_restart_at_128_in_each_chunk() {
    let vectors: [(&[u8], &[i16]); _] = [
        (b"\x00\xE4\x40\xF0\xA5\xBD\x81\xFE\x10\xC2", &[126, 125, 125, 126, 117, 125, 130, 127, 254, 16, 16, 16, 16]),
        (b"\x80\xFE\x41\xFF\x00\xC1", &[254, 255, 255, 246, 237, 237, 237]),
        (b"\x80\xFE\xAF\xBF\xB0", &[254, 255, 254, 238]),
        (b"\xC1unused", &[128, 128]),
        (b"\x00\xFF", &[0, 255]),
    ];
    let file = chunked(0, 1, &vectors.map(|(payload, samples)| (payload, samples.len())));
    assert_eq!(pcm(&file), widened(&vectors.map(|vector| vector.1).concat()));
}

#[test]
fn a_delta_command_that_overruns_loses_its_chunk_and_ends_the_sound() {
    for bad in [(&b"\x85\x01"[..], 6), (b"\xC9", 5), (b"\xC1", 5)] {
        assert_eq!(warned(&chunked(0, 1, &[(b"\xC2", 3), bad, (b"\xC2", 3)]), "damaged"), [0; 3]);
    }
}

#[test]
fn the_decoded_size_binds_delta_but_not_ima() {
    let delta = chunked(0, 1, &[(b"\xFF", 64), (b"\xFF", 64)]);
    assert_eq!(pcm(&patched(delta.clone(), 6, &i32::MAX.to_le_bytes())).len(), 128);
    for size in [127, 0, -1_i32] {
        assert_eq!(warned(&patched(delta.clone(), 6, &size.to_le_bytes()), "decoded size").len(), 64);
    }
    for size in [2, 0, -1, i32::MAX] {
        assert_eq!(pcm(&patched(two_chunks(), 6, &size.to_le_bytes())), MONO);
    }
}

#[test]
fn uncompressed_files_drop_an_incomplete_last_frame() {
    assert_eq!(pcm(&raw(0, 0, 0, &[0, 128, 255])), [-32768, 0, 32512]);
    assert_eq!(pcm(&raw(WIDE | STEREO, 0, 0, &bytes_of(&[1, -2, 3, -4, 5]))), [1, -2, 3, -4]);
}

#[test]
fn rates_near_22050_play_at_22050() {
    for (stated, played) in [(1, 1), (20_000, 20_000), (20_001, 22_050), (23_999, 22_050), (24_000_u16, 24_000)] {
        assert_eq!(clean(&patched(two_chunks(), 0, &stated.to_le_bytes())).format.rate, played);
    }
}

#[test]
fn bad_headers_are_refused() {
    assert_refused(&patched(two_chunks(), 0, &[0, 0]), "0 Hz");
    assert_refused(&patched(two_chunks(), 2, &[0; 4]), "no audio");
    assert_refused(&patched(two_chunks(), 2, &[0xFF; 4]), "no audio");
    assert_refused(&patched(two_chunks(), 10, &[6]), "flags 0x06");
    assert_refused(&patched(two_chunks(), 11, &[33]), "codec 33");
    assert_refused(&patched(two_chunks(), 11, &[1]), "codec 1 has 8 bits");
    assert_refused(&chunked(WIDE, 99, &[(b"", 2)]), "no audio");
}

#[test]
fn a_file_cut_short_plays_its_whole_chunks() {
    let file = two_chunks();
    (12..24).for_each(|len| assert_refused(&file[..len], "cut short"));
    (24..file.len()).for_each(|len| assert_eq!(warned(&file[..len], "cut short"), MONO[..8]));
    assert_eq!(warned(&raw(WIDE, 0, 0, &bytes_of(&[1, 2, 3]))[..17], "cut short"), [1, 2]);
}

#[test]
fn a_bad_chunk_ends_the_sound() {
    assert_eq!(warned(&patched(two_chunks(), 28, b"x"), "mark"), MONO[..8]);
    assert_eq!(warned(&patched(two_chunks(), 26, &[0]), "decoded size 0"), MONO[..8]);
    assert_eq!(warned(&patched(two_chunks(), 26, &[15]), "decoded size 15"), MONO[..8]);
    assert_eq!(warned(&patched(two_chunks(), 24, &[5]), "past the size"), MONO[..8]);
}

#[test]
fn bytes_beyond_the_stated_size_are_ignored() {
    assert_eq!(pcm(&[two_chunks(), two_chunks()].concat()), MONO);
}

#[test]
fn chunks_may_be_larger_than_the_game_allows() {
    assert_eq!(pcm(&chunked(WIDE, 99, &[(&[0; 16_000], 64_000)])).len(), 32_000);
}

#[test_support::needs(game_data)]
#[test]
fn real_files_match_independent_decoders() {
    let data = game_data();
    let table = std::fs::read_to_string(data.join("pcm.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for line in table.lines().skip(1) {
        let [file, _, _, frames, crc] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let pcm = pcm(&std::fs::read(data.join(file)).unwrap());
        assert_eq!(
            format!("{} {:08x}", pcm.len(), crc32fast::hash(&bytes_of(&pcm))),
            format!("{frames} {crc}"),
            "{file}"
        );
    }
}
