#include "game.h"

#include <io.h>

struct Calls own;
struct Files files;
bool has_firestorm = true;

extern char image[], image_end[];

/* Gives the address after it. */
static uintptr_t put(uintptr_t address, const void *bytes, size_t size) {
    REQUIRE(address >= (uintptr_t)image && address + size <= (uintptr_t)image_end);
    memcpy((void *)address, bytes, size);
    return address + size;
}

static uintptr_t put_hex(uintptr_t address, const char *hex) {
    for (char *rest; *hex; hex = rest) address = put(address, &(uint8_t){strtoul(hex, &rest, 16)}, 1);
    return address;
}

void put_code(uintptr_t address, const char *hex) {
    put_hex(address, hex);
}

void put_jump(uintptr_t address, const void *to) {
    put(put_hex(address, "E9"), &(uintptr_t){(uintptr_t)to - address - 5}, 4);
}

/* The game's first bytes, what undoes them, and a jump to our own function. */
void put_function(uintptr_t address, const char *start, const char *undo, const void *body) {
    put_jump(put_hex(put_hex(address, start), undo), body);
}

/* A call site, with "pop [slot]" before it and "jmp [slot]" after it. To call SITE() is then to make that very call. */
void put_call(uintptr_t address, const char *call) {
    uintptr_t *slot = malloc(sizeof *slot);
    put(put_hex(address - 6, "8F 05"), &slot, 4);
    put(put_hex(put_hex(address, call), "FF 25"), &slot, 4);
}

/* The file class. */

typedef struct {
    void **methods;
    char *name;
    FILE *file;
    char unused[0x54 - 12];
    void *cached;
} File;

static FILE *find(const char *name, bool *is_cached) {
    char path[MAX_PATH];
    const char *folders[] = {".", "archive", files.side_mounted ? "side" : "."};
    for (size_t i = 0; i < COUNT(folders); i++) {
        REQUIRE(snprintf(path, sizeof path, "%s/%s", folders[i], name) < MAX_PATH);
        FILE *file = fopen(path, "rb");
        *is_cached = i > 0;
        if (file) return file;
    }
    return NULL;
}

static void nothing(void) {}

static File *__thiscall file_construct(File *self, char *name) {
    static void *methods[] = {[0x18 / 4] = nothing};
    *self = (File){.methods = methods, .name = strupr(name)};
    files.objects++;
    return self;
}

/* Like the game's, its answer is in AL alone. */
static int __thiscall file_is_available(File *self, int forced) {
    FILE *file = find(self->name, &(bool){0});
    REQUIRE(!forced);
    return 0x5500 | (file && fclose(file) == 0);
}

static int __thiscall file_open(File *self, int rights) {
    bool is_cached;
    self->file = find(self->name, &is_cached);
    REQUIRE(self->file && rights == 1); /* or the game would ask for its CD */
    self->cached = is_cached ? self : NULL;
    if (files.on_open) files.on_open();
    return 1;
}

static int __thiscall file_size(File *self) {
    return _filelength(_fileno(self->file));
}

static int __thiscall file_read(File *self, void *buffer, int bytes) {
    return fread(buffer, 1, bytes, self->file) + files.overstate;
}

static int __thiscall file_seek(File *self, int offset, int from) {
    REQUIRE(fseek(self->file, offset, from) == 0);
    return ftell(self->file);
}

static void __thiscall file_close(File *self) {
    if (self->file) fclose(self->file);
    self->file = NULL;
}

static void __thiscall file_destruct(File *self) {
    REQUIRE(!self->file);
    files.objects--;
}

/* The driver, the list and the map. Most of them only count, and differ in how many arguments they pop. */

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int __fastcall own_effect(int id, int unused, float volume) { return own.effects++; }
static int __fastcall own_static_sound(int id, const Coord *at) { return own.effects++; }
static void __fastcall own_speak(int line, bool at_once) { own.speech++; }
static bool own_is_speaking(void) { return false; }
static int __thiscall own_stream(void *driver, const char *file, int volume, int deferred) { return own.music++; }
static int __thiscall own_with_one(void *driver, int handle) { return 0; }
static void __thiscall own_with_two(void *driver, int handle, int value) {}
static void __thiscall own_fade(void *driver, unsigned handle, int ticks) { REQUIRE(handle < 5); }
static void __thiscall own_callback(void *driver) { own.services += driver == DRIVER; }
static bool __fastcall addon_installed(int addon) { return addon == 1 && has_firestorm; }

static void __thiscall own_end(void *driver) {
    own.ends += driver == DRIVER;
    if (PRIMARY) IDirectSoundBuffer_Release(PRIMARY);
    if (DEVICE) IDirectSound_Release(DEVICE);
    PRIMARY = NULL;
    DEVICE = NULL;
    AT(bool, 0x7A27DC) = true;
}

const char *sound_names[SOUNDS] = {"gun", "HUM", "BEEP", "SIDEONLY", "A_NAME_THAT_IS_LONGER_THAN_THE_"};

