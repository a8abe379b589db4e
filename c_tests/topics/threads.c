/* The game, timer and audio threads at once. Only the game thread uses CHECK. */
#include "platform.h"
#include "rig.h"

#include <math.h>

/* What the threads share, under `mutex`. The simulated device is under it too. */
static struct {
    Mutex *mutex;
    long blocks, refills, faults, done;
} shared;

static long add(long *counter, long amount) {
    mutex_lock(shared.mutex);
    long value = *counter += amount;
    mutex_unlock(shared.mutex);
    return value;
}

static void wait_until(long *counter, long value) {
    for (int ms = 0; add(counter, 0) < value; ms++) {
        if (!CHECK(ms < 120000)) exit(EXIT_FAILURE); /* the other thread is stuck, and cannot be joined */
        sleep_ms(1);
    }
}

static void start_sharing(void) {
    memset(&shared, 0, sizeof shared);
    shared.mutex = mutex_new();
}

static void output(Rig *rig, float *stereo, size_t frames) {
    if (rig->output == MIXER) {
        add(&shared.faults, ts_sound_render(rig->sound, stereo, frames) != TS_OK);
    } else {
        mutex_lock(shared.mutex);
        fake_play(&rig->device, stereo, frames);
        mutex_unlock(shared.mutex);
    }
}

static void play_three_seconds(void *argument) {
    Rig *rig = argument;
    for (int i = 0; i < 30; i++) {
        output(rig, recording_extend(&rig->recording, MS(100)), MS(100));
        add(&shared.faults, ts_sound_refill(rig->sound) != TS_OK);
    }
    add(&shared.done, 1);
}

static void hold_the_game_thread(void *argument) {
    Rig *rig = argument;
    rig->files.enter = NULL;
    Thread *thread = thread_start(play_three_seconds, rig);
    wait_until(&shared.done, 1);
    thread_join(thread);
}

static void load_a_sample(Rig *rig) {
    CHECK_OK(rig_request(rig, "Slow", rig_params(1e-4f, TS_GROUP_EFFECTS), NULL));
}

static void load_a_list(Rig *rig) {
    CHECK_OK(ts_sound_load_ini_by_name(rig->sound, (const char *[]){"SLOW.WAV"}, 1));
}

static void start_a_stream(Rig *rig) {
    rig_stream(rig, "Slow", 0);
}

static void feed_a_stream(Rig *rig) {
    rig->files.enter = NULL;
    CHECK_OK(ts_sound_set_group_level(rig->sound, TS_GROUP_MUSIC, 0));
    rig_stream(rig, "Slow", TS_PLAY_LOOP);
    rig->files.enter = hold_the_game_thread;
    for (int i = 0; i < 300 && rig->files.enter; i++) rig_run(rig, STEP_MS);
}

static void a_loop_goes_on_while_the_game_thread_waits_for_a_file(Rig *rig) {
    void (*const loads[])(Rig *) = {load_a_sample, load_a_list, start_a_stream, feed_a_stream};
    for (size_t i = 0; i < COUNT(loads); i++) {
        start_sharing();
        rig_open(rig, "[LONG]\nControl=LOOP\n[Slow]");
        fake_files_put(&rig->files, "SLOW.WAV", sample_image("HALF"));
        rig_play(rig, "LONG");
        rig->files.enter = hold_the_game_thread;
        rig->files.user = rig;
        loads[i](rig);
        CHECK(shared.done == 1 && shared.faults == 0);
        CHECK_BETWEEN(recording_ending(&rig->recording), MS(3000), MS(6000));
        CHECK_HEARD(rig, "LONG~");
        CHECK(rig->recording.stereo[2 * MS(2999)] * 32768 ==
              sample_value(sample_named("LONG"), MS(2999) - recording_onset(&rig->recording), LEFT));
        mutex_free(shared.mutex);
    }
}

static void lose_the_focus(void *argument) {
    Rig *rig = argument;
    rig->device.enter = NULL;
    add(&shared.faults, ts_sound_set_paused(rig->sound, 1) != TS_OK);
}

static void hold_the_game_thread_and_lose_the_focus(void *argument) {
    Rig *rig = argument;
    rig->device.enter = lose_the_focus;
    rig->device.user = rig;
    hold_the_game_thread(rig);
}

static void a_refill_that_is_told_to_pause_does_not_wait_for_a_file(Rig *rig) {
    start_sharing();
    rig_open(rig, "[T1]\nControl=LOOP\n[Slow]");
    fake_files_put(&rig->files, "SLOW.WAV", sample_image("HALF"));
    rig_play(rig, "T1");
    rig->files.enter = hold_the_game_thread_and_lose_the_focus;
    rig->files.user = rig;
    load_a_sample(rig);
    CHECK(shared.done == 1 && shared.faults == 0);
    CHECK_TONES(rig, "");
    CHECK_OK(ts_sound_set_paused(rig->sound, 0));
    CHECK_TONES(rig, "1");
    mutex_free(shared.mutex);
}

static void lock_device(void *user) {
    (void)user;
    mutex_lock(shared.mutex);
}

static void unlock_device(void *user) {
    (void)user;
    mutex_unlock(shared.mutex);
}

