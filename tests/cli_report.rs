//! The files that `report` writes. `tests/browser` tries the page itself.

#![cfg(feature = "cli")]

mod cli_support;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use cli_support::{Desk, wav};

/// Three level samples of half a second, and the sound IT with `keys`.
fn desk(keys: &str) -> Desk {
    let desk = Desk::new().with("mod/SOUND.INI", format!("[SoundList]\n0=IT\n[IT]\n{keys}"));
    [("A", 1000), ("B", 2000), ("C", 3000)]
        .iter()
        .fold(desk, |desk, (name, level)| desk.with(&format!("mod/{name}.WAV"), wav(&[*level; 4000])))
}

fn page(desk: &Desk) -> String {
    assert_eq!(desk.run("report mod -o out").says("to out/index.html").status, 0);
    fs::read_to_string(desk.path("out/index.html")).unwrap()
}

/// Each take that the page names, as its level in the middle of every half second.
fn takes(keys: &str) -> Vec<Vec<i16>> {
    let desk = desk(keys);
    let levels = |address: &str| {
        let file = fs::read(desk.path("out").join(address)).unwrap();
        assert_eq!(file[22..28], [1, 0, 0x22, 0x56, 0, 0], "mono at 22,050 Hz");
        file[44..].as_chunks().0.iter().skip(5512).step_by(11_025).map(|&bytes| i16::from_le_bytes(bytes)).collect()
    };
    page(&desk).split("data-address=\"").skip(1).map(|rest| levels(rest.split('"').next().unwrap())).collect()
}

#[test]
fn a_take_is_a_whole_play() {
    assert_eq!(takes("Sounds=A B C\nControl=ATTACK DECAY LOOP\nLoop=2"), [[1000, 2000, 2000, 3000]]);
    assert_eq!(takes("Sounds=A B\nControl=ALL LOOP\nLoop=2\nDelay=500"), [[1000, 2000, 0, 1000, 2000]]);
    assert_eq!(takes("Sounds=A\nFShift=-50 -50"), [[1000, 1000]]);
}

#[test]
fn each_choice_of_the_body_has_a_take() {
    for control in ["RANDOM", "SEQUENTIAL"] {
        assert_eq!(takes(&format!("Sounds=A B C\nControl={control}")), [[1000], [2000], [3000]]);
    }
    assert_eq!(takes("Sounds=A B C"), [[1000]]);
    assert_eq!(takes("Sounds=A GONE C\nControl=RANDOM"), [[1000], [3000]]);
}

#[test]
fn a_sound_that_varies_has_takes_that_differ() {
    let takes = takes("Sounds=C\nVShift=-90 0");
    assert!(takes.len() > 1 && takes[0] != takes[1] && takes.iter().all(|take| take[0] <= 3000), "{takes:?}");
}

#[test]
fn a_long_play_ends() {
    assert!((10..=11).contains(&takes("Sounds=A\nControl=LOOP")[0].len()));
    assert_eq!(takes("Sounds=A\nControl=LOOP\nLoop=1000")[0].len(), 40);
}

#[test]
fn the_length_is_that_of_a_rendered_play() {
    for keys in [
        "Sounds=A B C\nControl=ATTACK DECAY LOOP\nLoop=45",
        "Sounds=A B\nControl=ALL LOOP\nLoop=3\nDelay=700\nFShift=-50 -50",
    ] {
        let desk = desk(keys);
        let shown = page(&desk).split("length number\" role=\"cell\" data-value=\"").nth(1).unwrap().to_owned();
        let shown: f64 = shown.split('"').next().unwrap().parse().unwrap();
        desk.run("render IT mod -o it.wav --rate 8000");
        let rendered = (fs::metadata(desk.path("it.wav")).unwrap().len() - 44) as f64 / 32_000.0;
        assert!((shown - rendered).abs() < 0.06, "{keys}: {shown} and {rendered}");
    }
}

#[test]
fn what_is_not_heard_has_no_take() {
    for (keys, label) in
        [("Sounds=GONE", "<i>no file here; perhaps stock</i>"), ("Sounds=A\nVolume=0", "<i>Volume is 0</i>")]
    {
        assert!(takes(keys).is_empty() && page(&desk(keys)).contains(label), "{keys}");
    }
}

fn files_in_takes(desk: &Desk) -> Vec<PathBuf> {
    fs::read_dir(desk.path("out/takes")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_second_report_removes_only_old_takes_that_are_still_its_own() {
    let desk = desk("Sounds=A B C\nControl=RANDOM");
    page(&desk);
    let edited = files_in_takes(&desk).pop().unwrap();
    fs::write(&edited, wav(&[7; 10])).unwrap();
    let desk =
        desk.with("out/takes/2024010112304500.wav", wav(&[9; 10])).with("mod/SOUND.INI", "[SoundList]\n0=GONE\n");
    page(&desk);
    let kept: BTreeSet<_> = files_in_takes(&desk).into_iter().collect();
    assert_eq!(kept, [edited, desk.path("out/takes").join("2024010112304500.wav")].into());
}

#[test]
fn a_damaged_take_is_written_again() {
    let desk = desk("Sounds=A");
    page(&desk);
    let take = files_in_takes(&desk).pop().unwrap();
    let whole = fs::read(&take).unwrap();
    fs::write(&take, vec![0; whole.len()]).unwrap();
    page(&desk);
    assert_eq!(fs::read(&take).unwrap(), whole);
}

#[test]
fn a_page_that_the_user_wrote_or_edited_is_kept() {
    let desk = desk("");
    let edited = page(&desk) + "<p>My notes";
    for mine in ["", "See the ts-sound report", r#"<meta name="generator" content="ts-sound report">"#, &edited] {
        fs::write(desk.path("out/index.html"), mine).unwrap();
        desk.run("report mod -o out").fails("was not written by this `ts-sound report`");
        assert_eq!(fs::read_to_string(desk.path("out/index.html")).unwrap(), mine);
    }
}

#[test]
fn takes_are_not_written_among_the_samples() {
    desk("").with("out/takes/A.WAV", "").run("report mod --source out/takes -o out").fails("is one of the inputs");
}

#[test]
fn a_mods_text_stays_text() {
    let name = "\"></script><u>";
    let page =
        page(&desk("").with("mod/SOUND.INI", format!("[SoundList]\n0={name}\n[{name}]\nSounds={name} A\n{name}=1")));
    assert!(page.contains("&quot;&gt;&lt;/script&gt;&lt;u&gt;") && !page.contains("<u>"));
}
