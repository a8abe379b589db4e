/* Sounds on the map: distance, the shroud, emitters, and emitters in a saved game. */
#include "rig.h"

#include <stdio.h>

/* The view is 640 by 400 pixels, and Range=10 is 480. */
#define NEARBY "[Defaults]\nControl=LOOP\nRange=10\n"
#define WATERFALL "[S]\nSounds=IN A\nControl=LOOP ATTACK\nRange=10\n"

static void look_at(Rig *rig, int32_t left) {
    CHECK_OK(ts_sound_set_view(rig->sound, left, 0, 640, 400));
}

static void watch(Rig *rig, uint32_t ms) {
    for (; ms > 0; ms -= STEP_MS) {
        look_at(rig, 0);
        rig_run(rig, STEP_MS);
    }
}

static TsResult play_at(Rig *rig, const char *name, int32_t x, int32_t y, TsPlay *play) {
    const TsPlace place = {sizeof place, x, y, 77};
    return rig_request(rig, name, (TsPlayParams){.struct_size = sizeof(TsPlayParams), 1, .place = &place}, play);
}

static TsResult emit(Rig *rig, uint64_t key, const char *name, float volume, int32_t x) {
    const TsPlace place = {sizeof place, x, 200, 0};
    const TsPlayParams params = {.struct_size = sizeof params, volume, .place = &place};
    return ts_sound_emitter_add(rig->sound, key, rig_id(rig, name), &params);
}

