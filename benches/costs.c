/* What has no counterpart in OpenAL. */
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

static const char INI[] =
    "[General]\nChannels=32\n[SoundList]\n0=LOOP\n1=WEAK\n2=QUEUED\n3=RESTING\n4=SHOT\n5=AMBIENT\n"
    "[Defaults]\nLimit=0\nPriority=50\n[LOOP]\nSounds=TONE\nControl=LOOP\nFShift=10\n[WEAK]\nSounds=TONE\nPriority=10\n"
    "[QUEUED]\nSounds=TONE\nPriority=10\nControl=QUEUE\n[RESTING]\nSounds=TONE\nControl=PREDELAY\nDelay=60000\n"
    "[SHOT]\nSounds=TONE\nPriority=100\nFShift=10\nVShift=30\n[AMBIENT]\nSounds=TONE\nControl=LOOP\nRange=10\n";
enum { LOOP, WEAK, QUEUED, RESTING, SHOT, AMBIENT, CHANNELS = 32, REPEATS = 100 };

static TsSound *busy_manager(const TsBufferApi *buffers) {
    TsSound *manager = manager_with(INI, buffers);
    for (int i = 0; i < CHANNELS; i++) require(ts_sound_play(manager, LOOP, 1, 0), "fill the voices");
    return manager;
}

static void contests(void) {
    double steal = 0, refusal = 0;
    for (int round = 0; round < ROUNDS; round++) {
        TsSound *manager = busy_manager(NULL);
        int played = 0;
        double start = now_ns();
        for (int i = 0; i < REPEATS; i++) played += ts_sound_play(manager, WEAK, 1, 0) != 0;
        keep_best(&refusal, (now_ns() - start) / REPEATS);
        start = now_ns();
        for (int i = 0; i < CHANNELS; i++) played += ts_sound_play(manager, SHOT, 1, 0) != 0;
        keep_best(&steal, (now_ns() - start) / CHANNELS);
        require(played == CHANNELS, "every shot steals, and no weak sound does");
        ts_sound_destroy(manager);
    }
    figure("a steal, with 32 voices busy", steal, "ns");
    figure("a refusal, with 32 voices busy", refusal, "ns");
}

/* A third are playing, as music once the voices are full; a third rest; a third are queued, and try at every tick. */
static void tick_with(int plays, const char *what) {
    TsSound *manager = busy_manager(NULL);
    for (int i = CHANNELS; i < plays / 3; i++) require(play_in_group(manager, LOOP, TS_GROUP_MUSIC, 1), "play");
    for (int i = plays / 3; i < plays; i++) require(ts_sound_play(manager, i % 2 ? QUEUED : RESTING, 1, 0), "wait");
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now_ns();
        for (int i = 0; i < REPEATS; i++) ts_sound_tick(manager, 0);
        keep_best(&best, (now_ns() - start) / REPEATS);
    }
    figure(what, best / 1e3, "us");
    ts_sound_destroy(manager);
}

/* Buffers that cost next to nothing themselves. All their cursors are at `played`. */
static uint32_t played, buffer_bytes, host_calls;

static int32_t TS_CALL create(void *user, const TsBufferFormat *format, void **buffer) {
    return (void)user, (*buffer = malloc(buffer_bytes = format->bytes)) ? 0 : -1;
}
static void TS_CALL release(void *user, void *buffer) { (void)user, free(buffer); }
static int32_t TS_CALL lock(void *user, void *buffer, uint32_t offset, uint32_t bytes, void **first,
                            uint32_t *first_bytes, void **second, uint32_t *second_bytes) {
    *first = (char *)buffer + offset, *first_bytes = bytes < buffer_bytes - offset ? bytes : buffer_bytes - offset;
    *second = buffer, *second_bytes = bytes - *first_bytes;
    return (void)user, 0;
}
static int32_t TS_CALL unlock(void *user, void *buffer, void *first, uint32_t size, void *second, uint32_t rest) {
    return (void)user, (void)buffer, (void)first, (void)size, (void)second, (void)rest, 0;
}
static int32_t TS_CALL stop(void *user, void *buffer) { return (void)user, (void)buffer, host_calls++, 0; }
static int32_t TS_CALL set(void *user, void *buffer, uint32_t value) { return (void)value, stop(user, buffer); }
static int32_t TS_CALL set_db(void *user, void *buffer, int32_t db) { return (void)db, stop(user, buffer); }
static int32_t TS_CALL get_position(void *user, void *buffer, uint32_t *play, uint32_t *write) {
    return *play = *write = played % buffer_bytes, stop(user, buffer);
}
static int32_t TS_CALL get_status(void *user, void *buffer, uint32_t *status) {
    return *status = TS_BUFFER_STATUS_PLAYING | TS_BUFFER_STATUS_LOOPING, stop(user, buffer);
}

