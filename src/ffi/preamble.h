/* ts-sound: the sound manager for Command & Conquer: Tiberian Sun. MIT OR Apache-2.0.
 * Generated from src/ffi by `make header`.
 *
 *     #include "ts_sound.h"
 *
 *     static TsSound *sound;
 *
 *     const char *start(const char *game_folder) {
 *         if (ts_sound_create(NULL, &sound) < 0 || ts_sound_mount_game(sound, game_folder) < 0)
 *             return ts_sound_last_error();
 *         return NULL;
 *     }
 *     void fire(void) { ts_sound_play(sound, ts_sound_find(sound, "GUN18"), 1.0f, 0.0f); }
 *     void every_frame(uint32_t now_ms) { ts_sound_tick(sound, now_ms); }
 *     void audio_callback(float *stereo, size_t frames) { ts_sound_render(sound, stereo, frames); }
 *     void quit(void) { ts_sound_destroy(sound); }
 *
 * To play in DirectSound buffers instead, set `buffers` in a TsSoundConfig, and leave out the audio callback.
 *
 * Results   Beside those that it names, a function can return TS_ERR_ARGUMENT, TS_ERR_REENTRANT and TS_ERR_INTERNAL.
 *           One that returns an id, a handle, a count or a state answers an error with none, 0 or gone.
 * Pointers  None may be null unless it says so, or is to 0 bytes of data. The library copies what it needs, and keeps only
 *           `user` pointers. Text is UTF-8. Volumes, levels and pans out of range are clamped.
 * Structs   Zero one, set struct_size to its sizeof, and fill in what you need. Do so for an `out` struct too. Fields
 *           are only ever added at the end, so old hosts and new libraries mix.
 * Threads   "Any thread" means that calls on one manager take turns, so one may wait while another reads a file.
 *           ts_sound_refill and ts_sound_render do not. The library has no global state, and no thread unless you start a
 *           worker or open a device.
 * Callbacks run on the thread that made the call, or on the worker's. They must return normally, with no exception or
 *           longjmp, and may not call their manager, except for ts_sound_set_paused. Declare them TS_CALL.
 */

#ifndef TS_SOUND_H
#define TS_SOUND_H

#include <stddef.h>
#include <stdint.h>

/* Injectors are built with fastcall as their default, so the convention is spelt out. */
#if defined(_WIN32) && !defined(_WIN64)
#define TS_CALL __cdecl
#else
#define TS_CALL
#endif
