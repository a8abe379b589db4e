use super::*;
use crate::game_data;

fn load_all(texts: &[&str]) -> (Themes, Vec<Diagnostic>) {
    let files: Vec<_> = texts.iter().map(|text| IniFile::new("THEME.INI", text.as_bytes())).collect();
    Themes::load(&files, &STOCK_SIDES).unwrap()
}

/// The theme with these keys, and what is said about them.
fn theme(keys: &str) -> (Theme, Vec<String>) {
    let (themes, diagnostics) = load_all(&[&format!("[Themes]\n0=A\n[A]\n{keys}")]);
    (themes.themes[0].clone(), diagnostics.iter().map(|found| found.advice().to_string()).collect())
}

fn quiet(keys: &str) -> Theme {
    let (theme, said) = theme(keys);
    assert_eq!(said, [""; 0]);
    theme
}

fn fades(keys: &str) -> (u32, u32, f64) {
    let fades = load_all(&[&format!("[General]\n{keys}")]).0.fades();
    (fades.fade_out_ms, fades.cross_fade_ms, fades.ion_storm_volume)
}

#[test]
fn a_later_file_is_laid_over_an_earlier_one_and_only_listed_themes_exist() {
    let (themes, _) = load_all(&[
        "[Themes]\n00=A\n51=B\n[A]\nName=x\nScenario=3\n[D]\nName=d",
        "[Themes]\nTSR00=C\n9=a\n[a]\nName=y",
    ]);
    assert_eq!(themes.themes().iter().map(|theme| &theme.name).collect::<Vec<_>>(), ["A", "B", "C"]);
    assert_eq!((&*themes.themes[0].title, themes.themes[0].scenario), ("y", 3));
    assert_eq!(themes.theme(ThemeId::new(2)).unwrap().name, "C");
    assert_eq!(themes.theme(ThemeId::new(3)).unwrap_err().to_string(), "there is no theme 3; the table has 3");
}

#[test]
fn look_up_tries_names_in_any_case_and_then_titles_in_exact_case() {
    let (themes, _) = load_all(&["[Themes]\n0=A\n1=Storm\n2=GLOOM\n[A]\nName=Ion Storm\n[GLOOM]\nName=Ionic"]);
    let found = ["storm", "Storm", "Ion", "onic", "ion", ""].map(|text| themes.find(text).map(ThemeId::index));
    assert_eq!(found, [Some(1), Some(1), Some(0), Some(2), None, None]);
    assert_eq!(themes.lookup("glom").unwrap_err().to_string(), "`glom` is not in [Themes]; did you mean `GLOOM`?");
}

#[test]
fn a_theme_with_no_keys_has_the_defaults() {
    let theme = quiet("Side=");
    assert_eq!((&*theme.title, &*theme.artist, &*theme.file, theme.length_seconds), ("", "", "A", 0));
    assert_eq!((theme.is_normal, theme.repeats, theme.scenario, theme.volume), (true, false, 0, 1.0));
    assert_eq!((theme.sides.len(), theme.addon), (0, Addon::None));
}

#[test]
fn each_key_is_read() {
    let theme = quiet("name=T\nArtist=F\nSound=s\nNormal=false\nRepeat=1\nScenario=4\nVolume=80\nRequiredAddon=1");
    assert_eq!((&*theme.title, &*theme.artist, &*theme.file), ("T", "F", "s"));
    assert_eq!((theme.is_normal, theme.repeats, theme.scenario, theme.volume), (false, true, 4, 0.8));
    let addons = [0, 1, -1, 2].map(|number| self::theme(&format!("RequiredAddon={number}")).0.addon);
    assert_eq!(addons, [Addon::None, Addon::Firestorm, Addon::Firestorm, Addon::Unknown]);
}

#[test]
fn length_is_minutes_with_the_fraction_of_a_second_dropped() {
    let lengths = ["3.27", "3,27", "4.1", "215"].map(|text| quiet(&format!("Length={text}")).length_seconds);
    assert_eq!(lengths, [196, 196, 246, 12_900]);
}

