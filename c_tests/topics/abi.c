/* The conventions that every function keeps: sizes of structs, bad arguments, handles that are gone. */
#include "rig.h"

#include <math.h>

#define CHECK_BAD_ARGUMENT(call) CHECK_RESULT(call, TS_ERR_ARGUMENT)

/* A copy of a struct as a host of another version would have it: exactly `size` bytes, so that a memory checker sees
 * any access beyond them, and 0 in those that this version does not know. */
static void *resized(const void *original, uint32_t size) {
    uint32_t known = *(const uint32_t *)original;
    uint32_t *copy = calloc(size < 4 ? 4 : size, 1);
    memcpy(copy, original, size < known ? size : known);
    *copy = size;
    return copy;
}

static TsResult create_with(Rig *rig, const void *config) {
    TsSound *sound = NULL;
    TsResult result = ts_sound_create(config, &sound);
    (void)rig;
    CHECK_EQ(sound != NULL, result == TS_OK);
    ts_sound_destroy(sound);
    return result;
}

static TsResult create_with_buffers(Rig *rig, const void *api) {
    return create_with(rig, &(TsSoundConfig){.struct_size = sizeof(TsSoundConfig), .buffers = api});
}

static TsResult load_with(Rig *rig, const void *file) {
    const TsIniFile *files[] = {file};
    return ts_sound_load_ini(rig->sound, files, 1);
}

static TsResult play_with(Rig *rig, const void *params) {
    TsPlay play;
    return ts_sound_play_ex(rig->sound, 0, params, &play);
}

static TsResult play_at(Rig *rig, const void *place) {
    return play_with(rig, &(TsPlayParams){.struct_size = sizeof(TsPlayParams), .volume = 1, .place = place});
}

static TsResult add_files_with(Rig *rig, const void *api) {
    return ts_sound_add_files(rig->sound, "more", api);
}

static TsResult open_sink_with(Rig *rig, const void *format) {
    const TsPlayParams params = rig_params(1, TS_GROUP_MOVIE);
    TsPlay sink;
    return ts_sound_sink_open(rig->sound, format, &params, &sink);
}

static void an_input_struct_may_be_older_or_newer(Rig *rig) {
    static const char text[] = "[SoundList]\n0=A\n[A]\nLimit=0";
    const TsIniFile file = {sizeof file, "SOUND.INI", text, sizeof text - 1};
    const TsPlayParams params = rig_params(1, TS_GROUP_EFFECTS);
    const TsPlace place = {sizeof place, 1, 2, 3};
    const TsSinkFormat format = {sizeof format, RATE, 1, 16};
    const struct {
        const char *name;
        TsResult (*call)(Rig *, const void *);
        const void *original;
        uint32_t oldest_size;
    } cases[] = {
        {"TsSoundConfig", create_with, &rig->config, 8},
        {"TsBufferApi", create_with_buffers, &rig->device.api, offsetof(TsBufferApi, set_pan)},
        {"TsIniFile", load_with, &file, offsetof(TsIniFile, size) + sizeof(size_t)},
        {"TsPlayParams", play_with, &params, 8},
        {"TsPlace", play_at, &place, 8},
        {"TsFileApi", add_files_with, &rig->files.api, sizeof(TsFileApi)},
        {"TsSinkFormat", open_sink_with, &format, sizeof format},
    };
    rig_open(rig, "[A]\nLimit=0");
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint32_t size = *(const uint32_t *)cases[i].original;
        const uint32_t sizes[] = {0, 7, cases[i].oldest_size, size, size + 8, size + 200};
        check_case(cases[i].name);
        for (size_t j = 0; j < COUNT(sizes); j++) {
            unsigned char *copy = resized(cases[i].original, sizes[j]);
            CHECK_RESULT(cases[i].call(rig, copy), sizes[j] < 8 ? TS_ERR_ARGUMENT : TS_OK);
            if (sizes[j] > size) { /* a field of the future is in use */
                copy[sizes[j] - 1] = 1;
                CHECK_BAD_ARGUMENT(cases[i].call(rig, copy));
            }
            free(copy);
        }
    }
}

static void fields_beyond_an_older_size_count_as_zero(Rig *rig) {
    TsPlayParams params = {offsetof(TsPlayParams, pan), 1, .pan = 1, .group = 99, .place = (const TsPlace *)rig};
    rig_open(rig, "[A]");
    CHECK_OK(play_with(rig, &params));
    rig_run(rig, 100);
    CHECK_HEARD(rig, "A");
}

