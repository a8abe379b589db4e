// Tests ts_sound.hpp: every method reaches its C function, swapped arguments do not compile, and each object has one
// owner. Name no C function here: a test checks from this program's imports that the wrapper covers them all.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

#include "../packages/hum.h"
#include "ts_sound.hpp"

using namespace ts_sound;

#define REQUIRE(condition) ((condition) ? (void)0 : (std::printf("line %d: %s\n", __LINE__, #condition), std::exit(1)))

template <class T> constexpr bool only_moves() {
    return std::is_nothrow_move_constructible<T>::value && std::is_nothrow_move_assignable<T>::value &&
           !std::is_copy_constructible<T>::value && !std::is_copy_assignable<T>::value;
}
static_assert(only_moves<Manager>() && only_moves<ScopedPlay>() && only_moves<Teams>(), "each object has one owner");

// Whether a method can be called with these arguments.
template <class Method, class... Arguments>
constexpr auto compiles(Method method, Arguments... arguments)
    -> decltype((std::declval<Manager &>().*method)(arguments...), true) {
    return (void)method, sizeof...(arguments) > 0;
}
constexpr bool compiles(...) { return false; }

static_assert(compiles(&Manager::set_group_level, Group::Music, 0.5f), "a group, then a level");
static_assert(!compiles(&Manager::set_group_level, 0.5f, Group::Music), "swapped");
static_assert(!compiles(&Manager::set_group_level, 0.5f, TS_GROUP_MUSIC), "swapped, with C's constant");
static_assert(compiles(&Manager::stop, Play(), 100u) && !compiles(&Manager::stop, 100u, Play()), "swapped");
static_assert(!compiles(&Manager::stop, SoundId(), 100u), "an id is not a handle");
static_assert(compiles(&Manager::play, SoundId(), 1.0f, 0.0f), "an id, then a volume and a pan");
static_assert(!compiles(&Manager::play, Play(), 1.0f, 0.0f), "a handle is not an id");
static_assert(compiles(&Manager::music_play, ThemeId()) && !compiles(&Manager::music_play, SoundId()), "not a theme");
static_assert(compiles(&Manager::emitter_remove, EmitterKey()) && !compiles(&Manager::emitter_remove, Play()), "not a key");

static const SoundId HUM = SoundId(0);

static bool equal(const char *text, const char *expected) {
    return std::strcmp(text, expected) == 0;
}

