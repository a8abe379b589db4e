/* What the benchmark's files share. */
#ifndef BENCH_H
#define BENCH_H

#include <AL/al.h>
#include <AL/alc.h>

#include "ts_sound.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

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

/* A manager with no sounds, on the built-in mixer or on `buffers`. */
TsSound *manager_at(int rate, const TsBufferApi *buffers);

/* Adds mono audio at SAMPLE_RATE as a sample. */
void add_pcm(TsSound *manager, const char *name, const int16_t *pcm, size_t frames);

/* A manager with the tone as sample TONE, and this INI text. */
TsSound *manager_with(const char *ini, const TsBufferApi *buffers);
void load(TsSound *manager, const void *ini, size_t size);

TsPlay play_in_group(TsSound *manager, TsSoundId sound, uint32_t group, float volume);
void render_block(TsSound *manager);

/* Opens OpenAL's loopback device, and makes it current. */
ALCdevice *open_openal(int rate, ALCint limiter);
void close_openal(ALCdevice *device);
ALint openal_resampler(const char *name);

void compare_with_openal(void);
void measure_fidelity(void);
void measure_scaling(void);
void measure_loading(void);
void measure_the_rest(void);

#endif
