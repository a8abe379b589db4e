/* A strict, simulated DirectSound. Time passes only in fake_play, which also yields what the speakers would give.
 * Whatever a real device would punish, now or on some other machine, is counted as a violation. */
#ifndef FAKE_DSOUND_H
#define FAKE_DSOUND_H

#include "ts_sound.h"

#define FAKE_BUFFER_LOST ((int32_t)0x88780096)
#define FAKE_FAILURE ((int32_t)0x80004005)
#define FAKE_MAX_BUFFERS 256

typedef enum FakeCall {
    FAKE_CREATE,
    FAKE_LOCK,
    FAKE_UNLOCK,
    FAKE_PLAY,
    FAKE_STOP,
    FAKE_GET_POSITION,
    FAKE_SET_POSITION,
    FAKE_GET_STATUS,
    FAKE_SET_VOLUME,
    FAKE_SET_PAN,
    FAKE_RESTORE,
    FAKE_RELEASE, /* last, as the only one that cannot fail */
    FAKE_CALLS
} FakeCall;

extern const char *const fake_call_names[FAKE_CALLS];

typedef enum FakeConduct {
    FAKE_HONEST,
    FAKE_FAILS, /* does nothing, and says so */
    FAKE_LOSES, /* every buffer is lost just before the call */
    FAKE_LIES   /* claims success, but does nothing or answers nonsense */
} FakeConduct;

/* How the calls numbered first..last (from 1) of one callback behave. */
typedef struct FakeFault {
    FakeConduct conduct;
    int call;
    long first, last;
} FakeFault;

FakeConduct fake_conduct(const FakeFault *fault, int call, long number);

typedef struct FakeRegion {
    unsigned char *memory;
    uint32_t offset, bytes;
} FakeRegion;

typedef struct FakeBuffer {
    unsigned char *data; /* null while the slot is free */
    uint32_t bytes, cursor;
    int32_t volume, pan;
    int playing, looping, lost, locked;
    FakeRegion regions[2];
} FakeBuffer;

typedef struct FakeDevice {
    /* For the test to set. */
    TsBufferApi api;
    uint32_t lead_ms; /* of the write cursor over the play cursor */
    int unfocused;    /* restore fails, and new buffers are born lost */
    int racing;       /* time passes on another thread, so nobody can be sure to stay clear of the cursors */
    FakeFault fault;
    void (*enter)(void *user); /* around each callback; may be null */
    void (*leave)(void *user);
    void *user;

    /* For the test to read. */
    long calls[FAKE_CALLS];
    long violations;
    const char *first_violation;
    int misled; /* has hidden the truth from its caller, whose timing can no longer be blamed */
    uint32_t rate;
    FakeBuffer buffers[FAKE_MAX_BUFFERS];
} FakeDevice;

void fake_open(FakeDevice *device, uint32_t rate);
/* Any buffer that is left is a violation. */
void fake_close(FakeDevice *device);
/* Lets `frames` of time pass, and writes the sum of what the buffers played. */
void fake_play(FakeDevice *device, float *stereo, size_t frames);
void fake_lose_buffers(FakeDevice *device);
int fake_buffer_count(const FakeDevice *device);
/* The first buffer that is playing, or null. */
const FakeBuffer *fake_playing_buffer(const FakeDevice *device);

#endif
