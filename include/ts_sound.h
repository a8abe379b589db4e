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


// The version of this interface. It changes only when programs built with an older header must be rebuilt.
#define TS_ABI_VERSION 2

// Values of TsResult.
#define TS_OK 0

// The play, emitter or source no longer exists.
#define TS_STALE 1

// There is nothing to report.
#define TS_EMPTY 2

// The sound is at its Limit, and the new copy is no louder than the quietest.
#define TS_REFUSED_LIMIT 3

// Every voice is held by a play that it cannot displace.
#define TS_REFUSED_PRIORITY 4

// Its Volume, the caller's volume or its fade is 0.
#define TS_REFUSED_INAUDIBLE 5

// None of its samples loads, or the sound is TS_SOUND_NONE.
#define TS_REFUSED_NO_SAMPLE 6

// 1024 plays are live.
#define TS_REFUSED_FULL 7

// The speech line is already playing or queued.
#define TS_REFUSED_DUPLICATE 8

// Another theme, or TS_THEME_QUIET, is already queued.
#define TS_REFUSED_PENDING 9

// The speech line or the theme is not listed in its INI file.
#define TS_REFUSED_UNLISTED 10

// A null pointer, an unknown id, group or flag, NaN, infinity, or a bad struct_size.
#define TS_ERR_ARGUMENT -1

// A file or a save is not what it should be.
#define TS_ERR_FORMAT -2

// A limit was passed.
#define TS_ERR_TOO_LARGE -3

// A file is missing or cannot be read.
#define TS_ERR_IO -4

// The host could not make a sound buffer, the system could not start a thread, or this build cannot open a device.
#define TS_ERR_HOST -5

// A callback called back into its manager.
#define TS_ERR_REENTRANT -6

// A fault in the library. The manager answers every later call with this, and can still be destroyed.
#define TS_ERR_INTERNAL -7

// What a TsBufferApi callback returns for a lost buffer: DSERR_BUFFERLOST, 0x88780096.
#define TS_BUFFER_ERROR_LOST -2005401450

// Bits for TsBufferApi's get_status, as DSBSTATUS_*.
#define TS_BUFFER_STATUS_PLAYING 1
#define TS_BUFFER_STATUS_LOST 2
#define TS_BUFFER_STATUS_LOOPING 4

// Levels for the log callback.
#define TS_LOG_ERROR 1
#define TS_LOG_WARNING 2
#define TS_LOG_NOTE 3

// No sound. Playing it is TS_REFUSED_NO_SAMPLE, not an error.
#define TS_SOUND_NONE -1

// Bits of TsSoundInfo's control, one for each word of Control=.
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

// Bits of TsSoundInfo's type_flags, for the words of Type= that have an effect. SHROUD sets TS_TYPE_UNSHROUDED.
#define TS_TYPE_SCREEN 1
#define TS_TYPE_LOCAL 2
#define TS_TYPE_GLOBAL 4
#define TS_TYPE_UNSHROUDED 8
#define TS_TYPE_SHROUDED 16

// What ts_sound_state returns. A play rests during a Delay, and is queued while it waits for a voice.
#define TS_STATE_GONE 0
#define TS_STATE_PLAYING 1
#define TS_STATE_RESTING 2
#define TS_STATE_QUEUED 3

// A flag of TsPlayParams: start with the body.
#define TS_PLAY_SKIP_ATTACK 1

// A flag of TsPlayParams, for ts_sound_stream only: loop until stopped or finished.
#define TS_PLAY_LOOP 2

// A flag of TsPlayParams: play even at a volume of 0, so that it keeps time and can be turned up.
#define TS_PLAY_EVEN_IF_SILENT 4

// A flag of TsPlayParams, for ts_sound_stream only: the name is the file's whole name, such as AOI.VAR.
#define TS_PLAY_EXACT_NAME 8

// The groups. Effects and system sounds share the Channels voices; the others are outside them, and keep theirs.
#define TS_GROUP_EFFECTS 0
#define TS_GROUP_SPEECH 1
#define TS_GROUP_MUSIC 2
#define TS_GROUP_MOVIE 3

// Effects that ignore the effects slider.
#define TS_GROUP_SYSTEM 4

// Kinds of TsEvent. A play got its first voice.
#define TS_EVENT_STARTED 1

// It lost a contest, and waits in the queue.
#define TS_EVENT_QUEUED 2

// It waits out a Delay.
#define TS_EVENT_RESTING 3

// It got a voice again after a rest.
#define TS_EVENT_RESUMED 4

// It was turned away when it was requested. Each request ends in this or one of the next three.
#define TS_EVENT_REFUSED 5

// It was stopped to make way.
#define TS_EVENT_DISPLACED 6

// It was queued or resting, and then got no voice.
#define TS_EVENT_DROPPED 7

// It came to its end, or the game ended it.
#define TS_EVENT_ENDED 8

// Reasons for a TsEvent. A play got a free voice, or began a rest.
#define TS_REASON_NONE 0

// The sound was at its Limit, so loudness decided between copies.
#define TS_REASON_LIMIT 1

// The sound was at its Limit, and INTERRUPT let the new copy in.
#define TS_REASON_INTERRUPT 2

// Every voice was in use, so Priority decided, or loudness between equals.
#define TS_REASON_PRIORITY 3

// As the TS_REFUSED_* of the same names.
#define TS_REASON_INAUDIBLE 4
#define TS_REASON_NO_SAMPLE 5
#define TS_REASON_FULL 6

// The host could not make a buffer.
#define TS_REASON_NO_BUFFER 7

// Channels was lowered.
#define TS_REASON_CHANNELS 8

// It played to its end.
#define TS_REASON_FINISHED 9

// The game stopped it.
#define TS_REASON_STOPPED 10

// It went out of range, or the shroud changed.
#define TS_REASON_OUT_OF_RANGE 11

// The output stood still for longer than the play had left.
#define TS_REASON_STALLED 12

// A stream's file could not be read to the end.
#define TS_REASON_READ_FAILED 13

