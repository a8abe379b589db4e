#include "wav.h"

#include <stdio.h>

/* WAV stores numbers with the lowest byte first. */
static void put(FILE *file, uint32_t value, int bytes) {
    for (int i = 0; i < bytes; i++) fputc((int)(value >> 8 * i & 0xFF), file);
}

int save_wav(const char *path, const int16_t *pcm, size_t frames, uint32_t channels, uint32_t rate) {
    const uint32_t frame_bytes = 2 * channels, bytes = (uint32_t)frames * frame_bytes;
    FILE *file = fopen(path, "wb");
    if (!file) return perror(path), 0;
    fputs("RIFF", file);
    put(file, 36 + bytes, 4);
    fputs("WAVEfmt ", file);
    put(file, 16, 4); /* the size of this chunk */
    put(file, 1, 2);  /* PCM */
    put(file, channels, 2);
    put(file, rate, 4);
    put(file, rate * frame_bytes, 4);
    put(file, frame_bytes, 2);
    put(file, 16, 2); /* bits */
    fputs("data", file);
    put(file, bytes, 4);
    for (size_t i = 0; i < frames * channels; i++) put(file, (uint16_t)pcm[i], 2);
    int failed = ferror(file);
    if (fclose(file) != 0 || failed) return perror(path), 0;
    return 1;
}
