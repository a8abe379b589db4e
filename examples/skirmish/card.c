#include "card.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BUFFERS = 128, FRAME_BYTES = 4, FAILED = -1 };

typedef struct Buffer {
    char *data; /* NULL while the slot is free */
    uint32_t bytes, cursor, status;
    int32_t volume, pan; /* in hundredths of a decibel */
} Buffer;

static Buffer buffers[MAX_BUFFERS];

static Buffer *buffer_of(void *user, void *handle) {
    (void)user;
    return handle;
}

static int32_t TS_CALL create(void *user, const TsBufferFormat *format, void **handle) {
    (void)user;
    for (Buffer *buffer = buffers; buffer < buffers + MAX_BUFFERS; buffer++) {
        if (buffer->data) continue;
        *buffer = (Buffer){.data = calloc(format->bytes, 1), .bytes = format->bytes};
        *handle = buffer;
        return buffer->data ? 0 : FAILED;
    }
    return FAILED;
}

static void TS_CALL release(void *user, void *handle) {
    Buffer *buffer = buffer_of(user, handle);
    free(buffer->data);
    *buffer = (Buffer){0};
}

static int32_t TS_CALL lock(void *user, void *handle, uint32_t offset, uint32_t bytes, void **first,
                            uint32_t *first_bytes, void **second, uint32_t *second_bytes) {
    Buffer *buffer = buffer_of(user, handle);
    *first = buffer->data + offset;
    *first_bytes = bytes < buffer->bytes - offset ? bytes : buffer->bytes - offset;
    *second_bytes = bytes - *first_bytes;
    *second = *second_bytes ? buffer->data : NULL;
    return 0;
}

/* The library wrote straight into the buffer, so there is nothing to copy. */
static int32_t TS_CALL unlock(void *user, void *handle, void *first, uint32_t first_bytes, void *second,
                              uint32_t second_bytes) {
    (void)user, (void)handle, (void)first, (void)first_bytes, (void)second, (void)second_bytes;
    return 0;
}

static int32_t TS_CALL play(void *user, void *handle, uint32_t looping) {
    buffer_of(user, handle)->status = TS_BUFFER_STATUS_PLAYING | (looping ? TS_BUFFER_STATUS_LOOPING : 0);
    return 0;
}

static int32_t TS_CALL stop(void *user, void *handle) {
    buffer_of(user, handle)->status = 0;
    return 0;
}

static int32_t TS_CALL get_position(void *user, void *handle, uint32_t *play_cursor, uint32_t *write_cursor) {
    *play_cursor = *write_cursor = buffer_of(user, handle)->cursor;
    return 0;
}

static int32_t TS_CALL set_position(void *user, void *handle, uint32_t play_cursor) {
    buffer_of(user, handle)->cursor = play_cursor;
    return 0;
}

static int32_t TS_CALL get_status(void *user, void *handle, uint32_t *status) {
    *status = buffer_of(user, handle)->status;
    return 0;
}

static int32_t TS_CALL set_volume(void *user, void *handle, int32_t hundredths_db) {
    buffer_of(user, handle)->volume = hundredths_db;
    return 0;
}

static int32_t TS_CALL set_pan(void *user, void *handle, int32_t hundredths_db) {
    buffer_of(user, handle)->pan = hundredths_db;
    return 0;
}

const TsBufferApi card_buffers = {
    sizeof(TsBufferApi), NULL,         create,     release,    lock,    unlock, play, stop,
    get_position,        set_position, get_status, set_volume, set_pan, NULL,
};

static float gain(int32_t hundredths_db) {
    return (float)pow(10, hundredths_db / 2000.0);
}

void card_play(float *stereo, size_t frames) {
    memset(stereo, 0, 2 * frames * sizeof *stereo);
    for (Buffer *buffer = buffers; buffer < buffers + MAX_BUFFERS; buffer++) {
        const float left = gain(buffer->volume - (buffer->pan > 0 ? buffer->pan : 0));
        const float right = gain(buffer->volume + (buffer->pan < 0 ? buffer->pan : 0));
        for (size_t i = 0; i < frames && buffer->status; i++) {
            const int16_t *frame = (const int16_t *)(buffer->data + buffer->cursor);
            stereo[2 * i] += frame[0] * left / 32768;
            stereo[2 * i + 1] += frame[1] * right / 32768;
            buffer->cursor = (buffer->cursor + FRAME_BYTES) % buffer->bytes;
            if (buffer->cursor == 0 && !(buffer->status & TS_BUFFER_STATUS_LOOPING)) buffer->status = 0;
        }
    }
}
