/* The playlist. */
#include "rig.h"

#include <stdio.h>

enum { FIRST, ABSENT, SECOND, ONE, TWO };

static void open_with_themes(Rig *rig, const char *general) {
    char text[512];
    snprintf(text, sizeof text,
             "[General]\n%s\n[Themes]\n0=FIRST\n1=ABSENT\n2=SECOND\n3=ONE\n4=TWO\n"
             "[FIRST]\nName=First Light\nArtist=Nobody\nLength=3.27\nSide=GDI\nScenario=2\n"
             "[ONE]\nNormal=no\nRepeat=yes\n[TWO]\nNormal=no\nRepeat=yes\n",
             general);
    const TsIniFile file = {sizeof file, "THEME.INI", text, strlen(text)}, *files[] = {&file};
    rig_open(rig, "");
    fake_files_put(&rig->files, "FIRST.AUD", sample_aud("A"));
    fake_files_put(&rig->files, "SECOND.AUD", sample_aud("B"));
    fake_files_put(&rig->files, "ONE.AUD", sample_aud("T1"));
    fake_files_put(&rig->files, "TWO.AUD", sample_aud("T2"));
    CHECK_OK(ts_sound_load_themes(rig->sound, files, 1));
}

static TsMusicStatus status(Rig *rig) {
    TsMusicStatus status = {.struct_size = sizeof status};
    CHECK_OK(ts_sound_music_status(rig->sound, &status));
    return status;
}

static TsThemeInfo describe(Rig *rig, TsThemeId theme) {
    TsThemeInfo info = {.struct_size = sizeof info};
    CHECK_OK(ts_sound_theme_describe(rig->sound, theme, &info));
    return info;
}

static void the_list_runs_on_by_itself_over_a_theme_with_no_file(Rig *rig) {
    open_with_themes(rig, "");
    CHECK_OK(ts_sound_music_queue(rig->sound, TS_THEME_NEXT));
    rig_run(rig, 150);
    CHECK(status(rig).theme == FIRST && status(rig).pending == TS_THEME_NEXT);
    CHECK_OK(ts_sound_music_queue(rig->sound, TS_THEME_QUIET));
    CHECK_RESULT(ts_sound_music_queue(rig->sound, SECOND), TS_REFUSED_PENDING);
    rig_run(rig, 2000);
    CHECK_MENTIONS(recording_transcript(&rig->recording), "A _ B _ A");
    CHECK(!status(rig).playing && rig->files.open_files == 0);
}

static void repeat_loops_a_played_theme_frame_for_frame(Rig *rig) {
    open_with_themes(rig, "");
    CHECK_OK(ts_sound_music_set_options(rig->sound, TS_MUSIC_REPEAT | TS_MUSIC_SHUFFLE));
    CHECK_EQ(status(rig).options, TS_MUSIC_REPEAT | TS_MUSIC_SHUFFLE);
    CHECK_OK(ts_sound_music_play(rig->sound, SECOND));
    rig_run(rig, 200);
    CHECK_OK(ts_sound_music_set_options(rig->sound, 0));
    rig_run(rig, 500);
    CHECK_HEARD(rig, "B*4");
    CHECK_EQ(status(rig).theme, TS_THEME_NONE);
}

static void a_queued_theme_follows_the_fade_or_crosses_it(Rig *rig) {
    for (int crosses = 0; crosses < 2; crosses++) {
        open_with_themes(rig, crosses ? "CrossFade=1" : "FadeOut=1");
        CHECK_OK(ts_sound_music_play(rig->sound, ONE));
        CHECK_OK(ts_sound_music_queue(rig->sound, TWO));
        rig_run(rig, 400);
        CHECK_TONES(rig, crosses ? "12" : "1");
        rig_run(rig, 600);
        CHECK_TONES(rig, "2");
        CHECK_OK(ts_sound_music_stop(rig->sound, 0));
        CHECK_TONES(rig, "");
    }
}

