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

// =====================================================================================================================
// Results and errors
// =====================================================================================================================

// What most functions return. TS_OK is success. A positive value is a normal outcome in which nothing was played or
// changed: in a battle, many sounds are refused. A negative value is an error.
typedef int32_t TsResult;

// Success.
#define TS_OK 0
// The play has ended, or the emitter or source does not exist.
#define TS_STALE 1
// There is nothing to report.
#define TS_EMPTY 2
// As many copies of the sound are playing as its Limit= allows, and the new copy is no louder than the quietest.
#define TS_REFUSED_LIMIT 3
// Every voice is in use, and the sound's Priority= is too low to take one.
#define TS_REFUSED_PRIORITY 4
// Nothing would be heard: the volume is 0, or the sound is out of range or hidden by the shroud.
#define TS_REFUSED_INAUDIBLE 5
// None of the sound's samples could be loaded, or the id is TS_SOUND_NONE.
#define TS_REFUSED_NO_SAMPLE 6
// The manager already has 1024 plays, which is the most that it allows.
#define TS_REFUSED_FULL 7
// The speech line is already playing or queued.
#define TS_REFUSED_DUPLICATE 8
// Another theme, or TS_THEME_QUIET, is already queued.
#define TS_REFUSED_PENDING 9
// The speech line is not listed in EVA.INI, or the theme is TS_THEME_NONE.
#define TS_REFUSED_UNLISTED 10
// An argument is invalid: a NULL pointer, an unknown id, group or flag, NaN, infinity, or a bad struct_size.
#define TS_ERR_ARGUMENT -1
// A file or a saved game is damaged, or is not in a supported format.
#define TS_ERR_FORMAT -2
// A size limit was exceeded.
#define TS_ERR_TOO_LARGE -3
// A file is missing or cannot be read.
#define TS_ERR_IO -4
// A sound buffer or a thread could not be created, or this build cannot open a sound device.
#define TS_ERR_HOST -5
// A callback called a function on its own manager.
#define TS_ERR_REENTRANT -6
// The library has hit a bug. Every later call on this manager returns this too. You can still destroy the manager.
#define TS_ERR_INTERNAL -7

// Returns the name of a result, such as "TS_REFUSED_LIMIT", or "unknown". The string is static.
const char *TS_CALL ts_sound_result_name(TsResult result);

// Returns a sentence that explains the most recent error or refusal on the calling thread, from any manager. It is
// never NULL. A call that succeeds does not clear it, and the next failure on this thread overwrites it.
const char *TS_CALL ts_sound_last_error(void);

// The version of the binary interface. It changes only when programs built with an older header must be rebuilt.
#define TS_ABI_VERSION 2

// Returns the TS_ABI_VERSION of the library that is loaded. If you load the library at run time, check that the two
// are equal before you call anything else.
uint32_t TS_CALL ts_sound_abi_version(void);

// =====================================================================================================================
// Creating and running a manager
// =====================================================================================================================

// A sound manager. You can create several, and they are independent of each other.
typedef struct TsSound TsSound;

// The levels that the log callback receives.

#define TS_LOG_ERROR 1
#define TS_LOG_WARNING 2
#define TS_LOG_NOTE 3

// The settings of a new manager. Leave a field at zero to get its default.
typedef struct TsSoundConfig {
    uint32_t struct_size;
    // The output rate in Hz, from 8000 to 192000. The default is 48000.
    uint32_t sample_rate;
    // The seed for random choices. The same seed and the same calls give the same choices. By default each manager
    // picks a new seed, which a trace records.
    uint32_t seed;
    // The memory budget for all samples. The default is 64 MiB. Samples that are playing, or that came from
    // ts_sound_add_sample, are never dropped, so they can exceed it.
    uint32_t cache_bytes;
    // Callbacks for your own sound buffers. By default the manager uses its built-in mixer: see ts_sound_render.
    const struct TsBufferApi *buffers;
    // Passed to `log` and `is_revealed`.
    void *user;
    // Receives INI diagnostics and warnings, one message per call, with a TS_LOG_* level. By default messages go to
    // standard error and, on Windows, also to OutputDebugString.
    void (TS_CALL *log)(void *user, int32_t level, const char *message);
    // Return nonzero if the player has uncovered this map cell. It is called for sounds whose Type= depends on the
    // shroud. By default every cell is revealed.
    int32_t (TS_CALL *is_revealed)(void *user, uint32_t cell);
    // The length of each of your sound buffers, from 600 to 2500 ms. A loop plays correctly through a stall of the
    // game that is shorter than this. The default is 1000.
    uint32_t buffer_ms;
    // The number of voices: see ts_sound_set_channels. The default is Channels= in SOUND.INI.
    uint32_t channels;
} TsSoundConfig;

// Creates a manager. It has no sounds until you call ts_sound_mount_game, ts_sound_load_ini or ts_sound_define.
//
//   config  the settings, or NULL for the defaults
//   out     receives the manager, or NULL on failure
//
// Returns TS_OK, or TS_ERR_ARGUMENT if a setting is out of range or a required callback is missing.
TsResult TS_CALL ts_sound_create(const TsSoundConfig *config, TsSound **out);

// Stops all sound, releases every buffer, closes every file and frees the manager. Passing NULL does nothing.
//
// You may call this from a callback. The manager is then freed just before the call that made the callback returns, so
// keep your callbacks usable until then. From a callback on the thread of ts_sound_start_worker, it is freed in the
// background.
//
// Threads: no other thread may be using this manager. Stop your audio and timer threads first.
void TS_CALL ts_sound_destroy(TsSound *manager);

// Updates the manager. Call it once per frame, even if you render offline. It frees the voices of sounds that have
// ended, starts sounds that were waiting, advances speech and music, decodes streams and long samples, and refills
// your sound buffers.
//
//   now_ms  any millisecond clock, such as timeGetTime(). It may start at any value and wrap around. One tick advances
//           timers by at most 250 ms, so a loading screen does not make queued sounds expire.
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_tick(TsSound *manager, uint32_t now_ms);

// Pauses or resumes everything, as when the game loses the focus. Sounds resume from where they stopped, and sounds
// played during the pause start on resume. For a menu that has sounds of its own, use ts_sound_set_group_paused.
//
// You may call this from a callback. It then takes effect when the call that made the callback returns.
//
//   paused  nonzero to pause, 0 to resume
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_set_paused(TsSound *manager, int32_t paused);

// =====================================================================================================================
// Game files
//
// A source is a folder, an archive or a set of file callbacks in which the manager looks for files. Folders and
// callbacks are searched before archives, and otherwise in the order in which they were added. File names match in any
// letter case. A sample's name is tried with .WAV, .OGG, .FLAC, .MP3 and .AUD, in that order.
// =====================================================================================================================

// Loads a game or a mod in one call. It adds the game's folders and archives as sources, in the order in which the
// game searches them. Then it loads SOUND.INI and SOUND01.INI, of which one is enough, and replaces the themes and
// speech lines with those of THEME.INI, THEME01.INI and EVA.INI, which are optional.
//
// Existing sources stay and are searched first. To switch games, call ts_sound_clear_sources before this.
//
//   utf8_path  the folder that the game is installed in
//
// Returns TS_OK, TS_ERR_IO if the folder or its sound list is missing, or TS_ERR_TOO_LARGE. On error nothing changes.
TsResult TS_CALL ts_sound_mount_game(TsSound *manager, const char *utf8_path);

// Adds a folder as a source. Its subfolders are not searched.
//
// Returns TS_OK, or TS_ERR_IO if the folder cannot be read.
TsResult TS_CALL ts_sound_add_directory(TsSound *manager, const char *utf8_path);

// Adds a MIX archive as a source.
//
//   name_or_path  a path on disk, or the name of a file in an existing source, which may be another archive
//
// Returns TS_OK, TS_ERR_IO, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if archives are nested more than 8 deep.
TsResult TS_CALL ts_sound_add_archive(TsSound *manager, const char *name_or_path);

// Removes a source, and any archive that was opened from it. Streams that read from them stop, and all their files are
// closed before this returns.
//
//   name_or_path  the name or path that the source was added with, or an archive's file name
//
// Returns TS_OK, or TS_STALE if there is no such source.
TsResult TS_CALL ts_sound_remove_source(TsSound *manager, const char *name_or_path);

// Removes every source. Samples from ts_sound_add_sample stay. Returns TS_OK.
TsResult TS_CALL ts_sound_clear_sources(TsSound *manager);

// Adds a sample from an audio file in memory, and decodes it now. It takes precedence over files of the same name.
//
//   name        the name that Sounds= uses for it, with no extension
//   file, size  the whole file, header included. You may free it after the call.
//
// Returns TS_OK, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if it decodes to more than 8 MiB.
TsResult TS_CALL ts_sound_add_sample(TsSound *manager, const char *name, const void *file, size_t size);