static void host_buffers(void) {
    const TsBufferApi api = {sizeof api, NULL,         create, release,    lock,   unlock, set,
                             stop,       get_position, set,    get_status, set_db, set_db, NULL};
    TsSound *manager = busy_manager(&api);
    double start_cost = 0, tick_cost = 0;
    for (int round = 0; round < ROUNDS; round++) {
        ts_sound_stop_group(manager, TS_GROUP_EFFECTS, 0);
        const double start = now_ns();
        for (int i = 0; i < CHANNELS; i++) require(ts_sound_play(manager, LOOP, 1, 0), "start a loop");
        keep_best(&start_cost, (now_ns() - start) / CHANNELS);
    }
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now_ns();
        for (int i = 0; i < REPEATS; i++) played += 4 * RATE / 60, ts_sound_tick(manager, played / (4 * RATE / 1000));
        keep_best(&tick_cost, (now_ns() - start) / REPEATS);
    }
    host_calls = 0;
    require(!ts_sound_play(manager, WEAK, 0, 0), "refuse a silent request");
    figure("host calls for an inaudible request, with 32 buffers", host_calls, "");
    host_calls = 0;
    require(!ts_sound_play(manager, WEAK, 1, 0), "refuse a weak request");
    figure("  for one that loses", host_calls, "");
    figure("starting a loop in a host buffer, which fills it", start_cost / 1e3, "us");
    figure("a 60 Hz tick that feeds 32 looping host buffers", tick_cost / 1e3, "us");
    ts_sound_destroy(manager);
}

/* The battle is the same each time, so the least time of each block leaves out what interrupts took. */
static void slowest_block(void) {
    enum { BLOCKS = 60 * RATE / BLOCK };
    static double times[BLOCKS];
    double slowest = 0, slowest_ever = 0;
    for (int round = 0; round < 5; round++) {
        TsSound *manager = manager_with(INI, NULL);
        srand(1);
        for (int block = 0; block < BLOCKS; block++) {
            for (int shots = rand() % 8; shots > 0; shots--)
                ts_sound_play(manager, rand() % 2 ? SHOT : WEAK, (float)rand() / (float)RAND_MAX, 0.5f);
            ts_sound_set_group_level(manager, TS_GROUP_EFFECTS, 0.5f + (float)(block % 50) / 100);
            ts_sound_tick(manager, (uint32_t)block * 10);
            const double start = now_ns();
            render_block(manager);
            const double time = now_ns() - start;
            keep_best(&times[block], time);
            slowest_ever = fmax(slowest_ever, time);
        }
        ts_sound_destroy(manager);
    }
    for (int block = 0; block < BLOCKS; block++) slowest = fmax(slowest, times[block]);
    figure("the slowest 10 ms block in a minute of battle", slowest / 1e3, "us");
    figure("  and with interrupts, in any of five runs", slowest_ever / 1e3, "us");
}

/* A grid of 64 by 64 over a large map, with a few dozen in range of a view that scrolls. */
static void emitters(void) {
    TsSound *manager = manager_with(INI, NULL);
    for (int i = 0; i < 4096; i++) {
        const TsPlace place = {sizeof place, i % 64 * 240, i / 64 * 240, 0};
        const TsPlayParams params = {.struct_size = sizeof params, .volume = 1, .place = &place};
        require(ts_sound_emitter_add(manager, (uint64_t)i, AMBIENT, &params) == TS_OK, "add an emitter");
    }
    double best = 0;
    for (int round = 0, frame = 0; round < ROUNDS; round++) {
        double time = 0;
        for (int i = 0; i < REPEATS; i++, frame++) {
            render_block(manager);
            ts_sound_tick(manager, (uint32_t)frame * 16);
            const double start = now_ns();
            ts_sound_set_view(manager, 1000 + 4 * frame, 1000 + 2 * frame, 800, 600);
            time += now_ns() - start;
        }
        keep_best(&best, time / REPEATS);
    }
    figure("setting the view with 4,096 emitters", best / 1e3, "us");
    figure("  as a share of a 60 Hz frame", best / (1e9 / 60) * 100, "%");
    ts_sound_destroy(manager);
}

static double heap_bytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void real_lists(const char *data) {
    static char path[4096], ini[1 << 20];
    const double before = heap_bytes();
    TsSound *manager = manager_with(NULL, NULL);
    snprintf(path, sizeof path, "%s/ts", data);
    require(ts_sound_mount_game(manager, path) == TS_OK && ts_sound_count(manager) == 344, "load the stock list");
    figure("heap for a manager with the stock list", (heap_bytes() - before) / (1 << 20), "MiB");

    snprintf(path, sizeof path, "%s/ini/yr-emergency-soundmd.ini", data);
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    const size_t size = fread(ini, 1, sizeof ini, file);
    fclose(file);
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now_ns();
        load(manager, ini, size);
        keep_best(&best, now_ns() - start);
    }
    snprintf(path, sizeof path, "loading a list of %d sounds", ts_sound_count(manager));
    figure(path, best / 1e6, "ms");
    ts_sound_destroy(manager);
}

void measure_the_rest(void) {
    contests();
    tick_with(100, "a tick with 100 live plays");
    tick_with(1000, "a tick with 1,000 live plays");
    host_buffers();
    slowest_block();
    emitters();
    const char *data = getenv("TS_SOUND_TEST_DATA");
    if (data) real_lists(data);
    else puts("skipped the real lists: TS_SOUND_TEST_DATA is not set");
}
