/* The short forms of calls, and what a host learns of its mistakes. */
#include "rig.h"

static void null_params_mean_full_volume_and_the_handle_is_optional(Rig *rig) {
    Image image = sample_image("T2");
    rig_open(rig, "[T1]\nControl=LOOP");
    CHECK_OK(ts_sound_play_ex(rig->sound, 0, NULL, NULL));
    CHECK_GAINS(rig, 1, 1, 1);
    CHECK_OK(ts_sound_play_image(rig->sound, image.data, image.size, 10, NULL, NULL));
    CHECK_EQ(rig_stats(rig).voices_in_use, 2);
    free(image.data);
}

static void the_initialiser_is_full_volume_in_the_effects_group(Rig *rig) {
    const TsPlayParams params = TS_PLAY_PARAMS_INIT;
    rig_open(rig, "[T1]\nControl=LOOP");
    CHECK_OK(rig_request(rig, "T1", params, NULL));
    CHECK_OK(ts_sound_set_group_level(rig->sound, TS_GROUP_EFFECTS, .5f));
    CHECK_GAINS(rig, 1, amplitude(.5), amplitude(.5));
}

static void a_stream_with_no_params_is_music_and_a_sink_is_a_movie(Rig *rig) {
    const TsSinkFormat format = {sizeof format, RATE, 1, 16};
    TsPlay stream, sink;
    rig_open(rig, "");
    fake_files_put(&rig->files, "SONG.WAV", sample_image("LONG"));
    CHECK_OK(ts_sound_stream(rig->sound, "SONG", NULL, &stream));
    CHECK_OK(ts_sound_sink_open(rig->sound, &format, NULL, &sink));
    CHECK_OK(ts_sound_stop_group(rig->sound, TS_GROUP_MUSIC, 0));
    CHECK_STATE(rig, stream, TS_STATE_GONE);
    CHECK_STATE(rig, sink, TS_STATE_PLAYING);
    CHECK_OK(ts_sound_stop_group(rig->sound, TS_GROUP_MOVIE, 0));
    CHECK_STATE(rig, sink, TS_STATE_GONE);
}

static int32_t TS_CALL only_cell_77_is_revealed(void *user, uint32_t cell) {
    (void)user;
    return cell == 77;
}

static void one_call_plays_at_a_place(Rig *rig) {
    rig->config.is_revealed = only_cell_77_is_revealed;
    rig_open(rig, "[T1]\nControl=LOOP\nRange=10\nType=SHROUD");
    CHECK_OK(ts_sound_set_view(rig->sound, 0, 0, 640, 400));
    CHECK_EQ(ts_sound_play_at(rig->sound, 0, 1, 480, 520, 76), 0);
    /* Half way to the right edge, and 120 pixels below the view, which count double: half of the range. */
    CHECK(ts_sound_play_at(rig->sound, 0, .8f, 480, 520, 77) != 0);
    CHECK_GAINS(rig, 1, amplitude(.4) / 2, amplitude(.4));
}

static void a_misspelt_theme_leaves_the_music_playing(Rig *rig) {
    static const char text[] = "[Themes]\n0=MARCH\n[MARCH]\nRepeat=yes";
    const TsIniFile file = {sizeof file, "THEME.INI", text, sizeof text - 1}, *files = &file;
    rig_open(rig, "");
    fake_files_put(&rig->files, "MARCH.WAV", sample_image("T1"));
    CHECK_OK(ts_sound_load_themes(rig->sound, &files, 1));
    CHECK_OK(ts_sound_music_play(rig->sound, ts_sound_theme_find(rig->sound, "MARCH")));
    CHECK_RESULT(ts_sound_music_play(rig->sound, ts_sound_theme_find(rig->sound, "MRACH")), TS_REFUSED_UNLISTED);
    CHECK_MENTIONS(rig->log, "MRACH");
    CHECK_TONES(rig, "1");
}

static void a_misspelt_sound_is_logged_once(Rig *rig) {
    rig_open(rig, "[A]");
    CHECK_EQ(ts_sound_find(rig->sound, "<none>"), TS_SOUND_NONE);
    CHECK_TEXT(rig->log, "");
    CHECK_EQ(ts_sound_play(rig->sound, ts_sound_find(rig->sound, "GUN81"), 1, 0), 0);
    CHECK_MENTIONS(ts_sound_last_error(), "[SoundList]");
    CHECK_MENTIONS(rig->log, "GUN81");
    *rig->log = 0;
    CHECK_EQ(ts_sound_find(rig->sound, "gun81"), TS_SOUND_NONE);
    CHECK_TEXT(rig->log, "");
}

static void an_id_is_never_a_handle_and_a_listed_sound_cannot_be_made_to_loop(Rig *rig) {
    rig_open(rig, "[HALF]");
    TsPlay play = rig_play(rig, "HALF");
    for (TsPlay id = 0; id <= 65535; id += 1 + id / 100) CHECK_RESULT(ts_sound_stop(rig->sound, id, 0), TS_STALE);
    CHECK_RESULT(ts_sound_start_looping(rig->sound, play), TS_ERR_ARGUMENT);
    CHECK_MENTIONS(ts_sound_last_error(), "Control=");
    CHECK_STATE(rig, play, TS_STATE_PLAYING);
}

/* Two managers make the same 40 choices between two samples once in 10^12 runs. */
static void managers_with_no_seed_make_different_choices(Rig *rig) {
    char first[sizeof rig->recording.text];
    rig->config.seed = 0;
    for (int run = 0; run < 2; run++) {
        rig_open(rig, "[S]\nSounds=A C\nControl=RANDOM");
        for (int i = 0; i < 40; i++) rig_play(rig, "S"), rig_run(rig, 60);
        if (run == 0) strcpy(first, recording_transcript(&rig->recording));
    }
    CHECK(strcmp(first, recording_transcript(&rig->recording)) != 0);
}

const Test defaults_tests[] = {
    ON_BOTH(null_params_mean_full_volume_and_the_handle_is_optional),
    ON_MIXER(the_initialiser_is_full_volume_in_the_effects_group),
    ON_MIXER(a_stream_with_no_params_is_music_and_a_sink_is_a_movie),
    ON_BOTH(one_call_plays_at_a_place),
    ON_MIXER(a_misspelt_theme_leaves_the_music_playing),
    ON_MIXER(a_misspelt_sound_is_logged_once),
    ON_MIXER(an_id_is_never_a_handle_and_a_listed_sound_cannot_be_made_to_loop),
    ON_MIXER(managers_with_no_seed_make_different_choices),
    END_OF_TESTS,
};
