/* Level and pan, as heard. */
#include "rig.h"

#include <fenv.h>

#include <math.h>

static void volume_and_pan_follow_the_curves(Rig *rig) {
    static const struct {
        float volume, pan;
        double level, left, right;
    } cases[] = {
        {1, 0, 1, 1, 1},   {.5f, 0, .5, 1, 1},    {1, -1, 1, 1, 0}, {1, 1, 1, 0, 1},
        {1, .25f, 1, .75, 1}, {.8f, -.5f, .8, 1, .5}, {7, -7, 1, 1, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        double left = amplitude(cases[i].level) * cases[i].left, right = amplitude(cases[i].level) * cases[i].right;
        rig_open(rig, "[T1]\nControl=LOOP\n[T2]\nControl=LOOP\n[T3]\nControl=LOOP\nLoop=5");
        CHECK(ts_sound_play(rig->sound, rig_id(rig, "T1"), cases[i].volume, cases[i].pan));
        TsPlay later[] = {rig_play(rig, "T2"), rig_play(rig, "T3")}; /* one is streamed, one fits its buffer */
        CHECK_GAINS(rig, 1, left, right);
        for (size_t j = 0; j < COUNT(later); j++) {
            CHECK_OK(ts_sound_set_volume(rig->sound, later[j], cases[i].volume));
            CHECK_OK(ts_sound_set_pan(rig->sound, later[j], cases[i].pan));
        }
        CHECK_GAINS(rig, 2, left, right);
        CHECK_GAINS(rig, 3, left, right);
    }
}

static void with_no_set_pan_the_pan_is_in_the_data(Rig *rig) {
    rig->device.api.set_pan = NULL;
    volume_and_pan_follow_the_curves(rig);
}

static void the_host_is_given_directsound_units(Rig *rig) {
    rig_open(rig, "[T1]");
    ts_sound_play(rig->sound, rig_id(rig, "T1"), .5f, -.9f);
    const FakeBuffer *buffer = fake_playing_buffer(&rig->device);
    if (!CHECK(buffer)) return;
    CHECK_NEAR(buffer->volume, 10000.0 / 3 * log10(.5), 1);
    CHECK_NEAR(buffer->pan, -2000, 1);
}

static void a_pooled_buffer_forgets_its_last_level_and_pan(Rig *rig) {
    rig_open(rig, "[A]\n[B]");
    ts_sound_play(rig->sound, rig_id(rig, "B"), .3f, 1);
    rig_run(rig, 100);
    recording_erase(&rig->recording);
    rig_play(rig, "A");
    rig_run(rig, 100);
    CHECK_HEARD(rig, "A");
    CHECK_EQ(rig->device.calls[FAKE_CREATE], 1);
}

static void each_group_has_its_own_level(Rig *rig) {
    static const uint32_t groups[] = {TS_GROUP_EFFECTS, TS_GROUP_SPEECH, TS_GROUP_MUSIC, TS_GROUP_MOVIE, TS_GROUP_SYSTEM};
    static const char *const names[] = {"T1", "T2", "T3", "T4", "T5"};
    rig_open(rig, "[Defaults]\nControl=LOOP\n[T1]\n[T2]\n[T3]\n[T4]\n[T5]");
    for (int i = 0; i < 5; i++) CHECK_OK(rig_request(rig, names[i], rig_params(1, groups[i]), NULL));
    rig_run(rig, 50);
    for (int i = 0; i < 5; i++) CHECK_OK(ts_sound_set_group_level(rig->sound, groups[i], .2f * i));
    for (int i = 0; i < 5; i++) CHECK_GAINS(rig, i + 1, amplitude(.2 * i), amplitude(.2 * i));
}

static void a_change_of_volume_glides_for_50_ms(Rig *rig) {
    rig_open(rig, "[FLAT]\nControl=LOOP");
    TsPlay play = rig_play(rig, "FLAT");
    rig_run(rig, 20);
    recording_erase(&rig->recording);
    CHECK_OK(ts_sound_set_volume(rig->sound, play, 0));
    rig_run(rig, 100);
    CHECK_BETWEEN(recording_ending(&rig->recording), MS(49), MS(50 + LATENCY_MS));
    CHECK_BETWEEN(recording_largest_step(&rig->recording, 0, rig->recording.frames), 0, 2 * FLAT_AMPLITUDE / MS(50));
}

static void the_sum_bends_towards_full_scale(Rig *rig) {
    float last = .9f;
    rig_open(rig, "[FLAT]\nControl=LOOP\nLimit=0");
    rig_play(rig, "FLAT");
    for (int copies = 2; copies <= 16; copies++) {
        rig_play(rig, "FLAT");
        rig_run(rig, 20);
        float sum = rig->recording.stereo[2 * rig->recording.frames - 1];
        CHECK_BETWEEN(sum, last, copies == 2 ? .999 : 1);
        last = sum;
    }
}

static void level_duck_and_master_each_apply_once(Rig *rig) {
    TsLevels levels = {.struct_size = sizeof levels};
    rig_open(rig, "[Defaults]\nControl=LOOP\n[T1]\nVolume=90\n[T2]");
    CHECK_OK(rig_request(rig, "T1", rig_params(.95f, TS_GROUP_MUSIC), NULL));
    rig_play(rig, "T2");
    CHECK_OK(ts_sound_set_group_level(rig->sound, TS_GROUP_MUSIC, .8f));
    CHECK_OK(ts_sound_set_master_level(rig->sound, .7f, 0));
    CHECK_OK(ts_sound_set_duck(rig->sound, TS_GROUP_MUSIC, .6f, 400));
    rig_run(rig, 200);
    CHECK_OK(ts_sound_levels(rig->sound, TS_GROUP_MUSIC, &levels));
    CHECK(levels.level == (float).8 && levels.master == (float).7); /* on x87, .8f would keep more than a float does */
    CHECK_NEAR(levels.duck, .8, .01);
    rig_run(rig, 200);
    CHECK_GAINS(rig, 1, amplitude(.9 * .95 * .8 * .6 * .7), amplitude(.9 * .95 * .8 * .6 * .7));
    CHECK_GAINS(rig, 2, amplitude(.7), amplitude(.7));
}

static void sixteen_bit_output_is_the_sample_itself(Rig *rig) {
    int16_t stereo[2 * MS(100)];
    rig_open(rig, "[WIDE]");
    rig_play(rig, "WIDE");
    CHECK_OK(ts_sound_render_s16(rig->sound, stereo, MS(100)));
    float *recorded = recording_extend(&rig->recording, MS(100));
    for (size_t i = 0; i < COUNT(stereo); i++) recorded[i] = stereo[i] / 32768.0f;
    CHECK_HEARD(rig, "WIDE");
}

/* Denormals are slow. The processor's sticky flag tells whether any was made, however briefly. */
static void a_fade_to_nothing_makes_no_denormal_and_leaves_the_rounding_mode_alone(Rig *rig) {
    float stereo[2 * MS(100)];
    rig_open(rig, "[T1]\nControl=LOOP");
    TsPlay play = rig_play(rig, "T1");
    for (float volume = 1; volume > 0; volume /= 8) {
        CHECK(ts_sound_set_volume(rig->sound, play, volume) >= TS_OK);
        CHECK_OK(ts_sound_set_master_level(rig->sound, volume, 30));
        fesetround(FE_TOWARDZERO);
        feclearexcept(FE_ALL_EXCEPT);
        TsResult result = ts_sound_render(rig->sound, stereo, MS(100));
        int underflowed = fetestexcept(FE_UNDERFLOW), mode = fegetround();
        fesetround(FE_TONEAREST);
        CHECK(result == TS_OK && !underflowed && mode == FE_TOWARDZERO);
    }
}

const Test levels_tests[] = {
    ON_BOTH(volume_and_pan_follow_the_curves),
    ON_BUFFERS(with_no_set_pan_the_pan_is_in_the_data),
    ON_BUFFERS(the_host_is_given_directsound_units),
    ON_BUFFERS(a_pooled_buffer_forgets_its_last_level_and_pan),
    ON_BOTH(each_group_has_its_own_level),
    ON_MIXER(a_change_of_volume_glides_for_50_ms),
    ON_MIXER(the_sum_bends_towards_full_scale),
    ON_BOTH(level_duck_and_master_each_apply_once),
    ON_MIXER(sixteen_bit_output_is_the_sample_itself),
    ON_MIXER(a_fade_to_nothing_makes_no_denormal_and_leaves_the_rounding_mode_alone),
    END_OF_TESTS,
};
