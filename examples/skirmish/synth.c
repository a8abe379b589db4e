#include "synth.h"

#include "wav.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RATE 22050
#define TAU 6.283185307179586

typedef struct Filter {
    double low, band;
} Filter;

/* What a recipe carries from one frame to the next. */
typedef struct Take {
    uint32_t frame, noise_period, variant;
    double phases[3];
    Filter filters[5];
} Take;

/* Noise that repeats, so that a loop of the same length has no seam. */
static double noise(const Take *take, uint32_t source) {
    uint32_t hash = take->frame % take->noise_period + (take->variant * 8 + source) * 0x01000193u;
    for (int round = 0; round < 3; round++) hash = (hash ^ hash >> 15) * 0x2C1B3C6Du + 1;
    return hash / 2147483648.0 - 1;
}

static double saw(double cycles) {
    return 2 * (cycles - floor(cycles)) - 1;
}

static double sine(double cycles) {
    return sin(TAU * cycles);
}

/* The cycles so far of an oscillator whose pitch changes. */
static double spin(double *phase, double hz) {
    return *phase += hz / RATE;
}

static double decay(double t, double seconds) {
    return t < 0 ? 0 : exp(-t / seconds);
}

static double ramp(double t, double from, double to) {
    return fmin(fmax((t - from) / (to - from), 0), 1);
}

/* One step of a state-variable filter, with both of its outputs. */
static Filter filter(Filter *state, double in, double hz, double q) {
    double g = tan(TAU / 2 * hz / RATE), band = (state->band + g * (in - state->low)) / (1 + g * (g + 1 / q));
    double low = state->low + g * band;
    state->band = 2 * band - state->band;
    state->low = 2 * low - state->low;
    return (Filter){low, band / q};
}

/* A drum: a sine that falls to `hz` as it dies. */
static double thump(double t, double hz, double seconds) {
    return sine(hz * (t + 0.05 * (1 - decay(t, 0.025)))) * decay(t, seconds);
}

/* The crack of the bullet, the blast at the muzzle, and the echo off the hills. */
static double rifle(Take *take, double t) {
    double blast = filter(&take->filters[0], noise(take, 0), 700 + 250 * take->variant, 1.2).band;
    double echo = filter(&take->filters[1], noise(take, 1), 500 + 1500 * decay(t, 0.1), 0.7).low;
    return 1.5 * noise(take, 2) * decay(t, 0.008) + 5 * blast * decay(t, 0.035) + thump(t, 110, 0.03) +
           0.6 * echo * decay(t, 0.12);
}

/* The barrels spin up until 0.3 s, fire 20 rounds a second until 0.8 s, and spin down. */
static double chaingun(Take *take, double t) {
    double speed = ramp(t, 0, 0.2) * (1 - ramp(t, 0.8, 1.3)), shot = t < 0.2 ? -1 : t < 0.8 ? fmod(t, 0.05) : t - 0.75;
    double motor = filter(&take->filters[0], saw(spin(&take->phases[0], 420 * speed)), 1600, 2).band * speed;
    double blast = filter(&take->filters[1], noise(take, 0), 600 + 5000 * decay(shot, 0.01), 0.9).low;
    return 0.9 * motor + blast * (3 * decay(shot, 0.012) + 0.4 * decay(shot, 0.12)) + 0.7 * thump(shot, 90, 0.015);
}

static double cannon(Take *take, double t) {
    double blast = filter(&take->filters[0], noise(take, 0), 160 + 5000 * decay(t, 0.05), 0.8).low;
    double breech = filter(&take->filters[1], noise(take, 1) * decay(t - 0.45, 0.01), 1900, 40).band;
    return 7 * blast * decay(t, 0.25) + 1.5 * thump(t, 48, 0.15) + 2 * breech;
}

static double rocket(Take *take, double t) {
    double jet = filter(&take->filters[0], noise(take, 0), 600 + 2600 * decay(t, 0.4), 2).band;
    return 3 * jet * ramp(t, 0, 0.08) * decay(t, 0.35) + 0.6 * thump(t, 80, 0.04);
}

/* A roar that darkens and heaves as it dies, and falling debris. */
static double explosion(Take *take, double t) {
    double roar = filter(&take->filters[0], noise(take, 0), 120 + 3000 * decay(t, 0.12 + 0.06 * take->variant), 0.8).low;
    double heave = 1 + 18 * filter(&take->filters[1], noise(take, 1), 14, 0.7).low;
    double debris = filter(&take->filters[2], noise(take, 2) > 0.996, 2400 + 900 * sine(7 * t), 5).band;
    return 8 * roar * heave * decay(t, 0.5) + 1.4 * thump(t, 36, 0.3) + 6 * debris * decay(t, 0.5);
}