// The slider for speech or music was at 0.
#define TS_REASON_LEVEL_ZERO 14

// Why a line is lost. One that has no file has TS_REASON_NO_SAMPLE, as has such a theme. EVA was muted.
#define TS_REASON_MUTED 15

// It was speaking or waiting already.
#define TS_REASON_DUPLICATE 16

// EVA.INI does not list it.
#define TS_REASON_UNLISTED 17

// Eight lines were waiting, and another came.
#define TS_REASON_QUEUE_FULL 18

// Another line had the better claim to the one place for a STANDARD line.
#define TS_REASON_OUTRANKED 19

// An INTERRUPT line came, or one was asked for at once.
#define TS_REASON_INTERRUPTED 20

// Why a theme is passed over. A theme or quiet was pending already.
#define TS_REASON_PENDING 21

// Its Normal=, Side=, RequiredAddon= or Scenario= rules it out.
#define TS_REASON_NOT_NORMAL 22
#define TS_REASON_SIDE 23
#define TS_REASON_ADDON 24
#define TS_REASON_SCENARIO 25

// No line.
#define TS_LINE_NONE -1

// A flag of ts_sound_speak. The line goes ahead of all but critical ones; with an EVA.INI it drops them all, and cuts the
// one that is speaking.
#define TS_SPEAK_AT_ONCE 1

// A line's Category=.
#define TS_CATEGORY_SCENARIO 0
#define TS_CATEGORY_SYSTEM 1

// No theme.
#define TS_THEME_NONE -1

// Whichever theme comes next.
#define TS_THEME_NEXT -2

// Silence, in which no theme is queued until a play, a stop or a queue of TS_THEME_NONE.
#define TS_THEME_QUIET -3

// Flags of ts_sound_music_set_options. Both are off at first.
#define TS_MUSIC_SHUFFLE 1
#define TS_MUSIC_REPEAT 2

// The side of no player.
#define TS_SIDE_NONE -1

// The sound manager.
typedef struct TsSound TsSound;

// A game's team types, for the other meaning of Priority=. It never changes, and needs no manager.
typedef struct TsTeams TsTeams;

// 0 is success. Above 0 is a normal outcome, in which nothing was played. Below 0 is an error.
typedef int32_t TsResult;

// The buffer to make. It is always 16-bit stereo at the manager's rate.
typedef struct TsBufferFormat {
    uint32_t struct_size;
    uint32_t sample_rate;
    uint32_t channels;
    uint32_t bits;
    uint32_t bytes;
} TsBufferFormat;

// The host's sound buffers. Each callback mirrors a method of IDirectSoundBuffer, with the same units and the same
// HRESULT, which is negative on failure. They are called by one thread at a time. ts_sound_dsound.h
// fills this from an IDirectSound.
typedef struct TsBufferApi {
    uint32_t struct_size;
    void *user;
    // Makes a stopped buffer that has volume control, and pan control if set_pan is given.
    int32_t (TS_CALL *create)(void *user, const TsBufferFormat *format, void **buffer);
    void (TS_CALL *release)(void *user, void *buffer);
    // Gives memory to write, in two parts if the range wraps. The library never reads it.
    int32_t (TS_CALL *lock)(void *user, void *buffer, uint32_t offset, uint32_t bytes, void **first,
                            uint32_t *first_bytes, void **second, uint32_t *second_bytes);
    int32_t (TS_CALL *unlock)(void *user, void *buffer, void *first, uint32_t first_bytes, void *second,
                              uint32_t second_bytes);
    // Plays from the play cursor on. On a buffer that is playing, it only changes whether it loops.
    int32_t (TS_CALL *play)(void *user, void *buffer, uint32_t looping);
    // Stops, and leaves the play cursor where it is.
    int32_t (TS_CALL *stop)(void *user, void *buffer);
    int32_t (TS_CALL *get_position)(void *user, void *buffer, uint32_t *play_cursor, uint32_t *write_cursor);
    int32_t (TS_CALL *set_position)(void *user, void *buffer, uint32_t play_cursor);
    // Gives TS_BUFFER_STATUS_* bits.
    int32_t (TS_CALL *get_status)(void *user, void *buffer, uint32_t *status);
    // -10000 to 0.
    int32_t (TS_CALL *set_volume)(void *user, void *buffer, int32_t hundredths_db);
    // -10000 to 10000. Null: the pan is written into the data.
    int32_t (TS_CALL *set_pan)(void *user, void *buffer, int32_t hundredths_db);
    // Null: a lost buffer is released and made again.
    int32_t (TS_CALL *restore)(void *user, void *buffer);
} TsBufferApi;

// How a manager is set up. Zero means the default in every field.
typedef struct TsSoundConfig {
    uint32_t struct_size;
    // 8000 to 192000. The default is 48000.
    uint32_t sample_rate;
    // The same seed and the same calls give the same choices.
    uint32_t seed;
    // How much decoded audio is kept. The default is 64 MiB.
    uint32_t cache_bytes;
    // The host's sound buffers. Null: the built-in mixer, read with ts_sound_render.
    const struct TsBufferApi *buffers;
    // Passed to the two callbacks below.
    void *user;
    // Takes INI diagnostics, and warnings about files and buffers, in UTF-8. Null: they go to standard error.
    void (TS_CALL *log)(void *user, int32_t level, const char *message);
    // Answers whether the player can see a TsPlace's cell. Null: every cell is revealed.
    int32_t (TS_CALL *is_revealed)(void *user, uint32_t cell);
    // The length of each host buffer, 600 to 2500, and so of the longest stall that a loop survives. The default is 1000.
    uint32_t buffer_ms;
    // As ts_sound_set_channels. The default is the INI's Channels.
    uint32_t channels;
} TsSoundConfig;

