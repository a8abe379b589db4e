/* Plays one of a game's sounds through SDL2.
 *
 *     cc sdl2.c $(pkg-config --cflags --libs ts_sound sdl2) -o play && ./play GAME_FOLDER GUN18
 */
#include <SDL.h>
#include <stdio.h>
#include <ts_sound.h>

static void SDLCALL mix(void *sound, Uint8 *stream, int bytes) {
    ts_sound_render(sound, (float *)stream, (size_t)bytes / (2 * sizeof(float)));
}

static int fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    return 1;
}

int main(int argc, char **argv) {
    TsSound *sound;
    if (argc != 3) return fail("usage: play GAME_FOLDER SOUND");
    if (ts_sound_create(NULL, &sound) < 0 || ts_sound_mount_game(sound, argv[1]) < 0) return fail(ts_sound_last_error());

    SDL_AudioSpec spec = {.freq = 48000, .format = AUDIO_F32SYS, .channels = 2, .samples = 512, .callback = mix, .userdata = sound};
    SDL_AudioDeviceID device = SDL_Init(SDL_INIT_AUDIO) < 0 ? 0 : SDL_OpenAudioDevice(NULL, 0, &spec, NULL, 0);
    if (!device) return fail(SDL_GetError());
    SDL_PauseAudioDevice(device, 0);

    TsPlay play = ts_sound_play(sound, ts_sound_find(sound, argv[2]), 1.0f, 0.0f);
    int status = play ? 0 : fail(ts_sound_last_error());
    while (ts_sound_state(sound, play) != TS_STATE_GONE && !SDL_QuitRequested()) { /* the game's loop */
        ts_sound_tick(sound, SDL_GetTicks());
        SDL_Delay(16);
    }

    SDL_CloseAudioDevice(device); /* first, so that nothing renders from a manager that is gone */
    SDL_Quit();
    ts_sound_destroy(sound);
    return status;
}