static void an_output_struct_is_written_no_further_than_its_size(Rig *rig) {
    enum { UNTOUCHED = 0x5A5A5A5A };
    union {
        TsSoundInfo info;
        TsSoundStats stats;
        uint32_t words[100];
    } out;
    rig_open(rig, "[General]\nChannels=9\n[A]\nPriority=9");
    for (uint32_t size = 4; size < sizeof out; size += 4)
        for (int stats = 0; stats < 2; stats++) {
            memset(&out, UNTOUCHED & 0xFF, sizeof out);
            out.words[0] = size;
            TsResult result = stats ? ts_sound_stats(rig->sound, &out.stats) : ts_sound_describe(rig->sound, 0, &out.info);
            CHECK_RESULT(result, size < 8 ? TS_ERR_ARGUMENT : TS_OK);
            CHECK_EQ(out.words[1], size < 8 ? UNTOUCHED : 9);
            for (size_t i = size / 4; i < COUNT(out.words); i++) CHECK_EQ(out.words[i], UNTOUCHED);
        }
}

static void a_definition_is_described_field_for_field(Rig *rig) {
    TsSoundInfo info = {.struct_size = sizeof info};
    rig_open(rig, "[A]\n[Horn]\nSounds=a b c d e f\nPriority=HIGH\nLimit=7\nLoop=8\nRange=9\nAttack=1\nDecay=2\n"
                  "Delay=20 10\nFShift=4\nVShift=5\nVolume=75\nMinVolume=.25\nControl=LOOP QUEUE");
    CHECK_EQ(ts_sound_count(rig->sound), 2);
    CHECK_EQ(ts_sound_find(rig->sound, "hORN"), 1);
    CHECK_EQ(ts_sound_find(rig->sound, "<none>"), TS_SOUND_NONE);
    CHECK_OK(ts_sound_describe(rig->sound, 1, &info));
    CHECK(info.priority == 100 && info.limit == 7 && info.loop_count == 8 && info.range == 9);
    CHECK(info.attack_count == 1 && info.decay_count == 2 && info.sample_count == 6);
    CHECK(info.delay_min_ms == 10 && info.delay_max_ms == 20 && info.fshift_min == -4 && info.fshift_max == 4);
    CHECK(info.vshift_min == -5 && info.vshift_max == 0 && info.volume == .75f && info.min_volume == .25f);
    CHECK_EQ(info.control, 0x201);
}

