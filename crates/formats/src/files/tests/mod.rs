mod bags;
mod games;
mod members;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use blowfish::Blowfish;
use blowfish::cipher::{BlockCipherEncrypt, KeyInit};
use tempfile::TempDir;

use super::sources::NESTING_LIMIT;
use super::{FileLayer, Opened, SourceId, SourceKind, Sources};
use crate::decode::Sample;
use crate::error::{ErrorKind, Result};
use crate::reader::FileReader;
use crate::testing::{Fault, Faulty, assert_fails, game_data, mix, mix_parts, reader};

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("Tibérian Sun ").tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn sources_in(files: &[(&str, &[u8])]) -> (Sources, TempDir) {
    let (mut sources, folder) = (Sources::default(), folder(files));
    sources.add_directory(folder.path()).unwrap();
    (sources, folder)
}

/// Sources with `archive` added as A.MIX.
fn sources_with(archive: &[u8]) -> (Sources, TempDir) {
    let (mut sources, folder) = sources_in(&[("a.mix", archive)]);
    add(&mut sources, "A.MIX");
    (sources, folder)
}

fn add(sources: &mut Sources, archive: &str) -> SourceId {
    sources.add_archive(Path::new(archive)).unwrap()
}

fn text_of(copy: Opened) -> String {
    io::read_to_string(copy.reader).unwrap()
}

/// What each copy of a file says, in search order.
fn texts(sources: &Sources, name: &str) -> Vec<String> {
    sources.copies(name).map(|copy| text_of(copy.unwrap())).collect()
}

struct Layer<F>(F);

impl<F: Fn(&str) -> io::Result<Option<Box<dyn FileReader>>> + Send + Sync> FileLayer for Layer<F> {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn FileReader>>> {
        self.0(name)
    }
}

fn layer(open: impl Fn(&str) -> io::Result<Option<Box<dyn FileReader>>> + Send + Sync + 'static) -> Arc<dyn FileLayer> {
    Arc::new(Layer(open))
}

fn hex(digits: &str) -> Vec<u8> {
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
}

mod folders {
    use super::*;

    #[test]
    fn names_are_found_in_any_letter_case() {
        let (sources, folder) = sources_in(&[("Boom.wav", b"boom"), ("übung.aud", b"drill")]);
        assert_eq!(texts(&sources, "BOOM.WAV"), ["boom"]);
        assert_eq!(texts(&sources, "ÜBUNG.AUD"), ["drill"]);
        let label = sources.copies("boom.WAV").next().unwrap().unwrap().label;
        assert_eq!(Path::new(&label), folder.path().join("Boom.wav"));
    }

