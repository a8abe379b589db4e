#include "rig.h"

#include <math.h>
#include <stdio.h>

static void TS_CALL keep_log(void *user, int32_t level, const char *message) {
    Rig *rig = user;
    size_t used = strlen(rig->log);
    (void)level;
    snprintf(rig->log + used, sizeof rig->log - used, "%s\n", message);
}

void rig_init(Rig *rig, Output output) {
    memset(rig, 0, sizeof *rig);
    fake_open(&rig->device, RATE);
    fake_files_init(&rig->files);
    rig->output = output;
    rig->now = 0xFFFFFFFF - 150; /* so that most tests cross the clock's wrap */
    rig->config.struct_size = sizeof rig->config;
    rig->config.sample_rate = RATE;
    rig->config.seed = 1;
    rig->config.buffers = output == HOST_BUFFERS ? &rig->device.api : NULL;
    rig->config.user = rig;
    rig->config.log = keep_log;
}

void rig_close(Rig *rig) {
    if (rig->sound) ts_sound_destroy(rig->sound);
    rig->sound = NULL;
    fake_close(&rig->device);
    CHECK_TEXT(rig->device.violations ? rig->device.first_violation : "no violation", "no violation");
    rig->device.violations = 0;
    CHECK_EQ(rig->files.open_files, 0);
    fake_files_clear(&rig->files);
    free(rig->recording.stereo);
    memset(&rig->recording, 0, sizeof rig->recording);
    *rig->log = 0;
}

void rig_reset(Rig *rig) {
    rig_close(rig);
    rig_init(rig, rig->output);
}

void rig_open(Rig *rig, const char *sections) {
    rig_close(rig);
    if (!CHECK_OK(ts_sound_create(&rig->config, &rig->sound))) exit(EXIT_FAILURE);
    CHECK_OK(ts_sound_add_files(rig->sound, "the host", &rig->files.api));
    rig_load(rig, sections);
    CHECK_OK(ts_sound_tick(rig->sound, rig->now));
}

static int has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if (at > text && strchr("[= ", at[-1]) && strchr("] \n", at[strlen(word)])) return 1;
    return 0;
}

void rig_load(Rig *rig, const char *sections) {
    char text[4096], name[64];
    int used = snprintf(text, sizeof text, "%s\n[SoundList]\n", sections);
    for (const char *at = sections; (at = strchr(at, '[')) && sscanf(++at, "%63[^]]", name) == 1;)
        if (strcmp(name, "General") != 0 && strcmp(name, "Defaults") != 0)
            used += snprintf(text + used, sizeof text - (size_t)used, "%d=%s\n", used, name);
    const TsIniFile file = {sizeof file, "SOUND.INI", text, (size_t)used}, *files = &file;
    CHECK_OK(ts_sound_load_ini(rig->sound, &files, 1));

    for (const Sample *sample = samples; sample->name; sample++) {
        if (!has_word(sections, sample->name)) continue;
        Image image = sample_image(sample->name);
        CHECK_OK(ts_sound_add_sample(rig->sound, sample->name, image.data, image.size));
        free(image.data);
    }
}

TsSoundId rig_id(Rig *rig, const char *name) {
    TsSoundId id = ts_sound_find(rig->sound, name);
    CHECK(id != TS_SOUND_NONE);
    return id;
}

TsPlayParams rig_params(float volume, uint32_t group) {
    return (TsPlayParams){.struct_size = sizeof(TsPlayParams), .volume = volume, .group = group};
}

TsPlay rig_play(Rig *rig, const char *name) {
    TsPlay play = ts_sound_play(rig->sound, rig_id(rig, name), 1, 0);
    CHECK(play != 0 && play >> 31 == 0);
    return play;
}

TsResult rig_request(Rig *rig, const char *name, TsPlayParams params, TsPlay *play) {
    TsPlay handle = 0xDEAD;
    TsResult result = ts_sound_play_ex(rig->sound, rig_id(rig, name), &params, &handle);
    CHECK_EQ(handle != 0, result == TS_OK);
    if (play) *play = handle;
    return result;
}

TsSoundStats rig_stats(Rig *rig) {
    TsSoundStats stats = {.struct_size = sizeof stats};
    CHECK_OK(ts_sound_stats(rig->sound, &stats));
    return stats;
}

TsPlay rig_stream(Rig *rig, const char *name, uint32_t flags) {
    TsPlayParams params = rig_params(1, TS_GROUP_MUSIC);
    TsPlay play = 0;
    params.flags = flags;
    CHECK_OK(ts_sound_stream(rig->sound, name, &params, &play));
    return play;
}

void rig_run_without_ticks(Rig *rig, uint32_t ms) {
    size_t frames = (size_t)ms * rig->config.sample_rate / 1000;
    float *stereo = recording_extend(&rig->recording, frames);
    if (rig->output == HOST_BUFFERS)
        fake_play(&rig->device, stereo, frames);
    else
        CHECK_OK(ts_sound_render(rig->sound, stereo, frames));
    rig->now += ms;
}

void rig_run(Rig *rig, uint32_t ms) {
    for (; ms >= STEP_MS; ms -= STEP_MS) {
        rig_run_without_ticks(rig, STEP_MS);
        CHECK_OK(ts_sound_tick(rig->sound, rig->now));
    }
}

void rig_run_without_output(Rig *rig, uint32_t ms) {
    for (; ms >= STEP_MS; ms -= STEP_MS) {
        rig->now += STEP_MS;
        CHECK_OK(ts_sound_tick(rig->sound, rig->now));
    }
}

uint32_t rig_delay_ms(const Rig *rig) {
    return LATENCY_MS + (rig->output == HOST_BUFFERS ? rig->device.lead_ms : 0);
}

double amplitude(double level) {
    return pow(level, 5.0 / 3);
}
