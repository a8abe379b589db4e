// Ownership for ts-sound in C++11. It throws nothing and allocates nothing.
//
//     ts_sound::Manager sound;
//     if (sound.create() != TS_OK || sound.mount_game(folder) != TS_OK) std::puts(ts_sound_last_error());
//     ts_sound::ScopedPlay engine(sound, sound.play(sound.find("ENGINE")));
//     sound.tick(now_ms);
//
// Each method is the C function of the same name, which ts_sound.h describes; get() reaches all the others. An empty
// object answers as a null pointer does in C.
#ifndef TS_SOUND_HPP
#define TS_SOUND_HPP

#include <memory>

#include "ts_sound.h"

namespace ts_sound {

// One of the library's structs, with its size set and all else zero.
template <class Struct> Struct sized() noexcept {
    Struct value = Struct();
    value.struct_size = sizeof value;
    return value;
}

// A volume of zero is silence, so these start at full volume instead.
template <> inline TsPlayParams sized<TsPlayParams>() noexcept {
    TsPlayParams params = TsPlayParams();
    params.struct_size = sizeof params;
    params.volume = 1;
    return params;
}

inline TsIniFile ini_file(const char *name, const void *data, size_t size) noexcept {
    TsIniFile file = sized<TsIniFile>();
    file.name = name;
    file.data = data;
    file.size = size;
    return file;
}

namespace detail {
struct Destroy {
    void operator()(TsSound *manager) const noexcept { ts_sound_destroy(manager); }
    void operator()(TsTeams *teams) const noexcept { ts_teams_destroy(teams); }
};
} // namespace detail

// Owns a TsSound. It can be moved, not copied.
class Manager {
public:
    // Replaces the manager held, unless it fails.
    TsResult create(const TsSoundConfig &config = sized<TsSoundConfig>()) noexcept {
        return create_by(ts_sound_create, config);
    }
    TsResult create_with_device(const TsSoundConfig &config = sized<TsSoundConfig>()) noexcept {
        return create_by(ts_sound_create_with_device, config);
    }
    void destroy() noexcept { manager_.reset(); }
    TsSound *get() const noexcept { return manager_.get(); }
    explicit operator bool() const noexcept { return get() != nullptr; }

    // Later files are laid over earlier ones.
    template <class... More> TsResult load_ini(const TsIniFile &first, const More &...more) noexcept {
        const TsIniFile *files[] = {&first, &more...};
        return ts_sound_load_ini(get(), files, 1 + sizeof...(more));
    }
    TsResult mount_game(const char *utf8_path) noexcept { return ts_sound_mount_game(get(), utf8_path); }
    TsResult add_directory(const char *utf8_path) noexcept { return ts_sound_add_directory(get(), utf8_path); }
    TsResult add_archive(const char *name_or_path) noexcept { return ts_sound_add_archive(get(), name_or_path); }
    TsResult add_sample(const char *name, const void *file, size_t size) noexcept {
        return ts_sound_add_sample(get(), name, file, size);
    }
    int32_t count() const noexcept { return ts_sound_count(get()); }
    TsSoundId find(const char *name) const noexcept { return ts_sound_find(get(), name); }

    TsPlay play(TsSoundId sound, float volume = 1, float pan = 0) noexcept {
        return ts_sound_play(get(), sound, volume, pan);
    }
    TsResult play_ex(TsSoundId sound, const TsPlayParams &params, TsPlay &out) noexcept {
        return ts_sound_play_ex(get(), sound, &params, &out);
    }
    int32_t state(TsPlay play) const noexcept { return ts_sound_state(get(), play); }
    TsResult stop(TsPlay play, uint32_t fade_ms = 0) noexcept { return ts_sound_stop(get(), play, fade_ms); }
    TsResult end(TsPlay play) noexcept { return ts_sound_end(get(), play); }
    TsResult finish(TsPlay play) noexcept { return ts_sound_finish(get(), play); }
    TsResult set_volume(TsPlay play, float volume) noexcept { return ts_sound_set_volume(get(), play, volume); }
    TsResult glide_volume(TsPlay play, float volume, uint32_t ms) noexcept {
        return ts_sound_glide_volume(get(), play, volume, ms);
    }
    TsResult fade_play_paused(TsPlay play, bool paused, uint32_t ms) noexcept {
        return ts_sound_fade_play_paused(get(), play, paused, ms);
    }
    TsResult set_pan(TsPlay play, float pan) noexcept { return ts_sound_set_pan(get(), play, pan); }

    TsResult stream(const char *name, const TsPlayParams &params, TsPlay &out) noexcept {
        return ts_sound_stream(get(), name, &params, &out);
    }
    TsResult stream_length(const char *name, uint32_t flags, uint32_t &ms) noexcept {
        return ts_sound_stream_length(get(), name, flags, &ms);
    }
    TsResult start_looping(TsPlay play) noexcept { return ts_sound_start_looping(get(), play); }
    TsResult sink_clock(TsPlay sink, uint32_t now_ms, uint64_t &frames) noexcept {
        return ts_sound_sink_clock(get(), sink, now_ms, &frames);
    }

    template <class... More> TsResult load_speech(const TsIniFile &first, const More &...more) noexcept {
        const TsIniFile *files[] = {&first, &more...};
        return ts_sound_load_speech(get(), files, 1 + sizeof...(more));
    }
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
    TsLineId speaking_line() const noexcept { return ts_sound_speaking_line(get()); }
    template <size_t Size> size_t line_text(TsLineId line, char (&buffer)[Size]) const noexcept {
        return ts_sound_line_text(get(), line, buffer, Size);
    }

