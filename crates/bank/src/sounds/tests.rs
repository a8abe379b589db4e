use super::*;

fn load(texts: &[&str]) -> (Bank, Vec<Diagnostic>) {
    Bank::load(&texts.iter().map(|text| IniFile::new("a.ini", text.as_bytes())).collect::<Vec<_>>()).unwrap()
}

fn names(bank: &Bank) -> Vec<&str> {
    bank.sounds().iter().map(|sound| &*sound.name).collect()
}

/// The sound `Gun` with `keys` over `defaults`, and the diagnostics' messages with their fixes.
fn define(defaults: &str, keys: &str) -> (Sound, Vec<String>) {
    let (bank, diagnostics) = load(&[&format!("[SoundList]\n0=Gun\n[Defaults]\n{defaults}\n[Gun]\n{keys}")]);
    let told = |diagnostic: &Diagnostic| diagnostic.to_string().split_once(": ").unwrap().1.to_owned();
    (Sound::clone(&bank.sounds()[0]), diagnostics.iter().map(told).collect())
}

/// The sound for keys that deserve no diagnostic.
#[track_caller]
fn inheriting(defaults: &str, keys: &str) -> Sound {
    let (sound, diagnostics) = define(defaults, keys);
    assert!(diagnostics.is_empty(), "{diagnostics:?}");
    sound
}

#[track_caller]
fn clean(keys: &str) -> Sound {
    inheriting("", keys)
}

/// The sound for keys whose first diagnostic must mention `cause`.
#[track_caller]
fn warned(keys: &str, cause: &str) -> Sound {
    let (sound, diagnostics) = define("", keys);
    assert!(diagnostics.first().is_some_and(|first| first.contains(cause)), "{diagnostics:?}");
    sound
}

#[test]
fn ids_count_from_zero_in_merged_order_whatever_the_keys() {
    let (bank, diagnostics) = load(&["[SoundList]\n9=A\nx=B\n1=C", "[SoundList]\n9=A\n0=D"]);
    assert_eq!((names(&bank), diagnostics), (vec!["B", "C", "A", "D"], vec![]));
    assert_eq!(bank.find("A").map(SoundId::index), Some(2));
}

#[test]
fn a_name_listed_again_keeps_its_first_id() {
    let (bank, diagnostics) = load(&["[SoundList]\n1=Gun\n2=B\n3=GUN\n4=C"]);
    assert_eq!((names(&bank), diagnostics), (vec!["Gun", "B", "C"], vec![]));
}

#[test]
fn a_key_used_again_drops_the_first_sound_with_a_diagnostic() {
    let (bank, diagnostics) = load(&["[SoundList]\n1=A\n2=B\n1=C"]);
    assert_eq!(names(&bank), ["B", "C"]);
    assert_eq!(
        diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>(),
        ["a.ini:4: `1=C` uses the key of `A` again, which drops that sound; give each sound a key of its own"]
    );
}

#[test]
fn a_sound_that_only_changes_its_key_is_not_reported_as_dropped() {
    assert_eq!(load(&["[SoundList]\n1=A", "[SoundList]\n1=B\n2=a"]).1, []);
}

#[test]
fn a_sound_with_no_section_has_the_built_in_defaults() {
    let (bank, diagnostics) = load(&["[SoundList]\n0=Gun"]);
    let sound = &bank.sounds()[0];
    assert_eq!(diagnostics, []);
    assert_eq!(sound.samples, ["Gun"]);
    assert_eq!((sound.priority, sound.volume, sound.min_volume, sound.range, sound.limit), (10, 1.0, 0.0, 28, 3));
    assert_eq!((sound.loop_count, sound.attack_count, sound.decay_count), (0, 0, 0));
    assert_eq!((&sound.delay_ms, &sound.fshift, &sound.vshift), (&(0..=0), &(0..=0), &(0..=0)));
    assert_eq!((sound.control, sound.sound_type), (Control::empty(), SoundType::SCREEN));
}

#[test]
fn an_unlisted_section_defines_nothing() {
    let (bank, _) = load(&["[SoundList]\n0=A\n[B]\nPriority=5"]);
    assert_eq!((names(&bank), bank.find("B")), (vec!["A"], None));
}

