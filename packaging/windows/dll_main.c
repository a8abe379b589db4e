/* Linked into ts_sound.dll, so that unloading it leaves nothing behind.
 *
 * Under MinGW, Rust's standard library never frees the TLS index of a thread-local variable, nor its values on threads
 * that outlive the DLL. The 32-bit unwinder never closes its semaphore. The linker's --wrap sends those requests here,
 * where they are recorded and later freed. Cargo links this file into our programs too, where it changes nothing.
 */
#include <windows.h>

enum { MOST = 64 };
static HANDLE heap, semaphores[MOST];
static DWORD indices[MOST];
static LONG semaphore_count, index_count;

HANDLE WINAPI __real_GetProcessHeap(void);
HANDLE WINAPI __wrap_GetProcessHeap(void) {
    return heap ? heap : __real_GetProcessHeap(); /* a program has no DllMain to make the heap */
}

DWORD WINAPI __real_TlsAlloc(void);
DWORD WINAPI __wrap_TlsAlloc(void) {
    DWORD index = __real_TlsAlloc();
    LONG slot = InterlockedIncrement(&index_count) - 1;
    if (slot < MOST) indices[slot] = index;
    return index;
}

#ifndef _WIN64
static HANDLE WINAPI create_semaphore(SECURITY_ATTRIBUTES *security, LONG count, LONG most, const WCHAR *name) {
    HANDLE semaphore = CreateSemaphoreExW(security, count, most, name, 0, SEMAPHORE_ALL_ACCESS);
    LONG slot = InterlockedIncrement(&semaphore_count) - 1;
    if (slot < MOST) semaphores[slot] = semaphore;
    return semaphore;
}
/* The unwinder calls through the import table, so it is the table's entry that is wrapped. */
__typeof__(&create_semaphore) const semaphore_import __asm__("___wrap__imp__CreateSemaphoreW@16") = create_semaphore;
#endif

/* The DLL's own, or else MinGW's, which does nothing. It may use the heap whenever it is called. */
BOOL WINAPI __real_DllMain(HINSTANCE module, DWORD reason, void *process_is_ending);
BOOL WINAPI __wrap_DllMain(HINSTANCE module, DWORD reason, void *process_is_ending) {
    if (reason == DLL_PROCESS_ATTACH) heap = HeapCreate(0, 0, 0);
    if (!heap) return FALSE;
    BOOL succeeded = __real_DllMain(module, reason, process_is_ending);
    /* As a process ends, another DLL may still call ts_sound_destroy after this. */
    if (reason == DLL_PROCESS_DETACH && !process_is_ending) {
        for (LONG slot = 0; slot < min(index_count, MOST); slot++) TlsFree(indices[slot]);
        for (LONG slot = 0; slot < min(semaphore_count, MOST); slot++) CloseHandle(semaphores[slot]);
        HeapDestroy(heap);
        heap = NULL; /* after a refusal to load, both MinGW and Windows ask for this clean-up */
    }
    return succeeded;
}
