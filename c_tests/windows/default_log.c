/* A Windows game has no console, so a manager with no log callback must write to the debugger's output. */
#include "support.h"

static int mentions;

/* OutputDebugString raises this exception, which is how a debugger gets the text. */
static LONG WINAPI listen_to_debug_output(EXCEPTION_POINTERS *exception) {
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    if (record->ExceptionCode == DBG_PRINTEXCEPTION_C)
        mentions += strstr((const char *)record->ExceptionInformation[1], "MISSPELT") != NULL;
    return EXCEPTION_CONTINUE_SEARCH;
}

int main(void) {
    TsSound *sound;
    REQUIRE(AddVectoredExceptionHandler(1, listen_to_debug_output));
    REQUIRE(ts_sound_create(NULL, &sound) == TS_OK);
    REQUIRE(ts_sound_find(sound, "MISSPELT") == TS_SOUND_NONE);
    REQUIRE(mentions > 0);
    ts_sound_destroy(sound);
    return 0;
}
