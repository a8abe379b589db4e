/* Ten times the input should cost about ten times as much. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "bench.h"

/* Sound i has the sample S0000000.AUD, with its number in place of the zeros. */
#define NAME "S%07d"
#define FOLDER "target/bench-%d"
#define ARCHIVE FOLDER ".mix"

static const uint8_t AUD[12 + 16] = {SAMPLE_RATE & 255, SAMPLE_RATE >> 8, 16, [10] = 2};

static char *text(const char *format, int first, int second) {
    static char buffer[64];
    snprintf(buffer, sizeof buffer, format, first, second);
    return buffer;
}

static FILE *create(const char *path) {
    FILE *file = fopen(path, "wb");
    require(file != NULL, path);
    return file;
}

/* Gives the time of the load alone. */
static double load_list(TsSound *manager, int count) {
    char *ini;
    size_t size;
    FILE *file = open_memstream(&ini, &size);
    fputs("[SoundList]\n", file);
    for (int i = 0; i < count; i++) fprintf(file, "%d=" NAME "\n", i, i);
    for (int i = 0; i < count; i++) fprintf(file, "[" NAME "]\nControl=LOOP\nRange=10\n", i);
    fclose(file);
    const double start = now_ns();
    load(manager, ini, size);
    const double time = now_ns() - start;
    free(ini);
    return time;
}

static double read_all(TsSound *manager, int count, TsResult(TS_CALL *add)(TsSound *, const char *), const char *path) {
    TsSoundStats stats = {.struct_size = sizeof stats};
    load_list(manager, count);
    const double start = now_ns();
    require(add(manager, path) == TS_OK && ts_sound_preload_all(manager) == count, path);
    const double time = now_ns() - start;
    require(ts_sound_stats(manager, &stats) == TS_OK && stats.cache_bytes == 16u * (uint32_t)count, "read them all");
    return time;
}

static double read_folder(TsSound *manager, int count) {
    mkdir(text(FOLDER, count, 0), 0777);
    for (int i = 0; i < count; i++) {
        FILE *file = create(text(FOLDER "/" NAME ".AUD", count, i));
        fwrite(AUD, sizeof AUD, 1, file);
        fclose(file);
    }
    return read_all(manager, count, ts_sound_add_directory, text(FOLDER, count, 0));
}

/* An archive's id for a name whose length is a multiple of four. */
static uint32_t crc32(const char *name) {
    uint32_t crc = ~0u;
    while (*name) {
        crc ^= (uint8_t)*name++;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320u;
    }
    return ~crc;
}

/* Every entry points at the same bytes. */
static double read_archive(TsSound *manager, int count) {
    FILE *file = create(text(ARCHIVE, count, 0));
    fwrite((uint16_t[]){(uint16_t)count, sizeof AUD, 0}, 6, 1, file);
    for (int i = 0; i < count; i++) fwrite((uint32_t[]){crc32(text(NAME ".AUD", i, 0)), 0, sizeof AUD}, 12, 1, file);
    fwrite(AUD, sizeof AUD, 1, file);
    fclose(file);
    return read_all(manager, count, ts_sound_add_archive, text(ARCHIVE, count, 0));
}

/* All are in range, so that each contends for a voice. */
static double keep_emitters(TsSound *manager, int count) {
    static uint8_t save[1 << 20];
    size_t size;
    load_list(manager, 1);
    require(ts_sound_add_sample(manager, text(NAME, 0, 0), AUD, sizeof AUD) == TS_OK, "add a sample");
    const double start = now_ns();
    for (int i = 0; i < count; i++) {
        const TsPlace place = {sizeof place, i % 1000, 0, 0};
        const TsPlayParams params = {.struct_size = sizeof params, .volume = 1, .place = &place};
        require(ts_sound_emitter_add(manager, (uint64_t)i, 0, &params) == TS_OK, "add an emitter");
    }
    ts_sound_set_view(manager, 0, 0, 800, 600);
    require(ts_sound_save(manager, save, sizeof save, &size) == TS_OK, "save");
    require(ts_sound_restore(manager, save, size) == TS_OK, "restore");
    return now_ns() - start;
}

static void compare(const char *what, double (*work)(TsSound *, int), int count) {
    double best[2] = {0, 0};
    for (int round = 0; round < 10; round++) {
        TsSound *manager = manager_with(NULL, NULL);
        keep_best(&best[round % 2], work(manager, round % 2 ? 10 * count : count));
        ts_sound_destroy(manager);
    }
    printf("%-58s %9.2f %9.2f %8.2fx\n", text(what, count, 0), best[0] / 1e6, best[1] / 1e6, best[1] / best[0]);
}

void measure_scaling(void) {
    printf("%-58s %9s %9s %9s\n", "milliseconds for", "these", "ten times", "the cost");
    compare("loading a list of %d sounds", load_list, 6000);
    compare("reading a folder of %d samples", read_folder, 1000);
    compare("reading an archive of %d samples", read_archive, 6000);
    compare("adding, starting, saving and restoring %d emitters", keep_emitters, 400);
    puts("");
}
