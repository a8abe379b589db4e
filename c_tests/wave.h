/* 16-bit PCM as a WAV file. */
#ifndef WAVE_H
#define WAVE_H

#include <stddef.h>
#include <stdint.h>

/* A file in memory. Its owner frees `data`. */
typedef struct Image {
    unsigned char *data;
    size_t size;
} Image;

Image wave_image(const int16_t *pcm, size_t frames, uint32_t channels, uint32_t rate);
/* Appends the low `bytes` of `value`, lowest first, to an image that has room for them. */
void image_put(Image *image, uint32_t value, int bytes);
/* Appends `part` likewise, and frees it. */
void image_append(Image *image, Image part);
/* Returns 0 on failure, with the cause in errno. */
int image_save(Image image, const char *path);

#endif