// =====================================================================================================================
// Reading through your own file system
// =====================================================================================================================

// Callbacks through which the manager reads your files. All four are required. They return 0 on success and a negative
// value on failure. One file may be open several times, and each `file` needs its own read position.
//
// Threads: without a worker, one thread at a time calls these. With a worker, two threads may call them at once, for
// different open files. ts_sound_refill and ts_sound_render never call them.
typedef struct TsFileApi {
    uint32_t struct_size;
    // Passed to each callback.
    void *user;
    // Open the file `name`, which has no folder, ignoring letter case. Store your handle in `file` and the length in
    // bytes in `size`. Return TS_EMPTY if there is no such file.
    int32_t (TS_CALL *open)(void *user, const char *name, void **file, uint64_t *size);
    // Read up to `bytes` bytes, and store the count in `bytes_read`. A count of 0 means the end of the file.
    int32_t (TS_CALL *read)(void *user, void *file, void *buffer, uint32_t bytes, uint32_t *bytes_read);
    // Move the read position to `offset` bytes from the start of the file.
    int32_t (TS_CALL *seek)(void *user, void *file, uint64_t offset);
    // Close the file.
    void (TS_CALL *close)(void *user, void *file);
} TsFileApi;

// Adds your file callbacks as a source. Call it again with the same name if your files change: that replaces the
// source and drops its samples from the cache. Streams that are already open keep their files.
//
//   name  what messages and ts_sound_remove_source call this source
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_add_files(TsSound *manager, const char *name, const TsFileApi *files);

// =====================================================================================================================
// Sound definitions
//
// The manual's page sound-ini.md describes each key of SOUND.INI.
// =====================================================================================================================

// Identifies a sound. It is the sound's position in [SoundList], counted from 0.
typedef int32_t TsSoundId;

// The id of "no sound". Games play it all the time, so that gives TS_REFUSED_NO_SAMPLE and is not an error.
#define TS_SOUND_NONE -1

// An INI file in memory.
typedef struct TsIniFile {
    uint32_t struct_size;
    // The file name to show in diagnostics.
    const char *name;
    // The file's bytes, in any text encoding. They need no terminating zero.
    const void *data;
    size_t size;
} TsIniFile;

// Replaces all sound definitions with those in SOUND.INI files in memory. They are read by the rules of the game that
// is mounted, and the files that they include are found in the sources. Mistakes in the files go to the log, and do
// not fail the call. Sounds that are playing keep their old definitions. Ids may change, so look them up again.
//
//   files, count  an array of pointers to the files. Keys in later files override those in earlier ones.
//
// Returns TS_OK, or TS_ERR_TOO_LARGE if a file exceeds 16 MiB or there are more than 65535 sounds. On error nothing
// changes.
TsResult TS_CALL ts_sound_load_ini(TsSound *manager, const TsIniFile *const *files, size_t count);

// Like ts_sound_load_ini, but reads the files from the sources.
//
//   names, count  an array of file names, such as "SOUND.INI"
//
// Returns the same results, or TS_ERR_IO if a file is missing.
TsResult TS_CALL ts_sound_load_ini_by_name(TsSound *manager, const char *const *names, size_t count);

// Returns a number that changes each time sound definitions are loaded. If you cache ids, look them up again when it
// changes. It is 0 before the first load.
uint32_t TS_CALL ts_sound_generation(TsSound *manager);

// Returns the number of sounds. Their ids run from 0 to one less than this.
int32_t TS_CALL ts_sound_count(TsSound *manager);

// Returns the id of the sound with this name, ignoring letter case, or TS_SOUND_NONE if there is none. Each unknown
// name is logged once, apart from "" and "<none>".
TsSoundId TS_CALL ts_sound_find(TsSound *manager, const char *name);

// Copies a sound's name into `buffer`, and returns its length. See "Strings" at the top.
size_t TS_CALL ts_sound_name(TsSound *manager, TsSoundId sound, char *buffer, size_t capacity);

// Copies the name of one of a sound's samples into `buffer`, and returns its length. See "Strings" at the top.
//
//   index  the position in Sounds=, counted from 0
size_t TS_CALL ts_sound_sample_name(TsSound *manager, TsSoundId sound, int32_t index, char *buffer, size_t capacity);

// The length of a sound that loops until it is stopped.
#define TS_LENGTH_ENDLESS 4294967295

// Gets how long a sound plays, including its attack, all its cycles and its decay. Where samples are chosen at random,
// the longest is counted. FShift= and Delay= are not counted. This may open the sound's files.
//
//   ms  receives the length in milliseconds, TS_LENGTH_ENDLESS, or 0 on failure
//
// Returns TS_OK, or TS_REFUSED_NO_SAMPLE if none of its samples could be loaded.
TsResult TS_CALL ts_sound_length(TsSound *manager, TsSoundId sound, uint32_t *ms);

// Loads a sound's samples into the cache now, so that playing it does not have to read a file.
//
// Returns TS_OK, or TS_REFUSED_NO_SAMPLE if none of them could be loaded.
TsResult TS_CALL ts_sound_preload(TsSound *manager, TsSoundId sound);

// Preloads sounds in the order of their ids until the cache is full. Returns the number of sounds that it reached.
int32_t TS_CALL ts_sound_preload_all(TsSound *manager);

// =====================================================================================================================
// A sound's settings
// =====================================================================================================================

// The bits of TsSoundInfo.control. Each stands for one word of Control=.

#define TS_CONTROL_LOOP 1
#define TS_CONTROL_RANDOM 2
#define TS_CONTROL_ALL 4
#define TS_CONTROL_PREDELAY 8
#define TS_CONTROL_INTERRUPT 16
#define TS_CONTROL_ATTACK 32
#define TS_CONTROL_DECAY 64
#define TS_CONTROL_AMBIENT 128
#define TS_CONTROL_SEQUENTIAL 256
#define TS_CONTROL_QUEUE 512

// The bits of TsSoundInfo.type_flags. Each stands for one word of Type=. The word SHROUD means UNSHROUDED.

#define TS_TYPE_SCREEN 1
#define TS_TYPE_LOCAL 2
#define TS_TYPE_GLOBAL 4
#define TS_TYPE_UNSHROUDED 8
#define TS_TYPE_SHROUDED 16

// A sound's settings, with defaults applied and out-of-range values clamped.
typedef struct TsSoundInfo {
    uint32_t struct_size;
    // Priority=, from 0 to 255. When every voice is in use, a sound takes the voice of one with a lower priority.
    int32_t priority;
    // Limit=: how many copies may play at once, up to 128. 0 means no limit.
    int32_t limit;
    // Loop=: how many times a sound with TS_CONTROL_LOOP plays its body. 0 means until it is stopped.
    int32_t loop_count;
    // Range=: the distance in map cells over which the sound fades to silence, up to 1000.
    int32_t range;
    // Attack= and Decay=: how many of the first samples are attacks, and how many of the last are decays.
    int32_t attack_count;
    int32_t decay_count;
    // The number of names in Sounds=, up to 32.
    int32_t sample_count;
    // Delay=: the range of the random silence between the cycles of a loop, or before a TS_CONTROL_PREDELAY sound.
    int32_t delay_min_ms;
    int32_t delay_max_ms;
    // FShift=: the range of the random change of pitch, in percent from -50 to 100.
    int32_t fshift_min;
    int32_t fshift_max;
    // VShift=: the range of the random change of volume, in percent from -100 to 100.
    int32_t vshift_min;
    int32_t vshift_max;
    // Volume=, from 0 to 1.
    float volume;
    // MinVolume=, from 0 to 1: distance never fades a TS_TYPE_GLOBAL sound below this.
    float min_volume;
    // TS_CONTROL_* bits.
    uint32_t control;
    // TS_TYPE_* bits.
    uint32_t type_flags;
} TsSoundInfo;

// Stores a sound's settings in `out`. Returns TS_OK, or TS_ERR_ARGUMENT if the id is unknown.
TsResult TS_CALL ts_sound_describe(TsSound *manager, TsSoundId sound, TsSoundInfo *out);
// The settings of a sound that SOUND.INI says nothing about: TsSoundInfo info = TS_SOUND_INFO_INIT;
#define TS_SOUND_INFO_INIT {sizeof(TsSoundInfo), 10, 3, 0, 28, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1.0f, 0.0f, 0, TS_TYPE_SCREEN}

