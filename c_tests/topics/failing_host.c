/* One battle, fought again with each call of each callback going wrong: once, and then for good.
 * The rig checks every time that no buffer or file leaks and that every lock is matched. */
#include "rig.h"

#include <limits.h>
#include <stdio.h>

static const char *const conduct_names[] = {"behaves", "fails", "finds all lost", "lies"};

static void pass(Rig *rig, uint32_t ms) {
    rig_run_without_ticks(rig, ms / 2);
    CHECK_OK(ts_sound_refill(rig->sound));
    rig_run_without_ticks(rig, ms / 2);
    CHECK_OK(ts_sound_tick(rig->sound, rig->now));
}

/* Any request may be turned down, but none may find a fault in the library. */
static TsPlay request(Rig *rig, const char *name, float pan) {
    TsPlayParams params = rig_params(1, TS_GROUP_EFFECTS);
    TsPlay play;
    params.pan = pan;
    TsResult result = rig_request(rig, name, params, &play);
    CHECK(result >= TS_OK || result == TS_ERR_HOST);
    return play;
}

typedef struct Survivors {
    TsPlay engine, song;
} Survivors;

static Survivors fight(Rig *rig) {
    const TsPlayParams music = {.struct_size = sizeof music, 1, .group = TS_GROUP_MUSIC, .flags = TS_PLAY_LOOP};
    Survivors loops = {request(rig, "T1", 0), 0};
    CHECK(ts_sound_stream(rig->sound, "Song", &music, &loops.song) != TS_ERR_INTERNAL);
    TsPlay gun = request(rig, "Gun", -1);
    pass(rig, 40);
    request(rig, "Shot", .5f);
    request(rig, "Shot", 0);
    CHECK(ts_sound_set_volume(rig->sound, gun, .5f) >= TS_OK);
    pass(rig, 400);
    fake_lose_buffers(&rig->device);
    pass(rig, 40);
    CHECK_OK(ts_sound_set_paused(rig->sound, 1));
    CHECK_OK(ts_sound_set_paused(rig->sound, 0));
    CHECK(ts_sound_finish(rig->sound, gun) >= TS_OK);
    TsPlay shot = request(rig, "Shot", 0);
    pass(rig, 20);
    CHECK(ts_sound_stop(rig->sound, shot, 50) >= TS_OK);
    pass(rig, 200);
    return loops;
}

static void open_battle(Rig *rig) {
    rig_reset(rig);
    rig_open(rig, "[T1]\nControl=LOOP\n[Gun]\nSounds=T3 T3\nControl=LOOP DECAY\n[Shot]\nLimit=1\nControl=INTERRUPT");
    fake_files_put(&rig->files, "SONG.WAV", sample_image("T2"));
    fake_files_put(&rig->files, "SHOT.AUD", sample_aud("T4"));
}

static void check_recovery(Rig *rig, Survivors loops, FakeConduct conduct, int buffers_failed) {
    for (int i = 0; i < 5; i++) pass(rig, 300);
    int has_song = ts_sound_state(rig->sound, loops.song) != TS_STATE_GONE;
    /* Only a play whose own file failed may end, and every play that has an end must have. */
    if (buffers_failed) CHECK_EQ(has_song, loops.song != 0);
    CHECK_EQ(rig_stats(rig).live_plays, (loops.engine != 0) + has_song);
    if (loops.engine) CHECK_NEAR(recording_gain(&rig->recording, TONE_HZ(1), LEFT), 1, .01);
    if (loops.song && buffers_failed) CHECK_NEAR(recording_gain(&rig->recording, TONE_HZ(2), LEFT), 1, .01);

    CHECK_OK(ts_sound_stop_group(rig->sound, TS_GROUP_EFFECTS, 0));
    CHECK_OK(ts_sound_stop_group(rig->sound, TS_GROUP_MUSIC, 0));
    /* A host that hides its failure makes a file look absent or damaged: a miss, which only a reload forgets. */
    if (!buffers_failed && conduct != FAKE_FAILS) rig_load(rig, "[Shot]");
    pass(rig, 60);
    rig_play(rig, "Shot");
    pass(rig, 60);
    CHECK_TEXT(recording_tones(&rig->recording), "4");
}

static void sweep(Rig *rig, FakeFault *fault, const long *calls, const char *const *names, int callbacks) {
    long honest_calls[FAKE_CALLS];
    open_battle(rig);
    Survivors loops = fight(rig);
    memcpy(honest_calls, calls, (size_t)callbacks * sizeof *calls);
    CHECK(loops.engine && loops.song);
    check_recovery(rig, loops, FAKE_HONEST, 1);

    for (int call = 0; call < callbacks; call++) {
        CHECK(honest_calls[call] > 0);
        for (FakeConduct conduct = FAKE_FAILS; conduct <= FAKE_LIES; conduct++)
            for (long n = 1; n <= honest_calls[call]; n += check_stride())
                for (int for_good = 0; for_good < 2; for_good++) {
                    char name[100];
                    open_battle(rig);
                    snprintf(name, sizeof name, "%s %s %s call %ld", names[call], conduct_names[conduct], for_good ? "from" : "at", n);
                    check_case(name);
                    *fault = (FakeFault){conduct, call, n, for_good ? LONG_MAX : n};
                    loops = fight(rig);
                    fault->conduct = FAKE_HONEST;
                    check_recovery(rig, loops, conduct, fault == &rig->device.fault);
                }
    }
}

static void sound_comes_back_after_any_buffer_call_goes_wrong(Rig *rig) {
    sweep(rig, &rig->device.fault, rig->device.calls, fake_call_names, FAKE_RELEASE);
}

static void sound_comes_back_after_any_file_call_goes_wrong(Rig *rig) {
    sweep(rig, &rig->files.fault, rig->files.calls, file_call_names, FILE_CALL_CLOSE);
}

const Test failing_host_tests[] = {
    ON_BUFFERS(sound_comes_back_after_any_buffer_call_goes_wrong),
    ON_BOTH(sound_comes_back_after_any_file_call_goes_wrong),
    END_OF_TESTS,
};
