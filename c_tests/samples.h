/* The samples that the tests play, each made so that it can be picked out of a recording. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include "wave.h"

#define RATE 24000
#define MS(ms) ((ms) * (RATE / 1000)) /* in frames */
#define TONES 8
#define TONE_HZ(number) (400.0 * (number))
#define TONE_AMPLITUDE 0.1
#define FLAT_AMPLITUDE 0.5
#define TAU 6.283185307179586

typedef enum Shape {
    NOISE, /* never near zero, and different in each sample: shows every frame's place */
    TONE,  /* T1 to T8, seamless as loops: show which plays sound together, and how loudly */
    FLAT   /* a constant: shows the shape of a fade or a seam */
} Shape;

typedef struct Sample {
    const char *name;
    Shape shape;
    uint32_t frames, channels, rate;
} Sample;

extern const Sample samples[]; /* ends with a null name */

const Sample *sample_named(const char *name);
int16_t sample_value(const Sample *sample, size_t frame, uint32_t side);
/* As a WAV file, as an uncompressed AUD file, and as bare 16-bit PCM. */
Image sample_image(const char *name);
Image sample_aud(const char *name);
Image sample_pcm(const char *name);

#endif
