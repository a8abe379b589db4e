/* Sits in the real game, plays the player's part, and writes what it saw to director.txt. It calls only the game's own
 * functions and patches none of the plug-in's sites, so it works alike with and without the plug-in.
 *
 * DIRECTOR_SCRIPT names the script to follow. If DIRECTOR_SECONDS or DIRECTOR_FRAMES is set, the director
 * leaves the battle once it has lasted that long. */
#include "director.h"

static struct {
    int requests, driver_requests, driver_heard, driver_cut_off, frames, last_frame, seconds;
    uint32_t simulation;
} seen;

static Script *script;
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
    seen.last_frame = FRAME;
    seen.seconds = (GetTickCount() - started) / 1000;
    bool is_timed = least_seconds || least_frames;
    if (is_timed && seen.seconds >= least_seconds && seen.frames >= least_frames) WANTS_ABORT = true;
    End_Frame();
    if (script) script(true);
}

/* The game also handles messages in its menu, in a movie, and without the focus. */
static void CALLBACK on_timer(HWND window, UINT message, UINT_PTR timer, DWORD time) {
    (void)window, (void)message, (void)timer, (void)time;
    script(false);
}

/* What scripts do. */

/* The point on the ground under a pixel of the view. A cell is 48 by 24 pixels. */
Coord at_pixel(double x, double y) {
    int origin[2];
    Coord_To_Pixel(TACTICAL_MAP, &(Coord){0}, origin);
    double difference = (x - origin[0]) * 256 / 24, sum = (y - origin[1]) * 256 / 12;
    return (Coord){(sum + difference) / 2, (sum - difference) / 2, 0};
}

/* At half the view's height, and a share of its width. */
Coord across_the_view(double share) {
    return at_pixel(share * VIEW_WIDTH, VIEW_HEIGHT / 2);
}

void play(const char *name, int times) {
    while (times--) sound_effect(Sound_From_Name(name), 0, 1);
}

void play_at(const char *name, Coord at) {
    static_sound(Sound_From_Name(name), &at);
}

void speak(const char *name) {
    for (int line = 0; line < 575; line++) {
        if (strcmp(AT(const char *, 0x711D14 + 4 * line), name) == 0) Speak(line, true);
    }
}

void play_music(const char *name) {
    Play_Song(PLAYLIST, Theme_From_Name(PLAYLIST, name));
}

void stop_music(bool fade) {
    enum { QUIET = -3 };
    Stop_Song(PLAYLIST, fade);
    Queue_Song(PLAYLIST, QUIET);
}

/* Starting up. */

void patch(uintptr_t address, uintptr_t value) {
    DWORD protection;
    VirtualProtect((void *)address, sizeof value, PAGE_EXECUTE_READWRITE, &protection);
    AT(uintptr_t, address) = value;
    VirtualProtect((void *)address, sizeof value, protection, &protection);
}

/* Redirects the calls of `function` that lie from `first` to `last` to `hook`. */
static void redirect(uintptr_t first, uintptr_t last, void *function, void *hook) {
    for (uintptr_t at = first; at <= last; at++) {
        if (AT(uint8_t, at) == 0xE8 && at + 5 + AT(uintptr_t, at + 1) == (uintptr_t)function) {
            patch(at + 1, (uintptr_t)hook - at - 5);
        }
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

static Script *find_script(const char *name) {
#define FIND(script) \
    if (name && strcmp(name, #script) == 0) return script
    FIND(tour);
    FIND(objects);
    FIND(resave);
    FIND(plain_save);
    FIND(comparison);
    FIND(crowd);
    return NULL;
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
    (void)module, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        script = find_script(getenv("DIRECTOR_SCRIPT"));
        least_seconds = number("DIRECTOR_SECONDS"), least_frames = number("DIRECTOR_FRAMES");
        CUSTOM_SEED = 1; /* or a skirmish takes its seed from the clock */
        redirect_all(Sound_Effect, sound_effect);
        redirect_all(Static_Sound, static_sound);
        redirect_all(Get_Free_Handle, get_free_handle);
        redirect(0x4888C3, 0x4888C3, Stop_Sample, make_way);
        redirect(0x664BA0, 0x664EB0, Play_Sample, play_effect);
        redirect(0x509383, 0x509383, End_Frame, end_frame);
        if (script) SetTimer(NULL, 0, 10, on_timer);
        load_asi();
    } else if (reason == DLL_PROCESS_DETACH) {
        FILE *file = fopen("director.txt", "wb");
#define WRITE(count) fprintf(file, #count " %u\n", seen.count)
        WRITE(frames), WRITE(last_frame), WRITE(seconds), WRITE(simulation), WRITE(requests);
        WRITE(driver_requests), WRITE(driver_heard), WRITE(driver_cut_off);
        fclose(file);
    }
    return TRUE;
}
