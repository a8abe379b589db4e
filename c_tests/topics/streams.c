/* Music and speech, decoded as they play. */
#include "rig.h"

static TsPlay open_and_stream(Rig *rig, Image file, uint32_t flags) {
    rig_open(rig, "[T1]\nControl=LOOP");
    fake_files_put(&rig->files, "SONG.AUD", file);
    return rig_stream(rig, "Song", flags);
}

/* A minute of T2. */
static Image long_song(void) {
    int16_t *pcm = malloc(MS(60000) * sizeof *pcm);
    Image cycle = sample_pcm("T2");
    for (size_t at = 0; at < MS(60000); at += MS(100)) memcpy(pcm + at, cycle.data, cycle.size);
    Image song = wave_image(pcm, MS(60000), 1, RATE);
    free(cycle.data);
    free(pcm);
    return song;
}

static void a_stream_is_heard_frame_for_frame(Rig *rig) {
    static const char *const names[] = {"DOT", "WIDE", "LONG"};
    for (size_t i = 0; i < 2 * COUNT(names); i++) {
        TsPlay stream = open_and_stream(rig, (i % 2 ? sample_aud : sample_image)(names[i / 2]), 0);
        rig_run(rig, 7100);
        CHECK_HEARD(rig, names[i / 2]);
        CHECK_BETWEEN(recording_onset(&rig->recording), 0, MS(LATENCY_MS));
        CHECK_STATE(rig, stream, TS_STATE_GONE);
        CHECK_EQ(rig->files.open_files, 0);
    }
}