#[test]
fn the_length_that_is_suggested_for_minutes_and_seconds_is_the_same_time() {
    for seconds in 1..60 {
        let (read, said) = theme(&format!("Length=3:{seconds:02}"));
        let suggested = said[0].rsplit(' ').next().unwrap();
        assert_eq!((read.length_seconds, quiet(&format!("Length={suggested}")).length_seconds), (180, 180 + seconds));
    }
}

#[test]
fn a_side_list_admits_its_known_sides_or_else_all() {
    let admitted = |keys| [0, 1, 2].map(|side| theme(keys).0.is_for(&STOCK_SIDES, side));
    assert_eq!(admitted("Side=nod"), [false, true, false]);
    assert_eq!(admitted("Side=Civilian , GDI,"), [true, false, true]);
    assert_eq!(admitted("Side=allies,Nod"), [false, true, false]);
    assert_eq!([admitted("Side=1"), admitted("Side=allies")], [[true; 3]; 2]);
    assert!(quiet("Side=<None>").sides.is_empty());
    assert!(!theme("Side=allies").0.is_for(&["Allies", "Soviet"], 1));
}

#[test]
fn a_mistake_is_reported_and_leaves_the_default() {
    let cases = [
        ("Side=1", "`Side=1` has the unknown side `1`, so every side hears the theme"),
        ("Side=GDI,Nood", "`Side=GDI,Nood` has the unknown side `Nood`, which is skipped; did you mean `Nod`?"),
        ("Volume=loud", "`Volume=loud` has no number and is ignored"),
        ("Normal=maybe", "`Normal=maybe` is ignored; write yes or no"),
        ("Length=3:27", "`Length=3:27` is read without its seconds; write minutes, as in 3.45"),
        ("RequiredAddon=2", "`RequiredAddon=2` is never met"),
        ("Repaet=yes", "the unknown key `Repaet` is ignored; did you mean `Repeat`?"),
        ("[General]\nFadeOutt=1", "the unknown key `FadeOutt` is ignored; did you mean `FadeOut`?"),
    ];
    for (keys, expected) in cases {
        let (theme, said) = theme(keys);
        assert!(said.len() == 1 && said[0].starts_with(expected), "{said:?}");
        assert_eq!((theme.volume, theme.is_normal, theme.repeats), (1.0, true, false));
    }
    assert_eq!(load_all(&["[Themes]\n0=A\n\n0=B"]).1[0].line, 4);
}

#[test]
fn fades_are_seconds_up_to_a_minute_under_the_keys_of_either_engine() {
    assert_eq!(fades(""), (1500, 0, 0.33));
    assert_eq!(fades("FadeOut=.25\nCrossFade=99\nIonStormVolume=50"), (250, 60_000, 0.5));
    assert_eq!(fades("FadeOutSeconds=-1\nCrossFading=yes"), (0, 10_000, 0.33));
    assert_eq!(fades("CrossFadeSeconds=3").1, 0);
    assert_eq!(fades("CrossFadeSeconds=3\nCrossFading=yes").1, 3000);
    assert_eq!(fades("FadeOut=1\nFadeOutSeconds=2\nCrossFade=0\nCrossFading=yes"), (1000, 0, 0.33));
}

#[test_support::needs(game_data)]
#[test]
fn real_files_load_quietly() {
    let load = |path| {
        let data = std::fs::read(game_data().join(path)).unwrap();
        let (themes, diagnostics) = Themes::load(&[IniFile::new(path, &data)], &STOCK_SIDES).unwrap();
        assert_eq!(diagnostics, []);
        themes.themes
    };
    let cncnet = load("mods/cncnet/INI/Theme.ini");
    assert_eq!((cncnet.len(), &*cncnet[2].title, cncnet[2].length_seconds), (32, "Dusk Hour", 246));
    assert_eq!((cncnet[0].is_normal, cncnet[0].repeats, cncnet[2].is_for(&STOCK_SIDES, 1)), (false, true, false));
    // Of its 30 entries, two are INTRO.
    let ulti = load("mods/ulti/thememd.ini");
    assert_eq!((ulti.len(), &*ulti[0].title, &*ulti[0].file), (29, "THEME:BrainFreeze", "BrainFre"));
}
