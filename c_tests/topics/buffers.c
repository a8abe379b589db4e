/* Keeping the host's buffers fed, and getting them back when they are lost. */
#include "rig.h"

static void a_long_play_needs_only_a_tick_every_500_ms(Rig *rig) {
    static const uint32_t leads_ms[] = {0, 10, 45}, periods_ms[] = {7, 333, 500};
    for (size_t i = 0; i < COUNT(leads_ms) * COUNT(periods_ms); i++) {
        uint32_t period = periods_ms[i % COUNT(periods_ms)];
        rig->device.lead_ms = leads_ms[i / COUNT(periods_ms)];
        rig_open(rig, "[S]\nSounds=IN LONG OUT\nControl=ALL");
        TsPlay play = rig_play(rig, "S");
        for (uint32_t ms = 0; ms < 9000; ms += period) {
            rig_run_without_ticks(rig, period);
            CHECK_OK(ts_sound_tick(rig->sound, rig->now));
        }
        CHECK_HEARD(rig, "IN LONG OUT");
        CHECK_STATE(rig, play, TS_STATE_GONE);
        CHECK(!fake_playing_buffer(&rig->device));
    }
}

static void refills_feed_a_loop_but_free_no_voice(Rig *rig) {
    rig_open(rig, "[S]\nSounds=IN A OUT\nControl=LOOP ATTACK DECAY\nLoop=150");
    TsPlay play = rig_play(rig, "S");
    for (int i = 0; i < 20; i++) {
        rig_run_without_ticks(rig, 500);
        CHECK_OK(ts_sound_refill(rig->sound));
    }
    CHECK_HEARD(rig, "IN A*150 OUT");
    CHECK_EQ(rig_stats(rig).voices_in_use, 1);
    rig_run(rig, STEP_MS);
    CHECK_STATE(rig, play, TS_STATE_GONE);
}

static void a_short_play_is_right_however_long_the_game_stalls(Rig *rig) {
    rig_open(rig, "[S]\nSounds=IN A OUT\nControl=LOOP ATTACK DECAY\nLoop=5");
    TsPlay play = rig_play(rig, "S");
    rig_run_without_ticks(rig, 10000);
    rig_run(rig, 100);
    CHECK_HEARD(rig, "IN A*5 OUT");
    CHECK_STATE(rig, play, TS_STATE_GONE);
}

static void a_loop_recovers_from_a_game_that_stalled(Rig *rig) {
    rig_open(rig, "[A]\nControl=LOOP");
    TsPlay play = rig_play(rig, "A");
    for (uint32_t stall_ms = 900; stall_ms < 6000; stall_ms += 730) {
        rig_run_without_ticks(rig, stall_ms);
        rig_run(rig, 2500);
        recording_erase(&rig->recording);
        rig_run(rig, 1500);
        recording_transcript(&rig->recording);
        CHECK_EQ(rig->recording.starts[35] - rig->recording.starts[1], 34 * sample_named("A")->frames);
    }
    CHECK_STATE(rig, play, TS_STATE_PLAYING);
}

static void a_lost_buffer_is_restored_and_the_play_goes_on(Rig *rig) {
    static const char *const names[] = {"HALF", "LONG"};
    rig->device.lead_ms = 0; /* what lies between the cursors goes with the buffer */
    for (size_t i = 0; i < 2 * COUNT(names); i++) {
        check_case(names[i / 2]);
        rig_open(rig, "[HALF]\n[LONG]");
        rig_play(rig, names[i / 2]);
        rig_run(rig, 200);
        fake_lose_buffers(&rig->device);
        CHECK_OK(i % 2 ? ts_sound_refill(rig->sound) : ts_sound_tick(rig->sound, rig->now));
        rig_run(rig, 7000);
        CHECK_HEARD(rig, names[i / 2]);
    }
}

static void with_no_restore_a_lost_buffer_is_replaced(Rig *rig) {
    rig->device.api.restore = NULL;
    a_lost_buffer_is_restored_and_the_play_goes_on(rig);
}

static void loops_come_back_with_the_focus_at_their_level_and_pan(Rig *rig) {
    rig_open(rig, "[Defaults]\nControl=LOOP\n[T1]\n[T2]\n[T3]\nControl=NORMAL");
    ts_sound_play(rig->sound, rig_id(rig, "T1"), .5f, .5f);
    TsPlay shot = rig_play(rig, "T3");
    rig_run(rig, 50);
    rig->device.unfocused = 1;
    fake_lose_buffers(&rig->device);
    rig_play(rig, "T2");
    rig_run(rig, 3000);
    CHECK_TONES(rig, "");
    CHECK_STATE(rig, shot, TS_STATE_GONE);
    rig->device.unfocused = 0;
    CHECK_TONES(rig, "12");
    CHECK_GAINS(rig, 1, amplitude(.5) / 2, amplitude(.5));
}

