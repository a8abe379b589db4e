#include "fake_dsound.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME = 4, SILENT_DB = -10000 };

const char *const fake_call_names[FAKE_CALLS] = {"create",     "lock",         "unlock",       "play",
                                                 "stop",       "get_position", "set_position", "get_status",
                                                 "set_volume", "set_pan",      "restore",      "release"};

/* One loud frame that stands for memory which nobody has written. */
static const unsigned char garbage[FRAME] = {0xA5, 0x6B, 0x3C, 0x91};

static void fill_with_garbage(unsigned char *memory, uint32_t bytes) {
    uint32_t filled = bytes < FRAME ? bytes : FRAME;
    memcpy(memory, garbage, filled);
    for (; filled < bytes; filled *= 2) memcpy(memory + filled, memory, filled < bytes - filled ? filled : bytes - filled);
}

static int32_t violation(FakeDevice *device, const char *what) {
    if (device->violations++ == 0) device->first_violation = what;
    return FAKE_FAILURE;
}

static void mistiming(FakeDevice *device, const char *what) {
    if (!device->misled && !device->racing) violation(device, what);
}

static uint32_t lead_bytes(const FakeDevice *device, const FakeBuffer *buffer) {
    return buffer->playing ? device->rate * device->lead_ms / 1000 * FRAME : 0;
}

static void drop_lock(FakeBuffer *buffer) {
    free(buffer->regions[0].memory);
    free(buffer->regions[1].memory);
    memset(buffer->regions, 0, sizeof buffer->regions);
    buffer->locked = 0;
}

static void free_buffer(FakeBuffer *buffer) {
    drop_lock(buffer);
    free(buffer->data);
    memset(buffer, 0, sizeof *buffer);
}

FakeConduct fake_conduct(const FakeFault *fault, int call, long number) {
    return fault->call == call && fault->first <= number && number <= fault->last ? fault->conduct : FAKE_HONEST;
}

/* One callback in progress. */
typedef struct Call {
    FakeDevice *device;
    FakeBuffer *buffer;
    int32_t result;
    long lie; /* 0, or a number that picks the nonsense to tell */
} Call;

static Call begin(void *user, FakeCall which, void *handle) {
    Call call = {user, NULL, 0, 0};
    FakeDevice *device = call.device;
    if (device->enter) device->enter(device->user);

    long number = ++device->calls[which];
    FakeConduct conduct = fake_conduct(&device->fault, which, number);
    if (conduct == FAKE_FAILS) call.result = FAKE_FAILURE;
    if (conduct == FAKE_LOSES) fake_lose_buffers(device);
    if (conduct == FAKE_LIES) call.lie = number;
    if (conduct == FAKE_LIES || conduct == FAKE_FAILS) device->misled = 1;

    uintptr_t offset = (uintptr_t)handle - (uintptr_t)device->buffers;
    if (offset < sizeof device->buffers && offset % sizeof(FakeBuffer) == 0 && ((FakeBuffer *)handle)->data)
        call.buffer = handle;
    else if (which != FAKE_CREATE)
        call.result = violation(device, "a call on a buffer that does not exist");
    return call;
}

static int32_t end(const Call *call) {
    if (call->device->leave) call->device->leave(call->device->user);
    return call->result;
}

static int obeys(const Call *call) {
    return call->result == 0 && !call->lie;
}

static void require(Call *call, int rule, const char *what) {
    if (!rule) call->result = violation(call->device, what);
}

static void fail_if_lost(Call *call) {
    if (call->result == 0 && call->buffer->lost) call->result = FAKE_BUFFER_LOST;
}

static int32_t TS_CALL create(void *user, const TsBufferFormat *format, void **out) {
    Call call = begin(user, FAKE_CREATE, NULL);
    FakeBuffer *buffer = call.device->buffers, *past = buffer + FAKE_MAX_BUFFERS;
    while (buffer < past && buffer->data) buffer++;
    require(&call, buffer < past, "buffers are created without bound");
    require(&call, format->struct_size >= sizeof *format, "a format with too small a struct_size");
    require(&call, format->sample_rate == call.device->rate && format->channels == 2 && format->bits == 16,
            "a format that is not 16-bit stereo at the manager's rate");
    require(&call, format->bytes >= FRAME && format->bytes <= 0x0FFFFFFF && format->bytes % FRAME == 0,
            "a buffer size that is out of range or not whole frames");
    if (call.result == 0) {
        buffer->bytes = format->bytes;
        buffer->data = malloc(buffer->bytes);
        buffer->lost = call.device->unfocused;
        fill_with_garbage(buffer->data, buffer->bytes);
        *out = buffer;
    }
    return end(&call);
}

