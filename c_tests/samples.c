#include "samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Odd lengths, so that no seam falls on the edge of a block or a buffer. */
const Sample samples[] = {
    {"A", NOISE, 977, 1, RATE},
    {"B", NOISE, 1499, 1, RATE},
    {"C", NOISE, 733, 1, RATE},
    {"IN", NOISE, 1201, 1, RATE},
    {"OUT", NOISE, 1103, 1, RATE},
    {"DOT", NOISE, 3, 1, RATE},
    {"WIDE", NOISE, 1013, 2, RATE},
    {"HALF", NOISE, MS(500) + 1, 1, RATE},
    {"LONG", NOISE, MS(7000) + 7, 1, RATE},
    {"LOOPIN", NOISE, 2411, 1, RATE},
    {"LOOPBODY1", NOISE, 7207, 1, RATE},
    {"LOOPBODY2", NOISE, 9601, 1, RATE},
    {"LOOPOUT", NOISE, 3607, 1, RATE},
    {"T1", TONE, MS(100), 1, RATE},
    {"T2", TONE, MS(100), 1, RATE},
    {"T3", TONE, MS(100), 1, RATE},
    {"T4", TONE, MS(100), 1, RATE},
    {"T5", TONE, MS(100), 1, RATE},
    {"T6", TONE, MS(100), 1, RATE},
    {"T7", TONE, MS(100), 1, RATE},
    {"T8", TONE, MS(100), 1, RATE},
    {"FLAT", FLAT, MS(100), 1, RATE},
    {"FLAT22", FLAT, 2205, 1, 22050},
    {"FLAT44", FLAT, 4410, 2, 44100},
    {NULL, NOISE, 0, 0, 0},
};

const Sample *sample_named(const char *name) {
    const Sample *sample = samples;
    while (strcmp(sample->name, name) != 0) sample++;
    return sample;
}

int16_t sample_value(const Sample *sample, size_t frame, uint32_t side) {
    if (sample->shape == FLAT) return (int16_t)(FLAT_AMPLITUDE * 32768);
    if (sample->shape == TONE)
        return (int16_t)lround(TONE_AMPLITUDE * 32768 * sin(TAU * TONE_HZ(sample->name[1] - '0') * frame / RATE));

    uint32_t hash = (uint32_t)(sample - samples) << 24 ^ (uint32_t)(frame * sample->channels + side % sample->channels);
    for (int round = 0; round < 3; round++) hash = (hash ^ hash >> 15) * 0x2C1B3C6Du + 1;
    int size = 2000 + (int)(hash >> 8) % 10000;
    return (int16_t)(hash >> 31 ? size : -size);
}

Image sample_pcm(const char *name) {
    const Sample *sample = sample_named(name);
    size_t count = sample->frames * sample->channels;
    int16_t *pcm = malloc(count * sizeof *pcm);
    for (size_t i = 0; i < count; i++) pcm[i] = sample_value(sample, i / sample->channels, i % sample->channels);
    return (Image){(unsigned char *)pcm, count * sizeof *pcm};
}

Image sample_image(const char *name) {
    const Sample *sample = sample_named(name);
    Image pcm = sample_pcm(name), file = wave_image((int16_t *)pcm.data, sample->frames, sample->channels, sample->rate);
    free(pcm.data);
    return file;
}

Image sample_aud(const char *name) {
    const Sample *sample = sample_named(name);
    Image pcm = sample_pcm(name), file = {malloc(12 + pcm.size), 0};
    image_put(&file, sample->rate, 2);
    image_put(&file, (uint32_t)pcm.size, 4); /* as stored */
    image_put(&file, (uint32_t)pcm.size, 4); /* as decoded */
    image_put(&file, sample->channels == 2 ? 3 : 2, 2); /* 16-bit, and codec 0 */
    image_append(&file, pcm);
    return file;
}
