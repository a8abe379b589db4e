use super::*;
use crate::error::ErrorKind;

/// The entries in force as `[Section] key=value`, and the diagnostics.
fn read(texts: &[&[u8]]) -> (Vec<String>, Vec<Diagnostic>) {
    let files: Vec<_> = texts.iter().zip(["a.ini", "b.ini"]).map(|(text, name)| IniFile::new(name, text)).collect();
    let mut report = Report::default();
    let document = Document::read(&files, &mut report).unwrap();
    let lines = |section: Section| -> Vec<_> {
        section.merged().map(|entry| format!("[{}] {}={}", section.name, entry.key, entry.value)).collect()
    };
    (document.sections().flat_map(lines).collect(), report.finish(&files))
}

/// The entries of a text that deserves no diagnostic.
#[track_caller]
fn entries(text: impl AsRef<[u8]>) -> Vec<String> {
    let (entries, diagnostics) = read(&[text.as_ref()]);
    assert_eq!(diagnostics, []);
    entries
}

fn complaints(text: &str) -> Vec<String> {
    read(&[text.as_bytes()]).1.iter().map(Diagnostic::to_string).collect()
}

#[test]
fn a_semicolon_starts_a_comment_wherever_it_stands() {
    assert_eq!(entries("; a=0\n[S];x\n  ;b=0\nc=1;x\nd=2 ; x=y\ne=;x\nf=\"3;4\""), ["[S] c=1", "[S] d=2", "[S] f=\"3"]);
}

#[test]
fn a_header_ends_at_its_first_bracket() {
    assert_eq!(
        entries("[A]]x=1\na=1\n\t[ B C ] text\nb=2\n[[D]\nd=3\n[]\ne=4"),
        ["[A] a=1", "[B C] b=2", "[[D] d=3", "[] e=4"]
    );
}

#[test]
fn an_entry_splits_at_its_first_equals_sign_and_is_trimmed() {
    assert_eq!(entries("[S]\n \ta b \t= \tc = d\t \ne==\nf=[g]"), ["[S] a b=c = d", "[S] e==", "[S] f=[g]"]);
}

#[test]
fn quotes_backslashes_colons_and_hashes_are_ordinary() {
    assert_eq!(
        entries("[#:\\]\n#a=\"x\"\nb:c='y\n:=z\\\nd\\=\\n\\x #1"),
        ["[#:\\] #a=\"x\"", "[#:\\] b:c='y", "[#:\\] :=z\\", "[#:\\] d\\=\\n\\x #1"]
    );
}

#[test]
fn every_short_run_of_awkward_characters_reads_as_a_plain_split_would() {
    let alphabet = ['a', '=', '[', ']', '\\', ':', '#', '"', '\'', ' ', '\t', '\u{a0}', 'é'];
    for code in 0..alphabet.len().pow(4) {
        let line: String = (0..4).map(|place| alphabet[code / alphabet.len().pow(place) % alphabet.len()]).collect();
        let expected = match (line.trim().strip_prefix('['), line.split_once('=')) {
            (Some(header), _) => {
                header.split_once(']').map(|(name, _)| format!("[{}] z=1", name.trim())).into_iter().collect()
            }
            (_, Some((key, value))) if !key.trim().is_empty() && !value.trim().is_empty() => {
                vec![format!("[S] {}={}", key.trim(), value.trim()), "[S] z=1".into()]
            }
            _ => vec!["[S] z=1".into()],
        };
        assert_eq!(read(&[format!("[S]\n{line}\nz=1").as_bytes()]).0, expected, "{line:?}");
    }
}

#[test]
fn a_skipped_line_does_not_harm_the_lines_around_it() {
    let (entries, diagnostics) = read(&[b"Title\nx=1\n[A]\nVolume50\n[B]\n=2\nc=\nd=4"]);
    assert_eq!(entries, ["[B] d=4"]);
    assert_eq!(diagnostics.iter().map(|diagnostic| diagnostic.line).collect::<Vec<_>>(), [1, 2, 4, 6]);
}

#[test]
fn an_empty_value_cannot_clear_an_earlier_one() {
    assert_eq!(entries("[S]\na=1\nb=2\na=\na= ;x"), ["[S] a=1", "[S] b=2"]);
}

#[test]
fn keys_under_a_header_that_never_closes_are_skipped_with_it() {
    let text = "[A]\na=1\n[B ;]\na=2\nnonsense\n[C]\nc=3";
    assert_eq!(read(&[text.as_bytes()]).0, ["[A] a=1", "[C] c=3"]);
    assert_eq!(complaints(text), ["a.ini:3: `[B` never closes, so it and the keys under it are skipped; add the `]`"]);
}