    #[test]
    fn paths_are_found_in_any_letter_case() {
        let folder = folder(&[("Mod/Sounds/x", b"loose"), ("Mod/Expand01.mix", &mix(&[("x", b"packed")]))]);
        let mut sources = Sources::default();
        sources.add_archive(&folder.path().join("MOD/EXPAND01.MIX")).unwrap();
        sources.add_directory(&folder.path().join("mod/sounds")).unwrap();
        assert_eq!(texts(&sources, "x"), ["loose", "packed"]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn of_names_that_differ_only_in_case_the_upper_one_wins() {
        let (sources, _folder) = sources_in(&[("a.wav", b"lower"), ("A.WAV", b"upper"), ("A.wav", b"mixed")]);
        assert_eq!(texts(&sources, "a.wav"), ["upper"]);
    }

    #[test]
    fn a_missing_folder_or_a_file_is_refused() {
        let (mut sources, folder) = sources_in(&[("file", b"")]);
        assert_fails(sources.add_directory(&folder.path().join("nowhere")), ErrorKind::Io, "nowhere");
        assert_fails(sources.add_directory(&folder.path().join("file")), ErrorKind::Io, "file");
        assert_eq!(sources.ids().count(), 1);
    }

    #[test]
    fn a_subfolder_is_not_a_file() {
        let (sources, _folder) = sources_in(&[("BOOM.WAV/inner", b"")]);
        assert_eq!(sources.copies("BOOM.WAV").count(), 0);
    }

    #[test]
    #[cfg(unix)]
    fn a_new_file_is_found_when_the_time_stamp_moves_or_after_a_rescan() {
        let (mut sources, folder) = sources_in(&[]);
        let save = |name: &str, seconds| {
            fs::write(folder.path().join(name), name).unwrap();
            let stamp = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
            File::open(folder.path()).unwrap().set_modified(stamp).unwrap();
        };
        save("first", 1000);
        assert_eq!(texts(&sources, "FIRST"), ["first"]);
        save("second", 1000);
        assert_eq!(sources.copies("SECOND").count(), 0, "a look-up must not list an unchanged folder");
        sources.rescan();
        assert_eq!(texts(&sources, "SECOND"), ["second"]);
    }

    #[test]
    fn a_deleted_file_or_folder_is_a_miss() {
        let (sources, folder) = sources_in(&[("a", b""), ("b", b"")]);
        fs::remove_file(folder.path().join("a")).unwrap();
        assert_eq!(sources.read("a", 10), Ok(None));
        drop(folder);
        assert_eq!(sources.read("b", 10), Ok(None));
    }

    #[test]
    fn a_name_never_leads_out_of_a_folder_or_reaches_a_layer() {
        let outer = folder(&[("secret.wav", b""), ("game/sub/deep.wav", b"")]);
        let mut sources = Sources::default();
        sources.add_directory(&outer.path().join("game")).unwrap();
        sources.add_layer("host", layer(|_| Ok(Some(reader(b"anything")))));
        let absolute = outer.path().join("secret.wav").display().to_string();
        let paths = ["../secret.wav", "..\\secret.wav", "sub/deep.wav", &absolute, "C:secret.wav", "a.wav:stream"];
        let oddities = ["", ".", "..", ".. ", "a\0.wav"];
        let devices = ["CON", "nul.wav", "Aux .aud", "COM1.WAV", "lpt9.tar.gz", "COM².WAV", "CONIN$"];
        for name in [&paths[..], &oddities, &devices].concat() {
            assert_eq!(sources.copies(name).count(), 0, "{name:?}");
        }
        for name in ["CONSOLE.WAV", "COM10.WAV", "COMMANDO.AUD", "WAIT....WAV", ".WAV", "22-N104.AUD"] {
            assert_eq!(texts(&sources, name), ["anything"], "{name:?}");
        }
    }
}

mod archives {
    use super::*;

    const MEMBERS: [(&str, &[u8]); 3] = [("wayp.shp", b"one"), ("sound.ini", b"two"), ("empty", b"")];

    /// From a mod's archive.
    const SEALED_KEY: &str = "b58271fd3f24b4639e701be363132d76fcb86a2fa959fd759cc32d74376aa4037e4f808413c4eb43\
                              a4c1d80f931fe7fadd8bb2c62adfbc5268fbf88ba03c17b1c5830fa2f131ac45492cd96776bd4f12";

    fn encrypt(mut bytes: Vec<u8>) -> Vec<u8> {
        let key = [hex("00fe8a2b"), vec![0x18; 28], hex("d47e6403"), vec![0xBB; 20]].concat();
        let cipher = <Blowfish>::new_from_slice(&key).unwrap();
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        bytes.as_chunks_mut::<8>().0.iter_mut().for_each(|block| cipher.encrypt_block(block.into()));
        bytes
    }

    fn layouts() -> [Vec<u8>; 4] {
        let (directory, body) = mix_parts(&MEMBERS);
        [
            [&directory[..], &body].concat(),
            mix(&MEMBERS),
            [&[0, 0, 0x01, 0x80], &directory[..], &body, &[0; 20]].concat(),
            [vec![0, 0, 2, 0], hex(SEALED_KEY), encrypt(directory), body].concat(),
        ]
    }

    #[test]
    fn ids_are_those_in_the_games_archives() {
        let names = ["wayp.shp", "mouse.shp", "mapsel.pal", "local mix database.dat", "01-n414.aud", "TEM.MIX"];
        assert_eq!(
            names.map(crate::files::mix::id),
            [0xB6F31192, 0x8332234B, 0xBEB26DD4, 0x366E051F, 0x80A11B45, 0x92144015]
        );
    }

    #[test]
    fn the_cipher_matches_a_real_archive() {
        assert_eq!(encrypt(hex("070084a91b0065677a8250540900203a")), hex("553168ae6388cac83c5c49837d872f17"));
    }

    #[test]
    fn old_new_digested_and_encrypted_layouts_open() {
        for archive in layouts() {
            let (sources, _folder) = sources_with(&archive);
            for (name, bytes) in MEMBERS {
                assert_eq!(sources.read(&name.to_uppercase(), 10).unwrap().unwrap(), bytes);
            }
            assert_eq!(sources.read("other", 10), Ok(None));
        }
    }

    #[test]
    fn a_cut_directory_is_refused() {
        for (archive, body_start) in layouts().into_iter().zip([42, 46, 46, 132]) {
            for len in 0..=body_start {
                let (mut sources, _folder) = sources_in(&[("a.mix", &archive[..len])]);
                let added = sources.add_archive(Path::new("a.mix"));
                if len == body_start {
                    added.unwrap();
                } else {
                    assert_fails(added, ErrorKind::Format, "a.mix: not a MIX archive, or one that is cut short");
                }
            }
        }
    }

    #[test]
    fn a_bad_entry_costs_only_its_member() {
        let whole = mix(&[("good", b"good"), ("bad", b"bad")]);
        let (sources, _folder) = sources_with(&whole[..whole.len() - 1]);
        assert_eq!(texts(&sources, "good"), ["good"]);
        assert_fails(sources.read("BAD", 10), ErrorKind::Format, "BAD in A.MIX: the archive is cut short");

        let mut huge = mix(&[("bad", b"bad")]);
        huge[14..22].fill(0xFF);
        assert_fails(sources_with(&huge).0.read("bad", usize::MAX), ErrorKind::Format, "cut short or damaged");
    }

    #[test]
    fn entries_need_not_be_in_order() {
        let mut archive = mix(&MEMBERS);
        archive[10..46].rotate_left(12);
        let (sources, _folder) = sources_with(&archive);
        assert_eq!([texts(&sources, "wayp.shp"), texts(&sources, "sound.ini")], [["one"], ["two"]]);
    }

    #[test]
    fn a_member_cannot_be_read_beyond_its_ends() {
        let (sources, _folder) = sources_with(&mix(&[("a", b"<<<"), ("b", b"12345"), ("c", b">>>")]));
        let mut member = sources.copies("b").next().unwrap().unwrap().reader;
        assert_eq!(member.seek(SeekFrom::End(-2)).unwrap(), 3);
        assert_eq!(io::read_to_string(&mut member).unwrap(), "45");
        assert!(member.seek(SeekFrom::Current(-6)).is_err());
        assert_eq!(member.seek(SeekFrom::Start(u64::MAX)).unwrap(), u64::MAX);
        assert_eq!(member.read(&mut [0; 4]).unwrap(), 0);
    }

    #[test]
    fn nesting_stops_at_its_limit() {
        let name = |depth: usize| format!("{depth}.MIX");
        let mut archive = mix(&[("x", b"too deep")]);
        for depth in (1..=NESTING_LIMIT).rev() {
            archive = mix(&[("x", depth.to_string().as_bytes()), (&name(depth + 1), &archive)]);
        }
        let (mut sources, _folder) = sources_in(&[("1.mix", &archive)]);
        assert_fails(sources.add_archive(Path::new("2.MIX")), ErrorKind::NotFound, "2.MIX: no such archive");
        (1..=NESTING_LIMIT).for_each(|depth| _ = add(&mut sources, &name(depth)));
        assert_fails(sources.add_archive(Path::new("9.MIX")), ErrorKind::TooLarge, "8 deep");
        assert_eq!(texts(&sources, "x"), ["1", "2", "3", "4", "5", "6", "7", "8"]);
    }

    #[test]
    fn an_archive_holds_no_file_between_look_ups() {
        let (mut sources, archive) = (Sources::default(), Arc::<[u8]>::from(mix(&MEMBERS)));
        let shared = Arc::clone(&archive);
        let open = move || Box::new(io::Cursor::new(Arc::clone(&shared))) as _;
        sources.add_layer("host", layer(move |name| Ok((name == "A.MIX").then(&open))));
        add(&mut sources, "A.MIX");
        let open_files = || Arc::strong_count(&archive) - 2;
        assert_eq!(open_files(), 0);
        let member = sources.copies("sound.ini").next();
        assert_eq!(open_files(), 1);
        drop(member);
        assert_eq!(open_files(), 0);
    }

    #[test]
    fn short_reads_of_an_archive_change_nothing() {
        for archive in layouts() {
            let mut sources = Sources::default();
            let open = move || Faulty::reader(&archive, Fault::Trickles).0;
            sources.add_layer("host", layer(move |name| Ok((name == "A.MIX").then(&open))));
            add(&mut sources, "A.MIX");
            assert_eq!(texts(&sources, "sound.ini"), ["two"]);
        }
    }

    #[test]
    fn a_changed_archive_says_so_until_a_rescan() {
        let (mut sources, folder) = sources_with(&mix(&[("x", b"old")]));
        fs::write(folder.path().join("a.mix"), mix(&[("y", b"more"), ("x", b"new")])).unwrap();
        assert_fails(sources.read("x", 10), ErrorKind::Io, "x in A.MIX: the archive has changed");
        sources.rescan();
        assert_eq!([texts(&sources, "x"), texts(&sources, "y")], [["new"], ["more"]]);

        fs::remove_file(folder.path().join("a.mix")).unwrap();
        sources.rescan();
        assert_fails(sources.read("x", 10), ErrorKind::Io, "x in A.MIX: the archive is no longer there");
    }

    /// The names in the list that community tools add to an archive, after a header of 52 bytes.
    fn listed_names(sources: &Sources) -> Vec<String> {
        let list = sources.read("local mix database.dat", 1 << 20).unwrap().unwrap();
        String::from_utf8_lossy(&list[52..]).split_terminator('\0').map(str::to_owned).collect()
    }

    #[test_support::needs(game_data)]
    #[test]
    fn all_of_the_firestorm_speech_decodes() {
        let data = game_data();
        let mut sources = Sources::default();
        sources.add_archive(&data.join("mix/E01VOX02.MIX")).unwrap();
        let speech: Vec<_> = listed_names(&sources).into_iter().filter(|name| name.ends_with(".aud")).collect();
        assert_eq!(speech.len(), 75);
        for name in speech {
            let (sample, warning) = Sample::decode(sources.copies(&name).next().unwrap().unwrap().reader).unwrap();
            let header = sources.read(&name, 1 << 20).unwrap().unwrap();
            let announced = u32::from_le_bytes(header[6..10].try_into().unwrap()) as usize / 2;
            assert!((announced - 1..=announced).contains(&sample.pcm.len()), "{name}");
            assert_eq!((sample.format.rate, warning), (22_050, None), "{name}");
        }
    }
}

mod list {
    use super::*;

    #[test]
    fn folders_and_layers_come_before_archives_and_earlier_before_later() {
        let (one, two) = (mix(&[("x", b"one")]), mix(&[("x", b"two")]));
        let (mut sources, _first) = sources_in(&[("x", b"first"), ("1.mix", &one), ("2.mix", &two)]);
        add(&mut sources, "2.mix");
        sources.add_layer("host", layer(|name| Ok((name == "x").then(|| reader(b"layer")))));
        add(&mut sources, "1.mix");
        let second = folder(&[("x", b"second")]);
        sources.add_directory(second.path()).unwrap();
        assert_eq!(texts(&sources, "x"), ["first", "layer", "second", "two", "one"]);
    }

    #[test]
    fn later_sources_are_not_asked_for_what_an_earlier_one_has() {
        let (mut sources, _folder) = sources_in(&[("x", b"here")]);
        sources.add_layer("host", layer(|name| panic!("asked for {name}")));
        assert_eq!(sources.read("x", 10).unwrap().unwrap(), b"here");
    }

    #[test]
    fn a_source_added_again_keeps_its_id_and_rank() {
        let (mut sources, folder) = sources_with(&mix(&[("x", b"x"), ("A.MIX", &mix(&[]))]));
        assert_eq!(sources.add_directory(folder.path()), Ok(SourceId(1)));
        assert_eq!(add(&mut sources, "a.mix"), SourceId(2));
        assert_eq!(texts(&sources, "x"), ["x"]);
    }

    #[test]
    fn sources_are_found_by_what_they_were_added_as_or_by_an_archives_file_name() {
        let (mut sources, folder) = sources_in(&[("Speech01.mix", &mix(&[]))]);
        let path = folder.path().join("Speech01.mix");
        let archive = sources.add_archive(&path).unwrap();
        let host = sources.add_layer("host", layer(|_| Ok(None)));
        assert_eq!(sources.find(folder.path().to_str().unwrap()), Some(SourceId(1)));
        assert_eq!(sources.find(path.to_str().unwrap()), Some(archive));
        assert_eq!(sources.find("SPEECH01.MIX"), Some(archive));
        assert_eq!(sources.find("host"), Some(host));
        assert_eq!(sources.find("SPEECH02.MIX"), None);
    }

    #[test]
    fn removing_a_source_removes_what_is_read_through_it_and_ids_are_not_reused() {
        let outer = mix(&[("inner.mix", &mix(&[("x", b"inner")]))]);
        let (mut sources, _folder) = sources_in(&[("outer.mix", &outer), ("other.mix", &mix(&[("x", b"other")]))]);
        let [outer, other, inner] = ["outer.mix", "other.mix", "inner.mix"].map(|name| add(&mut sources, name));
        assert_eq!(sources.remove(outer), [outer, inner]);
        assert_eq!(sources.remove(outer), []);
        assert_eq!(texts(&sources, "x"), ["other"]);
        assert_eq!(add(&mut sources, "outer.mix"), SourceId(5));
        assert_eq!(sources.remove(SourceId(1)), [SourceId(1), other, SourceId(5)]);
    }

    #[test]
    fn a_read_past_its_limit_names_the_limit() {
        let (sources, folder) = sources_in(&[("a.ini", b"12345")]);
        assert_eq!(sources.read("a.ini", 5).unwrap().unwrap(), b"12345");
        assert_fails(sources.read("a.ini", 4), ErrorKind::TooLarge, "a.ini: 5 bytes is over the limit of 4 bytes");
        File::options().write(true).open(folder.path().join("a.ini")).unwrap().set_len(17 << 20).unwrap();
        assert_fails(sources.read("a.ini", 16 << 20), ErrorKind::TooLarge, "limit of 16 MiB");
    }

    #[test]
    fn a_failing_layer_is_named() {
        let mut sources = Sources::default();
        sources.add_layer("host", layer(|_| Err(io::Error::other("no disc"))));
        assert_fails(sources.read("a.ini", 10), ErrorKind::Io, "a.ini in host: no disc");
    }
}

mod samples {
    use super::*;

    /// Looks a sample up with a decoder that refuses what starts with "bad".
    fn look_up(sources: &Sources, name: &str) -> (Result<String>, Vec<String>) {
        let mut warnings = Vec::new();
        let found = sources.first_decoded(name, &mut |warning| warnings.push(warning), |copy| match text_of(copy) {
            text if text.starts_with("bad") => Err(ErrorKind::Format.because(text)),
            text => Ok(text),
        });
        (found, warnings)
    }

    #[test]
    fn each_extension_goes_through_all_sources_before_the_next() {
        let archive = mix(&[("x.wav", b"bad 2"), ("x.flac", b"bad 4"), ("x.aud", b"late")]);
        let loose: [(_, &[u8]); _] =
            [("x.wav", b"bad 1"), ("x.ogg", b"bad 3"), ("x.mp3", b"bad 5"), ("x.aud", b"good")];
        let (mut sources, _folder) = sources_in(&[&loose[..], &[("a.mix", &archive)]].concat());
        add(&mut sources, "a.mix");
        let (found, warnings) = look_up(&sources, "X");
        assert_eq!((found.unwrap().as_str(), warnings.len()), ("good", 5));
        for (warning, number) in warnings.iter().zip(1..) {
            assert!(warning.contains(&format!("bad {number}")) && warning.ends_with("x.aud instead"), "{warning}");
        }
    }

    #[test]
    fn a_name_with_an_extension_is_tried_as_it_is_first() {
        let (sources, _folder) = sources_in(&[("x.aud", b"as it is"), ("x.aud.wav", b"longer"), ("y.z", b"no")]);
        assert_eq!(look_up(&sources, "x.Aud"), (Ok("as it is".into()), vec![]));
        assert_fails(look_up(&sources, "y.z").0, ErrorKind::NotFound, "y.z.WAV");
    }

    #[test]
    fn when_nothing_decodes_the_first_failure_is_the_error() {
        let (sources, _folder) = sources_with(&mix(&[("x.ogg", b"bad 1"), ("x.aud", b"bad 2")]));
        let (found, warnings) = look_up(&sources, "X");
        assert_fails(found, ErrorKind::Format, "X.OGG in A.MIX: bad 1");
        assert!(warnings.is_empty());
    }

    #[test]
    fn a_miss_lists_the_names_that_were_looked_for() {
        assert_fails(look_up(&Sources::default(), "X").0, ErrorKind::NotFound, "X.WAV, X.OGG, X.FLAC, X.MP3, X.AUD");
        assert_fails(look_up(&Sources::default(), "sfx/X").0, ErrorKind::NotFound, "only a plain file name");
    }
}
