/* A stand-in for GAME.EXE 2.03: the game's bytes at the game's addresses, written out apart from the plug-in's table,
 * with a driver, a file class and a map behind them that only count and check. */
#ifndef GAME_H
#define GAME_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <dsound.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define AT(type, address) (*(type volatile *)(address))
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define DRIVER ((void *)0x7A2448)
#define MASTER_VOLUME AT(int, 0x7A2460)
#define DEVICE AT(IDirectSound *, 0x7A27CC)
#define PRIMARY AT(IDirectSoundBuffer *, 0x7A27D0)
#define MUSIC_HANDLE AT(int, 0x7E2248)
#define EFFECTS_SLIDER AT(float, 0x7E4748)
#define QUIET AT(bool, 0x7E4903)
#define FOCUS AT(bool, 0x7E4920)
#define SCENARIO_IS_RUNNING AT(bool, 0x7E48FC)
#define FRAME AT(int, 0x7E4924)
#define TACTICAL_MAP AT(int *, 0x74C5F4)
#define WINDOW AT(HWND, 0x865040)
#define VIEW_LEFT (TACTICAL_MAP[0x5C / 4])

/* In the stand-in a lepton is a pixel, and the view starts at 1000,1000 and is 600 by 400. */
typedef struct {
    int x, y, z;
} Coord;

/* The game's ids. The list's file has another order. */
enum { GUN, HUM, BEEP, SIDE_ONLY, LONG_NAME, SOUNDS };
extern const char *sound_names[SOUNDS];

/* How often the game's own code was reached. */
extern struct Calls {
    int effects, speech, music, services, ends;
} own;

extern struct Files {
    int objects;         /* constructed and not destructed */
    bool side_mounted;   /* whether the folder "side" is searched */
    bool overstate;      /* a read claims more than it was asked for */
    void (*on_open)(void);
} files;

extern bool has_firestorm;

void lay_out_game(void);
void put_code(uintptr_t address, const char *hex);
void put_jump(uintptr_t address, const void *to);
void put_function(uintptr_t address, const char *start, const char *undo, const void *body);
void put_call(uintptr_t address, const char *call);
#define SITE(address, result, convention, ...) ((result(convention *)(__VA_ARGS__))((address) - 6))
void reveal(int cell_x, int cell_y, bool revealed);
void set_primary_to_mono(void);

/* The game's steps, each made from the game's own call site. */
HRESULT create_device(void);
void read_sound_list(void);
void service(void);
void end_driver(void);
void sound_effect(int id, float volume);
void voice_sound_effect(int id, float volume);
void static_sound(int id, Coord at);
void speak(int line, int volume);
bool is_speaking(void);
void stop_speaking(void);
void set_speech_volume(int volume);
bool track_is_offered(const char *file);
void play_song(const char *file, int volume);
bool still_playing(void);
void fade_song(void);
void stop_song(void);
void set_music_volume(int volume);

/* cases.c */
enum { GUN_LEVEL = 8000, HUM_LEVEL = 4000, BEEP_LEVEL = 3000, SIDE_LEVEL = 500 };
enum { SPEECH_LEVEL = 2000, MUSIC_LEVEL = 1000 };
enum { RATE = 8000, LINE = 574, LONG_MS = 60000 };
extern const Coord CENTRE;
extern const char LIST[];
void write_text(const char *path, const char *text, const char *more);
void write_sample(const char *path, int16_t level, int ms);
void start(void);
bool hears_both(int level);

/* objects.c, and its cases */
void lay_out_objects(void);
void run_logic(void);
void object_keys(void), animation(void), triggers_and_saved_games(void), menu_and_briefing(void), movie(void);
void speech_queue(void), eva_ini(void);

/* listener.c patches the methods of the system's DirectSound. */
extern struct Device {
    volatile HRESULT create_result; /* returned by CreateSoundBuffer, unless 0 */
    volatile bool lost;             /* the buffer is lost until it is restored */
    volatile DWORD step_ms;         /* the cursors move in steps of this size, unless 0 */
    volatile LONG writes;           /* of the mix; clearing what has been played does not count */
    volatile LONG buffers;          /* how many the plug-in has made */
    volatile int priority;          /* of the thread that writes */
    volatile LONG queued_frames;    /* past the true play cursor, after the last write */
} device;

/* From now on, calls on the plug-in's current device and buffer fail with `result`, and Restore does not help. */
void unplug(HRESULT result);
void listen_to_device(void);
/* Every sample is one steady level, so a level tells what is playing. They service the game while they wait. */
bool hears(int left, int right);
bool eventually(bool (*condition)(void));
void service_for(DWORD ms);

#endif