#[test]
fn a_title_of_many_lines_gets_one_note() {
    let (_, diagnostics) = read(&[b"// remark\nMy mod\nby [me]\n[S]"]);
    assert_eq!(diagnostics.iter().map(|found| (found.severity, found.line)).collect::<Vec<_>>(), [(Severity::Note, 2)]);
}

#[test]
fn a_skipped_line_is_given_its_likely_fix() {
    let fix = |line: &str| read(&[format!("[S]\n{line}").as_bytes()]).1.remove(0).fix.unwrap();
    assert_eq!(fix("Volume50"), "did you mean `Volume=50`?");
    assert_eq!(fix("FShift -5 5"), "did you mean `FShift=-5 5`?");
    assert_eq!(fix("Control : loop"), "did you mean `Control=loop`?");
    assert_eq!(fix("Gun]"), "add the `[`");
    for prose in ["$vifvseg", "new sounds", "12", "see [Gun]"] {
        assert!(fix(prose).starts_with("join it"), "{prose}");
    }
}

#[test]
fn double_slashes_are_no_comment_but_get_no_diagnostic() {
    assert_eq!(entries("// a=0\n[S]\n// items for debug\n//1=A"), ["[S] //1=A"]);
}

#[test]
fn files_are_laid_over_each_other_key_by_key() {
    assert_eq!(read(&[b"[A]\na=1\nb=2\n[B]\nc=3", b"[A]\nb=4"]).0, ["[A] a=1", "[A] b=4", "[B] c=3"]);
}

#[test]
fn a_file_does_not_continue_the_last_section_of_the_one_before() {
    let (entries, diagnostics) = read(&[b"[A]\na=1", b"\na=2"]);
    assert_eq!(entries, ["[A] a=1"]);
    assert_eq!(
        diagnostics[0].to_string(),
        "b.ini:2: `a=2` is above the first section and is skipped; move it under a header"
    );
}

#[test]
fn a_header_seen_again_continues_its_section() {
    assert_eq!(entries("[A]\na=1\n[B]\nb=2\n[A]\nc=3"), ["[A] a=1", "[A] c=3", "[B] b=2"]);
}

#[test]
fn a_key_seen_again_moves_to_the_end_of_its_section() {
    assert_eq!(entries("[S]\n1=A\n2=B\n1=C\n3=D"), ["[S] 2=B", "[S] 1=C", "[S] 3=D"]);
}

#[test]
fn sections_and_keys_match_in_any_letter_case() {
    assert_eq!(entries("[Gun]\nVolume=1\n[GUN]\nvolume=2"), ["[Gun] volume=2"]);
}

