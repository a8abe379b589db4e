/* A movie's sound: PCM that the host writes, and the clock that its picture follows. */
#include "rig.h"

#include <math.h>

static TsPlay open_sink(Rig *rig, uint32_t rate, uint32_t channels, uint32_t bits) {
    const TsSinkFormat format = {sizeof format, rate, channels, bits};
    const TsPlayParams params = rig_params(1, TS_GROUP_MOVIE);
    TsPlay sink = 0;
    rig_open(rig, "");
    CHECK_OK(ts_sound_sink_open(rig->sound, &format, &params, &sink));
    return sink;
}

static size_t write_to(Rig *rig, TsPlay sink, const void *pcm, size_t bytes) {
    size_t taken = 0;
    CHECK_OK(ts_sound_sink_write(rig->sound, sink, pcm, bytes, &taken));
    return taken;
}

static TsSinkStatus status_of(Rig *rig, TsPlay sink) {
    TsSinkStatus status = {.struct_size = sizeof status};
    CHECK_OK(ts_sound_sink_status(rig->sound, sink, &status));
    return status;
}

static void a_sink_plays_what_it_takes_frame_for_frame(Rig *rig) {
    /* All that there is room for; and blocks of a fifteenth of a second, two ahead, as the game's movies come. */
    static const size_t ahead[] = {MS(60000), 2 * RATE / 15};
    Image pcm = sample_pcm("LONG");
    for (size_t i = 0; i < COUNT(ahead); i++) {
        TsPlay sink = open_sink(rig, RATE, 1, 16);
        size_t written = 0;
        for (int step = 0; step < 800 && written < pcm.size; step++) {
            TsSinkStatus status = status_of(rig, sink);
            size_t offered = (size_t)fmin(pcm.size - written, ahead[i]);
            CHECK_EQ(status.frames_written, written / 2);
            if (status.frames_written - status.frames_heard <= ahead[i]) {
                size_t taken = write_to(rig, sink, pcm.data + written, offered);
                CHECK_EQ(taken, fmin(offered, status.room_bytes));
                written += taken;
            }
            rig_run(rig, STEP_MS);
        }
        CHECK_OK(ts_sound_finish(rig->sound, sink));
        rig_run(rig, 5100);
        CHECK_HEARD(rig, "LONG");
        CHECK_BETWEEN(recording_onset(&rig->recording), 0, MS(rig_delay_ms(rig)));
        CHECK_STATE(rig, sink, TS_STATE_GONE);
    }
    free(pcm.data);
}

static void a_sink_takes_any_rate_depth_and_channel_count(Rig *rig) {
    static const uint32_t formats[][3] = {{22050, 1, 8}, {11025, 2, 8}, {44100, 2, 16}, {96000, 1, 16}};
    for (size_t i = 0; i < COUNT(formats); i++) {
        uint32_t rate = formats[i][0], channels = formats[i][1], bits = formats[i][2];
        Image pcm = {malloc(rate * 4), 0};
        for (uint32_t n = 0; n < rate * channels; n++) { /* T1 on the left, and T2 on the right if there is one */
            double value = 5 * TONE_AMPLITUDE * sin(TAU * TONE_HZ(1 + n % channels) * (n / channels) / rate);
            image_put(&pcm, (uint32_t)(bits == 8 ? 128 + lround(value * 128) : lround(value * 32768)), (int)bits / 8);
        }
        CHECK(write_to(rig, open_sink(rig, rate, channels, bits), pcm.data, pcm.size) == pcm.size);
        free(pcm.data);
        rig_run(rig, 900);
        CHECK_NEAR(recording_gain(&rig->recording, TONE_HZ(1), LEFT), 5, .03);
        CHECK_NEAR(recording_gain(&rig->recording, TONE_HZ(channels), RIGHT), 5, .03);
        rig_run(rig, 300);
        CHECK_NEAR(recording_ending(&rig->recording), MS(1000), MS(rig_delay_ms(rig)));
    }
}

static void the_clock_stands_while_a_sink_is_paused_or_dry(Rig *rig) {
    Image pcm = sample_pcm("HALF");
    TsPlay sink = open_sink(rig, RATE, 1, 16);
    rig_run(rig, 3000);
    CHECK_EQ(status_of(rig, sink).frames_heard, 0);
    write_to(rig, sink, pcm.data, 2 * MS(300));
    rig_run(rig, 100);
    uint64_t heard = status_of(rig, sink).frames_heard;
    CHECK_BETWEEN(heard, MS(100 - rig_delay_ms(rig)), MS(100));

    CHECK_OK(ts_sound_set_play_paused(rig->sound, sink, 1));
    rig_run(rig, 3000);
    CHECK_EQ(status_of(rig, sink).frames_heard, heard + MS(rig_delay_ms(rig) - LATENCY_MS + RAMP_MS));
    CHECK_OK(ts_sound_set_play_paused(rig->sound, sink, 0));
    rig_run(rig, 3000);
    CHECK_BETWEEN(status_of(rig, sink).frames_heard, MS(300) - 2, MS(300));

    write_to(rig, sink, pcm.data + 2 * MS(300), pcm.size - 2 * MS(300));
    free(pcm.data);
    CHECK_OK(ts_sound_finish(rig->sound, sink));
    rig_run(rig, 300);
    recording_cut_silence(&rig->recording);
    CHECK_HEARD(rig, "HALF~");
    CHECK_NEAR(rig->recording.frames, sample_named("HALF")->frames + MS(LATENCY_MS), 5); /* with one ramp down added */
    CHECK_RESULT(ts_sound_sink_write(rig->sound, sink, "xx", 2, &(size_t){0}), TS_STALE);
}

/* Each second of the movie starts with a click, which must be heard when the clock says so. */
static void the_clock_drifts_by_less_than_10_ms_in_ten_minutes(Rig *rig) {
    enum { MOVIE_RATE = 22050, SECONDS = 600 };
    static const int16_t second[MOVIE_RATE] = {20000, 20000};
    TsPlay sink = open_sink(rig, MOVIE_RATE, 1, 16);
    write_to(rig, sink, second, sizeof second);
    for (int s = 0; s < SECONDS / check_stride(); s++) {
        CHECK(write_to(rig, sink, second, sizeof second) == sizeof second);
        recording_erase(&rig->recording);
        for (int quarter = 0; quarter < 4; quarter++) {
            rig_run_without_ticks(rig, 250);
            CHECK_OK(ts_sound_tick(rig->sound, rig->now));
        }
        size_t click = 0;
        while (click < RATE && rig->recording.stereo[2 * click] < .2) click++;
        double since_click_ms = 1000 - click * 1000.0 / RATE;
        double clock_ms = status_of(rig, sink).frames_heard * 1000.0 / MOVIE_RATE;
        CHECK_NEAR(clock_ms, s * 1000 + since_click_ms, 1);
        CHECK_BETWEEN(clock_ms, (s + 1) * 1000.0 - rig_delay_ms(rig), (s + 1) * 1000.0 + 1);
    }
}

const Test sink_tests[] = {
    ON_BOTH(a_sink_plays_what_it_takes_frame_for_frame),
    ON_BOTH(a_sink_takes_any_rate_depth_and_channel_count),
    ON_BOTH(the_clock_stands_while_a_sink_is_paused_or_dry),
    ON_BOTH(the_clock_drifts_by_less_than_10_ms_in_ten_minutes),
    END_OF_TESTS,
};
