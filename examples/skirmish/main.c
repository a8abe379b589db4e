/* A small game that has nothing but sound. `make demo` builds and runs it.
 *
 * With no game folder it makes one, OUT/skirmish, from the INI files that are there and samples of its own, and fights
 * a battle. With one, it plays that game's first sounds in turn. Either way it records OUT/skirmish.wav, and
 * OUT/skirmish.trace for `ts-sound why`. */
#include "battle.h"
#include "stage.h"
#include "synth.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USAGE "usage: skirmish [--mixer] [--out FOLDER] [GAME_FOLDER]\n"

enum { PARADE_SOUNDS = 20, PARADE_TURN_MS = 2500 };

static void parade_sounds(void) {
    int played = 0, silent = 0;
    for (TsSoundId id = 0; id < ts_sound_count(sound) && played < PARADE_SOUNDS; id++) {
        char name[64];
        TsPlay play = ts_sound_play(sound, id, 1, 0);
        ++*(play ? &played : &silent);
        ts_sound_name(sound, id, name, sizeof name);
        if (play) say(name);
        for (int ms = 0; ms < PARADE_TURN_MS && ts_sound_state(sound, play) != TS_STATE_GONE; ms += FRAME_MS)
            stage_frame();
        must(ts_sound_stop(sound, play, 0));
    }
    stage_frame();
    printf("Played %d sounds, and passed over %d that have no sample or no volume.\n", played, silent);
}

int main(int argc, char **argv) {
    const char *game = NULL, *out = "target";
    int use_mixer = 0;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--mixer") == 0)
            use_mixer = 1;
        else if (strcmp(argv[i], "--out") == 0 && i + 1 < argc)
            out = argv[++i];
        else if (argv[i][0] != '-' && !game)
            game = argv[i];
        else
            return fputs(USAGE, stderr), EXIT_FAILURE;
    }

    char own_game[FILENAME_MAX], wav[FILENAME_MAX], trace[FILENAME_MAX];
    snprintf(own_game, sizeof own_game, "%s/skirmish", out);
    snprintf(wav, sizeof wav, "%s/skirmish.wav", out);
    snprintf(trace, sizeof trace, "%s/skirmish.trace", out);
    if (!game && !synthesise_samples(own_game)) return EXIT_FAILURE;

    TsSoundStats stats = {.struct_size = sizeof stats};
    int diagnostics = stage_open(game ? game : own_game, use_mixer);
    must(ts_sound_trace(sound, trace));
    must(ts_sound_stats(sound, &stats));
    printf("%s: %d sounds, %d diagnostics, %u voices on %s\n\n", game ? game : own_game, ts_sound_count(sound),
           diagnostics, stats.channels, use_mixer ? "the built-in mixer" : "simulated DirectSound buffers");
    if (game)
        parade_sounds();
    else
        fight_battle();
    stage_close(wav);
    return EXIT_SUCCESS;
}
