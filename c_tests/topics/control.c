/* Stopping, finishing and pausing plays, and what a stalled output does to them. */
#include "rig.h"

#define ENGINE "[S]\nSounds=IN A OUT\nControl=LOOP ATTACK DECAY\n"

/* The recording starts at the order, and has FLAT in it. */
static void check_fade(Rig *rig, uint32_t ms) {
    rig_run(rig, ms + 1200);
    size_t ending = recording_ending(&rig->recording);
    /* The end of a fade can be too quiet for 16 bits. */
    CHECK_BETWEEN(ending, MS(ms) * 0.95, MS(ms + rig_delay_ms(rig)));
    CHECK_BETWEEN(recording_largest_step(&rig->recording, 0, rig->recording.frames), 0,
                  3 * FLAT_AMPLITUDE / MS(ms) + 1 / 32768.0);
}

static void stop_fades_over_the_time_given_without_the_decay(Rig *rig) {
    static const char *const sounds[] = {"[S]\nSounds=FLAT OUT\nControl=LOOP DECAY",
                                         "[S]\nSounds=FLAT OUT\nControl=LOOP DECAY\nLoop=3"};
    static const uint32_t cases[][2] = {{0, 0}, {0, 40}, {0, 3000}, {1, 0}, {1, 100}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        check_case(sounds[cases[i][0]]);
        rig_open(rig, sounds[cases[i][0]]);
        TsPlay play = rig_play(rig, "S");
        rig_run(rig, 130);
        recording_erase(&rig->recording);
        CHECK_OK(ts_sound_stop(rig->sound, play, cases[i][1]));
        CHECK_STATE(rig, play, TS_STATE_GONE);
        CHECK_EQ(rig_stats(rig).live_plays + rig_stats(rig).voices_in_use, 0);
        check_fade(rig, cases[i][1] ? cases[i][1] : 5);
    }
}

static void a_displaced_play_fades_without_a_click(Rig *rig) {
    rig_open(rig, "[S]\nSounds=FLAT OUT\nControl=LOOP DECAY INTERRUPT\nLimit=1");
    rig_play(rig, "S");
    rig_run(rig, 130);
    recording_erase(&rig->recording);
    CHECK_OK(ts_sound_stop(rig->sound, rig_play(rig, "S"), 0)); /* leaves only the first play's tail */
    check_fade(rig, 5);
}

static void a_play_that_was_not_heard_yet_is_cut(Rig *rig) {
    rig_open(rig, ENGINE);
    CHECK_OK(ts_sound_stop(rig->sound, rig_play(rig, "S"), 500));
    rig_run(rig, 100);
    CHECK_HEARD(rig, "");
}

static void a_play_stopped_while_paused_is_cut(Rig *rig) {
    rig_open(rig, ENGINE);
    TsPlay play = rig_play(rig, "S");
    rig_run(rig, 100);
    CHECK_OK(ts_sound_set_paused(rig->sound, 1));
    rig_run(rig, 20);
    recording_erase(&rig->recording);
    CHECK_OK(ts_sound_stop(rig->sound, play, 500));
    CHECK_OK(ts_sound_set_paused(rig->sound, 0));
    rig_run(rig, 100);
    CHECK_HEARD(rig, "");
}