#[test]
fn a_listed_none_takes_an_id_but_is_never_found() {
    let (bank, _) = load(&["[SoundList]\n0=<None>\n1=A"]);
    assert_eq!((bank.find("<none>"), bank.find("A")), (None, Some(SoundId::new(1))));
}

#[test]
fn names_keys_and_words_match_in_any_letter_case() {
    let (bank, diagnostics) = load(&["[soundlist]\n0=Gun\n[GUN]\nvshift=5\nCONTROL=Loop\npriority=hIgh"]);
    let sound = &bank.sounds()[bank.find("gUN").unwrap().index()];
    assert_eq!((&sound.vshift, sound.control, sound.priority, diagnostics), (&(-5..=0), Control::LOOP, 100, vec![]));
}

#[test]
fn defaults_take_every_key_but_sounds() {
    let keys = "Priority=1\nVolume=2\nMinVolume=3\nRange=4\nLimit=5\nLoop=6\nDelay=7\nFShift=8\nVShift=9\n\
                Control=ALL\nType=LOCAL\nAttack=10\nDecay=11";
    assert_eq!(inheriting(keys, ""), clean(keys));
    let (sound, diagnostics) = define("Sounds=a b", "");
    assert_eq!(sound.samples, ["Gun"]);
    assert_eq!(diagnostics, ["`Sounds=a b` is ignored in [Defaults]; give each sound its own"]);
}

#[test]
fn a_sounds_own_flags_replace_the_default_ones() {
    let sound = inheriting("Control=LOOP\nType=GLOBAL", "Control=RANDOM\nType=LOCAL");
    assert_eq!((sound.control, sound.sound_type), (Control::RANDOM, SoundType::LOCAL));
}

#[test]
fn an_ignored_value_leaves_the_default() {
    let defaults =
        "Priority=1\nVolume=2\nMinVolume=3\nRange=4\nLimit=5\nLoop=6\nDelay=7\nFShift=8\nVShift=9\nAttack=10\nDecay=11";
    for key in defaults.lines().map(|line| line.split_once('=').unwrap().0) {
        let (sound, diagnostics) = define(defaults, &format!("{key}=12\n{key}=lots"));
        assert_eq!(sound, clean(defaults), "{key}");
        assert!(matches!(&diagnostics[..], [only] if only.contains("is ignored; write")), "{diagnostics:?}");
    }
}

#[test]
fn channels_default_to_16_and_are_held_to_4_to_32() {
    let channels = |value: &str| {
        let (bank, diagnostics) = load(&[&format!("[General]\nChannels={value}")]);
        (bank.channels(), diagnostics.len())
    };
    assert_eq!(
        ["4", "32", "3", "33", "-9", "many", ""].map(channels),
        [(4, 0), (32, 0), (4, 1), (32, 1), (4, 1), (16, 1), (16, 0)]
    );
    assert_eq!(Bank::default().channels(), 16);
}

#[test]
fn lists_split_on_spaces_tabs_and_commas() {
    let sound = clean("Sounds=a b\tc,d , ,e\nControl=LOOP,ALL\tQUEUE\nDelay=1,2");
    assert_eq!(sound.samples, ["a", "b", "c", "d", "e"]);
    assert_eq!((sound.control, sound.delay_ms), (Control::LOOP | Control::ALL | Control::QUEUE, 1..=2));
}

#[test]
fn sample_names_lose_their_prefixes_and_keep_their_length() {
    let long = "x".repeat(40);
    assert_eq!(clean(&format!("Sounds=$a #b $#c$ $ {long}")).samples, ["a", "b", "c$", &long]);
    assert_eq!(warned("Sounds=$,", "names no sample").samples, ["Gun"]);
}

#[test]
fn samples_past_32_are_dropped() {
    let list = |count| format!("Sounds={}", (1..=count).map(|n| format!("s{n} ")).collect::<String>());
    assert_eq!(warned(&list(34), "from `s33` on").samples, clean(&list(32)).samples);
}

