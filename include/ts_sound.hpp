// ts-sound for C++11: every function of ts_sound.h as a method, with ownership and with distinct types.
//
//     ts_sound::Manager sound;
//     if (sound.create() != TS_OK || sound.mount_game(folder) != TS_OK) std::puts(ts_sound::last_error());
//     sound.set_group_level(ts_sound::Group::Music, 0.5f);
//     ts_sound::ScopedPlay engine(sound, sound.play(sound.find("ENGINE")));
//     sound.tick(now_ms);
//
// Each method has the name of its C function without the prefix, and ts_sound.h is the reference for both. Nothing
// here throws or allocates. A Manager that has not been created behaves like a NULL manager in C: every call fails
// harmlessly. Methods set the struct_size of the structs that they write to.
#ifndef TS_SOUND_HPP
#define TS_SOUND_HPP

#include <initializer_list>
#include <memory>
#include <type_traits>

#include "ts_sound.h"

namespace ts_sound {

// ---- Types
//
// Ids, handles and groups are separate types, so that passing one in place of another does not compile. The C structs
// hold plain integers: convert with SoundId(event.sound) in one direction, and with raw(id) in the other.

enum class SoundId : TsSoundId { None = TS_SOUND_NONE };
enum class ThemeId : TsThemeId { None = TS_THEME_NONE, Next = TS_THEME_NEXT, Quiet = TS_THEME_QUIET };
enum class LineId : TsLineId { None = TS_LINE_NONE };
enum class Play : TsPlay { None = 0 };
enum class EmitterKey : uint64_t {};

enum class Group : uint32_t {
    Effects = TS_GROUP_EFFECTS,
    Speech = TS_GROUP_SPEECH,
    Music = TS_GROUP_MUSIC,
    Movie = TS_GROUP_MOVIE,
    System = TS_GROUP_SYSTEM
};

enum class State : int32_t {
    Gone = TS_STATE_GONE,
    Playing = TS_STATE_PLAYING,
    Resting = TS_STATE_RESTING,
    Queued = TS_STATE_QUEUED
};

enum class Falloff : uint32_t { Range = TS_FALLOFF_RANGE, Original = TS_FALLOFF_ORIGINAL };

// Returns the integer that the C interface uses for one of the types above.
template <class Enum> constexpr typename std::underlying_type<Enum>::type raw(Enum value) noexcept {
    return static_cast<typename std::underlying_type<Enum>::type>(value);
}

// Where a method writes a string. Pass a char array, or {pointer, capacity}.
struct TextBuffer {
    template <size_t Size> TextBuffer(char (&array)[Size]) noexcept : data(array), capacity(Size) {}
    TextBuffer(char *pointer, size_t size) noexcept : data(pointer), capacity(size) {}
    char *data;
    size_t capacity;
};

// ---- Making the C structs

// Returns a struct with its struct_size set, and every other field at its default.
template <class Struct> Struct sized() noexcept {
    Struct value = Struct();
    value.struct_size = sizeof value;
    return value;
}

template <> inline TsPlayParams sized<TsPlayParams>() noexcept { return TS_PLAY_PARAMS_INIT; }
template <> inline TsSoundInfo sized<TsSoundInfo>() noexcept { return TS_SOUND_INFO_INIT; }

inline TsPlayParams play_params(Group group, float volume = 1) noexcept {
    TsPlayParams params = sized<TsPlayParams>();
    params.group = raw(group);
    params.volume = volume;
    return params;
}

inline TsPlace place(int32_t x, int32_t y, uint32_t cell = 0) noexcept { return {sizeof(TsPlace), x, y, cell}; }

// A place as an argument. It can be written `{x, y}` or `{x, y, cell}`, which a TsPlace cannot.
struct Place : TsPlace {
    Place(int32_t map_x, int32_t map_y, uint32_t map_cell = 0) noexcept : TsPlace(place(map_x, map_y, map_cell)) {}
    Place(const TsPlace &where) noexcept : TsPlace(where) {}
};

inline TsIniFile ini_file(const char *name, const void *data, size_t size) noexcept {
    return {sizeof(TsIniFile), name, data, size};
}

// ---- Functions that need no manager

inline uint32_t abi_version() noexcept { return ts_sound_abi_version(); }
inline const char *result_name(TsResult result) noexcept { return ts_sound_result_name(result); }
inline const char *last_error() noexcept { return ts_sound_last_error(); }

namespace detail {
struct Destroy {
    void operator()(TsSound *manager) const noexcept { ts_sound_destroy(manager); }
    void operator()(TsTeams *teams) const noexcept { ts_teams_destroy(teams); }
};

template <class Struct> Struct *with_size(Struct &out) noexcept {
    out.struct_size = sizeof out;
    return &out;
}

// Receives a C integer during one call, and then stores it in `*target` unless that is null.
template <class Enum> class Out {
public:
    explicit Out(Enum *target) noexcept : target_(target), value_(0) {}
    ~Out() {
        if (target_) *target_ = Enum(value_);
    }
    typename std::underlying_type<Enum>::type *get() noexcept { return &value_; }

private:
    Enum *target_;
    typename std::underlying_type<Enum>::type value_;
};
} // namespace detail

// Owns a TsSound. It can be moved, but not copied.
class Manager {
public:
    // ---- Creating and running a manager

