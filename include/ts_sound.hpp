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
        TsSound *created = nullptr;
        TsResult result = ts_sound_create(&config, &created);
        if (result == TS_OK) manager_.reset(created);
        return result;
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
    TsResult finish(TsPlay play) noexcept { return ts_sound_finish(get(), play); }
    TsResult set_volume(TsPlay play, float volume) noexcept { return ts_sound_set_volume(get(), play, volume); }
    TsResult set_pan(TsPlay play, float pan) noexcept { return ts_sound_set_pan(get(), play, pan); }

    TsResult set_group_level(uint32_t group, float level) noexcept {
        return ts_sound_set_group_level(get(), group, level);
    }
    TsResult set_paused(bool paused) noexcept { return ts_sound_set_paused(get(), paused); }
    TsResult set_view(int32_t left, int32_t top, int32_t width, int32_t height) noexcept {
        return ts_sound_set_view(get(), left, top, width, height);
    }

    TsResult tick(uint32_t now_ms) noexcept { return ts_sound_tick(get(), now_ms); }
    TsResult refill() noexcept { return ts_sound_refill(get()); }
    TsResult render(float *stereo, size_t frames) noexcept { return ts_sound_render(get(), stereo, frames); }

private:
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
