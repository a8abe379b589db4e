/* Sits in the real game, plays the player's part, and writes what it saw to director.txt. It calls only the game's own
 * functions and patches none of the plug-in's sites, so it works alike with and without the plug-in.
 *
 * With DIRECTOR_TOUR=1 it takes the steps below. Otherwise it leaves the battle once that has lasted both
 * DIRECTOR_SECONDS and DIRECTOR_FRAMES. */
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
#define End_Frame FUNCTION(0x5094A0, void, void)

static struct {
    int requests, driver_requests, driver_heard, driver_cut_off, frames, seconds;
    uint32_t simulation;
} seen;

static bool is_tour;
static int least_seconds, least_frames;

/* What the game does, counted. */

static bool holds_effect[5];

static int __fastcall sound_effect(int id, int unused, float volume) {
    seen.requests += id != -1;
    return Sound_Effect(id, unused, volume);
}

static int __fastcall static_sound(int id, const Coord *at) {
    seen.requests += id != -1;
    return Static_Sound(id, at);
}

/* The driver starts nothing without it. */
static int __thiscall get_free_handle(void *driver, int priority) {
    int handle = Get_Free_Handle(driver, priority);
    seen.driver_requests++;
    if (handle != -1) holds_effect[handle] = false;
    return handle;
}

static void __thiscall make_way(void *driver, int handle) {
    seen.driver_cut_off += holds_effect[handle] && Sample_Status(driver, handle);
    Stop_Sample(driver, handle);
}

static int __thiscall play_effect(void *driver, void *image, int priority, int volume) {
    int handle = Play_Sample(driver, image, priority, volume);
    if (handle != -1) holds_effect[handle] = true, seen.driver_heard++;
    return handle;
}

/* Two games are in step as long as their simulations draw the same random numbers in the same frames. */
static void __fastcall end_frame(void) {
    static DWORD started;
    if (!started) started = GetTickCount();
    for (int i = 0; i < 252; i++) seen.simulation = (seen.simulation ^ SCENARIOS_GENERATOR[i]) * 16777619;
    seen.frames++;
    seen.seconds = (GetTickCount() - started) / 1000;
    if (!is_tour && seen.seconds >= least_seconds && seen.frames >= least_frames) WANTS_ABORT = true;
    End_Frame();
}

/* The tour. */

/* The point on the ground at half the view's height, and a share of its width. A cell is 48 by 24 pixels. */
static Coord across_the_view(double share) {
    int origin[2];
    Coord_To_Pixel(TACTICAL_MAP, &(Coord){0}, origin);
    double difference = (share * VIEW_WIDTH - origin[0]) * 256 / 24, sum = (VIEW_HEIGHT / 2 - origin[1]) * 256.0 / 12;
    return (Coord){(sum + difference) / 2, (sum - difference) / 2, 0};
}

static void play(const char *name, int times) {
    while (times--) sound_effect(Sound_From_Name(name), 0, 1);
}

static void play_at(const char *name, double share) {
    Coord at = across_the_view(share);
    static_sound(Sound_From_Name(name), &at);
}

/* At the first place from the centre on that the game itself calls shrouded, or not. */
static void play_by_shroud(const char *name, bool is_shrouded) {
    for (double share = 0.5; share < 2; share += 0.02) {
        Coord at = across_the_view(share);
        if (Is_Shrouded(MAP, &at) == is_shrouded) return play_at(name, share);
    }
}

static void speak(const char *name) {
    for (int line = 0; line < 575; line++) {
        if (strcmp(AT(const char *, 0x711D14 + 4 * line), name) == 0) Speak(line, true);
    }
}

static void play_music(const char *name) {
    Play_Song(PLAYLIST, Theme_From_Name(PLAYLIST, name));
}

static void stop_music(bool fade) {
    enum { QUIET = -3 };
    Stop_Song(PLAYLIST, fade);
    Queue_Song(PLAYLIST, QUIET);
}

/* Straight to the game's own window procedure, since CnCNet's renderer withholds the message. */
static void set_focus(bool has_focus) {
    CallWindowProcA((WNDPROC)GetClassLongA(WINDOW, GCL_WNDPROC), WINDOW, WM_ACTIVATEAPP, has_focus, 0);
}

static void edit_sound_list(const char *text) {
    FILE *list = fopen("INI/SOUND01.INI", "a");
    fputs(text, list);
    fclose(list);
}

