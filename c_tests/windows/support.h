/* What the Windows tests share: checks, samples whose level names them, and a clock that DirectSound drives. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdio.h>
#include <stdlib.h>

#include "counter.h"
#include "ts_sound_dsound.h"

#define REQUIRE(condition)                                                                                             \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))

enum { RATE = 48000, GAME_RATE = 22050, FRAME_BYTES = 4 };

/* Amplitude is the level to the power of 5/3. */
#define HALF_LEVEL 0.31498

typedef struct Wav {
    char header[44];
    int16_t frames[COUNTER_PERIOD];
} Wav;

/* A mono file that holds one level: 0.45 s at the game's rate. */
static inline Wav *steady_wav(uint32_t rate, int16_t level) {
    static Wav wav;
    const uint32_t riff_bytes = sizeof wav - 8, rates[] = {rate, 2 * rate}, data_bytes = sizeof wav.frames;
    memcpy(wav.header, "RIFF....WAVEfmt \x10\0\0\0\1\0\1\0........\2\0\x10\0data", 40);
    memcpy(wav.header + 4, &riff_bytes, 4);
    memcpy(wav.header + 24, rates, 8);
    memcpy(wav.header + 40, &data_bytes, 4);
    for (int i = 0; i < COUNTER_PERIOD; i++) wav.frames[i] = level;
    return &wav;
}

static inline void write_file(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0);
}

/* Tells check_recording the next level. */
static inline void expect(double left, double right) {
    printf("level %.0f %.0f\n", left, right);
}

static inline IDirectSound *open_device(void) {
    IDirectSound *device = NULL;
    REQUIRE(SUCCEEDED(DirectSoundCreate(NULL, &device, NULL)));
    REQUIRE(SUCCEEDED(IDirectSound_SetCooperativeLevel(device, GetDesktopWindow(), DSSCL_PRIORITY)));
    return device;
}

/* What the clock plays on the right. It is never 0, so a recording shows how many of its frames arrived. */
typedef enum Pilot { FAINT, COUNTING } Pilot;

/* Starts a buffer that ts-sound has no part in. Its cursor stands still while a busy machine starves the mixer. */
static inline IDirectSoundBuffer *start_clock(IDirectSound *device, Pilot pilot) {
    enum { FRAMES = 60 * RATE };
    WAVEFORMATEX wave = {WAVE_FORMAT_PCM, 2, RATE, RATE * FRAME_BYTES, FRAME_BYTES, 16, 0};
    DWORD flags = DSBCAPS_GLOBALFOCUS | DSBCAPS_GETCURRENTPOSITION2 | DSBCAPS_CTRLVOLUME;
    DSBUFFERDESC description = {sizeof description, flags, FRAMES * FRAME_BYTES, 0, &wave, {0, 0, 0, {0}}};
    IDirectSoundBuffer *clock;
    void *memory;
    DWORD bytes;
    REQUIRE(SUCCEEDED(IDirectSound_CreateSoundBuffer(device, &description, &clock, NULL)));
    REQUIRE(SUCCEEDED(IDirectSoundBuffer_Lock(clock, 0, 0, &memory, &bytes, NULL, NULL, DSBLOCK_ENTIREBUFFER)));
    memset(memory, 0, bytes);
    for (long i = 0; i < FRAMES; i++) ((int16_t *)memory)[2 * i + 1] = pilot == COUNTING ? counter_at(i) : 1;
    REQUIRE(SUCCEEDED(IDirectSoundBuffer_Unlock(clock, memory, bytes, NULL, 0)));
    REQUIRE(SUCCEEDED(IDirectSoundBuffer_Play(clock, 0, 0, DSBPLAY_LOOPING)));
    return clock;
}

static inline uint32_t clock_ms(IDirectSoundBuffer *clock) {
    DWORD cursor;
    REQUIRE(SUCCEEDED(IDirectSoundBuffer_GetCurrentPosition(clock, &cursor, NULL)));
    return cursor / (RATE / 1000 * FRAME_BYTES);
}

static inline void idle(IDirectSoundBuffer *clock, uint32_t ms) {
    for (uint32_t start = clock_ms(clock); clock_ms(clock) - start < ms;) Sleep(5);
}

/* Tells check_recording how much of the pilot was played, and lets it reach the recorder. Call it in silence. */
static inline void end_take(IDirectSoundBuffer *clock) {
    printf("pilot %u\n", clock_ms(clock) * (RATE / 1000));
    REQUIRE(SUCCEEDED(IDirectSoundBuffer_SetVolume(clock, DSBVOLUME_MIN)));
    idle(clock, 300);
    IDirectSoundBuffer_Release(clock);
}

#endif
