/* The stand-in's objects, triggers, saved games and movies, and the cases that use them. The rules are tested in Rust.
 * These cases test that the plug-in reads the right memory and keeps each function's calling convention. */
#include "game.h"

#define FIELD(type, object, offset) AT(type, (char *)(object) + (offset))
#define OPEN_DIALOG AT(int, 0x7E4940)
#define GAME_TYPE AT(int, 0x7E2458)
#define ART ((const Entry **)0x74C430)

enum { UNIT = 1, ANIMATION = 4, BUILDING = 6 };
enum { PLAY_AT = 99, STOP_AT = 137, ATTACH = 138, DETACH = 139 };

/* An INI object starts with a pointer to its entries. An empty entry ends them. */
typedef struct {
    const char *section, *key, *value;
} Entry;

typedef struct {
    void **methods;
    char fields[0x400];
    int kind;
    void *type;
    Coord centre;
} Object;

static struct {
    void **methods;
    bool is_moving;
} locomotor;

static Object *objects[8];
static int object_count;
static struct {
    int frames, actions, headers;
} game_ran;

#pragma GCC diagnostic ignored "-Wunused-parameter"

static int __thiscall kind_of(Object *self) { return self->kind; }
static void *__thiscall type_of(Object *self) { return self->type; }
static Coord *__thiscall centre_of(Object *self, Coord *out) { return *out = self->centre, out; }
static bool __stdcall is_moving_now(void *self) { return self == &locomotor && locomotor.is_moving; }
static bool __thiscall tag_has_trigger(void *tag, int trigger) { return FIELD(int, tag, 0x18) == trigger; }
static bool __fastcall addon_enabled(int addon) { return false; }
static void __thiscall own_logic(void *logic) { game_ran.frames++; }
static bool __thiscall own_read_type(void *type, void *ini) { return true; }
static HRESULT __thiscall own_header(void *header, IStorage *storage) { return game_ran.headers++, S_FALSE; }

static int __thiscall get_string(const Entry **ini, const char *section, const char *key, const char *absent, char *out,
                                 int size) {
    for (const Entry *entry = *ini; entry && entry->key; entry++) {
        if (strcmp(entry->section, section) == 0 && strcmp(entry->key, key) == 0) return strlen(strcpy(out, entry->value));
    }
    return strlen(strcpy(out, absent));
}

static bool __thiscall own_action(void *action, void *house, void *object, int trigger, void *cell) {
    game_ran.actions++;
    if (FIELD(int, action, 0x1C) == PLAY_AT) static_sound(FIELD(int, action, 0x40), CENTRE);
    return true;
}

/* The game services no sound during a movie, but nothing should start if it does. */
static void __fastcall own_movie(void *movie, int flag, int first, int second) {
    REQUIRE(flag == 1 && first == 2 && second == 3 && hears_both(0));
}

void lay_out_objects(void) {
    static const Entry *no_rules;
    put_call(0x50919B, "E8 10 D9 FF FF"), put_jump(0x506AB0, own_logic);
    put_call(0x588A2E, "E8 6D D9 E7 FF"), put_jump(0x4063A0, own_read_type);
    put_call(0x64961C, "E8 EF FA FC FF"), put_jump(0x619110, own_action);
    put_call(0x5D5150, "E8 5B 3D 00 00"), put_jump(0x5D8EB0, own_header);
    put_call(0x5D699A, "E8 A1 2A 00 00"), put_jump(0x5D9440, own_header);
    put_call(0x5D6B43, "E8 28 59 00 00"), put_code(0x5DC470, "C3");
    put_call(0x563837, "E8 74 0C 00 00"), put_call(0x56396A, "E8 41 0B 00 00"), put_jump(0x5644B0, own_movie);
    put_call(0x619F20, "E8 DB B8 04 00"), put_call(0x622E75, "E8 86 29 04 00");
    put_code(0x5DC8BE, "E9 FD 92 08 00"), put_code(0x665BC0, "88 0D 1C 26 71 00 C3");
    put_function(0x4DDF60, "8B 44 24 10 83 EC 0C 53", "5B 83 C4 0C", get_string);
    put_function(0x61E860, "8B 41 18 85 C0 74 0F 8B", "C0", tag_has_trigger);
    put_code(0x407150, "83 F9 FF 75 16 A1 38 26"), put_jump(0x40716B, addon_enabled);
    put_code(0x439280, "8A 81 FC 02 00 00 84 C0 C3");
    AT(const Entry **, 0x74C2F0) = &no_rules;
    AT(Object **, 0x7E4028 + 4) = objects;
}

void run_logic(void) {
    int frames = game_ran.frames;
    SITE(0x50919B, void, __thiscall, void *)(NULL);
    REQUIRE(game_ran.frames > frames);
}

