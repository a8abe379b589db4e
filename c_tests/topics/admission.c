/* Who gets a voice, judged by the tones that are heard afterwards. */
#include "rig.h"

#include <stdio.h>

#define FOUR_VOICES "[General]\nChannels=4\n[Defaults]\nControl=LOOP\nPriority=50\n[T1]\n[T2]\n[T3]\n[T4]\n[T5]\n"

/* Plays T1 to T4, in that order. */
static void take_every_voice(Rig *rig, const float *volumes) {
    for (int i = 0; i < 4; i++) {
        const char name[] = {'T', (char)('1' + i), 0};
        CHECK_OK(rig_request(rig, name, rig_params(volumes ? volumes[i] : 1, TS_GROUP_EFFECTS), NULL));
    }
    rig_run(rig, 30);
}

static void the_right_voice_gives_way(Rig *rig) {
    static const struct {
        const char *name, *keys;
        float holders[4], newcomer;
        TsResult result;
        const char *heard;
    } cases[] = {
        {"equals do not displace", "", {1, 1, 1, 1}, 1, TS_REFUSED_PRIORITY, "1234"},
        {"a tenth quieter is not enough", "", {1, .72f, 1, 1}, .8f, TS_REFUSED_PRIORITY, "1234"},
        {"more than a tenth is", "", {1, .71f, 1, 1}, .8f, TS_OK, "1345"},
        {"the oldest of the about equally quiet", "Priority=51", {1, .8f, .72f, 1}, .1f, TS_OK, "1345"},
        {"the clearly quietest", "Priority=51", {1, .8f, .71f, 1}, .1f, TS_OK, "1245"},
        {"priority before loudness", "Priority=51\n[T4]\nPriority=49", {.1f, 1, 1, 1}, 1, TS_OK, "1235"},
        {"loudness never lifts a priority", "Priority=49", {.1f, .1f, .1f, .1f}, 1, TS_REFUSED_PRIORITY, "1234"},
        {"no sample stops nothing", "Priority=255\nSounds=MISSING", {1, 1, 1, 1}, 1, TS_REFUSED_NO_SAMPLE, "1234"},
        {"no volume stops nothing", "Priority=255", {1, 1, 1, 1}, 0, TS_REFUSED_INAUDIBLE, "1234"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char sections[256];
        snprintf(sections, sizeof sections, FOUR_VOICES "%s", cases[i].keys);
        check_case(cases[i].name);
        rig_open(rig, sections);
        take_every_voice(rig, cases[i].holders);
        CHECK_RESULT(rig_request(rig, "T5", rig_params(cases[i].newcomer, TS_GROUP_EFFECTS), NULL), cases[i].result);
        CHECK_EQ(rig_stats(rig).voices_in_use, 4);
        CHECK_TONES(rig, cases[i].heard);
    }
}

static void the_right_copy_gives_way_at_the_limit(Rig *rig) {
    static const struct {
        const char *control;
        float volumes[3];
        TsResult result;
        const char *heard;
    } cases[] = {
        {"", {1, 1, 1}, TS_REFUSED_LIMIT, "12"},
        {"INTERRUPT", {1, 1, 1}, TS_OK, "23"},
        {"", {1, .5f, .6f}, TS_OK, "13"},
        {"INTERRUPT", {1, .6f, .5f}, TS_REFUSED_LIMIT, "12"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char sections[128];
        snprintf(sections, sizeof sections, "[S]\nSounds=T1 T2 T3\nLimit=2\nControl=LOOP SEQUENTIAL %s", cases[i].control);
        check_case(sections);
        rig_open(rig, sections);
        for (int copy = 0; copy < 3; copy++)
            CHECK_RESULT(rig_request(rig, "S", rig_params(cases[i].volumes[copy], TS_GROUP_EFFECTS), NULL),
                         copy < 2 ? TS_OK : cases[i].result);
        CHECK_TONES(rig, cases[i].heard);
    }
}

static void speech_music_and_movies_need_no_channel(Rig *rig) {
    rig_open(rig, FOUR_VOICES "[T6]\n[T7]\n[T8]");
    take_every_voice(rig, NULL);
    CHECK_RESULT(rig_request(rig, "T5", rig_params(1, TS_GROUP_SYSTEM), NULL), TS_REFUSED_PRIORITY);
    CHECK_OK(rig_request(rig, "T6", rig_params(1, TS_GROUP_SPEECH), NULL));
    CHECK_OK(rig_request(rig, "T7", rig_params(1, TS_GROUP_MUSIC), NULL));
    CHECK_OK(rig_request(rig, "T8", rig_params(1, TS_GROUP_MOVIE), NULL));
    CHECK_TONES(rig, "1234678");
    CHECK_EQ(rig_stats(rig).voices_in_use, 4);
    CHECK_EQ(rig_stats(rig).live_plays, 7);
}

static void a_queued_play_is_heard_when_a_voice_comes_free(Rig *rig) {
    rig_open(rig, FOUR_VOICES "Control=LOOP QUEUE\n[T2]\nLoop=5");
    take_every_voice(rig, NULL);
    TsPlay queued = rig_play(rig, "T5");
    CHECK_STATE(rig, queued, TS_STATE_QUEUED);
    CHECK_TONES(rig, "1234");
    rig_run(rig, 400);
    CHECK_TONES(rig, "1345");
}

static void a_queued_play_is_dropped_after_two_seconds(Rig *rig) {
    rig_open(rig, FOUR_VOICES "Control=LOOP QUEUE");
    take_every_voice(rig, NULL);
    TsPlay queued = rig_play(rig, "T5");
    rig_run(rig, 1990);
    CHECK_STATE(rig, queued, TS_STATE_QUEUED);
    rig_run(rig, 10);
    CHECK_STATE(rig, queued, TS_STATE_GONE);
}

static void a_voice_is_free_once_its_last_frame_has_played(Rig *rig) {
    rig_open(rig, "[T1]\nLimit=1");
    rig_play(rig, "T1");
    rig_run_without_ticks(rig, 99);
    CHECK_RESULT(rig_request(rig, "T1", rig_params(1, TS_GROUP_EFFECTS), NULL), TS_REFUSED_LIMIT);
    rig_run_without_ticks(rig, 1 + LATENCY_MS);
    CHECK_OK(rig_request(rig, "T1", rig_params(1, TS_GROUP_EFFECTS), NULL));
}

static void a_storm_of_steals_never_cuts_a_live_play(Rig *rig) {
    rig_open(rig, "[LONG]\nPriority=HIGH\n[T1]\nLimit=1\nControl=INTERRUPT\nVolume=0.0001");
    rig_play(rig, "LONG");
    for (int i = 0; i < 500; i++) {
        TsPlay tail = rig_play(rig, "T1");
        rig_run_without_ticks(rig, 1);
        if (i % 2) CHECK_OK(ts_sound_stop(rig->sound, tail, 5000));
    }
    rig_run(rig, 6600);
    CHECK_HEARD(rig, "LONG");
}

static void lowering_channels_displaces_what_no_longer_fits(Rig *rig) {
    rig_open(rig, FOUR_VOICES "[T2]\nPriority=LOW");
    CHECK_OK(ts_sound_set_channels(rig->sound, 100));
    CHECK_EQ(rig_stats(rig).channels, 32);
    take_every_voice(rig, NULL);
    rig_play(rig, "T5");
    CHECK_TONES(rig, "12345");
    CHECK_OK(ts_sound_set_channels(rig->sound, 0));
    CHECK_TONES(rig, "1345");
}

static void an_image_competes_with_the_priority_given(Rig *rig) {
    const TsPlayParams params = rig_params(1, TS_GROUP_EFFECTS);
    Image image = sample_aud("T8");
    TsPlay play;
    rig_open(rig, FOUR_VOICES);
    take_every_voice(rig, NULL);
    CHECK_RESULT(ts_sound_play_image(rig->sound, image.data, 5, 255, &params, &play), TS_ERR_FORMAT);
    CHECK_RESULT(ts_sound_play_image(rig->sound, image.data, image.size, 50, &params, &play), TS_REFUSED_PRIORITY);
    CHECK_OK(ts_sound_play_image(rig->sound, image.data, image.size, 256, &params, &play));
    CHECK_TONES(rig, "2348");
    free(image.data);
}

const Test admission_tests[] = {
    ON_BOTH(the_right_voice_gives_way),
    ON_BOTH(the_right_copy_gives_way_at_the_limit),
    ON_BOTH(speech_music_and_movies_need_no_channel),
    ON_BOTH(a_queued_play_is_heard_when_a_voice_comes_free),
    ON_BOTH(a_queued_play_is_dropped_after_two_seconds),
    ON_BOTH(a_voice_is_free_once_its_last_frame_has_played),
    ON_BOTH(a_storm_of_steals_never_cuts_a_live_play),
    ON_BOTH(lowering_channels_displaces_what_no_longer_fits),
    ON_BOTH(an_image_competes_with_the_priority_given),
    END_OF_TESTS,
};
