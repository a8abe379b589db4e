use super::*;
use crate::decode::{Channels, Decoder, Format};

const NIBBLES: [u8; 8] = [0x77, 0x77, 0x1F, 0x80, 0x3C, 0xA5, 0x09, 0xE2];
/// What the game's arithmetic makes of them, after a block's own first sample.
const DECODED: [i16; 17] = [0, 11, 41, 104, 240, -53, 73, 111, 77, -207, 60, 442, 187, 49, 91, 282, -170];

/// An index and its bag, from each sample's name, flags, block size and data.
pub fn bag(samples: &[(&str, u32, u32, &[u8])]) -> [Vec<u8>; 2] {
    let (mut index, mut data) = ([*b"GABA", [2, 0, 0, 0], [samples.len() as u8, 0, 0, 0]].concat(), Vec::new());
    for &(name, flags, block_len, bytes) in samples {
        index.extend(format!("{name}\0junkjunkjunkjunk").bytes().take(16));
        index.extend([data.len() as u32, bytes.len() as u32, 22_050, flags, block_len].map(u32::to_le_bytes).concat());
        data.extend(bytes);
    }
    [index, data]
}

fn added([index, data]: &[Vec<u8>; 2]) -> (Result<SourceId>, Sources, TempDir) {
    let (mut sources, folder) = sources_in(&[("Audio.IDX", index), ("audio.bag", data)]);
    (sources.add_archive(Path::new("AUDIO.BAG")), sources, folder)
}

/// The sample `x`, and its warnings.
fn read(pair: &[Vec<u8>; 2]) -> Result<(Sample, Vec<String>)> {
    let ((id, sources, _folder), mut warnings) = (added(pair), Vec::new());
    id?;
    Ok((sources.read_sample("X", &mut |warning| warnings.push(warning))?.0, warnings))
}

#[track_caller]
fn pcm(flags: u32, block_len: u32, data: &[u8]) -> (Channels, Vec<i16>) {
    let (sample, warnings) =
        read(&bag(&[("z", 6, 0, b"zz"), ("x", flags, block_len, data), ("a", 6, 0, b"aa")])).unwrap();
    assert_eq!((sample.format.rate, warnings), (22_050, vec![]));
    (sample.format.channels, sample.pcm.into())
}

#[test]
fn pcm_has_8_or_16_bits() {
    assert_eq!(pcm(6, 0, &[1, 0, 0xFE, 0xFF]), (Channels::Mono, vec![1, -2]));
    assert_eq!(pcm(7, 0, &[1, 0, 0xFE, 0xFF]), (Channels::Stereo, vec![1, -2]));
    assert_eq!(pcm(2, 0, &[0, 129]), (Channels::Mono, vec![-32768, 256]));
}

#[test]
fn adpcm_is_rounded_as_in_the_game_and_a_short_last_block_gives_its_whole_groups() {
    let data = [&[0; 4][..], &NIBBLES, &[100, 0, 0, 0], &NIBBLES[..7]].concat();
    let second = DECODED[..9].iter().map(|sample| sample + 100);
    assert_eq!(pcm(12, 12, &data).1, Vec::from_iter(DECODED.into_iter().chain(second)));
}

#[test]
fn stereo_adpcm_alternates_by_four_bytes() {
    let data = [&[0, 0, 0, 0, 5, 0, 0, 0][..], &NIBBLES[..4], &[0; 4], &NIBBLES[4..], &[0; 4], &[9; 4]].concat();
    assert_eq!(pcm(13, 1024, &data), (Channels::Stereo, DECODED.iter().flat_map(|&left| [left, 5]).collect()));
}

#[test]
fn an_index_of_version_1_has_shorter_entries() {
    let [index, data] = bag(&[("a", 6, 0, b"aa"), ("x", 6, 0, &[7, 0])]);
    let index = [&b"GABA\x01\0\0\0"[..], &index[8..44], &index[48..80]].concat();
    assert_eq!(*read(&[index, data]).unwrap().0.pcm, [7]);
}

