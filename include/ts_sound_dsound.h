/* Plays ts-sound through DirectSound. This is a header-only helper for C99 and C++11. Link with dsound.
 *
 *     TsBufferApi buffers = ts_dsound_buffer_api(device);
 *     TsSoundConfig config = {.struct_size = sizeof config, .buffers = &buffers};
 *     ts_sound_create(&config, &sound);
 *
 * Only ts_dsound_buffer_api, at the end of this file, and TS_DSOUND_FOCUS are public. docs/outputs.md has more. */
#ifndef TS_SOUND_DSOUND_H
#define TS_SOUND_DSOUND_H

#include <string.h>
#include <windows.h>

#include <mmsystem.h> /* dsound.h needs it, and WIN32_LEAN_AND_MEAN leaves it out */

#include <dsound.h>

#include "ts_sound.h"

/* By default, sounds continue when your window loses the focus, until you call ts_sound_set_paused. To have DirectSound
 * mute them instead, define this as 0 before you include this header. */
#ifndef TS_DSOUND_FOCUS
#define TS_DSOUND_FOCUS DSBCAPS_GLOBALFOCUS
#endif

static inline int32_t TS_CALL ts_dsound_create(void *device, const TsBufferFormat *format, void **buffer) {
    WAVEFORMATEX wave;
    DSBUFFERDESC description;
    IDirectSoundBuffer *created = NULL;
    HRESULT result;
    if (!device) return DSERR_UNINITIALIZED;

    memset(&wave, 0, sizeof wave);
    wave.wFormatTag = WAVE_FORMAT_PCM;
    wave.nChannels = (WORD)format->channels;
    wave.nSamplesPerSec = format->sample_rate;
    wave.wBitsPerSample = (WORD)format->bits;
    wave.nBlockAlign = (WORD)(format->channels * format->bits / 8);
    wave.nAvgBytesPerSec = format->sample_rate * wave.nBlockAlign;

    memset(&description, 0, sizeof description);
    description.dwSize = sizeof description;
    description.dwFlags = DSBCAPS_CTRLVOLUME | DSBCAPS_CTRLPAN | DSBCAPS_GETCURRENTPOSITION2 | (TS_DSOUND_FOCUS);
    description.dwBufferBytes = format->bytes;
    description.lpwfxFormat = &wave;

    result = IDirectSound_CreateSoundBuffer((IDirectSound *)device, &description, &created, NULL);
    *buffer = created;
    return result;
}

static inline void TS_CALL ts_dsound_release(void *device, void *buffer) {
    (void)device;
    IDirectSoundBuffer_Release((IDirectSoundBuffer *)buffer);
}

/* DWORD and uint32_t have the same size but are different types, so results are copied through a DWORD. */
static inline int32_t TS_CALL ts_dsound_lock(void *device, void *buffer, uint32_t offset, uint32_t bytes, void **first,
                                             uint32_t *first_bytes, void **second, uint32_t *second_bytes) {
    DWORD sizes[2] = {0, 0};
    HRESULT result =
        IDirectSoundBuffer_Lock((IDirectSoundBuffer *)buffer, offset, bytes, first, &sizes[0], second, &sizes[1], 0);
    (void)device;
    *first_bytes = sizes[0];
    *second_bytes = sizes[1];
    return result;
}

static inline int32_t TS_CALL ts_dsound_unlock(void *device, void *buffer, void *first, uint32_t first_bytes,
                                               void *second, uint32_t second_bytes) {
    (void)device;
    return IDirectSoundBuffer_Unlock((IDirectSoundBuffer *)buffer, first, first_bytes, second, second_bytes);
}

static inline int32_t TS_CALL ts_dsound_play(void *device, void *buffer, uint32_t looping) {
    (void)device;
    return IDirectSoundBuffer_Play((IDirectSoundBuffer *)buffer, 0, 0, looping ? DSBPLAY_LOOPING : 0);
}

static inline int32_t TS_CALL ts_dsound_stop(void *device, void *buffer) {
    (void)device;
    return IDirectSoundBuffer_Stop((IDirectSoundBuffer *)buffer);
}

static inline int32_t TS_CALL ts_dsound_get_position(void *device, void *buffer, uint32_t *play_cursor,
                                                     uint32_t *write_cursor) {
    DWORD play = 0, write = 0;
    HRESULT result = IDirectSoundBuffer_GetCurrentPosition((IDirectSoundBuffer *)buffer, &play, &write);
    (void)device;
    *play_cursor = play;
    *write_cursor = write;
    return result;
}

static inline int32_t TS_CALL ts_dsound_set_position(void *device, void *buffer, uint32_t play_cursor) {
    (void)device;
    return IDirectSoundBuffer_SetCurrentPosition((IDirectSoundBuffer *)buffer, play_cursor);
}

static inline int32_t TS_CALL ts_dsound_get_status(void *device, void *buffer, uint32_t *status) {
    DWORD bits = 0;
    HRESULT result = IDirectSoundBuffer_GetStatus((IDirectSoundBuffer *)buffer, &bits);
    (void)device;
    *status = bits & (DSBSTATUS_PLAYING | DSBSTATUS_BUFFERLOST | DSBSTATUS_LOOPING);
    return result;
}

static inline int32_t TS_CALL ts_dsound_set_volume(void *device, void *buffer, int32_t hundredths_db) {
    (void)device;
    return IDirectSoundBuffer_SetVolume((IDirectSoundBuffer *)buffer, hundredths_db);
}

static inline int32_t TS_CALL ts_dsound_set_pan(void *device, void *buffer, int32_t hundredths_db) {
    (void)device;
    return IDirectSoundBuffer_SetPan((IDirectSoundBuffer *)buffer, hundredths_db);
}

static inline int32_t TS_CALL ts_dsound_restore(void *device, void *buffer) {
    (void)device;
    return IDirectSoundBuffer_Restore((IDirectSoundBuffer *)buffer);
}

/* Returns the callbacks for TsSoundConfig.buffers.
 *
 * Set the device's cooperative level before you play anything. No reference is added, so release the device only after
 * ts_sound_destroy. In C, cast an IDirectSound8 pointer. If `device` is NULL, play calls fail with TS_ERR_HOST. */
static inline TsBufferApi ts_dsound_buffer_api(IDirectSound *device) {
    TsBufferApi api;
    memset(&api, 0, sizeof api);
    api.struct_size = sizeof api;
    api.user = device;
    api.create = ts_dsound_create;
    api.release = ts_dsound_release;
    api.lock = ts_dsound_lock;
    api.unlock = ts_dsound_unlock;
    api.play = ts_dsound_play;
    api.stop = ts_dsound_stop;
    api.get_position = ts_dsound_get_position;
    api.set_position = ts_dsound_set_position;
    api.get_status = ts_dsound_get_status;
    api.set_volume = ts_dsound_set_volume;
    api.set_pan = ts_dsound_set_pan;
    api.restore = ts_dsound_restore;
    return api;
}

#endif
