/* A recording of what was heard, and the ways to read it. */
#ifndef TAPE_H
#define TAPE_H

#include "samples.h"

enum { LEFT, RIGHT };

typedef struct Tape {
    float *stereo;
    size_t frames, capacity;
    char text[256];    /* the last transcript or list of tones */
    size_t starts[64]; /* the frame at which each of the first samples in the last transcript starts */
} Tape;

/* Makes room for more frames at the end, and returns it. */
float *tape_extend(Tape *tape, size_t frames);
void tape_erase(Tape *tape);
void tape_cut_silence(Tape *tape);

/* Names the NOISE samples on the tape, which must match frame for frame: "IN A*4 OUT _ B~".
 * `*4` is a run, `_` silence between samples, `~` a sample that broke off or faded, `?` anything else. */
const char *tape_transcript(Tape *tape);

/* The amplitude of a frequency in the last 20 ms, as a share of a TONE sample's. */
double tape_gain(const Tape *tape, double hz, int side);
/* The numbers of the tones in the last 20 ms: "135". */
const char *tape_tones(Tape *tape);

/* The first frame that is not silent, and the one after the last. Both are 0 on a silent tape. */
size_t tape_onset(const Tape *tape);
size_t tape_ending(const Tape *tape);
/* The greatest difference between neighbouring frames in from..to. */
double tape_largest_step(const Tape *tape, size_t from, size_t to);

#endif
