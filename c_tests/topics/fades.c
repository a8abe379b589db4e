/* Fades of any length, and the finer control of streams. */
#include "rig.h"

static TsPlay stream_tone(Rig *rig, TsPlayParams params) {
    TsPlay play;
    rig_open(rig, "");
    fake_files_put(&rig->files, "AOI.VAR", sample_image("T1"));
    params.flags |= TS_PLAY_EXACT_NAME;
    CHECK_OK(ts_sound_stream(rig->sound, "aoi.var", &params, &play));
    CHECK_OK(ts_sound_start_looping(rig->sound, play));
    return play;
}

/* Runs to the middle of a fade of 60 s, in which the mixer's lag counts for little. */
static void check_half_way(Rig *rig, double gain) {
    rig_run(rig, 29950);
    CHECK_GAINS(rig, 1, gain, gain);
    recording_erase(&rig->recording);
}

static void a_stream_fades_in_and_out_over_a_minute(Rig *rig) {
    TsPlayParams params = rig_params(1, TS_GROUP_MUSIC);
    params.fade_in_ms = 60000;
    TsPlay play = stream_tone(rig, params);
    check_half_way(rig, amplitude(.5));
    rig_run(rig, 30000);
    CHECK_OK(ts_sound_stop(rig->sound, play, 60000));
    check_half_way(rig, .5); /* a stop lowers the amplitude in a straight line, and not the volume */
    CHECK_OK(ts_sound_stop(rig->sound, play, 0));
    CHECK_EQ(rig->files.open_files, 0);
    CHECK_TONES(rig, "");
    CHECK_RESULT(ts_sound_stop(rig->sound, play, 0), TS_STALE);
}

static void a_silent_stream_glides_up_and_pauses_and_ends_with_a_fade(Rig *rig) {
    TsPlayParams params = rig_params(0, TS_GROUP_MUSIC);
    params.flags = TS_PLAY_EVEN_IF_SILENT;
    TsPlay play = stream_tone(rig, params);
    CHECK_OK(ts_sound_glide_volume(rig->sound, play, 1, 60000));
    check_half_way(rig, amplitude(.5));
    CHECK_OK(ts_sound_fade_play_paused(rig->sound, play, 1, 500));
    CHECK_TONES(rig, "1");
    rig_run(rig, 500);
    CHECK_TONES(rig, "");
    CHECK_OK(ts_sound_fade_play_paused(rig->sound, play, 0, 20));
    CHECK_TONES(rig, "1");
    CHECK_OK(ts_sound_end(rig->sound, play));
    CHECK_EQ(ts_sound_is_sounding(rig->sound, play), 1);
    rig_run(rig, 250);
    CHECK_TONES(rig, "");
}

static void a_stream_has_a_pitch(Rig *rig) {
    TsPlayParams params = rig_params(1, TS_GROUP_MUSIC);
    params.pitch = 2;
    stream_tone(rig, params);
    rig_run(rig, 100);
    CHECK_NEAR(recording_gain(&rig->recording, 2 * TONE_HZ(1), LEFT), 1, .02);
}

static void a_file_is_measured_without_being_played(Rig *rig) {
    uint32_t ms = 1;
    rig_open(rig, "");
    fake_files_put(&rig->files, "SONG.WAV", sample_image("HALF"));
    CHECK_RESULT(ts_sound_stream_length(rig->sound, "Song", TS_PLAY_EXACT_NAME, &ms), TS_EMPTY);
    CHECK_EQ(ms, 0);
    CHECK_RESULT(ts_sound_stream_length(rig->sound, "Song", TS_PLAY_LOOP, &ms), TS_ERR_ARGUMENT);
    CHECK_OK(ts_sound_stream_length(rig->sound, "Song", 0, &ms));
    CHECK_EQ(ms, 500);
}

static void a_movies_clock_outlasts_its_sound(Rig *rig) {
    static const unsigned char tenth[RATE / 10];
    const TsSinkFormat format = {sizeof format, RATE, 1, 8};
    const TsPlayParams params = rig_params(1, TS_GROUP_MOVIE);
    TsPlay sink;
    uint64_t frames = 0;
    rig_open(rig, "");
    CHECK_OK(ts_sound_sink_open(rig->sound, &format, &params, &sink));
    CHECK_OK(ts_sound_sink_write(rig->sound, sink, tenth, sizeof tenth, &(size_t){0}));
    for (int i = 0; i < 100; i++) {
        rig_run(rig, 10);
        CHECK_OK(ts_sound_sink_clock(rig->sound, sink, rig->now, &frames));
    }
    CHECK_BETWEEN(frames, MS(980 - rig_delay_ms(rig)), MS(1000));
}

static void the_last_error_is_about_a_stale_handle_after_one(Rig *rig) {
    rig_open(rig, "");
    CHECK_RESULT(ts_sound_add_directory(rig->sound, "no such folder"), TS_ERR_IO);
    CHECK_RESULT(ts_sound_stop(rig->sound, 77, 0), TS_STALE);
    CHECK_MENTIONS(ts_sound_last_error(), "no such play");
}

const Test fades_tests[] = {
    ON_BOTH(a_stream_fades_in_and_out_over_a_minute),
    ON_BOTH(a_silent_stream_glides_up_and_pauses_and_ends_with_a_fade),
    ON_BOTH(a_stream_has_a_pitch),
    ON_MIXER(a_file_is_measured_without_being_played),
    ON_BOTH(a_movies_clock_outlasts_its_sound),
    ON_MIXER(the_last_error_is_about_a_stale_handle_after_one),
    END_OF_TESTS,
};