static void __fastcall own_read_list(int ini) {
    REQUIRE(ini == 1234);
    AT(const char **, 0x80FC6C) = sound_names;
    AT(int, 0x80FC78) = SOUNDS;
}

static bool __thiscall coord_to_pixel(const int *map, const Coord *at, int *pixel) {
    pixel[0] = at->x - map[0x5C / 4];
    pixel[1] = at->y - map[0x60 / 4];
    return true;
}

void reveal(int cell_x, int cell_y, bool revealed) {
    uint8_t *cell = AT(uint8_t **, 0x7484B0)[cell_y * 512 + cell_x] = calloc(1, 0xA8);
    cell[0xA4] = revealed ? 0x04 : 0xFB;
}

static void lay_out_code(void) {
    static const struct {
        uintptr_t address;
        const char *bytes;
    } calls[] = {
        {0x487CA5, "E8 F2 D0 22 00"}, {0x4E09C3, "E8 F8 44 18 00"}, {0x462C8C, "E8 AF 6D 02 00"},
        {0x594281, "E8 BA 57 EF FF"}, {0x643E6A, "E8 D1 5B E4 FF"}, {0x601A17, "E8 64 69 E8 FF"},
        {0x602485, "E8 F6 5E E8 FF"}, {0x487B31, "E8 4A 08 00 00"}, {0x6440C1, "E8 8A 57 E4 FF"},
        {0x643E12, "E8 29 48 E4 FF"},
        {0x643FC3, "E8 78 46 E4 FF"}, {0x6441EF, "E8 4C 44 E4 FF"}, {0x6442E8, "E8 53 43 E4 FF"},
        {0x644043, "E8 F8 44 E4 FF"}, {0x644233, "E8 08 43 E4 FF"}, {0x644295, "E8 A6 42 E4 FF"},
        {0x643FD6, "E8 55 64 E4 FF"}, {0x644213, "E8 18 62 E4 FF"}, {0x644431, "E8 FA 5B E4 FF"},
        {0x643CE6, "E8 C5 5A E0 FF"},
    };
    for (size_t i = 0; i < COUNT(calls); i++) put_call(calls[i].address, calls[i].bytes);

    put_jump(0x6B4D9C, DirectSoundCreate);
    put_jump(0x664EC0, own_read_list);
    put_jump(0x489A40, own_callback);
    put_jump(0x488380, own_end);
    put_jump(0x489850, own_stream);
    put_jump(0x48A430, own_fade);
    put_jump(0x488640, own_with_one);
    put_jump(0x488540, own_with_one);
    put_jump(0x48A030, own_with_two);

    put_function(0x664BA0, "83 F9 FF 0F 84 AD 00 00", "00", own_effect);
    put_function(0x664C60, "83 F9 FF 0F 84 A1 00 00", "00", own_effect);
    put_function(0x664D10, "83 EC 10 83 F9 FF 89 4C", "24 04 83 C4 10", own_static_sound);
    put_function(0x665800, "A0 03 49 7E 00 83 EC 0C", "83 C4 0C", own_speak);
    put_function(0x665AF0, "A1 A0 FC 80 00 C7 05 10", "26 71 00 FF FF FF FF", nothing);
    put_function(0x665B20, "E8 1B FE FF FF A0 03 49", "7E 00", own_is_speaking);
    put_code(0x665940, "C3");
    put_function(0x60F4B0, "83 EC 0C 53 8B 5C 24 14", "5B 83 C4 0C", coord_to_pixel);
    put_code(0x407120, "83 F9 FF 75 0E A1 38 26");
    put_jump(0x407133, addon_installed);

    put_function(0x4497B0, "56 8B F1 E8 58 6E 00 00", "5E", file_construct);
    put_code(0x450610, "C3");
    put_function(0x4499C0, "56 8B F1 8B 06 FF 50 18", "8B CE 5E", file_is_available);
    put_function(0x449A40, "83 EC 10 53 56 8B F1 57", "5F 5E 5B 83 C4 10", file_open);
    put_function(0x449970, "51 56 8B F1 8B 46 54 85", "C0 5E 59", file_size);
    put_function(0x449880, "53 56 8B F1 57 32 DB 8B", "C0 5F 5E 5B", file_read);
    put_function(0x449910, "8B 41 54 85 C0 8B 44 24", "08", file_seek);
    put_function(0x449A10, "56 8B F1 8D 4E 54 85 C9", "8B CE 5E", file_close);
    put_function(0x4E8970, "56 8B F1 8D 4E 54 C7 06", "00 00 00 00 8B CE 5E", file_destruct);

    put(put_hex(0x4E0912, "68"), &(const char *){"SOUND01.INI"}, 4);
    put(put_hex(0x4E0919, "68"), &(const char *){"SOUND.INI"}, 4);
}