// Adds one sound, for a game that has already parsed its sound list. A new name gets the next id. An existing name
// keeps its id and gets the new settings. Loading an INI replaces these sounds too.
//
//   samples, count  the names of its samples, as in Sounds=. With a count of 0, the sound's own name is its sample.
//   info            its settings, or NULL for the defaults. Start from TS_SOUND_INFO_INIT, because zero is taken
//                   literally. Unlike in SOUND.INI, the ATTACK and DECAY flags are not enough: also set attack_count
//                   and decay_count. sample_count is ignored.
//   out             receives the id, or TS_SOUND_NONE on failure. May be NULL.
//
// Returns TS_OK, or TS_ERR_TOO_LARGE if there are already 65535 sounds.
TsResult TS_CALL ts_sound_define(TsSound *manager, const char *name, const char *const *samples, size_t count,
                                 const TsSoundInfo *info, TsSoundId *out);

// =====================================================================================================================
// Playing a sound
// =====================================================================================================================

// The handle of one play of a sound. 0 means "no play". A handle is never a small integer, so it cannot be mistaken
// for a sound's id, and its top bit is never set. You do not free a handle, and it is safe to use after its play has
// ended: functions then do nothing and return TS_STALE.
typedef uint32_t TsPlay;

// Plays a sound in the effects group. Its Limit= and Priority= decide whether it gets a voice, and its Control=
// decides which samples are heard. A sample that is not cached starts to load during this call, and a long one
// finishes loading over the next ticks.
//
//   sound   an id from ts_sound_find
//   volume  from 0 to 1, multiplied by the sound's Volume=. The scale is the original game's and is not linear: the
//           amplitude is volume ^ (5/3), so 0.5 is -10 dB and 0.25 is -20 dB.
//   pan     -1 is left, 0 is centre and 1 is right
//
// Returns the play's handle, or 0 if the sound was refused. ts_sound_last_error then says why.
TsPlay TS_CALL ts_sound_play(TsSound *manager, TsSoundId sound, float volume, float pan);

// The bits of TsPlayParams.flags.

// Skip the attack sample and start with the body.
#define TS_PLAY_SKIP_ATTACK 1
// For ts_sound_stream only: repeat the file until the play is stopped or finished.
#define TS_PLAY_LOOP 2
// Play even if the volume is 0, so that the play keeps time and can be turned up later.
#define TS_PLAY_EVEN_IF_SILENT 4
// For ts_sound_stream only: the name includes the extension, as in "AOI.VAR".
#define TS_PLAY_EXACT_NAME 8

// The options of a play. Start from TS_PLAY_PARAMS_INIT, because a zeroed struct has a volume of 0 and is refused.
typedef struct TsPlayParams {
    uint32_t struct_size;
    // From 0 to 1, as for ts_sound_play.
    float volume;
    // From -1 (left) to 1 (right). It is ignored if there is a place.
    float pan;
    // A TS_GROUP_* value. 0 is TS_GROUP_EFFECTS.
    uint32_t group;
    // TS_PLAY_* bits.
    uint32_t flags;
    // Where the sound is on the map, or NULL. The view then decides its pan and how much distance fades it.
    const struct TsPlace *place;
    // The length of a fade-in, or 0 for none. It follows the volume curve, so half way it is 10 dB down. The play
    // competes for a voice at its full volume.
    uint32_t fade_in_ms;
    // Multiplies pitch and speed, from 0.1 to 2, in steps of 0.01. 0 means 1. Sinks ignore it.
    float pitch;
} TsPlayParams;

// Full volume, centred, in the effects group: TsPlayParams params = TS_PLAY_PARAMS_INIT;
#define TS_PLAY_PARAMS_INIT {sizeof(TsPlayParams), 1.0f, 0.0f, TS_GROUP_EFFECTS, 0, NULL, 0, 0.0f}

// Like ts_sound_play, with more options and a result code.
//
//   params  the options, or NULL for full volume in the effects group
//   out     receives the handle, or 0 on failure. May be NULL.
//
// Returns TS_OK if the play started, is queued or is resting. Otherwise returns a TS_REFUSED_* value, or TS_ERR_HOST
// if a sound buffer could not be created.
TsResult TS_CALL ts_sound_play_ex(TsSound *manager, TsSoundId sound, const TsPlayParams *params, TsPlay *out);

// Plays an audio file from memory once, with no Limit=. Files are cached by content, so playing one again skips
// decoding.
//
//   file, size   the whole file, header included. You may free it after the call.
//   priority     from 0 to 255, like Priority=
//   params, out  as for ts_sound_play_ex
//
// Returns the results of ts_sound_play_ex, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if it decodes to more than 8 MiB.
TsResult TS_CALL ts_sound_play_image(TsSound *manager, const void *file, size_t size, int32_t priority,
                                     const TsPlayParams *params, TsPlay *out);

// The results of ts_sound_state.

// The play has ended or was stopped.
#define TS_STATE_GONE 0
// The play has a voice. It may be paused.
#define TS_STATE_PLAYING 1
// The play is silent while it waits for its Delay= to pass.
#define TS_STATE_RESTING 2
// The play has Control=QUEUE, and is waiting up to two seconds for a voice.
#define TS_STATE_QUEUED 3

// Returns a play's TS_STATE_* value. The manager notices that a play has ended at a tick, or when another play starts.
int32_t TS_CALL ts_sound_state(TsSound *manager, TsPlay play);

// Returns the id of the sound that a play is playing. Returns TS_SOUND_NONE if the play has ended, or if it is a
// stream, a sink or a file from memory.
TsSoundId TS_CALL ts_sound_sound_of(TsSound *manager, TsPlay play);

// Returns 1 if a play has a voice, or was stopped and is still fading out. Otherwise returns 0, also while the play is
// resting or queued. To wait until a play is completely over, wait for both this and ts_sound_state to return 0.
int32_t TS_CALL ts_sound_is_sounding(TsSound *manager, TsPlay play);

// Gets how long a play has been heard, not counting pauses. The position restarts from 0 after each Delay=, and after
// ts_sound_leave_loop.
//
//   ms  receives the position in milliseconds, or 0 on failure
//
// Returns TS_OK, or TS_STALE if the play has ended.
TsResult TS_CALL ts_sound_position(TsSound *manager, TsPlay play, uint32_t *ms);

// =====================================================================================================================
// Ending and changing a play
//
// A looping sound can have three parts: an attack, a body that repeats, and a decay. The ways to end a play differ in
// which of these are still heard:
//
//   Function             The current cycle        The decay                   The handle
//   -------------------  -----------------------  --------------------------  ----------------------------
//   ts_sound_stop        fades over fade_ms       is skipped                  is stale at once
//   ts_sound_finish      plays to its end         follows                     is valid until the play ends
//   ts_sound_leave_loop  fades over 5 ms          starts at once              is valid until the play ends
//   ts_sound_end         fades over 250 ms        follows, at full volume     is valid only during a decay
//
// Every function in this section returns TS_OK, or TS_STALE if the play has already ended.
// =====================================================================================================================

// Stops a play, and frees its voice at once. The handle is then stale, with one exception: a second stop with a
// shorter time shortens the fade. That call returns TS_OK.
//
//   fade_ms  the length of the fade-out, over which the amplitude falls in a straight line. 0 fades over 5 ms, which
//            avoids a click, and closes a stream's file before the call returns.
TsResult TS_CALL ts_sound_stop(TsSound *manager, TsPlay play, uint32_t fade_ms);

// Lets a loop complete its current cycle and then play its decay. A sink plays the audio that it still holds. Other
// plays are not affected.
TsResult TS_CALL ts_sound_finish(TsSound *manager, TsPlay play);

// Cuts a loop's current cycle short and plays its decay at once. Plays that do not loop are not affected.
TsResult TS_CALL ts_sound_leave_loop(TsSound *manager, TsPlay play);

// Fades any play out over 250 ms, and then plays its decay if it has one. This is what End does in OpenTS.
TsResult TS_CALL ts_sound_end(TsSound *manager, TsPlay play);

// Replaces the volume that the play was started with, from 0 to 1. The built-in mixer smooths the change over 50 ms.
TsResult TS_CALL ts_sound_set_volume(TsSound *manager, TsPlay play, float volume);

// Like ts_sound_set_volume, but moves to the new volume gradually, over `ms` milliseconds. On host buffers, a
// rise above the play's earlier volume uses the buffer's volume, so it moves only at each tick or refill.
TsResult TS_CALL ts_sound_glide_volume(TsSound *manager, TsPlay play, float volume, uint32_t ms);

// Sets a play's pan, from -1 (left) to 1 (right). It has no effect on a play that has a place.
TsResult TS_CALL ts_sound_set_pan(TsSound *manager, TsPlay play, float pan);

// Pauses one play if `paused` is nonzero, and resumes it otherwise. A paused play keeps its voice.
TsResult TS_CALL ts_sound_set_play_paused(TsSound *manager, TsPlay play, int32_t paused);

// Like ts_sound_set_play_paused, but fades out before pausing, or fades in after resuming, over `ms` milliseconds.
TsResult TS_CALL ts_sound_fade_play_paused(TsSound *manager, TsPlay play, int32_t paused, uint32_t ms);

