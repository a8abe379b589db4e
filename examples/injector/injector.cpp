// A DLL that takes over the sound effects of the running game. Speech, music and movies stay with the game's driver.
#include <cstdio>

#include "game.h"
#include "ts_sound.hpp"
#include "ts_sound_dsound.h"

namespace {

// Never destroyed: the game may call the hooks until its last moment.
ts_sound::Manager &sound = *new ts_sound::Manager;

// The game ignores what its effect functions return.
const int NO_HANDLE = -1;

int play(TsSoundId id, const TsPlayParams &params) {
    TsPlay unused;
    sound.play_ex(id, params, unused);
    return NO_HANDLE;
}

int __fastcall sound_effect(int id, float volume, int) {
    sound.play(id, volume);
    return NO_HANDLE;
}

int __fastcall voice_sound_effect(int id, float volume) {
    auto params = ts_sound::sized<TsPlayParams>();
    params.volume = volume;
    params.group = TS_GROUP_SYSTEM;
    return play(id, params);
}

int __fastcall placed_sound_effect(int id, const game::Coord *where) {
    game::Point pixel = {0, 0};
    game::at<game::CoordToPixel>(game::COORD_TO_PIXEL)(game::at<void *>(game::TACTICAL_MAP), where, &pixel);
    const game::Rect &view = game::at<game::Rect>(game::VIEW);
    sound.set_view(0, 0, view.width, view.height);

    auto place = ts_sound::sized<TsPlace>();
    place.x = pixel.x;
    place.y = pixel.y;
    auto params = ts_sound::sized<TsPlayParams>();
    params.place = &place;
    return play(id, params);
}

// Writes a jump over the start of a function in one step, so that no thread meets half an instruction.
template <class Function> bool redirect(game::Address from, Function *to) {
    LONG64 *code = &game::at<LONG64>(from);
    DWORD protection;
    if (!VirtualProtect(code, sizeof *code, PAGE_EXECUTE_READWRITE, &protection)) return false;
    const uint8_t JUMP = 0xE9, JUMP_BYTES = 5;
    uint32_t distance = reinterpret_cast<uintptr_t>(to) - (from + JUMP_BYTES);
    InterlockedExchange64(code, (*code & ~0xFFFFFFFFFFLL) | LONG64(distance) << 8 | JUMP);
    VirtualProtect(code, sizeof *code, protection, &protection);
    return FlushInstructionCache(GetCurrentProcess(), code, sizeof *code);
}

// Catches another program, though not another version of the game.
bool belongs_to_the_program(game::Address address) {
    MEMORY_BASIC_INFORMATION memory;
    return VirtualQuery(&game::at<char>(address), &memory, sizeof memory) &&
           memory.AllocationBase == GetModuleHandleW(nullptr);
}

void TS_CALL write_log(void *, int32_t, const char *message) {
    if (std::FILE *log = std::fopen("ts-sound.log", "a")) {
        std::fprintf(log, "%s\n", message);
        std::fclose(log);
    }
}

// Returns what went wrong, or null. The game's code is touched last, so that it keeps its own sound after a failure.
const char *take_over() {
    if (!belongs_to_the_program(game::COORD_TO_PIXEL) || !belongs_to_the_program(game::HAS_FOCUS)) {
        return "this program is not the game";
    }
    IDirectSound *device;
    if (FAILED(DirectSoundCreate(nullptr, &device, nullptr)) ||
        FAILED(device->SetCooperativeLevel(GetDesktopWindow(), DSSCL_PRIORITY))) {
        return "DirectSound has no device";
    }
    TsBufferApi buffers = ts_dsound_buffer_api(device);
    auto config = ts_sound::sized<TsSoundConfig>();
    config.buffers = &buffers;
    config.log = write_log;
    if (sound.create(config) != TS_OK || sound.mount_game(".") != TS_OK) return ts_sound_last_error();

    bool redirected = redirect(game::VOICE_SOUND_EFFECT, voice_sound_effect) &&
                      redirect(game::PLACED_SOUND_EFFECT, placed_sound_effect) &&
                      redirect(game::SOUND_EFFECT, sound_effect);
    return redirected ? nullptr : "the game's code cannot be written to";
}

// A tick also tops up the buffers, so loops go on while the game's own thread is busy loading.
void CALLBACK on_timer(void *, BOOLEAN) {
    sound.set_paused(!game::at<volatile bool>(game::HAS_FOCUS));
    sound.tick(GetTickCount());
}

DWORD WINAPI start(void *) {
    const DWORD PERIOD_MS = 25;
    HANDLE timer;
    const char *failure = take_over();
    if (!failure && !CreateTimerQueueTimer(&timer, nullptr, on_timer, nullptr, 0, PERIOD_MS, WT_EXECUTEINTIMERTHREAD)) {
        failure = "there is no timer";
    }
    write_log(nullptr, failure ? TS_LOG_ERROR : TS_LOG_NOTE,
              failure ? failure : "ts-sound plays the game's sound effects");
    return 0;
}

} // namespace

// DirectSound cannot be opened while the loader's lock is held, so the work is left to a thread.
extern "C" BOOL WINAPI DllMain(HINSTANCE, DWORD reason, void *) {
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    HANDLE thread = CreateThread(nullptr, 0, start, nullptr, 0, nullptr);
    return thread && CloseHandle(thread);
}
