// The game's own sound functions, written on top of ts-sound. docs/porting.md has the whole map.
//
// What is policy stays here: which line is spoken next, and which song follows. Everything that is heard is one call.
#include "ts_sound.h"

#include <deque>
#include <string>

TsSound *Sound; // Null if there is no device. Every call then does nothing.

static TsPlayParams In_Group(uint32_t group, float volume = 1) {
    TsPlayParams params = {};
    params.struct_size = sizeof params;
    params.volume = volume;
    params.group = group;
    return params;
}

static bool Is_Live(TsPlay play) {
    return ts_sound_state(Sound, play) != TS_STATE_GONE;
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

static std::deque<std::string> Lines;
static TsPlay Line;
static uint32_t Now, Line_Due;

bool Is_Speaking() {
    return !Lines.empty() || Is_Live(Line);
}

void Stop_Speaking() {
    Lines.clear();
    ts_sound_stop(Sound, Line, 0);
}

void Speak(const char *name, bool at_once = false) {
    if (at_once) Stop_Speaking();
    if (!Is_Speaking()) Line_Due = Now + (at_once ? 0 : 1000);
    Lines.push_back(name);
}

static void Speak_AI() {
    const TsPlayParams params = In_Group(TS_GROUP_SPEECH);
    if (Is_Live(Line)) Line_Due = Now + 500;
    // A line whose file is missing leaves no live handle, and so is skipped.
    for (; !Lines.empty() && !Is_Live(Line) && static_cast<int32_t>(Now - Line_Due) >= 0; Lines.pop_front())
        ts_sound_stream(Sound, Lines.front().c_str(), &params, &Line);
}

// ---- Music

static TsPlay Song;
static std::string Next_Song;

// True during a fade too, so that the next song waits for it.
bool Still_Playing() {
    return ts_sound_is_sounding(Sound, Song) != 0;
}

void Play_Song(const std::string &name) {
    const TsPlayParams params = In_Group(TS_GROUP_MUSIC);
    ts_sound_stop_group(Sound, TS_GROUP_MUSIC, 0); // also cuts a song that is fading
    ts_sound_stream(Sound, name.c_str(), &params, &Song);
    Next_Song.clear();
}

void Queue_Song(const std::string &name) {
    ts_sound_stop(Sound, Song, 1500);
    Next_Song = name;
}

// ---- Every frame

void Sound_Callback(uint32_t now_ms) {
    Now = now_ms;
    ts_sound_tick(Sound, now_ms);
    Speak_AI();
    if (!Next_Song.empty() && !Still_Playing()) Play_Song(Next_Song);
}
