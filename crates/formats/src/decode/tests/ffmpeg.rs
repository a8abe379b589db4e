//! Every format against ffmpeg, on files that ffmpeg makes.

use std::fs;
use std::process::Command;

use super::*;

/// Not a whole number of any codec's blocks.
pub const FRAMES: usize = 30_011;

/// Runs ffmpeg on `input`, with `before` and `after` its `-i`, and returns the file that it writes.
fn ffmpeg(before: &str, input: &[u8], after: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    let arguments = format!("-nostdin -v error {before} -i in {after} out");
    let run = Command::new("ffmpeg").args(arguments.split_whitespace()).current_dir(&folder).output();
    let run = run.expect("these tests need ffmpeg");
    assert!(run.status.success(), "ffmpeg {arguments}: {}", String::from_utf8_lossy(&run.stderr));
    fs::read(folder.path().join("out")).unwrap()
}

/// Rising tones, one for each channel, so that a shift or a swap shows.
fn tones(channels: usize) -> Vec<i16> {
    let tone = |frame: f64, channel: f64| (12_000.0 * (frame * (0.03 + 0.02 * channel + frame * 1e-6)).sin()) as i16;
    (0..FRAMES * channels).map(|index| tone((index / channels) as f64, (index % channels) as f64)).collect()
}

pub fn encode(channels: usize, options: &str) -> Vec<u8> {
    ffmpeg(&format!("-f s16le -ar 44100 -ac {channels}"), &bytes_of(&tones(channels)), options)
}

pub fn reference(file: &[u8]) -> Vec<i16> {
    let bytes = ffmpeg("", file, "-f s16le");
    bytes.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect()
}

#[track_caller]
fn assert_close(ours: &[i16], theirs: &[i16], tolerance: u16, what: &str) {
    assert_eq!(ours.len(), theirs.len(), "{what}");
    let error = ours.iter().zip(theirs).map(|(ours, theirs)| ours.abs_diff(*theirs)).max().unwrap();
    assert!(error <= tolerance, "{what}: off by {error}");
}