static void audio_thread(void *rig) {
    float stereo[2 * MS(20)];
    while (!add(&shared.done, 0)) {
        long blocks = add(&shared.blocks, 1);
        size_t frames = 1 + (size_t)blocks * 37 % MS(20);
        output(rig, stereo, frames);
        for (size_t i = 0; i < 2 * frames; i++)
            if (!isfinite(stereo[i])) add(&shared.faults, 1);
        if (blocks % 8 == 0) sleep_ms(1);
    }
}

static void timer_thread(void *argument) {
    Rig *rig = argument;
    while (!add(&shared.done, 0)) {
        add(&shared.faults, ts_sound_refill(rig->sound) != TS_OK);
        /* Each thread has a last error of its own. */
        add(&shared.faults, ts_sound_set_group_level(rig->sound, 4242, 1) != TS_ERR_ARGUMENT);
        add(&shared.faults, ts_sound_play(rig->sound, 0, .5f, 0) == 0 && !*ts_sound_last_error());
        if (add(&shared.refills, 1) % 8 == 0) sleep_ms(1);
    }
}

#define BATTLE                                                                                                         \
    "[General]\nChannels=4\n[Shot]\nControl=INTERRUPT\nFShift=20\n[Gun]\nSounds=IN A OUT\n"                            \
    "Control=LOOP ATTACK DECAY QUEUE\nPriority=20\n[T1]\nControl=LOOP\nPriority=CRITICAL"

static void make_a_move(Rig *rig, uint32_t drawn, TsPlay *play) {
    const TsPlace place = {sizeof place, (int32_t)(drawn % 2000), 0, 0};
    const TsPlayParams placed = {.struct_size = sizeof placed, 1, .place = &place};
    TsSound *sound = rig->sound;
    TsResult result = TS_OK;
    switch (drawn % 16) {
    case 0: rig_load(rig, BATTLE); break;
    case 1: result = ts_sound_clear_sources(sound) | ts_sound_add_files(sound, "the host", &rig->files.api); break;
    case 2: result = ts_sound_stop_group(sound, TS_GROUP_MUSIC, 20), rig_stream(rig, "Shot", TS_PLAY_LOOP); break;
    case 3: result = ts_sound_set_paused(sound, 1) | ts_sound_set_paused(sound, 0); break;
    case 4: result = ts_sound_emitter_add(sound, drawn / 16 % 4, 1, &placed); break;
    case 5: result = ts_sound_set_view(sound, place.x, 0, 640, 400); break;
    case 6: result = ts_sound_stop(sound, *play, drawn % 50); break;
    case 7: result = ts_sound_leave_loop(sound, *play); break;
    case 8: result = ts_sound_set_place(sound, *play, &place); break;
    case 9: lock_device(NULL), fake_lose_buffers(&rig->device), unlock_device(NULL); break;
    default: result = ts_sound_finish(sound, *play) | ts_sound_play_ex(sound, drawn % 2, &placed, play);
    }
    CHECK(result >= TS_OK);
}

static void three_threads_share_a_manager_through_reloads_and_source_changes(Rig *rig) {
    TsPlay plays[4] = {0};
    uint32_t drawn = 1;
    start_sharing();
    rig->device.racing = 1;
    rig->device.enter = lock_device;
    rig->device.leave = unlock_device;
    rig->config.log = NULL;
    rig_open(rig, BATTLE);
    fake_files_put(&rig->files, "SHOT.AUD", sample_aud("T2"));
    TsPlay hum = rig_play(rig, "T1");

    Thread *audio = thread_start(audio_thread, rig), *timer = thread_start(timer_thread, rig);
    for (int move = 0; move < 3000 / check_stride(); move++) {
        drawn = drawn * 1664525 + 1013904223;
        make_a_move(rig, drawn >> 8, &plays[move % 4]);
        CHECK_OK(ts_sound_tick(rig->sound, rig->now += STEP_MS));
        CHECK_BETWEEN(rig_stats(rig).voices_in_use, 1, 4);
        CHECK(!strstr(ts_sound_last_error(), "4242"));
        if (move % 100 == 0) wait_until(&shared.blocks, move), wait_until(&shared.refills, move);
    }
    add(&shared.done, 1);
    thread_join(audio);
    thread_join(timer);
    CHECK_EQ(shared.faults, 0);

    CHECK_OK(ts_sound_emitter_clear(rig->sound));
    CHECK_OK(ts_sound_stop_group(rig->sound, TS_GROUP_MUSIC, 0));
    for (size_t i = 0; i < COUNT(plays); i++) ts_sound_stop(rig->sound, plays[i], 0);
    rig_run(rig, 3000);
    CHECK_STATE(rig, hum, TS_STATE_PLAYING);
    CHECK_TONES(rig, "1");
    CHECK_EQ(rig_stats(rig).live_plays, 1);
    rig_close(rig);
    mutex_free(shared.mutex);
}

const Test threads_tests[] = {
    ON_BOTH(a_loop_goes_on_while_the_game_thread_waits_for_a_file),
    ON_BUFFERS(a_refill_that_is_told_to_pause_does_not_wait_for_a_file),
    ON_BOTH(three_threads_share_a_manager_through_reloads_and_source_changes),
    END_OF_TESTS,
};
