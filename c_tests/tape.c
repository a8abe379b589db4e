#include "tape.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

float *tape_extend(Tape *tape, size_t frames) {
    if (tape->frames + frames > tape->capacity) {
        tape->capacity = 2 * (tape->frames + frames);
        tape->stereo = realloc(tape->stereo, tape->capacity * 2 * sizeof(float));
    }
    tape->frames += frames;
    return tape->stereo + 2 * (tape->frames - frames);
}

void tape_erase(Tape *tape) {
    tape->frames = 0;
}

/* Whether a frame is these 16-bit values. */
static int frame_is(const Tape *tape, size_t frame, int left, int right) {
    return fabs(tape->stereo[2 * frame] * 32768 - left) < 0.25 && fabs(tape->stereo[2 * frame + 1] * 32768 - right) < 0.25;
}

static int is_silent(const Tape *tape, size_t frame) {
    return frame_is(tape, frame, 0, 0);
}

void tape_cut_silence(Tape *tape) {
    size_t kept = 0;
    for (size_t i = 0; i < tape->frames; i++)
        if (!is_silent(tape, i)) memmove(tape->stereo + 2 * kept++, tape->stereo + 2 * i, 2 * sizeof(float));
    tape->frames = kept;
}

/* The sample whose first frames stand at `at`, and how many of them do. */
static const Sample *recognise(const Tape *tape, size_t at, size_t *matched) {
    for (const Sample *sample = samples; sample->name && sample->shape == NOISE; sample++) {
        size_t n = 0;
        while (n < sample->frames && at + n < tape->frames &&
               frame_is(tape, at + n, sample_value(sample, n, LEFT), sample_value(sample, n, RIGHT)))
            n++;
        *matched = n;
        if (n >= 3) return sample;
    }
    *matched = 0;
    return NULL;
}

static void append(Tape *tape, const char *text) {
    strncat(tape->text, text, sizeof tape->text - 1 - strlen(tape->text));
}

static void append_run(Tape *tape, const char *word, int count) {
    char times[16];
    if (count == 0) return;
    if (*tape->text) append(tape, " ");
    append(tape, word);
    snprintf(times, sizeof times, "*%d", count);
    if (count > 1) append(tape, times);
}

const char *tape_transcript(Tape *tape) {
    char word[32], previous[32] = "";
    int run = 0;
    size_t found = 0, matched, ending = tape_ending(tape);
    *tape->text = 0;
    memset(tape->starts, 0, sizeof tape->starts);
    for (size_t at = tape_onset(tape); at < ending; run++) {
        if (is_silent(tape, at)) {
            strcpy(word, "_");
            while (is_silent(tape, at)) at++;
        } else {
            const Sample *sample = recognise(tape, at, &matched);
            int whole = sample && matched == sample->frames;
            snprintf(word, sizeof word, "%s%s", sample ? sample->name : "?", sample && !whole ? "~" : "");
            if (found < sizeof tape->starts / sizeof *tape->starts) tape->starts[found++] = at;
            at += matched;
            while (!whole && at < ending && !is_silent(tape, at) && !recognise(tape, at, &matched)) at++;
        }
        if (strcmp(word, previous) != 0) {
            append_run(tape, previous, run);
            strcpy(previous, word);
            run = 0;
        }
    }
    append_run(tape, previous, run);
    return tape->text;
}

double tape_gain(const Tape *tape, double hz, int side) {
    const size_t window = MS(20);
    double factor = 2 * cos(TAU * hz / RATE), last = 0, before = 0; /* Goertzel's filter */
    if (tape->frames < window) return NAN;
    for (size_t i = tape->frames - window; i < tape->frames; i++) {
        double next = tape->stereo[2 * i + side] + factor * last - before;
        before = last;
        last = next;
    }
    return sqrt(fabs(last * last + before * before - factor * last * before)) * 2 / window / TONE_AMPLITUDE;
}

const char *tape_tones(Tape *tape) {
    char *digit = tape->text;
    for (int tone = 1; tone <= TONES; tone++)
        if (!(tape_gain(tape, TONE_HZ(tone), LEFT) + tape_gain(tape, TONE_HZ(tone), RIGHT) < 0.002))
            *digit++ = (char)('0' + tone);
    *digit = 0;
    return tape->text;
}

size_t tape_onset(const Tape *tape) {
    for (size_t i = 0; i < tape->frames; i++)
        if (!is_silent(tape, i)) return i;
    return 0;
}

size_t tape_ending(const Tape *tape) {
    size_t ending = tape->frames;
    while (ending > 0 && is_silent(tape, ending - 1)) ending--;
    return ending;
}

double tape_largest_step(const Tape *tape, size_t from, size_t to) {
    double largest = 0;
    for (size_t i = 2 * from + 2; i < 2 * to; i++) largest = fmax(largest, fabs(tape->stereo[i] - tape->stereo[i - 2]));
    return largest;
}
