// The C++ harness: the porting example, heard on both outputs.
#include "../examples/porting.cpp"

#include <initializer_list>

extern "C" {
#include "rig.h"
}

enum { SONG, FIRST };

static void run(Rig *rig, uint32_t ms) {
    for (; ms > 0; ms -= STEP_MS) {
        rig_run_without_ticks(rig, STEP_MS);
        Sound_Callback(rig->now);
    }
}

static void start(Rig *rig, const char *sections) {
    rig_open(rig, sections);
    fake_files_put(&rig->files, "FIRST.AUD", sample_aud("A"));
    fake_files_put(&rig->files, "SECOND.AUD", sample_aud("B"));
    fake_files_put(&rig->files, "SONG.AUD", sample_aud("LONG"));
    Sound = rig->sound;
    const char themes[] = "[Themes]\n0=SONG\n1=FIRST\n";
    const TsIniFile file = {sizeof file, "THEME.INI", themes, sizeof themes - 1}, *files[] = {&file};
    CHECK_OK(ts_sound_load_themes(Sound, files, 1));
    Sound_Callback(rig->now);
}

static void a_kept_handle_is_updated_or_replaced(Rig *rig) {
    const TsPlace left_edge = {sizeof left_edge, 0, 0, 0};
    TsPlay handle = 0;
    start(rig, "[Defaults]\nControl=LOOP\n[T1]\n[T2]\n[T3]");
    CHECK_OK(ts_sound_set_view(Sound, 0, 0, 640, 400));
    const TsPlay first = Sound_Effect(0, 1, 0, &handle);
    CHECK_EQ(Sound_Effect(0, .5f, 50, &handle), first);
    CHECK_GAINS(rig, 1, amplitude(.5) / 2, amplitude(.5));
    Sound_Effect(1, left_edge, &handle);
    CHECK_TONES(rig, "2");
    CHECK_GAINS(rig, 2, 1, 0);

    CHECK_OK(ts_sound_set_group_level(Sound, TS_GROUP_EFFECTS, 0));
    Voice_Sound_Effect(2);
    CHECK_TONES(rig, "3");
}

static void a_play_is_not_finished_during_a_delay_or_a_fade(Rig *rig) {
    start(rig, "[A]\nControl=LOOP\nLoop=2\nDelay=300\n[T1]\nControl=LOOP");
    const TsPlay twice = Sound_Effect(0);
    for (int ms = 0; ms < 2000 && !Is_Finished(twice); ms += STEP_MS) run(rig, STEP_MS);
    CHECK(Is_Finished(twice));
    CHECK_HEARD(rig, "A _ A");

    const TsPlay tone = Sound_Effect(1);
    run(rig, 50);
    CHECK_OK(ts_sound_stop(Sound, tone, 200));
    run(rig, 100);
    CHECK(!Is_Finished(tone));
    run(rig, 200);
    CHECK(Is_Finished(tone));
}

static void a_cell_holds_several_sounds_with_one_tag(Rig *rig) {
    const TsPlace here = {sizeof here, 320, 200, 7}, there = {sizeof there, 320, 200, 8};
    start(rig, "[Defaults]\nControl=LOOP\n[T1]\n[T2]\n[T3]\n[T4]");
    CHECK_OK(ts_sound_set_view(Sound, 0, 0, 640, 400));
    Static_Sound(0, here, 1);
    Static_Sound(1, here, 1);
    Static_Sound(2, here, 2);
    Static_Sound(3, there, 1);
    CHECK_TONES(rig, "1234");
    Static_Sounds_Stop(here.cell, 1);
    CHECK_TONES(rig, "34");
}

static void lines_are_spoken_in_turn_and_a_missing_one_is_skipped(Rig *rig) {
    start(rig, "");
    for (const char *name : {"FIRST", "ABSENT", "SECOND"}) Speak(name);
    run(rig, 1500);
    CHECK(Is_Speaking());
    run(rig, 200);
    CHECK(!Is_Speaking());
    Speak("SECOND", true);
    Speak("FIRST", true);
    run(rig, 1500);
    CHECK_HEARD(rig, "A _ B _ B _ A");
    CHECK_NEAR(rig->recording.starts[0], MS(1000), MS(STEP_MS));
    CHECK_NEAR(rig->recording.starts[1] - sample_named("A")->frames, MS(1500), MS(2 * STEP_MS));
    CHECK_NEAR(rig->recording.starts[2], MS(1700), MS(2 * STEP_MS));
}

static void a_queued_song_waits_for_the_fade(Rig *rig) {
    start(rig, "");
    Play_Song(SONG);
    run(rig, 500);
    Queue_Song(FIRST);
    run(rig, 1490);
    CHECK(Still_Playing() && What_Is_Playing() == SONG);
    run(rig, 20);
    CHECK_EQ(What_Is_Playing(), FIRST);
}

static void in_a_game_the_music_goes_on_after_a_played_song(Rig *rig) {
    start(rig, "");
    Play_Song(FIRST);
    run(rig, 100);
    CHECK(!Still_Playing());
    Sound_Callback(rig->now, true);
    CHECK_EQ(What_Is_Playing(), SONG);
}

static void with_no_device_nothing_waits(Rig *rig) {
    Sound = nullptr;
    CHECK_EQ(Sound_Effect(0), 0);
    Play_Song(SONG);
    Speak("FIRST", true);
    Sound_Callback(rig->now);
    CHECK(!Is_Speaking() && !Still_Playing());
}

int TS_CALL main() {
    static Rig rig;
    for (Output output : {HOST_BUFFERS, MIXER}) {
        rig_init(&rig, output);
        a_kept_handle_is_updated_or_replaced(&rig);
        a_play_is_not_finished_during_a_delay_or_a_fade(&rig);
        a_cell_holds_several_sounds_with_one_tag(&rig);
        lines_are_spoken_in_turn_and_a_missing_one_is_skipped(&rig);
        a_queued_song_waits_for_the_fade(&rig);
        in_a_game_the_music_goes_on_after_a_played_song(&rig);
        with_no_device_nothing_waits(&rig);
        rig_close(&rig);
    }
    return check_failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
