//! Samples that are not found, and those that sound wrong.

use crate::{Folder, mix, tone, wav};

/// One sound, whose keys start at line 4.
fn sound(keys: &str) -> Folder {
    Folder::new().with_samples().with("sound.ini", format!("[SoundList]\n1=Horn\n[Horn]\n{keys}"))
}

#[test]
fn without_the_games_archives_missing_is_not_told_from_stock() {
    let folder = sound("Control=ALL\nSounds=a b A");
    assert!(!folder.finds(&[("Note :0", "2 audio files not found (`a`, `b`)")]).check().has_stock_samples);
    folder.with("SOUNDS.MIX", mix("a.wav", &tone(1.0, 0.5))).finds(&[("Warning sound.ini:5", "`b` is missing")]);
}

#[test]
fn a_missing_sample_that_the_files_explain_is_a_warning_with_the_fix() {
    let good = tone(1.0, 0.5);
    for (name, file, fix) in [
        ("horn", "horn.wav.wav", "rename `horn.wav.wav` to `horn.wav`"),
        ("horn", "sfx/new/HORN.wav", "which is not searched"),
        ("horn", "horn.m4a", "convert `horn.m4a`"),
        ("\"horn\"", "horn.wav", "remove the quotes"),
        ("sfx\\horn", "sfx/horn.wav", "its name alone"),
        ("horn.aud", "horn.wav", "with no extension"),
    ] {
        sound(&format!("Sounds={name}")).with(file, &good).finds(&[("Warning sound.ini:4", fix)]);
    }
    let both_words = [("Warning sound.ini:5", "rename `big horn`"); 2];
    sound("Control=ALL\nSounds=big horn").with("big horn.wav", &good).finds(&both_words);
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1234\n";
    sound("").with("horn.wav", pointer).finds(&[("Warning sound.ini:2", "git lfs pull")]);
    sound("").with("horn.wav", &good).with("MIX/ecache01.mix", pointer).finds(&[("Warning :0", "git lfs pull")]);
    let yuris = Folder::new().with_samples().with("soundmd.ini", "[SoundList]\n1=Horn\n[Horn]\nSounds=horn");
    yuris
        .with("audio.idx", b"GABA\x02\0\0\0\0\0\0\0")
        .with("audio.bag", pointer)
        .finds(&[("Warning :0", "audio.bag: it is only a Git LFS pointer"), ("Note :0", "stock")]);
}

#[test]
fn a_stock_sample_is_no_misspelling_of_a_file_of_its_family() {
    for (name, file) in [("gun18", "gun19.wav"), ("igiata", "igiatb.wav"), ("15-I018", "00-I018.wav")] {
        sound(&format!("Sounds={name}")).with(file, tone(1.0, 0.5)).finds(&[("Note :0", "stock")]);
    }
}

#[test]
fn a_similar_name_makes_a_warning_only_if_the_sample_cannot_be_stock() {
    let folder = sound("Sounds=hron").with("horn.wav", tone(1.0, 0.5));
    folder.finds(&[("Note :0", "If `hron` is not a stock name, did you mean `horn`")]);
    folder.with("SOUNDS.MIX", mix("a.wav", b"")).finds(&[("Warning sound.ini:4", "did you mean `horn`")]);
}

#[test]
fn a_file_that_hides_a_loose_one_is_noted() {
    let good = tone(1.0, 0.5);
    sound("").with("horn.wav", &good).with("horn.mp3", "").finds(&[("Note sound.ini:2", "horn.mp3")]);
    sound("").with("horn.wav", &good).with("MIX/horn.wav", &good).finds(&[("Note sound.ini:2", "which hides")]);
    sound("").with("horn.wav", &good).with("SOUNDS.MIX", mix("horn.aud", b"")).finds(&[]);
}

#[test]
fn a_silent_sample_is_a_warning_unless_it_is_a_pause_among_others() {
    sound("").with("horn.wav", wav([0; 99])).finds(&[("Warning sound.ini:2", "is silent")]);
    sound("").with("horn.wav", wav([0, 1, -2, 1])).finds(&[("Warning sound.ini:2", "is silent")]);
    sound("").with("horn.wav", tone(3.0, 0.01)).finds(&[]);
    sound("Sounds=a b\nControl=ALL")
        .with("a.wav", tone(1.0, 0.5))
        .with("b.wav", wav([0; 99]))
        .finds(&[("Note sound.ini:4", "`b` is silent")]);
}

#[test]
fn a_flattened_wave_is_clipped_and_one_that_touches_full_scale_is_not() {
    // A sine of twice full scale is beyond it from 30 to 150 degrees: 27 frames of every 40.
    sound("").with("horn.wav", tone(10.0, 2.0)).finds(&[("Note sound.ini:2", "clipped: 68 %")]);
    sound("").with("horn.wav", tone(10.0, 1.0)).finds(&[]);
}

#[test]
fn a_loop_clicks_if_its_end_does_not_meet_its_start() {
    let cut = tone(10.25, 0.5);
    sound("Control=LOOP").with("horn.wav", &cut).finds(&[("Warning sound.ini:2", "jumps by 50 %")]);
    sound("Control=LOOP").with("horn.wav", tone(10.0, 0.5)).finds(&[]);
    sound("Control=LOOP").with("horn.wav", wav([20_000, -20_000].repeat(99))).finds(&[]);
    for keys in ["", "Control=LOOP\nDelay=500", "Control=LOOP\nLoop=1"] {
        sound(keys).with("horn.wav", &cut).finds(&[]);
    }
    sound("Sounds=a b\nControl=LOOP ALL")
        .with("a.wav", tone(10.0, 0.5))
        .with("b.wav", cut)
        .finds(&[("Warning sound.ini:4", "end of `b` to the start of `a`")]);
}

#[test]
fn an_absent_bag_is_one_warning_and_not_one_for_each_sample() {
    let folder =
        Folder::new().with_samples().with("soundmd.ini", "[SoundList]\n1=Horn\n[Horn]\nControl=ALL\nSounds=a b");
    let folder = folder.with("audio.idx", b"GABA\x02\0\0\0\0\0\0\0").with("Sounds/a.wav", tone(1.0, 0.5));
    folder.finds(&[("Warning :0", "audio.bag is absent")]);
}
