/* How clean the mix is, beside OpenAL Soft at its best: its 23rd-order sinc, with its limiter. */
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alext.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

enum { MAX_CUES = 256, BATTLE_SECONDS = 20, NEAR_HZ = 8 };

/* Mono audio at SAMPLE_RATE. */
typedef struct Clip {
    int16_t *pcm;
    size_t frames;
} Clip;

/* A clip that starts at a block of 10 ms, with a pitch shift in percent. */
typedef struct Cue {
    Clip clip;
    int block, shift;
} Cue;

typedef struct Scene {
    int rate, seconds, count;
    Cue cues[MAX_CUES];
} Scene;

/* Renders a scene with every cue at `gain`. The caller frees the stereo frames. */
typedef float *Renderer(const Scene *scene, float gain);

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require(memory != NULL, "allocate");
    return memory;
}

static float *render_ours(const Scene *scene, float gain) {
    TsSound *manager = manager_at(scene->rate, NULL);
    char *ini, name[16];
    size_t size;
    FILE *file = open_memstream(&ini, &size);
    for (int i = 0; i < scene->count; i++) {
        const Cue *cue = &scene->cues[i];
        snprintf(name, sizeof name, "C%d", i);
        add_pcm(manager, name, cue->clip.pcm, cue->clip.frames);
        fprintf(file, "[SoundList]\n%d=%s\n[%s]\nFShift=%d %d\n", i, name, name, cue->shift, cue->shift);
    }
    fclose(file);
    load(manager, ini, size);
    free(ini);

    const size_t block_frames = (size_t)scene->rate / 100;
    float *out = allocate((size_t)scene->rate * (size_t)scene->seconds, 2 * sizeof *out);
    for (int block = 0, next = 0; block < 100 * scene->seconds; block++) {
        /* Music is never refused a voice. The game's volume curve raises a volume to the power of 5/3. */
        for (; next < scene->count && scene->cues[next].block == block; next++)
            require(play_in_group(manager, next, TS_GROUP_MUSIC, powf(gain, 0.6f)), "start a cue");
        ts_sound_render(manager, out + 2 * (size_t)block * block_frames, block_frames);
        ts_sound_tick(manager, 10 * (uint32_t)block);
    }
    ts_sound_destroy(manager);
    return out;
}

