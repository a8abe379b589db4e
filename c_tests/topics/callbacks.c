/* What every function does with no manager, and when a callback calls it. */
#include "rig.h"

/* Calls all that take a manager, but for destroy, set_paused and the two that render. Each would do harm if it ran. */
static void check_that_all_answer(TsSound *s, TsPlay play, TsResult error) {
    static const char *const names[] = {"SOUND.INI"};
    const TsIniFile file = {sizeof file, "SOUND.INI", "", 0}, *files = &file;
    const TsPlace place = {sizeof place, 9000, 9000, 0};
    const TsPlayParams params = {.struct_size = sizeof params, 1, .place = &place};
    const TsSinkFormat format = {sizeof format, RATE, 1, 16};
    FakeFiles source;
    TsPlay out;
    size_t size;
    char name[8];
    fake_files_init(&source);
#define OUT(type) &(type){.struct_size = sizeof(type)}
    const TsResult results[] = {
        ts_sound_tick(s, 0), ts_sound_refill(s), ts_sound_set_buffers(s, NULL),
        ts_sound_mount_game(s, "."), ts_sound_add_directory(s, "."), ts_sound_add_archive(s, "SOUNDS.MIX"),
        ts_sound_add_files(s, "more", &source.api), ts_sound_remove_source(s, "the host"), ts_sound_clear_sources(s),
        ts_sound_add_sample(s, "A", "RIFF", 4), ts_sound_load_ini(s, &files, 1), ts_sound_load_ini_by_name(s, names, 1),
        ts_sound_describe(s, 0, OUT(TsSoundInfo)), ts_sound_preload(s, 0), ts_sound_play_ex(s, 0, &params, &out),
        ts_sound_play_image(s, "RIFF", 4, 0, &params, &out), ts_sound_stop(s, play, 0), ts_sound_finish(s, play),
        ts_sound_leave_loop(s, play), ts_sound_set_volume(s, play, 0), ts_sound_set_pan(s, play, 1),
        ts_sound_set_play_paused(s, play, 1), ts_sound_set_group_level(s, 0, 0), ts_sound_set_duck(s, 0, 0, 0),
        ts_sound_set_master_level(s, 0, 0), ts_sound_levels(s, 0, OUT(TsLevels)), ts_sound_stop_group(s, 0, 0),
        ts_sound_set_channels(s, 4), ts_sound_poll_event(s, OUT(TsEvent)), ts_sound_stats(s, OUT(TsSoundStats)),
        ts_sound_counters(s, 0, OUT(TsSoundCounters)), ts_sound_set_view(s, 0, 0, 1, 1), ts_sound_set_place(s, play, &place),
        ts_sound_emitter_add(s, 1, 0, &params), ts_sound_emitter_remove(s, 1), ts_sound_emitter_clear(s),
        ts_sound_emitter_move(s, 1, &place), ts_sound_emitter_set_suspended(s, 1, 1),
        ts_sound_emitter_describe(s, 1, OUT(TsEmitterInfo)), ts_sound_save(s, NULL, 0, &size), ts_sound_restore(s, "x", 1),
        ts_sound_stream(s, "SONG", &params, &out), ts_sound_sink_open(s, &format, &params, &out),
        ts_sound_sink_write(s, play, "xx", 2, &size), ts_sound_sink_status(s, play, OUT(TsSinkStatus)),
        ts_sound_define(s, "T1", NULL, 0, NULL, NULL), ts_sound_length(s, 0, &out), ts_sound_position(s, play, &out),
        ts_sound_set_group_paused(s, 0, 1), ts_sound_set_pan_width(s, 0), ts_sound_set_falloff(s, 0),
        ts_sound_emitter_release(s, 1),
    };
    for (size_t i = 0; i < COUNT(results); i++) CHECK_RESULT(results[i], error);

    const size_t counts[] = {
        ts_sound_generation(s), (size_t)ts_sound_count(s), ts_sound_name(s, 0, name, sizeof name),
        ts_sound_sample_name(s, 0, 0, name, sizeof name), (size_t)ts_sound_preload_all(s), ts_sound_play(s, 0, 1, 0),
        (size_t)ts_sound_is_sounding(s, play), ts_sound_emitter_list(s, NULL, 0), ts_sound_play_at(s, 0, 1, 0, 0, 0),
    };
    for (size_t i = 0; i < COUNT(counts); i++) CHECK_EQ(counts[i], 0);
    CHECK_EQ(ts_sound_state(s, play), TS_STATE_GONE);
    CHECK_EQ(ts_sound_find(s, "T1"), TS_SOUND_NONE);
    CHECK_EQ(ts_sound_sound_of(s, play), TS_SOUND_NONE);
}