// =====================================================================================================================
// Groups and volume levels
//
// Every play belongs to a group, which usually matches a slider on the options screen. The amplitude of a play is (its
// own volume x group level x group duck x master level) ^ (5/3). Levels range from 0 to 1 and start at 1. They apply
// to plays that have already started, and they do not affect which effects get a voice.
// =====================================================================================================================

// Sound effects. This group and TS_GROUP_SYSTEM compete for the voices that Channels= allows.
#define TS_GROUP_EFFECTS 0
// Speech, music and movie sound. These do not count towards Channels=, and never lose their voice to a higher
// priority.
#define TS_GROUP_SPEECH 1
#define TS_GROUP_MUSIC 2
#define TS_GROUP_MOVIE 3
// Sound effects that ignore the effects slider, such as a menu's clicks.
#define TS_GROUP_SYSTEM 4

// Sets a group's level, from 0 to 1. Call it when the player moves a slider. Returns TS_OK.
TsResult TS_CALL ts_sound_set_group_level(TsSound *manager, uint32_t group, float level);

// Ducks a group to `level` over `fade_ms`, for example to lower the music under speech. Pass 1 to restore it. The duck
// is separate from the group's level, so the player's setting is kept. Returns TS_OK.
TsResult TS_CALL ts_sound_set_duck(TsSound *manager, uint32_t group, float level, uint32_t fade_ms);

// Fades the level of all groups to `level`, from 0 to 1, over `fade_ms`. Returns TS_OK.
TsResult TS_CALL ts_sound_set_master_level(TsSound *manager, float level, uint32_t fade_ms);

// The factors that apply to a group, each from 0 to 1.
typedef struct TsLevels {
    uint32_t struct_size;
    float level;
    float duck;
    float master;
} TsLevels;

// Stores a group's factors in `out`. During a fade these are the current values, not the targets. Returns TS_OK.
TsResult TS_CALL ts_sound_levels(TsSound *manager, uint32_t group, TsLevels *out);

// Pauses or resumes one group. Sounds played in it during the pause start on resume. Paused plays do not keep other
// groups from getting voices, so a menu can pause TS_GROUP_EFFECTS and play its clicks in TS_GROUP_SYSTEM.
// They still count toward Limit=. If the two groups hold too many voices on resume, the weakest plays are stopped.
//
//   paused  nonzero to pause, 0 to resume
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_set_group_paused(TsSound *manager, uint32_t group, int32_t paused);

// Stops every play in a group as ts_sound_stop does, and shortens any longer fade-out in it. Stopping the music group
// also stops the playlist, and stopping the speech group also empties its queue. Emitters are not removed, so their
// loops restart at the next ts_sound_set_view. Returns TS_OK.
TsResult TS_CALL ts_sound_stop_group(TsSound *manager, uint32_t group, uint32_t fade_ms);

// Sets how many effects can play at once, overriding Channels= in SOUND.INI. If more are playing, the least important
// ones are stopped.
//
//   channels  clamped to the range 4 to 32. Pass 0 to use the INI's value again.
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_set_channels(TsSound *manager, uint32_t channels);

// =====================================================================================================================
// Sounds on the map
//
// A play with a place is panned by its position in the view. It fades with its distance from the view, as its Range=
// and Type= say. Places and the view must use the same coordinates: pixels of the whole map, as it is drawn.
// =====================================================================================================================

// A point on the map.
typedef struct TsPlace {
    uint32_t struct_size;
    // In map pixels.
    int32_t x;
    int32_t y;
    // Any number that identifies the map cell to you. The library only passes it to TsSoundConfig.is_revealed.
    uint32_t cell;
} TsPlace;

// Sets the part of the map that is on screen, in map pixels. Call it every frame. It updates the volume and pan of
// every play that has a place, and restarts emitters that are in range. Until the first call, placed sounds play
// centred and at full volume, and emitters are silent.
//
// Returns TS_OK, or TS_ERR_ARGUMENT if the width or the height is not positive.
TsResult TS_CALL ts_sound_set_view(TsSound *manager, int32_t left, int32_t top, int32_t width, int32_t height);

// Like ts_sound_play, at a point on the map. The play stops if it goes out of range, and does not restart. For a loop
// that should come back, use an emitter.
//
//   x, y, cell  as in TsPlace
//
// Returns the play's handle, or 0 if the sound was refused.
TsPlay TS_CALL ts_sound_play_at(TsSound *manager, TsSoundId sound, float volume, int32_t x, int32_t y, uint32_t cell);

// Moves a play, or gives a place to one that had none. If the new place is out of range, the play stops.
//
// Returns TS_OK, or TS_STALE if the play has already ended.
TsResult TS_CALL ts_sound_set_place(TsSound *manager, TsPlay play, const TsPlace *place);

// Sets how far plays with a place are panned. It takes effect at the next ts_sound_set_view.
//
//   width  from 0 (mono) to 1. At 1, the default, a sound at the edge of the view is heard on one side only. At 0.75,
//          the far side is 12 dB quieter.
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_set_pan_width(TsSound *manager, float width);

// As in OpenTS, and the default: sounds fade over 28 cells, and vertical distance counts double.
#define TS_FALLOFF_RANGE 0
// As in the original game: full volume up to six cells outside the view, and silence at 1360 pixels in any direction.
#define TS_FALLOFF_ORIGINAL 1

// Chooses how distance fades the sounds that have no Range= or Type= of their own. It takes effect at the next
// ts_sound_set_view.
//
//   falloff  a TS_FALLOFF_* value
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_set_falloff(TsSound *manager, uint32_t falloff);

// =====================================================================================================================
// Emitters and saved games
//
// An emitter keeps a sound at a place, such as a waterfall or a unit's engine. If the sound loops endlessly, the
// emitter restarts it, without its attack, whenever it is in range and can get a voice. Any other sound plays once,
// and then the emitter removes itself. Emitters are silent until the first ts_sound_set_view.
//
// You identify each emitter by a 64-bit key of your choice. Keys are stored in saved games, so derive them from an
// object's id and not from its address. Functions that take a key return TS_STALE if no emitter has it.
// =====================================================================================================================

// Adds an emitter. If the key is in use, the old emitter is removed first.
//
//   sound   the sound to play. TS_SOUND_NONE only removes the old emitter.
//   params  required, and its `place` must be set
//
// For an endless loop, returns TS_OK whether or not it can be heard now. For any other sound, returns the results of
// ts_sound_play_ex. Returns TS_ERR_TOO_LARGE if there are already 4096 emitters.
TsResult TS_CALL ts_sound_emitter_add(TsSound *manager, uint64_t key, TsSoundId sound, const TsPlayParams *params);

// Removes an emitter and stops its sound at once, without the decay. Returns TS_OK or TS_STALE.
TsResult TS_CALL ts_sound_emitter_remove(TsSound *manager, uint64_t key);

// Removes an emitter but lets its sound end naturally: a loop plays its decay at once, and any other sound plays to
// its end. The key can be used again at once. Returns TS_OK or TS_STALE.
TsResult TS_CALL ts_sound_emitter_release(TsSound *manager, uint64_t key);

// Removes every emitter and stops their sounds. Returns TS_OK.
TsResult TS_CALL ts_sound_emitter_clear(TsSound *manager);

// Moves an emitter and its sound. Returns TS_OK or TS_STALE.
TsResult TS_CALL ts_sound_emitter_move(TsSound *manager, uint64_t key, const TsPlace *place);

// Silences an emitter if `suspended` is nonzero, for example while its unit is inside a transport. Pass 0 to let it
// restart at the next ts_sound_set_view. Returns TS_OK or TS_STALE.
TsResult TS_CALL ts_sound_emitter_set_suspended(TsSound *manager, uint64_t key, int32_t suspended);

// The current state of an emitter.
typedef struct TsEmitterInfo {
    uint32_t struct_size;
    TsSoundId sound;
    // Its place.
    int32_t x;
    int32_t y;
    uint32_t cell;
    // The volume and the group that it was added with.
    float volume;
    uint32_t group;
    // 1 if it is suspended, otherwise 0.
    int32_t suspended;
    // Its current play, or 0 while it is silent.
    TsPlay play;
} TsEmitterInfo;

// Stores an emitter's state in `out`. Returns TS_OK or TS_STALE.
TsResult TS_CALL ts_sound_emitter_describe(TsSound *manager, uint64_t key, TsEmitterInfo *out);

// Lists the keys of all emitters, in ascending order.
//
//   keys, capacity  an array that receives as many keys as fit. It may be NULL if `capacity` is 0.
//
// Returns the number of emitters, which may be more than `capacity`.
size_t TS_CALL ts_sound_emitter_list(TsSound *manager, uint64_t *keys, size_t capacity);

