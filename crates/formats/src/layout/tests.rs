//! The rules of each engine, and the limits. The tests of the library and of the command load whole folders.

use std::fmt::Write;

use tempfile::TempDir;

use super::*;
use crate::error::{ErrorKind, Result};
use crate::files::Sources;
use crate::testing::assert_fails;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Joins the `a.ini` of a game.
fn join_in(game: &Path, target: Option<Target>) -> Result<Joined> {
    let mut sources = Sources::default();
    let game = sources.mount_game(game)?;
    sources.set_layout(Layout::new(game.folders, game.title, target));
    sources.join(sources.find_ini("a.ini")?.unwrap())
}

/// The entries in force in `[S]`, and then the kinds of the diagnostics.
fn read(target: Target, files: &[(&str, &str)]) -> String {
    let joined = join_in(folder(files).path(), Some(target)).unwrap();
    let entries = joined.ini.entries("S").into_iter().map(|entry| format!("{}={}", entry.key, entry.value));
    entries.chain(joined.diagnostics.iter().map(|found| found.kind.name.into())).collect::<Vec<_>>().join(" ")
}

const CLIENT: &str = "Resources/ClientDefinitions.ini";

#[test]
fn vinifera_needs_no_argument_from_the_client_but_phobos_does() {
    let with_arguments = |target, arguments: &str| {
        let client = format!("[Settings]\nExtraCommandLineParams={arguments}");
        read(target, &[("a.ini", "[$Include]\n1=b.ini\n[S]\n$Inherits=P"), ("b.ini", "[P]\nx=1"), (CLIENT, &client)])
    };
    assert_eq!(with_arguments(Target::Vinifera, "-CD"), "x=1");
    assert_eq!(with_arguments(Target::Ares, "-CD"), "$Inherits=P inactive-directive inactive-directive");
    assert_eq!(with_arguments(Target::Ares, "--args=\"-Include -Inheritance\""), "x=1");
}

#[test]
fn vinifera_has_none_of_ares_forms() {
    let files = [("a.ini", "[P]\nx=1\n[S]:[P]\n+=A\n+=B\n[#include]\n1=b.ini"), ("b.ini", "[S]\ny=2")];
    assert_eq!(read(Target::Ares, &files), "x=1 +1=A +2=B y=2");
    assert_eq!(read(Target::Vinifera, &files), format!("+=B{}", " inactive-directive".repeat(4)));
}

#[test]
fn an_inherited_file_only_adds_keys_after_the_files_own_and_the_first_wins() {
    let files =
        [("a.ini", "[$Inherit]\n1=b.ini\n2=c.ini\n[S]\nx=a"), ("b.ini", "[S]\ny=b\nx=b"), ("c.ini", "[S]\nz=c\ny=c")];
    assert_eq!(read(Target::Vinifera, &files), "x=a y=b z=c");
    assert_eq!(read(Target::Ares, &files), "x=a inactive-directive");
}

#[test]
fn vinifera_reads_a_file_each_time_that_it_is_included_and_phobos_once() {
    let files = [
        ("a.ini", "[$Include]\n1=shared.ini\n2=b.ini"),
        ("b.ini", "[S]\nx=b\n[$Include]\n1=shared.ini"),
        ("shared.ini", "[S]\nx=shared"),
    ];
    assert_eq!([Target::Vinifera, Target::Ares].map(|target| read(target, &files)), ["x=shared", "x=b"]);
}

#[test]
fn a_list_inherits_nothing_in_vinifera() {
    let game = folder(&[("a.ini", "[Old]\n1=A\n[SoundList]\n$Inherits=Old\n2=B")]);
    let joined = join_in(game.path(), Some(Target::Vinifera)).unwrap();
    assert_eq!(Vec::from_iter(joined.ini.entries("SoundList").iter().map(|entry| &*entry.value)), ["Old", "B"]);
    assert!(matches!(&joined.diagnostics[..], [only] if only.line == 4 && only.message.contains("in a list")));
}