// The host's own files. Callbacks return 0 for success and below 0 for failure. Unless there is a worker they are
// called by one thread at a time, and never from ts_sound_refill or ts_sound_render.
// A file may be open several times at once, each with its own position.
typedef struct TsFileApi {
    uint32_t struct_size;
    void *user;
    // Opens a file at its start and gives its size, or returns TS_EMPTY if it is not there. `name` is a plain file name,
    // to be matched in any letter case.
    int32_t (TS_CALL *open)(void *user, const char *name, void **file, uint64_t *size);
    // Reads up to `bytes` bytes, and at least one unless the file is at its end.
    int32_t (TS_CALL *read)(void *user, void *file, void *buffer, uint32_t bytes, uint32_t *bytes_read);
    // Moves to `offset` from the start.
    int32_t (TS_CALL *seek)(void *user, void *file, uint64_t offset);
    void (TS_CALL *close)(void *user, void *file);
} TsFileApi;

// An INI file in memory.
typedef struct TsIniFile {
    uint32_t struct_size;
    // What diagnostics call it.
    const char *name;
    const void *data;
    size_t size;
} TsIniFile;

// A sound's position in [SoundList], from 0.
typedef int32_t TsSoundId;

// A definition as read, after defaults and clamping.
typedef struct TsSoundInfo {
    uint32_t struct_size;
    int32_t priority;
    int32_t limit;
    int32_t loop_count;
    int32_t range;
    int32_t attack_count;
    int32_t decay_count;
    int32_t sample_count;
    int32_t delay_min_ms;
    int32_t delay_max_ms;
    int32_t fshift_min;
    int32_t fshift_max;
    int32_t vshift_min;
    int32_t vshift_max;
    float volume;
    float min_volume;
    uint32_t control;
    uint32_t type_flags;
} TsSoundInfo;

// The handle of a play. 0 is none, and the top bit is never set. Once its play is gone, it stays gone.
typedef uint32_t TsPlay;

// A point on the map.
typedef struct TsPlace {
    uint32_t struct_size;
    // In map pixels, as the view is.
    int32_t x;
    int32_t y;
    // The host's own number for the cell, which is_revealed gets back.
    uint32_t cell;
} TsPlace;

// How a sound is to be played.
typedef struct TsPlayParams {
    uint32_t struct_size;
    // 0 to 1. Zero is not the default here: it is refused as inaudible.
    float volume;
    // -1 (left) to 1 (right).
    float pan;
    // A TS_GROUP_*.
    uint32_t group;
    // TS_PLAY_* bits.
    uint32_t flags;
    // Null: no place. Otherwise the view decides fade and pan.
    const struct TsPlace *place;
    // The time over which it rises from silence, tick by tick. It competes for a voice at its full volume.
    uint32_t fade_in_ms;
    // A factor on pitch and speed, 0.1 to 2 in whole percent. The default is 1. A sink ignores it.
    float pitch;
} TsPlayParams;

// A group's factors, each from 0 to 1. A play's amplitude is (its loudness x level x duck x master) ^ (5/3).
typedef struct TsLevels {
    uint32_t struct_size;
    float level;
    float duck;
    float master;
} TsLevels;

// One step in the life of a play, with the figures that decided it.
typedef struct TsEvent {
    uint32_t struct_size;
    // A TS_EVENT_*.
    int32_t kind;
    // A TS_REASON_*.
    int32_t reason;
    // The events just before this one that the log had no room to keep.
    uint32_t missed;
    // The host's clock at the last tick.
    uint32_t time_ms;
    // The play that it happened to. A refused request has a handle here too, which is gone already.
    TsPlay play;
    // TS_SOUND_NONE for a stream, a sink or an image.
    TsSoundId sound;
    int32_t priority;
    float loudness;
    // The play on the other side of a contest, or 0.
    TsPlay other_play;
    TsSoundId other_sound;
    int32_t other_priority;
    float other_loudness;
    // The sound's Limit, and the Channels in force.
    int32_t limit;
    int32_t channels;
    // The length of the rest that begins, or the time that was spent in the queue.
    uint32_t wait_ms;
    // All of it as a sentence for people, in UTF-8. The wording may change.
    char text[256];
} TsEvent;

// How busy a manager is. Fading tails count nowhere.
typedef struct TsSoundStats {
    uint32_t struct_size;
    uint32_t channels;
    // Of the Channels voices.
    uint32_t voices_in_use;
    // Playing, resting or queued, in any group.
    uint32_t live_plays;
    uint32_t emitters;
    // The decoded audio that is kept from files.
    uint32_t cache_bytes;
} TsSoundStats;

// How many requests there were for a sound, and how many met each fate. They last across reloads, and wrap.
typedef struct TsSoundCounters {
    uint32_t struct_size;
    uint32_t requested;
    uint32_t started;
    uint32_t refused;
    uint32_t displaced;
    uint32_t dropped;
} TsSoundCounters;

// An emitter as it stands.
typedef struct TsEmitterInfo {
    uint32_t struct_size;
    TsSoundId sound;
    int32_t x;
    int32_t y;
    uint32_t cell;
    float volume;
    uint32_t group;
    int32_t suspended;
    // Its live play, or 0.
    TsPlay play;
} TsEmitterInfo;

// The PCM that a sink takes: unsigned if 8-bit, signed if 16-bit, left first.
typedef struct TsSinkFormat {
    uint32_t struct_size;
    // 1000 to 384000.
    uint32_t sample_rate;
    // 1 or 2.
    uint32_t channels;
    // 8 or 16.
    uint32_t bits;
} TsSinkFormat;

// How far a sink has got.
typedef struct TsSinkStatus {
    uint32_t struct_size;
    // What a write would take now.
    uint32_t room_bytes;
    // The sink's own frames that have passed the play cursor, or have been rendered.
    // With the built-in mixer, subtract your device's latency.
    uint64_t frames_heard;
    uint64_t frames_written;
} TsSinkStatus;

// A line's position in EVA.INI's [DialogList], from 0.
typedef int32_t TsLineId;

// A theme's position in [Themes], from 0, or TS_THEME_NONE, TS_THEME_NEXT or TS_THEME_QUIET.
typedef int32_t TsThemeId;