// Serialises the emitters of endless loops, for you to store in a saved game. Nothing else is saved. The data is the
// same on every platform, and every later release can restore it.
//
//   buffer, capacity  where to write, and its size in bytes. Pass NULL to get only the size.
//   size              receives the size of the data in bytes
//
// Returns TS_OK, or TS_ERR_TOO_LARGE if the buffer is too small. `size` is set in both cases.
TsResult TS_CALL ts_sound_save(TsSound *manager, void *buffer, size_t capacity, size_t *size);

// Replaces all emitters with those that ts_sound_save wrote. They start at the next ts_sound_set_view, without their
// attacks. Sounds are matched by name, and an emitter whose sound is no longer listed is dropped with a warning.
//
// Returns TS_OK, TS_ERR_FORMAT if the data is damaged, or TS_ERR_TOO_LARGE. On error nothing changes.
TsResult TS_CALL ts_sound_restore(TsSound *manager, const void *data, size_t size);

// =====================================================================================================================
// Output 1 of 3: the built-in mixer
//
// This is the default. Call one of these functions from the audio callback of SDL, miniaudio or a similar library.
// =====================================================================================================================

// Mixes the next block of audio, at the manager's sample rate. It never blocks, allocates, reads a file or calls a
// callback.
//
//   stereo  receives 2 x `frames` values from -1 to 1, interleaved left then right
//   frames  the number of left and right pairs to write
//
// Returns TS_OK, or TS_ERR_ARGUMENT if the manager uses another output. On any error the block is filled with silence.
//
// Threads: call it from one audio thread. It runs at the same time as other calls, and does not wait for them.
TsResult TS_CALL ts_sound_render(TsSound *manager, float *stereo, size_t frames);

// Like ts_sound_render, but writes signed 16-bit samples.
TsResult TS_CALL ts_sound_render_s16(TsSound *manager, int16_t *stereo, size_t frames);

// =====================================================================================================================
// Output 2 of 3: your own sound buffers
//
// Set TsSoundConfig.buffers, and the manager plays each voice in a ring buffer that you create, as the original game
// does with DirectSound. ts_sound_dsound.h has these callbacks ready-made for DirectSound, and examples/host.c shows
// how to write your own.
// =====================================================================================================================

// Return this from a callback if the buffer's memory was lost. It equals DSERR_BUFFERLOST, 0x88780096.
#define TS_BUFFER_ERROR_LOST -2005401450
// The bits that TsBufferApi.get_status reports. They equal DSBSTATUS_*.

#define TS_BUFFER_STATUS_PLAYING 1
#define TS_BUFFER_STATUS_LOST 2
#define TS_BUFFER_STATUS_LOOPING 4

// The format of a buffer to create. It is always signed 16-bit stereo at the manager's sample rate.
typedef struct TsBufferFormat {
    uint32_t struct_size;
    uint32_t sample_rate;
    uint32_t channels;
    uint32_t bits;
    // The size of the buffer.
    uint32_t bytes;
} TsBufferFormat;

// Callbacks that operate your sound buffers. Each matches a method of IDirectSoundBuffer and uses the same units. They
// return 0 on success and a negative value, such as an HRESULT, on failure. Only the last two are optional.
//
// Threads: one thread at a time calls these, from ts_sound_refill, from the worker, or from any other call.
typedef struct TsBufferApi {
    uint32_t struct_size;
    // Passed to each callback.
    void *user;
    // Create a stopped buffer, and store your handle in `buffer`. It needs a volume control, and a pan control if you
    // provide set_pan.
    int32_t (TS_CALL *create)(void *user, const TsBufferFormat *format, void **buffer);
    // Stop the buffer and free it.
    void (TS_CALL *release)(void *user, void *buffer);
    // Provide memory for writing `bytes` bytes at byte `offset`. If the range wraps around the end of the buffer,
    // `second` is the part at the start. Otherwise `second` is NULL and `second_bytes` is 0. The library never reads
    // it.
    int32_t (TS_CALL *lock)(void *user, void *buffer, uint32_t offset, uint32_t bytes, void **first,
                            uint32_t *first_bytes, void **second, uint32_t *second_bytes);
    // The library has finished writing to the memory from `lock`.
    int32_t (TS_CALL *unlock)(void *user, void *buffer, void *first, uint32_t first_bytes, void *second,
                              uint32_t second_bytes);
    // Start playing from the play cursor. At the end of the buffer, wrap around if `looping` is nonzero, and otherwise
    // stop. If the buffer is already playing, only change whether it loops.
    int32_t (TS_CALL *play)(void *user, void *buffer, uint32_t looping);
    // Stop playing, and leave the play cursor where it is.
    int32_t (TS_CALL *stop)(void *user, void *buffer);
    // Report two byte offsets: the next byte to be heard, and the first byte that is still safe to overwrite.
    int32_t (TS_CALL *get_position)(void *user, void *buffer, uint32_t *play_cursor, uint32_t *write_cursor);
    // Move the play cursor to a byte offset.
    int32_t (TS_CALL *set_position)(void *user, void *buffer, uint32_t play_cursor);
    // Report the TS_BUFFER_STATUS_* bits.
    int32_t (TS_CALL *get_status)(void *user, void *buffer, uint32_t *status);
    // Set the volume in hundredths of a decibel, from -10000 (silent) to 0 (full).
    int32_t (TS_CALL *set_volume)(void *user, void *buffer, int32_t hundredths_db);
    // Attenuate one side by this many hundredths of a decibel: -10000 leaves only the left side, and 10000 only the
    // right. If this is NULL, the library applies the pan to the audio that it writes.
    int32_t (TS_CALL *set_pan)(void *user, void *buffer, int32_t hundredths_db);
    // Restore the memory of a lost buffer. If this is NULL, the library releases the buffer and creates another.
    int32_t (TS_CALL *restore)(void *user, void *buffer);
} TsBufferApi;

// Refills your sound buffers and restores lost ones, as ts_sound_tick also does. Loops need one of the two calls at
// least every 500 ms, so call this from a timer if the game can stall for longer. It calls only the buffer callbacks,
// and does nothing if the manager uses another output. Returns TS_OK.
//
// Threads: it does not wait for a call that is reading a file.
TsResult TS_CALL ts_sound_refill(TsSound *manager);

// Releases every buffer and switches to new callbacks. Sounds continue from where they were. To recreate your device,
// call this with NULL, and then with the new callbacks. In between, sounds are suspended and play calls fail.
//
// Returns TS_OK, or TS_ERR_ARGUMENT if the manager was not created with buffer callbacks.
TsResult TS_CALL ts_sound_set_buffers(TsSound *manager, const TsBufferApi *buffers);

// =====================================================================================================================
// Output 3 of 3: the system's sound device
// =====================================================================================================================

// Like ts_sound_create, but the manager opens the default sound device and plays on threads of its own. It uses the
// device's sample rate, and follows the default device when that changes. If there is no device, sounds run silently
// until one appears. It also starts a worker: see ts_sound_start_worker. `config->buffers` must be NULL.
//
// Returns TS_OK, TS_ERR_ARGUMENT, or TS_ERR_HOST if the library was built without the feature `device`.
//
// Threads: do not create or destroy such a manager in DllMain.
TsResult TS_CALL ts_sound_create_with_device(const TsSoundConfig *config, TsSound **out);

// Copies the name of the device in use into `buffer`, and returns its length. The name is empty while there is no
// device. See "Strings" at the top.
size_t TS_CALL ts_sound_device_name(TsSound *manager, char *buffer, size_t capacity);

// =====================================================================================================================
// Streams
//
// A stream plays a long file while decoding it. Its handle works like that of any other play. At most 32 streams and
// sinks can be open at once.
// =====================================================================================================================

// Streams a file from the sources.
//
//   name    the file's name with no extension, unless you set TS_PLAY_EXACT_NAME
//   params  the options, or NULL for full volume in the music group. If you pass options, set their `group`: in the
//           effects group, a stream takes a voice at priority 255.
//   out     receives the handle, or 0 on failure. May be NULL.
//
// Returns the results of ts_sound_play_ex, TS_ERR_IO if the file is missing, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if too
// many streams are open.
TsResult TS_CALL ts_sound_stream(TsSound *manager, const char *name, const TsPlayParams *params, TsPlay *out);

// Checks that a file can be streamed and gets its length, without playing it.
//
//   name   as for ts_sound_stream
//   flags  0 or TS_PLAY_EXACT_NAME
//   ms     receives the length in milliseconds, or 0 on failure or if the file does not state its length
//
// Returns TS_OK, TS_EMPTY if there is no such file, TS_ERR_FORMAT or TS_ERR_IO.
TsResult TS_CALL ts_sound_stream_length(TsSound *manager, const char *name, uint32_t flags, uint32_t *ms);

