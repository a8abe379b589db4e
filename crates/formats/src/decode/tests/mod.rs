mod aud;
mod ffmpeg;
mod streams;
mod untidy;
mod wav;

use super::{Channels, Decoder, Format, Sample};
use crate::error::ErrorKind;
use crate::testing::{assert_fails, game_data, reader};

/// Decodes a file that must give no warning.
#[track_caller]
fn clean(file: &[u8]) -> Sample {
    let (sample, warning) = Sample::decode(reader(file)).unwrap();
    assert_eq!(warning, None);
    sample
}

#[track_caller]
fn pcm(file: &[u8]) -> Vec<i16> {
    clean(file).pcm.into()
}

/// Decodes a file whose warning must have `words`.
#[track_caller]
fn warned(file: &[u8], words: &str) -> Vec<i16> {
    let (sample, warning) = Sample::decode(reader(file)).unwrap();
    assert!(warning.as_ref().is_some_and(|warning| warning.contains(words)), "{warning:?} lacks {words:?}");
    sample.pcm.into()
}

#[track_caller]
fn assert_refused(file: &[u8], words: &str) {
    assert_fails(Decoder::open(reader(file)), ErrorKind::Format, words);
}

fn bytes_of(pcm: &[i16]) -> Vec<u8> {
    pcm.iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

/// An ID3v2 tag that holds what looks like the start of an MP3 frame, as a cover picture may.
fn id3_tag() -> Vec<u8> {
    [&b"ID3\x03\0\0\0\0\x02\x2C"[..], &b"\xFF\xFB\x90\x00".repeat(75)].concat()
}

#[test]
fn what_is_not_audio_is_refused() {
    assert_refused(b"", "empty");
    for file in [&b"short"[..], b"[SoundList]\r\n1=BOOM\r\n", b"\xFF\xFE[\0S\0o\0u\0n\0d\0", b"RIFF\0\0\0\0AVI LIST"] {
        assert_refused(file, "not a WAV, Ogg Vorbis, FLAC, MP3 or AUD file");
    }
}

#[test]
fn a_format_that_was_left_out_names_its_feature() {
    let formats = [
        (b"OggS", "`vorbis`", cfg!(feature = "vorbis")),
        (b"fLaC", "`flac`", cfg!(feature = "flac")),
        (b"\xFF\xFB\x90\x00", "`mp3`", cfg!(feature = "mp3")),
    ];
    for (start, feature, is_built) in formats {
        assert_refused(start, if is_built { "cut short" } else { feature });
    }
}
