// Everything that the injector knows about GAME.EXE 2.03 (English). None of it was checked against that executable.
#ifndef GAME_H
#define GAME_H

#include <stdint.h>

namespace game {

// As published by the TSpp and Vinifera projects, except where marked.
enum Address : uintptr_t {
    SOUND_EFFECT = 0x00664BA0,        // int __fastcall (int id, float volume, int unused)
    VOICE_SOUND_EFFECT = 0x00664C60,  // int __fastcall (int id, float volume)
    PLACED_SOUND_EFFECT = 0x00664D10, // int __fastcall (int id, const Coord *where)
    COORD_TO_PIXEL = 0x0060F4B0,      // CoordToPixel; its arguments are assumed
    TACTICAL_MAP = 0x0074C5F4,        // void *, the object of that method; the address is assumed
    VIEW = 0x0074C250,                // Rect
    HAS_FOCUS = 0x007E4920,           // bool
};

struct Coord {
    int32_t x, y, z;
};

struct Point {
    int32_t x, y;
};

struct Rect {
    int32_t x, y, width, height;
};

// The pixel counts from the view's top left corner.
typedef bool __thiscall CoordToPixel(void *tactical_map, const Coord *where, Point *pixel);

template <class T> T &at(Address address) {
    return *reinterpret_cast<T *>(address);
}

} // namespace game

#endif