/* IN lasts 50 ms and A 40.7 ms. Each time is at least 13 ms short of a seam, for the write cursor's lead. */
static void finish_completes_the_cycle_and_plays_the_decay(Rig *rig) {
    static const struct {
        const char *sections;
        uint32_t after_ms;
        const char *heard;
    } cases[] = {
        {ENGINE, 10, "IN A OUT"},
        {ENGINE, 60, "IN A OUT"},
        {ENGINE, 140, "IN A*3 OUT"},
        {ENGINE, 5030, "IN A*123 OUT"},
        {ENGINE "Loop=5", 100, "IN A*2 OUT"},
        {ENGINE "Loop=2", 140, "IN A*2 OUT"},
        {ENGINE "Delay=500", 60, "IN A OUT"},
        {ENGINE "Delay=500", 200, "IN A _ ~OUT"},
        {"[S]\nSounds=A B C\nControl=LOOP ALL", 140, "A B C A B C"},
        {"[S]\nSounds=A B C\nControl=ALL", 10, "A B C"},
        {"[S]\nSounds=A OUT\nControl=LOOP PREDELAY DECAY\nDelay=100", 50, ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        check_case(cases[i].sections);
        rig_open(rig, cases[i].sections);
        TsPlay play = rig_play(rig, "S");
        rig_run(rig, cases[i].after_ms);
        CHECK_OK(ts_sound_finish(rig->sound, play));
        rig_run(rig, 200);
        CHECK_STATE(rig, play, TS_STATE_GONE);
        rig_run(rig, 1200);
        CHECK_HEARD(rig, cases[i].heard);
    }
}

static void pause_goes_on_from_the_same_frame(Rig *rig) {
    static const char *const cases[][2] = {{ENGINE "Loop=3", "IN A~ A*2 OUT"}, {ENGINE "Loop=70", "IN A~ A*69 OUT"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        rig_open(rig, cases[i][0]);
        TsPlay play = rig_play(rig, "S");
        rig_run(rig, 70);
        CHECK_OK(ts_sound_set_paused(rig->sound, 1));
        rig_run(rig, 4000);
        CHECK_BETWEEN(recording_ending(&rig->recording), MS(70), MS(70 + rig_delay_ms(rig) + RAMP_MS));
        CHECK_STATE(rig, play, TS_STATE_PLAYING);
        CHECK_OK(ts_sound_set_paused(rig->sound, 0));
        rig_run(rig, 3000);
        recording_cut_silence(&rig->recording);
        CHECK_HEARD(rig, cases[i][1]);
        /* The ramps are part of that cycle, and only their quietest frames round to silence. */
        CHECK_BETWEEN(rig->recording.starts[2] - rig->recording.starts[1], sample_named("A")->frames - 3,
                      sample_named("A")->frames - 1);
    }
}

static void a_play_requested_while_paused_is_heard_on_resume(Rig *rig) {
    rig_open(rig, "[A]");
    CHECK_OK(ts_sound_set_paused(rig->sound, 1));
    rig_play(rig, "A");
    rig_run(rig, 1000);
    CHECK_OK(ts_sound_set_paused(rig->sound, 0));
    rig_run(rig, 100);
    CHECK_HEARD(rig, "A");
    CHECK_BETWEEN(recording_onset(&rig->recording), MS(1000), MS(1000 + LATENCY_MS));
}

static void time_spent_paused_never_counts(Rig *rig) {
    void (*const waits[])(Rig *, uint32_t) = {rig_run, rig_run_without_ticks};
    for (size_t i = 0; i < COUNT(waits); i++) {
        rig_open(rig, "[A]\nControl=PREDELAY\nDelay=300");
        rig_play(rig, "A");
        rig_run(rig, 100);
        CHECK_OK(ts_sound_set_paused(rig->sound, 1));
        waits[i](rig, 1000);
        CHECK_OK(ts_sound_set_paused(rig->sound, 0));
        rig_run(rig, 300);
        CHECK_BETWEEN(recording_onset(&rig->recording), MS(1300), MS(1300 + STEP_MS + LATENCY_MS));
    }
}

static void a_play_with_an_end_ends_although_the_output_stalls(Rig *rig) {
    static const struct {
        const char *sections;
        uint32_t left_ms;
    } cases[] = {{"[S]\nSounds=HALF", 400}, {"[S]\nSounds=LONG", 6900}, {"[S]\nSounds=HALF\nFShift=100 100", 150}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        check_case(cases[i].sections);
        rig_open(rig, cases[i].sections);
        TsPlay play = rig_play(rig, "S");
        rig_run(rig, 100);
        rig_run_without_output(rig, cases[i].left_ms + 500 - 2 * STEP_MS);
        CHECK_STATE(rig, play, TS_STATE_PLAYING);
        rig_run_without_output(rig, 4 * STEP_MS);
        CHECK_STATE(rig, play, TS_STATE_GONE);
    }
}

static void an_endless_loop_waits_out_a_stall(Rig *rig) {
    rig_open(rig, ENGINE);
    TsPlay play = rig_play(rig, "S");
    rig_run(rig, 100);
    rig_run_without_output(rig, 10000);
    rig_run(rig, 4930);
    CHECK_OK(ts_sound_finish(rig->sound, play));
    rig_run(rig, 200);
    CHECK_HEARD(rig, "IN A*123 OUT");
}

static void a_reload_leaves_live_plays_as_they_began(Rig *rig) {
    rig_open(rig, "[S]\nSounds=T1\nControl=LOOP");
    rig_play(rig, "S");
    rig_load(rig, "[FIRST]\n[S]\nSounds=T2\nControl=LOOP\nLimit=2");
    rig_play(rig, "S");
    CHECK_RESULT(rig_request(rig, "S", rig_params(1, TS_GROUP_EFFECTS), NULL), TS_REFUSED_LIMIT);
    CHECK_TONES(rig, "12");
}

static void leaving_a_loop_goes_to_the_decay_at_once(Rig *rig) {
    rig_open(rig, "[S]\nSounds=T1 T2 T3\nControl=LOOP ALL DECAY");
    TsPlay play = rig_play(rig, "S");
    rig_run(rig, 210);
    CHECK_OK(ts_sound_leave_loop(rig->sound, play));
    rig_run(rig, 40);
    CHECK_TEXT(recording_tones(&rig->recording), "3");
    rig_run(rig, 1500);
    CHECK_BETWEEN(recording_ending(&rig->recording), MS(310), MS(315 + rig_delay_ms(rig)));
    CHECK_STATE(rig, play, TS_STATE_GONE);
}

static void one_play_can_be_paused_alone(Rig *rig) {
    rig_open(rig, "[T1]\nControl=LOOP\nLoop=3\n[T2]\nControl=LOOP");
    TsPlay held = rig_play(rig, "T1");
    rig_play(rig, "T2");
    CHECK_TONES(rig, "12");
    CHECK_OK(ts_sound_set_play_paused(rig->sound, held, 1));
    CHECK_OK(ts_sound_set_paused(rig->sound, 1));
    CHECK_OK(ts_sound_set_paused(rig->sound, 0));
    rig_run(rig, 2000);
    CHECK_TONES(rig, "2");
    CHECK_EQ(rig_stats(rig).voices_in_use, 2);
    CHECK_OK(ts_sound_set_play_paused(rig->sound, held, 0));
    rig_run(rig, 90);
    CHECK_TONES(rig, "12");
    CHECK_TONES(rig, "2");
}

static void stopping_a_group_leaves_the_others(Rig *rig) {
    rig_open(rig, "[Defaults]\nControl=LOOP\n[T1]\n[T2]\n[T3]\nControl=LOOP PREDELAY\nDelay=150");
    rig_play(rig, "T1");
    TsPlay resting = rig_play(rig, "T3");
    CHECK_OK(rig_request(rig, "T2", rig_params(1, TS_GROUP_SYSTEM), NULL));
    CHECK_TONES(rig, "12");
    CHECK_OK(ts_sound_stop_group(rig->sound, TS_GROUP_EFFECTS, 30));
    CHECK_STATE(rig, resting, TS_STATE_GONE);
    CHECK_TONES(rig, "2");
}

static void a_stopped_play_is_sounding_until_its_fade_ends(Rig *rig) {
    rig_open(rig, "[A]\n[T1]\nControl=LOOP");
    TsPlay play = rig_play(rig, "T1");
    rig_run(rig, 50);
    CHECK_EQ(ts_sound_sound_of(rig->sound, play), 1);
    CHECK_OK(ts_sound_stop(rig->sound, play, 300));
    CHECK_EQ(ts_sound_sound_of(rig->sound, play), TS_SOUND_NONE);
    rig_run(rig, 290);
    CHECK_EQ(ts_sound_is_sounding(rig->sound, play), 1);
    rig_run(rig, 40);
    CHECK_EQ(ts_sound_is_sounding(rig->sound, play), 0);
}

const Test control_tests[] = {
    ON_BOTH(stop_fades_over_the_time_given_without_the_decay),
    ON_BOTH(a_displaced_play_fades_without_a_click),
    ON_BOTH(a_play_that_was_not_heard_yet_is_cut),
    ON_BOTH(a_play_stopped_while_paused_is_cut),
    ON_BOTH(finish_completes_the_cycle_and_plays_the_decay),
    ON_BOTH(pause_goes_on_from_the_same_frame),
    ON_BOTH(a_play_requested_while_paused_is_heard_on_resume),
    ON_BOTH(time_spent_paused_never_counts),
    ON_BOTH(a_play_with_an_end_ends_although_the_output_stalls),
    ON_BOTH(an_endless_loop_waits_out_a_stall),
    ON_BOTH(a_reload_leaves_live_plays_as_they_began),
    ON_BOTH(leaving_a_loop_goes_to_the_decay_at_once),
    ON_BOTH(one_play_can_be_paused_alone),
    ON_BOTH(stopping_a_group_leaves_the_others),
    ON_BOTH(a_stopped_play_is_sounding_until_its_fade_ends),
    END_OF_TESTS,
};