static Object *add_object(int kind, const char *name) {
    static void *methods[] = {[0x2C / 4] = kind_of, [0x4C / 4] = centre_of, [0x88 / 4] = type_of};
    static void *locomotor_methods[] = {[0x80 / 4] = is_moving_now};
    Object *object = calloc(1, sizeof *object);
    *object = (Object){.methods = methods, .kind = kind, .type = calloc(1, 0x200), .centre = CENTRE};
    strcpy((char *)object->type + 0x14, name);
    locomotor.methods = locomotor_methods;
    FIELD(int, object, 0x08) = 1000 + object_count;
    FIELD(bool, object, 0x35) = FIELD(bool, object, 0x2C) = true; /* active, and placed */
    FIELD(void *, object, 0x32C) = &locomotor;
    objects[object_count++] = object;
    AT(int, 0x7E4028 + 0x10) = object_count;
    return object;
}

static void read_type(Object *object, const Entry **ini) {
    REQUIRE(SITE(0x588A2E, bool, __thiscall, void *, void *)(object->type, ini));
}

static void run_action(int number, int sound, int waypoint_or_trigger) {
    int action[0x44 / 4] = {[0x1C / 4] = number, [0x34 / 4] = waypoint_or_trigger, [0x40 / 4] = sound};
    int actions = game_ran.actions;
    REQUIRE(SITE(0x64961C, bool, __thiscall, void *, void *, void *, int, void *)(action, 0, 0, waypoint_or_trigger, 0));
    REQUIRE(game_ran.actions == actions + 1);
}

static void clear_scenario(void) {
    AT(bool, 0x71261C) = false;
    ((void(__fastcall *)(bool))0x5DC8BE)(true);
    REQUIRE(AT(bool, 0x71261C));
}

static void load(IStorage *storage) {
    SCENARIO_IS_RUNNING = false;
    REQUIRE(SITE(0x5D699A, HRESULT, __thiscall, void *, IStorage *)(NULL, storage) == S_FALSE);
    clear_scenario();
    REQUIRE(hears_both(0));
    SITE(0x5D6B43, void, __cdecl, void)();
    SCENARIO_IS_RUNNING = true;
}

static IStorage *new_storage(void) {
    IStorage *storage;
    REQUIRE(SUCCEEDED(StgCreateDocfile(NULL, STGM_READWRITE | STGM_SHARE_EXCLUSIVE | STGM_DELETEONRELEASE, 0, &storage)));
    return storage;
}

/* HUM and BEEP are endless loops. HUM's sample is short, so hearing it later shows that it repeats. */
static void start_with_loops(void) {
    write_text("SOUND01.INI", LIST, "[HUM]\nControl=LOOP\n[BEEP]\nControl=LOOP\n");
    write_sample("HUM.WAV", HUM_LEVEL, 100);
    start();
}

static bool keeps_hearing(int level) {
    service_for(400);
    return hears_both(level);
}

void object_keys(void) {
    const Entry *rules = (Entry[]){{"TANK", "MoveSound", "NOSUCH,HUM"}, {"PLANT", "WorkingSound", "beep"}, {0}};
    start_with_loops();
    Object *tank = add_object(UNIT, "TANK"), *plant = add_object(BUILDING, "PLANT");
    add_object(UNIT, "UNTYPED")->type = NULL;
    read_type(tank, &rules), read_type(plant, &rules);
    locomotor.is_moving = true;
    REQUIRE(keeps_hearing(HUM_LEVEL));
    FIELD(bool, tank, 0x2F) = FIELD(bool, plant, 0x2FC) = true; /* in limbo, and powered */
    REQUIRE(keeps_hearing(BEEP_LEVEL));
    FIELD(int, plant, 0x4C) = -1, FIELD(int, plant, 0x54) = 18; /* about to be sold */
    REQUIRE(hears_both(0));
}

void animation(void) {
    start_with_loops();
    Object *fire = add_object(ANIMATION, "FIRE");
    FIELD(void *, fire, 0x64) = fire->type;
    FIELD(int, fire->type, 0x150) = BEEP;
    AT(Object **, 0x7E4588 + 4) = objects, AT(int, 0x7E4588 + 0x10) = 1;
    *ART = (Entry[]){{"FIRE", "StopSound", "GUN"}, {0}};
    static_sound(BEEP, CENTRE);
    REQUIRE(keeps_hearing(BEEP_LEVEL));
    FIELD(bool, fire, 0x35) = false;
    REQUIRE(hears_both(GUN_LEVEL));
}

