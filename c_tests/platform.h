/* All that the harnesses need beyond C99, for POSIX and for Win32. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stddef.h>

typedef struct Thread Thread;
Thread *thread_start(void (*run)(void *argument), void *argument);
void thread_join(Thread *thread);
void sleep_ms(unsigned ms);

typedef struct Mutex Mutex;
Mutex *mutex_new(void);
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);
void mutex_free(Mutex *mutex);

/* Makes an empty folder of its own under the system's temporary one. Returns 0 on failure. */
int folder_make_temporary(char *path, size_t capacity);
void folder_remove(const char *path);

typedef void (*Function)(void);
void *library_open(const char *path);
Function library_function(void *library, const char *name);
void library_close(void *library);
int library_is_loaded(const char *path);

#endif