#[test]
fn priority_is_a_word_or_a_number_without_its_fraction() {
    let priority = |value| clean(&format!("Priority={value}")).priority;
    assert_eq!(["LOWEST", "LOW", "NORMAL", "HIGH", "CRITICAL"].map(priority), [0, 10, 50, 100, 255]);
    assert_eq!(["0", "77", "77.9", "255.9", "-0.5", "$1F"].map(priority), [0, 77, 77, 255, 0, 31]);
    assert_eq!(warned("Priority=256", "clamped to 255").priority, 255);
    assert_eq!(warned("Priority=-1", "clamped to 0").priority, 0);
}

#[test]
fn only_the_first_word_of_a_priority_counts() {
    assert_eq!(warned("Priority=HIGH LOW", "without its `LOW`").priority, 100);
    assert_eq!(warned("Priority=7up", "without its `up`").priority, 7);
    assert_eq!(warned("Priority=very HIGH", "is ignored").priority, 10);
}

#[test]
fn a_volume_up_to_1_is_a_fraction_and_above_it_a_percentage() {
    let volume = |value| clean(&format!("Volume={value}")).volume;
    assert_eq!(["0", ".25", "1", "1.0", "1.5", "80", "100"].map(volume), [0.0, 0.25, 1.0, 1.0, 0.015, 0.8, 1.0]);
    assert_eq!(warned("Volume=200", "clamped to 100").volume, 1.0);
    assert_eq!(warned("Volume=-0.5", "clamped to 0").volume, 0.0);
    assert_eq!(clean("MinVolume=30").min_volume, 0.3);
}

#[test]
fn a_volume_may_have_a_percent_sign_or_a_decimal_comma() {
    let volume = |value| clean(&format!("Volume={value}")).volume;
    assert_eq!(["80%", "80 %", "0,8", "1%", "0,5%"].map(volume), [0.8, 0.8, 0.8, 0.01, 0.005]);
    assert_eq!(warned("Volume=80 90", "without its `90`").volume, 0.8);
}

#[test]
fn whole_numbers_are_held_to_their_ranges() {
    let numbers = |sound: Sound| (sound.range, sound.limit, sound.loop_count, sound.attack_count, sound.decay_count);
    assert_eq!(numbers(clean("Range=1000\nLimit=128\nLoop=100000\nAttack=32\nDecay=32")), (1000, 128, 100_000, 32, 32));
    let (over, diagnostics) = define("", "Range=1001\nLimit=129\nLoop=100001\nAttack=33\nDecay=256");
    assert_eq!((numbers(over), diagnostics.len()), ((1000, 128, 100_000, 32, 32), 5));
    assert_eq!(diagnostics[1], "`Limit=129` is out of range and is clamped to 128; keep within 0 to 128");
    assert_eq!(numbers(warned("Range=-1\nLimit=-1", "clamped to 0")), (0, 0, 0, 0, 0));
    assert_eq!(warned("Limit=12abc", "without its `abc`").limit, 12);
}

#[test]
fn loop_limit_stands_in_for_an_absent_or_negative_loop() {
    assert_eq!(inheriting("Loop=9", "LoopLimit=4").loop_count, 4);
    assert_eq!(clean("Loop=0\nLoopLimit=4").loop_count, 0);
    assert_eq!(warned("Loop=-1\nLoopLimit=4", "is negative").loop_count, 4);
    assert_eq!(define("LoopLimit=9", "Loop=-1").0.loop_count, 9);
}

#[test]
fn a_delay_is_one_number_or_a_range_in_either_order() {
    let delay = |value| clean(&format!("Delay={value}")).delay_ms;
    assert_eq!(["250", "250ms", "100 300", "300 100"].map(delay), [250..=250, 250..=250, 100..=300, 100..=300]);
    assert_eq!(warned("Delay=1 2 3.5", "is read as `1 2`").delay_ms, 1..=2);
    assert_eq!(warned("Delay=100-300", "is read as `100`").delay_ms, 100..=100);
    assert_eq!(warned("Delay=100 to 300", "is read as `100 300`").delay_ms, 100..=300);
}

