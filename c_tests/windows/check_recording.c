/* Compares a recording (48 kHz, 16-bit stereo, raw) with what a scene says it should hold, read from standard input:
 *
 *   level LEFT RIGHT   the next steady level; the recording has these, in this order, and no others
 *   in-step FRAMES     the left side counts in step with the right side for at least so many frames, and never slips
 *   pilot FRAMES       comes last: so many frames were played with a signal on the right that is not the library's
 *
 * A busy machine puts silence into a recording and drops pieces of it. Neither changes which levels follow each other,
 * nor how two counters that were mixed together stand to each other. A long loss can hide a level, though. So the
 * recorder is blamed if something is missing and so is a tenth of a second of the pilot, and never otherwise. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counter.h"

enum { STEADY_FRAMES = 4800, MOST_LEVELS = 32 };

/* The exit status. MISSING becomes WRONG or RECORDERS_FAULT, once the pilot is counted. */
typedef enum Verdict { RIGHT, WRONG, BAD_USAGE, RECORDERS_FAULT, MISSING } Verdict;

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
        if (same_level(frame, (Frame){0, 0})) continue; /* the faint pilot alone */
        held = same_level(frame, candidate) ? held + 1 : 0;
        if (held == 0) candidate = frame;
        if (held == STEADY_FRAMES && !same_level(frame, *level)) {
            *level = frame;
            return 1;
        }
    }
    return 0;
}

static Verdict check_steps(FILE *recording, long wanted) {
    long frames = 0;
    int lead = 0;
    Frame frame;
    while (frames < wanted && next_frame(recording, &frame)) {
        if (frames == 0 && frame.left == 0) continue;
        int now = (frame.left - frame.right + COUNTER_PERIOD) % COUNTER_PERIOD;
        if (frames++ == 0) lead = now;
        if (frame.left == 0 || now != lead) {
            printf("a gap or a slip after %ld frames, at %d %d\n", frames, frame.left, frame.right);
            return WRONG;
        }
    }
    if (frames < wanted) printf("only %ld of %ld frames were heard\n", frames, wanted);
    return frames == wanted ? RIGHT : MISSING;
}

static Verdict check_levels(FILE *recording, const Frame *expected, int count) {
    Frame heard = {0, 0};
    for (int i = 0; i < count; i++) {
        if (!next_level(recording, &heard)) return printf("the recording ends before level %d\n", i + 1), MISSING;
        if (same_level(heard, expected[i])) continue;
        printf("level %d is %d %d, not %d %d\n", i + 1, heard.left, heard.right, expected[i].left, expected[i].right);
        for (int later = i + 1; later < count; later++) {
            if (same_level(heard, expected[later])) return MISSING;
        }
        return WRONG;
    }
    if (next_level(recording, &heard)) return printf("one level too many: %d %d\n", heard.left, heard.right), WRONG;
    return RIGHT;
}

static long pilot_frames(FILE *recording) {
    long frames = 0;
    Frame frame;
    for (rewind(recording); next_frame(recording, &frame);) frames += frame.right != 0;
    return frames;
}

int main(int argc, char **argv) {
    FILE *recording = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!recording) return puts("usage: check_recording RECORDING <EXPECTATIONS"), BAD_USAGE;

    Frame levels[MOST_LEVELS];
    int count = 0;
    long steps = 0, pilot = 0;
    for (char line[80]; fgets(line, sizeof line, stdin);) {
        if (sscanf(line, "in-step %ld", &steps) == 1 || sscanf(line, "pilot %ld", &pilot) == 1) continue;
        if (count == MOST_LEVELS || sscanf(line, "level %hd %hd", &levels[count].left, &levels[count].right) != 2)
            return printf("what is %s", line), BAD_USAGE;
        count++;
    }
    if (!pilot || !steps == !count) return puts("a scene needs a pilot, and either levels or steps"), BAD_USAGE;

    Verdict verdict = steps ? check_steps(recording, steps) : check_levels(recording, levels, count);
    if (verdict != MISSING) return verdict;
    long lost = pilot - pilot_frames(recording);
    if (lost < STEADY_FRAMES) return WRONG;
    printf("the recorder lost %ld of the pilot's %ld frames\n", lost, pilot);
    return RECORDERS_FAULT;
}