static void TS_CALL release(void *user, void *handle) {
    Call call = begin(user, FAKE_RELEASE, handle);
    if (call.buffer) {
        require(&call, !call.buffer->locked, "a buffer is released while it is locked");
        free_buffer(call.buffer);
    }
    end(&call);
}

/* The caller gets a copy, so that it cannot read the buffer, and a memory checker sees any overrun. */
static void open_region(FakeRegion *region, uint32_t offset, uint32_t bytes, void **memory, uint32_t *size) {
    region->offset = offset;
    region->bytes = *size = bytes;
    *memory = region->memory = bytes ? malloc(bytes) : NULL;
    if (bytes) fill_with_garbage(region->memory, bytes);
}

static int32_t TS_CALL lock(void *user, void *handle, uint32_t offset, uint32_t bytes, void **first,
                            uint32_t *first_bytes, void **second, uint32_t *second_bytes) {
    Call call = begin(user, FAKE_LOCK, handle);
    FakeBuffer *buffer = call.buffer;
    if (buffer) {
        require(&call, !buffer->locked, "a buffer is locked twice");
        require(&call, offset < buffer->bytes && bytes > 0 && bytes <= buffer->bytes, "a lock outside the buffer");
        require(&call, offset % FRAME == 0 && bytes % FRAME == 0, "a lock that is not whole frames");
    }
    fail_if_lost(&call);
    if (call.result != 0) return end(&call);

    enum { TRUTH, SHORT, NO_MEMORY, TOO_LONG } answer = call.lie ? 1 + call.lie % 3 : TRUTH;
    if (answer == SHORT) bytes = bytes / 2 + 1;
    uint32_t before_wrap = bytes < buffer->bytes - offset ? bytes : buffer->bytes - offset;
    open_region(&buffer->regions[0], offset, answer == NO_MEMORY ? 0 : before_wrap, first, first_bytes);
    open_region(&buffer->regions[1], 0, bytes - before_wrap, second, second_bytes);
    if (answer == NO_MEMORY) *first_bytes = before_wrap;
    if (answer == TOO_LONG) *(*second ? second_bytes : first_bytes) = 0xFFFFFFF0;
    buffer->locked = 1;
    return end(&call);
}

static void commit_region(Call *call, const FakeRegion *region, const void *memory, uint32_t bytes) {
    FakeBuffer *buffer = call->buffer;
    require(call, memory == region->memory, "an unlock of memory that was not locked");
    if (bytes > region->bytes) {
        mistiming(call->device, "an unlock of more than was locked");
        bytes = region->bytes;
    }
    if (!obeys(call) || bytes == 0 || buffer->lost) return;

    uint32_t ahead = (region->offset + buffer->bytes - buffer->cursor) % buffer->bytes;
    if (buffer->playing && (ahead < lead_bytes(call->device, buffer) || ahead + bytes > buffer->bytes))
        mistiming(call->device, "a write between the play and write cursors");
    memcpy(buffer->data + region->offset, memory, bytes);
}

static int32_t TS_CALL unlock(void *user, void *handle, void *first, uint32_t first_bytes, void *second,
                              uint32_t second_bytes) {
    Call call = begin(user, FAKE_UNLOCK, handle);
    if (call.buffer) {
        require(&call, call.buffer->locked, "an unlock with no lock");
        commit_region(&call, &call.buffer->regions[0], first, first_bytes);
        commit_region(&call, &call.buffer->regions[1], second, second_bytes);
        drop_lock(call.buffer);
    }
    return end(&call);
}

static int32_t TS_CALL play(void *user, void *handle, uint32_t looping) {
    Call call = begin(user, FAKE_PLAY, handle);
    require(&call, looping <= 1, "play flags other than DSBPLAY_LOOPING");
    fail_if_lost(&call);
    if (obeys(&call)) {
        call.buffer->playing = 1;
        call.buffer->looping = (int)looping;
    }
    return end(&call);
}

static int32_t TS_CALL stop(void *user, void *handle) {
    Call call = begin(user, FAKE_STOP, handle);
    if (obeys(&call)) call.buffer->playing = 0;
    return end(&call);
}

static int32_t TS_CALL get_position(void *user, void *handle, uint32_t *play_cursor, uint32_t *write_cursor) {
    Call call = begin(user, FAKE_GET_POSITION, handle);
    const FakeBuffer *buffer = call.buffer;
    if (obeys(&call)) {
        *play_cursor = buffer->cursor;
        *write_cursor = (buffer->cursor + lead_bytes(call.device, buffer)) % buffer->bytes;
    } else if (call.result == 0) {
        const uint32_t nonsense[] = {0xFFFFFFFF, buffer->bytes, buffer->bytes - 1, 0, buffer->cursor + 1};
        *play_cursor = nonsense[call.lie % 5];
        *write_cursor = nonsense[call.lie / 5 % 5];
    }
    return end(&call);
}