static void a_stream_loops_without_a_gap_until_it_is_finished(Rig *rig) {
    static const struct {
        const char *name;
        uint32_t finish_ms;
        const char *heard;
    } cases[] = {{"HALF", 9200, "HALF*19"}, {"LONG", 13500, "LONG*2"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        TsPlay stream = open_and_stream(rig, (i % 2 ? sample_aud : sample_image)(cases[i].name), TS_PLAY_LOOP);
        rig_run(rig, cases[i].finish_ms);
        CHECK_OK(ts_sound_finish(rig->sound, stream));
        rig_run(rig, 8000);
        CHECK_HEARD(rig, cases[i].heard);
        CHECK_STATE(rig, stream, TS_STATE_GONE);
    }
}

static void a_stream_reads_only_a_few_seconds_ahead(Rig *rig) {
    open_and_stream(rig, long_song(), 0);
    CHECK_TONES(rig, "2");
    CHECK_BETWEEN(rig->files.bytes_read, 1, 2 * MS(10000));
}

static void a_stopped_stream_has_closed_its_file_and_still_fades(Rig *rig) {
    TsPlay stream = open_and_stream(rig, long_song(), 0);
    rig_run(rig, 1000);
    CHECK_EQ(rig->files.open_files, 1);
    recording_erase(&rig->recording);
    CHECK_OK(ts_sound_stop(rig->sound, stream, 3000));
    CHECK_EQ(rig->files.open_files, 0);
    rig_run(rig, 1500);
    CHECK_BETWEEN(recording_gain(&rig->recording, TONE_HZ(2), LEFT), amplitude(.5) - .02, .52);
    rig_run(rig, 3000);
    CHECK_BETWEEN(recording_ending(&rig->recording), MS(2900), MS(3000 + rig_delay_ms(rig)));
}

static void removing_its_source_ends_a_stream_and_nothing_else(Rig *rig) {
    TsPlay stream = open_and_stream(rig, long_song(), TS_PLAY_LOOP);
    rig_play(rig, "T1");
    CHECK_TONES(rig, "12");
    CHECK_OK(ts_sound_remove_source(rig->sound, "the host"));
    CHECK_EQ(rig->files.open_files, 0);
    CHECK_STATE(rig, stream, TS_STATE_GONE);
    CHECK_TONES(rig, "1");
}

static void refill_without_ticks(Rig *rig, uint32_t ms) {
    for (; ms > 0; ms -= 100) {
        rig_run_without_ticks(rig, 100);
        CHECK_OK(ts_sound_refill(rig->sound));
    }
}

static void a_stream_rides_out_two_seconds_with_no_tick(Rig *rig) {
    open_and_stream(rig, sample_aud("LONG"), TS_PLAY_LOOP);
    for (int i = 0; i < 8; i++) {
        long reads = rig->files.calls[FILE_CALL_READ];
        refill_without_ticks(rig, 2000);
        CHECK_EQ(rig->files.calls[FILE_CALL_READ], reads);
        rig_run(rig, STEP_MS);
    }
    CHECK_HEARD(rig, "LONG*2 LONG~");
}

static void a_stream_that_ran_dry_goes_on_where_it_stopped(Rig *rig) {
    TsPlay stream = open_and_stream(rig, sample_aud("LONG"), 0);
    refill_without_ticks(rig, 20000);
    CHECK_BETWEEN(recording_ending(&rig->recording), MS(2000), MS(6999));
    rig_run(rig, 7000);
    recording_cut_silence(&rig->recording);
    CHECK_HEARD(rig, "LONG~");
    CHECK_NEAR(rig->recording.frames, sample_named("LONG")->frames + MS(LATENCY_MS), 5); /* with one ramp down added */
    CHECK_STATE(rig, stream, TS_STATE_GONE);
}

static void a_file_that_fails_in_mid_stream_is_named_and_ends_only_its_play(Rig *rig) {
    static const FakeConduct conducts[] = {FAKE_FAILS, FAKE_LOSES, FAKE_LIES};
    for (size_t i = 0; i < COUNT(conducts); i++) {
        rig_reset(rig);
        TsPlay stream = open_and_stream(rig, long_song(), 0);
        rig_play(rig, "T1");
        CHECK_TONES(rig, "12");
        rig->files.fault = (FakeFault){conducts[i], FILE_CALL_READ, 1, 1000000};
        rig_run(rig, 10000);
        CHECK_STATE(rig, stream, TS_STATE_GONE);
        CHECK_MENTIONS(rig->log, "Song");
        CHECK_EQ(rig->files.open_files, 0);
        CHECK_TONES(rig, "1");
    }
}

static void a_stream_that_cannot_start_says_why(Rig *rig) {
    const TsPlayParams params = rig_params(1, TS_GROUP_SPEECH);
    TsPlay stream = 1;
    rig_open(rig, "");
    fake_files_put(&rig->files, "NOISE.AUD", (Image){calloc(100, 1), 100});
    CHECK_RESULT(ts_sound_stream(rig->sound, "ABSENT", &params, &stream), TS_ERR_IO);
    CHECK_MENTIONS(ts_sound_last_error(), "ABSENT");
    CHECK_RESULT(ts_sound_stream(rig->sound, "NOISE", &params, &stream), TS_ERR_FORMAT);
    CHECK_MENTIONS(ts_sound_last_error(), "NOISE.AUD");
    CHECK_EQ(stream, 0);
}

const Test streams_tests[] = {
    ON_BOTH(a_stream_is_heard_frame_for_frame),
    ON_BOTH(a_stream_loops_without_a_gap_until_it_is_finished),
    ON_BOTH(a_stream_reads_only_a_few_seconds_ahead),
    ON_BOTH(a_stopped_stream_has_closed_its_file_and_still_fades),
    ON_BOTH(removing_its_source_ends_a_stream_and_nothing_else),
    ON_BOTH(a_stream_rides_out_two_seconds_with_no_tick),
    ON_BOTH(a_stream_that_ran_dry_goes_on_where_it_stopped),
    ON_BOTH(a_file_that_fails_in_mid_stream_is_named_and_ends_only_its_play),
    ON_BOTH(a_stream_that_cannot_start_says_why),
    END_OF_TESTS,
};