static float *render_openal(const Scene *scene, float gain) {
    ALCdevice *device = open_openal(scene->rate, ALC_TRUE);
    ALuint buffers[MAX_CUES], sources[MAX_CUES];
    alGenBuffers(scene->count, buffers);
    alGenSources(scene->count, sources);
    for (int i = 0; i < scene->count; i++) {
        /* Stereo that goes straight to the two sides is as loud as our mono. OpenAL's panned mono is quieter. */
        const Clip clip = scene->cues[i].clip;
        int16_t *stereo = allocate(clip.frames, 2 * sizeof *stereo);
        for (size_t at = 0; at < 2 * clip.frames; at++) stereo[at] = clip.pcm[at / 2];
        alBufferData(buffers[i], AL_FORMAT_STEREO16, stereo, (ALsizei)(4 * clip.frames), SAMPLE_RATE);
        free(stereo);
        alSourcei(sources[i], AL_BUFFER, (ALint)buffers[i]);
        alSourcei(sources[i], AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
        alSourcei(sources[i], AL_SOURCE_RESAMPLER_SOFT, openal_resampler("23rd"));
        alSourcef(sources[i], AL_PITCH, 1 + (float)scene->cues[i].shift / 100);
        alSourcef(sources[i], AL_GAIN, gain);
    }

    const int block_frames = scene->rate / 100;
    float *out = allocate((size_t)scene->rate * (size_t)scene->seconds, 2 * sizeof *out);
    for (int block = 0, next = 0; block < 100 * scene->seconds; block++) {
        for (; next < scene->count && scene->cues[next].block == block; next++) alSourcePlay(sources[next]);
        alcRenderSamplesSOFT(device, out + 2 * block * block_frames, block_frames);
    }
    alDeleteSources(scene->count, sources);
    alDeleteBuffers(scene->count, buffers);
    require(alGetError() == AL_NO_ERROR, "render with OpenAL");
    close_openal(device);
    return out;
}

static double db(double power) { return 10 * log10(power); }

/* Five seconds of a tone at half of full scale. */
static Clip half_scale_tone(double hz) {
    const Clip clip = {allocate(5 * SAMPLE_RATE, sizeof *clip.pcm), 5 * SAMPLE_RATE};
    for (size_t i = 0; i < clip.frames; i++) clip.pcm[i] = (int16_t)lrint(16384 * sin(2 * M_PI * hz * i / SAMPLE_RATE));
    return clip;
}

/* The power within NEAR_HZ of some tones, and of all else. A tone at half of full scale has a power of 1. */
typedef struct Powers {
    double tones, rest;
} Powers;

/* Looks at the left side of a scene's second second. */
static Powers split_power(Renderer *render, const Scene *scene, const double *tones) {
    const int frames = scene->rate;
    float *stereo = render(scene, 1);
    double *wave = allocate((size_t)frames, sizeof *wave), all = 0, near = 0, unit = 0;
    for (int i = 0; i < frames; i++) {
        const double window = pow(sin(M_PI * i / frames), 4);
        wave[i] = window * stereo[2 * (frames + i)];
        all += wave[i] * wave[i];
        unit += window * window / 8;
    }
    for (int tone = 0; tone < scene->count; tone++) {
        for (int offset = -NEAR_HZ; offset <= NEAR_HZ; offset++) {
            const double radians = 2 * M_PI * (round(tones[tone]) + offset) / frames;
            double real = 0, imaginary = 0;
            for (int i = 0; i < frames; i++) {
                real += wave[i] * cos(radians * i);
                imaginary += wave[i] * sin(radians * i);
            }
            near += 2 * (real * real + imaginary * imaginary) / frames;
        }
    }
    free(wave);
    free(stereo);
    return (Powers){near / unit, (all - near) / unit};
}

typedef struct Images {
    double down, loss;
} Images;

/* The worst of several tones, pitches and output rates. */
static Images images(Renderer *render) {
    static const int tones[] = {1000, 4000, 7000, 8000}, shifts[] = {-50, -10, 0, 7, 30, 100}, rates[] = {44100, 48000};
    Images worst = {INFINITY, 0};
    for (size_t tone = 0; tone < COUNT(tones); tone++) {
        const Clip clip = half_scale_tone(tones[tone]);
        for (size_t shift = 0; shift < COUNT(shifts); shift++) {
            for (size_t rate = 0; rate < COUNT(rates); rate++) {
                const Scene scene = {rates[rate], 2, 1, {{clip, 0, shifts[shift]}}};
                const double hz = tones[tone] * (1 + shifts[shift] / 100.0);
                const Powers powers = split_power(render, &scene, &hz);
                worst.down = fmin(worst.down, db(powers.tones / powers.rest));
                worst.loss = fmax(worst.loss, -db(powers.tones));
            }
        }
        free(clip.pcm);
    }
    return worst;
}

static double eight_tones(Renderer *render) {
    static const double tones[] = {211, 307, 443, 601, 787, 1009, 1277, 1543};
    Scene scene = {.rate = RATE, .seconds = 2, .count = COUNT(tones)};
    for (int i = 0; i < scene.count; i++) scene.cues[i].clip = half_scale_tone(tones[i]);
    const Powers powers = split_power(render, &scene, tones);
    for (int i = 0; i < scene.count; i++) free(scene.cues[i].clip.pcm);
    return db(powers.tones / powers.rest);
}

/* Decodes a bag's sample by playing it at its own rate, so quietly that the limiter leaves it alone. */
static Clip decode(TsSound *manager, const char *name) {
    enum { MOST = 10 * SAMPLE_RATE };
    static float stereo[2 * MOST];
    char ini[64];
    load(manager, ini, (size_t)snprintf(ini, sizeof ini, "[SoundList]\n0=S\n[S]\nSounds=%.16s\n", name));
    require(play_in_group(manager, 0, TS_GROUP_MUSIC, 0.125f), "play a sample of the bag");
    ts_sound_render(manager, stereo, MOST);
    Clip clip = {allocate(MOST, sizeof *clip.pcm), 0};
    for (size_t i = 0; i < MOST; i++) {
        clip.pcm[i] = (int16_t)lrintf(stereo[2 * i] * 32 * 32768);
        if (clip.pcm[i]) clip.frames = i + 1;
    }
    return clip;
}

/* Twelve of a mod's samples start each second, at random, all at full volume. */
static Scene battle_scene(const char *data) {
    enum { HEADER = 12, ENTRY = 36, SAMPLES = 86 };
    static char path[4096], index[HEADER + SAMPLES * ENTRY];
    snprintf(path, sizeof path, "%s/bag/audio01.idx", data);
    FILE *file = fopen(path, "rb");
    require(file && fread(index, sizeof index, 1, file) == 1, path);
    fclose(file);
    TsSound *manager = manager_at(SAMPLE_RATE, NULL);
    snprintf(path, sizeof path, "%s/bag/audio01.bag", data);
    require(ts_sound_add_archive(manager, path) == TS_OK, path);

    Scene scene = {.rate = RATE, .seconds = BATTLE_SECONDS, .count = 12 * BATTLE_SECONDS};
    srand(1);
    for (int i = 0; i < scene.count; i++)
        scene.cues[i] = (Cue){decode(manager, index + HEADER + rand() % SAMPLES * ENTRY), i * 100 / 12, 0};
    ts_sound_destroy(manager);
    return scene;
}

typedef struct Battle {
    double clean, level;
} Battle;

/* The distortion is what is left of the mix after taking away an unlimited mix, scaled to fit each 10 ms. */
static Battle battle(Renderer *render, const Scene *scene) {
    float *loud = render(scene, 1), *quiet = render(scene, 1 / 32.0f);
    double power = 0, distortion = 0;
    for (int start = 0; start < BATTLE_SECONDS * RATE; start += BLOCK) {
        double loud_power = 0, quiet_power = 1e-30, product = 0;
        for (int i = 2 * start; i < 2 * (start + BLOCK); i += 2) {
            loud_power += (double)loud[i] * loud[i];
            quiet_power += (double)quiet[i] * quiet[i];
            product += (double)loud[i] * quiet[i];
        }
        power += loud_power;
        distortion += loud_power - product * product / quiet_power;
    }
    free(loud);
    free(quiet);
    return (Battle){db(power / distortion), db(power / (BATTLE_SECONDS * RATE))};
}

static void row(const char *what, double ours, double theirs) { printf("%-58s %9.2f %9.2f\n", what, ours, theirs); }

void measure_fidelity(void) {
    printf("%-58s %9s %9s\n", "decibels", "ts-sound", "OpenAL");
    const Images ours = images(render_ours), theirs = images(render_openal);
    row("a tone up to 8 kHz over its images, at the worst pitch", ours.down, theirs.down);
    row("  the most that a tone loses", ours.loss, theirs.loss);
    row("eight tones at half scale, over the distortion", eight_tones(render_ours), eight_tones(render_openal));
    const char *data = getenv("TS_SOUND_TEST_DATA");
    if (data) {
        const Scene scene = battle_scene(data);
        const Battle our_battle = battle(render_ours, &scene), their_battle = battle(render_openal, &scene);
        row("a battle of real samples, over the distortion", our_battle.clean, their_battle.clean);
        row("  its RMS level, from full scale", our_battle.level, their_battle.level);
        for (int i = 0; i < scene.count; i++) free(scene.cues[i].clip.pcm);
    } else {
        puts("skipped the battle: TS_SOUND_TEST_DATA is not set");
    }
    puts("");
}
