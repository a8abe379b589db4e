/* Runs the DirectSound sample in docs/outputs.md. */
#include "support.h"

TsSound *start_sound(IDirectSound *device, const char *game_folder);

int main(void) {
    static const char text[] = "[SoundList]\n1=CANNON\n";
    CreateDirectoryA("game", NULL);
    write_file("game/sound.ini", text, sizeof text - 1);
    write_file("game/cannon.wav", steady_wav(GAME_RATE, 8000), sizeof(Wav));
    IDirectSound *device = open_device();
    IDirectSoundBuffer *mixer_clock = start_clock(device, FAINT);
    idle(mixer_clock, 300);

    TsSound *manager = start_sound(device, "game");
    REQUIRE(manager);
    expect(8000, 8000);
    idle(mixer_clock, 1000);
    ts_sound_destroy(manager);
    end_take(mixer_clock);
    return 0;
}
