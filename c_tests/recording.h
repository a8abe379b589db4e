/* A recording of what was heard, and the ways to read it. */
#ifndef RECORDING_H
#define RECORDING_H

#include "samples.h"

enum { LEFT, RIGHT };

typedef struct Recording {
    float *stereo;
    size_t frames, capacity;
    char text[256];    /* the last transcript or list of tones */
    size_t starts[64]; /* the frame at which each of the first samples in the last transcript starts */
} Recording;

/* Makes room for more frames at the end, and returns it. */
float *recording_extend(Recording *recording, size_t frames);
void recording_erase(Recording *recording);
void recording_cut_silence(Recording *recording);

/* Names the NOISE samples in the recording, which must match frame for frame: "IN A*4 OUT _ B~".
 * `*4` is a run, `_` silence between samples, `B~` a sample that broke off or faded out, `~B` one that faded in over
 * 5 ms, and `?` anything else. */
const char *recording_transcript(Recording *recording);

/* The amplitude of a frequency in the last 20 ms, as a share of a TONE sample's. */
double recording_gain(const Recording *recording, double hz, int side);
/* The numbers of the tones in the last 20 ms: "135". */
const char *recording_tones(Recording *recording);

/* The first frame that is not silent, and the one after the last. Both are 0 in a silent recording. */
size_t recording_onset(const Recording *recording);
size_t recording_ending(const Recording *recording);
/* The greatest difference between neighbouring frames in from..to. */
double recording_largest_step(const Recording *recording, size_t from, size_t to);

#endif