void triggers_and_saved_games(void) {
    int tag[] = {[0x18 / 4] = 77};
    IStorage *with = new_storage(), *without = new_storage(), *damaged = new_storage();
    IStream *stream;
    start_with_loops();
    FIELD(void *, add_object(UNIT, "TANK"), 0x24) = tag;
    run_action(PLAY_AT, HUM, 5), run_action(ATTACH, BEEP, 77), run_action(ATTACH, GUN, 78), run_action(ATTACH, 9999, 77);
    REQUIRE(keeps_hearing(HUM_LEVEL + BEEP_LEVEL));
    REQUIRE(SITE(0x5D5150, HRESULT, __thiscall, void *, IStorage *)(NULL, with) == S_FALSE);
    run_action(STOP_AT, 0, 5);
    REQUIRE(hears_both(BEEP_LEVEL));
    run_action(DETACH, 0, 77);
    REQUIRE(hears_both(0));
    load(with);
    REQUIRE(keeps_hearing(HUM_LEVEL + BEEP_LEVEL));

    *AT(const Entry **, 0x74C2F0) = (Entry[]){{"TANK", "AmbientSound", "HUM"}, {0}};
    REQUIRE(SUCCEEDED(damaged->lpVtbl->CreateStream(damaged, L"ts-sound", STGM_WRITE | STGM_SHARE_EXCLUSIVE, 0, 0, &stream)));
    stream->lpVtbl->Release(stream);
    load(without);
    REQUIRE(keeps_hearing(HUM_LEVEL));
    load(damaged);
    REQUIRE(keeps_hearing(HUM_LEVEL) && game_ran.headers == 4);
}

void menu_and_briefing(void) {
    enum { CAMPAIGN = 0, NETWORK = 4 };
    start_with_loops();
    run_action(PLAY_AT, HUM, 5), sound_effect(GUN, 1);
    GAME_TYPE = NETWORK, OPEN_DIALOG = 1;
    REQUIRE(keeps_hearing(HUM_LEVEL + GUN_LEVEL));
    GAME_TYPE = CAMPAIGN;
    REQUIRE(hears_both(GUN_LEVEL));
    SCENARIO_IS_RUNNING = false;
    REQUIRE(hears_both(0));
    SCENARIO_IS_RUNNING = true, OPEN_DIALOG = 0;
    REQUIRE(keeps_hearing(HUM_LEVEL));
}

void movie(void) {
    const uintptr_t sites[] = {0x563837, 0x56396A};
    start_with_loops();
    run_action(PLAY_AT, HUM, 5);
    for (size_t i = 0; i < COUNT(sites); i++) {
        sound_effect(GUN, 1), speak(LINE, 255), play_song("THEME.AUD", 255);
        REQUIRE(hears_both(HUM_LEVEL + GUN_LEVEL + SPEECH_LEVEL + MUSIC_LEVEL));
        SITE(sites[i], void, __fastcall, void *, int, int, int)(NULL, 1, 2, 3);
        REQUIRE(keeps_hearing(HUM_LEVEL) && !still_playing() && !is_speaking());
    }
}

/* These lines have no AUD. The game's own queue would drop the third. */
void speech_queue(void) {
    const char *files[] = {"00-I000", "10-N001", "10-N002", "10-N003"};
    char path[16];
    for (int line = 0; line < 4; line++) {
        AT(const char *, 0x711D14 + 4 * line) = files[line];
        write_sample(strcat(strcpy(path, files[line]), ".WAV"), 100 * (line + 1), line == 1 ? LONG_MS : 1000);
    }
    start();
    AT(bool, 0x71261C) = false; /* which mutes the first */
    for (int line = 0; line < 4; line++) speak(line, 255);
    REQUIRE(hears_both(200));
    SITE(0x563837, void, __fastcall, void *, int, int, int)(NULL, 1, 2, 3);
    REQUIRE(hears_both(300) && hears_both(400));
    speak(1, 255), clear_scenario();
    REQUIRE(!is_speaking());
}

void eva_ini(void) {
    static struct {
        char before[0x14], name[24];
    } sides[] = {{.name = "GDI"}, {.name = "Forgotten"}};
    static void *side_list[] = {sides, sides + 1};
    static int scenario[] = {[0x1E44 / 4] = 1};
    AT(void *, 0x7B3470 + 4) = side_list, AT(int, 0x7B3470 + 0x10) = 2, AT(int *, 0x7E2438) = scenario;
    for (int line = 0; line <= 13; line++) AT(const char *, 0x711D14 + 4 * line) = "00-I024";
    write_text("EVA.INI", "[DialogList]\n0=GUN\n1=EVA_LowPower\n2=THEME\n", "[EVA_LowPower]\nForgotten=BEEP\n");
    start();
    speak(LINE, 255), speak(13, 255);
    REQUIRE(hears_both(BEEP_LEVEL));
    SITE(0x619F20, void, __fastcall, int, bool)(0, true);
    REQUIRE(hears_both(GUN_LEVEL));
    SITE(0x622E75, void, __fastcall, int, bool)(2, true);
    REQUIRE(hears_both(MUSIC_LEVEL));
}
