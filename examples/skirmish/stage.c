#include "stage.h"

#include "card.h"
#include "wav.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 44100, FRAMES = RATE * FRAME_MS / 1000 };

TsSound *sound;
uint32_t now_ms;

static int has_mixer, messages;
static int16_t *recording;
static size_t recorded;

static void fail(const char *why) {
    fprintf(stderr, "skirmish: %s\n", why);
    exit(EXIT_FAILURE);
}

TsResult must(TsResult result) {
    if (result < 0) fail(ts_sound_last_error());
    return result;
}

void say(const char *text) {
    printf("%5.2f s  %s\n", now_ms / 1000.0, text);
}

static void TS_CALL on_log(void *user, int32_t level, const char *message) {
    (void)user, (void)level;
    if (++messages <= 3) puts(message);
    if (messages == 4) puts("(further warnings are left out; `ts-sound check` lists them all)");
}

int stage_open(const char *game_folder, int use_mixer) {
    TsSoundConfig config = {.struct_size = sizeof config, .sample_rate = RATE, .seed = 1999, .log = on_log};
    has_mixer = use_mixer;
    config.buffers = use_mixer ? NULL : &card_buffers;
    must(ts_sound_create(&config, &sound));
    must(ts_sound_mount_game(sound, game_folder));
    must(ts_sound_tick(sound, now_ms));
    return messages;
}

void stage_frame(void) {
    float stereo[2 * FRAMES];
    if (has_mixer)
        must(ts_sound_render(sound, stereo, FRAMES));
    else
        card_play(stereo, FRAMES);
    recording = realloc(recording, (recorded + 2 * FRAMES) * sizeof *recording);
    if (!recording) fail("out of memory");
    for (int i = 0; i < 2 * FRAMES; i++) recording[recorded++] = (int16_t)fmax(-32768, fmin(stereo[i] * 32768, 32767));

    now_ms += FRAME_MS;
    must(ts_sound_tick(sound, now_ms));
}

void stage_close(const char *wav_path) {
    ts_sound_destroy(sound);
    if (!save_wav(wav_path, recording, recorded / 2, 2, RATE)) exit(EXIT_FAILURE);
    printf("\nWrote %.1f seconds to %s\n", now_ms / 1000.0, wav_path);
    free(recording);
}
