//! What holds for every format: rewinding, limits, and readers that misbehave.

use std::sync::atomic::Ordering::Relaxed;

use super::ffmpeg::{compressed_formats, encode};
use super::*;
use crate::error::Result;
use crate::testing::{Fault, Faulty};

fn one_of_each() -> Vec<Vec<u8>> {
    let noise: Vec<_> = (0..20_000_u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    let chunks: Vec<_> = noise.chunks(500).map(|payload| (payload, 2000)).collect();
    let ours = [aud::raw(2, 0, 0, &noise), aud::chunked(2, 99, &chunks), wav::wav(&[7; 20_000])];
    let theirs = compressed_formats().chain(["-f wav -c:a adpcm_ms"]).map(|options| encode(2, options));
    ours.into_iter().chain(theirs).collect()
}

fn drain(decoder: &mut Decoder) -> Result<Vec<i16>> {
    let mut pcm = Vec::new();
    while let packet @ [_, ..] = decoder.read()? {
        pcm.extend_from_slice(packet);
    }
    Ok(pcm)
}

#[test_support::needs(ffmpeg)]
#[test]
fn every_pass_is_the_same_wherever_it_is_rewound() {
    for file in one_of_each() {
        let (whole, mut decoder) = (pcm(&file), Decoder::open(reader(&file)).unwrap());
        for packets in [0, 1, 3, 1000] {
            (0..packets).for_each(|_| _ = decoder.read().unwrap());
            decoder.rewind().unwrap();
            assert!(drain(&mut decoder).unwrap() == whole);
            assert_eq!(decoder.read(), Ok(&[][..]));
            decoder.rewind().unwrap();
        }
    }
}

#[test]
fn a_loop_warns_of_its_damage_once() {
    let mut decoder = Decoder::open(reader(&wav::wav(&[1, 2, 3])[..48])).unwrap();
    let mut pass = || {
        decoder.rewind().unwrap();
        assert_eq!(drain(&mut decoder).unwrap(), [1, 2]);
        decoder.take_warning().is_some()
    };
    assert_eq!([pass(), pass()], [true, false]);
}

#[test_support::needs(ffmpeg)]
#[test]
fn short_reads_change_nothing() {
    for file in one_of_each() {
        let (sample, warning) = Sample::decode(Faulty::reader(&file, Fault::Trickles).0).unwrap();
        assert!(*sample.pcm == pcm(&file) && warning.is_none());
    }
}

#[test_support::needs(ffmpeg)]
#[test]
fn any_failed_read_or_seek_is_an_io_error_and_never_damage() {
    for file in one_of_each() {
        let (sound, calls) = Faulty::reader(&file, Fault::FailsAt(usize::MAX));
        Sample::decode(sound).unwrap();
        for call in 0..calls.load(Relaxed) {
            let decode = |fault| Sample::decode(Faulty::reader(&file, fault).0);
            assert_fails(decode(Fault::FailsAt(call)), ErrorKind::Io, "the disk failed");
            assert_fails(decode(Fault::ShrinksAt(call)), ErrorKind::Io, "became shorter");
        }
    }
}

#[test]
fn a_panic_while_decoding_is_an_error_for_that_file() {
    let (file, calls) = Faulty::reader(&wav::wav(&[0; 100_000]), Fault::PanicsAt(25));
    let mut decoder = Decoder::open(file).unwrap();
    assert!(calls.load(Relaxed) < 25);
    assert_fails(drain(&mut decoder), ErrorKind::Format, "panic");
    assert_eq!(decoder.read(), Ok(&[][..]));
    assert_fails(Decoder::open(Faulty::reader(&wav::wav(&[0]), Fault::PanicsAt(3)).0), ErrorKind::Format, "panic");
}

#[test]
fn a_sample_may_have_8_mib_and_no_more() {
    const LIMIT: usize = 4 << 20;
    assert_eq!(pcm(&wav::wav(&vec![0; LIMIT])).len(), LIMIT);
    assert_fails(Sample::decode(reader(&wav::wav(&vec![0; LIMIT + 1]))), ErrorKind::TooLarge, "8 MiB");
}

#[test]
fn the_limit_holds_for_a_sample_that_hides_its_length_but_not_for_a_stream() {
    let file = aud::chunked(0, 1, &[(&[0xFF; 1000][..], 64_000); 100]);
    let mut decoder = Decoder::open(reader(&file)).unwrap();
    assert_eq!(decoder.frames_hint(), None);
    assert_eq!(drain(&mut decoder).unwrap().len(), 6_400_000);
    assert_fails(Sample::decode(reader(&file)), ErrorKind::TooLarge, "8 MiB");
}
