#ifndef WAV_H
#define WAV_H

#include <stddef.h>
#include <stdint.h>

/* Writes 16-bit PCM as a WAV file. On failure it prints the cause and returns 0. */
int save_wav(const char *path, const int16_t *pcm, size_t frames, uint32_t channels, uint32_t rate);

#endif
