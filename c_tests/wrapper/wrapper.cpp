// Tests ts_sound.hpp: that each method reaches its C function, and that ownership follows C++'s rules.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

#include "../packages/hum.h"
#include "ts_sound.hpp"

using ts_sound::Manager;
using ts_sound::ScopedPlay;
using ts_sound::Teams;

#define REQUIRE(condition) ((condition) ? (void)0 : (std::printf("line %d: %s\n", __LINE__, #condition), std::exit(1)))

template <class T> constexpr bool only_moves() {
    return std::is_nothrow_move_constructible<T>::value && std::is_nothrow_move_assignable<T>::value &&
           !std::is_copy_constructible<T>::value && !std::is_copy_assignable<T>::value;
}
static_assert(only_moves<Manager>() && only_moves<ScopedPlay>() && only_moves<Teams>(), "each object has one owner");

static TsIniFile ini(const char *text) {
    return ts_sound::ini_file("TEST.INI", text, std::strlen(text));
}

static Manager humming() {
    Manager sound;
    REQUIRE(sound.create() == TS_OK);
    REQUIRE(sound.load_ini(ini("[SoundList]\n1=HUM\n"), ini("[HUM]\nControl=LOOP\n")) == TS_OK);
    REQUIRE(sound.add_sample("HUM", HUM_WAV, sizeof HUM_WAV) == TS_OK);
    return sound;
}

// Whether these are the levels, as parts of the hum's own, once every change has settled.
static bool settles_at(Manager &sound, float left, float right) {
    static float stereo[2 * 9600];
    REQUIRE(sound.render(stereo, 9600) == TS_OK);
    float left_error = stereo[2 * 9599] / HUM_LEVEL - left, right_error = stereo[2 * 9599 + 1] / HUM_LEVEL - right;
    return left_error * left_error + right_error * right_error < 1e-5f;
}

static void methods_reach_the_library() {
    const float HALF_LEVEL = 0.31498f; // 0.5 to the power of 5/3
    Manager sound = humming();
    REQUIRE(sound.count() == 1 && sound.find("hum") == 0);
    REQUIRE(sound.add_directory(".") == TS_OK && sound.add_archive("NO-SUCH.MIX") == TS_ERR_IO);
    REQUIRE(sound.mount_game("no-such-game") == TS_ERR_IO);

    TsPlay hum = sound.play(0);
    REQUIRE(settles_at(sound, 1, 1));
    REQUIRE(sound.set_pan(hum, 0.5f) == TS_OK && settles_at(sound, 0.5f, 1));
    REQUIRE(sound.set_volume(hum, 0.5f) == TS_OK && settles_at(sound, HALF_LEVEL / 2, HALF_LEVEL));
    REQUIRE(sound.set_paused(true) == TS_OK && settles_at(sound, 0, 0) && sound.set_paused(false) == TS_OK);
    REQUIRE(sound.finish(hum) == TS_OK && settles_at(sound, 0, 0));
    REQUIRE(sound.refill() == TS_OK && sound.tick(0) == TS_OK && sound.stop(hum) == TS_STALE);

    auto place = ts_sound::sized<TsPlace>();
    place.x = 160;
    auto params = ts_sound::sized<TsPlayParams>();
    params.place = &place;
    REQUIRE(sound.set_view(0, 0, 640, 400) == TS_OK);
    REQUIRE(sound.play_ex(0, params, hum) == TS_OK && settles_at(sound, 1, 0.5f));
    REQUIRE(sound.set_group_level(TS_GROUP_EFFECTS, 0.5f) == TS_OK && settles_at(sound, HALF_LEVEL, HALF_LEVEL / 2));
}

static void a_manager_has_one_owner() {
    Manager first = humming();
    Manager second = std::move(first);
    REQUIRE(!first && first.tick(0) == TS_ERR_ARGUMENT && first.play(0) == 0);

    auto config = ts_sound::sized<TsSoundConfig>();
    config.sample_rate = 1;
    REQUIRE(second.create(config) == TS_ERR_ARGUMENT && second.count() == 1);
    second.destroy();
    REQUIRE(!second);
}

static void a_scoped_play_stops_with_its_last_owner() {
    Manager sound = humming();
    TsPlay first = sound.play(0), second = sound.play(0), released = sound.play(0);
    {
        ScopedPlay outer(sound, first);
        {
            ScopedPlay inner(sound, second);
            ScopedPlay moved(std::move(inner));
            outer = std::move(moved);
        }
        ScopedPlay &same = outer;
        outer = std::move(same);
        REQUIRE(sound.state(first) == TS_STATE_GONE && sound.state(second) == TS_STATE_PLAYING);
        REQUIRE(outer.get() == second && ScopedPlay(sound, released).release() == released);
    }
    REQUIRE(sound.state(second) == TS_STATE_GONE && sound.state(released) == TS_STATE_PLAYING);
}

static void speech_and_music_reach_the_library() {
    Manager sound = humming();
    char text[16];
    REQUIRE(sound.load_speech(ini("[DialogList]\n0=HELLO\n[HELLO]\nSound=HUM\nText=Hello\n")) == TS_OK);
    REQUIRE(sound.speak("hello", TS_SPEAK_AT_ONCE) == TS_OK && sound.is_speaking());
    REQUIRE(sound.line_text(sound.speaking_line(), text) == 5);
    REQUIRE(sound.speech_stop() == TS_OK && !sound.is_speaking());

    auto status = ts_sound::sized<TsMusicStatus>();
    REQUIRE(sound.load_themes(ini("[Themes]\n0=HUM\n"), ini("[HUM]\nName=Drone\n")) == TS_OK);
    REQUIRE(sound.theme_count() == 1 && sound.theme_title(0, text) == 5);
    REQUIRE(sound.music_play(sound.theme_find("Drone")) == TS_OK && sound.music_set_paused(true) == TS_OK);
    REQUIRE(sound.music_status(status) == TS_OK && status.theme == 0 && status.paused);
}

static void teams_are_read_from_layered_files() {
    Teams teams;
    int32_t priority = 0;
    REQUIRE(!teams && teams.priority("RAID", priority) == TS_ERR_ARGUMENT);
    REQUIRE(teams.load(ini("[General]\nSuspendPriority=5\n"), ini("[TeamTypes]\n0=RAID\n[RAID]\nPriority=12\n")) ==
            TS_OK);
    REQUIRE(teams.priority("RAID", priority) == TS_OK && priority == 12 && teams.suspend_priority() == 5);
}

int main() {
    methods_reach_the_library();
    a_manager_has_one_owner();
    a_scoped_play_stops_with_its_last_owner();
    speech_and_music_reach_the_library();
    teams_are_read_from_layered_files();
}
