/* A DLL with a DllMain of its own, and a program that checks that packaging/windows/dll_main.c passes its calls on. */
#include "support.h"

static int is_set(const char *variable) {
    return GetEnvironmentVariableA(variable, NULL, 0) > 0;
}

#ifdef THE_DLL
BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved) {
    (void)module, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) SetEnvironmentVariableA("ATTACHED", "1");
    if (reason == DLL_PROCESS_DETACH) SetEnvironmentVariableA("DETACHED", "1");
    return !is_set("REFUSE");
}
#else
int main(void) {
    HMODULE library = LoadLibraryA("own_dll_main.dll");
    REQUIRE(library && is_set("ATTACHED") && !is_set("DETACHED"));
    REQUIRE(FreeLibrary(library) && is_set("DETACHED"));
    SetEnvironmentVariableA("REFUSE", "1");
    REQUIRE(!LoadLibraryA("own_dll_main.dll") && GetLastError() == ERROR_DLL_INIT_FAILED);
    return 0;
}
#endif
