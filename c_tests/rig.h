/* A manager with a clock, one of the two outputs, and a recording of it. */
#ifndef RIG_H
#define RIG_H

#include "check.h"
#include "fake_files.h"
#include "recording.h"

#include <stdlib.h>
#include <string.h>

#define STEP_MS 10   /* between ticks */
#define RAMP_MS 5    /* how long a pause takes to fall silent, and to come back */
#define LATENCY_MS 3 /* the most that the library may delay a play */

typedef enum Output { HOST_BUFFERS = 1, MIXER = 2 } Output;

typedef struct Rig {
    Output output;
    TsSoundConfig config; /* for the next rig_open, as is device.api */
    FakeDevice device;
    FakeFiles files; /* a source of every manager; emptied by rig_open */
    TsSound *sound;
    uint32_t now;
    Recording recording;
    char log[4096];
} Rig;

typedef struct Test {
    const char *name;
    void (*run)(Rig *rig);
    int outputs;
} Test;

/* clang-format off */
#define ON_BOTH(test) {#test, test, HOST_BUFFERS | MIXER}
#define ON_BUFFERS(test) {#test, test, HOST_BUFFERS}
#define ON_MIXER(test) {#test, test, MIXER}
#define END_OF_TESTS {NULL, NULL, 0}
/* clang-format on */

void rig_init(Rig *rig, Output output);
/* Closes the rig, and leaves it as rig_init did. */
void rig_reset(Rig *rig);
/* Replaces the manager with a new one that has ticked once, erases the recording, and does rig_load. */
void rig_open(Rig *rig, const char *sections);
/* Loads `sections` as SOUND.INI, with a [SoundList] of all that they define, and adds the samples that they name. */
void rig_load(Rig *rig, const char *sections);
/* Destroys the manager, and checks how the device was treated. */
void rig_close(Rig *rig);

TsSoundId rig_id(Rig *rig, const char *name);
TsPlayParams rig_params(float volume, uint32_t group);
/* Plays at full volume; a refusal fails the test. */
TsPlay rig_play(Rig *rig, const char *name);
TsResult rig_request(Rig *rig, const char *name, TsPlayParams params, TsPlay *play);
TsSoundStats rig_stats(Rig *rig);
/* Streams a file as music; a failure fails the test. */
TsPlay rig_stream(Rig *rig, const char *name, uint32_t flags);

/* Time passes: as it should; with no tick; with no output. */
void rig_run(Rig *rig, uint32_t ms);
void rig_run_without_ticks(Rig *rig, uint32_t ms);
void rig_run_without_output(Rig *rig, uint32_t ms);
/* How long it takes for an order to be heard, at most. */
uint32_t rig_delay_ms(const Rig *rig);

/* The amplitude that a level gives, by the game's curve. */
double amplitude(double level);

#define CHECK_OK(call) CHECK_RESULT(call, TS_OK)
#define CHECK_RESULT(call, result) CHECK_TEXT(ts_sound_result_name(call), ts_sound_result_name(result))
#define CHECK_STATE(rig, play, state) CHECK_EQ(ts_sound_state((rig)->sound, play), state)
#define CHECK_HEARD(rig, transcript) CHECK_TEXT(recording_transcript(&(rig)->recording), transcript)
/* These two first let every glide and short fade end. */
#define CHECK_TONES(rig, tones) (rig_run(rig, 100), CHECK_TEXT(recording_tones(&(rig)->recording), tones))
#define CHECK_GAINS(rig, tone, left, right)                                                                            \
    (rig_run(rig, 100), CHECK_NEAR(recording_gain(&(rig)->recording, TONE_HZ(tone), LEFT), left, 0.003),               \
     CHECK_NEAR(recording_gain(&(rig)->recording, TONE_HZ(tone), RIGHT), right, 0.003))

#endif