// What the playlist is doing.
typedef struct TsMusicStatus {
    uint32_t struct_size;
    // The theme that was started last. TS_THEME_NONE once it is stopped, fails to start, or ends with none to follow.
    TsThemeId theme;
    // What follows it.
    TsThemeId pending;
    // 1 while a theme is current, paused or fading, unless the music's level is 0.
    int32_t playing;
    int32_t paused;
    // TS_MUSIC_* flags.
    uint32_t options;
} TsMusicStatus;

// A theme as read, and whether the playlist would pick it now.
typedef struct TsThemeInfo {
    uint32_t struct_size;
    // TS_REASON_NONE if it is allowed, as those on an options screen are, and else the TS_REASON_* why it is passed over.
    int32_t objection;
    // Length=, which is for display.
    uint32_t length_seconds;
    // Normal= and Repeat=, as 0 or 1.
    int32_t normal;
    int32_t repeat;
    int32_t scenario;
    float volume;
} TsThemeInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The TS_ABI_VERSION of the library that is loaded.
uint32_t TS_CALL ts_sound_abi_version(void);

// The constant's own name, such as "TS_REFUSED_LIMIT", or "unknown". Never null. Any thread.
const char *TS_CALL ts_sound_result_name(TsResult result);

// A sentence about this thread's last result other than TS_OK, which stays until its next. Never null. Any thread.
const char *TS_CALL ts_sound_last_error(void);

// Makes a manager with no sounds. `config` may be null. Returns TS_OK, or TS_ERR_ARGUMENT and a null `*out`. Any thread.
TsResult TS_CALL ts_sound_create(const TsSoundConfig *config, TsSound **out);

// Stops everything, releases every buffer and file, and frees the manager. Does nothing with null, or from a callback.
// Any thread, once every other call on this manager has returned: stop the audio and timer threads first.
void TS_CALL ts_sound_destroy(TsSound *manager);

// Moves time on: frees voices that have ended, starts plays that were waiting, decodes streams and fills buffers.
// Call it every frame, with a millisecond clock that may start anywhere and wrap. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_tick(TsSound *manager, uint32_t now_ms);

// Silences and freezes everything, as when the game loses the focus, or with 0 lets it go on from the same place.
// Returns TS_OK. Any thread, and also from a callback, where it takes effect when the call in progress ends.
TsResult TS_CALL ts_sound_set_paused(TsSound *manager, int32_t paused);

// As ts_sound_create, for a manager that plays on the system's default sound device, at that device's rate, with threads
// of its own. It follows the default when that changes. With no device, plays keep time in silence until there is one.
// Returns TS_OK, TS_ERR_ARGUMENT, or TS_ERR_HOST in a build without the feature `device`. Any thread, but not in DllMain.
TsResult TS_CALL ts_sound_create_with_device(const TsSoundConfig *config, TsSound **out);

// Copies the name of the device that such a manager is playing on, as snprintf does. Returns its length, which is 0
// while there is none. Any thread.
size_t TS_CALL ts_sound_device_name(TsSound *manager, char *buffer, size_t capacity);

// Adds a game's folder and archives in the game's own search order, after the sources that are there, and loads the
// first SOUND.INI and SOUND01.INI that the sources then have. Either is enough. Its THEME.INI, THEME01.INI and EVA.INI, or
// the lack of them, replace those tables too; nothing plays until it is asked for. To change games, call
// ts_sound_clear_sources first. Returns TS_OK, or TS_ERR_IO or TS_ERR_TOO_LARGE with nothing changed. Any thread.
TsResult TS_CALL ts_sound_mount_game(TsSound *manager, const char *utf8_path);

// Adds a folder, whose files are found in any letter case. Folders and file callbacks are searched before archives, and
// otherwise in the order added. A change of sources drops from the cache only the samples that it may replace. Returns TS_OK or TS_ERR_IO. Any thread.
TsResult TS_CALL ts_sound_add_directory(TsSound *manager, const char *utf8_path);

// Adds a MIX archive, on disk or in a source. Returns TS_OK, TS_ERR_IO, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE if it is nested
// more than 8 deep. Any thread.
TsResult TS_CALL ts_sound_add_archive(TsSound *manager, const char *name_or_path);

// Adds the host's own files, under a `name` for messages and for ts_sound_remove_source. They replace any of that
// name, but for streams that are open. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_add_files(TsSound *manager, const char *name, const TsFileApi *files);

// Removes the source that was added under this name or path, or the archive with this file name, and any archive inside
// it. Streams that read from them stop, and none of their files is open on return. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_remove_source(TsSound *manager, const char *name_or_path);

// Removes every source. Samples that were added from memory stay. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_clear_sources(TsSound *manager);

// Decodes the image of an audio file now, as the sample `name`, which has no extension. It comes before all files.
// Returns TS_OK, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE above 8 MiB decoded. Any thread.
TsResult TS_CALL ts_sound_add_sample(TsSound *manager, const char *name, const void *file, size_t size);

// Replaces the sound table with that of `files`, each laid over those before it. Diagnostics go to the log. Live plays go
// on as they began; ids may change. Returns TS_OK, or TS_ERR_TOO_LARGE with nothing changed. Any thread.
TsResult TS_CALL ts_sound_load_ini(TsSound *manager, const TsIniFile *const *files, size_t count);

// As ts_sound_load_ini, with files that are found by name in the sources. Returns TS_ERR_IO too, if one is missing.
// Any thread.
TsResult TS_CALL ts_sound_load_ini_by_name(TsSound *manager, const char *const *names, size_t count);

// Returns a number that changes with each load of definitions, when ids should be looked up again. It is 0 before the
// first, and on an error. Any thread.
uint32_t TS_CALL ts_sound_generation(TsSound *manager);

// Returns the number of sounds, or 0 on an error. Any thread.
int32_t TS_CALL ts_sound_count(TsSound *manager);