static TsIniFile ini(const char *text) {
    return ini_file("TEST.INI", text, std::strlen(text));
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

static const float HALF_LEVEL = 0.31498f; // 0.5 to the power of 5/3

static void pass_time(Manager &sound, uint32_t &now_ms, uint32_t ms) {
    int16_t stereo[2 * 480];
    for (uint32_t end = now_ms + ms; now_ms < end; now_ms += 10)
        REQUIRE(sound.tick(now_ms) == TS_OK && sound.render_s16(stereo, 480) == TS_OK);
}

static void files_and_definitions() {
    Manager sound = humming();
    TsSoundInfo info;
    char text[16];
    REQUIRE(abi_version() == TS_ABI_VERSION && equal(result_name(TS_STALE), "TS_STALE"));
    REQUIRE(sound.count() == 1 && sound.find("hum") == HUM && sound.find("<none>") == SoundId::None);
    REQUIRE(sound.name(HUM, text) == 3 && sound.sample_name(HUM, 0, {text, 3}) == 3 && equal(text, "HU"));
    REQUIRE(sound.describe(HUM, info) == TS_OK && info.control == TS_CONTROL_LOOP && sound.generation() != 0);
    REQUIRE(sound.preload(HUM) == TS_OK && sound.preload_all() == 1);
    REQUIRE(sound.add_directory(".") == TS_OK && sound.remove_source(".") == TS_OK);
    REQUIRE(sound.add_directory(".") == TS_OK && sound.clear_sources() == TS_OK && sound.remove_source(".") == TS_STALE);
    REQUIRE(sound.add_archive("NO-SUCH.MIX") == TS_ERR_IO && sound.mount_game("no-such-game") == TS_ERR_IO);
    REQUIRE(sound.add_files("mine", sized<TsFileApi>()) == TS_ERR_ARGUMENT && std::strstr(last_error(), "open"));
    REQUIRE(sound.load_ini_by_name({"A.INI"}) == TS_ERR_IO && sound.load_speech_by_name({"A.INI"}) == TS_ERR_IO);
    REQUIRE(sound.load_themes_by_name({"A.INI", "B.INI"}) == TS_ERR_IO && sound.trace(nullptr) == TS_OK);
}

static void plays_and_levels() {
    Manager sound = humming();
    uint32_t now_ms = 0;
    Play hum = sound.play(HUM);
    REQUIRE(settles_at(sound, 1, 1) && sound.sound_of(hum) == HUM && sound.is_sounding(hum));
    REQUIRE(sound.set_pan(hum, 0.5f) == TS_OK && settles_at(sound, 0.5f, 1));
    REQUIRE(sound.set_volume(hum, 0.5f) == TS_OK && settles_at(sound, HALF_LEVEL / 2, HALF_LEVEL));
    REQUIRE(sound.set_paused(true) == TS_OK && settles_at(sound, 0, 0) && sound.set_paused(false) == TS_OK);
    REQUIRE(sound.set_play_paused(hum, true) == TS_OK && settles_at(sound, 0, 0));
    REQUIRE(sound.fade_play_paused(hum, false, 20) == TS_OK && sound.glide_volume(hum, 1, 20) == TS_OK);
    pass_time(sound, now_ms, 100);
    REQUIRE(settles_at(sound, 0.5f, 1) && sound.finish(hum) == TS_OK && settles_at(sound, 0, 0));
    REQUIRE(sound.tick(now_ms) == TS_OK && sound.stop(hum) == TS_STALE);
    REQUIRE(sound.leave_loop(sound.play(HUM)) == TS_OK && settles_at(sound, 0, 0) && sound.end(sound.play(HUM)) == TS_OK);

    TsLevels levels;
    REQUIRE(sound.set_group_level(Group::System, 0.5f) == TS_OK && sound.set_duck(Group::System, 0.25f, 0) == TS_OK);
    REQUIRE(sound.set_master_level(0.75f) == TS_OK && sound.levels(Group::System, levels) == TS_OK);
    REQUIRE(levels.level == 0.5f && levels.duck == 0.25f && levels.master == 0.75f);
    REQUIRE(sound.play_ex(HUM, play_params(Group::System), &hum) == TS_OK && sound.state(hum) == State::Playing);
    REQUIRE(sound.stop_group(Group::System) == TS_OK && sound.state(hum) == State::Gone);
}

static void places_and_emitters() {
    const EmitterKey key = EmitterKey(1ull << 40);
    Manager sound = humming();
    REQUIRE(sound.set_view(0, 0, 640, 400) == TS_OK);
    const Play hum = sound.play_at(HUM, {160, 0});
    REQUIRE(settles_at(sound, 1, 0.5f) && sound.set_place(hum, place(480, 0)) == TS_OK && settles_at(sound, 0.5f, 1));
    REQUIRE(sound.stop(hum) == TS_OK);

    TsEmitterInfo info;
    EmitterKey listed;
    char saved[128];
    size_t size = 0;
    REQUIRE(sound.emitter_add(key, HUM, place(160, 0)) == TS_OK && settles_at(sound, 1, 0.5f));
    REQUIRE(sound.emitter_move(key, {480, 0, 9}) == TS_OK && settles_at(sound, 0.5f, 1));
    REQUIRE(sound.emitter_set_suspended(key, true) == TS_OK && sound.save(saved, sizeof saved, size) == TS_OK);
    REQUIRE(sound.emitter_clear() == TS_OK && sound.emitter_remove(key) == TS_STALE);
    REQUIRE(sound.restore(saved, size) == TS_OK && sound.emitter_list(&listed, 1) == 1 && listed == key);
    REQUIRE(sound.emitter_describe(key, info) == TS_OK && SoundId(info.sound) == HUM && info.cell == 9 && info.suspended);
    REQUIRE(sound.emitter_release(key) == TS_OK && sound.emitter_list(nullptr, 0) == 0);

    REQUIRE(sound.set_pan_width(0) == TS_OK && sound.set_falloff(Falloff::Original) == TS_OK);
    REQUIRE(sound.play_at(HUM, place(-100, 0)) != Play::None && settles_at(sound, 1, 1));
}

static void defined_sounds_and_their_times() {
    const char *const samples[] = {"HUM"};
    Manager sound = humming();
    TsSoundInfo info = sized<TsSoundInfo>();
    info.control = TS_CONTROL_LOOP;
    info.loop_count = 6000; // one second
    SoundId second = SoundId::None;
    uint32_t ms = 0, now_ms = 0;
    REQUIRE(sound.define("SECOND", samples, 1, info, &second) == TS_OK && second == SoundId(1));
    REQUIRE(sound.length(HUM, ms) == TS_OK && ms == TS_LENGTH_ENDLESS);
    const Play play = sound.play(second);
    pass_time(sound, now_ms, 100);
    REQUIRE(sound.position(play, ms) == TS_OK && ms > 90 && ms <= 100);
    REQUIRE(sound.set_group_paused(Group::Effects, true) == TS_OK && settles_at(sound, 0, 0));
}

static void events() {
    Manager sound = humming();
    TsEvent event;
    TsSoundStats stats;
    TsSoundCounters counters;
    const Play hum = sound.play(HUM);
    REQUIRE(sound.poll_event(event) == TS_OK && event.kind == TS_EVENT_STARTED && Play(event.play) == hum);
    REQUIRE(sound.poll_event(event) == TS_EMPTY && sound.counters(HUM, counters) == TS_OK && counters.started == 1);
    REQUIRE(sound.set_channels(7) == TS_OK && sound.stats(stats) == TS_OK && stats.channels == 7);
}

static void streams_sinks_and_outputs() {
    Manager sound = humming();
    Play play = Play::None;
    uint32_t ms = 1;
    REQUIRE(sound.play_image(HUM_WAV, sizeof HUM_WAV, 10, sized<TsPlayParams>(), &play) == TS_OK);
    REQUIRE(sound.start_looping(play) == TS_OK && settles_at(sound, 1, 1));
    REQUIRE(sound.stream("NO-SUCH", play_params(Group::Music), &play) == TS_ERR_IO && play == Play::None);
    REQUIRE(sound.stream_length("NO-SUCH", 0, ms) == TS_EMPTY && ms == 0);

    TsSinkStatus status;
    size_t taken = 0;
    uint64_t frames = 1;
    REQUIRE(sound.sink_open({sizeof(TsSinkFormat), 48000, 1, 16}, play_params(Group::Movie), play) == TS_OK);
    REQUIRE(sound.sink_write(play, HUM_WAV, 20, taken) == TS_OK && taken == 20);
    REQUIRE(sound.sink_status(play, status) == TS_OK && status.frames_written == 10);
    REQUIRE(sound.sink_clock(play, 0, frames) == TS_OK && frames == 0);

    char text[4];
    TsBufferApi buffers = sized<TsBufferApi>();
    TsSoundConfig config = sized<TsSoundConfig>();
    config.buffers = &buffers;
    REQUIRE(sound.refill() == TS_OK && sound.set_buffers(nullptr) == TS_ERR_ARGUMENT && sound.device_name(text) == 0);
    REQUIRE(sound.create_with_device(config) == TS_ERR_ARGUMENT && std::strstr(last_error(), "device"));
    REQUIRE(sound.work(0) >= TS_OK && sound.start_worker() == TS_OK);
}

static void a_manager_has_one_owner() {
    Manager first = humming();
    Manager second = std::move(first);
    REQUIRE(!first && first.tick(0) == TS_ERR_ARGUMENT && first.play(HUM) == Play::None);

    auto config = sized<TsSoundConfig>();
    config.sample_rate = 1;
    REQUIRE(second.create(config) == TS_ERR_ARGUMENT && second.count() == 1);
    second.destroy();
    REQUIRE(!second);
}

static void a_scoped_play_stops_with_its_last_owner() {
    Manager sound = humming();
    Play first = sound.play(HUM), second = sound.play(HUM), released = sound.play(HUM);
    {
        ScopedPlay outer(sound, first);
        {
            ScopedPlay inner(sound, second);
            ScopedPlay moved(std::move(inner));
            outer = std::move(moved);
        }
        ScopedPlay &same = outer;
        outer = std::move(same);
        REQUIRE(sound.state(first) == State::Gone && sound.state(second) == State::Playing);
        REQUIRE(outer.get() == second && ScopedPlay(sound, released).release() == released);
    }
    REQUIRE(sound.state(second) == State::Gone && sound.state(released) == State::Playing);
}

static void speech_and_music_reach_the_library() {
    Manager sound = humming();
    char text[16];
    REQUIRE(sound.load_speech(ini("[DialogList]\n0=HELLO\n[HELLO]\nSound=HUM\nText=Hello\n")) == TS_OK);
    REQUIRE(sound.speak("hello", TS_SPEAK_AT_ONCE) == TS_OK && sound.is_speaking());
    REQUIRE(sound.line_text(sound.speaking_line(), text) == 5);
    REQUIRE(sound.speaking_name(text) == 5 && sound.line_name(sound.line_find("hello"), text) == 5 && equal(text, "HELLO"));
    REQUIRE(sound.line_count() == 1 && sound.line_category(LineId(0)) == TS_CATEGORY_SCENARIO);
    REQUIRE(sound.speech_stop() == TS_OK && !sound.is_speaking() && sound.speaking_line() == LineId::None);
    REQUIRE(sound.speech_set_muted(true) == TS_OK && sound.speech_is_muted());
    REQUIRE(sound.speech_set_side(1) == TS_OK && sound.speech_set_ducking(0.5f, 100) == TS_OK);

    const char *const sides[] = {"North", "South"};
    const ThemeId drone = ThemeId(0);
    TsMusicStatus status;
    TsThemeInfo info;
    REQUIRE(sound.set_sides(sides, 2) == TS_OK && sound.set_player(1) == TS_OK);
    REQUIRE(sound.load_themes(ini("[Themes]\n0=HUM\n"), ini("[HUM]\nName=Drone\nArtist=Bees\nSide=North\n")) == TS_OK);
    REQUIRE(sound.theme_count() == 1 && sound.theme_find("Drone") == drone && sound.theme_name(drone, text) == 3);
    REQUIRE(sound.theme_title(drone, text) == 5 && sound.theme_artist(drone, text) == 4);
    REQUIRE(sound.theme_describe(drone, info) == TS_OK && info.objection == TS_REASON_SIDE);
    REQUIRE(sound.music_set_options(TS_MUSIC_REPEAT) == TS_OK && sound.music_set_loading(false) == TS_OK);
    REQUIRE(sound.music_set_storm(false) == TS_OK && sound.music_interrupt(ThemeId::None) == TS_OK);
    REQUIRE(sound.music_play(drone) == TS_OK && sound.music_set_paused(true) == TS_OK);
    REQUIRE(sound.music_status(status) == TS_OK && ThemeId(status.theme) == drone && status.paused);
    REQUIRE(sound.music_stop() == TS_OK && sound.music_queue(ThemeId::Quiet) == TS_OK);
    REQUIRE(sound.music_status(status) == TS_OK && status.pending == TS_THEME_QUIET && status.options == TS_MUSIC_REPEAT);
}

static void teams_are_read_from_layered_files() {
    Teams teams;
    int32_t priority = 0;
    REQUIRE(!teams && teams.priority("RAID", priority) == TS_ERR_ARGUMENT);
    REQUIRE(teams.load(ini("[General]\nSuspendPriority=5\n"), ini("[TeamTypes]\n0=RAID\n[RAID]\nPriority=12\n")) ==
            TS_OK);
    REQUIRE(teams.priority("RAID", priority) == TS_OK && priority == 12 && teams.suspend_priority() == 5);
    char text[8];
    REQUIRE(teams.count() == 1 && teams.type(0, text) == 4 && equal(text, "RAID"));
    REQUIRE(Teams::can_recruit(12, 7) && !Teams::can_recruit(7, 12) && Teams::is_emptied(4, 5));
}

int main() {
    files_and_definitions();
    plays_and_levels();
    places_and_emitters();
    defined_sounds_and_their_times();
    events();
    streams_sinks_and_outputs();
    a_manager_has_one_owner();
    a_scoped_play_stops_with_its_last_owner();
    speech_and_music_reach_the_library();
    teams_are_read_from_layered_files();
}