/* A diesel that starts, runs from 1 s to 2 s, and stops: firings ring in the exhaust while the tracks clank. */
static double engine(Take *take, double t) {
    double speed = sqrt(ramp(t, 0, 0.6)) * (1 - ramp(t, 2, 2.9)), firings = spin(&take->phases[0], 36 * speed);
    double puff = decay(fmod(firings, 1), 0.15) * (1 + 0.4 * sine(firings / 4)) * (1 + 0.8 * noise(take, 0));
    double exhaust = filter(&take->filters[0], puff, 70 + 40 * speed, 2).band;
    double knock = filter(&take->filters[1], puff, 520, 2).band;
    double tracks = filter(&take->filters[2], noise(take, 1) * decay(fmod(firings / 4, 1), 0.08), 2300, 12).band;
    return (2 * exhaust + 1.3 * knock + 0.9 * tracks) * sqrt(speed);
}

/* Two horns a minor third apart, whooping upwards. */
static double klaxon(Take *take, double t) {
    double hz = 290 + 330 * sqrt(ramp(t, 0, 0.5));
    double reeds = saw(spin(&take->phases[0], hz)) + saw(spin(&take->phases[1], hz * 1.2));
    return 1.5 * filter(&take->filters[0], reeds, 1300, 1.5).band * ramp(t, 0, 0.03) * (1 - ramp(t, 0.5, 0.6));
}

static double river(Take *take, double t) {
    double rush = filter(&take->filters[0], noise(take, 0), 900 + 150 * sine(t / 2), 0.6).band;
    double pitch = 1100 + 14000 * filter(&take->filters[1], noise(take, 1), 18, 0.7).low;
    return 0.8 * rush + 2 * filter(&take->filters[2], noise(take, 2), fmax(pitch, 300), 14).band;
}

/* Mains hum from two turbines that beat, and a crackle of sparks. */
static double generator(Take *take, double t) {
    double hum = filter(&take->filters[0], saw(60 * t) + saw(60.5 * t), 380, 2).low;
    return 0.35 * hum + 0.25 * noise(take, 0) * pow(sine(60 * t), 40) * pow(sine(t / 2), 8);
}

static double cricket(Take *take, double t) {
    (void)take;
    return 0.5 * sine(4400 * t) * pow(sine(15 * t), 4) * sine(t / 0.4);
}

/* Two bars at 120 beats a minute: kick, snare, hi-hat, a bass riff and a pad. */
static double march(Take *take, double t) {
    static const int riff[16] = {0, 0, 12, 0, 3, 0, 10, 0, -2, -2, 10, -2, 5, 3, 1, -2};
    double eighth = fmod(t, 0.25), hz = 55 * pow(2, riff[(int)(t * 4) % 16] / 12.0);
    double bass = filter(&take->filters[0], saw(hz * eighth), 200 + 1600 * decay(eighth, 0.07), 3).low;
    double pad = filter(&take->filters[1], saw(220 * t) + saw(220.75 * t) + saw(330 * t), 900 + 500 * sine(t / 4), 1).low;
    double snare = filter(&take->filters[2], noise(take, 0), 2200, 0.6).band * decay(fmod(t + 0.5, 1), 0.07);
    double hat = filter(&take->filters[3], noise(take, 1), 8000, 1).band * decay(fmod(t, 0.125), 0.015);
    return 0.35 * bass * (1 - ramp(eighth, 0.2, 0.25)) + 0.06 * pad + 0.6 * thump(fmod(t, 0.5), 50, 0.08) + snare + 0.4 * hat;
}

/* Four seconds of a soft chord that swells, under a slow bell. */
static double dusk(Take *take, double t) {
    static const int notes[4] = {12, 7, 10, 3};
    double pad = filter(&take->filters[0], saw(110 * t) + saw(165.25 * t) + saw(262 * t), 600 + 250 * sine(t / 4), 1).low;
    double beat = fmod(t, 1), bell = sine(220 * pow(2, notes[(int)t % 4] / 12.0) * beat);
    return 0.15 * pad + 0.3 * bell * decay(beat, 0.2) * ramp(beat, 0, 0.01) * (1 - ramp(beat, 0.9, 1));
}

typedef struct Phoneme {
    double seconds, voice, hiss, formants[3];
} Phoneme;

/* A computer's voice: a buzz and a hiss through three gliding resonances. */
static double speak(Take *take, double t, const Phoneme *line) {
    const Phoneme *now = line;
    double into = t, out = 0;
    while (into > now->seconds) into -= now++->seconds;
    const Phoneme *last = now == line ? now : now - 1;
    double blend = ramp(into, 0, 0.03), buzz = saw(spin(&take->phases[0], 205 - 40 * t + 12 * sine(2 * t)));
    double source = buzz * (last->voice + (now->voice - last->voice) * blend) +
                    0.5 * noise(take, 0) * (last->hiss + (now->hiss - last->hiss) * blend);
    for (int i = 0; i < 3; i++)
        out += (i + 2) * filter(&take->filters[i], source, last->formants[i] + (now->formants[i] - last->formants[i]) * blend, 8).band;
    return 1.8 * out;
}

