/* Built by MSVC's rules with /Gr, against ts_sound.lib. It has no C library, so it reports by its exit code. */
#include "ts_sound.h"

int _fltused; /* the compiler asks for this wherever floats are used */

static void TS_CALL count_messages(void *count, int32_t level, const char *message) {
    (void)level;
    if (*message) ++*(int *)count;
}

int __cdecl start(void) {
    static const char text[] = "[SoundList]\n1=HUM\n[HUM]\nPriority=LOUDEST\n";
    static const TsIniFile ini = {sizeof ini, "SOUND.INI", text, sizeof text - 1};
    static TsSoundConfig config;
    const TsIniFile *files = &ini;
    int messages = 0;
    TsSound *manager;
    config.struct_size = sizeof config;
    config.user = &messages;
    config.log = count_messages;

    if (ts_sound_create(&config, &manager) != TS_OK) return 1;
    if (ts_sound_load_ini(manager, &files, 1) != TS_OK || messages == 0) return 2;
    if (ts_sound_find(manager, "hum") != 0) return 3;
    if (ts_sound_set_group_level(manager, TS_GROUP_MUSIC, 0.5f) != TS_OK) return 4;
    ts_sound_destroy(manager);
    return 0;
}