void lay_out_game(void) {
    static int map[0x20] = {[0x5C / 4] = 1000, 1000};
    char *base = (char *)GetModuleHandleW(NULL);
    IMAGE_NT_HEADERS32 *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    REQUIRE(VirtualProtect(base, image_end - base, PAGE_EXECUTE_READWRITE, &(DWORD){0}));
    headers->OptionalHeader.AddressOfEntryPoint = 0x2B7E21;
    IMAGE_FIRST_SECTION(headers)->Misc.VirtualSize = 0x2C8A0D;
    lay_out_code();
    lay_out_objects();

    MASTER_VOLUME = 255;
    MUSIC_HANDLE = -1;
    EFFECTS_SLIDER = 1;
    FOCUS = true;
    SCENARIO_IS_RUNNING = true;
    AT(bool, 0x71261C) = true; /* EVA is not muted */
    set_speech_volume(255);
    WINDOW = GetDesktopWindow();
    TACTICAL_MAP = map;
    AT(int, 0x74C258) = 600;
    AT(int, 0x74C25C) = 400;
    AT(int, 0x805CD4) = 104;
    AT(void *, 0x7484B0) = calloc(0x40000, sizeof(void *));
    AT(const char *, 0x711D14 + 4 * 574) = "62-N012";
}

void set_primary_to_mono(void) {
    WAVEFORMATEX mono = {WAVE_FORMAT_PCM, 1, 22050, 44100, 2, 16, 0};
    REQUIRE(SUCCEEDED(IDirectSoundBuffer_SetFormat(PRIMARY, &mono)));
}

HRESULT create_device(void) {
    DSBUFFERDESC primary = {.dwSize = sizeof primary, .dwFlags = DSBCAPS_PRIMARYBUFFER};
    /* As in the game, the code is not writable. */
    REQUIRE(VirtualProtect((void *)0x407000, 0x6CA000 - 0x407000, PAGE_EXECUTE_READ, &(DWORD){0}));
    HRESULT result = SITE(0x487CA5, HRESULT, __stdcall, void *, volatile void *, void *)(NULL, &DEVICE, NULL);
    if (FAILED(result)) return result;
    REQUIRE(SUCCEEDED(IDirectSound_SetCooperativeLevel(DEVICE, WINDOW, DSSCL_PRIORITY)));
    REQUIRE(SUCCEEDED(IDirectSound_CreateSoundBuffer(DEVICE, &primary, (IDirectSoundBuffer **)&PRIMARY, NULL)));
    set_primary_to_mono();
    listen_to_device();
    return result;
}

void read_sound_list(void) {
    SITE(0x4E09C3, void, __fastcall, int)(1234);
}

/* Where the game makes a call from several sites, these take them in turn. */
#define IN_TURN(...)                                    \
    ({                                                  \
        static const uintptr_t sites[] = {__VA_ARGS__}; \
        static unsigned turn;                           \
        sites[turn++ % COUNT(sites)];                   \
    })

void service(void) {
    SITE(IN_TURN(0x462C8C, 0x594281, 0x643E6A), void, __thiscall, void *)(DRIVER);
}

void end_driver(void) {
    SITE(IN_TURN(0x601A17, 0x487B31, 0x602485), void, __thiscall, void *)(DRIVER);
}

void sound_effect(int id, float volume) {
    ((int(__fastcall *)(int, int, float))0x664BA0)(id, 0, volume);
}

void voice_sound_effect(int id, float volume) {
    ((int(__fastcall *)(int, int, float))0x664C60)(id, 0, volume);
}

void static_sound(int id, Coord at) {
    ((int(__fastcall *)(int, const Coord *))0x664D10)(id, &at);
}

void speak(int line, int volume) {
    set_speech_volume(volume);
    ((void(__fastcall *)(int, bool))0x665800)(line, true);
}

bool is_speaking(void) {
    return ((uint8_t(*)(void))0x665B20)();
}

void stop_speaking(void) {
    ((void (*)(void))0x665AF0)();
}

void set_speech_volume(int volume) {
    AT(int, 0x712618) = volume;
}

bool track_is_offered(const char *file) {
    char name[512];
    File object;
    SITE(0x643CE6, File *, __thiscall, File *, char *)(&object, strcpy(name, file));
    bool is_available = file_is_available(&object, 0) & 1;
    file_destruct(&object);
    return is_available;
}

void play_song(const char *file, int volume) {
    MUSIC_HANDLE = SITE(0x6440C1, int, __thiscall, void *, const char *, int, int)(DRIVER, file, volume, 1);
}

bool still_playing(void) {
    uintptr_t site = IN_TURN(0x643E12, 0x643FC3, 0x6441EF, 0x6442E8);
    return MUSIC_HANDLE != -1 && SITE(site, uint8_t, __thiscall, void *, int)(DRIVER, MUSIC_HANDLE) == 1;
}

void fade_song(void) {
    SITE(IN_TURN(0x643FD6, 0x644213), void, __thiscall, void *, int, int)(DRIVER, MUSIC_HANDLE, 60);
}

void stop_song(void) {
    SITE(IN_TURN(0x644043, 0x644233, 0x644295), void, __thiscall, void *, int)(DRIVER, MUSIC_HANDLE);
    MUSIC_HANDLE = -1;
}

void set_music_volume(int volume) {
    SITE(0x644431, void, __thiscall, void *, int, int)(DRIVER, MUSIC_HANDLE, volume);
}