#[test]
fn byte_order_marks_and_line_ends_change_nothing() {
    let text = "\u{feff}[Ä]\r\na=é\r\n\r\nb=2";
    let expected = ["[Ä] a=é", "[Ä] b=2"];
    assert_eq!(entries(text), expected);
    assert_eq!(entries(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
    assert_eq!(entries(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), expected);
    assert_eq!(entries("[Ä]\ra=é\r\r\n\u{feff}[Ä]\nb=2\n\x1a"), expected);
}

#[test]
fn a_windows_1252_byte_in_a_comment_changes_nothing() {
    assert_eq!(entries(b"[S] ;\xe9\na=1;\xf0\nb=2"), ["[S] a=1", "[S] b=2"]);
}

#[test]
fn entries_keep_their_lines_through_a_long_file() {
    let line = |n| {
        if n % 7 == 1 {
            format!("[S{}]\r\n", n % 3)
        } else if n % 5 == 0 {
            ";\n".into()
        } else {
            format!("k={n}\n")
        }
    };
    let text: String = (1..=3000).map(line).collect();
    let document = Document::read(&[IniFile::new("a.ini", text.as_bytes())], &mut Report::default()).unwrap();
    let entries: Vec<_> = document.sections().flat_map(Section::entries).collect();
    assert_eq!(entries.len(), text.matches('=').count());
    assert!(entries.iter().all(|entry| entry.value == entry.origin.line.to_string()));
    assert_eq!(document.section("s2").unwrap().origin, Origin { file: 0, line: 8, column: 1 });
}

fn whole(text: &str) -> Option<f64> {
    Number::whole(text).map(|number| number.value)
}

#[test]
fn a_whole_number_is_the_leading_signed_digits() {
    for (text, number) in
        [("12", 12), ("12abc", 12), ("-12", -12), ("+12", 12), ("012", 12), ("12.9", 12), ("12hours", 12)]
    {
        assert_eq!(whole(text), Some(number.into()), "{text}");
    }
}

#[test]
fn a_dollar_before_or_an_h_after_makes_a_number_hexadecimal() {
    for (text, number) in
        [("$1F", 31), ("1Fh", 31), ("1fH", 31), ("$ffz", 255), ("FFh x", 255), ("-$10", -16), ("1F", 1)]
    {
        assert_eq!(whole(text), Some(number.into()), "{text}");
    }
}

#[test]
fn text_with_no_digits_is_no_number() {
    for text in ["abc", "-", "$", "h", "--1", "high", "nan", "inf", ".", "é"] {
        assert_eq!((Number::whole(text), Number::real(text)), (None, None), "{text}");
    }
}

#[test]
fn a_real_number_may_have_a_point_anywhere() {
    for (text, value, has_point) in
        [("1.25x", 1.25, true), ("-.5x", -0.5, true), ("2.x", 2.0, true), ("$10x", 16.0, false)]
    {
        assert_eq!(Number::real(text), Some(Number { value, has_point, rest: "x" }));
    }
    assert!(Number::real("-0.0").unwrap().value.is_sign_positive());
}

#[test]
fn too_many_digits_saturate() {
    let saturated = |value: String| {
        let entry = Entry { key: "k", value: &value, origin: Origin { file: 0, line: 1, column: 1 }, value_column: 3 };
        Value::new(entry, &mut Report::default()).whole()
    };
    assert_eq!(saturated("9".repeat(400)), Some(i32::MAX));
    assert_eq!(saturated(format!("-{}", "9".repeat(12))), Some(i32::MIN));
    assert_eq!(saturated(format!("${}", "F".repeat(400))), Some(i32::MAX));
}

#[test]
fn a_file_over_16_mib_is_refused_by_name() {
    let data = vec![b';'; 16 * 1024 * 1024 + 1];
    let read = |data| Document::read(&[IniFile::new("big.ini", data)], &mut Report::default()).map(drop);
    let error = read(&data).unwrap_err();
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (ErrorKind::TooLarge, "big.ini: an INI file may be at most 16 MiB")
    );
    assert_eq!(read(&data[1..]), Ok(()));
}

#[test]
fn diagnostics_past_a_thousand_are_only_counted() {
    let found = complaints(&format!("[S]\n{}", "x\n".repeat(1500)));
    assert_eq!(found.len(), 1001);
    assert_eq!(found[1000], "a.ini:1002: only 1000 diagnostics are kept: 500 more are left out, the first here");
}

#[test]
fn quoted_text_is_short_and_has_no_control_characters() {
    assert_eq!(Quoted("a\tb\x1b[31m\0").to_string(), r"`a b\u{1b}[31m\u{0}`");
    assert_eq!(Quoted("é".repeat(60)).to_string(), format!("`{}`", "é".repeat(60)));
    assert_eq!(Quoted("é".repeat(61)).to_string(), format!("`{}...`", "é".repeat(60)));
}

#[test]
fn a_suggestion_is_the_nearest_name_and_never_a_far_one() {
    let meant = |word| closest(word, ["MinVolume", "Volume", "LoopLimit", "Loop", "Priority"]);
    assert_eq!(meant("volmue"), Some("Volume"));
    assert_eq!(meant("nVolume"), Some("Volume"));
    assert_eq!(meant("Prioty"), Some("Priority"));
    assert_eq!(meant("Loo"), Some("Loop"));
    assert_eq!(meant("MinVol"), Some("MinVolume"));
    assert_eq!([meant("Pitch"), meant("Lo"), meant("Lamp"), meant("MaxValume")], [None; 4]);
}

#[test]
fn a_line_stands_in_the_section_of_the_last_header_of_its_own_file() {
    let files = [IniFile::new("a.ini", b"\n[A]\n\n[B]\n[A]\n"), IniFile::new("b.ini", b"\n[B]")];
    let document = Document::read(&files, &mut Report::default()).unwrap();
    let name =
        |(file, line)| document.section_at(Origin { file, line, column: 1 }).map_or("none", |section| section.name);
    assert_eq!(
        [(0, 1), (0, 2), (0, 3), (0, 4), (0, 6), (1, 1), (1, 2)].map(name),
        ["none", "A", "A", "B", "A", "none", "B"]
    );
}

#[test]
fn a_report_can_be_narrowed_to_some_lines() {
    let files = [IniFile::new("a.ini", b"[S]\nx\ny")];
    let mut report = Report::default();
    Document::read(&files, &mut report).unwrap();
    report.retain(|origin| origin.line == 3);
    assert_eq!(report.finish(&files).iter().map(|found| found.line).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_word_too_long_to_quote_gets_no_suggestion() {
    let has_suggestion = |length| closest(&"x".repeat(length), [&*"x".repeat(length + 1)]).is_some();
    assert_eq!([60, 61].map(has_suggestion), [true, false]);
}

#[test]
fn keys_can_be_merged_within_each_file_alone() {
    let files = [IniFile::new("a.ini", b"[S]\n1=A\n1=B"), IniFile::new("b.ini", b"[S]\n1=C")];
    let document = Document::read(&files, &mut Report::default()).unwrap();
    let merged = document.section("S").unwrap().merged_within_files();
    assert_eq!(merged.map(|entry| entry.value).collect::<Vec<_>>(), ["B", "C"]);
}

#[test]
fn each_header_keeps_its_own_spelling_and_entries() {
    let files =
        [IniFile::new("a.ini", b"[Gun]\na=1\n[B]"), IniFile::new("b.ini", b""), IniFile::new("c", b"[GUN]\nA=2")];
    let document = Document::read(&files, &mut Report::default()).unwrap();
    let told = |block: Block| format!("{} {:?}", block.name, Vec::from_iter(block.entries().map(|at| at.origin.file)));
    assert_eq!(Vec::from_iter(document.section("gun").unwrap().blocks().map(told)), ["Gun [0]", "GUN [2]"]);
    assert_eq!(Vec::from_iter(document.blocks().map(told)), ["Gun [0]", "B []", "GUN [2]"]);
}

#[test]
fn sections_that_are_not_wanted_are_passed_over_in_silence() {
    let files = [IniFile::new("a.map", b"[Pack]\n1=[x]\nnonsense\n[ Basic ]\nName=A\n[Pack]\n2=y")];
    let mut report = Report::default();
    let document = Document::read_sections(&files, |name| name == "Basic", &mut report).unwrap();
    let values: Vec<_> = document.blocks().flat_map(Block::entries).map(|entry| entry.value).collect();
    assert_eq!((values, report.finish(&files)), (vec!["A"], vec![]));
}

#[test]
fn a_line_over_1_mib_is_skipped_but_a_comment_may_be_longer() {
    let long = "x".repeat(1 << 20);
    let (entries, diagnostics) = read(&[format!("[S]\na={long}\nb=1;{long}\n[{long}]\nc=2").as_bytes()]);
    assert_eq!(entries, ["[S] b=1"]);
    assert_eq!(diagnostics.iter().map(|found| found.line).collect::<Vec<_>>(), [2, 4]);
}

#[test]
fn a_file_in_a_windows_code_page_reads_as_its_utf_8_copy() {
    let files = [
        (encoding_rs::WINDOWS_1252, "[Themes]\n1=TÜR\n2=TÖR\n[TÜR]\nName=Dämmerung\n"),
        (encoding_rs::WINDOWS_1251, "[SoundList]\n1=A\n[A]\nSounds=ВЫСТРЕЛ\n"),
        (encoding_rs::GBK, "[SoundList]\n1=坦克开火\n2=士兵移动\n3=爆炸\n"),
        // The second bytes of these two letters are `A` and `a`.
        (encoding_rs::SHIFT_JIS, "[SoundList]\n1=アの音です\n2=ヂの音です\n"),
    ];
    for (encoding, text) in files {
        let saved = encoding.encode(text).0;
        assert_eq!(entries(&saved), entries(text), "{}", encoding.name());
        let document = Document::read(&[IniFile::new("a.ini", &saved)], &mut Report::default()).unwrap();
        let list = document.sections().next().unwrap();
        assert_eq!(list.listed().count(), list.entries().count());
    }
}

#[test]
fn the_size_limit_counts_the_decoded_text() {
    let data: Vec<_> = [0xFEFF].into_iter().chain(vec![0x4E00; 6 << 20]).flat_map(u16::to_le_bytes).collect();
    let read = Document::read(&[IniFile::new("a.ini", &data)], &mut Report::default());
    crate::testing::assert_fails(read, ErrorKind::TooLarge, "a.ini: an INI file may be at most 16 MiB");
}

#[test]
fn a_diagnostic_has_the_column_of_its_subject_in_characters() {
    let files = [IniFile::new("a.ini", "[S]\n\t é = 12 12x ; comment\n  oops".as_bytes())];
    let mut report = Report::default();
    let document = Document::read(&files, &mut report).unwrap();
    let entry = document.section("S").unwrap().get("é").unwrap();
    assert_eq!((entry.origin.column, entry.value_column), (3, 7));
    Value::new(entry, &mut report).whole();
    let found: Vec<_> = report.finish(&files).into_iter().map(|at| (at.kind.name, at.column, at.subject)).collect();
    assert_eq!(found, [("trailing-text", 10, Some("12x".into())), ("missing-equals", 3, Some("oops".into()))]);
}