#[test]
fn damage_costs_only_what_it_touches() {
    let [index, data] = bag(&[("a", 6, 0, b"aa"), ("x", 6, 0, &[1, 0, 2, 0])]);
    let (sample, warnings) = read(&[index.clone(), data[..4].to_vec()]).unwrap();
    assert!(*sample.pcm == [1] && warnings[0].contains("X.WAV in AUDIO.BAG: the file is cut short"), "{warnings:?}");
    assert_fails(read(&[index, vec![0]]), ErrorKind::Format, "the bag is cut short, or is not this index's");

    let (sample, warnings) = read(&bag(&[("x", 12, 4, &[1, 0, 88, 0, 2, 0, 89, 0])])).unwrap();
    assert!(*sample.pcm == [1] && warnings[0].contains("block is damaged"), "{warnings:?}");
    for block_len in [0, 3, 1 << 16] {
        assert_fails(read(&bag(&[("x", 12, block_len, &[0; 16])])), ErrorKind::Format, "block");
    }
}

#[test]
fn a_bad_or_missing_index_is_refused() {
    let [index, data] = bag(&[("x", 6, 0, b"xx")]);
    for len in 0..index.len() {
        let words = if len < 12 { "AUDIO.IDX: not the index" } else { "too short for its 1 samples" };
        assert_fails(added(&[index[..len].to_vec(), data.clone()]).0, ErrorKind::Format, words);
    }
    let (mut sources, _folder) = sources_in(&[("audio.bag", &data)]);
    assert_fails(sources.add_archive(Path::new("audio.bag")), ErrorKind::NotFound, "audio.idx is not beside it");
}

#[test]
fn a_bag_goes_by_the_name_of_either_file_and_is_read_again_by_a_rescan() {
    let [index, data] = bag(&[("x", 6, 0, &[1, 0])]);
    let (mut sources, folder) = (Sources::default(), folder(&[("Mod.IDX", &index), ("Mod.bag", &data)]));
    let id = sources.add_archive(&folder.path().join("mod.idx")).unwrap();
    assert_eq!(sources.add_archive(&folder.path().join("MOD.BAG")), Ok(id));
    assert_eq!((sources.find("mod.idx"), sources.find("mod.bag")), (Some(id), Some(id)));

    fs::write(folder.path().join("Mod.IDX"), &bag(&[("y", 6, 0, &[1, 0])])[0]).unwrap();
    sources.rescan();
    assert_eq!(
        ["x", "y", "a name longer than any in a bag"].map(|name| sources.provides(id, name)),
        [false, true, false]
    );
}

#[test_support::needs(game_data)]
#[test]
fn every_sample_of_a_mods_bag_decodes_to_the_length_of_its_blocks() {
    let mut sources = Sources::default();
    let id = sources.add_archive(&game_data().join("bag/audio01.bag")).unwrap();
    let index = fs::read(game_data().join("bag/audio01.idx")).unwrap();
    assert_eq!(sources.members(id, [""]).unwrap().len(), 86);
    for entry in index[12..].chunks(36) {
        let name = std::ffi::CStr::from_bytes_until_nul(entry).unwrap().to_str().unwrap();
        let [len, rate] = [20, 24].map(|at| u32::from_le_bytes(entry[at..at + 4].try_into().unwrap()));
        let frames = len / 512 * 1017 + (len % 512 / 4 * 8).saturating_sub(7);
        let (sample, _) = sources.read_sample(name, &mut |warning| panic!("{warning}")).unwrap();
        assert_eq!((sample.format, sample.pcm.len()), (Format::new(rate, 1).unwrap(), frames as usize), "{name}");
        let decoder = sources.first_decoded(name, &mut drop, |copy| Decoder::open(copy.reader)).unwrap();
        assert_eq!(decoder.frames_hint(), Some(frames.into()));
    }
}