/// Holds mono and stereo to ffmpeg's decoding, and to the length that went into the encoder.
fn assert_matches(options: &str, tolerance: u16) {
    for channels in [Channels::Mono, Channels::Stereo] {
        let file = encode(channels.count(), options);
        let (sample, len) = (clean(&file), FRAMES * channels.count());
        assert_eq!(sample.format, Format { rate: 44_100, channels });
        assert_eq!(sample.pcm.len(), len, "{options}");
        // ffmpeg may lose the last short block of a Vorbis file.
        let theirs = reference(&file);
        let shared = theirs.len().clamp(len - 128 * channels.count(), len);
        assert_close(&sample.pcm[..shared], &theirs[..shared], tolerance, options);
        assert_eq!(Decoder::open(reader(&file)).unwrap().frames_hint(), Some(FRAMES as u64), "{options}");
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn wav_pcm_is_exact() {
    for codec in ["u8", "s16le", "s24le", "s32le", "f32le", "f64le", "alaw", "mulaw"] {
        assert_matches(&format!("-f wav -c:a pcm_{codec}"), 0);
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn wav_adpcm_is_exact() {
    for (codec, channels) in [("ima_wav", 1), ("ima_wav", 2), ("ms", 1), ("ms", 2)] {
        let file = encode(channels, &format!("-f wav -c:a adpcm_{codec}"));
        let theirs = reference(&file);
        assert_close(&pcm(&file), &theirs, 0, codec);
        let cut = warned(&file[..file.len() - 301], "cut short");
        assert!(cut.len() >= theirs.len() - 2 * 304 && theirs.starts_with(&cut), "{codec}");
    }
}

#[test_support::needs(game_data, ffmpeg)]
#[test]
fn a_mods_wav_files_are_exact() {
    let data = game_data();
    for name in ["button.wav", "iggidea.wav"] {
        let file = fs::read(data.join("wav").join(name)).unwrap();
        let theirs = reference(&file);
        assert_close(&pcm(&file), &theirs, 0, name);
    }
}

#[cfg(feature = "flac")]
#[test_support::needs(ffmpeg)]
#[test]
fn flac_is_exact() {
    assert_matches("-f flac", 0);
    assert_matches("-f flac -sample_fmt s32", 0);
}

#[cfg(feature = "vorbis")]
#[test_support::needs(ffmpeg)]
#[test]
fn vorbis_matches() {
    for quality in [-1, 4, 10] {
        assert_matches(&format!("-f ogg -c:a libvorbis -q:a {quality}"), 1);
    }
}

#[cfg(feature = "vorbis")]
#[test_support::needs(ffmpeg)]
#[test]
fn an_ogg_file_plays_only_vorbis() {
    let opus = encode(1, "-f ogg -c:a libopus");
    assert_refused(&opus, "another codec than Vorbis");
    let file = encode(1, "-f ogg -c:a libvorbis");
    assert_eq!(warned(&[&file[..], &opus].concat(), "left out: the Ogg file holds another codec"), pcm(&file));
}

#[cfg(feature = "mp3")]
#[test_support::needs(ffmpeg)]
#[test]
fn mp3_matches_with_its_padding_trimmed() {
    assert_matches("-f mp3 -b:a 128k", 1);
    assert_matches("-f mp3 -q:a 4", 1);
}

#[cfg(feature = "mp3")]
#[test_support::needs(ffmpeg)]
#[test]
fn an_mp3_that_states_no_length_plays_to_its_end() {
    // Loud and then silent, so that the first frames' bit rate would give too short a length.
    let options = "-f mp3 -q:a 2 -write_xing 0 -id3v2_version 0 -af apad=pad_len=60000";
    let file = encode(2, options);
    let theirs = reference(&file);
    assert_close(&pcm(&file), &theirs, 1, "bare");
    assert_close(&pcm(&[vec![0; 500], file].concat()), &theirs, 1, "after zeros");
}

#[cfg(feature = "mp3")]
#[test_support::needs(ffmpeg)]
#[test]
fn an_mp3_whose_length_was_never_filled_in_plays() {
    let mut file = encode(1, "-f mp3");
    let tag = file.windows(4).position(|bytes| bytes == b"Info").unwrap();
    file[tag + 8..tag + 12].fill(0);
    assert!(pcm(&file).len() >= FRAMES);
}

/// ffmpeg's options for each compressed format in this build.
pub fn compressed_formats() -> impl Iterator<Item = &'static str> {
    let formats = [
        ("-f flac", cfg!(feature = "flac")),
        ("-f mp3 -b:a 128k", cfg!(feature = "mp3")),
        ("-f ogg -c:a libvorbis -page_duration 50000", cfg!(feature = "vorbis")),
    ];
    formats.into_iter().filter_map(|(options, is_built)| is_built.then_some(options))
}

#[test_support::needs(ffmpeg)]
#[test]
fn tags_around_a_compressed_file_change_nothing() {
    for options in compressed_formats() {
        let file = encode(2, options);
        let tagged = [&id3_tag(), &file[..], b"TAG", &[b' '; 125]].concat();
        assert_close(&pcm(&tagged), &pcm(&file), 0, options);
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn a_compressed_file_cut_short_plays_what_it_has() {
    for options in compressed_formats() {
        let file = encode(2, options);
        let cut = warned(&file[..file.len() * 9 / 10], "cut short");
        assert!(cut.len() > FRAMES && pcm(&file).starts_with(&cut), "{options}");
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn a_compressed_file_plays_on_past_a_hole() {
    for options in compressed_formats() {
        let mut file = encode(1, options);
        let (whole, hole) = (pcm(&file), file.len() * 15 / 20..file.len() * 16 / 20);
        file[hole].fill(0);
        let holed = warned(&file, "damaged");
        assert!(holed.windows(500).any(|part| whole.ends_with(part)), "{options}");
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn surround_sound_is_refused_by_its_channel_count() {
    for options in compressed_formats().filter(|options| !options.contains("mp3")).chain(["-f wav"]) {
        let file = encode(6, options);
        assert_refused(&file, "6 channels");
    }
}