// Returns the sound with this name, in any letter case, or TS_SOUND_NONE. Any thread.
TsSoundId TS_CALL ts_sound_find(TsSound *manager, const char *name);

// Gives a sound's definition. Returns TS_OK, or TS_ERR_ARGUMENT for an unknown id. Any thread.
TsResult TS_CALL ts_sound_describe(TsSound *manager, TsSoundId sound, TsSoundInfo *out);

// Copies a sound's name as snprintf would. Returns its full length, or 0 and an empty string on an error. Any thread.
size_t TS_CALL ts_sound_name(TsSound *manager, TsSoundId sound, char *buffer, size_t capacity);

// As ts_sound_name, for the sample at `index` in a sound's Sounds=. Any thread.
size_t TS_CALL ts_sound_sample_name(TsSound *manager, TsSoundId sound, int32_t index, char *buffer, size_t capacity);

// Reads a sound's samples now, so that playing it reads no file. Returns TS_OK, or TS_REFUSED_NO_SAMPLE if none of them
// loads. Any thread.
TsResult TS_CALL ts_sound_preload(TsSound *manager, TsSoundId sound);

// Preloads the sounds in the order of their ids, until the cache is full. Returns how many it got to. Any thread.
int32_t TS_CALL ts_sound_preload_all(TsSound *manager);

// Plays a sound as an effect. If it wins a voice, samples that are not cached are read now or by the worker. Returns a
// handle, or 0 if it was not played: ts_sound_last_error says why,
// and for any sound but TS_SOUND_NONE so does the event log. Any thread.
TsPlay TS_CALL ts_sound_play(TsSound *manager, TsSoundId sound, float volume, float pan);

// Plays a sound with a group, flags or a place. Returns TS_OK and a handle, also if the play is queued or resting; or else
// a TS_REFUSED_*, or TS_ERR_HOST if no buffer could be made, and a handle of 0. Any thread.
TsResult TS_CALL ts_sound_play_ex(TsSound *manager, TsSoundId sound, const TsPlayParams *params, TsPlay *out);

// Plays the image of an audio file once, with a `priority` clamped to 0..255 and no Limit. The image may be freed on
// return. The latest images are kept decoded, and known again by their bytes.
// Returns as ts_sound_play_ex, or TS_ERR_FORMAT or TS_ERR_TOO_LARGE. Any thread.
TsResult TS_CALL ts_sound_play_image(TsSound *manager, const void *file, size_t size, int32_t priority,
                                     const TsPlayParams *params, TsPlay *out);

// Returns a play's TS_STATE_* as of the last tick or request, and TS_STATE_GONE on an error. Any thread.
int32_t TS_CALL ts_sound_state(TsSound *manager, TsPlay play);

// Returns the sound of a live play, or TS_SOUND_NONE if it is gone or is a stream, a sink or an image. Any thread.
TsSoundId TS_CALL ts_sound_sound_of(TsSound *manager, TsPlay play);

// Returns 1 while a play has a voice, or has been stopped and is still fading as of the last tick; else 0. Any thread.
int32_t TS_CALL ts_sound_is_sounding(TsSound *manager, TsPlay play);

// Fades a play out over `fade_ms`, or 5 ms if that is 0, without its decay. The handle is gone at once. A stream has
// closed its file on return, so it fades for 4000 ms at most. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_stop(TsSound *manager, TsPlay play, uint32_t fade_ms);

// Lets a loop complete its cycle and play its decay, or a sink play what it holds. Other plays are left alone.
// Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_finish(TsSound *manager, TsPlay play);

// Breaks off a loop's cycle and goes to its decay at once. Other plays are left alone. Returns TS_OK or TS_STALE.
// Any thread.
TsResult TS_CALL ts_sound_leave_loop(TsSound *manager, TsPlay play);

// Fades any play over 250 ms and then plays its decay at full level, as OpenTS's End does. With no decay to come, the
// handle is gone at once. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_end(TsSound *manager, TsPlay play);

// Changes the caller's volume of a play. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_set_volume(TsSound *manager, TsPlay play, float volume);

// Moves the caller's volume of a play in a straight line over `ms`, tick by tick. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_glide_volume(TsSound *manager, TsPlay play, float volume, uint32_t ms);

// Changes the pan of a play, unless it has a place. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_set_pan(TsSound *manager, TsPlay play, float pan);

// Freezes one play, which keeps its voice, or with 0 lets it go on. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_set_play_paused(TsSound *manager, TsPlay play, int32_t paused);

// Fades a play over `ms` and then freezes it, or with 0 lets it go on and fades it in. Returns TS_OK or TS_STALE.
// Any thread.
TsResult TS_CALL ts_sound_fade_play_paused(TsSound *manager, TsPlay play, int32_t paused, uint32_t ms);

// Mixes the next `frames` frames, left then right, from -1 to 1. It never waits, allocates or reads a file. Returns TS_OK,
// or an error and silence: TS_ERR_ARGUMENT if the manager has host buffers. One audio thread.
TsResult TS_CALL ts_sound_render(TsSound *manager, float *stereo, size_t frames);

// As ts_sound_render, in 16 bits. One audio thread.
TsResult TS_CALL ts_sound_render_s16(TsSound *manager, int16_t *stereo, size_t frames);

// Does a tick's work on the host's buffers, refilling and restoring them, so that loops play on while the game loads.
// One of the two must come every 500 ms. It calls only the buffer callbacks, and does nothing with the built-in mixer.
// Returns TS_OK. Any thread, typically a timer's; it does not wait for a call that is reading a file.
TsResult TS_CALL ts_sound_refill(TsSound *manager);

// Releases every buffer, and goes on from the same place with those of `buffers`. To make a device again, pass null,
// which leaves plays waiting and new ones failing, and then the new table. Returns TS_OK, or TS_ERR_ARGUMENT if the
// manager uses the built-in mixer. Any thread.
TsResult TS_CALL ts_sound_set_buffers(TsSound *manager, const TsBufferApi *buffers);