#[test]
fn a_decimal_point_makes_both_ends_of_a_delay_seconds() {
    let delay = |value| clean(&format!("Delay={value}")).delay_ms;
    assert_eq!(["1.5", "0.5 2", "2 3.", "1.001"].map(delay), [1500..=1500, 500..=2000, 2000..=3000, 1001..=1001]);
    assert_eq!(warned("Delay=1.5ms", "is read as `1.5`").delay_ms, 1500..=1500);
}

#[test]
fn a_delay_is_held_between_nothing_and_a_day() {
    assert_eq!(warned("Delay=-5 99999999999", "clamped to 0").delay_ms, 0..=86_400_000);
    assert_eq!(define("", "Delay=-5").1.len(), 1);
}

#[test]
fn one_pitch_shift_goes_both_ways() {
    let fshift = |value| clean(&format!("FShift={value}")).fshift;
    assert_eq!(
        ["10", "-10", "10%", "5 -15", "-50 100"].map(fshift),
        [-10..=10, -10..=10, -10..=10, -15..=5, -50..=100]
    );
    assert_eq!(warned("FShift=200", "clamped to -50").fshift, -50..=100);
}

#[test]
fn one_loudness_shift_goes_only_down() {
    let vshift = |value| clean(&format!("VShift={value}")).vshift;
    assert_eq!(["10", "-10", "20 5", "-100 100"].map(vshift), [-10..=0, -10..=0, 5..=20, -100..=100]);
    assert_eq!(warned("VShift=-101 101", "clamped to -100").vshift, -100..=100);
}

#[test]
fn shifts_round_to_whole_percent_with_halves_away_from_zero() {
    let sound = clean("FShift=-2.5% 2.4%\nVShift=0.5");
    assert_eq!((sound.fshift, sound.vshift), (-3..=2, -1..=0));
}

#[test]
fn each_control_word_sets_its_bit() {
    let words = [
        "NORMAL",
        "LOOP",
        "RANDOM",
        "ALL",
        "PREDELAY",
        "INTERRUPT",
        "ATTACK",
        "DECAY",
        "AMBIENT",
        "SEQUENTIAL",
        "QUEUE",
    ];
    assert_eq!(
        words.map(|word| clean(&format!("Control={word}")).control.bits()),
        [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512]
    );
}

#[test]
fn each_type_word_sets_its_bit_or_has_no_effect() {
    let bits = |words| clean(&format!("Type={words}")).sound_type.bits();
    assert_eq!(["SCREEN", "LOCAL", "GLOBAL", "SHROUD", "UNSHROUDED", "SHROUDED"].map(bits), [1, 2, 4, 8, 8, 16]);
    assert_eq!(bits("NORMAL UNSHROUD VIOLENT MOVEMENT QUIET LOUD PLAYER NOISE_SHY NOISESHY GUN_SHY GUNSHY AMBIENT"), 0);
}

#[test]
fn an_unknown_flag_is_left_out() {
    assert_eq!(warned("Control=LOOP RANDMO", "did you mean `RANDOM`?").control, Control::LOOP);
    assert_eq!(warned("Type=xyzzy LOCAL", "the flags are SCREEN LOCAL").sound_type, SoundType::LOCAL);
}

#[test]
fn flags_that_are_all_unknown_still_replace_the_default() {
    let (sound, _) = define("Control=LOOP ATTACK\nType=GLOBAL", "Control=x\nType=y");
    assert_eq!((sound.control, sound.sound_type, sound.attack_count), (Control::empty(), SoundType::empty(), 0));
}

#[test]
fn attack_and_decay_come_from_the_key_then_the_control_line_then_the_defaults() {
    let counts = |keys| {
        let (sound, _) = define("Attack=4\nDecay=5", keys);
        (sound.attack_count, sound.decay_count)
    };
    assert_eq!(counts("Attack=2\nDecay=0\nControl=DECAY"), (2, 0));
    assert_eq!(counts("Control=ATTACK"), (1, 0));
    assert_eq!(counts("Control=DECAY\nAttack=-1\nDecay=-1"), (0, 1));
    assert_eq!(counts("Attack=-1"), (4, 5));
    assert_eq!(inheriting("Control=ATTACK", "").attack_count, 1);
}