static void no_manager_is_an_error_and_renders_silence(Rig *rig) {
    float floats[2] = {1, 1};
    int16_t shorts[2] = {1, 1};
    (void)rig;
    check_that_all_answer(NULL, 1, TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_set_paused(NULL, 1), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_render(NULL, floats, 1), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_sound_render_s16(NULL, shorts, 1), TS_ERR_ARGUMENT);
    CHECK(!floats[LEFT] && !floats[RIGHT] && !shorts[LEFT] && !shorts[RIGHT]);
}

static struct {
    void (*deed)(Rig *rig); /* what every callback does */
    TsPlay play;
    TsSound *other_manager;
    long logs, shroud_questions;
} host;

static void in_callback(void *rig) {
    if (host.deed) host.deed(rig);
}

static void TS_CALL on_log(void *rig, int32_t level, const char *message) {
    (void)level, (void)message;
    host.logs++;
    in_callback(rig);
}

static int32_t TS_CALL on_is_revealed(void *rig, uint32_t cell) {
    (void)cell;
    host.shroud_questions++;
    in_callback(rig);
    return 1;
}

/* T1 is left playing. */
static void open_with_callbacks(Rig *rig) {
    memset(&host, 0, sizeof host);
    rig->config.log = on_log;
    rig->config.is_revealed = on_is_revealed;
    rig->device.enter = rig->files.enter = in_callback;
    rig->device.user = rig->files.user = rig;
    rig_open(rig, "[T1]\nControl=LOOP\n[Hidden]\nType=SHROUD\nSounds=T2\n[Missing]\n[Filed]");
    fake_files_put(&rig->files, "FILED.WAV", sample_image("T3"));
    CHECK_OK(ts_sound_set_view(rig->sound, 0, 0, 640, 400));
    host.play = rig_play(rig, "T1");
    rig_run(rig, 50);
}

static void ask_about_the_shroud(Rig *rig) {
    const TsPlace place = {sizeof place, 0, 0, 0};
    CHECK_OK(rig_request(rig, "Hidden", (TsPlayParams){.struct_size = sizeof(TsPlayParams), 1, .place = &place}, NULL));
}

static void cause_a_warning(Rig *rig) {
    CHECK_RESULT(rig_request(rig, "Missing", rig_params(1, TS_GROUP_EFFECTS), NULL), TS_REFUSED_NO_SAMPLE);
}

static void read_a_file(Rig *rig) {
    rig_stream(rig, "Filed", TS_PLAY_LOOP);
}

static void refill_lost_buffers(Rig *rig) {
    fake_lose_buffers(&rig->device);
    CHECK_OK(ts_sound_refill(rig->sound));
}

static void tick_with_lost_buffers(Rig *rig) {
    fake_lose_buffers(&rig->device);
    CHECK_OK(ts_sound_tick(rig->sound, rig->now));
}

static void call_back_in(Rig *rig) {
    check_that_all_answer(rig->sound, host.play, TS_ERR_REENTRANT);
    CHECK_OK(ts_sound_set_channels(host.other_manager, 8));
}