static void a_pooled_buffer_that_was_lost_plays_again(Rig *rig) {
    rig_open(rig, "[A]\n[B]");
    rig_play(rig, "A");
    rig_run(rig, 100);
    fake_lose_buffers(&rig->device);
    rig_play(rig, "B");
    rig_run(rig, 100);
    CHECK_HEARD(rig, "A _ B");
}

static void a_request_with_no_buffer_fails_and_stops_nothing(Rig *rig) {
    rig_open(rig, "[S]\nSounds=T1 T2\nControl=LOOP SEQUENTIAL INTERRUPT\nLimit=1");
    TsPlay first = rig_play(rig, "S");
    rig_run(rig, 50);
    rig->device.fault = (FakeFault){FAKE_FAILS, FAKE_CREATE, 1, 1000};
    CHECK_RESULT(rig_request(rig, "S", rig_params(1, TS_GROUP_EFFECTS), NULL), TS_ERR_HOST);
    CHECK_MENTIONS(ts_sound_last_error(), "80004005");
    CHECK_STATE(rig, first, TS_STATE_PLAYING);
    CHECK_TONES(rig, "1");
}

static void a_longer_buffer_rides_out_a_longer_stall(Rig *rig) {
    rig->config.buffer_ms = 2500;
    rig_open(rig, "[LONG]");
    rig_play(rig, "LONG");
    for (int i = 0; i < 4; i++) {
        rig_run_without_ticks(rig, 2000);
        rig_run(rig, STEP_MS);
    }
    CHECK_HEARD(rig, "LONG");
}

static void plays_go_on_from_the_same_frame_on_a_new_device(Rig *rig) {
    static const char *const ways[][2] = {{"a loop", "IN A*70 OUT"}, {"a stream", "LONG"}};
    for (size_t i = 0; i < 2 * COUNT(ways); i++) {
        static FakeDevice old_device;
        int by_way_of_none = i % 2;
        check_case(ways[i / 2][0]);
        rig_open(rig, "[S]\nSounds=IN A OUT\nControl=LOOP ATTACK DECAY\nLoop=70");
        fake_open(&old_device, RATE);
        old_device.lead_ms = 0;
        CHECK_OK(ts_sound_set_buffers(rig->sound, &old_device.api));
        fake_files_put(&rig->files, "SONG.WAV", sample_image("LONG"));
        TsPlay play = i / 2 ? rig_stream(rig, "SONG", 0) : rig_play(rig, "S");
        fake_play(&old_device, recording_extend(&rig->recording, MS(333)), MS(333));

        CHECK_OK(ts_sound_set_buffers(rig->sound, by_way_of_none ? NULL : &rig->device.api));
        fake_close(&old_device);
        CHECK_EQ(old_device.violations, 0);
        if (by_way_of_none) {
            rig_run(rig, 300);
            CHECK_RESULT(rig_request(rig, "S", rig_params(1, TS_GROUP_EFFECTS), NULL), TS_ERR_HOST);
            CHECK_OK(ts_sound_set_buffers(rig->sound, &rig->device.api));
        }
        rig_run(rig, 7000);
        recording_cut_silence(&rig->recording);
        CHECK_HEARD(rig, ways[i / 2][1]);
        CHECK_STATE(rig, play, TS_STATE_GONE);
    }
}

const Test buffers_tests[] = {
    ON_BUFFERS(a_long_play_needs_only_a_tick_every_500_ms),
    ON_BUFFERS(refills_feed_a_loop_but_free_no_voice),
    ON_BOTH(a_short_play_is_right_however_long_the_game_stalls),
    ON_BUFFERS(a_loop_recovers_from_a_game_that_stalled),
    ON_BUFFERS(a_lost_buffer_is_restored_and_the_play_goes_on),
    ON_BUFFERS(with_no_restore_a_lost_buffer_is_replaced),
    ON_BUFFERS(loops_come_back_with_the_focus_at_their_level_and_pan),
    ON_BUFFERS(a_pooled_buffer_that_was_lost_plays_again),
    ON_BUFFERS(a_request_with_no_buffer_fails_and_stops_nothing),
    ON_BUFFERS(a_longer_buffer_rides_out_a_longer_stall),
    ON_BUFFERS(plays_go_on_from_the_same_frame_on_a_new_device),
    END_OF_TESTS,
};
