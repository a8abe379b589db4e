//! The battles, each fought with and without the plug-in.

use crate::recording::Run;

#[test]
#[ignore = "run by make test-game"]
fn the_battle_is_heard_in_stereo() {
    let recording = Run::named("battle").recording();
    let has_sides = |window: &&Vec<[f64; 2]>| window.iter().any(|[left, right]| (left - right).abs() > 200.0);
    assert!(recording.iter().filter(has_sides).count() > recording.len() / 4);
}

#[test]
#[ignore = "run by make test-game"]
fn the_battle_goes_the_same_way_with_and_without_the_plug_in() {
    let (ours, theirs) = (Run::named("battle"), Run::named("own-driver"));
    println!("\n{} frames in {} s     requested  heard  cut off", ours.seen("frames"), ours.seen("seconds"));
    let [requests, heard, cut_off] = ["requests", "driver_heard", "driver_cut_off"].map(|key| theirs.seen(key));
    println!("the game's driver     {requests:11} {heard:6} {cut_off:8}");
    let [requests, heard, cut_off] = [" requested", " heard", " cut off"].map(|words| ours.logged(words));
    println!("ts-sound              {requests:11} {heard:6} {cut_off:8}");
    let [median, high] = [" ms at the median", " ms at the 99th"].map(|words| ours.logged(words));
    println!("a frame spends {median} ms in the plug-in at the median, and {high} ms at the 99th percentile");

    assert_eq!(requests, ours.seen("requests") as f64);
    assert!(ours.seen("requests") > 10 * ours.seen("seconds"), "the armies have not fought");
    for key in ["frames", "simulation"] {
        assert_eq!(ours.seen(key), theirs.seen(key), "{key}");
    }
}

#[test]
#[ignore = "run by make test-game"]
fn sounds_on_500_objects_leave_the_simulation_alone() {
    let (ours, theirs) = (Run::named("crowd"), Run::named("crowd-own-driver"));
    let [median, high] = [" ms at the median", " ms at the 99th"].map(|words| ours.logged(words));
    println!(
        "\nwith 500 objects, a frame spends {median} ms in the plug-in at the median, and {high} ms at the 99th percentile"
    );

    assert!(ours.logged(" emitters at most") >= 500.0);
    for key in ["frames", "simulation"] {
        assert_eq!(ours.seen(key), theirs.seen(key), "{key}");
    }
}
