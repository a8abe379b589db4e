/* The same work on ts-sound and on OpenAL Soft's loopback device, in turns, so that both meet the same machine. */
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alext.h>
#include <stdio.h>
#include <string.h>

#include "bench.h"

/* Mixing is timed in short parts, so that each finds a moment when the machine is quiet. */
enum { PARTS = 10, PART_BLOCKS = 5, MIX_ROUNDS = 101, STARTS = 32, START_BATCHES = 50 };

static const char INI[] = "[General]\nChannels=32\n[SoundList]\n0=LOOP\n1=SHOT\n[Defaults]\nLimit=0\n"
                          "[LOOP]\nSounds=TONE\nControl=LOOP\nFShift=10\n[SHOT]\nSounds=TONE\n";

static ALCdevice *device;
static ALuint buffer, sources[VOICES];

ALCdevice *open_openal(int rate, ALCint limiter) {
    const ALCint attributes[] = {
        ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT,    ALC_FLOAT_SOFT, ALC_FREQUENCY, rate,
        ALC_HRTF_SOFT,            ALC_FALSE,       ALC_OUTPUT_LIMITER_SOFT, limiter,        0};
    ALCdevice *loopback = alcLoopbackOpenDeviceSOFT(NULL);
    require(loopback && alcMakeContextCurrent(alcCreateContext(loopback, attributes)), "open OpenAL's loopback device");
    return loopback;
}

void close_openal(ALCdevice *loopback) {
    ALCcontext *context = alcGetCurrentContext();
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(loopback);
}

static void render_openal(void) {
    static float block[2 * BLOCK];
    alcRenderSamplesSOFT(device, block, BLOCK);
}

ALint openal_resampler(const char *name) {
    for (ALint index = 0; index < alGetInteger(AL_NUM_RESAMPLERS_SOFT); index++)
        if (strstr(alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, index), name)) return index;
    require(0, "find OpenAL's resampler");
    return 0;
}

/* Nanoseconds for each voice and frame, from the best time of each part. */
static double per_frame(const double best[PARTS]) {
    double time = 0;
    for (int part = 0; part < PARTS; part++) time += best[part];
    return time / (VOICES * PARTS * PART_BLOCKS * BLOCK);
}

static void mix_openal(ALint resampler, double best[PARTS]) {
    for (int i = 0; i < VOICES; i++) {
        alSourcei(sources[i], AL_BUFFER, (ALint)buffer);
        alSourcei(sources[i], AL_LOOPING, AL_TRUE);
        alSourcei(sources[i], AL_SOURCE_RESAMPLER_SOFT, resampler);
        alSourcef(sources[i], AL_PITCH, 0.9f + 0.2f * i / (VOICES - 1));
        alSourcef(sources[i], AL_GAIN, 0.1f);
    }
    alSourcePlayv(VOICES, sources);
    render_openal();
    for (int part = 0; part < PARTS; part++) {
        const double start = now_ns();
        for (int block = 0; block < PART_BLOCKS; block++) render_openal();
        keep_best(&best[part], now_ns() - start);
    }
    alSourceStopv(VOICES, sources);
    require(alGetError() == AL_NO_ERROR, "mix with OpenAL");
}

static void mix_ours(TsSound *manager, double best[PARTS]) {
    /* Music is outside Channels, which stops at 32. */
    for (int i = 0; i < VOICES; i++) require(play_in_group(manager, 0, TS_GROUP_MUSIC, 0.25f), "start a loop");
    render_block(manager);
    for (int part = 0; part < PARTS; part++) {
        const double start = now_ns();
        for (int block = 0; block < PART_BLOCKS; block++) render_block(manager);
        keep_best(&best[part], now_ns() - start);
    }
    ts_sound_stop_group(manager, TS_GROUP_MUSIC, 0);
    render_block(manager);
}

/* Nanoseconds for each start of a source that exists already: its buffer, its gain, and play. */
static double start_openal(void) {
    double time = 0;
    for (int batch = 0; batch < START_BATCHES; batch++) {
        const double start = now_ns();
        for (int i = 0; i < STARTS; i++) {
            alSourcei(sources[i], AL_BUFFER, (ALint)buffer);
            alSourcef(sources[i], AL_GAIN, 0.5f);
            alSourcePlay(sources[i]);
        }
        time += now_ns() - start;
        alSourceStopv(STARTS, sources);
        render_openal();
    }
    require(alGetError() == AL_NO_ERROR, "start OpenAL's sources");
    return time / (STARTS * START_BATCHES);
}

static double start_ours(TsSound *manager) {
    double time = 0;
    for (int batch = 0; batch < START_BATCHES; batch++) {
        int started = 0;
        const double start = now_ns();
        for (int i = 0; i < STARTS; i++) started += ts_sound_play(manager, 1, 0.5f, 0.0f) != 0;
        time += now_ns() - start;
        require(started == STARTS, "start the shots");
        ts_sound_stop_group(manager, TS_GROUP_EFFECTS, 0);
        render_block(manager);
        ts_sound_tick(manager, 0);
    }
    return time / (STARTS * START_BATCHES);
}

static void row(const char *what, double ours, double theirs) {
    printf("%-58s %9.2f %9.2f %8.2fx\n", what, ours, theirs, theirs / ours);
}

void compare_with_openal(void) {
    device = open_openal(RATE, ALC_FALSE);
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, tone(), 2 * SAMPLE_RATE, SAMPLE_RATE);
    alGenSources(VOICES, sources);
    TsSound *manager = manager_with(INI, NULL);
    double ours[PARTS] = {0}, linear[PARTS] = {0}, sinc[PARTS] = {0}, our_start = 0, their_start = 0;
    for (int round = 0; round < MIX_ROUNDS; round++) {
        mix_openal(openal_resampler("Linear"), linear);
        mix_ours(manager, ours);
        mix_openal(openal_resampler("23rd"), sinc);
        keep_best(&our_start, start_ours(manager));
        keep_best(&their_start, start_openal());
    }
    printf("%-58s %9s %9s %9s\n", alGetString(AL_VERSION), "ts-sound", "OpenAL", "as fast");
    row("mixing, against its linear (ns per voice and frame)", per_frame(ours), per_frame(linear));
    row("mixing, against its 23rd-order sinc", per_frame(ours), per_frame(sinc));
    row("starting a cached sound (ns)", our_start, their_start);
    puts("");
    ts_sound_destroy(manager);
    alDeleteSources(VOICES, sources);
    alDeleteBuffers(1, &buffer);
    close_openal(device);
}
