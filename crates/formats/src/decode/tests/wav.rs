use super::*;

const PCM: [i16; 6] = [100, -200, 300, -400, 500, -600];

fn sized(id: &[u8; 4], size: u32, body: &[u8]) -> Vec<u8> {
    [id, &size.to_le_bytes(), body].concat()
}

fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    sized(id, body.len() as u32, body)
}

fn fmt(tag: u16, channels: u16, rate: u32, block_len: u16, bits: u16) -> Vec<u8> {
    let fields = [tag, channels, rate as u16, (rate >> 16) as u16, 0, 0, block_len, bits];
    chunk(b"fmt ", fields.map(u16::to_le_bytes).as_flattened())
}

fn mono() -> Vec<u8> {
    fmt(1, 1, 8000, 2, 16)
}

fn data() -> Vec<u8> {
    chunk(b"data", &bytes_of(&PCM))
}

fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// Mono PCM, with a byte rate that agrees with `block_len`.
pub fn with_format(rate: u32, block_len: u16, bits: u16, data: &[u8]) -> Vec<u8> {
    let mut format = fmt(1, 1, rate, block_len, bits);
    format[16..20].copy_from_slice(&(rate * u32::from(block_len)).to_le_bytes());
    riff(&[format, chunk(b"data", data)])
}

pub fn wav(pcm: &[i16]) -> Vec<u8> {
    riff(&[mono(), chunk(b"data", &bytes_of(pcm))])
}

#[test]
fn extra_chunks_may_stand_anywhere() {
    let (list, fact) = (chunk(b"LIST", b"INFOnonsense"), chunk(b"fact", &[2, 0, 0, 0]));
    assert_eq!(pcm(&riff(&[chunk(b"JUNK", &[0; 28]), mono(), list.clone(), fact, data(), list])), PCM);
    assert_eq!(pcm(&riff(&[data(), mono()])), PCM);
}

#[test]
fn a_chunk_of_odd_size_may_have_any_pad_byte_or_none() {
    for pad in [&b"\0"[..], b"d", b""] {
        assert_eq!(pcm(&riff(&[mono(), chunk(b"bext", b"odd"), pad.to_vec(), data()])), PCM, "{pad:?}");
    }
    assert_eq!(pcm(&riff(&[mono(), chunk(b"bext", b"odd"), b" ".to_vec(), chunk(b"JUNK", b""), data()])), PCM);
}

#[test]
fn a_size_that_counts_the_headers_or_an_unwritten_pad_byte_is_no_damage() {
    for size in [12 + 44, 12 + 36] {
        assert_eq!(pcm(&riff(&[mono(), sized(b"data", size, &bytes_of(&PCM))])), PCM);
    }
    assert_eq!(pcm(&riff(&[fmt(1, 1, 8000, 1, 8), sized(b"data", 4, &[128, 129, 127])])), [0, 256, -256]);
}

#[test]
fn floats_that_are_called_pcm_are_not_played_as_noise() {
    let floats = |scale: f32| chunk(b"data", PCM.map(|value| (f32::from(value) * scale).to_le_bytes()).as_flattened());
    let marked = chunk(b"fmt ", &[&fmt(1, 1, 8000, 4, 32)[8..], &[2, 0, 1, 0]].concat());
    assert_refused(&riff(&[marked, floats(1.0)]), "32 bits in 4 bytes");
    assert_refused(&riff(&[fmt(1, 1, 8000, 4, 24), floats(256.0)]), "24 bits in 4 bytes");
}

#[test]
fn an_extensible_file_with_spare_bits_plays_only_if_they_are_the_low_ones() {
    let file = |valid_bits: u8, samples: [i32; 3]| {
        let extension = [22, 0, valid_bits, 0, 4, 0, 0, 0, 1, 0, 0, 0];
        let format = chunk(b"fmt ", &[&fmt(0xFFFE, 1, 8000, 4, 32)[8..], &extension].concat());
        riff(&[format, chunk(b"data", samples.map(i32::to_le_bytes).as_flattened())])
    };
    assert_eq!(pcm(&file(24, [0x0102_0300, -0x2_0000, 0])), [0x0102, -2, 0]);
    for valid_bits in [0, 16, 24, 32] {
        assert_eq!(pcm(&file(valid_bits, [0x0102_0304, -0x2_0000, 0])), [0x0102, -2, 0]);
        assert_eq!(pcm(&file(valid_bits, [0; 3])), [0; 3]);
    }
    assert_refused(&file(24, [-96, 23_052, 8_388_607]), "24 bits in 4 bytes");
    assert_refused(&file(24, [0xFF_FFA0, 23_052, 8_388_607]), "24 bits in 4 bytes");
}

