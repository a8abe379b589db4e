/* EVA's queue. */
#include "rig.h"

static void open_with_lines(Rig *rig) {
    rig_open(rig, "");
    fake_files_put(&rig->files, "00-I018.AUD", sample_aud("A"));
    fake_files_put(&rig->files, "01-I018.AUD", sample_aud("B"));
    fake_files_put(&rig->files, "00-I026.AUD", sample_aud("C"));
    fake_files_put(&rig->files, "BRIEF.AUD", sample_aud("HALF"));
}

static void load_eva(Rig *rig, const char *text) {
    const TsIniFile file = {sizeof file, "EVA.INI", text, strlen(text)}, *files[] = {&file};
    CHECK_OK(ts_sound_load_speech(rig->sound, files, 1));
}

static void lines_are_heard_whole_in_turn_and_a_missing_one_is_skipped(Rig *rig) {
    static const char *const lines[] = {"00-i018", "ABSENT", "01-I018", "00-I026"};
    open_with_lines(rig);
    for (size_t i = 0; i < COUNT(lines); i++) CHECK_OK(ts_sound_speak(rig->sound, lines[i], 0));
    rig_run(rig, 2000);
    CHECK_EQ(ts_sound_is_speaking(rig->sound), 1);
    rig_run(rig, 300);
    CHECK_EQ(ts_sound_is_speaking(rig->sound), 0);
    CHECK_HEARD(rig, "C _ A _ B");
    CHECK_NEAR(rig->recording.starts[0], MS(1000), MS(STEP_MS));
    CHECK_NEAR(rig->recording.starts[1] - sample_named("C")->frames, MS(1500), MS(2 * STEP_MS));
    CHECK_EQ(rig->files.open_files, 0);
}

static void each_refusal_has_its_result_and_its_event(Rig *rig) {
    static const int32_t reasons[] = {TS_REASON_DUPLICATE, TS_REASON_MUTED, TS_REASON_LEVEL_ZERO};
    TsEvent event = {.struct_size = sizeof event};
    open_with_lines(rig);
    CHECK_OK(ts_sound_speak(rig->sound, "BRIEF", 0));
    CHECK_RESULT(ts_sound_speak(rig->sound, "brief", 0), TS_REFUSED_DUPLICATE);
    CHECK_OK(ts_sound_speech_set_muted(rig->sound, 1));
    CHECK_EQ(ts_sound_speech_is_muted(rig->sound), 1);
    CHECK_RESULT(ts_sound_speak(rig->sound, "00-I018", 0), TS_REFUSED_INAUDIBLE);
    CHECK_OK(ts_sound_set_group_level(rig->sound, TS_GROUP_SPEECH, 0));
    CHECK_RESULT(ts_sound_speak(rig->sound, "OTHER", 0), TS_REFUSED_INAUDIBLE);
    for (size_t i = 0; i < COUNT(reasons); i++) {
        CHECK_OK(ts_sound_poll_event(rig->sound, &event));
        CHECK(event.kind == TS_EVENT_REFUSED && event.reason == reasons[i] && event.sound == TS_SOUND_NONE);
    }
    CHECK_MENTIONS(event.text, "OTHER");
}

static void a_line_at_once_starts_in_the_call_and_a_stop_or_a_new_side_cuts_it(Rig *rig) {
    for (int by_side = 0; by_side < 2; by_side++) {
        char name[16];
        open_with_lines(rig);
        CHECK_OK(ts_sound_speak(rig->sound, "BRIEF", TS_SPEAK_AT_ONCE));
        CHECK_EQ(ts_sound_speaking_name(rig->sound, name, sizeof name), 5);
        CHECK_TEXT(name, "BRIEF");
        CHECK_OK(ts_sound_speak(rig->sound, "00-I018", 0));
        rig_run(rig, 100);
        CHECK_OK(by_side ? ts_sound_speech_set_side(rig->sound, 1, 0) : ts_sound_speech_stop(rig->sound));
        CHECK(!ts_sound_is_speaking(rig->sound) && rig->files.open_files == 0);
        rig_run(rig, 2000);
        CHECK_HEARD(rig, "HALF~");
    }
}