// Makes a stream or a file from memory repeat until it is stopped. ts_sound_finish turns looping off again.
//
// Returns TS_OK, TS_STALE, or TS_ERR_ARGUMENT for a sound from SOUND.INI, where Control=LOOP decides.
TsResult TS_CALL ts_sound_start_looping(TsSound *manager, TsPlay play);

// =====================================================================================================================
// Sinks, for movie sound
//
// A sink is a play whose PCM audio you supply as it goes. It buffers five seconds, and is silent while it is empty.
// Functions that take a sink return TS_STALE once it has ended.
// =====================================================================================================================

// The format of a sink's audio. 8-bit samples are unsigned, and 16-bit samples are signed. Stereo is left then right.
typedef struct TsSinkFormat {
    uint32_t struct_size;
    // In Hz, from 1000 to 384000.
    uint32_t sample_rate;
    // 1 or 2.
    uint32_t channels;
    // 8 or 16.
    uint32_t bits;
} TsSinkFormat;

// Opens a sink. End it with ts_sound_finish to hear the remaining audio, or with ts_sound_stop.
//
//   params  the options, or NULL for full volume in the movie group
//   out     receives the handle, or 0 on failure
//
// Returns the results of ts_sound_play_ex, or TS_ERR_TOO_LARGE if too many streams and sinks are open.
TsResult TS_CALL ts_sound_sink_open(TsSound *manager, const TsSinkFormat *format, const TsPlayParams *params,
                                    TsPlay *out);

// Appends audio to a sink, as much as fits. If the sink's rate is not the manager's, its last few frames are held back
// until more audio follows or the sink is finished.
//
//   pcm, bytes  a whole number of frames in the sink's format
//   taken       receives the number of bytes that were accepted. Write the rest later.
//
// Returns TS_OK or TS_STALE.
TsResult TS_CALL ts_sound_sink_write(TsSound *manager, TsPlay sink, const void *pcm, size_t bytes, size_t *taken);

// A sink's progress. Frames are counted at the sink's own sample rate.
typedef struct TsSinkStatus {
    uint32_t struct_size;
    // How many bytes ts_sound_sink_write would accept now.
    uint32_t room_bytes;
    // How many frames have been played. With the built-in mixer this counts rendered frames, so subtract the latency
    // of your audio device.
    uint64_t frames_heard;
    uint64_t frames_written;
} TsSinkStatus;

// Stores a sink's progress in `out`. Returns TS_OK or TS_STALE.
TsResult TS_CALL ts_sound_sink_status(TsSound *manager, TsPlay sink, TsSinkStatus *out);

// Gets the time that a movie's picture should follow. Normally this is the position of the audio. If the audio has
// started and then stalls, because the track is short or the device is lost, the clock keeps running on `now_ms`. It
// returns to the audio's position when that moves again, and it stands still during a pause.
//
//   now_ms  the clock that you pass to ts_sound_tick
//   frames  receives the time, in frames at the sink's sample rate
//
// Returns TS_OK or TS_STALE.
TsResult TS_CALL ts_sound_sink_clock(TsSound *manager, TsPlay sink, uint32_t now_ms, uint64_t *frames);

// =====================================================================================================================
// Speech
//
// EVA, the game's announcer, speaks one line at a time and queues the others. Without an EVA.INI, a line is named by
// its file and the queue works as in OpenTS. With one, lines are named and ranked as it says, as in Vinifera. The
// manual's page speech-and-music.md has the rules.
// =====================================================================================================================

// A flag for ts_sound_speak. Without an EVA.INI, the line goes ahead of all queued lines except critical ones. With an
// EVA.INI, it empties the queue and interrupts the line that is playing.
#define TS_SPEAK_AT_ONCE 1

// Queues a line of speech.
//
//   line   a file name with no extension or, if an EVA.INI is loaded, a name in its [DialogList]
//   flags  0 or TS_SPEAK_AT_ONCE
//
// Returns TS_OK if the line is playing or queued, or one of these:
//
//   TS_REFUSED_INAUDIBLE  the speech level is 0, or EVA is muted
//   TS_REFUSED_DUPLICATE  the line is already playing or queued
//   TS_REFUSED_PRIORITY   a more important line is queued
//   TS_REFUSED_UNLISTED   EVA.INI does not list the line
//   TS_REFUSED_NO_SAMPLE  the line should start now, but its file is missing
//   TS_ERR_HOST           the line should start now, but a sound buffer could not be created
TsResult TS_CALL ts_sound_speak(TsSound *manager, const char *line, uint32_t flags);

// Stops the current line, closes its file and empties the queue. Returns TS_OK.
TsResult TS_CALL ts_sound_speech_stop(TsSound *manager);

// Returns 1 while a line is playing or queued, and 0 otherwise. It is safe to wait for 0 as long as you keep ticking
// and nothing is paused, even if a file is missing or the device is lost.
int32_t TS_CALL ts_sound_is_speaking(TsSound *manager);

// Mutes EVA if `muted` is nonzero: new lines whose file names begin with 00- or 01- are refused. Other speech, and
// lines that are already queued, still play. Returns TS_OK.
TsResult TS_CALL ts_sound_speech_set_muted(TsSound *manager, int32_t muted);

// Returns 1 if EVA is muted, and 0 otherwise. Store this in your saved games.
int32_t TS_CALL ts_sound_speech_is_muted(TsSound *manager);

// Stops speech and switches to the speech and music archives of another side. They are searched after all other
// sources.
//
//   side       a position in [Sides] of the rules: 0 is GDI and 1 is Nod
//   firestorm  nonzero if the Firestorm expansion is being played
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_speech_set_side(TsSound *manager, int32_t side, int32_t firestorm);

// Ducks the music automatically while a line is playing.
//
//   level    the duck of the music group during speech, from 0 to 1. The default is 1, which turns ducking off.
//   fade_ms  the length of the fade down, and of the fade back up
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_speech_set_ducking(TsSound *manager, float level, uint32_t fade_ms);

// Identifies a line of EVA.INI. It is the line's position in [DialogList], counted from 0.
typedef int32_t TsLineId;

// The id of "no line".
#define TS_LINE_NONE -1

// Returns the id of the line that is playing. Returns TS_LINE_NONE if there is none, or if no EVA.INI is loaded.
TsLineId TS_CALL ts_sound_speaking_line(TsSound *manager);

// Copies the name of the line that is playing into `buffer`, and returns its length. The name is empty if no line is
// playing. See "Strings" at the top.
size_t TS_CALL ts_sound_speaking_name(TsSound *manager, char *buffer, size_t capacity);

// Stops speech and replaces all lines with those in EVA.INI files in memory. With a count of 0, lines are named by
// their files again. The parameters and results are those of ts_sound_load_ini.
TsResult TS_CALL ts_sound_load_speech(TsSound *manager, const TsIniFile *const *files, size_t count);

// Like ts_sound_load_speech, but reads the files from the sources. Returns TS_ERR_IO if one is missing.
TsResult TS_CALL ts_sound_load_speech_by_name(TsSound *manager, const char *const *names, size_t count);

// Returns the number of lines in EVA.INI, or 0 if none is loaded.
int32_t TS_CALL ts_sound_line_count(TsSound *manager);

// Returns the id of the line with this name, ignoring letter case, or TS_LINE_NONE if there is none.
TsLineId TS_CALL ts_sound_line_find(TsSound *manager, const char *name);

// Copies a line's name into `buffer`, and returns its length. Use it to turn the number in a map's trigger into a name
// for ts_sound_speak. See "Strings" at the top.
size_t TS_CALL ts_sound_line_name(TsSound *manager, TsLineId line, char *buffer, size_t capacity);

// Copies a line's subtitle into `buffer`, and returns its length. It may be empty. See "Strings" at the top.
size_t TS_CALL ts_sound_line_text(TsSound *manager, TsLineId line, char *buffer, size_t capacity);

// The values of a line's Category=.

#define TS_CATEGORY_SCENARIO 0
#define TS_CATEGORY_SYSTEM 1

// Returns a line's TS_CATEGORY_* value, or TS_CATEGORY_SCENARIO on error.
int32_t TS_CALL ts_sound_line_category(TsSound *manager, TsLineId line);

// =====================================================================================================================
// Music
//
// A theme is a music track that THEME.INI lists. The playlist has one current theme and one pending request, and is
// silent until you play or queue something. The manual's page speech-and-music.md has the rules.
// =====================================================================================================================

// Identifies a theme. It is the theme's position in [Themes], counted from 0, or one of the three values below.
typedef int32_t TsThemeId;

// No theme.
#define TS_THEME_NONE -1
// The next theme of the playlist.
#define TS_THEME_NEXT -2
// Silence. Queuing a theme is then refused until you call ts_sound_music_play or ts_sound_music_stop, or queue
// TS_THEME_NONE.
#define TS_THEME_QUIET -3

