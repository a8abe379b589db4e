// ts-sound: a sound manager for Command & Conquer: Tiberian Sun. MIT OR Apache-2.0.
// This file is generated from src/ffi by `make header`.
//
// You ask for a sound by name. The library decides whether it gets a voice and which samples it plays, as the game's
// SOUND.INI says. This is a complete integration for a game that has an audio callback:
//
//     #include "ts_sound.h"
//
//     static TsSound *sound;
//
//     const char *start(const char *game_folder) {
//         if (ts_sound_create(NULL, &sound) < 0 || ts_sound_mount_game(sound, game_folder) < 0)
//             return ts_sound_last_error();
//         return NULL;
//     }
//     void fire(void) { ts_sound_play(sound, ts_sound_find(sound, "GUN18"), 1.0f, 0.0f); }
//     void every_frame(uint32_t now_ms) { ts_sound_tick(sound, now_ms); }
//     void audio_callback(float *stereo, size_t frames) { ts_sound_render(sound, stereo, frames); } // 48000 Hz
//     void quit(void) { ts_sound_destroy(sound); } // after stopping the audio callback
//
// The three "Output" sections show the alternatives to an audio callback. C++ programs can use ts_sound.hpp.
//
// Terms
//   sound      An entry of SOUND.INI: a list of samples, and the rules for playing them.
//   sample     One audio file.
//   play       One request to play a sound, from its start to its end. A TsPlay handle refers to it.
//   voice      What a play needs in order to be heard. Effects share 16 voices, unless Channels= says otherwise.
//   shroud     The darkness over the parts of the map that the player has not explored.
//
// Rules for every function
//   Errors     Any function that returns TsResult can also return TS_ERR_ARGUMENT, TS_ERR_REENTRANT or TS_ERR_INTERNAL.
//              On error, the other functions return 0, TS_STATE_GONE or the *_NONE id of their type. A NULL manager is
//              such an error and does no harm, so a game with no sound device can make the same calls.
//   Pointers   A pointer must not be NULL unless its description allows that, or its size is 0. The library copies what
//              it needs during the call, and keeps none of your pointers except those named `user`.
//   Numbers    Volumes, levels and pans that are out of range are clamped. Times are in milliseconds.
//   Strings    Strings are UTF-8. The name of a sound, sample, theme or line may also be passed in the code page of its
//              INI file. A function that takes `buffer` and `capacity` works like snprintf: it writes as much as fits,
//              with a terminating zero, and returns the full length in bytes. On error it writes an empty string and
//              returns 0. `buffer` may be NULL if `capacity` is 0.
//   Structs    Zero a struct and set its struct_size to its sizeof before you pass it, even if the function only writes
//              to it. This lets later releases add fields without breaking your program.
//   Threads    You can call any function from any thread. Calls on one manager take a lock, so a call may wait while
//              another reads a file. The exceptions have a note that starts with "Threads:". The library starts no
//              thread unless you ask for a worker or a device.
//   Callbacks  Declare them TS_CALL. They run on the thread that called the library, or on the worker's thread. They
//              must not throw or longjmp. They must not call their own manager, except for ts_sound_set_paused and
//              ts_sound_destroy: any other call fails with TS_ERR_REENTRANT.

#ifndef TS_SOUND_H
#define TS_SOUND_H

#include <stddef.h>
#include <stdint.h>

// The calling convention is explicit, because code that is injected into the game often uses fastcall by default.
#if defined(_WIN32) && !defined(_WIN64)
#define TS_CALL __cdecl
#else
#define TS_CALL
#endif

#ifdef __cplusplus
extern "C" {
#endif