/* Takes a step, and gives the milliseconds until the next. tones.tsv says what must be heard. */
static DWORD take_step(int step) {
    Coord left_edge = across_the_view(0);
#define STEP(ms, ...) \
    if (step-- == 0) return __VA_ARGS__, ms
    STEP(3000, (void)0);
    STEP(1500, stop_music(false), play("GUN18", 1));
    STEP(1500, speak("00-I020"));
    STEP(1500, play_at("LEFT", 0), play_at("RIGHT", 1), play_at("HALFLEFT", 0.25), play_at("FAR", 3));
    STEP(1500, play_by_shroud("SEEN", false), play_by_shroud("HIDDEN", true), play_by_shroud("UNSEEN", true));
    STEP(1300, play_at("SCROLLED", 0.25));
    STEP(4200, Scroll_To(TACTICAL_MAP, &left_edge, 4));
    STEP(1500, play("LIMITED", 3));
    STEP(1000, play("LOW", 4));
    STEP(3000, play("HIGH", 1), play("LOW", 1));
    STEP(1500, play("EDITED", 1), play("ENDLESS", 1));
    STEP(1500, edit_sound_list("[EDITED]\nControl=ALL\n"));
    STEP(2500, play("EDITED", 1));
    STEP(100, Set_Effects_Slider(OPTIONS, 0.5, false), Set_Voice_Slider(OPTIONS, 0.6, false));
    STEP(100, Set_Music_Slider(OPTIONS, 0.8, false));
    STEP(2000, play("SOFT", 1), speak("00-I060"), play_music("SOFTSONG"));
    STEP(100, Set_Effects_Slider(OPTIONS, 1, false), Set_Voice_Slider(OPTIONS, 1, false));
    STEP(100, Set_Music_Slider(OPTIONS, 1, false));
    STEP(1000, play_music("FADED"));
    STEP(2500, stop_music(true));
    STEP(1000, play("PAUSED", 1), play_music("AGAIN"));
    STEP(2000, set_focus(false), play("AWAY", 1));
    STEP(2000, set_focus(true));
    STEP(300, stop_music(false), speak("00-I058"));
    STEP(1500, Prep_Speech_For_Side(1));
    STEP(1500, speak("00-I014"));
    STEP(1000, play("OLDMAP", 1));
    STEP(100, WANTS_RESTART = true);
    STEP(2000, (void)0);
    STEP(1500, stop_music(false), play_at("NEWMAP", 1));
    WANTS_ABORT = true;
    return INFINITE;
}

/* Runs on the game's thread whenever that looks at its messages, as it also does without the focus. */
static void CALLBACK on_timer(HWND window, UINT message, UINT_PTR timer, DWORD time) {
    static DWORD last, wait;
    static int step;
    (void)window, (void)message, (void)timer, (void)time;
    if (FRAME == 0 || GetTickCount() - last < wait) return;
    last = GetTickCount(), wait = INFINITE;
    wait = take_step(step++);
}

/* Leads the calls of `function` that lie from `first` to `last` to `hook`. */
static void redirect(uintptr_t first, uintptr_t last, void *function, void *hook) {
    for (uintptr_t at = first; at <= last; at++) {
        DWORD protection;
        if (AT(uint8_t, at) != 0xE8 || at + 5 + AT(uintptr_t, at + 1) != (uintptr_t)function) continue;
        VirtualProtect((void *)at, 5, PAGE_EXECUTE_READWRITE, &protection);
        AT(uintptr_t, at + 1) = (uintptr_t)hook - at - 5;
        VirtualProtect((void *)at, 5, protection, &protection);
    }
}

static void redirect_all(void *function, void *hook) {
    IMAGE_NT_HEADERS32 *headers = (void *)(0x400000 + AT(int, 0x40003C));
    for (int i = 0; i < headers->FileHeader.NumberOfSections; i++) {
        IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers) + i;
        uintptr_t first = 0x400000 + section->VirtualAddress;
        if (section->Characteristics & IMAGE_SCN_MEM_EXECUTE) {
            redirect(first, first + section->Misc.VirtualSize - 5, function, hook);
        }
    }
}

/* As an ASI loader does. */
static void load_asi(void) {
    HMODULE plugin = LoadLibraryA("ts-sound.asi");
    if (plugin) GetProcAddress(plugin, "InitializeASI")();
}

static int number(const char *variable) {
    return getenv(variable) ? atoi(getenv(variable)) : 0;
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
    (void)module, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        is_tour = number("DIRECTOR_TOUR");
        least_seconds = number("DIRECTOR_SECONDS"), least_frames = number("DIRECTOR_FRAMES");
        CUSTOM_SEED = 1; /* or a skirmish takes its seed from the clock */
        redirect_all(Sound_Effect, sound_effect);
        redirect_all(Static_Sound, static_sound);
        redirect_all(Get_Free_Handle, get_free_handle);
        redirect(0x4888C3, 0x4888C3, Stop_Sample, make_way);
        redirect(0x664BA0, 0x664EB0, Play_Sample, play_effect);
        redirect(0x509383, 0x509383, End_Frame, end_frame);
        if (is_tour) SetTimer(NULL, 0, 10, on_timer);
        load_asi();
    } else if (reason == DLL_PROCESS_DETACH) {
        FILE *file = fopen("director.txt", "wb");
#define WRITE(count) fprintf(file, #count " %u\n", seen.count)
        WRITE(frames), WRITE(seconds), WRITE(simulation), WRITE(requests);
        WRITE(driver_requests), WRITE(driver_heard), WRITE(driver_cut_off);
        fclose(file);
    }
    return TRUE;
}
