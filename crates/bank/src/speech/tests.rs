use super::*;
use crate::game_data;

const SIDES: [&str; 3] = ["GDI", "Nod", "ThirdSide"];

fn load(text: &str) -> (Lines, Vec<String>) {
    let (lines, diagnostics) = Lines::load(&[IniFile::new("EVA.INI", text.as_bytes())]).unwrap();
    (lines, diagnostics.iter().map(Diagnostic::to_string).collect())
}

/// The line with these keys, which start on line 4, and what is said about them.
fn line(keys: &str) -> (Line, Vec<String>) {
    let (lines, said) = load(&format!("[DialogList]\n0=A\n[A]\n{keys}"));
    (lines.lines[0].clone(), said)
}

fn quiet(keys: &str) -> Line {
    let (line, said) = line(keys);
    assert_eq!(said, [""; 0]);
    line
}

#[test]
fn listed_lines_take_ids_in_order_and_none_is_no_line() {
    let (lines, _) = load("[DialogList]\n0=A\n1=\n2=<none>\n3=None\n4=a\n5=EVA_AVeryLongNameOfThirtySevenLetters\n[B]");
    let found = ["a", "<none>", "none", "eva_averylongnameofthirtysevenletters", "B"].map(|name| lines.find(name));
    assert_eq!(found, [Some(0), None, None, Some(3), None]);
}

#[test]
fn a_line_with_no_keys_has_the_defaults() {
    let line = quiet("");
    assert_eq!((line.file(&SIDES, 0), line.control, line.priority), ("A", Control::Standard, Priority::Normal));
    assert_eq!((line.delay_ms, line.volume, line.pitch), (200, 1.0, 1.0));
    assert_eq!((&*line.text, line.category), ("", Category::Scenario));
}

#[test]
fn a_line_inherits_four_keys_from_the_defaults() {
    let defaults = "[Defaults]\nPriority=low\nDelay=1\nVolume=.5\nFShift=1,25";
    let values = |line: Line| (line.priority, line.delay_ms, line.volume, line.pitch);
    assert_eq!(values(quiet(defaults)), (Priority::Low, 1000, 0.5, 1.25));
    let own = quiet(&format!("Priority=Important\nDelay=0\nVolume=1\nFShift=0.5\n{defaults}"));
    assert_eq!(values(own), (Priority::Important, 0, 1.0, 0.5));
    let (line, said) = line("[Defaults]\nControl=QUEUE");
    assert_eq!((line.control, said.len()), (Control::Standard, 1));
}

#[test]
fn control_is_also_read_as_type() {
    let keys = ["Control=queue", "Type=INTERRUPT", "Control=QUEUED_INTERRUPT", "Control=STANDARD\nType=QUEUE"];
    let expected = [Control::Queue, Control::Interrupt, Control::QueuedInterrupt, Control::Standard];
    assert_eq!(keys.map(|keys| quiet(keys).control), expected);
}

#[test]
fn numbers_are_clamped_to_their_ranges() {
    let values = |(line, said): (Line, Vec<_>)| (line.delay_ms, line.volume, line.pitch, said.len());
    assert_eq!(values(line("Delay=200\nVolume=80\nFShift=10")), (5000, 1.0, 2.0, 3));
    assert_eq!(quiet("Volume=80%").volume, 0.8);
    assert_eq!(values(line("Delay=-1\nVolume=-1\nFShift=0")), (0, 0.0, 0.1, 3));
}

#[test]
fn a_side_has_its_own_file_or_else_the_sound() {
    let files = |keys, sides: [&str; 3]| [0, 1, 2, 3].map(|side| quiet(keys).file(&sides, side).to_owned());
    assert_eq!(files("Sound=s\nnod=n\n// Nod=x", SIDES), ["s", "n", "s", "s"]);
    assert_eq!(files("Allied=a\nRussian=r\nYuri=y\nNod=n", SIDES), ["a", "n", "y", "A"]);
    assert_eq!(files("Allied=a", ["GDI", "Nod", "Allied"]), ["A", "A", "a", "A"]);
}

#[test]
fn a_subtitle_is_kept_with_its_category() {
    let line = quiet("Text=Warning:  low power, \"now\"\nCategory=system");
    assert_eq!((&*line.text, line.category), ("Warning:  low power, \"now\"", Category::System));
}

#[test]
fn a_mistake_is_reported_with_its_line_and_leaves_the_default() {
    let cases = [
        ("Priority=HIGH", "`Priority=HIGH` is unknown and is ignored; write one of LOW NORMAL IMPORTANT CRITICAL"),
        ("Control=QEUE", "`Control=QEUE` is unknown and is ignored; did you mean `QUEUE`?"),
        ("Priorty=LOW", "`Priorty=LOW` is read as a side's file; did you mean `Priority`?"),
        ("Delay=long", "`Delay=long` has no number and is ignored; write a number of seconds"),
        ("Delay=0.2s", "`Delay=0.2s` is read without its `s`"),
    ];
    for (keys, expected) in cases {
        let (line, said) = line(keys);
        assert_eq!(said, [format!("EVA.INI:4: {expected}")]);
        assert_eq!((line.priority, line.control, line.delay_ms), (Priority::Normal, Control::Standard, 200));
    }
}

#[test_support::needs(game_data)]
#[test]
fn a_yuris_revenge_list_loads_quietly() {
    let data = std::fs::read(game_data().join("mods/ulti/evamd.ini")).unwrap();
    let (lines, diagnostics) = Lines::load(&[IniFile::new("evamd.ini", &data)]).unwrap();
    assert_eq!(diagnostics, []);
    let ready = &lines.lines()[5];
    assert_eq!((&*ready.name, &*ready.text), ("EVA_IronCurtainReady", "Iron Curtain ready."));
    assert_eq!([0, 1, 2].map(|side| ready.file(&SIDES, side)), ["ceva006", "csof006", "cyur006"]);
    assert_eq!((ready.control, lines.lines()[4].priority), (Control::Queue, Priority::Critical));
}
