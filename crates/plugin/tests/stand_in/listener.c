/* Hears what the plug-in writes to the system's DirectSound, and makes that fail on request. */
#include "game.h"

struct Device device;

enum { PATIENCE_MS = 30000, STEADY_WRITES = 8 };

static IDirectSoundVtbl device_methods;
static IDirectSoundBufferVtbl buffer_methods;

/* The first frame of the latest write that was not silent, or 0 once several in a row have been. */
static volatile LONG heard;

static HRESULT WINAPI unlock(IDirectSoundBuffer *buffer, void *first, DWORD first_bytes, void *second, DWORD rest) {
    static int silent_writes;
    LONG frame = *(LONG *)first;
    silent_writes = frame ? 0 : silent_writes + 1;
    if (frame || silent_writes >= STEADY_WRITES) heard = frame;
    device.writes++;
    return buffer_methods.Unlock(buffer, first, first_bytes, second, rest);
}

static HRESULT WINAPI get_position(IDirectSoundBuffer *buffer, DWORD *play, DWORD *write) {
    if (device.lost) return DSERR_BUFFERLOST;
    return device.position_result ? device.position_result : buffer_methods.GetCurrentPosition(buffer, play, write);
}

static HRESULT WINAPI get_status(IDirectSoundBuffer *buffer, DWORD *status) {
    HRESULT result = buffer_methods.GetStatus(buffer, status);
    if (device.lost) *status = DSBSTATUS_BUFFERLOST;
    return result;
}

static HRESULT WINAPI restore(IDirectSoundBuffer *buffer) {
    device.lost = false;
    return buffer_methods.Stop(buffer);
}

static HRESULT WINAPI create(IDirectSound *self, LPCDSBUFFERDESC description, IDirectSoundBuffer **out,
                             IUnknown *outer) {
    static IDirectSoundBufferVtbl methods;
    HRESULT result = device.create_result ? device.create_result
                                          : device_methods.CreateSoundBuffer(self, description, out, outer);
    if (FAILED(result)) return result;
    REQUIRE(description->lpwfxFormat->nChannels == 2 && !(description->dwFlags & DSBCAPS_GLOBALFOCUS));
    methods = buffer_methods = *(*out)->lpVtbl;
    methods.Unlock = unlock;
    methods.GetCurrentPosition = get_position;
    methods.GetStatus = get_status;
    methods.Restore = restore;
    (*out)->lpVtbl = &methods;
    return result;
}

void listen_to_device(void) {
    static IDirectSoundVtbl methods;
    methods = device_methods = *DEVICE->lpVtbl;
    methods.CreateSoundBuffer = create;
    DEVICE->lpVtbl = &methods;
}

/* As in the game, there is no service without the focus. */
static void pass_frame(void) {
    Sleep(5);
    if (!FOCUS || !DEVICE) return;
    FRAME++;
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
