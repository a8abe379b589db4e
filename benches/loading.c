/* What loading costs the game thread. The files are in memory, so the times are those of decoding. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

typedef struct Image {
    char *data;
    size_t size;
} Image;

typedef struct File {
    const Image *image;
    size_t at;
} File;

/* The first letter of a name picks its file. */
static Image images['Z' + 1];
static long opened;

#define OGG "-c:a libvorbis -f ogg"

static Image noise(int seconds, const char *options) {
    enum { MOST = 12 << 20 };
    char command[200];
    snprintf(command, sizeof command, "ffmpeg -v error -f lavfi -i anoisesrc=d=%d:c=pink:r=44100 -ac 2 %s -", seconds, options);
    Image image = {malloc(MOST), 0};
    FILE *pipe = popen(command, "r");
    require(pipe && image.data, "start ffmpeg");
    image.size = fread(image.data, 1, MOST, pipe);
    require(pclose(pipe) == 0, "encode noise with ffmpeg");
    return image;
}

static int32_t TS_CALL open_file(void *user, const char *name, void **handle, uint64_t *size) {
    if (user || !strstr(name, ".OGG") || name[0] > 'Z' || !images[(int)name[0]].data) return TS_EMPTY;
    File *file = *handle = calloc(1, sizeof *file);
    file->image = &images[(int)name[0]];
    *size = file->image->size;
    __atomic_add_fetch(&opened, 1, __ATOMIC_RELAXED);
    return 0;
}
static int32_t TS_CALL read_file(void *user, void *handle, void *buffer, uint32_t bytes, uint32_t *bytes_read) {
    File *file = handle;
    memcpy(buffer, file->image->data + file->at, bytes);
    return (void)user, file->at += *bytes_read = bytes, 0;
}
static int32_t TS_CALL seek_file(void *user, void *handle, uint64_t offset) {
    return (void)user, ((File *)handle)->at = offset, 0;
}
static void TS_CALL close_file(void *user, void *handle) { (void)user, free(handle); }

static void TS_CALL ignore_log(void *user, int32_t level, const char *message) { (void)user, (void)level, (void)message; }

/* Lists `loops` long loops, and then `shots` sounds whose names begin with `letter`. */
static TsSound *manager_of(int loops, int shots, char letter, const char *more, uint32_t cache_bytes) {
    static char ini[2 << 20];
    const TsFileApi files = {sizeof files, NULL, open_file, read_file, seek_file, close_file};
    const TsSoundConfig config = {.struct_size = sizeof config, .cache_bytes = cache_bytes, .log = ignore_log};
    TsSound *manager;
    require(ts_sound_create(&config, &manager) == TS_OK && ts_sound_add_files(manager, "memory", &files) == TS_OK, "create");
    char *end = ini + sprintf(ini, "%s\n[SoundList]\n", more);
    for (int i = 0; i < loops + shots; i++) end += sprintf(end, "%d=%c%d\n", i, i < loops ? 'L' : letter, i);
    for (int i = 0; i < loops; i++) end += sprintf(end, "[L%d]\nControl=LOOP\n", i);
    load(manager, ini, (size_t)(end - ini));
    require(ts_sound_set_view(manager, 0, 0, 800, 600) == TS_OK, "set the view");
    opened = 0;
    return manager;
}

static TsResult play_at(TsSound *manager, TsSoundId sound, int32_t x) {
    const TsPlace place = {sizeof place, x, 300, 0};
    const TsPlayParams params = {.struct_size = sizeof params, .volume = 1, .place = &place};
    TsPlay play;
    return ts_sound_play_ex(manager, sound, &params, &play);
}

static void add_emitters(TsSound *manager, int count, int spacing) {
    for (int i = 0; i < count; i++) {
        const TsPlace place = {sizeof place, i * spacing, 300, 0};
        const TsPlayParams params = {.struct_size = sizeof params, .volume = 1, .place = &place};
        require(ts_sound_emitter_add(manager, (uint64_t)i, i, &params) == TS_OK, "add an emitter");
    }
}

static void more_emitters_than_voices(void) {
    TsSound *manager = manager_of(20, 0, 'S', "", 0);
    add_emitters(manager, 20, 10);
    TsEvent event = {.struct_size = sizeof event};
    while (ts_sound_poll_event(manager, &event) == TS_OK) {}
    double slowest = 0, events = opened = 0;
    for (uint32_t ms = 0; ms < 10000; ms += 10) {
        render_block(manager);
        const double start = now_ns();
        ts_sound_tick(manager, ms);
        ts_sound_set_view(manager, 0, 0, 800, 600);
        const double time = now_ns() - start;
        if (time > slowest) slowest = time;
        while (ts_sound_poll_event(manager, &event) == TS_OK) events++;
    }
    figure("20 long Ogg emitters for 16 voices, files opened in 10 s", (double)opened, "");
    figure("  events", events, "");
    figure("  the slowest frame", slowest / 1e6, "ms");
    ts_sound_destroy(manager);
}

