/* The manager, the sound card that it plays on, and a recording of what that card played. */
#ifndef STAGE_H
#define STAGE_H

#include "ts_sound.h"

#define FRAME_MS 20

extern TsSound *sound;
extern uint32_t now_ms;

/* Plays on simulated DirectSound buffers, or on the built-in mixer. Returns the number of diagnostics in the game's INI. */
int stage_open(const char *game_folder, int use_mixer);
/* Lets one frame of the game pass. */
void stage_frame(void);
void stage_close(const char *wav_path);

/* Ends the program on an error. A refusal is not one. */
TsResult must(TsResult result);
/* Prints a line under the time. */
void say(const char *text);

#endif
