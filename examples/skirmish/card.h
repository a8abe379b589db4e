/* A simulated sound card with buffers like DirectSound's. A real game would use ts_sound_dsound.h instead. */
#ifndef CARD_H
#define CARD_H

#include "ts_sound.h"

extern const TsBufferApi card_buffers;

/* Plays the next `frames` of every buffer, and writes their sum. */
void card_play(float *stereo, size_t frames);

#endif
