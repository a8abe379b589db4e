//! Each way to lay out a mod gives the same sounds through the C interface and through the command.
#![cfg(all(feature = "cli", target_os = "linux"))]

#[allow(dead_code, reason = "each test program uses a part")]
mod c;
mod cli_support;

use c::{Program, output_of, project};
use cli_support::{Desk, wav};
use ts_sound_formats::files::mix_id;

/// Runs `c_tests/list_sounds.c` on the desk's folder. The output includes the library's log.
fn through_c(desk: &Desk, arguments: &[&str]) -> String {
    let program = Program::new().compile([project("c_tests/list_sounds.c")]).link_shared();
    output_of(program.command().arg(desk.path("")).args(arguments))
}

/// Asserts that both load exactly the `expected` sounds, each written as its name and its volume. Returns what the C
/// program printed.
#[track_caller]
fn both_load(desk: &Desk, expected: &[&str]) -> String {
    let printed = through_c(desk, &[]);
    assert_eq!(Vec::from_iter(printed.lines().filter_map(|line| line.strip_prefix("sound "))), expected, "{printed}");
    for (id, sound) in expected.iter().enumerate() {
        let (name, volume) = sound.split_once(' ').unwrap();
        let shown = desk.run(&format!("show {name} ."));
        shown.says(&format!("{name} is sound {id},"));
        // For an engine that takes no percentages, the command shows a fraction.
        let fraction = (volume.trim_end_matches('%').parse::<f64>().unwrap() / 100.0).to_string();
        let value = shown.out.lines().find_map(|line| line.strip_prefix("Volume ")?.split_whitespace().next());
        assert!(value == Some(volume) || value == Some(&fraction), "{}", shown.out);
    }
    desk.run("check . --no-samples").says(&format!("{} sound", expected.len()));
    printed
}

/// A MIX archive with one member.
fn archive(name: &[u8], member: &[u8]) -> Vec<u8> {
    let size = (member.len() as u32).to_le_bytes();
    [&[0, 0, 0, 0, 1, 0][..], &size, &mix_id(name).to_le_bytes(), &[0; 4], &size, member].concat()
}

#[test]
fn an_include_is_followed_in_a_folder_and_in_an_archive() {
    for (list, section) in [("sound.ini", "#include"), ("sound.ini", "$Include"), ("soundmd.ini", "#include")] {
        let desk = Desk::new()
            .with(list, format!("[{section}]\n1=parts\\More.ini\n2=last.ini\n[SoundList]\n1=Gun\n[Gun]\nVolume=10\n"))
            .with("Parts/more.ini", "[SoundList]\n+=Bomb\n[Gun]\nVolume=20\n[Bomb]\nVolume=30\n")
            .with("ecache01.mix", archive(b"last.ini", b"[Bomb]\nVolume=40\n"));
        both_load(&desk, &["Gun 20%", "Bomb 40%"]);
    }
}

#[test]
fn sections_inherit_in_the_forms_of_ares_and_phobos() {
    let list = "[SoundList]\n1=A\n2=B\n[Quiet]\nVolume=5\n[A]:[Quiet]\n[B]\n$Inherits=Loud,Quiet\n[Loud]\nVolume=90\n";
    both_load(&Desk::new().with("soundmd.ini", list), &["A 5%", "B 90%"]);
}

#[test]
fn the_clients_base_folder_wins_over_its_stale_output() {
    let desk = Desk::new()
        .with("INI/Sound01.ini", "[SoundList]\n1=Stale\n")
        .with(
            "INI/Base/Sound01.ini",
            "[INISystem]\nBasedOn=stock/sound.ini\n[SoundList]\n1=New\n[New]\nBaseSection=Old\n",
        )
        .with("INI/Base/Stock/Sound.ini", "[SoundList]\n1=Gone\n2=Old\n[Old]\nVolume=25\n");
    both_load(&desk, &["New 25%", "Old 25%"]);
}