// Stops the current theme and starts another at once. The music stops when that theme ends. If `theme` is
// TS_THEME_NEXT or the music level is 0, the request becomes pending, as with ts_sound_music_queue.
//
// Returns TS_OK, TS_REFUSED_NO_SAMPLE if the theme's file is missing or damaged, or TS_ERR_HOST if a sound buffer
// could not be created. TS_THEME_NONE gives TS_REFUSED_UNLISTED and leaves the music playing: use ts_sound_music_stop
// to stop it.
TsResult TS_CALL ts_sound_music_play(TsSound *manager, TsThemeId theme);

// Fades the current theme out and then starts another, or cross-fades if THEME.INI sets CrossFade=. The playlist then
// continues by itself. Pass TS_THEME_NEXT to start the playlist, or TS_THEME_NONE to fade out with nothing to follow.
//
// Returns TS_OK, TS_REFUSED_INAUDIBLE if the music level is 0, or TS_REFUSED_PENDING if a theme or TS_THEME_QUIET is
// already pending. TS_THEME_NONE and TS_THEME_QUIET replace whatever is pending.
TsResult TS_CALL ts_sound_music_queue(TsSound *manager, TsThemeId theme);

// Stops the music. It also clears the pending request, the pause and the position in the playlist.
//
//   fade  nonzero to fade out over the FadeOut= of THEME.INI, or 0 to stop at once
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_music_stop(TsSound *manager, int32_t fade);

// The flags of ts_sound_music_set_options. Both are off by default.

// Pick the next theme at random.
#define TS_MUSIC_SHUFFLE 1
// Repeat the current theme.
#define TS_MUSIC_REPEAT 2

// Sets shuffle and repeat from TS_MUSIC_* flags. Repeat also applies to the theme that is playing. Returns TS_OK.
TsResult TS_CALL ts_sound_music_set_options(TsSound *manager, uint32_t flags);

// Pauses the current theme and loops another, as during an ion storm. Pass TS_THEME_NONE to fade that theme out and
// resume the first.
//
// Returns TS_OK, TS_REFUSED_INAUDIBLE if the music level is 0, TS_REFUSED_NO_SAMPLE or TS_ERR_HOST. On failure nothing
// changes.
TsResult TS_CALL ts_sound_music_interrupt(TsSound *manager, TsThemeId theme);

// Fades the music out and pauses it if `paused` is nonzero, as for a movie. Pass 0 to resume it. Each fade takes 250
// ms. Returns TS_OK.
TsResult TS_CALL ts_sound_music_set_paused(TsSound *manager, int32_t paused);

// Pass nonzero while a scenario loads, so that the playlist does not start a theme, and 0 afterwards. Returns TS_OK.
TsResult TS_CALL ts_sound_music_set_loading(TsSound *manager, int32_t loading);

// Lowers the music to the IonStormVolume= of THEME.INI. Use this in a game whose ion storm is a sound and not a theme.
//
//   on     nonzero to lower the music, 0 to restore it
//   glide  nonzero to change gradually over FadeOut=, 0 to change at once
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_music_set_storm(TsSound *manager, int32_t on, int32_t glide);

// The state of the playlist.
typedef struct TsMusicStatus {
    uint32_t struct_size;
    // The theme that started last. It becomes TS_THEME_NONE when the music is stopped, when a theme fails to start,
    // and when a theme ends with nothing pending.
    TsThemeId theme;
    // What plays next: a theme, TS_THEME_NEXT, TS_THEME_QUIET or TS_THEME_NONE.
    TsThemeId pending;
    // 1 while a theme is playing, paused or fading out. It is 0 while the music level is 0.
    int32_t playing;
    // 1 if ts_sound_music_set_paused has paused the music.
    int32_t paused;
    // TS_MUSIC_* flags.
    uint32_t options;
} TsMusicStatus;

// Stores the state of the playlist in `out`. Returns TS_OK.
TsResult TS_CALL ts_sound_music_status(TsSound *manager, TsMusicStatus *out);

// For ts_sound_set_player: there is no player yet, so Side= excludes no theme.
#define TS_SIDE_NONE -1

// Describes the game in progress, which decides the themes that the playlist may pick.
//
//   side       the player's position in [Sides] of the rules, or TS_SIDE_NONE
//   mission    the number of the campaign mission, or -1 outside a campaign
//   firestorm  nonzero if the Firestorm expansion is being played
//
// Returns TS_OK.
TsResult TS_CALL ts_sound_set_player(TsSound *manager, int32_t side, int32_t mission, int32_t firestorm);

// Sets the names in [Sides] of the rules, in order. Call it before you load themes, because Side= is checked against
// these names. ts_sound_mount_game does this for you. The default is the sides of Tiberian Sun. Returns TS_OK.
TsResult TS_CALL ts_sound_set_sides(TsSound *manager, const char *const *names, size_t count);

// Replaces all themes with those in THEME.INI files in memory. The current theme keeps playing if it is still listed.
// Ids may change. The parameters and results are those of ts_sound_load_ini.
TsResult TS_CALL ts_sound_load_themes(TsSound *manager, const TsIniFile *const *files, size_t count);

// Like ts_sound_load_themes, but reads the files from the sources. Returns TS_ERR_IO if one is missing.
TsResult TS_CALL ts_sound_load_themes_by_name(TsSound *manager, const char *const *names, size_t count);

// Returns the number of themes.
int32_t TS_CALL ts_sound_theme_count(TsSound *manager);

// Returns the id of the theme with this name, ignoring letter case. Failing that, returns the first theme whose title
// contains `name` in exact case, or TS_THEME_NONE. Each unknown name is logged once, apart from "" and "<none>".
TsThemeId TS_CALL ts_sound_theme_find(TsSound *manager, const char *name);

// A theme's settings, and whether the playlist may pick it.
typedef struct TsThemeInfo {
    uint32_t struct_size;
    // TS_REASON_NONE if the playlist may pick the theme, and otherwise the TS_REASON_* value that says why not. An
    // options screen should list the themes that may be picked.
    int32_t objection;
    // Length=. It is only for display, and may differ from the length of the file.
    uint32_t length_seconds;
    // Normal=: 1 if the theme is part of the playlist, otherwise 0.
    int32_t normal;
    // Repeat=: 1 if the theme loops, otherwise 0.
    int32_t repeat;
    // Scenario=: the first campaign mission in which the playlist may pick it.
    int32_t scenario;
    // Volume=, from 0 to 1.
    float volume;
} TsThemeInfo;

// Stores a theme's settings in `out`. It may open the theme's file, to check that it can be played.
//
// Returns TS_OK, or TS_ERR_ARGUMENT if the id is unknown.
TsResult TS_CALL ts_sound_theme_describe(TsSound *manager, TsThemeId theme, TsThemeInfo *out);

// Copies a theme's name in [Themes] into `buffer`, and returns its length. See "Strings" at the top.
size_t TS_CALL ts_sound_theme_name(TsSound *manager, TsThemeId theme, char *buffer, size_t capacity);

// Like ts_sound_theme_name, for the title in its Name=, which may be empty.
size_t TS_CALL ts_sound_theme_title(TsSound *manager, TsThemeId theme, char *buffer, size_t capacity);

// Like ts_sound_theme_name, for its Artist=, which may be empty.
size_t TS_CALL ts_sound_theme_artist(TsSound *manager, TsThemeId theme, char *buffer, size_t capacity);

// =====================================================================================================================
// Events and diagnostics
//
// The manager logs an event for each decision, so that you can find out why a sound was not heard. Every request ends
// with exactly one of the events REFUSED, DISPLACED, DROPPED and ENDED. A call with a bad argument, a missing file or
// TS_SOUND_NONE is not a request and has no event. Later releases may add kinds and reasons.
// =====================================================================================================================

// The values of TsEvent.kind.

// The play got a voice for the first time.
#define TS_EVENT_STARTED 1
// The play could not get a voice, and waits for one because it has Control=QUEUE.
#define TS_EVENT_QUEUED 2
// The play began to wait for its Delay=.
#define TS_EVENT_RESTING 3
// The play got a voice again after a Delay=.
#define TS_EVENT_RESUMED 4
// The play was refused when it was requested.
#define TS_EVENT_REFUSED 5
// The play was stopped to make room for another.
#define TS_EVENT_DISPLACED 6
// The play was queued or resting, and then could not get a voice.
#define TS_EVENT_DROPPED 7
// The play reached its end, or the game ended it.
#define TS_EVENT_ENDED 8

// The values of TsEvent.reason.