#[test]
fn a_file_outside_the_games_folder_is_not_read() {
    for (name, text) in [
        ("game/a.ini", "[#include]\n1=..\\private.ini"),
        ("game/INI/Base/a.ini", "[INISystem]\nBasedOn=../../../private.ini"),
    ] {
        let outer = folder(&[(name, text), ("private.ini", "[S]\nx=1")]);
        let joined = join_in(&outer.path().join("game"), None).unwrap();
        assert!(joined.ini.section("S").is_none(), "{name}");
        assert!(joined.diagnostics[0].to_string().contains("outside the game's folder"), "{name}");
    }
}

/// `count` sections, each of which inherits from the next and has a line of its own.
fn chain(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, number| {
        _ = writeln!(text, "[S{number}]\n$Inherits=S{}\n{}", number + 1, line(number));
        text
    }) + &format!("[S{count}]\nlast=1")
}

#[test]
fn a_long_chain_of_inheritance_costs_only_the_keys_that_it_passes_on() {
    // Walking to the root from each section would examine 5,000 million keys, far past the limit.
    let joined = join_in(folder(&[("a.ini", &chain(100_000, |number| format!("x={number}")))]).path(), None).unwrap();
    assert_eq!(Vec::from_iter(joined.ini.entries("S0").iter().map(|entry| &*entry.value)), ["0", "1"]);
}

#[test]
fn too_much_work_is_refused_with_the_limit_and_the_line() {
    let refused = |files: &[(&str, &str)], words| {
        assert_fails(join_in(folder(files).path(), Some(Target::Vinifera)), ErrorKind::TooLarge, words);
    };
    refused(&[("a.ini", &chain(2000, |number| format!("key{number}=1")))], "1,000,000 inherited keys");
    let half = ";".repeat(8 << 20);
    refused(&[("a.ini", "[$Include]\n1=b.ini\n2=c.ini"), ("b.ini", &half), ("c.ini", &half)], "a.ini:3: ");
    refused(&[("a.ini", &format!("[S]\n{}", "a=b\n".repeat(500_000)))], "500,000 headers and entries");

    let name = |level| if level == 0 { "a.ini".into() } else { format!("{level}.ini") };
    let nested: Vec<_> = (0..33).map(|level| (name(level), format!("[$Include]\n1={}", name(level + 1)))).collect();
    refused(&Vec::from_iter(nested.iter().map(|(name, text)| (&**name, &**text))), "32 levels");
}

#[test]
fn a_diagnostic_keeps_the_file_line_and_column_where_its_entry_was_written() {
    let game = folder(&[("a.ini", "[#include]\n1=b.ini\n[A]:[P]"), ("b.ini", "oops=1\n[S]\n  Limit = many")]);
    let mut sources = Sources::default();
    sources.mount_game(game.path()).unwrap();
    let load = |files: &[crate::ini::IniFile]| {
        let mut report = Report::default();
        let document = Document::read(files, &mut report)?;
        crate::ini::Value::new(document.section("S").unwrap().get("Limit").unwrap(), &mut report).whole();
        Ok(((), report.finish(files)))
    };
    let (_, found) = sources.read_list(&["A.INI"]).unwrap().load(load).unwrap();
    let told = |at: &crate::ini::Diagnostic| {
        format!("{}:{}:{} {}", Path::new(&at.file).file_name().unwrap().display(), at.line, at.column, at.kind.name)
    };
    assert_eq!(
        Vec::from_iter(found.iter().map(told)),
        ["a.ini:3:1 missing-parent", "b.ini:1:1 outside-section", "b.ini:3:11 not-a-number"]
    );
}

#[test]
fn only_an_entry_with_no_line_break_after_it_is_an_unterminated_line() {
    let line = |text: &str| Text::new("a.ini", text.as_bytes()).unwrap().unterminated_line().map(|found| found.line);
    assert_eq!(["[S]\r\na=1", "[S]\na=1 ; note"].map(line), [Some(2); 2]);
    assert_eq!(["[S]\r\na=1\r\n", "[S]\na=1\n; b=2", "[S]\na=1\n\x1a", "[S]\na=", ""].map(line), [None; 5]);
}