static void a_null_pointer_is_an_error(Rig *rig) {
    const TsPlayParams params = rig_params(1, TS_GROUP_EFFECTS);
    rig_open(rig, "[A]");
    TsSound *sound = rig->sound;
    CHECK_BAD_ARGUMENT(ts_sound_create(NULL, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_load_ini(sound, NULL, 1));
    CHECK_BAD_ARGUMENT(load_with(rig, NULL));
    CHECK_BAD_ARGUMENT(load_with(rig, &(TsIniFile){sizeof(TsIniFile), "SOUND.INI", NULL, 5}));
    CHECK_BAD_ARGUMENT(ts_sound_add_directory(sound, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_add_archive(sound, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_add_sample(sound, NULL, "RIFF", 4));
    CHECK_BAD_ARGUMENT(ts_sound_add_sample(sound, "A", NULL, 4));
    CHECK_BAD_ARGUMENT(ts_sound_describe(sound, 0, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_render(sound, NULL, 16));
    CHECK_BAD_ARGUMENT(ts_sound_stats(sound, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_emitter_add(sound, 1, 0, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_emitter_add(sound, 1, 0, &params)); /* has no place */
    CHECK_BAD_ARGUMENT(ts_sound_save(sound, NULL, 0, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_restore(sound, NULL, 16));
    CHECK_BAD_ARGUMENT(ts_sound_sink_open(sound, &(TsSinkFormat){sizeof(TsSinkFormat), RATE, 1, 16}, NULL, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_stream(sound, NULL, &params, &(TsPlay){0}));
    CHECK_BAD_ARGUMENT(ts_sound_mount_game(sound, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_load_ini_by_name(sound, (const char *[]){NULL}, 1));
    CHECK_BAD_ARGUMENT(ts_sound_poll_event(sound, NULL));
    CHECK_BAD_ARGUMENT(ts_sound_emitter_move(sound, 1, NULL));
    CHECK_BAD_ARGUMENT(add_files_with(rig, &(TsFileApi){.struct_size = sizeof(TsFileApi)}));
    CHECK_BAD_ARGUMENT(open_sink_with(rig, NULL));
    CHECK_EQ(ts_sound_find(sound, NULL), TS_SOUND_NONE);
    CHECK_EQ(rig_stats(rig).live_plays, 0);
    CHECK_OK(create_with(rig, NULL));

    /* Every callback up to set_volume is required. */
    for (size_t at = offsetof(TsBufferApi, create); at < offsetof(TsBufferApi, set_pan); at += sizeof rig->device.api.create) {
        TsBufferApi api = rig->device.api;
        memset((char *)&api + at, 0, sizeof api.create);
        CHECK_BAD_ARGUMENT(create_with_buffers(rig, &api));
    }
}

static void a_value_that_means_nothing_is_an_error(Rig *rig) {
    const float not_finite[] = {NAN, INFINITY, -INFINITY};
    float stereo[2] = {1, 1};
    rig_open(rig, "[A]");
    TsSound *sound = rig->sound;
    TsPlay play = rig_play(rig, "A"), none;
    for (size_t i = 0; i < COUNT(not_finite); i++) {
        CHECK_EQ(ts_sound_play(sound, 0, not_finite[i], 0), 0);
        CHECK_EQ(ts_sound_play(sound, 0, 1, not_finite[i]), 0);
        CHECK_BAD_ARGUMENT(rig_request(rig, "A", rig_params(not_finite[i], TS_GROUP_EFFECTS), NULL));
        CHECK_BAD_ARGUMENT(ts_sound_set_volume(sound, play, not_finite[i]));
        CHECK_BAD_ARGUMENT(ts_sound_set_pan(sound, play, not_finite[i]));
        CHECK_BAD_ARGUMENT(ts_sound_set_group_level(sound, TS_GROUP_EFFECTS, not_finite[i]));
        CHECK_BAD_ARGUMENT(ts_sound_set_duck(sound, TS_GROUP_EFFECTS, not_finite[i], 0));
        CHECK_BAD_ARGUMENT(ts_sound_set_master_level(sound, not_finite[i], 0));
    }
    const TsPlayParams params = rig_params(1, TS_GROUP_EFFECTS);
    CHECK_BAD_ARGUMENT(ts_sound_play_ex(sound, 1, &params, &none));
    CHECK_BAD_ARGUMENT(ts_sound_play_ex(sound, -2, &params, &none));
    CHECK_RESULT(ts_sound_play_ex(sound, TS_SOUND_NONE, &params, &none), TS_REFUSED_NO_SAMPLE);
    CHECK_BAD_ARGUMENT(rig_request(rig, "A", rig_params(1, 5), NULL));
    CHECK_BAD_ARGUMENT(ts_sound_set_group_level(sound, 5, 1));
    CHECK_BAD_ARGUMENT(ts_sound_set_view(sound, 0, 0, 0, 400));
    CHECK_BAD_ARGUMENT(ts_sound_set_view(sound, 0, 0, 640, -1));
    CHECK_BAD_ARGUMENT(create_with(rig, &(TsSoundConfig){.struct_size = 8, .sample_rate = 7999}));
    CHECK_BAD_ARGUMENT(create_with(rig, &(TsSoundConfig){.struct_size = 8, .sample_rate = 192001}));
    CHECK_MENTIONS(ts_sound_last_error(), "192001");
    if (rig->output == HOST_BUFFERS) {
        CHECK_BAD_ARGUMENT(ts_sound_render(sound, stereo, 1));
        CHECK(stereo[LEFT] == 0 && stereo[RIGHT] == 0);
    }
    rig_run(rig, 100);
    CHECK_HEARD(rig, "A");
}

static void bad_content_is_named_and_changes_nothing(Rig *rig) {
    const size_t too_large = (16 << 20) + 1;
    char *huge = calloc(too_large, 1);
    rig_open(rig, "[A]\nControl=LOOP\nLoop=3\nPriority=HUGE");
    CHECK_MENTIONS(rig->log, "SOUND.INI:4");
    CHECK_MENTIONS(rig->log, "HUGE");
    rig_play(rig, "A");
    CHECK_RESULT(load_with(rig, &(TsIniFile){sizeof(TsIniFile), "BIG.INI", huge, too_large}), TS_ERR_TOO_LARGE);
    CHECK_MENTIONS(ts_sound_last_error(), "BIG.INI");
    CHECK_RESULT(ts_sound_add_sample(rig->sound, "A", huge, 100), TS_ERR_FORMAT);
    CHECK_RESULT(ts_sound_add_directory(rig->sound, "no such folder"), TS_ERR_IO);
    CHECK_MENTIONS(ts_sound_last_error(), "no such folder");
    free(huge);
    rig_run(rig, 200);
    rig_play(rig, "A");
    rig_run(rig, 200);
    CHECK_HEARD(rig, "A*3 _ A*3");
}

static void a_handle_that_is_gone_stays_gone(Rig *rig) {
    rig_open(rig, "[DOT]\n[T1]\nControl=LOOP");
    const TsPlay gone[] = {rig_play(rig, "DOT"), 0, 0xFFFFFFFF};
    rig_run(rig, 20);
    for (int i = 0; i < 3000; i++) CHECK_OK(ts_sound_stop(rig->sound, rig_play(rig, "DOT"), 0));
    rig_play(rig, "T1");
    for (size_t i = 0; i < COUNT(gone); i++) {
        CHECK_STATE(rig, gone[i], TS_STATE_GONE);
        CHECK_RESULT(ts_sound_stop(rig->sound, gone[i], 0), TS_STALE);
        CHECK_RESULT(ts_sound_finish(rig->sound, gone[i]), TS_STALE);
        CHECK_RESULT(ts_sound_set_volume(rig->sound, gone[i], 0), TS_STALE);
        CHECK_RESULT(ts_sound_set_pan(rig->sound, gone[i], 1), TS_STALE);
        CHECK_RESULT(ts_sound_leave_loop(rig->sound, gone[i]), TS_STALE);
        CHECK_RESULT(ts_sound_set_play_paused(rig->sound, gone[i], 1), TS_STALE);
    }
    rig_run(rig, 100);
    CHECK_GAINS(rig, 1, 1, 1);
}

static void the_library_keeps_no_pointer_of_the_hosts(Rig *rig) {
    TsBufferApi *api = resized(&rig->device.api, sizeof *api);
    rig->config.buffers = api;
    rig_open(rig, "[A]");
    memset(api, 0xFF, sizeof *api);
    free(api);
    rig_play(rig, "A");
    rig_run(rig, 100);
    CHECK_HEARD(rig, "A");
}

static void each_result_has_its_own_name(Rig *rig) {
    (void)rig;
#define CHECK_NAME(result) CHECK_TEXT(ts_sound_result_name(result), #result)
    CHECK_NAME(TS_OK), CHECK_NAME(TS_STALE), CHECK_NAME(TS_EMPTY), CHECK_NAME(TS_REFUSED_LIMIT);
    CHECK_NAME(TS_REFUSED_PRIORITY), CHECK_NAME(TS_REFUSED_INAUDIBLE), CHECK_NAME(TS_REFUSED_NO_SAMPLE);
    CHECK_NAME(TS_REFUSED_FULL), CHECK_NAME(TS_ERR_ARGUMENT), CHECK_NAME(TS_ERR_FORMAT), CHECK_NAME(TS_ERR_TOO_LARGE);
    CHECK_NAME(TS_ERR_IO), CHECK_NAME(TS_ERR_HOST), CHECK_NAME(TS_ERR_REENTRANT), CHECK_NAME(TS_ERR_INTERNAL);
    CHECK_NAME(TS_REFUSED_DUPLICATE), CHECK_NAME(TS_REFUSED_PENDING), CHECK_NAME(TS_REFUSED_UNLISTED);
    CHECK(ts_sound_result_name(INT32_MIN) != NULL);
}

static void a_name_is_copied_as_snprintf_would(Rig *rig) {
    char name[5] = "????";
    rig_open(rig, "[Klaxon]\nSounds=up $down");
    CHECK_EQ(ts_sound_name(rig->sound, 0, NULL, 0), 6);
    CHECK_EQ(ts_sound_name(rig->sound, 0, name, sizeof name), 6);
    CHECK_TEXT(name, "Klax");
    CHECK_EQ(ts_sound_sample_name(rig->sound, 0, 1, name, sizeof name), 4);
    CHECK_TEXT(name, "down");
    CHECK_EQ(ts_sound_sample_name(rig->sound, 0, 2, name, sizeof name), 0);
    CHECK_TEXT(name, "");
}

static void nothing_is_a_list_of_no_sounds(Rig *rig) {
    const TsIniFile empty = {sizeof empty, "SOUND.INI", NULL, 0};
    rig_open(rig, "[A]");
    CHECK(load_with(rig, &empty) >= TS_OK && ts_sound_count(rig->sound) == 0);
    rig_load(rig, "[A]");
    CHECK(ts_sound_load_ini(rig->sound, NULL, 0) >= TS_OK && ts_sound_count(rig->sound) == 0);
}

static void the_library_has_the_headers_version(Rig *rig) {
    (void)rig;
    CHECK_EQ(ts_sound_abi_version(), TS_ABI_VERSION);
}

const Test abi_tests[] = {
    ON_BOTH(an_input_struct_may_be_older_or_newer),
    ON_BOTH(fields_beyond_an_older_size_count_as_zero),
    ON_MIXER(an_output_struct_is_written_no_further_than_its_size),
    ON_MIXER(a_definition_is_described_field_for_field),
    ON_BOTH(a_null_pointer_is_an_error),
    ON_BOTH(a_value_that_means_nothing_is_an_error),
    ON_BOTH(bad_content_is_named_and_changes_nothing),
    ON_BOTH(a_handle_that_is_gone_stays_gone),
    ON_BUFFERS(the_library_keeps_no_pointer_of_the_hosts),
    ON_MIXER(each_result_has_its_own_name),
    ON_MIXER(a_name_is_copied_as_snprintf_would),
    ON_MIXER(nothing_is_a_list_of_no_sounds),
    ON_MIXER(the_library_has_the_headers_version),
    END_OF_TESTS,
};