static void a_storm_or_a_movie_holds_the_theme(Rig *rig) {
    open_with_themes(rig, "IonStormVolume=50");
    CHECK_OK(ts_sound_music_play(rig->sound, ONE));
    CHECK_RESULT(ts_sound_music_interrupt(rig->sound, ABSENT), TS_REFUSED_NO_SAMPLE);
    CHECK_OK(ts_sound_music_interrupt(rig->sound, TWO));
    rig_run(rig, 300);
    CHECK_TONES(rig, "2");
    CHECK_OK(ts_sound_music_set_paused(rig->sound, 1));
    CHECK_OK(ts_sound_music_interrupt(rig->sound, TS_THEME_NONE));
    rig_run(rig, 300);
    CHECK_TONES(rig, "");
    CHECK(status(rig).paused && status(rig).playing && status(rig).theme == ONE);
    CHECK_OK(ts_sound_music_set_paused(rig->sound, 0));
    CHECK_OK(ts_sound_music_set_storm(rig->sound, 1, 0));
    rig_run(rig, 300);
    CHECK_GAINS(rig, 1, amplitude(.5), amplitude(.5));
}

static void nothing_starts_while_a_scenario_loads(Rig *rig) {
    open_with_themes(rig, "");
    CHECK_OK(ts_sound_music_set_loading(rig->sound, 1));
    CHECK_OK(ts_sound_music_queue(rig->sound, ONE));
    CHECK_TONES(rig, "");
    CHECK_OK(ts_sound_music_set_loading(rig->sound, 0));
    CHECK_TONES(rig, "1");
}

static void an_options_screen_gets_titles_lengths_and_what_is_allowed(Rig *rig) {
    static const char *const sides[] = {"Nod", "GDI"};
    char text[32];
    open_with_themes(rig, "");
    CHECK(ts_sound_theme_count(rig->sound) == 5 && ts_sound_theme_find(rig->sound, "Light") == FIRST);
    CHECK(ts_sound_theme_find(rig->sound, "two") == TWO && ts_sound_theme_find(rig->sound, "light") == TS_THEME_NONE);
    ts_sound_theme_title(rig->sound, FIRST, text, sizeof text);
    CHECK_TEXT(text, "First Light");
    ts_sound_theme_artist(rig->sound, FIRST, text, sizeof text);
    CHECK_TEXT(text, "Nobody");
    ts_sound_theme_name(rig->sound, SECOND, text, sizeof text);
    CHECK_TEXT(text, "SECOND");
    CHECK(describe(rig, FIRST).length_seconds == 196 && describe(rig, FIRST).objection == TS_REASON_NONE);
    CHECK(describe(rig, ABSENT).objection == TS_REASON_NO_SAMPLE && describe(rig, ONE).objection == TS_REASON_NOT_NORMAL);
    CHECK_OK(ts_sound_set_player(rig->sound, 0, 1, 0));
    CHECK_EQ(describe(rig, FIRST).objection, TS_REASON_SCENARIO);
    CHECK_OK(ts_sound_set_sides(rig->sound, sides, COUNT(sides)));
    CHECK_EQ(describe(rig, FIRST).objection, TS_REASON_SIDE);
    CHECK_OK(ts_sound_set_player(rig->sound, TS_SIDE_NONE, -1, 0));
    CHECK_EQ(describe(rig, FIRST).objection, TS_REASON_NONE);
}

static void bad_arguments_are_errors(Rig *rig) {
    static const char *const names[] = {"THEME.INI"};
    open_with_themes(rig, "");
    CHECK_RESULT(ts_sound_music_play(rig->sound, 5), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_music_queue(rig->sound, -4), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_music_interrupt(rig->sound, TS_THEME_NEXT), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_music_set_options(rig->sound, 4), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_set_player(rig->sound, -2, -1, 0), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_music_status(rig->sound, NULL), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_load_themes_by_name(rig->sound, names, 1), TS_ERR_IO);
    CHECK(ts_sound_theme_count(rig->sound) == 5 && ts_sound_theme_find(NULL, "ONE") == TS_THEME_NONE);
}

const Test music_tests[] = {
    ON_BOTH(the_list_runs_on_by_itself_over_a_theme_with_no_file),
    ON_BOTH(repeat_loops_a_played_theme_frame_for_frame),
    ON_BOTH(a_queued_theme_follows_the_fade_or_crosses_it),
    ON_BOTH(a_storm_or_a_movie_holds_the_theme),
    ON_BOTH(nothing_starts_while_a_scenario_loads),
    ON_MIXER(an_options_screen_gets_titles_lengths_and_what_is_allowed),
    ON_MIXER(bad_arguments_are_errors),
    END_OF_TESTS,
};