// Sets a group's slider, from 0 to 1. It reaches plays under way. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_set_group_level(TsSound *manager, uint32_t group, float level);

// Fades a group's second factor over the ticks of `fade_ms`, as for music under speech. 1 undoes it. Returns TS_OK.
// Any thread.
TsResult TS_CALL ts_sound_set_duck(TsSound *manager, uint32_t group, float level, uint32_t fade_ms);

// Fades the level of everything over the ticks of `fade_ms`. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_set_master_level(TsSound *manager, float level, uint32_t fade_ms);

// Gives a group's factors as they stand in any fade. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_levels(TsSound *manager, uint32_t group, TsLevels *out);

// Stops every play of a group as ts_sound_stop does, and hurries any slower fade in it. Its emitters start again at the
// next view. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_stop_group(TsSound *manager, uint32_t group, uint32_t fade_ms);

// Overrides the INI's Channels, clamped to 4..32, or with 0 goes back to it. Plays that no longer fit are displaced.
// Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_set_channels(TsSound *manager, uint32_t channels);

// Gives the oldest event that has not been polled. The log keeps the last 2048, and polling is optional. Of an emitter
// that is refused again and again, only the first refusal is logged and counted. Returns TS_OK or TS_EMPTY. Any thread.
TsResult TS_CALL ts_sound_poll_event(TsSound *manager, TsEvent *out);

// Writes every call and decision from now on to a text file, for `ts-sound why` and `ts-sound render`. A file that is
// there is replaced. Null ends the trace, as does another that starts. Each tick writes the frame before it; if that
// fails, the trace ends with a warning. Returns TS_OK, or TS_ERR_IO with nothing changed. Any thread.
TsResult TS_CALL ts_sound_trace(TsSound *manager, const char *utf8_path);

// Gives how busy the manager is. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_stats(TsSound *manager, TsSoundStats *out);

// Gives what became of the requests for a sound. Returns TS_OK, or TS_ERR_ARGUMENT for an unknown id. Any thread.
TsResult TS_CALL ts_sound_counters(TsSound *manager, TsSoundId sound, TsSoundCounters *out);

// Says what is on screen, in map pixels. Call it every frame: placed plays follow it, and emitters that can be heard start
// again. Returns TS_OK, or TS_ERR_ARGUMENT for an empty view. Any thread.
TsResult TS_CALL ts_sound_set_view(TsSound *manager, int32_t left, int32_t top, int32_t width, int32_t height);

// Plays a sound at a point on the map.
TsPlay TS_CALL ts_sound_play_at(TsSound *manager, TsSoundId sound, float volume, int32_t x, int32_t y, uint32_t cell);

// Moves a play, or gives it a place. Out of range it stops for good. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_set_place(TsSound *manager, TsPlay play, const TsPlace *place);

// Keeps a sound at the place in `params`, under a key of the host's choice, in place of any emitter that has it. Emitters
// wait for the first view. An endless loop returns TS_OK whether or not it is heard, and starts again whenever it can be.
// Any other sound plays once, returns as ts_sound_play_ex, and removes itself; TS_SOUND_NONE only frees the key.
// Past 4096: TS_ERR_TOO_LARGE. Any thread.
TsResult TS_CALL ts_sound_emitter_add(TsSound *manager, uint64_t key, TsSoundId sound, const TsPlayParams *params);

// Removes an emitter and stops its play. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_emitter_remove(TsSound *manager, uint64_t key);

// Removes every emitter and stops their plays. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_emitter_clear(TsSound *manager);

// Moves an emitter and its play. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_emitter_move(TsSound *manager, uint64_t key, const TsPlace *place);

// Keeps an emitter silent, as while its object is off the map, or with 0 lets it start again at the next view.
// Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_emitter_set_suspended(TsSound *manager, uint64_t key, int32_t suspended);

// Gives an emitter as it stands. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_emitter_describe(TsSound *manager, uint64_t key, TsEmitterInfo *out);

// Copies the emitters' keys in rising order, as many as fit; `keys` may be null if `capacity` is 0. Returns how many
// emitters there are, or 0 on an error. Any thread.
size_t TS_CALL ts_sound_emitter_list(TsSound *manager, uint64_t *keys, size_t capacity);

// Writes the emitters of endless loops for a saved game, and gives their `size`. With a null buffer it only gives the size.
// Returns TS_OK, or TS_ERR_TOO_LARGE and the size needed if `capacity` is less. Any thread.
TsResult TS_CALL ts_sound_save(TsSound *manager, void *buffer, size_t capacity, size_t *size);

// Replaces all emitters with those of a save. They start at the next view, without their attack. Returns TS_OK, or
// TS_ERR_FORMAT or TS_ERR_TOO_LARGE with nothing changed. Any thread.
TsResult TS_CALL ts_sound_restore(TsSound *manager, const void *data, size_t size);

// Plays a file from the sources, decoding it at each tick, for music and speech. `name` is looked up as a sample's is. The
// handle is a play's like any other. Returns as ts_sound_play_ex, or TS_ERR_IO, TS_ERR_FORMAT, or TS_ERR_TOO_LARGE past 32
// streams and sinks. Any thread.
TsResult TS_CALL ts_sound_stream(TsSound *manager, const char *name, const TsPlayParams *params, TsPlay *out);

// Finds whether ts_sound_stream would find a file for `name` that decodes, and gives its length, or 0 if it states none.
// `flags` is 0 or TS_PLAY_EXACT_NAME. Returns TS_OK; or TS_EMPTY if there is no such file, TS_ERR_FORMAT or TS_ERR_IO, and
// a length of 0. Any thread.
TsResult TS_CALL ts_sound_stream_length(TsSound *manager, const char *name, uint32_t flags, uint32_t *ms);

// Has a stream or an image loop until it is stopped or finished, also after a ts_sound_finish. Other plays are left alone.
// Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_start_looping(TsSound *manager, TsPlay play);