// No reason is needed: the play got a free voice, or began a Delay=.
#define TS_REASON_NONE 0
// The sound was at its Limit=, so the louder copy won.
#define TS_REASON_LIMIT 1
// The sound was at its Limit=, and Control=INTERRUPT let the new copy replace an old one.
#define TS_REASON_INTERRUPT 2
// Every voice was in use, so the higher Priority= won. At equal priorities, the clearly louder play won.
#define TS_REASON_PRIORITY 3
// The sound's Volume=, or the volume that you passed, was 0.
#define TS_REASON_INAUDIBLE 4
// No sample of the sound could be loaded, or the file of a speech line or a theme is missing.
#define TS_REASON_NO_SAMPLE 5
// The manager already had 1024 plays.
#define TS_REASON_FULL 6
// A sound buffer could not be created.
#define TS_REASON_NO_BUFFER 7
// The number of voices was lowered.
#define TS_REASON_CHANNELS 8
// The play reached its end.
#define TS_REASON_FINISHED 9
// The game stopped the play.
#define TS_REASON_STOPPED 10
// The play's place is out of range.
#define TS_REASON_OUT_OF_RANGE 11
// The sound's Type= depends on the shroud, and its cell is in the wrong state.
#define TS_REASON_SHROUDED 26
// The output stalled for longer than the play had left to run.
#define TS_REASON_STALLED 12
// The file of a stream or an endless loop could not be read to its end.
#define TS_REASON_READ_FAILED 13
// The level of the speech or music group was 0.
#define TS_REASON_LEVEL_ZERO 14
// Speech: EVA was muted.
#define TS_REASON_MUTED 15
// Speech: the line was already playing or queued.
#define TS_REASON_DUPLICATE 16
// Speech: EVA.INI does not list the line.
#define TS_REASON_UNLISTED 17
// Speech: eight lines were queued, and this one was dropped to make room for a new one.
#define TS_REASON_QUEUE_FULL 18
// Speech: only one STANDARD line can be queued, and another line won that slot on priority.
#define TS_REASON_OUTRANKED 19
// Speech: a line with Control=INTERRUPT or TS_SPEAK_AT_ONCE replaced this one.
#define TS_REASON_INTERRUPTED 20
// Music: a theme or TS_THEME_QUIET was already pending.
#define TS_REASON_PENDING 21
// Music: the playlist skipped the theme because of its Normal=, Side=, RequiredAddon= or Scenario=.
#define TS_REASON_NOT_NORMAL 22
#define TS_REASON_SIDE 23
#define TS_REASON_ADDON 24
#define TS_REASON_SCENARIO 25

// Something that happened to a play, with the values that decided it.
typedef struct TsEvent {
    uint32_t struct_size;
    // A TS_EVENT_* value.
    int32_t kind;
    // A TS_REASON_* value.
    int32_t reason;
    // How many events before this one were discarded because the log was full.
    uint32_t missed;
    // The `now_ms` of the last tick before the event.
    uint32_t time_ms;
    // The play that the event is about. A refused request also gets a handle here, which is already stale.
    TsPlay play;
    // Its sound, or TS_SOUND_NONE for a stream, a sink or a file from memory.
    TsSoundId sound;
    // Its Priority=.
    int32_t priority;
    // Its loudness from 0 to 1: the product of Volume=, VShift=, the volume that you passed and the distance fade.
    float loudness;
    // The play that it competed with, or 0, followed by the same values for that play.
    TsPlay other_play;
    TsSoundId other_sound;
    int32_t other_priority;
    float other_loudness;
    // The sound's Limit=.
    int32_t limit;
    // The number of voices at the time.
    int32_t channels;
    // For TS_EVENT_RESTING, the length of the delay. Otherwise, how long the play was queued.
    uint32_t wait_ms;
    // The event as an English sentence. Do not parse it, because the wording may change.
    char text[256];
} TsEvent;

// Removes the oldest event from the log and stores it in `out`. Polling is optional, and the log keeps the last 2048
// events. If an emitter is refused many times in a row, only the first refusal is logged and counted.
//
// Returns TS_OK, or TS_EMPTY if the log is empty.
TsResult TS_CALL ts_sound_poll_event(TsSound *manager, TsEvent *out);

// Starts recording every call and decision in a text file, which the commands `ts-sound why` and `ts-sound render` can
// replay. The file is written at each tick. If a write fails, the trace ends with a warning.
//
//   utf8_path  the file to create or overwrite, or NULL to stop recording. Any earlier trace ends.
//
// Returns TS_OK, or TS_ERR_IO if the file cannot be created. On error an earlier trace continues.
TsResult TS_CALL ts_sound_trace(TsSound *manager, const char *utf8_path);

// Current usage. Stopped sounds that are still fading out are not counted.
typedef struct TsSoundStats {
    uint32_t struct_size;
    // The number of voices for effects, and how many of them are in use.
    uint32_t channels;
    uint32_t voices_in_use;
    // The number of plays that are playing, resting or queued, in all groups.
    uint32_t live_plays;
    uint32_t emitters;
    // The memory that samples use, which counts against TsSoundConfig.cache_bytes.
    uint32_t cache_bytes;
} TsSoundStats;

// Stores the manager's current usage in `out`. Returns TS_OK.
TsResult TS_CALL ts_sound_stats(TsSound *manager, TsSoundStats *out);

// How often a sound was requested, and how often each TS_EVENT_* outcome followed. The counts survive a reload of the
// INI, and wrap around at 2^32.
typedef struct TsSoundCounters {
    uint32_t struct_size;
    uint32_t requested;
    uint32_t started;
    uint32_t refused;
    uint32_t displaced;
    uint32_t dropped;
} TsSoundCounters;

// Stores a sound's counters in `out`. Returns TS_OK, or TS_ERR_ARGUMENT if the id is unknown.
TsResult TS_CALL ts_sound_counters(TsSound *manager, TsSoundId sound, TsSoundCounters *out);

// =====================================================================================================================
// Decoding in the background
//
// Without a worker, samples and streams are decoded during your calls, so the first play of a sound can take a few
// milliseconds. A worker does that on another thread, and also refills your sound buffers, so music continues while
// the game stalls. It does not change which sounds play. It calls your file and buffer callbacks, but never `log` or
// `is_revealed`.
// =====================================================================================================================

// Starts a worker thread, which runs until the manager is destroyed. Calling it again does nothing.
//
// Returns TS_OK, or TS_ERR_HOST if the thread could not be created.
TsResult TS_CALL ts_sound_start_worker(TsSound *manager);

// Does one small step of the worker's job. Use it instead of ts_sound_start_worker if you want to own the thread, and
// call it in a loop.
//
//   wait_ms  how long to wait for work if there is none. It never waits for more than 50 ms.
//
// Returns TS_OK if it did some work, or TS_EMPTY if there was none.
//
// Threads: it runs at the same time as other calls. Do not call it on the audio thread.
TsResult TS_CALL ts_sound_work(TsSound *manager, uint32_t wait_ms);

// =====================================================================================================================
// Team priority
//
// Priority= has a second meaning in AI.INI and in maps, which has nothing to do with sound: it decides which AI team
// may take units from another. These functions need no manager.
// =====================================================================================================================

// The team types of a game. It does not change after loading, so threads can share it.
typedef struct TsTeams TsTeams;

// Loads the team types.
//
//   files, count  an array of pointers to the rules, AI and map files, in the order in which the game reads them
//   out           receives the team types, or NULL on failure
//
// Returns TS_OK, or TS_ERR_TOO_LARGE if a file exceeds 16 MiB.
TsResult TS_CALL ts_teams_load(const TsIniFile *const *files, size_t count, TsTeams **out);

// Frees the team types. Passing NULL does nothing.
//
// Threads: no other thread may be using them.
void TS_CALL ts_teams_destroy(TsTeams *teams);

// Returns the number of team types.
int32_t TS_CALL ts_teams_count(const TsTeams *teams);

// Copies the name of the team type at `index`, counted from 0, into `buffer`, and returns its length. See "Strings" at
// the top.
size_t TS_CALL ts_teams_type(const TsTeams *teams, int32_t index, char *buffer, size_t capacity);

// Stores the Priority= of the team type with this name in `out`. A type that sets none has priority 7.
//
// Returns TS_OK, or TS_ERR_ARGUMENT if no [TeamTypes] section lists the name.
TsResult TS_CALL ts_teams_priority(const TsTeams *teams, const char *team_type, int32_t *out);

// Returns SuspendPriority= from [General], which is 20 if no file sets it.
int32_t TS_CALL ts_teams_suspend_priority(const TsTeams *teams);

// Returns 1 if a team with `priority` may take a unit from a team with `holder_priority`, and 0 otherwise.
int32_t TS_CALL ts_team_can_recruit(int32_t priority, int32_t holder_priority);

// Returns 1 if a team with `priority` loses its units when its base is attacked, and 0 otherwise. `suspend_priority`
// comes from ts_teams_suspend_priority.
int32_t TS_CALL ts_team_is_emptied(int32_t priority, int32_t suspend_priority);

#ifdef __cplusplus
}
#endif

#endif