static void a_list_gives_names_sides_and_subtitles(Rig *rig) {
    char text[32];
    open_with_lines(rig);
    load_eva(rig, "[DialogList]\n0=EVA_Other\n1=EVA_Power\n"
                  "[EVA_Power]\nSound=00-I018\nNod=01-I018\nText=Low power\nCategory=System\n");
    CHECK(ts_sound_line_count(rig->sound) == 2 && ts_sound_line_find(rig->sound, "eva_power") == 1);
    CHECK_RESULT(ts_sound_speak(rig->sound, "00-I018", 0), TS_REFUSED_UNLISTED);
    CHECK_OK(ts_sound_speech_set_side(rig->sound, 1, 0));
    ts_sound_line_name(rig->sound, 1, text, sizeof text);
    CHECK_OK(ts_sound_speak(rig->sound, text, 0));
    CHECK_RESULT(ts_sound_speak(rig->sound, "EVA_Other", 0), TS_REFUSED_PRIORITY);
    rig_run(rig, 100);
    const TsLineId line = ts_sound_speaking_line(rig->sound);
    ts_sound_line_text(rig->sound, line, text, sizeof text);
    CHECK_TEXT(text, "Low power");
    CHECK_EQ(ts_sound_line_category(rig->sound, line), TS_CATEGORY_SYSTEM);
    rig_run(rig, 300);
    CHECK_HEARD(rig, "B");
    CHECK_NEAR(rig->recording.starts[0], MS(200), MS(2 * STEP_MS));
    CHECK_EQ(ts_sound_speaking_line(rig->sound), TS_LINE_NONE);
}

static void ducking_lowers_the_music_while_a_line_speaks(Rig *rig) {
    TsLevels levels = {.struct_size = sizeof levels};
    open_with_lines(rig);
    CHECK_OK(ts_sound_speech_set_ducking(rig->sound, .25f, 100));
    CHECK_OK(ts_sound_speak(rig->sound, "BRIEF", TS_SPEAK_AT_ONCE));
    for (int is_over = 0; is_over < 2; is_over++) {
        rig_run(rig, 400);
        CHECK_OK(ts_sound_levels(rig->sound, TS_GROUP_MUSIC, &levels));
        CHECK_EQ(levels.duck, is_over ? 1 : .25);
    }
}

static void the_game_is_not_left_waiting_by_a_dead_output(Rig *rig) {
    open_with_lines(rig);
    CHECK_OK(ts_sound_speak(rig->sound, "BRIEF", TS_SPEAK_AT_ONCE));
    rig_run_without_output(rig, 1200);
    CHECK_EQ(ts_sound_is_speaking(rig->sound), 0);
}

static void bad_arguments_are_errors(Rig *rig) {
    static const char *const names[] = {"EVA.INI"};
    char text[4] = "x";
    open_with_lines(rig);
    CHECK_RESULT(ts_sound_speak(rig->sound, NULL, 0), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_speak(rig->sound, "BRIEF", 2), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_speech_set_side(rig->sound, -1, 0), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_load_speech_by_name(rig->sound, names, 1), TS_ERR_IO);
    CHECK(ts_sound_line_text(rig->sound, 0, text, sizeof text) == 0 && !*text);
    CHECK(!ts_sound_is_speaking(rig->sound) && !ts_sound_is_speaking(NULL));
}

const Test speech_tests[] = {
    ON_BOTH(lines_are_heard_whole_in_turn_and_a_missing_one_is_skipped),
    ON_BOTH(each_refusal_has_its_result_and_its_event),
    ON_BOTH(a_line_at_once_starts_in_the_call_and_a_stop_or_a_new_side_cuts_it),
    ON_BOTH(a_list_gives_names_sides_and_subtitles),
    ON_BOTH(ducking_lowers_the_music_while_a_line_speaks),
    ON_BOTH(the_game_is_not_left_waiting_by_a_dead_output),
    ON_MIXER(bad_arguments_are_errors),
    END_OF_TESTS,
};
