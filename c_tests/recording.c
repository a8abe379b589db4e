#include "recording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

float *recording_extend(Recording *recording, size_t frames) {
    if (recording->frames + frames > recording->capacity) {
        recording->capacity = 2 * (recording->frames + frames);
        recording->stereo = realloc(recording->stereo, recording->capacity * 2 * sizeof(float));
    }
    recording->frames += frames;
    return recording->stereo + 2 * (recording->frames - frames);
}

void recording_erase(Recording *recording) {
    recording->frames = 0;
}

/* Whether a frame is these 16-bit values. */
static int frame_is(const Recording *recording, size_t frame, int left, int right) {
    const float *values = recording->stereo + 2 * frame;
    return fabs(values[0] * 32768 - left) < 0.25 && fabs(values[1] * 32768 - right) < 0.25;
}

static int is_silent(const Recording *recording, size_t frame) {
    return frame_is(recording, frame, 0, 0);
}

void recording_cut_silence(Recording *recording) {
    size_t kept = 0;
    for (size_t i = 0; i < recording->frames; i++)
        if (!is_silent(recording, i))
            memmove(recording->stereo + 2 * kept++, recording->stereo + 2 * i, 2 * sizeof(float));
    recording->frames = kept;
}

/* The sample that starts at `at` and matches from its frame `from` on, and the frame at which it stops matching. */
static const Sample *recognise(const Recording *recording, size_t at, size_t from, size_t *matched) {
    for (const Sample *sample = samples; sample->name && sample->shape == NOISE; sample++) {
        size_t n = from;
        while (n < sample->frames && at + n < recording->frames &&
               frame_is(recording, at + n, sample_value(sample, n, LEFT), sample_value(sample, n, RIGHT)))
            n++;
        *matched = n;
        if (n >= from + 3) return sample;
    }
    *matched = 0;
    return NULL;
}

/* A sample that fades in over 5 ms. Its first frames may be too faint to see, so this also moves `at` back to its start. */
static const Sample *recognise_fade_in(const Recording *recording, size_t *at, size_t *matched) {
    for (size_t faint = 0; faint <= MS(1) && faint <= *at; faint++) {
        const Sample *sample = recognise(recording, *at - faint, MS(5), matched);
        if (!sample) continue;
        const size_t half_way = MS(5) / 2;
        if (fabs(recording->stereo[2 * (*at - faint + half_way)] * 32768) > 0.6 * abs(sample_value(sample, half_way, LEFT)))
            continue;
        *at -= faint;
        return sample;
    }
    return NULL;
}

static void append(Recording *recording, const char *text) {
    strncat(recording->text, text, sizeof recording->text - 1 - strlen(recording->text));
}

static void append_run(Recording *recording, const char *word, int count) {
    char times[16];
    if (count == 0) return;
    if (*recording->text) append(recording, " ");
    append(recording, word);
    snprintf(times, sizeof times, "*%d", count);
    if (count > 1) append(recording, times);
}

const char *recording_transcript(Recording *recording) {
    char word[32], previous[32] = "";
    int run = 0;
    size_t found = 0, matched, ending = recording_ending(recording);
    *recording->text = 0;
    memset(recording->starts, 0, sizeof recording->starts);
    for (size_t at = recording_onset(recording); at < ending; run++) {
        if (is_silent(recording, at)) {
            strcpy(word, "_");
            while (is_silent(recording, at)) at++;
        } else {
            const Sample *sample = recognise(recording, at, 0, &matched);
            const Sample *faded_in = sample ? NULL : recognise_fade_in(recording, &at, &matched);
            if (faded_in) sample = faded_in;
            int whole = sample && matched == sample->frames;
            snprintf(word, sizeof word, "%s%s%s", faded_in ? "~" : "", sample ? sample->name : "?",
                     sample && !whole ? "~" : "");
            if (found < sizeof recording->starts / sizeof *recording->starts) recording->starts[found++] = at;
            at += matched;
            while (!whole && at < ending && !is_silent(recording, at) && !recognise(recording, at, 0, &matched)) at++;
        }
        if (strcmp(word, previous) != 0) {
            append_run(recording, previous, run);
            strcpy(previous, word);
            run = 0;
        }
    }
    append_run(recording, previous, run);
    return recording->text;
}

double recording_gain(const Recording *recording, double hz, int side) {
    const size_t window = MS(20);
    double factor = 2 * cos(TAU * hz / RATE), last = 0, before = 0; /* Goertzel's filter */
    if (recording->frames < window) return NAN;
    for (size_t i = recording->frames - window; i < recording->frames; i++) {
        double next = recording->stereo[2 * i + side] + factor * last - before;
        before = last;
        last = next;
    }
    return sqrt(fabs(last * last + before * before - factor * last * before)) * 2 / window / TONE_AMPLITUDE;
}

const char *recording_tones(Recording *recording) {
    char *digit = recording->text;
    for (int tone = 1; tone <= TONES; tone++)
        if (!(recording_gain(recording, TONE_HZ(tone), LEFT) + recording_gain(recording, TONE_HZ(tone), RIGHT) < 0.002))
            *digit++ = (char)('0' + tone);
    *digit = 0;
    return recording->text;
}

size_t recording_onset(const Recording *recording) {
    for (size_t i = 0; i < recording->frames; i++)
        if (!is_silent(recording, i)) return i;
    return 0;
}

size_t recording_ending(const Recording *recording) {
    size_t ending = recording->frames;
    while (ending > 0 && is_silent(recording, ending - 1)) ending--;
    return ending;
}

double recording_largest_step(const Recording *recording, size_t from, size_t to) {
    double largest = 0;
    for (size_t i = 2 * from + 2; i < 2 * to; i++)
        largest = fmax(largest, fabs(recording->stereo[i] - recording->stereo[i - 2]));
    return largest;
}
