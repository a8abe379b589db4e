/* Compares a recording (48 kHz, 16-bit stereo, raw) with what a scene says it should hold, read from standard input:
 *
 *   level LEFT RIGHT   the next steady level; the recording has these, in this order, and no others
 *   in-step FRAMES     the left side counts in step with the right side for at least so many frames, and never slips
 *
 * A busy machine puts silence into a recording and drops pieces of it. Neither changes which levels follow each other,
 * nor how two counters that were mixed together stand to each other. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counter.h"

enum { STEADY_FRAMES = 4800 };

typedef struct Frame {
    int16_t left, right;
} Frame;

/* Skips frames of complete silence. */
static int next_frame(FILE *recording, Frame *frame) {
    while (fread(frame, sizeof *frame, 1, recording) == 1) {
        if (frame->left || frame->right) return 1;
    }
    return 0;
}

/* Wine takes 6 dB for a half, which is up to 1 % off at the levels used here. */
static int close_to(int heard, int expected) {
    return abs(heard - expected) <= 2 + abs(expected) / 50;
}

static int same_level(Frame heard, Frame expected) {
    return close_to(heard.left, expected.left) && close_to(heard.right, expected.right);
}

/* Moves `level` on to the next one that differs from it and is held for a tenth of a second. */
static int next_level(FILE *recording, Frame *level) {
    Frame candidate = *level, frame;
    long held = 0;
    while (next_frame(recording, &frame)) {
        held = same_level(frame, candidate) ? held + 1 : 0;
        if (held == 0) candidate = frame;
        if (held == STEADY_FRAMES && !same_level(frame, *level)) {
            *level = frame;
            return 1;
        }
    }
    return 0;
}

static int stays_in_step(FILE *recording, long wanted) {
    long frames = 0;
    int lead = 0;
    Frame frame;
    while (frames < wanted && next_frame(recording, &frame)) {
        if (frames == 0 && frame.left == 0) continue;
        int now = (frame.left - frame.right + COUNTER_PERIOD) % COUNTER_PERIOD;
        if (frames++ == 0) lead = now;
        if (frame.left == 0 || now != lead) {
            printf("a gap or a slip after %ld frames, at %d %d\n", frames, frame.left, frame.right);
            return 0;
        }
    }
    if (frames < wanted) printf("only %ld of %ld frames were heard\n", frames, wanted);
    return frames == wanted;
}

int main(int argc, char **argv) {
    FILE *recording = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!recording) return puts("usage: check_recording RECORDING <EXPECTATIONS"), 2;

    Frame heard = {0, 0}, expected;
    int levels = 0;
    long frames;
    char line[80];
    while (fgets(line, sizeof line, stdin)) {
        if (sscanf(line, "in-step %ld", &frames) == 1) return !stays_in_step(recording, frames);
        if (sscanf(line, "level %hd %hd", &expected.left, &expected.right) != 2) return printf("what is %s", line), 2;
        levels++;
        if (!next_level(recording, &heard)) return printf("the recording ends before level %d\n", levels), 1;
        if (!same_level(heard, expected)) {
            printf("level %d is %d %d, not %d %d\n", levels, heard.left, heard.right, expected.left, expected.right);
            return 1;
        }
    }
    if (levels == 0) return puts("the scene expects nothing"), 2;
    if (next_level(recording, &heard)) return printf("one level too many: %d %d\n", heard.left, heard.right), 1;
    return 0;
}
