#include "battle.h"

#include "commentary.h"
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

/* The map is a road from west to east, in pixels. */
enum { VIEW_WIDTH = 640, VIEW_HEIGHT = 400, ROAD = 200, MEADOW = 200, BRIDGE = 620, FRONT = 1250, BASE = 1550 };
enum { TANKS = 2, BATTLE_MS = 20000 };

/* Who fires what, from where, and about how often. */
static const struct Squad {
    const char *weapon;
    int32_t x;
    uint32_t from_ms, until_ms, every_ms;
} squads[] = {
    {"Rifle", FRONT - 150, 4000, 14500, 260},   {"Rifle", BASE - 100, 4600, 16000, 220},
    {"Chaingun", BASE - 50, 6000, 14000, 1700}, {"Cannon", FRONT, 7000, 15000, 900},
    {"Rocket", BASE, 8000, 14000, 600},         {"Explosion", BASE - 150, 8500, 15500, 1100},
};

static TsPlay warning, tanks[TANKS];
static void *saved;
static size_t saved_size;

/* The game's own generator: the manager's draws never touch it. */
static uint32_t roll(uint32_t sides) {
    static uint32_t state = 2030;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % sides;
}

static TsPlace on_road(int32_t x) {
    return (TsPlace){sizeof(TsPlace), x, ROAD, 0};
}

static TsPlay play_at(const char *name, int32_t x) {
    return ts_sound_play_at(sound, ts_sound_find(sound, name), 1, x, ROAD, 0);
}

static void add_ambience(const char *name, int32_t x) {
    const TsPlace place = on_road(x);
    TsPlayParams params = TS_PLAY_PARAMS_INIT;
    params.place = &place;
    must(ts_sound_emitter_add(sound, (uint64_t)x, ts_sound_find(sound, name), &params));
}

/* Where something is that travels from `start` to `goal` between two times. */
static int32_t travel(int32_t start, int32_t goal, uint32_t from_ms, uint32_t until_ms) {
    if (now_ms <= from_ms) return start;
    if (now_ms >= until_ms) return goal;
    return start + (goal - start) * (int32_t)(now_ms - from_ms) / (int32_t)(until_ms - from_ms);
}

static int32_t tank_x(int tank) {
    return travel(MEADOW, FRONT, 1500, 8000) - 150 * tank;
}

static void begin(void) {
    must(ts_sound_set_master_level(sound, 0.85f, 0)); /* DirectSound adds buffers with no ceiling, and would clip. */
    must(ts_sound_music_play(sound, ts_sound_theme_find(sound, "MARCH")));
    add_ambience("Crickets", MEADOW);
    add_ambience("River", BRIDGE);
    add_ambience("Generator", BASE);
}

static void start_engines(void) {
    for (int i = 0; i < TANKS; i++) tanks[i] = play_at("TankEngine", tank_x(i));
}

static void warn(void) {
    TsPlayParams params = TS_PLAY_PARAMS_INIT;
    params.group = TS_GROUP_SPEECH;
    must(ts_sound_play_ex(sound, ts_sound_find(sound, "Warning"), &params, &warning));
    must(ts_sound_set_duck(sound, TS_GROUP_MUSIC, 0.35f, 200));
}

static void raise_alarm(void) {
    play_at("Klaxon", BASE);
}

static void save(void) {
    must(ts_sound_save(sound, NULL, 0, &saved_size));
    saved = malloc(saved_size);
    must(ts_sound_save(sound, saved, saved_size, &saved_size));
}

static void lose_generator(void) {
    play_at("Explosion", BASE);
    must(ts_sound_emitter_remove(sound, BASE));
}

static void restore(void) {
    must(ts_sound_stop_group(sound, TS_GROUP_EFFECTS, 0));
    must(ts_sound_restore(sound, saved, saved_size));
    free(saved);
    printf("         -- %d emitters are back\n", (int)ts_sound_emitter_list(sound, NULL, 0));
    start_engines();
}

static void halt(void) {
    for (int i = 0; i < TANKS; i++) must(ts_sound_finish(sound, tanks[i]));
    must(ts_sound_music_queue(sound, ts_sound_theme_find(sound, "DUSK")));
}

static void report(void) {
    must(ts_sound_speech_set_ducking(sound, 0.6f, 200));
    must(ts_sound_speak(sound, "SECURE", 0));
}

static void fade_out(void) {
    must(ts_sound_set_master_level(sound, 0, 600));
}

static const struct Cue {
    uint32_t ms;
    void (*happen)(void);
    const char *caption;
} cues[] = {
    {0, begin, "-- A meadow at dusk. The music streams in."},
    {1000, start_engines, "-- Two tanks start up. The view follows them east, across the river."},
    {5200, warn, "-- \"Base under attack.\" The music ducks."},
    {6600, raise_alarm, "-- The base sounds its klaxon."},
    {10000, save, "-- The player saves."},
    {11000, lose_generator, "-- The generator is destroyed."},
    {12500, restore, "-- The player loads the saved game."},
    {15500, halt, "-- The guns fall silent, the tanks switch off, and the march cross-fades to another theme."},
    {16500, report, "-- \"Base secure\" joins EVA's queue, and is spoken a second later."},
    {19300, fade_out, "-- Night falls."},
};

static void play_frame(void) {
    for (const struct Cue *cue = cues; cue < cues + sizeof cues / sizeof *cues; cue++)
        if (cue->ms == now_ms) say(cue->caption), cue->happen();

    must(ts_sound_set_view(sound, travel(0, BASE - 500, 1500, 8000), 0, VIEW_WIDTH, VIEW_HEIGHT));
    for (int i = 0; i < TANKS; i++) {
        const TsPlace place = on_road(tank_x(i));
        must(ts_sound_set_place(sound, tanks[i], &place));
    }
    for (const struct Squad *squad = squads; squad < squads + sizeof squads / sizeof *squads; squad++)
        if (squad->from_ms <= now_ms && now_ms < squad->until_ms && roll(squad->every_ms) < FRAME_MS)
            play_at(squad->weapon, squad->x + (int32_t)roll(120));

    if (warning && ts_sound_state(sound, warning) == TS_STATE_GONE) {
        warning = 0;
        must(ts_sound_set_duck(sound, TS_GROUP_MUSIC, 1, 500));
    }
}

void fight_battle(void) {
    while (now_ms < BATTLE_MS) {
        play_frame();
        comment_on_events();
        stage_frame();
    }
    print_totals();
}
