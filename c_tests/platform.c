#define _GNU_SOURCE
#include "platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
typedef HANDLE NativeThread;
typedef CRITICAL_SECTION NativeMutex;
#else
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>
typedef pthread_t NativeThread;
typedef pthread_mutex_t NativeMutex;
#endif

struct Thread {
    NativeThread native;
    void (*run)(void *argument);
    void *argument;
};

struct Mutex {
    NativeMutex native;
};

/* clang-format off */
#ifdef _WIN32

static DWORD WINAPI thread_main(void *thread) { ((Thread *)thread)->run(((Thread *)thread)->argument); return 0; }
static int spawn(Thread *thread) { return (thread->native = CreateThread(NULL, 0, thread_main, thread, 0, NULL)) != NULL; }
void thread_join(Thread *thread) { WaitForSingleObject(thread->native, INFINITE); CloseHandle(thread->native); free(thread); }
void sleep_ms(unsigned ms) { Sleep(ms); }

Mutex *mutex_new(void) { Mutex *mutex = malloc(sizeof *mutex); InitializeCriticalSection(&mutex->native); return mutex; }
void mutex_lock(Mutex *mutex) { EnterCriticalSection(&mutex->native); }
void mutex_unlock(Mutex *mutex) { LeaveCriticalSection(&mutex->native); }
void mutex_free(Mutex *mutex) { DeleteCriticalSection(&mutex->native); free(mutex); }

int folder_make_temporary(char *path, size_t capacity) {
    char parent[MAX_PATH];
    if (capacity < MAX_PATH || !GetTempPathA(MAX_PATH, parent) || !GetTempFileNameA(parent, "ts", 0, path)) return 0;
    return DeleteFileA(path) && CreateDirectoryA(path, NULL);
}
void folder_remove(const char *path) { RemoveDirectoryA(path); }

void *library_open(const char *path) { return LoadLibraryA(path); }
Function library_function(void *library, const char *name) { return (Function)GetProcAddress(library, name); }
void library_close(void *library) { FreeLibrary(library); }
int library_is_loaded(const char *path) { return GetModuleHandleA(path) != NULL; }

#else

static void *thread_main(void *thread) { ((Thread *)thread)->run(((Thread *)thread)->argument); return NULL; }
static int spawn(Thread *thread) { return pthread_create(&thread->native, NULL, thread_main, thread) == 0; }
void thread_join(Thread *thread) { pthread_join(thread->native, NULL); free(thread); }
void sleep_ms(unsigned ms) { usleep(ms * 1000); }

Mutex *mutex_new(void) { Mutex *mutex = malloc(sizeof *mutex); pthread_mutex_init(&mutex->native, NULL); return mutex; }
void mutex_lock(Mutex *mutex) { pthread_mutex_lock(&mutex->native); }
void mutex_unlock(Mutex *mutex) { pthread_mutex_unlock(&mutex->native); }
void mutex_free(Mutex *mutex) { pthread_mutex_destroy(&mutex->native); free(mutex); }

int folder_make_temporary(char *path, size_t capacity) {
    snprintf(path, capacity, "%s/ts sound XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(path) != NULL;
}
void folder_remove(const char *path) { rmdir(path); }

void *library_open(const char *path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL); }
Function library_function(void *library, const char *name) {
    void *address = dlsym(library, name);
    Function function;
    memcpy(&function, &address, sizeof function); /* ISO C has no cast between the two */
    return function;
}
void library_close(void *library) { dlclose(library); }
int library_is_loaded(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (library) dlclose(library);
    return library != NULL;
}

#endif
/* clang-format on */

Thread *thread_start(void (*run)(void *argument), void *argument) {
    Thread *thread = malloc(sizeof *thread);
    thread->run = run;
    thread->argument = argument;
    if (!spawn(thread)) abort();
    return thread;
}
