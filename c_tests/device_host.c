/* A game with no audio code. It hums in the game folder that it is given, and tells what happens, until its input ends.
 * With the name of a sound too, it plays that with the code from the manual. */
#define _POSIX_C_SOURCE 200809L
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "ts_sound.h"

int play(const char *game_folder, const char *name);

uint32_t clock_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint32_t)time.tv_sec * 1000 + (uint32_t)(time.tv_nsec / 1000000);
}

void wait_for_next_frame(void) {
    poll(NULL, 0, 10);
}

static void TS_CALL say(void *user, int32_t level, const char *message) {
    (void)user, (void)level;
    printf("log: %s\n", message);
}

int main(int argc, char **argv) {
    if (argc == 3) return play(argv[1], argv[2]);

    /* The rate counts only if there is no device at first, and then differs from that of a later one. */
    const TsSoundConfig config = {.struct_size = sizeof config, .sample_rate = 32000, .log = say};
    struct pollfd input = {.fd = 0, .events = POLLIN};
    TsSound *sound;
    float frame[2];
    int had_device = -1;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (ts_sound_create_with_device(&config, &sound) != TS_OK || ts_sound_mount_game(sound, argv[1]) != TS_OK ||
        ts_sound_render(sound, frame, 1) != TS_ERR_ARGUMENT) {
        printf("error: %s\n", ts_sound_last_error());
        ts_sound_destroy(sound);
        return 1;
    }
    ts_sound_play(sound, ts_sound_find(sound, "HUM"), 1.0f, 0.5f);
    while (poll(&input, 1, 10) == 0) {
        /* Its Limit is 1, so one follows another. */
        ts_sound_play(sound, ts_sound_find(sound, "HUSH"), 1.0f, 0.0f);
        ts_sound_tick(sound, clock_ms());
        const int has_device = ts_sound_device_name(sound, NULL, 0) > 0;
        if (has_device != had_device) puts(has_device ? "a device" : "no device");
        had_device = has_device;
        for (TsEvent event = {.struct_size = sizeof event}; ts_sound_poll_event(sound, &event) == TS_OK;)
            if (event.kind == TS_EVENT_ENDED) puts(event.reason == TS_REASON_FINISHED ? "finished" : "stalled");
    }
    ts_sound_destroy(sound);
    return 0;
}