static int32_t TS_CALL set_position(void *user, void *handle, uint32_t cursor) {
    Call call = begin(user, FAKE_SET_POSITION, handle);
    require(&call, call.buffer && cursor < call.buffer->bytes && cursor % FRAME == 0, "a position that is no frame");
    if (obeys(&call)) call.buffer->cursor = cursor;
    return end(&call);
}

static int32_t TS_CALL get_status(void *user, void *handle, uint32_t *status) {
    Call call = begin(user, FAKE_GET_STATUS, handle);
    const FakeBuffer *buffer = call.buffer;
    if (obeys(&call))
        *status = buffer->lost ? 2 : !buffer->playing ? 0 : buffer->looping ? 5 : 1;
    else if (call.result == 0)
        *status = (uint32_t)call.lie * 0x9E3779B9u;
    return end(&call);
}

static int32_t TS_CALL set_volume(void *user, void *handle, int32_t volume) {
    Call call = begin(user, FAKE_SET_VOLUME, handle);
    require(&call, SILENT_DB <= volume && volume <= 0, "a volume out of range");
    if (obeys(&call)) call.buffer->volume = volume;
    return end(&call);
}

static int32_t TS_CALL set_pan(void *user, void *handle, int32_t pan) {
    Call call = begin(user, FAKE_SET_PAN, handle);
    require(&call, SILENT_DB <= pan && pan <= -SILENT_DB, "a pan out of range");
    if (obeys(&call)) call.buffer->pan = pan;
    return end(&call);
}

static int32_t TS_CALL restore(void *user, void *handle) {
    Call call = begin(user, FAKE_RESTORE, handle);
    if (obeys(&call) && call.buffer->lost && !call.device->unfocused) {
        call.buffer->lost = 0;
        fill_with_garbage(call.buffer->data, call.buffer->bytes);
    }
    if (!call.lie) fail_if_lost(&call);
    return end(&call);
}

void fake_open(FakeDevice *device, uint32_t rate) {
    const TsBufferApi api = {sizeof api, device,       create,       release,    lock,       unlock,  play,
                             stop,       get_position, set_position, get_status, set_volume, set_pan, restore};
    memset(device, 0, sizeof *device);
    device->api = api;
    device->rate = rate;
    device->lead_ms = 10;
}

void fake_close(FakeDevice *device) {
    if (fake_buffer_count(device) > 0) violation(device, "a buffer was not released");
    for (int i = 0; i < FAKE_MAX_BUFFERS; i++) free_buffer(&device->buffers[i]);
}

static float gain(int32_t hundredths_db) {
    return hundredths_db <= SILENT_DB ? 0 : hundredths_db >= 0 ? 1 : (float)pow(10, hundredths_db / 2000.0);
}

static void play_buffer(FakeDevice *device, FakeBuffer *buffer, float *stereo, size_t frames) {
    float volume = gain(buffer->volume) / 32768;
    float left = volume * gain(-buffer->pan), right = volume * gain(buffer->pan);
    for (size_t i = 0; i < frames && buffer->playing; i++) {
        int16_t frame[2];
        memcpy(frame, buffer->data + buffer->cursor, FRAME);
        if (volume > 0 && memcmp(frame, garbage, FRAME) == 0) mistiming(device, "memory was played but never written");
        stereo[2 * i] += frame[0] * left;
        stereo[2 * i + 1] += frame[1] * right;
        buffer->cursor += FRAME;
        if (buffer->cursor == buffer->bytes) {
            buffer->cursor = 0;
            buffer->playing = buffer->looping;
        }
    }
}

void fake_play(FakeDevice *device, float *stereo, size_t frames) {
    memset(stereo, 0, frames * 2 * sizeof *stereo);
    for (FakeBuffer *buffer = device->buffers; buffer < device->buffers + FAKE_MAX_BUFFERS; buffer++) {
        if (buffer->locked && !device->racing) violation(device, "a lock outlived the call that took it");
        if (buffer->playing) play_buffer(device, buffer, stereo, frames);
    }
}

void fake_lose_buffers(FakeDevice *device) {
    for (FakeBuffer *buffer = device->buffers; buffer < device->buffers + FAKE_MAX_BUFFERS; buffer++) {
        buffer->lost = buffer->data != NULL;
        buffer->playing = 0;
    }
}

int fake_buffer_count(const FakeDevice *device) {
    int count = 0;
    for (int i = 0; i < FAKE_MAX_BUFFERS; i++) count += device->buffers[i].data != NULL;
    return count;
}

const FakeBuffer *fake_playing_buffer(const FakeDevice *device) {
    for (int i = 0; i < FAKE_MAX_BUFFERS; i++)
        if (device->buffers[i].playing) return &device->buffers[i];
    return NULL;
}