static int by_value(const void *one, const void *other) {
    const double difference = *(const double *)one - *(const double *)other;
    return (difference > 0) - (difference < 0);
}

/* Twenty seconds in which the view sweeps past 40 emitters. With a worker it runs in real time, after `loading_ms`. */
static void battle(int has_worker, unsigned loading_ms, const char *what) {
    enum { FRAMES = 2000, CALLS = 3 };
    static double times[FRAMES][CALLS];
    TsSound *manager = manager_of(40, 380, 'S', "[General]\nChannels=32\n[Defaults]\nRange=10", 0);
    require(!has_worker || ts_sound_start_worker(manager) == TS_OK, "start the worker");
    usleep(1000 * loading_ms);
    add_emitters(manager, 40, 300);
    srand(1);
    for (int frame = 0; frame < FRAMES; frame++) {
        render_block(manager);
        for (int call = 0; call < CALLS; call++) {
            const double start = now_ns();
            if (call == 0) ts_sound_tick(manager, (uint32_t)frame * 10);
            if (call == 1) ts_sound_set_view(manager, 6 * frame, 0, 800, 600);
            if (call == 2) play_at(manager, 40 + rand() % 380, 6 * frame - 800 + rand() % 2400);
            times[frame][call] = now_ns() - start;
        }
        if (has_worker) usleep(10000);
    }
    qsort(times, FRAMES * CALLS, sizeof(double), by_value);
    figure(what, ((double *)times)[FRAMES * CALLS * 999 / 1000] / 1e6, "ms");
    ts_sound_destroy(manager);
}

static void cold_requests(void) {
    char random[400] = "[S1]\nControl=RANDOM\nSounds=";
    for (int i = 0; i < 32; i++) sprintf(random + strlen(random), "SR%d ", i);
    TsSound *manager = manager_of(1, 1, 'S', random, 0);
    require(play_at(manager, 0, 9000) == TS_REFUSED_INAUDIBLE, "play out of range");
    figure("a cold Ogg out of range, files opened", (double)opened, "");
    require(play_at(manager, 1, 0) == TS_OK, "play at random");
    figure("a cold RANDOM sound of 32 Oggs, files opened", (double)opened, "");

    /* An archive of one empty member, which is none of the samples. */
    static const unsigned char mix[22] = {[4] = 1, [10] = 1};
    char path[] = "/tmp/ts-sound-bench-XXXXXX";
    const int file = mkstemp(path);
    require(write(file, mix, sizeof mix) == sizeof mix && close(file) == 0, "write an archive");
    TsSoundStats before = {.struct_size = sizeof before}, after = before;
    ts_sound_stop_group(manager, TS_GROUP_EFFECTS, 0);
    render_block(manager);
    ts_sound_tick(manager, 0);
    ts_sound_stats(manager, &before);
    require(ts_sound_add_archive(manager, path) == TS_OK && unlink(path) == 0, "add an archive");
    ts_sound_stats(manager, &after);
    figure("the cache that is left after adding an archive", 100.0 * after.cache_bytes / before.cache_bytes, "%");
    ts_sound_destroy(manager);
}

/* Each play reads one sample and evicts another. */
static void eviction(int kept, const char *what) {
    enum { PLAYS = 2000 };
    TsSound *manager = manager_of(0, kept + PLAYS, 'T', "", (uint32_t)kept * 200);
    require(ts_sound_preload_all(manager) == kept, "fill the cache");
    const double start = now_ns();
    for (int i = kept; i < kept + PLAYS; i++) {
        require(ts_sound_play(manager, i, 1, 0), "play");
        render_block(manager);
    }
    figure(what, (now_ns() - start) / PLAYS / 1e3, "us");
    ts_sound_destroy(manager);
}

/* The next figures are each the best of this many runs, with a new manager in each. */
enum { TRIES = 5 };

/* The slowest of the call that starts a cold file and the ticks that decode the rest of it. */
static void slowest_call(char letter, int is_stream, const char *what) {
    double best = 0;
    for (int try = 0; try < TRIES; try++) {
        TsSound *manager = manager_of(0, 1, letter, "", 0);
        TsPlay play;
        double start = now_ns();
        const TsResult result = is_stream ? ts_sound_stream(manager, (char[]){letter, 0}, NULL, &play) : play_at(manager, 0, 0);
        double slowest = now_ns() - start;
        require(result == TS_OK, "play a cold file");
        for (uint32_t ms = 0; ms < 1000; ms += 10) {
            render_block(manager);
            start = now_ns();
            ts_sound_tick(manager, ms);
            slowest = fmax(slowest, now_ns() - start);
        }
        keep_best(&best, slowest);
        ts_sound_destroy(manager);
    }
    figure(what, best / 1e6, "ms");
}

static void catch_up(TsSound *manager) {
    while (ts_sound_work(manager, 0) == TS_OK) {}
}

