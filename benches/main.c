/* `make bench`: the C interface, beside OpenAL Soft. docs/performance.md explains the figures. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench.h"

double now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "failed: %s (%s)\n", what, ts_sound_last_error());
    exit(1);
}

void figure(const char *what, double value, const char *unit) { printf("%-58s %9.2f %s\n", what, value, unit); }

void keep_best(double *best, double time) {
    if (*best == 0 || time < *best) *best = time;
}

const int16_t *tone(void) {
    static int16_t pcm[SAMPLE_RATE];
    for (int i = 0; i < SAMPLE_RATE; i++) pcm[i] = (int16_t)lrint(16384 * sin(2 * M_PI * 1000 * i / SAMPLE_RATE));
    return pcm;
}

static void TS_CALL ignore(void *user, int32_t level, const char *message) {
    (void)user, (void)level, (void)message;
}

void load(TsSound *manager, const void *ini, size_t size) {
    const TsIniFile file = {sizeof file, "bench", ini, size}, *files = &file;
    require(ts_sound_load_ini(manager, &files, 1) == TS_OK, "load the INI");
}

TsSound *manager_at(int rate, const TsBufferApi *buffers) {
    const TsSoundConfig config = {
        .struct_size = sizeof config, .sample_rate = (uint32_t)rate, .seed = 1, .buffers = buffers, .log = ignore};
    TsSound *manager;
    require(ts_sound_create(&config, &manager) == TS_OK, "create a manager");
    return manager;
}

void add_pcm(TsSound *manager, const char *name, const int16_t *pcm, size_t frames) {
    const uint32_t bytes = 2 * (uint32_t)frames;
    const uint8_t header[12] = {SAMPLE_RATE & 255, SAMPLE_RATE >> 8, bytes, bytes >> 8, bytes >> 16, [10] = 2};
    uint8_t *aud = malloc(sizeof header + bytes);
    require(aud != NULL, "allocate");
    memcpy(aud, header, sizeof header);
    memcpy(aud + sizeof header, pcm, bytes);
    require(ts_sound_add_sample(manager, name, aud, sizeof header + bytes) == TS_OK, "add a sample");
    free(aud);
}

TsSound *manager_with(const char *ini, const TsBufferApi *buffers) {
    TsSound *manager = manager_at(RATE, buffers);
    if (!ini) return manager;
    add_pcm(manager, "TONE", tone(), SAMPLE_RATE);
    load(manager, ini, strlen(ini));
    ts_sound_preload_all(manager);
    return manager;
}

TsPlay play_in_group(TsSound *manager, TsSoundId sound, uint32_t group, float volume) {
    const TsPlayParams params = {.struct_size = sizeof params, .volume = volume, .group = group};
    TsPlay play;
    ts_sound_play_ex(manager, sound, &params, &play);
    return play;
}

void render_block(TsSound *manager) {
    static float block[2 * BLOCK];
    require(ts_sound_render(manager, block, BLOCK) == TS_OK, "render");
}

/* With no arguments, every part runs. */
int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"speed", compare_with_openal},
                 {"fidelity", measure_fidelity},
                 {"scaling", measure_scaling},
                 {"loading", measure_loading},
                 {"costs", measure_the_rest}};
    for (size_t part = 0; part < COUNT(parts); part++) {
        int is_wanted = argc == 1;
        for (int arg = 1; arg < argc; arg++) is_wanted |= strcmp(argv[arg], parts[part].name) == 0;
        if (is_wanted) parts[part].run();
    }
    return 0;
}
