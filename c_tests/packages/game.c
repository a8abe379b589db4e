/* A user's program, which tests/suites/packages builds against each kind of package. It succeeds if it hears a sound.
 */
#include <stdio.h>
#include <ts_sound.h>

#include "hum.h"

int main(void) {
    static const char text[] = "[SoundList]\n1=HUM\n[HUM]\nControl=LOOP\n";
    const TsIniFile ini = {sizeof ini, "SOUND.INI", text, sizeof text - 1}, *files = &ini;
    float stereo[2 * 480];
    TsSound *manager;
    if (ts_sound_create(NULL, &manager) != TS_OK || ts_sound_load_ini(manager, &files, 1) != TS_OK ||
        ts_sound_add_sample(manager, "HUM", HUM_WAV, sizeof HUM_WAV) != TS_OK ||
        !ts_sound_play(manager, ts_sound_find(manager, "HUM"), 1, 0) ||
        ts_sound_render(manager, stereo, 480) != TS_OK) {
        printf("failed: %s\n", ts_sound_last_error());
        return 1;
    }
    ts_sound_destroy(manager);
    float heard = stereo[2 * 479];
    printf("heard %g\n", heard);
    return !(heard > HUM_LEVEL - 0.001f && heard < HUM_LEVEL + 0.001f);
}
