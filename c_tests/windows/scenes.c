/* Plays the scene named on the command line through real DirectSound, and prints what a recording of it should hold. */
#include "support.h"

static const char SOUND_INI[] = "[General]\nChannels=4\n"
                                "[Defaults]\nControl=LOOP\nPriority=50\n"
                                "[SoundList]\n1=ENGINE\n2=A\n3=B\n4=C\n5=D\n6=CHATTER\n7=ALARM\n8=COUNTER\n"
                                "[ENGINE]\nSounds=A B C D\nControl=LOOP ALL ATTACK DECAY\nLoop=3\n"
                                "[CHATTER]\nPriority=LOW\n"
                                "[ALARM]\nPriority=CRITICAL\n";

enum { A = 8000, B = 4000, C = 2000, D = 1000, CHATTER = 5000, ALARM = 12000 };

static TsSound *manager;
static IDirectSoundBuffer *mixer_clock;

static void add(const char *name, const Wav *wav) {
    REQUIRE(ts_sound_add_sample(manager, name, wav, sizeof *wav) == TS_OK);
}

static void load_sounds(void) {
    TsIniFile ini = {sizeof ini, "SOUND.INI", SOUND_INI, sizeof SOUND_INI - 1};
    const TsIniFile *files[] = {&ini};
    REQUIRE(ts_sound_load_ini(manager, files, 1) == TS_OK);
    add("A", steady_wav(GAME_RATE, A));
    add("B", steady_wav(GAME_RATE, B));
    add("C", steady_wav(GAME_RATE, C));
    add("D", steady_wav(GAME_RATE, D));
    add("CHATTER", steady_wav(GAME_RATE, CHATTER));
    add("ALARM", steady_wav(GAME_RATE, ALARM));
    Wav *counter = steady_wav(RATE, 0);
    for (int i = 0; i < COUNTER_PERIOD; i++) counter->frames[i] = counter_at(i);
    add("COUNTER", counter);
}

static TsPlay play(const char *name, float pan) {
    return ts_sound_play(manager, ts_sound_find(manager, name), 1, pan);
}

static void run(uint32_t ms) {
    for (uint32_t start = clock_ms(mixer_clock); clock_ms(mixer_clock) - start < ms; Sleep(15)) {
        REQUIRE(ts_sound_tick(manager, clock_ms(mixer_clock)) == TS_OK);
    }
}

static void hear(double left, double right) {
    expect(left, right);
    run(400);
}

static void attack_loop_and_decay(void) {
    TsPlay engine = play("ENGINE", 0);
    const int order[] = {A, B, C, B, C, B, C, D};
    for (size_t i = 0; i < ARRAYSIZE(order); i++) hear(order[i], order[i]);
    run(1000);
    REQUIRE(ts_sound_state(manager, engine) == TS_STATE_GONE);
}

static void level_and_pan(void) {
    TsPlay hum = play("A", 0);
    hear(A, A);
    REQUIRE(ts_sound_set_pan(manager, hum, 0.5f) == TS_OK);
    hear(A / 2, A);
    REQUIRE(ts_sound_set_pan(manager, hum, -0.75f) == TS_OK);
    hear(A, A / 4);
    REQUIRE(ts_sound_set_volume(manager, hum, 0.5f) == TS_OK);
    hear(A * HALF_LEVEL, A / 4 * HALF_LEVEL);
    REQUIRE(ts_sound_set_group_level(manager, TS_GROUP_EFFECTS, 0.5f) == TS_OK);
    hear(A * HALF_LEVEL * HALF_LEVEL, A / 4 * HALF_LEVEL * HALF_LEVEL);
}

static void steal(void) {
    TsPlay oldest = play("A", 0);
    hear(A, A);
    play("B", 0);
    hear(A + B, A + B);
    play("C", 0);
    hear(A + B + C, A + B + C);
    play("D", 0);
    hear(A + B + C + D, A + B + C + D);
    REQUIRE(!play("CHATTER", 0));
    run(400);
    REQUIRE(play("ALARM", 0));
    REQUIRE(ts_sound_state(manager, oldest) == TS_STATE_GONE);
    hear(ALARM + B + C + D, ALARM + B + C + D);
}

static TsBufferApi adapter;
static uint32_t buffer_frames;

static int32_t TS_CALL create_and_measure(void *user, const TsBufferFormat *format, void **buffer) {
    buffer_frames = format->bytes / FRAME_BYTES;
    return adapter.create(user, format, buffer);
}

/* Starts a loop that must stay whole for three laps of its buffer, and returns a time that covers them. */
static uint32_t start_counting(void) {
    run(200);
    REQUIRE(play("COUNTER", -1));
    printf("in-step %u\n", 3 * buffer_frames);
    return 3 * buffer_frames / (RATE / 1000) + 1000;
}

static void long_loop(void) {
    run(start_counting());
}

/* With neither ticks nor refills there must be a gap, which shows that the check can find one. */
static void starved_loop(void) {
    idle(mixer_clock, start_counting());
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*perform)(void);
        Pilot pilot;
    } scenes[] = {
        {"attack-loop-and-decay", attack_loop_and_decay, FAINT},
        {"level-and-pan", level_and_pan, FAINT},
        {"steal", steal, FAINT},
        {"long-loop", long_loop, COUNTING},
        {"starved-loop", starved_loop, COUNTING},
    };
    REQUIRE(argc == 2);
    size_t scene = 0;
    while (strcmp(scenes[scene].name, argv[1]) != 0) REQUIRE(++scene < ARRAYSIZE(scenes));

    IDirectSound *device = open_device();
    TsBufferApi buffers = adapter = ts_dsound_buffer_api(device);
    buffers.create = create_and_measure;
    TsSoundConfig config = {.struct_size = sizeof config, .sample_rate = RATE, .buffers = &buffers};
    REQUIRE(ts_sound_create(&config, &manager) == TS_OK);
    load_sounds();

    mixer_clock = start_clock(device, scenes[scene].pilot);
    run(300);
    scenes[scene].perform();
    ts_sound_destroy(manager);
    end_take(mixer_clock);
    REQUIRE(IDirectSound_Release(device) == 0);
    return 0;
}