static void a_callback_that_calls_its_manager_is_turned_away(Rig *rig) {
    open_with_callbacks(rig);
    CHECK_OK(ts_sound_create(NULL, &host.other_manager));
    memset(rig->device.calls, 0, sizeof rig->device.calls);
    host.deed = call_back_in;
    ask_about_the_shroud(rig);
    cause_a_warning(rig);
    read_a_file(rig);
    refill_lost_buffers(rig);
    rig_run(rig, 50);
    CHECK_TONES(rig, "13");
    CHECK_GAINS(rig, 1, 1, 1);
    rig_close(rig);
    ts_sound_destroy(host.other_manager);

    CHECK(host.logs > 0 && host.shroud_questions > 0);
    for (int call = 0; call < FILE_CALLS; call++) CHECK(rig->files.calls[call] > 0);
    for (int call = 0; call < FAKE_CALLS && rig->output == HOST_BUFFERS; call++) {
        check_case(fake_call_names[call]);
        CHECK(rig->device.calls[call] > 0);
    }
}

static void lose_the_focus(Rig *rig) {
    host.deed = NULL;
    CHECK_OK(ts_sound_set_paused(rig->sound, 1));
}

/* A way to make each kind of callback happen. */
static const struct {
    const char *name;
    void (*provoke)(Rig *rig);
    int outputs;
} cases[] = {
    {"is_revealed", ask_about_the_shroud, HOST_BUFFERS | MIXER},
    {"log", cause_a_warning, HOST_BUFFERS | MIXER},
    {"a file callback", read_a_file, HOST_BUFFERS | MIXER},
    {"a buffer callback in a tick", tick_with_lost_buffers, HOST_BUFFERS},
    {"a buffer callback in a refill", refill_lost_buffers, HOST_BUFFERS},
};

static void a_callback_may_pause(Rig *rig) {
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (!(cases[i].outputs & rig->output)) continue;
        check_case(cases[i].name);
        open_with_callbacks(rig);
        host.deed = lose_the_focus;
        cases[i].provoke(rig);
        rig_run_without_ticks(rig, 40); /* no further call is needed for it to take effect */
        CHECK_TEXT(recording_tones(&rig->recording), "");
        CHECK_OK(ts_sound_set_paused(rig->sound, 0));
        CHECK_GAINS(rig, 1, 1, 1);
    }
}

/* Every later callback does this too, including those that the destruction itself makes. */
static void destroy_the_manager(Rig *rig) {
    ts_sound_destroy(rig->sound);
}

static void check_that_the_manager_is_gone(Rig *rig) {
    CHECK_EQ(rig->files.open_files, 0);
    CHECK_EQ(fake_buffer_count(&rig->device), 0);
    rig->sound = NULL;
}

static void a_callback_may_destroy_its_manager(Rig *rig) {
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (!(cases[i].outputs & rig->output)) continue;
        check_case(cases[i].name);
        open_with_callbacks(rig);
        rig_stream(rig, "Filed", TS_PLAY_LOOP);
        CHECK_EQ(rig->files.open_files, 1);
        host.deed = destroy_the_manager;
        cases[i].provoke(rig);
        check_that_the_manager_is_gone(rig);
    }
}

static void a_callback_on_the_hosts_worker_may_destroy_its_manager(Rig *rig) {
    open_with_callbacks(rig);
    rig_stream(rig, "Filed", TS_PLAY_LOOP);
    host.deed = destroy_the_manager;
    for (int step = 0; step < 1000 && rig->files.open_files > 0; step++) ts_sound_work(rig->sound, 0);
    check_that_the_manager_is_gone(rig);
}

const Test callbacks_tests[] = {
    ON_MIXER(no_manager_is_an_error_and_renders_silence),
    ON_BOTH(a_callback_that_calls_its_manager_is_turned_away),
    ON_BOTH(a_callback_may_pause),
    ON_BOTH(a_callback_may_destroy_its_manager),
    ON_BOTH(a_callback_on_the_hosts_worker_may_destroy_its_manager),
    END_OF_TESTS,
};