// Starts a play that sounds whatever is written to it, for a movie. It holds five seconds, and waits in silence when it has
// nothing. End it with ts_sound_finish or ts_sound_stop. Returns as ts_sound_play_ex, or TS_ERR_TOO_LARGE past 32 streams
// and sinks. Any thread.
TsResult TS_CALL ts_sound_sink_open(TsSound *manager, const TsSinkFormat *format, const TsPlayParams *params,
                                    TsPlay *out);

// Gives a sink as much of `pcm`, which must be whole frames, as it has room for, and counts those bytes in `taken`. The
// last two frames are heard once more follow or the sink is finished. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_sink_write(TsSound *manager, TsPlay sink, const void *pcm, size_t bytes, size_t *taken);

// Gives a sink's clock and room as of this moment. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_sink_status(TsSound *manager, TsPlay sink, TsSinkStatus *out);

// Gives the clock for a movie's picture, in the sink's frames. It follows the sound. Once some has been heard, it runs on by
// `now_ms` whenever the sound stands still, as when the track is short or the device is lost, and returns to the sound when
// that moves. A pause does not count. Returns TS_OK or TS_STALE. Any thread.
TsResult TS_CALL ts_sound_sink_clock(TsSound *manager, TsPlay sink, uint32_t now_ms, uint64_t *frames);

// Asks for a line: a file's name without its extension or, once there is an EVA.INI, the name of one of its lines. Returns
// TS_OK if it is heard or waits; TS_REFUSED_INAUDIBLE at level 0 or when muted; TS_REFUSED_LIMIT if it is speaking or waiting
// already; TS_REFUSED_PRIORITY if one that waits outranks it; TS_REFUSED_NO_SAMPLE if it is not listed, or is due at once
// and has no file; or TS_ERR_HOST if it is due at once and there is no buffer. Any thread.
TsResult TS_CALL ts_sound_speak(TsSound *manager, const char *line, uint32_t flags);

// Drops the lines that wait, and cuts the one that is heard. Its file is closed on return. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_speech_stop(TsSound *manager);

// Returns 1 while a line is heard or waits, and else 0, also on an error. While ticks come and nothing is paused, it turns
// 0 in time whatever becomes of the files or the output. Any thread.
int32_t TS_CALL ts_sound_is_speaking(TsSound *manager);

// Refuses new requests for EVA's own files, whose names begin with 00- or 01-. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_speech_set_muted(TsSound *manager, int32_t muted);

// Returns 1 if EVA is muted, which a saved game should store, and else 0. Any thread.
int32_t TS_CALL ts_sound_speech_is_muted(TsSound *manager);

// Stops speech, and puts the speech archives of `side` in place of the last side's, behind all other sources. `side` is a
// position in the rules' [Sides]: 0 is GDI and 1 is Nod. `firestorm` is whether Firestorm is being played. Returns TS_OK.
// Any thread.
TsResult TS_CALL ts_sound_speech_set_side(TsSound *manager, int32_t side, int32_t firestorm);

// Has the queue set the music group's duck to `level` while it speaks, over `fade_ms` each way. 1, as at first, turns that
// off. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_speech_set_ducking(TsSound *manager, float level, uint32_t fade_ms);

// Returns the line of EVA.INI that is speaking, or TS_LINE_NONE. Any thread.
TsLineId TS_CALL ts_sound_speaking_line(TsSound *manager);

// Copies the name of the line that is speaking, or of its file if there is no EVA.INI, as snprintf would. Returns its full
// length, or 0 and an empty string if none is. Any thread.
size_t TS_CALL ts_sound_speaking_name(TsSound *manager, char *buffer, size_t capacity);

// Stops speech, and replaces the table of lines with that of an EVA.INI. With no lines, OpenTS's rules are back. Returns as
// ts_sound_load_ini. Any thread.
TsResult TS_CALL ts_sound_load_speech(TsSound *manager, const TsIniFile *const *files, size_t count);

// As ts_sound_load_speech, with files that are found by name in the sources. Returns TS_ERR_IO too, if one is missing.
// Any thread.
TsResult TS_CALL ts_sound_load_speech_by_name(TsSound *manager, const char *const *names, size_t count);

// Returns the number of lines in EVA.INI, or 0. Any thread.
int32_t TS_CALL ts_sound_line_count(TsSound *manager);

// Returns the line with this name, in any letter case, or TS_LINE_NONE. Any thread.
TsLineId TS_CALL ts_sound_line_find(TsSound *manager, const char *name);

// As ts_sound_name, for a line. A trigger's number becomes a name for ts_sound_speak this way. Any thread.
size_t TS_CALL ts_sound_line_name(TsSound *manager, TsLineId line, char *buffer, size_t capacity);

// As ts_sound_name, for a line's subtitle, which may be empty. Any thread.
size_t TS_CALL ts_sound_line_text(TsSound *manager, TsLineId line, char *buffer, size_t capacity);

// Returns a line's TS_CATEGORY_*, or TS_CATEGORY_SCENARIO on an error. Any thread.
int32_t TS_CALL ts_sound_line_category(TsSound *manager, TsLineId line);

// Cuts the current theme and starts this one, with nothing to follow it. TS_THEME_NEXT, and any theme at level 0, is left
// pending as a queued one is. Returns TS_OK; TS_REFUSED_NO_SAMPLE if it has no file that decodes; or TS_ERR_HOST if there
// is no buffer. Any thread.
TsResult TS_CALL ts_sound_music_play(TsSound *manager, TsThemeId theme);

// Fades the current theme and then starts this one, or cross-fades to it. After that the list runs on by itself. Returns
// TS_OK; TS_REFUSED_INAUDIBLE at level 0; or TS_REFUSED_LIMIT for a theme or TS_THEME_NEXT while a theme or quiet is pending.
// Any thread.
TsResult TS_CALL ts_sound_music_queue(TsSound *manager, TsThemeId theme);

// Cuts the current theme or, unless `fade` is 0, fades it over FadeOut, tick by tick. Forgets what was pending, any pause,
// and the place in the list. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_music_stop(TsSound *manager, int32_t fade);