    // On success these replace any manager that this object already owns.
    TsResult create(const TsSoundConfig &config = sized<TsSoundConfig>()) noexcept {
        return create_with(ts_sound_create, config);
    }
    TsResult create_with_device(const TsSoundConfig &config = sized<TsSoundConfig>()) noexcept {
        return create_with(ts_sound_create_with_device, config);
    }
    void destroy() noexcept { manager_.reset(); }
    TsSound *get() const noexcept { return manager_.get(); }
    explicit operator bool() const noexcept { return get() != nullptr; }

    TsResult tick(uint32_t now_ms) noexcept { return ts_sound_tick(get(), now_ms); }
    TsResult set_paused(bool paused) noexcept { return ts_sound_set_paused(get(), paused); }
    TsResult start_worker() noexcept { return ts_sound_start_worker(get()); }
    TsResult work(uint32_t wait_ms) noexcept { return ts_sound_work(get(), wait_ms); }

    // ---- Game files

    TsResult mount_game(const char *utf8_path) noexcept { return ts_sound_mount_game(get(), utf8_path); }
    TsResult add_directory(const char *utf8_path) noexcept { return ts_sound_add_directory(get(), utf8_path); }
    TsResult add_archive(const char *name_or_path) noexcept { return ts_sound_add_archive(get(), name_or_path); }
    TsResult add_files(const char *name, const TsFileApi &files) noexcept {
        return ts_sound_add_files(get(), name, &files);
    }
    TsResult remove_source(const char *name_or_path) noexcept { return ts_sound_remove_source(get(), name_or_path); }
    TsResult clear_sources() noexcept { return ts_sound_clear_sources(get()); }
    TsResult add_sample(const char *name, const void *file, size_t size) noexcept {
        return ts_sound_add_sample(get(), name, file, size);
    }

    // ---- Sound definitions

    TsResult load_ini(const TsIniFile *const *files, size_t file_count) noexcept {
        return ts_sound_load_ini(get(), files, file_count);
    }
    template <class... More> TsResult load_ini(const TsIniFile &first, const More &...more) noexcept {
        const TsIniFile *files[] = {&first, &more...};
        return load_ini(files, 1 + sizeof...(more));
    }
    TsResult load_ini_by_name(std::initializer_list<const char *> names) noexcept {
        return ts_sound_load_ini_by_name(get(), names.begin(), names.size());
    }
    uint32_t generation() const noexcept { return ts_sound_generation(get()); }
    int32_t count() const noexcept { return ts_sound_count(get()); }
    SoundId find(const char *name) const noexcept { return SoundId(ts_sound_find(get(), name)); }
    size_t name(SoundId sound, TextBuffer out) const noexcept {
        return ts_sound_name(get(), raw(sound), out.data, out.capacity);
    }
    size_t sample_name(SoundId sound, int32_t index, TextBuffer out) const noexcept {
        return ts_sound_sample_name(get(), raw(sound), index, out.data, out.capacity);
    }
    TsResult length(SoundId sound, uint32_t &ms) noexcept { return ts_sound_length(get(), raw(sound), &ms); }
    TsResult preload(SoundId sound) noexcept { return ts_sound_preload(get(), raw(sound)); }
    int32_t preload_all() noexcept { return ts_sound_preload_all(get()); }
    TsResult describe(SoundId sound, TsSoundInfo &out) const noexcept {
        return ts_sound_describe(get(), raw(sound), detail::with_size(out));
    }
    TsResult define(const char *name, const char *const *samples, size_t sample_count,
                    const TsSoundInfo &info = sized<TsSoundInfo>(), SoundId *out = nullptr) noexcept {
        return ts_sound_define(get(), name, samples, sample_count, &info, detail::Out<SoundId>(out).get());
    }

    // ---- Playing a sound

    Play play(SoundId sound, float volume = 1, float pan = 0) noexcept {
        return Play(ts_sound_play(get(), raw(sound), volume, pan));
    }
    TsResult play_ex(SoundId sound, const TsPlayParams &params, Play *out = nullptr) noexcept {
        return ts_sound_play_ex(get(), raw(sound), &params, detail::Out<Play>(out).get());
    }
    TsResult play_image(const void *file, size_t size, int32_t priority,
                        const TsPlayParams &params = sized<TsPlayParams>(), Play *out = nullptr) noexcept {
        return ts_sound_play_image(get(), file, size, priority, &params, detail::Out<Play>(out).get());
    }
    State state(Play play) const noexcept { return State(ts_sound_state(get(), raw(play))); }
    SoundId sound_of(Play play) const noexcept { return SoundId(ts_sound_sound_of(get(), raw(play))); }
    bool is_sounding(Play play) const noexcept { return ts_sound_is_sounding(get(), raw(play)) != 0; }
    TsResult position(Play play, uint32_t &ms) const noexcept { return ts_sound_position(get(), raw(play), &ms); }

    // ---- Ending and changing a play

    TsResult stop(Play play, uint32_t fade_ms = 0) noexcept { return ts_sound_stop(get(), raw(play), fade_ms); }
    TsResult finish(Play play) noexcept { return ts_sound_finish(get(), raw(play)); }
    TsResult leave_loop(Play play) noexcept { return ts_sound_leave_loop(get(), raw(play)); }
    TsResult end(Play play) noexcept { return ts_sound_end(get(), raw(play)); }
    TsResult set_volume(Play play, float volume) noexcept { return ts_sound_set_volume(get(), raw(play), volume); }
    TsResult glide_volume(Play play, float volume, uint32_t ms) noexcept {
        return ts_sound_glide_volume(get(), raw(play), volume, ms);
    }
    TsResult set_pan(Play play, float pan) noexcept { return ts_sound_set_pan(get(), raw(play), pan); }
    TsResult set_play_paused(Play play, bool paused) noexcept {
        return ts_sound_set_play_paused(get(), raw(play), paused);
    }
    TsResult fade_play_paused(Play play, bool paused, uint32_t ms) noexcept {
        return ts_sound_fade_play_paused(get(), raw(play), paused, ms);
    }

    // ---- Groups and volume levels

    TsResult set_group_level(Group group, float level) noexcept {
        return ts_sound_set_group_level(get(), raw(group), level);
    }
    TsResult set_duck(Group group, float level, uint32_t fade_ms) noexcept {
        return ts_sound_set_duck(get(), raw(group), level, fade_ms);
    }
    TsResult set_master_level(float level, uint32_t fade_ms = 0) noexcept {
        return ts_sound_set_master_level(get(), level, fade_ms);
    }
    TsResult levels(Group group, TsLevels &out) const noexcept {
        return ts_sound_levels(get(), raw(group), detail::with_size(out));
    }
    TsResult set_group_paused(Group group, bool paused) noexcept {
        return ts_sound_set_group_paused(get(), raw(group), paused);
    }
    TsResult stop_group(Group group, uint32_t fade_ms = 0) noexcept {
        return ts_sound_stop_group(get(), raw(group), fade_ms);
    }
    TsResult set_channels(uint32_t channels) noexcept { return ts_sound_set_channels(get(), channels); }

    // ---- Sounds on the map

    TsResult set_view(int32_t left, int32_t top, int32_t width, int32_t height) noexcept {
        return ts_sound_set_view(get(), left, top, width, height);
    }
    Play play_at(SoundId sound, const Place &where, float volume = 1) noexcept {
        return Play(ts_sound_play_at(get(), raw(sound), volume, where.x, where.y, where.cell));
    }
    TsResult set_place(Play play, const Place &where) noexcept {
        return ts_sound_set_place(get(), raw(play), &where);
    }
    TsResult set_pan_width(float width) noexcept { return ts_sound_set_pan_width(get(), width); }
    TsResult set_falloff(Falloff falloff) noexcept { return ts_sound_set_falloff(get(), raw(falloff)); }

    // ---- Emitters and saved games

    // `where` replaces any place in `params`.
    TsResult emitter_add(EmitterKey key, SoundId sound, const Place &where,
                         TsPlayParams params = sized<TsPlayParams>()) noexcept {
        params.place = &where;
        return ts_sound_emitter_add(get(), raw(key), raw(sound), &params);
    }
    TsResult emitter_remove(EmitterKey key) noexcept { return ts_sound_emitter_remove(get(), raw(key)); }
    TsResult emitter_release(EmitterKey key) noexcept { return ts_sound_emitter_release(get(), raw(key)); }
    TsResult emitter_clear() noexcept { return ts_sound_emitter_clear(get()); }
    TsResult emitter_move(EmitterKey key, const Place &where) noexcept {
        return ts_sound_emitter_move(get(), raw(key), &where);
    }
    TsResult emitter_set_suspended(EmitterKey key, bool suspended) noexcept {
        return ts_sound_emitter_set_suspended(get(), raw(key), suspended);
    }
    TsResult emitter_describe(EmitterKey key, TsEmitterInfo &out) const noexcept {
        return ts_sound_emitter_describe(get(), raw(key), detail::with_size(out));
    }
    size_t emitter_list(EmitterKey *keys, size_t capacity) const noexcept {
        return ts_sound_emitter_list(get(), reinterpret_cast<uint64_t *>(keys), capacity);
    }
    TsResult save(void *buffer, size_t capacity, size_t &size) const noexcept {
        return ts_sound_save(get(), buffer, capacity, &size);
    }
    TsResult restore(const void *data, size_t size) noexcept { return ts_sound_restore(get(), data, size); }

    // ---- Output

    TsResult render(float *stereo, size_t frames) noexcept { return ts_sound_render(get(), stereo, frames); }
    TsResult render_s16(int16_t *stereo, size_t frames) noexcept { return ts_sound_render_s16(get(), stereo, frames); }
    TsResult refill() noexcept { return ts_sound_refill(get()); }
    TsResult set_buffers(const TsBufferApi *buffers) noexcept { return ts_sound_set_buffers(get(), buffers); }
    size_t device_name(TextBuffer out) const noexcept { return ts_sound_device_name(get(), out.data, out.capacity); }

    // ---- Streams and sinks

    TsResult stream(const char *name, const TsPlayParams &params = play_params(Group::Music),
                    Play *out = nullptr) noexcept {
        return ts_sound_stream(get(), name, &params, detail::Out<Play>(out).get());
    }
    TsResult stream_length(const char *name, uint32_t flags, uint32_t &ms) noexcept {
        return ts_sound_stream_length(get(), name, flags, &ms);
    }
    TsResult start_looping(Play play) noexcept { return ts_sound_start_looping(get(), raw(play)); }
    TsResult sink_open(const TsSinkFormat &format, const TsPlayParams &params, Play &out) noexcept {
        return ts_sound_sink_open(get(), &format, &params, detail::Out<Play>(&out).get());
    }
    TsResult sink_write(Play sink, const void *pcm, size_t bytes, size_t &taken) noexcept {
        return ts_sound_sink_write(get(), raw(sink), pcm, bytes, &taken);
    }
    TsResult sink_status(Play sink, TsSinkStatus &out) noexcept {
        return ts_sound_sink_status(get(), raw(sink), detail::with_size(out));
    }
    TsResult sink_clock(Play sink, uint32_t now_ms, uint64_t &frames) noexcept {
        return ts_sound_sink_clock(get(), raw(sink), now_ms, &frames);
    }

    // ---- Speech

    TsResult speak(const char *line, uint32_t flags = 0) noexcept { return ts_sound_speak(get(), line, flags); }
    TsResult speech_stop() noexcept { return ts_sound_speech_stop(get()); }
    bool is_speaking() const noexcept { return ts_sound_is_speaking(get()) != 0; }
    TsResult speech_set_muted(bool muted) noexcept { return ts_sound_speech_set_muted(get(), muted); }
    bool speech_is_muted() const noexcept { return ts_sound_speech_is_muted(get()) != 0; }
    TsResult speech_set_side(int32_t side, bool firestorm = false) noexcept {
        return ts_sound_speech_set_side(get(), side, firestorm);
    }
    TsResult speech_set_ducking(float level, uint32_t fade_ms) noexcept {
        return ts_sound_speech_set_ducking(get(), level, fade_ms);
    }
    LineId speaking_line() const noexcept { return LineId(ts_sound_speaking_line(get())); }
    size_t speaking_name(TextBuffer out) const noexcept {
        return ts_sound_speaking_name(get(), out.data, out.capacity);
    }
    TsResult load_speech(const TsIniFile *const *files, size_t file_count) noexcept {
        return ts_sound_load_speech(get(), files, file_count);
    }
    template <class... More> TsResult load_speech(const TsIniFile &first, const More &...more) noexcept {
        const TsIniFile *files[] = {&first, &more...};
        return load_speech(files, 1 + sizeof...(more));
    }
    TsResult load_speech_by_name(std::initializer_list<const char *> names) noexcept {
        return ts_sound_load_speech_by_name(get(), names.begin(), names.size());
    }
    int32_t line_count() const noexcept { return ts_sound_line_count(get()); }
    LineId line_find(const char *name) const noexcept { return LineId(ts_sound_line_find(get(), name)); }
    size_t line_name(LineId line, TextBuffer out) const noexcept {
        return ts_sound_line_name(get(), raw(line), out.data, out.capacity);
    }
    size_t line_text(LineId line, TextBuffer out) const noexcept {
        return ts_sound_line_text(get(), raw(line), out.data, out.capacity);
    }
    int32_t line_category(LineId line) const noexcept { return ts_sound_line_category(get(), raw(line)); }

    // ---- Music

    TsResult music_play(ThemeId theme) noexcept { return ts_sound_music_play(get(), raw(theme)); }
    TsResult music_queue(ThemeId theme) noexcept { return ts_sound_music_queue(get(), raw(theme)); }
    TsResult music_stop(bool fade = false) noexcept { return ts_sound_music_stop(get(), fade); }
    TsResult music_set_options(uint32_t flags) noexcept { return ts_sound_music_set_options(get(), flags); }
    TsResult music_interrupt(ThemeId theme) noexcept { return ts_sound_music_interrupt(get(), raw(theme)); }
    TsResult music_set_paused(bool paused) noexcept { return ts_sound_music_set_paused(get(), paused); }
    TsResult music_set_loading(bool loading) noexcept { return ts_sound_music_set_loading(get(), loading); }
    TsResult music_set_storm(bool on, bool glide = true) noexcept { return ts_sound_music_set_storm(get(), on, glide); }
    TsResult music_status(TsMusicStatus &out) const noexcept {
        return ts_sound_music_status(get(), detail::with_size(out));
    }
    TsResult set_player(int32_t side, int32_t mission = -1, bool firestorm = false) noexcept {
        return ts_sound_set_player(get(), side, mission, firestorm);
    }
    TsResult set_sides(const char *const *names, size_t name_count) noexcept {
        return ts_sound_set_sides(get(), names, name_count);
    }
    TsResult load_themes(const TsIniFile *const *files, size_t file_count) noexcept {
        return ts_sound_load_themes(get(), files, file_count);
    }
    template <class... More> TsResult load_themes(const TsIniFile &first, const More &...more) noexcept {
        const TsIniFile *files[] = {&first, &more...};
        return load_themes(files, 1 + sizeof...(more));
    }
    TsResult load_themes_by_name(std::initializer_list<const char *> names) noexcept {
        return ts_sound_load_themes_by_name(get(), names.begin(), names.size());
    }
    int32_t theme_count() const noexcept { return ts_sound_theme_count(get()); }
    ThemeId theme_find(const char *name) const noexcept { return ThemeId(ts_sound_theme_find(get(), name)); }
    TsResult theme_describe(ThemeId theme, TsThemeInfo &out) noexcept {
        return ts_sound_theme_describe(get(), raw(theme), detail::with_size(out));
    }
    size_t theme_name(ThemeId theme, TextBuffer out) const noexcept {
        return ts_sound_theme_name(get(), raw(theme), out.data, out.capacity);
    }
    size_t theme_title(ThemeId theme, TextBuffer out) const noexcept {
        return ts_sound_theme_title(get(), raw(theme), out.data, out.capacity);
    }
    size_t theme_artist(ThemeId theme, TextBuffer out) const noexcept {
        return ts_sound_theme_artist(get(), raw(theme), out.data, out.capacity);
    }

    // ---- Events and diagnostics

    TsResult poll_event(TsEvent &out) noexcept { return ts_sound_poll_event(get(), detail::with_size(out)); }
    TsResult trace(const char *utf8_path) noexcept { return ts_sound_trace(get(), utf8_path); }
    TsResult stats(TsSoundStats &out) const noexcept { return ts_sound_stats(get(), detail::with_size(out)); }
    TsResult counters(SoundId sound, TsSoundCounters &out) const noexcept {
        return ts_sound_counters(get(), raw(sound), detail::with_size(out));
    }

private:
    template <class Create> TsResult create_with(Create function, const TsSoundConfig &config) noexcept {
        TsSound *created = nullptr;
        TsResult result = function(&config, &created);
        if (result == TS_OK) manager_.reset(created);
        return result;
    }

    std::unique_ptr<TsSound, detail::Destroy> manager_;
};

// Stops a play when it goes out of scope, so that a loop ends with the object that makes the sound. It can be moved,
// but not copied. It must not outlive its manager.
class ScopedPlay {
public:
    ScopedPlay() noexcept : manager_(nullptr), play_(Play::None) {}
    ScopedPlay(Manager &manager, Play play) noexcept : manager_(manager.get()), play_(play) {}
    ScopedPlay(ScopedPlay &&other) noexcept : manager_(other.manager_), play_(other.release()) {}
    ScopedPlay &operator=(ScopedPlay &&other) noexcept {
        Play taken = other.release();
        stop();
        manager_ = other.manager_;
        play_ = taken;
        return *this;
    }
    ~ScopedPlay() { stop(); }

    Play get() const noexcept { return play_; }

    // Gives up ownership, so that the play continues after this object is gone.
    Play release() noexcept {
        Play play = play_;
        play_ = Play::None;
        return play;
    }

private:
    void stop() noexcept {
        if (play_ != Play::None) ts_sound_stop(manager_, raw(play_), 0);
    }

    TsSound *manager_;
    Play play_;
};

// Owns a TsTeams. It can be moved, but not copied.
class Teams {
public:
    // On success these replace any team types that this object already owns.
    TsResult load(const TsIniFile *const *files, size_t file_count) noexcept {
        TsTeams *loaded = nullptr;
        TsResult result = ts_teams_load(files, file_count, &loaded);
        if (result == TS_OK) teams_.reset(loaded);
        return result;
    }
    template <class... More> TsResult load(const TsIniFile &first, const More &...more) noexcept {
        const TsIniFile *files[] = {&first, &more...};
        return load(files, 1 + sizeof...(more));
    }
    const TsTeams *get() const noexcept { return teams_.get(); }
    explicit operator bool() const noexcept { return get() != nullptr; }

    int32_t count() const noexcept { return ts_teams_count(get()); }
    size_t type(int32_t index, TextBuffer out) const noexcept {
        return ts_teams_type(get(), index, out.data, out.capacity);
    }
    TsResult priority(const char *team_type, int32_t &out) const noexcept {
        return ts_teams_priority(get(), team_type, &out);
    }
    int32_t suspend_priority() const noexcept { return ts_teams_suspend_priority(get()); }

    static bool can_recruit(int32_t recruiter, int32_t holder) noexcept {
        return ts_team_can_recruit(recruiter, holder) != 0;
    }
    static bool is_emptied(int32_t team, int32_t threshold) noexcept {
        return ts_team_is_emptied(team, threshold) != 0;
    }

private:
    std::unique_ptr<TsTeams, detail::Destroy> teams_;
};

} // namespace ts_sound

#endif