    template <class... More> TsResult load_themes(const TsIniFile &first, const More &...more) noexcept {
        const TsIniFile *files[] = {&first, &more...};
        return ts_sound_load_themes(get(), files, 1 + sizeof...(more));
    }
    int32_t theme_count() const noexcept { return ts_sound_theme_count(get()); }
    TsThemeId theme_find(const char *name) const noexcept { return ts_sound_theme_find(get(), name); }
    TsResult theme_describe(TsThemeId theme, TsThemeInfo &out) noexcept {
        return ts_sound_theme_describe(get(), theme, &out);
    }
    template <size_t Size> size_t theme_title(TsThemeId theme, char (&buffer)[Size]) const noexcept {
        return ts_sound_theme_title(get(), theme, buffer, Size);
    }
    TsResult set_player(int32_t side, int32_t mission = -1, bool firestorm = false) noexcept {
        return ts_sound_set_player(get(), side, mission, firestorm);
    }
    TsResult music_play(TsThemeId theme) noexcept { return ts_sound_music_play(get(), theme); }
    TsResult music_queue(TsThemeId theme) noexcept { return ts_sound_music_queue(get(), theme); }
    TsResult music_stop(bool fade = false) noexcept { return ts_sound_music_stop(get(), fade); }
    TsResult music_set_options(uint32_t flags) noexcept { return ts_sound_music_set_options(get(), flags); }
    TsResult music_interrupt(TsThemeId theme) noexcept { return ts_sound_music_interrupt(get(), theme); }
    TsResult music_set_paused(bool paused) noexcept { return ts_sound_music_set_paused(get(), paused); }
    TsResult music_set_loading(bool loading) noexcept { return ts_sound_music_set_loading(get(), loading); }
    TsResult music_set_storm(bool on, bool glide = true) noexcept { return ts_sound_music_set_storm(get(), on, glide); }
    TsResult music_status(TsMusicStatus &out) const noexcept { return ts_sound_music_status(get(), &out); }

    TsResult set_group_level(uint32_t group, float level) noexcept {
        return ts_sound_set_group_level(get(), group, level);
    }
    TsResult set_paused(bool paused) noexcept { return ts_sound_set_paused(get(), paused); }
    TsResult set_view(int32_t left, int32_t top, int32_t width, int32_t height) noexcept {
        return ts_sound_set_view(get(), left, top, width, height);
    }

    TsResult tick(uint32_t now_ms) noexcept { return ts_sound_tick(get(), now_ms); }
    TsResult start_worker() noexcept { return ts_sound_start_worker(get()); }
    TsResult work(uint32_t wait_ms) noexcept { return ts_sound_work(get(), wait_ms); }
    TsResult refill() noexcept { return ts_sound_refill(get()); }
    TsResult render(float *stereo, size_t frames) noexcept { return ts_sound_render(get(), stereo, frames); }

private:
    template <class Create> TsResult create_by(Create make, const TsSoundConfig &config) noexcept {
        TsSound *created = nullptr;
        TsResult result = make(&config, &created);
        if (result == TS_OK) manager_.reset(created);
        return result;
    }

    std::unique_ptr<TsSound, detail::Destroy> manager_;
};

// Stops a play when it goes out of scope, so that a loop ends with the object that makes it. It can be moved, not
// copied, and must not outlive the TsSound that it plays on.
class ScopedPlay {
public:
    ScopedPlay() noexcept : manager_(nullptr), play_(0) {}
    ScopedPlay(Manager &manager, TsPlay play) noexcept : manager_(manager.get()), play_(play) {}
    ScopedPlay(ScopedPlay &&other) noexcept : manager_(other.manager_), play_(other.release()) {}
    ScopedPlay &operator=(ScopedPlay &&other) noexcept {
        TsPlay taken = other.release();
        stop();
        manager_ = other.manager_;
        play_ = taken;
        return *this;
    }
    ~ScopedPlay() { stop(); }

    TsPlay get() const noexcept { return play_; }

    // Lets the play go on by itself.
    TsPlay release() noexcept {
        TsPlay play = play_;
        play_ = 0;
        return play;
    }

private:
    void stop() noexcept {
        if (play_) ts_sound_stop(manager_, play_, 0);
    }

    TsSound *manager_;
    TsPlay play_;
};

// Owns a TsTeams. It can be moved, not copied.
class Teams {
public:
    // Replaces the table held, unless it fails. Later files are laid over earlier ones.
    template <class... More> TsResult load(const TsIniFile &first, const More &...more) noexcept {
        const TsIniFile *files[] = {&first, &more...};
        TsTeams *loaded = nullptr;
        TsResult result = ts_teams_load(files, 1 + sizeof...(more), &loaded);
        if (result == TS_OK) teams_.reset(loaded);
        return result;
    }
    const TsTeams *get() const noexcept { return teams_.get(); }
    explicit operator bool() const noexcept { return get() != nullptr; }

    TsResult priority(const char *team_type, int32_t &out) const noexcept {
        return ts_teams_priority(get(), team_type, &out);
    }
    int32_t suspend_priority() const noexcept { return ts_teams_suspend_priority(get()); }

private:
    std::unique_ptr<TsTeams, detail::Destroy> teams_;
};

} // namespace ts_sound

#endif