// Sets shuffle and repeat. Repeat reaches the current theme at once. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_music_set_options(TsSound *manager, uint32_t flags);

// Holds the current theme and loops this one, as an ion storm does. TS_THEME_NONE fades that out and resumes the first.
// Returns TS_OK; or, with nothing changed, TS_REFUSED_INAUDIBLE at level 0, TS_REFUSED_NO_SAMPLE or TS_ERR_HOST. Any thread.
TsResult TS_CALL ts_sound_music_interrupt(TsSound *manager, TsThemeId theme);

// Fades the music and holds its place, as for a movie, or fades it in again. That takes 250 ms of ticks, so go on ticking
// during the movie. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_music_set_paused(TsSound *manager, int32_t paused);

// While a scenario is loading, ticks start no theme. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_music_set_loading(TsSound *manager, int32_t loading);

// Lowers the music to IonStormVolume or brings it back, for a storm that is a sound and not a theme. Unless `glide` is 0,
// that takes FadeOut. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_music_set_storm(TsSound *manager, int32_t on, int32_t glide);

// Gives what the playlist was doing at the last tick or call. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_music_status(TsSound *manager, TsMusicStatus *out);

// Says who is playing what, which decides the themes that are allowed. `side` is a position in the rules' [Sides], or
// TS_SIDE_NONE. `mission` is the mission's number in a campaign, and else negative. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_set_player(TsSound *manager, int32_t side, int32_t mission, int32_t firestorm);

// Gives the names in the rules' [Sides], in order. ts_sound_mount_game reads them itself; otherwise they are the game's own
// until this. Side= is checked against them when themes are loaded. Returns TS_OK. Any thread.
TsResult TS_CALL ts_sound_set_sides(TsSound *manager, const char *const *names, size_t count);

// Replaces the table of themes with that of THEME.INI and any files laid over it. The music goes on if its theme is still
// listed; ids may change. Returns as ts_sound_load_ini. Any thread.
TsResult TS_CALL ts_sound_load_themes(TsSound *manager, const TsIniFile *const *files, size_t count);

// As ts_sound_load_themes, with files that are found by name in the sources. Returns TS_ERR_IO too, if one is missing.
// Any thread.
TsResult TS_CALL ts_sound_load_themes_by_name(TsSound *manager, const char *const *names, size_t count);

// Returns the number of themes, or 0 on an error. Any thread.
int32_t TS_CALL ts_sound_theme_count(TsSound *manager);

// Returns the theme with this name in any letter case, or else the first whose title contains it in exact case, or
// TS_THEME_NONE. Any thread.
TsThemeId TS_CALL ts_sound_theme_find(TsSound *manager, const char *name);

// Gives a theme's definition. Its file is tried once after each change of sources. Returns TS_OK, or TS_ERR_ARGUMENT for an
// unknown id. Any thread.
TsResult TS_CALL ts_sound_theme_describe(TsSound *manager, TsThemeId theme, TsThemeInfo *out);

// As ts_sound_name, for a theme's name in [Themes]. Any thread.
size_t TS_CALL ts_sound_theme_name(TsSound *manager, TsThemeId theme, char *buffer, size_t capacity);

// As ts_sound_name, for a theme's title, which may be empty. Any thread.
size_t TS_CALL ts_sound_theme_title(TsSound *manager, TsThemeId theme, char *buffer, size_t capacity);

// As ts_sound_name, for a theme's artist, which may be empty. Any thread.
size_t TS_CALL ts_sound_theme_artist(TsSound *manager, TsThemeId theme, char *buffer, size_t capacity);

// Starts a thread of the library's, which decodes samples and streams and tops up the host's buffers until the manager is
// destroyed. No call then waits for a sample, music plays on while the game stalls, and the decisions stay the same.
// The worker calls the buffer callbacks, one thread at a time as ever, and the file callbacks, also while another thread
// does so on another file. Returns TS_OK, or TS_ERR_HOST. Any thread.
TsResult TS_CALL ts_sound_start_worker(TsSound *manager);

// As ts_sound_start_worker, on a thread of your own: from the first call on, call it again and again. It does a
// millisecond or two of work and returns TS_OK, or finds none, waits for more for up to `wait_ms` or 50 ms, and returns
// TS_EMPTY. Any thread but the audio thread.
TsResult TS_CALL ts_sound_work(TsSound *manager, uint32_t wait_ms);

// Reads the rules, AI and map files, in the order that the game does. Returns TS_OK, or TS_ERR_TOO_LARGE and a null
// `*out`. Any thread.
TsResult TS_CALL ts_teams_load(const TsIniFile *const *files, size_t count, TsTeams **out);

// Frees the team types. Does nothing with null. Any thread, once every other call on them has returned.
void TS_CALL ts_teams_destroy(TsTeams *teams);

// Returns the number of team types, or 0 on an error. Any thread.
int32_t TS_CALL ts_teams_count(const TsTeams *teams);

// Copies the id of the team type at `index` as snprintf would. Returns its full length, or 0 and an empty string on an
// error. Any thread.
size_t TS_CALL ts_teams_type(const TsTeams *teams, int32_t index, char *buffer, size_t capacity);

// Gives a team type's Priority. Returns TS_OK, or TS_ERR_ARGUMENT if no [TeamTypes] lists it. Any thread.
TsResult TS_CALL ts_teams_priority(const TsTeams *teams, const char *team_type, int32_t *out);

// Returns [General] SuspendPriority, or 0 on an error. Any thread.
int32_t TS_CALL ts_teams_suspend_priority(const TsTeams *teams);

// Returns 1 if a team of `priority` may take an object from a team of `holder_priority`, else 0. Any thread.
int32_t TS_CALL ts_team_can_recruit(int32_t priority, int32_t holder_priority);

// Returns 1 if a team of `priority` is emptied when its base is attacked, else 0. Any thread.
int32_t TS_CALL ts_team_is_emptied(int32_t priority, int32_t suspend_priority);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif
