/* Hears what the plug-in writes to the system's DirectSound, and makes that fail on request. */
#include "game.h"

struct Device device;

enum { PATIENCE_MS = 30000, STEADY_WRITES = 24, FRAME_BYTES = 4, BYTES_A_SECOND = 44100 * FRAME_BYTES };

static IDirectSoundVtbl device_methods;
static IDirectSoundBufferVtbl buffer_methods;

/* The plug-in's latest buffer, and the device that it is on. */
static IDirectSound *volatile current_device;
static DWORD buffer_bytes;

static IDirectSound *volatile unplugged_device;
static volatile HRESULT unplugged_result;

/* The first frame of the latest write of the mix. */
static volatile LONG heard;

static DWORD locked_at, reported_play;

static HRESULT failure(void) {
    if (current_device == unplugged_device) return unplugged_result;
    return device.lost ? DSERR_BUFFERLOST : DS_OK;
}

static HRESULT WINAPI lock(IDirectSoundBuffer *buffer, DWORD at, DWORD bytes, void **first, DWORD *first_bytes,
                           void **second, DWORD *second_bytes, DWORD flags) {
    locked_at = at;
    return buffer_methods.Lock(buffer, at, bytes, first, first_bytes, second, second_bytes, flags);
}

static HRESULT WINAPI unlock(IDirectSoundBuffer *buffer, void *first, DWORD first_bytes, void *second, DWORD rest) {
    DWORD end = (locked_at + first_bytes + rest) % buffer_bytes, play;
    /* A write that ends at the play cursor clears what has been played. */
    if (end != reported_play && SUCCEEDED(buffer_methods.GetCurrentPosition(buffer, &play, NULL))) {
        heard = *(LONG *)first;
        device.queued_frames = (end + buffer_bytes - play) % buffer_bytes / FRAME_BYTES;
        device.priority = GetThreadPriority(GetCurrentThread());
        device.writes++;
    }
    return buffer_methods.Unlock(buffer, first, first_bytes, second, rest);
}

static HRESULT WINAPI get_position(IDirectSoundBuffer *buffer, DWORD *play, DWORD *write) {
    HRESULT result = failure() ? failure() : buffer_methods.GetCurrentPosition(buffer, play, write);
    if (FAILED(result)) return result;
    if (device.step_ms) *write = *play -= *play % (BYTES_A_SECOND * device.step_ms / 1000);
    reported_play = *play;
    return result;
}

static HRESULT WINAPI get_status(IDirectSoundBuffer *buffer, DWORD *status) {
    if (failure() != DSERR_BUFFERLOST) return failure() ? failure() : buffer_methods.GetStatus(buffer, status);
    *status = DSBSTATUS_BUFFERLOST;
    return DS_OK;
}

static HRESULT WINAPI restore(IDirectSoundBuffer *buffer) {
    device.lost = false;
    return failure() ? failure() : buffer_methods.Stop(buffer);
}

static HRESULT WINAPI create(IDirectSound *self, LPCDSBUFFERDESC description, IDirectSoundBuffer **out,
                             IUnknown *outer) {
    static IDirectSoundBufferVtbl methods;
    if (self == unplugged_device) return unplugged_result;
    if (device.create_result) return device.create_result;
    HRESULT result = device_methods.CreateSoundBuffer(self, description, out, outer);
    if (FAILED(result)) return result;
    REQUIRE(description->lpwfxFormat->nChannels == 2 && !(description->dwFlags & DSBCAPS_GLOBALFOCUS));
    methods = buffer_methods = *(*out)->lpVtbl;
    methods.Lock = lock;
    methods.Unlock = unlock;
    methods.GetCurrentPosition = get_position;
    methods.GetStatus = get_status;
    methods.Restore = restore;
    (*out)->lpVtbl = &methods;
    current_device = self;
    buffer_bytes = description->dwBufferBytes;
    reported_play = 0;
    device.buffers++;
    return result;
}

/* The shared table is patched, so a device that the plug-in opens by itself is heard too. */
void listen_to_device(void) {
    IDirectSoundVtbl *methods = (IDirectSoundVtbl *)DEVICE->lpVtbl;
    device_methods = *methods;
    REQUIRE(VirtualProtect(methods, sizeof *methods, PAGE_EXECUTE_READWRITE, &(DWORD){0}));
    methods->CreateSoundBuffer = create;
}

void unplug(HRESULT result) {
    IDirectSound_AddRef(current_device); /* so that no later device has its address */
    unplugged_result = result;
    unplugged_device = current_device;
    heard = 0;
}

/* As in the game, there is no service without the focus. */
static void pass_frame(void) {
    Sleep(5);
    if (!FOCUS || !DEVICE) return;
    FRAME++;
    run_logic();
    service();
}

void service_for(DWORD ms) {
    for (DWORD start = GetTickCount(); GetTickCount() - start < ms;) pass_frame();
}

bool eventually(bool (*condition)(void)) {
    for (DWORD start = GetTickCount(); GetTickCount() - start < PATIENCE_MS; pass_frame()) {
        if (condition()) return true;
    }
    fprintf(stderr, "the level is %d, %d\n", (int16_t)heard, (int16_t)(heard >> 16));
    return false;
}

static int wanted[2];
static LONG first_write;

static bool is_wanted(void) {
    LONG frame = heard;
    return device.writes - first_write > STEADY_WRITES && abs((int16_t)frame - wanted[0]) <= 8 &&
           abs((int16_t)(frame >> 16) - wanted[1]) <= 8;
}

bool hears(int left, int right) {
    wanted[0] = left, wanted[1] = right, first_write = device.writes;
    return eventually(is_wanted);
}