static void unrelated_files(void) {
    static int has_no_files;
    const TsFileApi files = {sizeof files, &has_no_files, open_file, read_file, seek_file, close_file};
    double best = 0;
    for (int try = 0; try < TRIES; try++) {
        TsSound *manager = manager_of(16, 380, 'S', "", 0);
        catch_up(manager);
        add_emitters(manager, 16, 10);
        const double start = now_ns();
        require(ts_sound_add_files(manager, "other", &files) == TS_OK, "add files");
        keep_best(&best, now_ns() - start);
        ts_sound_destroy(manager);
    }
    figure("with a worker: unrelated files, while 16 long loops load", best / 1e6, "ms");
}

static void first_shuffle(int has_worker, const char *what) {
    char ini[2000] = "[Themes]\n";
    for (int i = 0; i < 40; i++) sprintf(ini + strlen(ini), "%d=L%d\n", i, i);
    for (int i = 0; i < 40; i++) sprintf(ini + strlen(ini), "[L%d]\nName=%d\n", i, i);
    const TsIniFile file = {sizeof file, "bench", ini, strlen(ini)}, *files = &file;
    double best = 0;
    for (int try = 0; try < TRIES; try++) {
        TsSound *manager = manager_of(0, 0, 'S', "", 0);
        require(ts_sound_load_themes(manager, &files, 1) == TS_OK, "load the themes");
        if (has_worker) catch_up(manager);
        ts_sound_music_set_options(manager, TS_MUSIC_SHUFFLE);
        const double start = now_ns();
        ts_sound_music_queue(manager, TS_THEME_NEXT);
        ts_sound_tick(manager, 0);
        keep_best(&best, now_ns() - start);
        require(opened > 40, "try each theme, and play one");
        ts_sound_destroy(manager);
    }
    figure(what, best / 1e6, "ms");
}

static void over_the_limit(void) {
    TsSound *manager = manager_of(0, 1, 'X', "", 0);
    double slowest = 0;
    for (int side = 0; side < TRIES; side++) {
        catch_up(manager);
        const double start = now_ns();
        ts_sound_speech_set_side(manager, side % 2, 0);
        require(play_at(manager, 0, 0) == TS_REFUSED_NO_SAMPLE, "refuse a sample over the limit");
        if (now_ns() - start > slowest) slowest = now_ns() - start;
    }
    figure("  a change of side, and a sample over the limit", slowest / 1e6, "ms");
    ts_sound_destroy(manager);
}

static void stall(void) {
    static float block[2 * BLOCK];
    TsSound *manager = manager_of(0, 0, 'S', "", 0);
    const TsPlayParams music = {.struct_size = sizeof music, .volume = 1, .group = TS_GROUP_MUSIC};
    TsPlay play;
    require(ts_sound_start_worker(manager) == TS_OK && ts_sound_stream(manager, "L", &music, &play) == TS_OK, "stream");
    double silent_ms = 0;
    for (int ms = 0; ms < 5000; ms += 10, usleep(10000)) {
        ts_sound_render(manager, block, BLOCK);
        silent_ms += block[BLOCK] == 0 && block[BLOCK + 2] == 0 ? 10 : 0;
    }
    figure("silence in the music in a 5 s stall, with a worker", silent_ms, "ms");
    ts_sound_destroy(manager);
}

void measure_loading(void) {
    static char aud[12 + 200] = {SAMPLE_RATE & 255, SAMPLE_RATE >> 8, (char)200, [6] = (char)200, [10] = 2};
    images['T'] = (Image){aud, sizeof aud};
    images['S'] = noise(2, OGG);
    images['L'] = noise(20, OGG);
    images['O'] = noise(45, OGG);
    images['X'] = noise(60, OGG);
    images['M'] = noise(45, "-write_xing 0 -f mp3");
    images['A'] = noise(45, "-c:a adpcm_ima_wav -f wav");
    images['W'] = noise(45, "-f wav");
    slowest_call('O', 0, "no worker: the slowest call for a cold stereo Ogg of 45 s");
    slowest_call('O', 1, "  as a stream");
    slowest_call('M', 0, "  an MP3 that states no length");
    slowest_call('A', 0, "  an ADPCM WAV");
    slowest_call('W', 0, "  a PCM WAV");
    first_shuffle(0, "  the first shuffle of 40 Ogg themes");
    unrelated_files();
    first_shuffle(1, "  the first shuffle of 40 Ogg themes");
    over_the_limit();
    more_emitters_than_voices();
    battle(0, 0, "a battle of 420 Oggs, the 99.9th percentile of calls");
    battle(1, 0, "  with a worker that starts with the battle");
    battle(1, 2000, "  with one that has had a loading screen of 2 s");
    cold_requests();
    eviction(300, "a cold play that evicts one of 300 samples");
    eviction(30000, "  one of 30,000");
    stall();
    puts("");
}
