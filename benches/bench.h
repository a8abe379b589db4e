/* What the benchmark's files share. */
#ifndef BENCH_H
#define BENCH_H

#include "ts_sound.h"

enum { RATE = 48000, SAMPLE_RATE = 22050, BLOCK = 480, VOICES = 64, ROUNDS = 31 };

/* This thread's processor time in nanoseconds, which leaves out what other programs take. */
double now_ns(void);

/* Ends the run if the work being measured did not happen. */
void require(int holds, const char *what);

void figure(const char *what, double value, const char *unit);

/* Keeps the least of the times that it is given. `best` starts at 0. */
void keep_best(double *best, double time);

/* One second of a 1 kHz tone, mono, at SAMPLE_RATE. */
const int16_t *tone(void);

/* A manager with the tone as sample TONE, and this INI text. */
TsSound *manager_with(const char *ini, const TsBufferApi *buffers);
void load(TsSound *manager, const void *ini, size_t size);

TsPlay play_in_group(TsSound *manager, TsSoundId sound, uint32_t group, float volume);
void render_block(TsSound *manager);

/* Nanoseconds for each voice and frame, or 0 on a processor without AVX2. */
double mix_bare_kernel(int blocks);

void compare_with_openal(void);
void measure_scaling(void);
void measure_loading(void);
void measure_the_rest(void);

#endif
