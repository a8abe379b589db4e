/* Linked ahead of cpal, so that the DLL and the command load on Windows 7. cpal imports four functions from libraries
 * that came with Windows 8, and one missing import stops a program from loading. These stand in for those entries of
 * the import table, and look for the function when it is called. */
#include <windows.h>

/* The library stays loaded, since what it returns may outlive the call. */
static FARPROC find(const char *library, const char *function) {
    HMODULE module = GetModuleHandleA(library);
    if (!module) module = LoadLibraryA(library);
    return module ? GetProcAddress(module, function) : NULL;
}

/* Rust calls a function by its name or through its entry, so both are defined. */
#define STAND_IN(library, name, if_missing, parameters, ...)                                                           \
    LONG WINAPI name##_if_there parameters __asm__(#name);                                                             \
    LONG WINAPI name##_if_there parameters {                                                                           \
        LONG(WINAPI * real) parameters = (LONG(WINAPI *) parameters)(void (*)(void))find(library, #name);              \
        return real ? real(__VA_ARGS__) : if_missing;                                                                  \
    }                                                                                                                  \
    __typeof__(&name##_if_there) const name##_import __asm__("__imp_" #name) = name##_if_there;

STAND_IN("ole32.dll", CoTaskMemFree, 0, (void *memory), memory)
STAND_IN("ole32.dll", CoCreateFreeThreadedMarshaler, E_NOTIMPL, (void *outer, void *result), outer, result)
STAND_IN("combase.dll", RoOriginateErrorW, FALSE, (LONG error, UINT length, void *text), error, length, text)
STAND_IN("mmdevapi.dll", ActivateAudioInterfaceAsync, E_NOTIMPL,
         (void *path, void *id, void *options, void *handler, void *result), path, id, options, handler, result)