#[test]
fn vinifera_lays_a_list_over_those_that_it_inherits_and_ignores_ares_includes() {
    let desk = Desk::new()
        .with("Vinifera.dll", "")
        .with("Resources/ClientDefinitions.ini", "[Settings]\nExtraCommandLineParams=-CD.\n")
        .with(
            "INI/sound01.ini",
            "[$Inherit]\n1=base.ini\n[#include]\n1=ares.ini\n[SoundList]\n9=Own\n[Own]\nVolume=50\n",
        )
        .with("INI/base.ini", "[SoundList]\n1=Base\n[Own]\nVolume=10\n[Base]\n$Inherits=Own\n")
        .with("INI/ares.ini", "[SoundList]\n2=Never\n");
    let printed = both_load(&desk, &["Own 50%", "Base 50%"]);
    assert!(printed.contains("sound01.ini:4: `[#include]` has no effect: Vinifera does not know it"), "{printed}");
}

#[test]
fn a_mistake_in_an_included_file_is_told_at_its_own_line() {
    let desk = Desk::new()
        .with("sound.ini", "[#include]\n1=more.ini\n2=gone.ini\n[SoundList]\n1=Gun\n")
        .with("more.ini", "\n[Gun]\nVolume50\nLimt=1\n");
    let (printed, checked) = (both_load(&desk, &["Gun 100%"]), desk.run("check . --no-samples"));
    for place in ["sound.ini:3", "more.ini:3", "more.ini:4"] {
        assert!(printed.contains(place), "{printed}");
        checked.says(place);
    }
}

#[test]
fn a_red_alert_2_list_is_recognised_or_said_to_be_unclear() {
    let names = ["GISelect", "ConscriptSelect", "KirovSelect", "TanyaSelect", "MenuClick"];
    let list = String::from_iter(names.map(|name| format!("[SoundList]\n{name}={name}\n[{name}]\nVolume=1\n")));
    let at = |volume| names.map(|name| format!("{name} {volume}%"));
    let desk = Desk::new().with("sound.ini", list);
    both_load(&desk, &at(1).each_ref().map(String::as_str));
    desk.run("show MenuClick sound.ini").says("\nVolume 1% ");
    both_load(&desk.with("sun.ini", ""), &at(100).each_ref().map(String::as_str));

    let desk = Desk::new().with("sound.ini", "[SoundList]\n1=Gun\n[Gun]\nSounds=$gun\nVolume=1\n");
    let doubt = "no file shows which game this is";
    assert!(both_load(&desk, &["Gun 100%"]).contains(doubt));
    desk.run("check sound.ini --no-samples").says(doubt);
    assert!(!both_load(&desk.with("RA2.INI", ""), &["Gun 1%"]).contains(doubt));
}

#[test]
fn a_list_from_memory_has_the_meanings_and_the_includes_of_the_mounted_game() {
    let desk = Desk::new().with("soundmd.ini", "[SoundList]\n1=Old\n").with("more.ini", "[New]\nVolume=1\n");
    let printed = through_c(&desk, &["[SoundList]\n1=New\n[#include]\n1=more.ini"]);
    assert!(printed.contains("sound New 1%\n") && !printed.contains("Old"), "{printed}");
}

#[test]
fn names_titles_and_samples_may_be_in_a_code_page() {
    let list = b"[SoundList]\n1=T\xD6R\n2=T\xDCR\n[T\xDCR]\nSounds=t\xFCr\nVolume=50\n";
    let sample = wav(&[1; 100]);
    for (file, contents) in [("tür.wav", sample.clone()), ("ECACHE01.MIX", archive(b"t\xFCr.wav", &sample))] {
        let theme = b"[Themes]\n1=Dusk\n[Dusk]\nName=D\xE4mmerung\n";
        let desk = Desk::new().with("sound.ini", list).with("theme.ini", theme).with(file, contents);
        let printed = both_load(&desk, &["TÖR 100%", "TÜR 50%"]);
        assert!(printed.contains("theme Dämmerung") && printed.contains("the door is sound 1, and loads"), "{printed}");
        desk.run("show TÜR .").says(file);
    }
}

#[test]
fn music_is_found_in_the_archive_of_the_side() {
    let desk = Desk::new()
        .with("sound.ini", "[SoundList]\n1=Gun\n")
        .with("theme.ini", "[Themes]\n1=Score\n[Score]\nName=Won\n");
    assert!(through_c(&desk, &[]).contains("theme Won: is silent"));
    let desk = desk.with("sidec01.mix", archive(b"score.wav", &wav(&[1; 4000])));
    assert!(through_c(&desk, &[]).contains("theme Won: plays"));
}