#[test]
fn a_misspelt_key_or_priority_is_reported_with_what_was_meant() {
    assert_eq!(define("", "Volmue=5\n// Volume=6").1, ["the unknown key `Volmue` is ignored; did you mean `Volume`?"]);
    assert_eq!(warned("Priority=hihg", "did you mean `HIGH`?").priority, 10);
    assert_eq!(load(&["[General]\nChanels=8"]).1[0].fix.as_deref(), Some("did you mean `Channels`?"));
}

#[test]
fn a_mistake_in_the_defaults_is_reported_once_and_diagnostics_come_in_line_order() {
    let (_, diagnostics) = load(&["[SoundList]\n0=A\n1=B\n[B]\nRange=x\n[Defaults]\nLimit=x\noops"]);
    assert_eq!(diagnostics.iter().map(|diagnostic| diagnostic.line).collect::<Vec<_>>(), [5, 7, 8]);
}

#[test]
fn each_value_remembers_the_line_that_gave_it() {
    let text =
        "[SoundList]\n0=A\n[Defaults]\nRange=1\nLimit=1\n[A]\nLimit=2\nRange=x\nLoopLimit=3\nControl=ATTACK\nDecay=1";
    let mut report = Report::default();
    let document = Document::read(&[IniFile::new("a.ini", text.as_bytes())], &mut report).unwrap();
    let table = Table::read(&document, &mut report).unwrap();
    let lines = [Key::Range, Key::Limit, Key::Loop, Key::Attack, Key::Decay, Key::Volume]
        .map(|key| table.sounds[0].1.entry(key).map(|entry| entry.origin.line));
    assert_eq!(lines, [Some(4), Some(7), Some(9), Some(10), Some(11), None]);
}

#[test]
fn a_list_may_have_65535_sounds_and_no_more() {
    // With as many keys in [Defaults], so that reading them once for each sound would never end.
    let list: String = (0..65_535).map(|n| format!("{n}=S{n}\n")).collect();
    let text = format!("[Defaults]\n{list}[SoundList]\n{list}again=S0\n");
    assert_eq!(load(&[&text]).0.find("s65534"), Some(SoundId::new(65_534)));
    let error = Bank::load(&[IniFile::new("a.ini", format!("{text}more=X").as_bytes())]).unwrap_err();
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (ErrorKind::TooLarge, "[SoundList] has 65536 sounds; the limit is 65,535")
    );
}

#[test]
fn attacks_come_first_and_decays_last_unless_they_leave_no_body() {
    let parts = |keys| clean(&format!("Sounds=a b c d e f\n{keys}")).parts();
    assert_eq!(parts("Attack=2\nDecay=3"), [0..2, 2..3, 3..6]);
    assert_eq!(parts("Attack=3\nDecay=3"), [0..0, 0..6, 6..6]);
}

#[test]
fn names_in_a_code_page_keep_their_own_ids() {
    let (bank, diagnostics) = Bank::load(&[IniFile::new("a.ini", b"[SoundList]\n0=T\xDCR\n1=T\xD6R\n2=LAST")]).unwrap();
    let id = |name| bank.find(name).map(SoundId::index);
    assert_eq!(([id("tÜr"), id("TÖR"), id("LAST")], diagnostics.len()), ([0, 1, 2].map(Some), 0));
}

mod yuris_revenge {
    use super::*;

    /// The sound `Gun`, and how many diagnostics there are.
    fn define(defaults: &str, keys: &str) -> (Sound, usize) {
        let text = format!("[SoundList]\n0=Gun\n[Defaults]\n{defaults}\n[Gun]\n{keys}");
        let (bank, found) = Bank::load_as(&[IniFile::new("a.ini", text.as_bytes())], Dialect::YurisRevenge).unwrap();
        (Sound::clone(&bank.sounds()[0]), found.len())
    }

    /// One value of the sound with `keys`, and how many diagnostics there are.
    fn read<T>(keys: &str, value: impl Fn(Sound) -> T) -> (T, usize) {
        let (sound, count) = define("", keys);
        (value(sound), count)
    }

