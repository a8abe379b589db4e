/* Prints what the library loads from a game's folder: `list_sounds FOLDER [INI]`.
 * INI is the text of a sound list that replaces the game's own. */
#include "ts_sound.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    TsSound *manager;
    if (argc < 2 || ts_sound_create(NULL, &manager) < 0 || ts_sound_mount_game(manager, argv[1]) < 0) {
        return 1;
    }
    if (argc > 2) {
        const TsIniFile file = {sizeof file, "given.ini", argv[2], strlen(argv[2])};
        const TsIniFile *files[] = {&file};
        if (ts_sound_load_ini(manager, files, 1) < 0) {
            return 1;
        }
    }

    char name[64];
    for (TsSoundId sound = 0; sound < ts_sound_count(manager); sound++) {
        TsSoundInfo info = TS_SOUND_INFO_INIT;
        ts_sound_describe(manager, sound, &info);
        ts_sound_name(manager, sound, name, sizeof name);
        printf("sound %s %.0f%%\n", name, 100.0 * info.volume);
    }
    for (TsThemeId theme = 0; theme < ts_sound_theme_count(manager); theme++) {
        ts_sound_theme_title(manager, theme, name, sizeof name);
        printf("theme %s: %s\n", name, ts_sound_music_play(manager, theme) == TS_OK ? "plays" : "is silent");
    }
    /* A game passes on the bytes of its rules. This is "TUR" with an umlaut, in Windows-1252. */
    const TsSoundId door = ts_sound_find(manager, "T\xDCR");
    if (door != TS_SOUND_NONE) {
        printf("the door is sound %d, and %s\n", (int)door, ts_sound_preload(manager, door) == TS_OK ? "loads" : "is silent");
    }
    ts_sound_destroy(manager);
    return 0;
}
