/* Opens the sound device with one manager after another, and then with two at once. */
#include "support.h"

#include <tlhelp32.h>

static int time_critical_threads(void) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    int count = 0;
    for (BOOL found = Thread32First(snapshot, &entry); found; found = Thread32Next(snapshot, &entry)) {
        if (entry.th32OwnerProcessID != GetCurrentProcessId()) continue;
        HANDLE thread = OpenThread(THREAD_QUERY_INFORMATION, FALSE, entry.th32ThreadID);
        count += GetThreadPriority(thread) == THREAD_PRIORITY_TIME_CRITICAL;
        CloseHandle(thread);
    }
    CloseHandle(snapshot);
    return count;
}

static TsSound *open_and_play(void) {
    TsSound *sound;
    static const char text[] = "[SoundList]\n1=HUM\n";
    const TsIniFile ini = {sizeof ini, "SOUND.INI", text, sizeof text - 1}, *files[] = {&ini};
    REQUIRE(ts_sound_create_with_device(NULL, &sound) == TS_OK);
    REQUIRE(ts_sound_device_name(sound, NULL, 0) > 0);
    REQUIRE(ts_sound_load_ini(sound, files, 1) == TS_OK);
    REQUIRE(ts_sound_add_sample(sound, "HUM", steady_wav(GAME_RATE, 8000), sizeof(Wav)) == TS_OK);
    TsPlay hum = ts_sound_play(sound, ts_sound_find(sound, "HUM"), 1, 0);
    REQUIRE(hum);
    /* The clock stands still, so only the device can bring the sound to its end. */
    while (ts_sound_state(sound, hum) != TS_STATE_GONE) {
        Sleep(10);
        ts_sound_tick(sound, 0);
    }
    return sound;
}

/* This thread never initialises COM, so the call succeeds only while the process has a multithreaded apartment. */
static int com_is_running(void) {
    APTTYPE type;
    APTTYPEQUALIFIER qualifier;
    return CoGetApartmentType(&type, &qualifier) == S_OK;
}

int main(void) {
    REQUIRE(!com_is_running());
    for (int i = 0; i < 3; i++) {
        ts_sound_destroy(open_and_play());
        /* Wine never unloads the enumerator, so there only the second check can fail. */
        REQUIRE(GetModuleHandleA("mmdevapi.dll"));
        REQUIRE(com_is_running());
    }
    /* Wine starts a time-critical thread of its own for each stream. */
    const int per_manager = 1 + (GetProcAddress(GetModuleHandleA("ntdll.dll"), "wine_get_version") != NULL);
    const int before = time_critical_threads();
    TsSound *first = open_and_play(), *second = open_and_play();
    printf("%d time-critical threads before, and %d now\n", before, time_critical_threads());
    REQUIRE(time_critical_threads() == before + 2 * per_manager);
    ts_sound_destroy(first);
    ts_sound_destroy(second);
    return 0;
}
