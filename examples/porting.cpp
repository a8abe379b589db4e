// The sound functions of OpenTS, written on top of ts-sound. docs/porting.md maps all the others.
#include <vector>

#include "ts_sound.h"

TsSound *Sound; // NULL if there is no device. Every call then does nothing.

static TsPlayParams In_Group(uint32_t group, float volume = 1) {
    TsPlayParams params = TS_PLAY_PARAMS_INIT;
    params.volume = volume;
    params.group = group;
    return params;
}

// ---- Effects

// A caller that keeps a handle has one play at a time. The play continues if it is the same sound, and otherwise stops.
static bool Goes_On(TsPlay *handle, TsSoundId voc) {
    if (!handle) return false;
    if (voc != TS_SOUND_NONE && ts_sound_sound_of(Sound, *handle) == voc) return true;
    ts_sound_stop(Sound, *handle, 0);
    return false;
}

static TsPlay Start(TsSoundId voc, const TsPlayParams &params, TsPlay *handle) {
    TsPlay play = 0;
    ts_sound_play_ex(Sound, voc, &params, &play);
    if (handle) *handle = play;
    return play;
}

// The game's pan runs from -100 to 100.
TsPlay Sound_Effect(TsSoundId voc, float volume = 1, int pan = 0, TsPlay *handle = nullptr) {
    TsPlayParams params = In_Group(TS_GROUP_EFFECTS, volume);
    params.pan = static_cast<float>(pan) / 100;
    if (!Goes_On(handle, voc)) return Start(voc, params, handle);
    ts_sound_set_volume(Sound, *handle, params.volume);
    ts_sound_set_pan(Sound, *handle, params.pan);
    return *handle;
}

// The caller turns its coordinate into map pixels and a cell.
TsPlay Sound_Effect(TsSoundId voc, const TsPlace &place, TsPlay *handle = nullptr) {
    TsPlayParams params = In_Group(TS_GROUP_EFFECTS);
    params.place = &place;
    if (!Goes_On(handle, voc)) return Start(voc, params, handle);
    ts_sound_set_place(Sound, *handle, &place);
    return *handle;
}

TsPlay Voice_Sound_Effect(TsSoundId voc, float volume = 1) {
    return Start(voc, In_Group(TS_GROUP_SYSTEM, volume), nullptr);
}

// Both tests are needed: a play is silent during its Delay=, and a stopped one may still be fading out.
bool Is_Finished(TsPlay play) {
    return ts_sound_state(Sound, play) == TS_STATE_GONE && !ts_sound_is_sounding(Sound, play);
}

// ---- Sounds that stay in a cell

// A key is the cell, then 16 bits of tag, then a 16-bit number that tells apart the sounds with the same cell and tag.
// The number comes from the emitters that exist, and not from a counter, so it is still unique after loading a game.
void Static_Sound(TsSoundId voc, const TsPlace &place, uint16_t tag) {
    uint64_t key = static_cast<uint64_t>(place.cell) << 32 | static_cast<uint64_t>(tag) << 16;
    TsEmitterInfo existing = {};
    existing.struct_size = sizeof existing;
    while (ts_sound_emitter_describe(Sound, key, &existing) == TS_OK) key++;

    TsPlayParams params = In_Group(TS_GROUP_EFFECTS);
    params.place = &place;
    ts_sound_emitter_add(Sound, key, voc, &params);
}

void Static_Sounds_Stop(uint32_t cell, uint16_t tag_mask) {
    std::vector<uint64_t> keys(ts_sound_emitter_list(Sound, nullptr, 0));
    ts_sound_emitter_list(Sound, keys.data(), keys.size());
    for (uint64_t key : keys)
        if (key >> 32 == cell && (key >> 16 & tag_mask)) ts_sound_emitter_remove(Sound, key);
}

// ---- Speech

// The game keeps its table from speech numbers to file names. `at_once` puts the line ahead of the queued ones.
void Speak(const char *file, bool at_once = false) {
    ts_sound_speak(Sound, file, at_once ? TS_SPEAK_AT_ONCE : 0);
}

void Stop_Speaking() {
    ts_sound_speech_stop(Sound);
}

bool Is_Speaking() {
    return ts_sound_is_speaking(Sound) != 0;
}

// ---- Music

static TsMusicStatus Music_Status() {
    TsMusicStatus status = {};
    status.struct_size = sizeof status;
    status.theme = TS_THEME_NONE;
    ts_sound_music_status(Sound, &status);
    return status;
}

void Play_Song(TsThemeId theme) {
    if (theme == TS_THEME_NONE)
        ts_sound_music_stop(Sound, 0);
    else
        ts_sound_music_play(Sound, theme);
}

void Queue_Song(TsThemeId theme) {
    ts_sound_music_queue(Sound, theme);
}

bool Still_Playing() {
    return Music_Status().playing != 0;
}

TsThemeId What_Is_Playing() {
    return Music_Status().theme;
}

// ---- Every frame

void Sound_Callback(uint32_t now_ms, bool in_game = false) {
    if (in_game && What_Is_Playing() == TS_THEME_NONE) Queue_Song(TS_THEME_NEXT);
    ts_sound_tick(Sound, now_ms);
}