static void distance_sets_the_level_and_the_view_the_pan(Rig *rig) {
    static const struct {
        const char *keys;
        int32_t x, y;
        double fade, left, right;
    } cases[] = {
        {"", 320, 200, 1, 1, 1},
        {"", 480, 400, 1, .5, 1},
        {"", -120, 200, .75, 1, 0},
        {"", 320, 520, .5, 1, 1},
        {"", 880, -60, .5, 0, 1},
        {"Type=LOCAL", 200, 200, .75, 1, .625},
        {"Type=GLOBAL\nMinVolume=40", INT32_MAX, INT32_MIN, .4, 0, 1},
        {"MinVolume=40", 1100, 200, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char sections[128];
        snprintf(sections, sizeof sections, NEARBY "[T1]\n%s", cases[i].keys);
        check_case(cases[i].keys);
        rig_open(rig, sections);
        look_at(rig, 0);
        CHECK_RESULT(play_at(rig, "T1", cases[i].x, cases[i].y, NULL), cases[i].fade ? TS_OK : TS_REFUSED_INAUDIBLE);
        CHECK_GAINS(rig, 1, amplitude(cases[i].fade) * cases[i].left, amplitude(cases[i].fade) * cases[i].right);
    }
}

static void a_play_follows_the_view_and_stops_for_good_out_of_range(Rig *rig) {
    TsPlay play;
    rig_open(rig, NEARBY "[T1]");
    CHECK_OK(play_at(rig, "T1", 480, 200, &play));
    CHECK_GAINS(rig, 1, 1, 1); /* no view yet */
    look_at(rig, 0);
    CHECK_OK(ts_sound_set_pan(rig->sound, play, -1));
    CHECK_GAINS(rig, 1, .5, 1);
    look_at(rig, 720);
    CHECK_GAINS(rig, 1, amplitude(.5), 0);
    look_at(rig, 2000);
    look_at(rig, 0);
    CHECK_STATE(rig, play, TS_STATE_GONE);
    CHECK_TONES(rig, "");
}

static int32_t revealed;

static int32_t TS_CALL is_revealed(void *user, uint32_t cell) {
    (void)user;
    CHECK_EQ(cell, 77);
    return revealed;
}

static void the_shroud_hides_some_sounds_and_shows_others(Rig *rig) {
    rig->config.is_revealed = is_revealed;
    rig_open(rig, NEARBY "[T1]\nType=SHROUD\n[T2]\nType=SHROUDED\n[T3]\n[T4]\nType=UNSHROUDED");
    look_at(rig, 0);
    revealed = 0;
    CHECK_RESULT(play_at(rig, "T1", 320, 200, NULL), TS_REFUSED_INAUDIBLE);
    CHECK_OK(play_at(rig, "T2", 320, 200, NULL));
    CHECK_OK(play_at(rig, "T3", 320, 200, NULL));
    rig_play(rig, "T4"); /* has no place */
    CHECK_TONES(rig, "234");
    revealed = 256;
    look_at(rig, 0);
    CHECK_OK(play_at(rig, "T1", 320, 200, NULL));
    CHECK_TONES(rig, "134");
}

static void an_emitter_comes_back_into_range_without_its_attack(Rig *rig) {
    rig_open(rig, WATERFALL);
    look_at(rig, 0);
    CHECK_OK(emit(rig, UINT64_MAX, "S", 1, 320));
    watch(rig, 140);
    look_at(rig, 2000);
    rig_run(rig, 50);
    watch(rig, 100);
    CHECK_RESULT(ts_sound_emitter_remove(rig->sound, UINT32_MAX), TS_STALE);
    CHECK_OK(ts_sound_emitter_remove(rig->sound, UINT64_MAX));
    watch(rig, 500);
    CHECK_HEARD(rig, "IN A*2 A~ _ ~A A A~");
}

static void emitters_wait_for_the_first_view_and_replace_each_other(Rig *rig) {
    rig_open(rig, NEARBY "[T1]\n[T2]");
    CHECK_OK(emit(rig, 1, "T1", 1, 320));
    CHECK_TONES(rig, "");
    look_at(rig, 0);
    CHECK_TONES(rig, "1");
    CHECK_OK(emit(rig, 1, "T2", 1, 320));
    CHECK_TONES(rig, "2");
}

static void an_emitter_with_an_end_plays_once(Rig *rig) {
    rig_open(rig, "[A]");
    look_at(rig, 0);
    CHECK_RESULT(emit(rig, 1, "A", 1, 9000), TS_REFUSED_INAUDIBLE);
    CHECK_OK(emit(rig, 1, "A", 1, 320));
    watch(rig, 500);
    CHECK_HEARD(rig, "A");
    CHECK_RESULT(ts_sound_emitter_remove(rig->sound, 1), TS_STALE);
}

static void a_displaced_emitter_waits_250_ms(Rig *rig) {
    rig_open(rig, WATERFALL "Limit=1");
    look_at(rig, 0);
    CHECK_OK(emit(rig, 1, "S", .5f, 320));
    CHECK_OK(ts_sound_stop(rig->sound, rig_play(rig, "S"), 0));
    watch(rig, 400);
    CHECK_BETWEEN(recording_onset(&rig->recording), MS(250), MS(250 + STEP_MS + LATENCY_MS));
}

static Image save(Rig *rig) {
    Image saved = {NULL, 0};
    size_t needed = 0;
    CHECK_OK(ts_sound_save(rig->sound, NULL, 0, &saved.size));
    saved.data = malloc(saved.size);
    CHECK_RESULT(ts_sound_save(rig->sound, saved.data, saved.size - 1, &needed), TS_ERR_TOO_LARGE);
    CHECK_EQ(needed, saved.size);
    CHECK_OK(ts_sound_save(rig->sound, saved.data, saved.size, &needed));
    return saved;
}

static void a_save_brings_emitters_back_by_name(Rig *rig) {
    rig_open(rig, NEARBY "[T1]\n[T2]\n[Geyser]\nSounds=T3");
    CHECK_OK(emit(rig, 1, "T1", .5f, 480));
    CHECK_OK(emit(rig, 1ull << 40, "T2", 1, 320));
    CHECK_OK(emit(rig, 3, "Geyser", 1, 320));
    Image saved = save(rig);

    rig_open(rig, NEARBY "[T4]\n[T2]\n[T1]");
    look_at(rig, 0);
    CHECK_OK(emit(rig, 4, "T4", 1, 320));
    CHECK_OK(ts_sound_restore(rig->sound, saved.data, saved.size));
    free(saved.data);
    CHECK_MENTIONS(rig->log, "Geyser");
    CHECK_TONES(rig, "");
    look_at(rig, 0);
    CHECK_TONES(rig, "12");
    CHECK_GAINS(rig, 1, amplitude(.5) / 2, amplitude(.5));
    CHECK_OK(ts_sound_emitter_remove(rig->sound, 1ull << 40));
    CHECK_TONES(rig, "1");
}

static void a_damaged_save_changes_nothing_and_a_whole_one_skips_the_attack(Rig *rig) {
    rig_open(rig, WATERFALL);
    look_at(rig, 0);
    CHECK_OK(emit(rig, 1, "S", 1, 320));
    Image saved = save(rig);
    for (size_t i = 0; i < saved.size; i++) {
        CHECK_RESULT(ts_sound_restore(rig->sound, saved.data, i), TS_ERR_FORMAT);
        saved.data[i] ^= 0x10;
        CHECK_RESULT(ts_sound_restore(rig->sound, saved.data, saved.size), TS_ERR_FORMAT);
        saved.data[i] ^= 0x10;
    }
    watch(rig, 140);
    CHECK_OK(ts_sound_restore(rig->sound, saved.data, saved.size));
    free(saved.data);
    rig_run(rig, 50);
    watch(rig, 100);
    CHECK_HEARD(rig, "IN A*2 A~ _ ~A A A~");
}

static void plays_and_emitters_can_move(Rig *rig) {
    const TsPlace left = {sizeof left, -120, 200, 0}, far_away = {sizeof far_away, 9000, 0, 0};
    rig_open(rig, NEARBY "[T1]\n[T2]");
    look_at(rig, 0);
    TsPlay play = rig_play(rig, "T1");
    CHECK_OK(emit(rig, 2, "T2", 1, 320));
    CHECK_OK(ts_sound_set_place(rig->sound, play, &left));
    CHECK_OK(ts_sound_emitter_move(rig->sound, 2, &left));
    CHECK_GAINS(rig, 1, amplitude(.75), 0);
    CHECK_GAINS(rig, 2, amplitude(.75), 0);
    CHECK_OK(ts_sound_set_place(rig->sound, play, &far_away));
    CHECK_OK(ts_sound_emitter_move(rig->sound, 2, &far_away));
    CHECK_TONES(rig, "");
    CHECK_RESULT(ts_sound_set_place(rig->sound, play, &left), TS_STALE);
    CHECK_OK(ts_sound_emitter_move(rig->sound, 2, &left));
    look_at(rig, 0);
    CHECK_TONES(rig, "2");
}

static void emitters_can_be_suspended_listed_and_cleared(Rig *rig) {
    TsEmitterInfo info = {.struct_size = sizeof info};
    uint64_t keys[2] = {0, 0};
    rig_open(rig, NEARBY "[T1]\n[T2]");
    look_at(rig, 0);
    CHECK_OK(emit(rig, 9, "T1", 1, 320));
    CHECK_OK(emit(rig, 4, "T2", .5f, 300));
    CHECK_EQ(ts_sound_emitter_list(rig->sound, keys, 1), 2);
    CHECK(keys[0] == 4 && keys[1] == 0);
    CHECK_OK(ts_sound_emitter_set_suspended(rig->sound, 4, 1));
    CHECK_OK(ts_sound_emitter_describe(rig->sound, 4, &info));
    CHECK(info.sound == 1 && info.x == 300 && info.y == 200 && info.volume == .5f && info.suspended && !info.play);
    look_at(rig, 0);
    CHECK_TONES(rig, "1");
    CHECK_OK(ts_sound_emitter_set_suspended(rig->sound, 4, 0));
    look_at(rig, 0);
    CHECK_TONES(rig, "12");
    CHECK_OK(ts_sound_emitter_clear(rig->sound));
    look_at(rig, 0);
    CHECK_TONES(rig, "");
}

static void an_emitter_of_no_sound_replaces_the_old_one_too(Rig *rig) {
    rig_open(rig, NEARBY "[T1]");
    CHECK_OK(emit(rig, 9, "T1", 1, 320));
    const TsPlace place = {sizeof place, 320, 200, 0};
    const TsPlayParams params = {.struct_size = sizeof params, .volume = 1, .place = &place};
    CHECK_RESULT(ts_sound_emitter_add(rig->sound, 9, TS_SOUND_NONE, &params), TS_REFUSED_NO_SAMPLE);
    CHECK_EQ(ts_sound_emitter_list(rig->sound, NULL, 0), 0);
}

static void a_released_emitter_plays_its_decay(Rig *rig) {
    rig_open(rig, "[S]\nSounds=HALF OUT\nControl=LOOP DECAY");
    look_at(rig, 0);
    CHECK_OK(emit(rig, 1, "S", 1, 320));
    watch(rig, 100);
    CHECK_OK(ts_sound_emitter_release(rig->sound, 1));
    CHECK_RESULT(ts_sound_emitter_release(rig->sound, 1), TS_STALE);
    watch(rig, 500);
    const size_t decay_end = MS(100) + sample_named("OUT")->frames;
    CHECK_BETWEEN(recording_ending(&rig->recording), decay_end - MS(1), decay_end + MS(rig_delay_ms(rig) + STEP_MS));
}

static void the_host_chooses_the_pan_width_and_the_falloff(Rig *rig) {
    rig_open(rig, "[T1]\nControl=LOOP");
    CHECK_OK(ts_sound_set_pan_width(rig->sound, .5f));
    look_at(rig, 0);
    CHECK_OK(play_at(rig, "T1", 640 + 240, 200, NULL)); /* five cells outside the view */
    CHECK_GAINS(rig, 1, amplitude(1 - 5.0 / 28) / 2, amplitude(1 - 5.0 / 28));
    CHECK_OK(ts_sound_set_falloff(rig->sound, TS_FALLOFF_ORIGINAL));
    look_at(rig, 0);
    CHECK_GAINS(rig, 1, .5, 1);
    CHECK_RESULT(ts_sound_set_falloff(rig->sound, 2), TS_ERR_ARGUMENT);
}

static int32_t last_reason(Rig *rig) {
    TsEvent event = {.struct_size = sizeof event};
    while (ts_sound_poll_event(rig->sound, &event) == TS_OK) {}
    return event.reason;
}

static void each_cause_of_silence_has_its_own_reason(Rig *rig) {
    rig->config.is_revealed = is_revealed;
    revealed = 0;
    rig_open(rig, NEARBY "[T1]\n[T2]\nType=SHROUD\n[T3]\nVolume=0");
    look_at(rig, 0);
    CHECK(play_at(rig, "T1", 9000, 0, NULL) == TS_REFUSED_INAUDIBLE && last_reason(rig) == TS_REASON_OUT_OF_RANGE);
    CHECK(play_at(rig, "T2", 0, 0, NULL) == TS_REFUSED_INAUDIBLE && last_reason(rig) == TS_REASON_SHROUDED);
    CHECK(play_at(rig, "T3", 0, 0, NULL) == TS_REFUSED_INAUDIBLE && last_reason(rig) == TS_REASON_INAUDIBLE);
}

const Test places_tests[] = {
    ON_BOTH(distance_sets_the_level_and_the_view_the_pan),
    ON_BOTH(a_play_follows_the_view_and_stops_for_good_out_of_range),
    ON_BOTH(the_shroud_hides_some_sounds_and_shows_others),
    ON_BOTH(an_emitter_comes_back_into_range_without_its_attack),
    ON_BOTH(emitters_wait_for_the_first_view_and_replace_each_other),
    ON_BOTH(an_emitter_with_an_end_plays_once),
    ON_BOTH(a_displaced_emitter_waits_250_ms),
    ON_BOTH(a_save_brings_emitters_back_by_name),
    ON_BOTH(a_damaged_save_changes_nothing_and_a_whole_one_skips_the_attack),
    ON_BOTH(plays_and_emitters_can_move),
    ON_BOTH(emitters_can_be_suspended_listed_and_cleared),
    ON_MIXER(an_emitter_of_no_sound_replaces_the_old_one_too),
    ON_BOTH(a_released_emitter_plays_its_decay),
    ON_BOTH(the_host_chooses_the_pan_width_and_the_falloff),
    ON_MIXER(each_cause_of_silence_has_its_own_reason),
    END_OF_TESTS,
};
