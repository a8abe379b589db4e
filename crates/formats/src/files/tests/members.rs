use super::bags::bag;
use super::*;

/// Each member's name or id, and the length of the file that it opens as, which must be its size.
fn listing(sources: &Sources, source: SourceId, candidates: &[&str]) -> Vec<String> {
    let members = sources.members(source, candidates).unwrap().into_iter().map(|member| {
        let len = io::copy(&mut sources.open_member(source, &member).unwrap().reader, &mut io::sink()).unwrap();
        assert_eq!(len, member.size);
        format!("{} {len}", member.name.unwrap_or_else(|| format!("{:08X}", member.id.unwrap())))
    });
    members.collect()
}

#[test]
fn a_folder_lists_its_files_and_a_bag_its_samples() {
    let [index, data] = bag(&[("Zap", 6, 0, b"zzzz"), ("boom", 6, 0, b"bb")]);
    let (mut sources, _folder) = sources_in(&[("B.idx", &index), ("b.bag", &data), ("sub/c", b""), ("a", b"1")]);
    let bag = add(&mut sources, "b.idx");
    assert_eq!(listing(&sources, SourceId(1), &[]), ["a 1", "b.bag 6", "B.idx 84"]);
    assert_eq!(listing(&sources, bag, &[]), ["boom.wav 46", "Zap.wav 48"]);
    assert_eq!(Vec::from_iter(sources.iter().map(|source| source.kind)), [SourceKind::Folder, SourceKind::Bag]);
}

#[test]
fn an_archives_names_come_from_its_database_and_from_the_caller() {
    let database = [&[b'x'; 52][..], b"Gun.aud\0absent.aud\0"].concat();
    let members: [(_, &[u8]); _] =
        [("gun.aud", b"1"), ("sound.ini", b"22"), ("wayp.shp", b"333"), ("local mix database.dat", &database)];
    let (sources, _folder) = sources_with(&mix(&members));
    assert_eq!(
        listing(&sources, SourceId(2), &["SOUND.INI", "GUN.AUD", "RULES.INI"]),
        ["Gun.aud 1", "local mix database.dat 71", "SOUND.INI 2", "B6F31192 3"]
    );
}

#[test]
fn what_a_source_provides_is_told_without_opening_a_file() {
    let (mut sources, folder) = sources_in(&[("a.mix", &mix(&[("gun.aud", b"")])), ("Boom.ogg", b"")]);
    let (archive, host) =
        (add(&mut sources, "a.mix"), sources.add_layer("host", layer(|name| panic!("opened {name}"))));
    fs::remove_file(folder.path().join("a.mix")).unwrap();
    let providers = |name| [SourceId(1), archive, host].map(|source| sources.provides(source, name));
    assert_eq!([providers("GUN"), providers("boom")], [[false, true, true], [true, false, true]]);
    assert_fails(sources.members(host, [""]), ErrorKind::Argument, "host: cannot be listed");
}

#[test_support::needs(game_data)]
#[test]
fn a_real_encrypted_archive_with_no_names_opens() {
    let mut sources = Sources::default();
    let archive = sources.add_archive(&game_data().join("mix/cameomd.mix")).unwrap();
    let members = sources.members(archive, [""]).unwrap();
    assert!(!members.is_empty());
    for member in members {
        let mut header = [0; 6];
        sources.open_member(archive, &member).unwrap().reader.read_exact(&mut header).unwrap();
        assert_eq!(header, [0, 0, 60, 0, 48, 0], "{member:?} is not a cameo of 60 by 48 pixels");
    }
}
