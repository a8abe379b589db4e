/* The game's addresses, and what the director's files share. */
#ifndef DIRECTOR_H
#define DIRECTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define AT(type, address) (*(type volatile *)(address))
#define FUNCTION(address, result, ...) ((result(__fastcall *)(__VA_ARGS__))(address))
#define METHOD(address, result, ...) ((result(__thiscall *)(void *, ##__VA_ARGS__))(address))

typedef struct {
    int x, y, z;
} Coord;

#define FRAME AT(int, 0x7E4924)
#define WANTS_RESTART AT(bool, 0x7B3510)
#define WANTS_ABORT AT(bool, 0x7E2280)
#define CUSTOM_SEED AT(int, 0x7E4938)
#define WINDOW AT(HWND, 0x865040)
#define TACTICAL_MAP AT(void *, 0x74C5F4)
#define VIEW_WIDTH AT(int, 0x74C258)
#define VIEW_HEIGHT AT(int, 0x74C25C)
#define SCENARIOS_GENERATOR ((const int *)(AT(char *, 0x7E2438) + 0x218))
#define OPEN_DIALOG AT(int, 0x7E4940)
#define MOVIE AT(void *, 0x806E1C)
#define SOUNDS AT(char **, 0x80FC6C)
#define TRIGGERS AT(char **, 0x7E46AC)
#define TRIGGER_COUNT AT(int, 0x7E46B8)
#define DRIVER ((void *)0x7A2448)
#define PLAYLIST ((void *)0x7E2248)
#define OPTIONS ((void *)0x7E4720)
#define MAP ((void *)0x748348)

#define Sound_Effect FUNCTION(0x664BA0, int, int, int, float)
#define Static_Sound FUNCTION(0x664D10, int, int, const Coord *)
#define Sound_From_Name FUNCTION(0x665100, int, const char *)
#define Speak FUNCTION(0x665800, void, int, bool)
#define Prep_Speech_For_Side FUNCTION(0x4E8460, bool, int)
#define Theme_From_Name METHOD(0x644390, int, const char *)
#define Play_Song METHOD(0x643FE0, int, int)
#define Queue_Song METHOD(0x643F20, void, int)
#define Stop_Song METHOD(0x644190, void, bool)
#define Set_Music_Slider METHOD(0x589A90, void, float, bool)
#define Set_Effects_Slider METHOD(0x589B10, void, float, bool)
#define Set_Voice_Slider METHOD(0x589B70, void, float, bool)
#define Coord_To_Pixel METHOD(0x60F4B0, bool, const Coord *, int *)
#define Scroll_To METHOD(0x60F800, void, const Coord *, int)
#define Is_Shrouded METHOD(0x52B870, bool, const Coord *)
#define Get_Free_Handle METHOD(0x4887C0, int, int)
#define Play_Sample METHOD(0x488960, int, void *, int, int)
#define Sample_Status METHOD(0x488640, bool, int)
#define Stop_Sample METHOD(0x488540, void, int)
#define Spring_Trigger METHOD(0x6495E0, bool, void *, int)
#define Save_Game FUNCTION(0x5D4FE0, bool, const char *, const char *, bool)
#define Load_Game METHOD(0x505980, bool, const char *)
#define End_Frame FUNCTION(0x5094A0, void, void)

/* director.c */
void patch(uintptr_t address, uintptr_t value);
Coord at_pixel(double x, double y);
Coord across_the_view(double share);
void play(const char *name, int times);
void play_at(const char *name, Coord at);
void speak(const char *name);
void play_music(const char *name);
void stop_music(bool fade);

/* A script gets its turn at the end of each frame, and whenever the game handles its window messages. */
typedef void Script(bool is_between_frames);
Script tour, objects, resave, plain_save, comparison, crowd;

#endif