static double warning(Take *take, double t) {
    static const Phoneme line[] = {
        {.05, .2, 0, {200, 900, 2200}},   {.12, 1, 0, {520, 2100, 2800}}, {.09, 1, 0, {350, 2500, 3000}}, /* b-a- */
        {.12, 0, 1, {4500, 5500, 7000}},  {.05, 0, 0, {700, 1300, 2700}},                                 /* -se */
        {.10, 1, 0, {720, 1300, 2700}},   {.07, .4, 0, {270, 1600, 2700}}, {.03, .1, .2, {250, 1800, 3200}}, /* und- */
        {.11, 1, 0, {480, 1450, 1800}},   {.08, .9, 0, {560, 1550, 2700}},                                /* -er a- */
        {.06, 0, 0, {400, 1900, 3500}},   {.05, 0, .8, {2500, 3800, 5000}}, {.20, 1, 0, {850, 1850, 2700}}, /* -tta- */
        {.07, 0, 0, {400, 2200, 2600}},   {.06, 0, .7, {1800, 2300, 3200}}, {9, 0, 0, {1800, 2300, 3200}},  /* -ck */
    };
    return speak(take, t, line);
}

static double secure(Take *take, double t) {
    static const Phoneme line[] = {
        {.05, .2, 0, {200, 900, 2200}},  {.12, 1, 0, {520, 2100, 2800}},  {.09, 1, 0, {350, 2500, 3000}}, /* b-a- */
        {.12, 0, 1, {4500, 5500, 7000}}, {.06, 0, 0, {4500, 5500, 7000}},                                 /* -se */
        {.11, 0, 1, {4500, 5500, 7000}}, {.07, .9, 0, {420, 2000, 2700}},                                 /* se- */
        {.06, 0, 0, {400, 2200, 2600}},  {.05, 0, .7, {1800, 2400, 3200}}, {.07, 1, 0, {300, 2400, 3000}}, /* -c- */
        {.14, 1, 0, {400, 1100, 2400}},  {.16, .9, 0, {470, 1350, 1700}}, {9, 0, 0, {470, 1350, 1700}},   /* -ure */
    };
    return speak(take, t, line);
}

/* A sample is the part from..to of a take, in seconds. A loop starts late, once its filters have settled. */
typedef struct Recipe {
    const char *name;
    double (*sound)(Take *take, double t);
    double from, to;
    double period; /* of the loop in the take, or 0 for a sample that dies away */
    uint32_t variant;
} Recipe;

static const Recipe recipes[] = {
    {"RIFLE1", rifle, 0, 0.6, 0, 0},       {"RIFLE2", rifle, 0, 0.6, 0, 1},       {"RIFLE3", rifle, 0, 0.6, 0, 2},
    {"GUNUP", chaingun, 0, 0.3, 0.5, 0},   {"GUNFIRE", chaingun, 0.3, 0.8, 0.5, 0}, {"GUNDOWN", chaingun, 0.8, 1.3, 0.5, 0},
    {"CANNON", cannon, 0, 1.3, 0, 0},      {"ROCKET", rocket, 0, 1.4, 0, 0},      {"BLAST1", explosion, 0, 2.2, 0, 0},
    {"BLAST2", explosion, 0, 2.6, 0, 2},   {"TANKUP", engine, 0, 1, 1, 0},        {"TANKRUN", engine, 1, 2, 1, 0},
    {"TANKDOWN", engine, 2, 3, 1, 0},      {"KLAXON", klaxon, 0, 0.75, 0, 0},     {"RIVER", river, 2, 4, 2, 0},
    {"GENERATOR", generator, 2, 4, 2, 0},  {"CRICKET", cricket, 0, 0.2, 0, 0},    {"MARCH", march, 4, 8, 4, 0},
    {"WARNING", warning, 0, 1.4, 0, 0},    {"SECURE", secure, 0, 1.25, 0, 0},     {"DUSK", dusk, 4, 8, 4, 0},
};

static int save_sample(const Recipe *recipe, const char *folder) {
    char path[FILENAME_MAX];
    uint32_t from = (uint32_t)lround(recipe->from * RATE), to = (uint32_t)lround(recipe->to * RATE);
    Take take = {.noise_period = recipe->period ? (uint32_t)(recipe->period * RATE) : to, .variant = recipe->variant};
    int16_t *pcm = malloc(to * sizeof *pcm);
    for (; take.frame < to; take.frame++) {
        double t = (double)take.frame / RATE, ending = recipe->period ? 1 : 1 - ramp(t, 0.9 * recipe->to, recipe->to);
        pcm[take.frame] = (int16_t)(29000 * tanh(recipe->sound(&take, t)) * ending);
    }
    snprintf(path, sizeof path, "%s/%s.WAV", folder, recipe->name);
    int saved = save_wav(path, pcm + from, to - from, 1, RATE);
    free(pcm);
    return saved;
}

int synthesise_samples(const char *folder) {
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++)
        if (!save_sample(&recipes[i], folder)) return 0;
    return 1;
}