    #[test]
    fn a_sound_with_no_keys_is_silent_and_has_that_games_defaults() {
        let (sound, count) = define("Priority=NORMAL", "");
        assert_eq!((sound.samples.len(), sound.volume, sound.min_volume, sound.priority, count), (0, 0.8, 0.2, 50, 0));
        assert_eq!((sound.range_pixels(), sound.limit, sound.parts()), (600, 5, [0..0, 0..0, 0..0]));
    }

    #[test]
    fn a_comma_is_part_of_its_word() {
        assert_eq!(read("Sounds=$a,b\t#c", |sound| sound.samples.join("|")), ("a,b|c".into(), 1));
        assert_eq!(read("Control=LOOP, RANDOM", |sound| sound.control).0, Control::RANDOM);
    }

    #[test]
    fn a_volume_is_always_a_percentage() {
        let volume = |keys| read(keys, |sound| sound.volume);
        assert_eq!(["Volume=1", "Volume=50%", "Volume=0.5"].map(volume), [(0.01, 0), (0.5, 0), (0.005, 1)]);
    }

    #[test]
    fn a_priority_is_one_of_five_words() {
        let priority = |keys| read(keys, |sound| sound.priority);
        assert_eq!(["Priority=high", "Priority=100"].map(priority), [(100, 0), (50, 1)]);
    }

    #[test]
    fn shifts_and_delays_are_whole_numbers() {
        assert_eq!(["FShift=5", "FShift=5 -5"].map(|keys| read(keys, |sound| sound.fshift)), [(5..=5, 0), (-5..=5, 0)]);
        assert_eq!(["VShift=9", "VShift=-9"].map(|keys| read(keys, |sound| sound.vshift)), [(-9..=0, 0), (0..=0, 1)]);
        assert_eq!(read("Delay=1.5 300", |sound| sound.delay_ms), (1..=300, 1));
    }

    #[test]
    fn attacks_and_decays_need_their_flags() {
        let counts = |keys| read(keys, |sound| (sound.attack_count, sound.decay_count));
        assert_eq!(counts("Control=ATTACK DECAY\nAttack=3\nDecay=0"), ((3, 1), 0));
        assert_eq!(counts("Control=DECAY\nAttack=3"), ((0, 1), 1));
    }

    #[test]
    fn later_flags_and_keys_are_unknown() {
        let (sound, count) = define("", "Control=LOOP QUEUE SEQUENTIAL\nType=SHROUD SHROUDED\nLoopLimit=2");
        assert_eq!((sound.control, sound.sound_type, sound.loop_count), (Control::LOOP, SoundType::UNSHROUDED, 0));
        assert_eq!(count, 4);
    }

    #[test]
    fn only_six_keys_are_inherited() {
        let inherited = "Volume=40\nMinVolume=30\nControl=ATTACK\nType=LOCAL\nLimit=2\nRange=7";
        let (sound, count) =
            define(&format!("{inherited}\nPriority=HIGH\nLoop=2\nDelay=9\nFShift=9\nVShift=9\nAttack=3"), "");
        assert_eq!((sound, count), (define("", inherited).0, 6));
    }

    #[test]
    fn a_name_listed_twice_has_its_samples_twice() {
        assert_eq!(read("Sounds=a b\n[SoundList]\n1=GUN", |sound| sound.samples.concat()), ("abab".into(), 0));
    }
}

#[test]
fn a_name_that_version_0_1_stored_with_escapes_is_still_found() {
    let (bank, _) = Bank::load(&[IniFile::new("a.ini", "[SoundList]\n1=TÖR\n2=TÜR\n3=ДА\n4=アA".as_bytes())]).unwrap();
    let stored = [r"T\xDCR", r"\xC4\xC0", r"\x83AA", "TÖR", r"T\xC4R", r"T\x"];
    let ids = stored.map(|name| bank.find_stored(name).map(SoundId::index));
    assert_eq!(ids, [Some(1), Some(2), Some(3), Some(0), None, None]);
}
