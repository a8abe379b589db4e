/* Loads a DLL into a running 32-bit program:  inject GAME.EXE injector.dll */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#include <tlhelp32.h>

static DWORD find_process(const wchar_t *name) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W process = {.dwSize = sizeof process};
    BOOL found = Process32FirstW(snapshot, &process);
    while (found && _wcsicmp(process.szExeFile, name) != 0) found = Process32NextW(snapshot, &process);
    CloseHandle(snapshot);
    return found ? process.th32ProcessID : 0;
}

static int fail(const char *reason, const wchar_t *name) {
    fprintf(stderr, "inject: %s: %ls\n", reason, name);
    return 1;
}

int wmain(int argc, wchar_t **argv) {
    if (argc != 3) return fail("usage", L"inject PROGRAM.EXE LIBRARY.DLL");
    wchar_t path[MAX_PATH] = {0};
    if (!_wfullpath(path, argv[2], MAX_PATH) || GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES) {
        return fail("no such file", argv[2]);
    }
    DWORD id = find_process(argv[1]);
    if (!id) return fail("not running", argv[1]);

    HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, id);
    void *remote_path = process ? VirtualAllocEx(process, NULL, sizeof path, MEM_COMMIT, PAGE_READWRITE) : NULL;
    if (!remote_path || !WriteProcessMemory(process, remote_path, path, sizeof path, NULL)) {
        return fail("no access to", argv[1]);
    }
    /* kernel32 has the same address in every 32-bit process. */
    FARPROC load_library = GetProcAddress(GetModuleHandleW(L"kernel32"), "LoadLibraryW");
    HANDLE thread = CreateRemoteThread(process, NULL, 0, (LPTHREAD_START_ROUTINE)(void (*)(void))load_library,
                                       remote_path, 0, NULL);
    DWORD module = 0;
    if (thread && WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0) GetExitCodeThread(thread, &module);
    VirtualFreeEx(process, remote_path, 0, MEM_RELEASE);
    return module ? 0 : fail("could not load it; is ts_sound.dll beside the program?", argv[2]);
}