#[test]
fn a_big_endian_file_may_have_its_encoding_in_either_half_of_a_word() {
    for encoding in [[0, 0, 0, 1], [0, 1, 0, 0]] {
        let format = b"fmt \0\0\0\x1C\xFF\xFE\0\x01\0\0\x1F\x40\0\0\x5D\xC0\0\x03\0\x18\0\x16\0\x18\0\0\0\x04";
        let file = [&b"RIFX\0\0\0\0WAVE"[..], format, &encoding, b"data\0\0\0\x06\x01\x02\0\xFF\xFE\0"].concat();
        assert_eq!(pcm(&file), [0x0102, -2]);
    }
}

#[test]
fn an_incomplete_last_frame_is_dropped() {
    assert_eq!(pcm(&riff(&[mono(), chunk(b"data", &bytes_of(&PCM)[..11])])), PCM[..5]);
}

#[test]
fn sizes_that_were_never_filled_in_mean_the_rest_of_the_file() {
    for size in [0, 0x7FFF_F000, 0x7FFF_FFFF, u32::MAX] {
        let body = [b"WAVE".to_vec(), mono(), sized(b"data", size, &bytes_of(&PCM))].concat();
        assert_eq!(pcm(&sized(b"RIFF", size, &body)), PCM);
        assert_eq!(pcm(&chunk(b"RIFF", &body)), PCM);
    }
}

#[test]
fn an_empty_data_chunk_does_not_play_the_chunk_after_it() {
    assert_refused(&riff(&[mono(), chunk(b"data", b""), chunk(b"LIST", b"INFO")]), "no audio");
}

#[test]
fn id3_tags_are_skipped() {
    assert_eq!(pcm(&[id3_tag(), id3_tag(), wav(&PCM), id3_tag()].concat()), PCM);
}

#[test]
fn a_file_cut_short_plays_its_whole_frames() {
    let file = wav(&PCM);
    assert_eq!(warned(&file[..file.len() - 3], "cut short"), PCM[..4]);
    (12..46).for_each(|len| assert!(Decoder::open(reader(&file[..len])).is_err(), "{len}"));
    assert_eq!(warned(&riff(&[mono(), sized(b"data", 1 << 30, &bytes_of(&PCM))]), "cut short"), PCM);
}

#[test]
fn a_stated_adpcm_length_counts_only_within_the_last_block() {
    // Blocks of 8 bytes have 9 frames, and the 6 bytes left over have 5.
    for (stated, frames) in [(20_u32, 20), (23, 23), (24, 23), (11, 23), (0, 23)] {
        let file = riff(&[fmt(0x11, 1, 8000, 8, 4), chunk(b"fact", &stated.to_le_bytes()), chunk(b"data", &[0; 22])]);
        assert_eq!(pcm(&file).len(), frames, "{stated}");
    }
}

#[test]
fn floats_beyond_full_scale_are_clipped() {
    let floats = [0.5, 2.0, -2.0, f32::INFINITY, f32::NAN].map(f32::to_le_bytes);
    let file = riff(&[fmt(3, 1, 8000, 4, 32), chunk(b"data", floats.as_flattened())]);
    assert_eq!(pcm(&file), [16384, 32767, -32768, 32767, 0]);
}

#[test]
fn formats_that_cannot_be_played_are_named() {
    let refused = |format, words| assert_refused(&riff(&[format, data()]), words);
    refused(fmt(1, 6, 8000, 12, 16), "6 channels");
    refused(fmt(1, 0, 8000, 2, 16), "0 channels");
    refused(fmt(1, 1, 0, 2, 16), "0 Hz");
    refused(fmt(1, 1, 384_001, 2, 16), "384001 Hz");
    refused(fmt(1, 1, 8000, 2, 0), "0 bits");
    refused(fmt(0x55, 1, 8000, 1, 0), "encoding 0x0055");
    refused(fmt(0x11, 1, 8000, 0, 4), "blocks of 0 bytes");
    refused(chunk(b"fmt ", &[1; 14]), "too short");
    refused(Vec::new(), "no `fmt` chunk");
    assert_eq!(clean(&riff(&[fmt(1, 1, 384_000, 2, 16), data()])).format.rate, 384_000);
}
