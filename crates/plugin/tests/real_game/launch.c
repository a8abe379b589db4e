/* Starts game.exe in a skirmish, with director.dll loaded before its first instruction, and ends as it does. */
#include <windows.h>

int main(void) {
    static const char library[] = "director.dll";
    char command[] = "game.exe -SPAWN";
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION game;
    DWORD status;
    if (!CreateProcessA(NULL, command, NULL, NULL, FALSE, CREATE_SUSPENDED, NULL, NULL, &startup, &game)) return 1;
    void *name = VirtualAllocEx(game.hProcess, NULL, sizeof library, MEM_COMMIT, PAGE_READWRITE);
    WriteProcessMemory(game.hProcess, name, library, sizeof library, NULL);
    void *load_library = GetProcAddress(GetModuleHandleA("kernel32.dll"), "LoadLibraryA");
    QueueUserAPC(load_library, game.hThread, (ULONG_PTR)name);
    ResumeThread(game.hThread);
    while (WaitForSingleObject(game.hProcess, 1000) == WAIT_TIMEOUT) {
        /* After a crash the game writes this file, and waits in a dialog. */
        if (GetFileAttributesA("except.txt") == INVALID_FILE_ATTRIBUTES) continue;
        Sleep(2000);
        TerminateProcess(game.hProcess, 2);
    }
    return GetExitCodeProcess(game.hProcess, &status) ? status : 1;
}
