// A host whose functions are fastcall unless marked, as with MSVC's /Gr. It uses all three headers, and is called back.
#include <cstdio>
#include <cstring>
#include <type_traits>

#include "support.h"
#include "ts_sound.hpp"

static_assert(std::is_same<void(int), void __fastcall(int)>::value, "compile this with fastcall as the default");

struct Calls {
    int diagnostics;
    uint32_t cell;
};

static void TS_CALL on_log(void *user, int32_t, const char *message) {
    if (std::strstr(message, "LOUDEST")) static_cast<Calls *>(user)->diagnostics++;
}

static int32_t TS_CALL is_revealed(void *user, uint32_t cell) {
    static_cast<Calls *>(user)->cell = cell;
    return 1;
}

int __cdecl main() {
    static const char text[] = "[SoundList]\n1=HUM\n[HUM]\nPriority=LOUDEST\nControl=LOOP\nType=SHROUD\n";
    Calls calls = {0, 0};
    IDirectSound *device = open_device();
    TsBufferApi buffers = ts_dsound_buffer_api(device);
    auto config = ts_sound::sized<TsSoundConfig>();
    config.buffers = &buffers;
    config.user = &calls;
    config.log = on_log;
    config.is_revealed = is_revealed;

    ts_sound::Manager sound;
    REQUIRE(sound.create(config) == TS_OK);
    REQUIRE(sound.load_ini(ts_sound::ini_file("SOUND.INI", text, sizeof text - 1)) == TS_OK);
    REQUIRE(calls.diagnostics == 1);
    REQUIRE(sound.add_sample("HUM", steady_wav(GAME_RATE, 8000), sizeof(Wav)) == TS_OK);
    REQUIRE(sound.set_view(0, 0, 640, 400) == TS_OK);

    TsPlace place = {sizeof place, 480, 200, 0xC0FFEE};
    auto params = ts_sound::sized<TsPlayParams>();
    params.place = &place;
    IDirectSoundBuffer *mixer_clock = start_clock(device, FAINT);
    REQUIRE(sound.play_ex(sound.find("HUM"), params) == TS_OK);
    REQUIRE(calls.cell == 0xC0FFEE);
    expect(4000, 8000);
    for (; clock_ms(mixer_clock) < 1500; Sleep(15)) REQUIRE(sound.tick(clock_ms(mixer_clock)) == TS_OK);
    sound.destroy();
    end_take(mixer_clock);
    return 0;
}
