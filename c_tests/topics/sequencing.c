/* Which samples a play is made of, heard frame for frame. */
#include "rig.h"

static void a_definition_is_heard_frame_for_frame(Rig *rig) {
    static const struct {
        const char *sections, *heard;
    } cases[] = {
        {"[S]\nSounds=A", "A"},
        {"[S]\nSounds=DOT", "DOT"},
        {"[S]\nSounds=WIDE", "WIDE"},
        {"[S]\nSounds=A B C", "A"},
        {"[S]\nSounds=A WIDE DOT C\nControl=ALL RANDOM", "A WIDE DOT C"},
        {"[S]\nSounds=A B\nControl=RANDOM", "A|B"},
        {"[S]\nSounds=IN A OUT\nControl=ATTACK DECAY", "IN A OUT"},
        {"[S]\nSounds=IN B A OUT C\nAttack=2\nDecay=2", "IN A OUT|IN A C|B A OUT|B A C"},
        {"[S]\nSounds=IN OUT\nControl=ATTACK DECAY", "IN"},
        {"[S]\nSounds=A\nLoop=3", "A"},
        {"[S]\nSounds=A B\nControl=LOOP ALL\nLoop=2", "A B A B"},
        {"[S]\nSounds=IN DOT OUT\nControl=LOOP ATTACK DECAY\nLoop=1000", "IN DOT*1000 OUT"},
        {"[S]\nSounds=A MISSING C\nControl=ALL", "A C"},
        {"[S]\nSounds=MISSING B C", "B"},
        {"[S]\nSounds=IN MISSING OUT\nControl=LOOP ATTACK DECAY", "IN OUT"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        check_case(cases[i].sections);
        rig_open(rig, cases[i].sections);
        TsPlay play = rig_play(rig, "S");
        rig_run(rig, 300);
        CHECK_HEARD(rig, cases[i].heard);
        CHECK_BETWEEN(recording_onset(&rig->recording), 0, MS(LATENCY_MS));
        CHECK_STATE(rig, play, TS_STATE_GONE);
    }
}

static void sequential_plays_take_turns(Rig *rig) {
    rig_open(rig, "[S]\nSounds=A B C\nControl=SEQUENTIAL LOOP\nLoop=2");
    for (int i = 0; i < 4; i++) {
        rig_play(rig, "S");
        rig_run(rig, 150);
    }
    CHECK_HEARD(rig, "A*2 _ B*2 _ C*2 _ A*2");
}

static void the_caller_can_skip_the_attack(Rig *rig) {
    TsPlayParams params = rig_params(1, TS_GROUP_EFFECTS);
    params.flags = TS_PLAY_SKIP_ATTACK;
    rig_open(rig, "[S]\nSounds=IN A OUT\nControl=ATTACK DECAY");
    CHECK_OK(rig_request(rig, "S", params, NULL));
    rig_run(rig, 200);
    CHECK_HEARD(rig, "~A OUT");
}

static void seams_between_rates_and_channel_counts_have_no_dip(Rig *rig) {
    static const struct {
        const char *sections;
        double ms;
    } cases[] = {
        {"[S]\nSounds=FLAT22 FLAT FLAT44\nControl=ALL LOOP\nLoop=10", 3000},
        {"[S]\nSounds=FLAT22 FLAT FLAT44\nControl=ALL LOOP\nLoop=10\nFShift=25 25", 2400},
        {"[S]\nSounds=FLAT44 FLAT22\nControl=ALL LOOP\nLoop=2\nFShift=-50 -50", 800},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        check_case(cases[i].sections);
        rig_open(rig, cases[i].sections);
        rig_play(rig, "S");
        rig_run(rig, 3100);
        size_t onset = recording_onset(&rig->recording), ending = recording_ending(&rig->recording);
        if (!CHECK_NEAR(ending - onset, MS(cases[i].ms), 6)) continue;
        CHECK_NEAR(rig->recording.stereo[2 * (onset + 8)], FLAT_AMPLITUDE, 1e-4);
        CHECK_BETWEEN(recording_largest_step(&rig->recording, onset + 8, ending - 8), 0, 1e-4);
    }
}

static void shifts_change_pitch_and_loudness(Rig *rig) {
    rig_open(rig, "[T2]\nControl=LOOP\nFShift=50 50\nVShift=-20 -20");
    rig_play(rig, "T2");
    CHECK_TONES(rig, "3");
    CHECK_GAINS(rig, 3, amplitude(0.8), amplitude(0.8));
}

static void a_loop_with_a_delay_rests_between_cycles(Rig *rig) {
    rig_open(rig, "[S]\nSounds=IN A OUT\nControl=LOOP ATTACK DECAY\nLoop=3\nDelay=200");
    TsPlay play = rig_play(rig, "S");
    rig_run(rig, 200);
    CHECK_STATE(rig, play, TS_STATE_RESTING);
    CHECK_EQ(rig_stats(rig).voices_in_use, 0);
    rig_run(rig, 600);
    CHECK_HEARD(rig, "IN A _ A _ A OUT");
    size_t rest = rig->recording.starts[2] - rig->recording.starts[1] - sample_named("A")->frames;
    CHECK_BETWEEN(rest, MS(200), MS(200 + STEP_MS + LATENCY_MS));
}

static void predelay_rests_first(Rig *rig) {
    rig_open(rig, "[A]\nControl=PREDELAY\nDelay=0.3");
    TsPlay play = rig_play(rig, "A");
    CHECK_STATE(rig, play, TS_STATE_RESTING);
    rig_run(rig, 400);
    CHECK_HEARD(rig, "A");
    CHECK_BETWEEN(recording_onset(&rig->recording), MS(300), MS(300 + LATENCY_MS));
}

static const char *hear_draws(Rig *rig, Output output, uint32_t seed) {
    rig->output = output;
    rig_reset(rig);
    rig->config.seed = seed;
    rig_open(rig, "[S]\nSounds=A B C\nControl=RANDOM");
    for (int i = 0; i < 20; i++) {
        rig_play(rig, "S");
        rig_run(rig, 80);
    }
    return recording_transcript(&rig->recording);
}

static void the_seed_decides_the_draws_on_either_output(Rig *rig) {
    char first[sizeof rig->recording.text];
    strcpy(first, hear_draws(rig, MIXER, 7));
    CHECK_TEXT(hear_draws(rig, HOST_BUFFERS, 7), first);
    CHECK(strcmp(hear_draws(rig, MIXER, 8), first) != 0);
}

const Test sequencing_tests[] = {
    ON_BOTH(a_definition_is_heard_frame_for_frame),
    ON_BOTH(sequential_plays_take_turns),
    ON_BOTH(the_caller_can_skip_the_attack),
    ON_BOTH(seams_between_rates_and_channel_counts_have_no_dip),
    ON_BOTH(shifts_change_pitch_and_loudness),
    ON_BOTH(a_loop_with_a_delay_rests_between_cycles),
    ON_BOTH(predelay_rests_first),
    ON_MIXER(the_seed_decides_the_draws_on_either_output),
    END_OF_TESTS,
};
