//! Files as encoders, taggers and editors leave them. Each must give what its clean form gives, and no warning.

use super::ffmpeg::{compressed_formats, encode};
use super::*;

fn hint(file: &[u8]) -> Option<u64> {
    Decoder::open(reader(file)).unwrap().frames_hint()
}

/// Decodes a file that must give no warning, and whose length must not be told wrongly beforehand.
#[track_caller]
fn told(file: &[u8]) -> Vec<i16> {
    let sample = clean(file);
    let frames = (sample.pcm.len() / sample.format.channels.count()) as u64;
    assert_eq!(hint(file).unwrap_or(frames), frames);
    sample.pcm.into()
}

/// Bytes with no pattern, like those of a cover picture.
fn picture(len: u32) -> Vec<u8> {
    (0..len).map(|index| crc32fast::hash(&index.wrapping_mul(index).to_le_bytes()) as u8).collect()
}

#[test_support::needs(ffmpeg)]
#[test]
fn whatever_follows_a_compressed_file_changes_nothing() {
    let ape_tag = [&b"APETAGEX\xD0\x07\0\0"[..], &picture(100_000), b"APETAGEX\xD0\x07\0\0"].concat();
    for options in compressed_formats() {
        let file = encode(2, options);
        let whole = pcm(&file);
        for (number, tail) in [&ape_tag[..], &[0; 70_000], b"\r\n", b"LYRICSBEGIN", &id3_tag()].iter().enumerate() {
            assert!(told(&[&file, *tail].concat()) == whole, "{options}, tail {number}");
        }
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn padding_before_a_file_changes_nothing() {
    for options in compressed_formats().chain(["-f wav"]) {
        let file = encode(1, options);
        let empty_tag = |len| [&b"ID3\x03\0\0\0\0\x01\0"[..], &vec![0; len]].concat();
        let heads = [
            b"\r\n".to_vec(),
            b"x".to_vec(),
            vec![0; 50_000],
            [id3_tag(), vec![0; 5000]].concat(),
            [&b"APETAGEX\xD0\x07\0\0"[..], &picture(400_000)].concat(),
            [&empty_tag(128)[..], b"abc"].concat(),
        ];
        let too_short = (!options.contains("mp3")).then(|| empty_tag(127));
        for (number, head) in heads.into_iter().chain(too_short).enumerate() {
            assert!(told(&[&head[..], &file].concat()) == pcm(&file), "{options}, head {number}");
        }
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn joined_files_of_any_format_play_in_turn() {
    for options in compressed_formats().filter(|options| !options.contains("mp3")) {
        let (stereo, mono) = (encode(2, options), encode(1, &format!("{options} -af areverse")));
        let doubled: Vec<_> = pcm(&mono).iter().flat_map(|&sample| [sample; 2]).collect();
        let joined = [&stereo[..], &id3_tag(), &mono, &stereo].concat();
        assert!(pcm(&joined) == [pcm(&stereo), doubled, pcm(&stereo)].concat(), "{options}");
        let short = encode(1, &format!("{options} -t 0.1"));
        assert!(told(&short.repeat(2)) == pcm(&short).repeat(2), "{options}");
        assert!(warned(&[&mono[..], &stereo[..60]].concat(), "a second file follows") == pcm(&mono), "{options}");
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn a_joined_file_of_a_higher_rate_is_left_out_by_name() {
    for options in compressed_formats().filter(|options| !options.contains("mp3")) {
        let (low, high) = (encode(1, &format!("{options} -ar 22050")), encode(1, options));
        let heard = warned(&[&low[..], &high, &low].concat(), "a part at 44100 Hz is left out");
        assert!(heard == pcm(&low).repeat(2), "{options}");
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn compressed_audio_in_a_wav_that_says_pcm_is_decoded() {
    for options in compressed_formats().flat_map(|options| [options.into(), format!("{options} -id3v2_version 0")]) {
        let file = encode(2, &options);
        assert!(told(&wav::with_format(8000, 2, 16, &file)) == pcm(&file), "{options}");
    }
}

#[test]
fn pcm_that_only_starts_like_an_mp3_frame_is_pcm() {
    for len in [2, 100, 5000] {
        let samples = [vec![-1025, 0x90], vec![7; len]].concat();
        assert_eq!(told(&wav::wav(&samples)), samples);
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn a_format_that_is_not_known_is_not_played_as_an_uncompressed_aud() {
    assert_refused(&encode(1, "-f wv"), "not a WAV");
}

#[test_support::needs(ffmpeg)]
#[test]
fn every_sort_of_wav_gives_the_same() {
    let whole = pcm(&encode(2, "-f wav"));
    // ffmpeg counts the bytes that round its data up to eight.
    assert!(told(&encode(2, "-f w64")) == [&whole[..], &[0, 0]].concat());
    assert!(told(&[&encode(2, "-f wav -rf64 always")[..], b"LIST\x04\0\0\0INFO"].concat()) == whole);
    let rifx = b"RIFX\0\0\0\x28WAVEfmt \0\0\0\x10\0\x01\0\x01\0\0\x1F\x40\0\0\x3E\x80\0\x02\0\x10data\0\0\0\x04\x01\x02\xFF\xFE";
    assert_eq!((told(rifx), clean(rifx).format.rate), (vec![0x0102, -2], 8000));
}

#[test_support::needs(ffmpeg)]
#[test]
fn a_wav_sample_may_take_more_bytes_than_its_bits_need() {
    let file = |block_len, bits, data: &[u8]| wav::with_format(8000, block_len, bits, data);
    assert_eq!(told(&file(4, 24, b"\0\x11\x02\x01\0\x22\xFE\xFF")), [0x0102, -2]);
    assert_eq!(told(&file(4, 16, b"\0\0\x02\x01\0\0\xFE\xFF")), [0x0102, -2]);
    assert_eq!(told(&file(4, 16, &bytes_of(&[1, 2, 3, 4]))), [1, 2, 3, 4]);
    assert_refused(&file(4, 24, [0.1_f32, 0.3].map(f32::to_le_bytes).as_flattened()), "24 bits in 4 bytes");
    assert_refused(&file(4, 16, [300_i32, -300].map(i32::to_le_bytes).as_flattened()), "16 bits in 4 bytes");
    let (mut silent, byte_rate) = (file(4, 16, &[0; 16]), 28..32);
    assert_eq!(told(&silent).len(), 4);
    silent[byte_rate].copy_from_slice(&16_000_u32.to_le_bytes());
    assert_eq!(told(&silent).len(), 8);
}

#[test]
fn an_aud_files_length_is_known_wherever_it_is_cut() {
    for chunks in [3, 200] {
        let body = [vec![(&[0x12; 512][..], 2048); chunks], vec![(&[0x34; 100], 402)]].concat();
        let file = aud::chunked(2, 99, &body);
        assert_eq!(hint(&file), Some(chunks as u64 * 1024 + 200));
        assert_eq!(hint(&file[..file.len() - 1]), Some(chunks as u64 * 1024));
        assert_eq!(hint(&file[..file.len() - 200]), Some((chunks as u64 - 1) * 1024));
    }
    let uneven = [vec![(&[0x12; 500][..], 2000)], vec![(&[0x12; 512], 2048); 200]].concat();
    assert_eq!(told(&aud::chunked(2, 99, &uneven)).len(), 1000 + 200 * 1024);
}

#[test]
fn an_uncompressed_aud_is_not_taken_for_the_mp3_that_its_samples_resemble() {
    let frame = [&b"\xFF\xFB\x14\xC0"[..], &[0; 92]].concat();
    assert_eq!(told(&aud::raw(2, 0, 0, &frame.repeat(5))).len(), 5 * 48);
}

#[cfg(feature = "flac")]
mod flac {
    use symphonia::core::checksum::{Crc8Ccitt, Crc16Ansi};
    use symphonia::core::io::Monitor;

    use super::*;

    /// Metadata that states nothing.
    fn start() -> Vec<u8> {
        [&b"fLaC\x80\0\0\x22"[..], &[0; 34]].concat()
    }

    /// `sizes` has the codes for the block and the rate, and `layout` those for the channels and the bits.
    fn header(sizes: u8, layout: u8, number: u8) -> Vec<u8> {
        let (bytes, mut checksum) = ([0xFF, 0xF8, sizes, layout, number], Crc8Ccitt::new(0));
        checksum.process_buf_bytes(&bytes);
        [&bytes[..], &[checksum.crc()]].concat()
    }

    fn frame(header: &[u8], subframes: &[u8]) -> Vec<u8> {
        let (bytes, mut checksum) = ([header, subframes].concat(), Crc16Ansi::new(0));
        checksum.process_buf_bytes(&bytes);
        [&bytes[..], &checksum.crc().to_be_bytes()].concat()
    }

    #[test]
    fn audio_may_look_like_a_header_in_every_period() {
        const VERBATIM: u8 = 2;
        // 4,096 frames of 16-bit mono.
        let audio = [header(0x14, 0x12, 7), vec![9; 58]].concat().repeat(128);
        let frames = (0..100).map(|number| frame(&header(0xC9, 0x08, number), &[&[VERBATIM], &audio[..]].concat()));
        let mut file = [start(), frames.flatten().collect()].concat();
        let block: Vec<_> = audio.as_chunks().0.iter().map(|&bytes| i16::from_be_bytes(bytes)).collect();
        assert!(told(&file) == block.repeat(100));
        file[20_000] ^= 1;
        assert!(warned(&file, "damaged") == block.repeat(99));
    }

    #[test]
    fn a_joined_file_is_found_wherever_a_read_ends() {
        // 192 frames of one value.
        let file = [start(), frame(&header(0x19, 0x08, 0), &[0, 0, 7])].concat();
        for padding in (16 << 10) - 40..(16 << 10) + 10 {
            assert!(told(&[&file[..], &vec![0; padding], &file].concat()) == [7; 384], "{padding}");
        }
    }

    #[test]
    fn frames_with_no_header_are_refused_by_name() {
        assert_refused(&frame(&header(0x19, 0x08, 0), &[0, 0, 7]).repeat(3), "FLAC with no header");
    }

    #[test]
    fn stereo_of_32_bits_is_refused_by_name() {
        assert_refused(&[start(), frame(&header(0xC9, 0xAE, 0), &[0; 11])].concat(), "save it with 16 or 24");
    }

    fn file() -> Vec<u8> {
        encode(2, "-f flac -frame_size 1000")
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn no_figure_in_the_header_is_believed() {
        let (file, whole) = (file(), pcm(&encode(2, "-f wav")));
        let [least_block, both_blocks, frame_sizes, format, length] = [8..10, 8..12, 12..18, 18..22, 22..26];
        let fills =
            [(least_block, 0), (both_blocks, 1), (frame_sizes, 1), (format, 0), (length.clone(), 0xFF), (length, 0)];
        for (field, byte) in fills {
            let mut file = file.clone();
            file[field.clone()].fill(byte);
            assert!(told(&file) == whole, "{field:?}");
        }
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn metadata_that_is_never_used_may_be_nonsense() {
        let file = file();
        for kind in [0, 2, 3, 4, 5, 6] {
            let spoilt = [&file[..42], &[kind, 0, 0, 50], &[0xEE; 50], &file[42..]].concat();
            assert!(told(&spoilt) == pcm(&file), "{kind}");
        }
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_clip_from_the_middle_of_a_song_plays_what_it_has() {
        let file = file();
        let frame = |number| frame_start(&file, number);
        for stray in [&[][..], b"\xFF\xF8\x7C\x02\x00\x11\x22\x33\x44\x55"] {
            let clip = [&file[..frame(0)], stray, &file[frame(5) - stray.len()..frame(9)]].concat();
            assert!(told(&clip) == pcm(&file)[10_000..18_000]);
        }
    }

    /// Each frame starts with the same three bytes, and has its number in the fifth.
    fn frame_start(file: &[u8], number: u8) -> usize {
        let first = &file[file.windows(2).position(|bytes| bytes == b"\xFF\xF8").unwrap()..][..3];
        file.windows(5).position(|bytes| bytes.starts_with(first) && bytes[4] == number).unwrap()
    }

    /// As `ffmpeg -f concat -c copy` leaves them.
    #[test_support::needs(ffmpeg)]
    #[test]
    fn frames_may_be_joined_with_no_header_between() {
        let (file, mono) = (file(), encode(1, "-f flac -frame_size 2000"));
        let (frames, whole) = (&file[frame_start(&file, 0)..], pcm(&encode(2, "-f wav")));
        for copies in 1..4 {
            assert!(told(&[file.clone(), frames.repeat(copies)].concat()) == whole.repeat(1 + copies), "{copies}");
        }
        let doubled = pcm(&encode(1, "-f wav")).into_iter().flat_map(|sample| [sample; 2]).collect();
        assert!(told(&[&file, &mono[frame_start(&mono, 0)..]].concat()) == [whole, doubled].concat());
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn damage_costs_only_its_frame_whatever_follows() {
        let (file, whole) = (file(), pcm(&encode(2, "-f wav")));
        for at in [1, 200].map(|offset| frame_start(&file, 5) + offset) {
            let spoilt = [&file[..at], &[!file[at]], &file[at + 1..], b"TAG", &[b' '; 125], &file].concat();
            assert!(warned(&spoilt, "damaged") == [&whole[..10_000], &whole[12_000..], &whole].concat(), "{at}");
        }
        let cut = [&file[..frame_start(&file, 5) + 200], &file].concat();
        assert!(warned(&cut, "cut short") == [&whole[..10_000], &whole].concat());
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_long_files_length_is_known_at_any_rate_and_block_size() {
        for options in ["-frame_size 192", "-ar 11025", "-ar 12000", "-ar 100010 -frame_size 4000"] {
            let [file, wav] = ["flac", "wav"].map(|kind| encode(2, &format!("-f {kind} -af aloop=9:30011 {options}")));
            assert_eq!((hint(&file), clean(&file).format), (hint(&wav), clean(&wav).format), "{options}");
            assert!(told(&file) == pcm(&wav), "{options}");
        }
    }
}

#[cfg(feature = "vorbis")]
mod vorbis {
    use symphonia::core::checksum::Crc32;
    use symphonia::core::io::Monitor;

    use super::*;
    use crate::decode::DecoderPool;
    use crate::decode::tests::ffmpeg::FRAMES;

    fn file(page_microseconds: u32) -> Vec<u8> {
        encode(2, &format!("-f ogg -c:a libvorbis -metadata title=Thunder -page_duration {page_microseconds}"))
    }

    /// Passes each page to `change` with its number, and mends its checksum.
    fn changed(file: &[u8], change: impl Fn(usize, &mut [u8])) -> Vec<u8> {
        let (mut file, mut start) = (file.to_vec(), 0);
        for number in 0.. {
            let Some(&segments) = file.get(start + 26) else { break };
            let lens = &file[start + 27..][..segments.into()];
            let len = 27 + lens.len() + lens.iter().copied().map(usize::from).sum::<usize>();
            let page = &mut file[start..start + len];
            change(number, page);
            page[22..26].fill(0);
            let mut checksum = Crc32::new(0);
            checksum.process_buf_bytes(page);
            page[22..26].copy_from_slice(&checksum.crc().to_le_bytes());
            start += len;
        }
        file
    }

    /// Gives each page of audio the position that `new` makes of its number, its old one and whether it is the last.
    fn moved(file: &[u8], new: impl Fn(usize, i64, bool) -> i64) -> Vec<u8> {
        changed(file, |number, page| {
            let (old, is_last) = (i64::from_le_bytes(page[6..14].try_into().unwrap()), page[5] & 4 != 0);
            page[6..14].copy_from_slice(&if old > 0 { new(number, old, is_last) } else { old }.to_le_bytes());
        })
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_file_gives_the_same_whatever_its_pool_has_been_used_for() {
        let options = ["", "-af areverse", "-q:a 9", "-ac 1", "-ar 22050", "-q:a 0"];
        let files = options.map(|options| encode(2, &format!("-f ogg -c:a libvorbis {options}")));
        let pool = DecoderPool::default();
        for file in files.iter().chain(files.iter().rev()) {
            Decoder::open_in(&pool, reader(file)).unwrap();
            let (mut decoder, mut heard) = (Decoder::open_in(&pool, reader(file)).unwrap(), Vec::<i16>::new());
            while let packet @ [_, ..] = decoder.read().unwrap() {
                heard.extend(packet);
            }
            assert!(heard == pcm(file));
        }
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn pages_need_no_position() {
        let file = file(50_000);
        for none in [-1, 0] {
            for every in [1, 2, 3] {
                let spoilt =
                    moved(&file, |number, old, is_last| if number % every == 0 && !is_last { none } else { old });
                assert!(told(&spoilt) == pcm(&file), "{none} in every {every}");
            }
        }
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn positions_may_start_late_or_jump() {
        let file = file(50_000);
        for first in [0, 5] {
            let spoilt = moved(&file, |number, old, _| old + if number >= first { 100_000_000 } else { 0 });
            assert!(told(&spoilt) == pcm(&file), "{first}");
        }
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_first_position_that_is_a_little_low_trims_the_start() {
        let file = file(100_000);
        for trim in [1, 128, 1000] {
            let trimmed = moved(&file, |_, old, _| old - trim);
            assert!(told(&trimmed) == pcm(&file)[2 * trim as usize..], "{trim}");
        }
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_jump_in_the_middle_does_not_make_a_sample_too_long() {
        let file = encode(2, "-f ogg -c:a libvorbis -q:a 10 -af aloop=19:30011");
        assert!(pcm(&moved(&file, |number, old, _| old + if number > 5 { 2_000_000 } else { 0 })) == pcm(&file));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_last_position_that_is_far_out_costs_only_the_trimming_of_the_padding() {
        let (paged, one_page) = (file(50_000), file(9_000_000));
        for (file, position) in [(&paged, 1), (&paged, i64::MAX), (&one_page, 1000), (&one_page, 100_000_000)] {
            let spoilt = told(&moved(file, |_, old, is_last| if is_last { position } else { old }));
            assert!(spoilt.starts_with(&pcm(file)) && spoilt.len() <= 2 * (FRAMES + 1024), "{position}");
        }
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn positions_that_are_all_too_low_cut_nothing() {
        let file = file(250_000);
        let spoilt = [moved(&file, |_, old, _| old / 2), moved(&file, |_, _, _| 1)];
        assert!(spoilt.iter().all(|spoilt| pcm(spoilt).starts_with(&pcm(&file))));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn the_pages_of_audio_may_be_numbered_from_anywhere() {
        let file = file(50_000);
        assert!(told(&changed(&file, |number, page| page[19] = u8::from(number >= 2))) == pcm(&file));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn the_comment_may_be_nonsense_and_the_last_page_unmarked() {
        let file = file(50_000);
        let spoilt = changed(&file, |_, page| {
            if let Some(comment) = page.windows(7).position(|bytes| bytes == b"\x03vorbis") {
                page[comment + 7..][..20].fill(0xEE);
            }
            page[5] &= !4;
        });
        assert!(told(&spoilt).starts_with(&pcm(&file)));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_long_files_length_is_known() {
        let file = encode(2, "-f ogg -c:a libvorbis -q:a 10 -af aloop=19:30011");
        assert!(file.len() > 128 << 10);
        assert_eq!((hint(&file), pcm(&file).len()), (Some(20 * FRAMES as u64), 40 * FRAMES));
    }
}

#[cfg(feature = "mp3")]
mod mp3 {
    use super::*;
    use crate::decode::tests::ffmpeg::{FRAMES, reference};

    const BARE: &str = "-f mp3 -write_xing 0 -id3v2_version 0";

    #[test_support::needs(ffmpeg)]
    #[test]
    fn joined_files_play_as_each_would() {
        let (first, second) = (encode(2, "-f mp3"), encode(2, "-f mp3 -q:a 5 -af areverse"));
        let joined = [&first[..], b"TAG", &[b' '; 125], &id3_tag(), &second].concat();
        assert!(told(&joined) == [pcm(&first), pcm(&second)].concat());
        let bare = encode(2, BARE);
        assert_eq!(told(&[&first[..], &bare].concat()).len(), 2 * FRAMES + pcm(&bare).len());
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn stray_bytes_may_come_first() {
        let file = encode(2, "-f mp3 -id3v2_version 0");
        assert!(told(&[picture(20_000), file.clone()].concat()) == pcm(&file));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_file_may_start_and_end_within_a_frame() {
        // At this rate every frame has 192 bytes.
        let file = encode(1, &format!("{BARE} -ar 48000 -b:a 64k"));
        let (whole, cut) = (pcm(&file), told(&file[1000..file.len() - 50]));
        assert_eq!(cut.len(), whole.len() - 7 * 1152);
        assert!(whole[..whole.len() - 1152].ends_with(&cut[5 * 1152..]));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_clip_may_keep_the_header_of_its_song() {
        let file = encode(1, "-f mp3 -ar 48000 -b:a 64k");
        let clip = told(&file[..file.len() - 10 * 192]);
        assert!(clip.len() > FRAMES / 2 && pcm(&file).starts_with(&clip));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn mono_and_stereo_frames_in_either_order_play_as_stereo() {
        let (mono, stereo) = (encode(1, BARE), encode(2, BARE));
        let doubled: Vec<_> = pcm(&mono).iter().flat_map(|&sample| [sample; 2]).collect();
        assert!(told(&[&mono[..], &stereo].concat()) == [doubled.clone(), pcm(&stereo)].concat());
        assert!(told(&[&stereo[..], &mono].concat()) == [pcm(&stereo), doubled].concat());
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_part_at_a_lower_rate_keeps_its_duration() {
        let (low, high) = (encode(1, &format!("{BARE} -ar 22050")), encode(1, BARE));
        let (joined, low) = (clean(&[&low[..], &high].concat()), pcm(&low));
        assert_eq!((joined.format.rate, joined.pcm.len()), (44_100, 2 * low.len() + pcm(&high).len()));
        assert!(joined.pcm[1..2 * low.len()].iter().step_by(2).eq(&low));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn every_version_of_mpeg_has_the_length_that_ffmpeg_gives_it() {
        for (channels, rate) in [(1, 8000), (2, 11_025), (1, 22_050), (2, 24_000), (2, 32_000)] {
            let file = encode(channels, &format!("-f mp3 -ar {rate}"));
            assert_eq!(hint(&file), Some((reference(&file).len() / channels) as u64), "{rate}");
            told(&file);
        }
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn a_wav_file_may_wrap_mp3() {
        assert!(told(&encode(2, "-f wav -c:a libmp3lame")) == pcm(&encode(2, BARE)));
    }

    #[test_support::needs(ffmpeg)]
    #[test]
    fn layer_2_is_refused_by_name() {
        assert_refused(&encode(2, "-f mp2"), "layer I or II");
    }
}

#[cfg(all(feature = "flac", feature = "mp3", feature = "vorbis"))]
#[test_support::needs(game_data)]
#[test]
fn files_made_after_other_players_bug_reports_have_their_lengths() {
    let lengths = [
        ("clip-of-a-long-song.flac", 4800..=4800),
        ("pages-with-no-position.ogg", 48_000..=48_000),
        ("late-start.ogg", 24_000..=25_000),
        ("joined.mp3", 48_000..=48_000),
        ("ape-tag.flac", 24_000..=24_000),
        ("least-block-0.flac", 4800..=4800),
        ("zeros-at-the-end.ogg", 48_000..=48_000),
        ("stray-bytes.mp3", 25_344..=25_344),
        ("cut-mid-frame.mp3", 24_192..=24_192),
        ("mono-then-stereo.mp3", 27_648..=27_648),
        ("24-bits-in-4-bytes.wav", 4800..=4800),
        // Its 8,448 bytes are 22 frames of 384, each with 1,152 frames of PCM.
        ("mp3-tagged-as-pcm.wav", 25_344..=25_344),
        ("rf64.wav", 24_000..=24_000),
        ("mp3-inside.wav", 25_344..=25_344),
    ];
    for (name, frames) in lengths {
        let file = std::fs::read(game_data().join("untidy").join(name)).unwrap();
        let found = told(&file).len() / clean(&file).format.channels.count();
        assert!(frames.contains(&found), "{name}: {found}");
    }
}
