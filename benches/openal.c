/* The same work on ts-sound and on OpenAL Soft's loopback device, in turns, so that both meet the same machine. */
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alext.h>
#include <stdio.h>
#include <string.h>

#include "bench.h"

enum { BLOCKS = 50, STARTS = 32, START_BATCHES = 50 };

static const char INI[] = "[General]\nChannels=32\n[SoundList]\n0=LOOP\n1=SHOT\n[Defaults]\nLimit=0\n"
                          "[LOOP]\nSounds=TONE\nControl=LOOP\nFShift=10\n[SHOT]\nSounds=TONE\n";

static ALCdevice *device;
static ALuint buffer, sources[VOICES];

static void open_openal(void) {
    const ALCint attributes[] = {
        ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT,    ALC_FLOAT_SOFT, ALC_FREQUENCY, RATE,
        ALC_HRTF_SOFT,            ALC_FALSE,       ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE,      0};
    device = alcLoopbackOpenDeviceSOFT(NULL);
    require(device && alcMakeContextCurrent(alcCreateContext(device, attributes)), "open OpenAL's loopback device");
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, tone(), 2 * SAMPLE_RATE, SAMPLE_RATE);
    alGenSources(VOICES, sources);
}

static void render_openal(void) {
    static float block[2 * BLOCK];
    alcRenderSamplesSOFT(device, block, BLOCK);
}

static ALint resampler(const char *name) {
    for (ALint index = 0; index < alGetInteger(AL_NUM_RESAMPLERS_SOFT); index++)
        if (strstr(alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, index), name)) return index;
    require(0, "find OpenAL's resampler");
    return 0;
}

/* Nanoseconds for each voice and frame. */
static double mix_openal(ALint resampler) {
    for (int i = 0; i < VOICES; i++) {
        alSourcei(sources[i], AL_BUFFER, (ALint)buffer);
        alSourcei(sources[i], AL_LOOPING, AL_TRUE);
        alSourcei(sources[i], AL_SOURCE_RESAMPLER_SOFT, resampler);
        alSourcef(sources[i], AL_PITCH, 0.9f + 0.2f * i / (VOICES - 1));
        alSourcef(sources[i], AL_GAIN, 0.1f);
    }
    alSourcePlayv(VOICES, sources);
    render_openal();
    const double start = now_ns();
    for (int block = 0; block < BLOCKS; block++) render_openal();
    const double time = now_ns() - start;
    alSourceStopv(VOICES, sources);
    require(alGetError() == AL_NO_ERROR, "mix with OpenAL");
    return time / (VOICES * BLOCKS * BLOCK);
}

static double mix_ours(TsSound *manager) {
    /* Music is outside Channels, which stops at 32. */
    for (int i = 0; i < VOICES; i++) require(play_in_group(manager, 0, TS_GROUP_MUSIC, 0.25f), "start a loop");
    render_block(manager);
    const double start = now_ns();
    for (int block = 0; block < BLOCKS; block++) render_block(manager);
    const double time = now_ns() - start;
    ts_sound_stop_group(manager, TS_GROUP_MUSIC, 0);
    render_block(manager);
    return time / (VOICES * BLOCKS * BLOCK);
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
    open_openal();
    TsSound *manager = manager_with(INI, NULL);
    double ours = 0, linear = 0, cubic = 0, bare = 0, our_start = 0, their_start = 0;
    for (int round = 0; round < ROUNDS; round++) {
        keep_best(&linear, mix_openal(resampler("Linear")));
        keep_best(&ours, mix_ours(manager));
        keep_best(&bare, mix_bare_kernel(BLOCKS));
        keep_best(&cubic, mix_openal(resampler("Cubic")));
        keep_best(&our_start, start_ours(manager));
        keep_best(&their_start, start_openal());
    }
    printf("%-58s %9s %9s %9s\n", alGetString(AL_VERSION), "ts-sound", "OpenAL", "as fast");
    row("mixing, against its linear (ns per voice and frame)", ours, linear);
    row("mixing, against its cubic (ns per voice and frame)", ours, cubic);
    if (bare > 0) row("mixing, against a bare cubic kernel in place of OpenAL", ours, bare);
    row("starting a cached sound (ns)", our_start, their_start);
    puts("");
    ts_sound_destroy(manager);
    ALCcontext *context = alcGetCurrentContext();
    alDeleteSources(VOICES, sources);
    alDeleteBuffers(1, &buffer);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(context);
    alcCloseDevice(device);
}
