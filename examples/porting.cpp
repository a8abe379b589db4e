// The game's own sound functions, written on top of ts-sound. docs/porting.md has the whole map.
//
// The game keeps its table from speech numbers to file names. All else is a call or two.
#include "ts_sound.h"

TsSound *Sound; // Null if there is no device. Every call then does nothing.

static TsPlayParams In_Group(uint32_t group, float volume = 1) {
    TsPlayParams params = {};
    params.struct_size = sizeof params;
    params.volume = volume;
    params.group = group;
    return params;
}

// ---- Effects

// A caller that keeps a handle has one play at a time: it goes on if it is of the same sound, and stops if not.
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

// ---- Speech

// A line at once goes ahead of those that wait, but cuts none.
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
