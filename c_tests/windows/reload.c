/* Loads, uses and unloads the DLL a hundred times, and checks that the process is left as it was. */
#include "support.h"

typedef struct Usage {
    size_t heap_bytes, handles, tls_indices;
} Usage;

static size_t heap_bytes(void) {
    HANDLE heaps[64];
    DWORD count = GetProcessHeaps(ARRAYSIZE(heaps), heaps);
    REQUIRE(count <= ARRAYSIZE(heaps));
    size_t bytes = 0;
    for (DWORD i = 0; i < count; i++) {
        PROCESS_HEAP_ENTRY entry = {0};
        while (HeapWalk(heaps[i], &entry)) bytes += entry.wFlags & PROCESS_HEAP_ENTRY_BUSY ? entry.cbData : 0;
    }
    return bytes;
}

/* Wine's GetProcessHandleCount always answers 0. */
static size_t handles(void) {
    size_t open = 0;
    DWORD flags;
    for (uintptr_t handle = 4; handle < 4096; handle += 4) open += GetHandleInformation((HANDLE)handle, &flags) != 0;
    return open;
}

static size_t tls_indices(void) {
    enum { TOTAL = 1088 };
    DWORD taken[TOTAL];
    size_t available = 0;
    while (available < TOTAL && (taken[available] = TlsAlloc()) != TLS_OUT_OF_INDEXES) available++;
    for (size_t i = 0; i < available; i++) TlsFree(taken[i]);
    return TOTAL - available;
}

static Usage usage(void) {
    Usage now;
    now.tls_indices = tls_indices(); /* first: the first count makes Windows allocate its larger table */
    now.handles = handles();
    now.heap_bytes = heap_bytes();
    return now;
}

static HMODULE library;
static TsSound *manager;
static HANDLE worker_may_start, worker_is_done;

#define CALL(function) ((__typeof__(&function))(void (*)(void))GetProcAddress(library, #function))

/* Like a game's timer and audio threads, it calls the library and outlives it. */
static DWORD WINAPI worker(void *unused) {
    (void)unused;
    while (WaitForSingleObject(worker_may_start, INFINITE) == WAIT_OBJECT_0) {
        float stereo[2 * 480];
        REQUIRE(CALL(ts_sound_refill)(manager) == TS_OK);
        REQUIRE(CALL(ts_sound_render)(manager, stereo, 480) == TS_OK);
        REQUIRE(stereo[2 * 479] > 0.2f);
        REQUIRE(CALL(ts_sound_refill)(NULL) == TS_ERR_ARGUMENT);
        REQUIRE(*CALL(ts_sound_last_error)());
        SetEvent(worker_is_done);
    }
    return 0;
}

static void load_use_and_unload(void) {
    static const char text[] = "[SoundList]\n1=HUM\n";
    TsIniFile ini = {sizeof ini, "SOUND.INI", text, sizeof text - 1};
    const TsIniFile *files[] = {&ini};

    REQUIRE((library = LoadLibraryA("ts_sound.dll")));
    REQUIRE(CALL(ts_sound_create)(NULL, &manager) == TS_OK);
    REQUIRE(CALL(ts_sound_load_ini)(manager, files, 1) == TS_OK);
    REQUIRE(CALL(ts_sound_add_directory)(manager, ".") == TS_OK);
    REQUIRE(CALL(ts_sound_add_sample)(manager, "HUM", steady_wav(GAME_RATE, 8000), sizeof(Wav)) == TS_OK);
    REQUIRE(CALL(ts_sound_add_sample)(manager, "JUNK", text, sizeof text) == TS_ERR_FORMAT);
    REQUIRE(CALL(ts_sound_play)(manager, 0, 1, 0));
    REQUIRE(CALL(ts_sound_tick)(manager, 0) == TS_OK);
    REQUIRE(SignalObjectAndWait(worker_may_start, worker_is_done, INFINITE, FALSE) == WAIT_OBJECT_0);
    CALL(ts_sound_destroy)(manager);
    REQUIRE(FreeLibrary(library));
    REQUIRE(!GetModuleHandleA("ts_sound.dll"));
}

static void a_leak_would_be_seen(void) {
    Usage before = usage();
    REQUIRE(malloc(8) && HeapAlloc(GetProcessHeap(), 0, 8) && CreateEventA(NULL, FALSE, FALSE, NULL));
    TlsAlloc();
    Usage after = usage();
    REQUIRE(after.heap_bytes >= before.heap_bytes + 16);
    REQUIRE(after.handles == before.handles + 1 && after.tls_indices == before.tls_indices + 1);
}

int main(void) {
    worker_may_start = CreateEventA(NULL, FALSE, FALSE, NULL);
    worker_is_done = CreateEventA(NULL, FALSE, FALSE, NULL);
    REQUIRE(CreateThread(NULL, 0, worker, NULL, 0, NULL));
    /* Any game has these loaded, and Wine's own copies lose memory each time that they are unloaded. */
    REQUIRE(LoadLibraryA("advapi32.dll") && LoadLibraryA("oleaut32.dll"));
    /* The system's own libraries keep what they set up the first time. */
    usage();
    load_use_and_unload();

    Usage before = usage();
    for (int i = 0; i < 100; i++) load_use_and_unload();
    Usage after = usage();
    printf("100 loads left %d heap bytes, %d handles and %d TLS indices\n", (int)(after.heap_bytes - before.heap_bytes),
           (int)(after.handles - before.handles), (int)(after.tls_indices - before.tls_indices));
    REQUIRE(after.heap_bytes < before.heap_bytes + 100); /* not one byte for each load */
    REQUIRE(after.handles == before.handles && after.tls_indices == before.tls_indices);
    a_leak_would_be_seen();
    return 0;
}
