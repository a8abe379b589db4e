/* A host's own file layer, over files in memory, that can fail as the simulated DirectSound can. */
#ifndef FAKE_FILES_H
#define FAKE_FILES_H

#include "fake_dsound.h"
#include "wave.h"

typedef enum FileCall { FILE_CALL_OPEN, FILE_CALL_READ, FILE_CALL_SEEK, FILE_CALL_CLOSE, FILE_CALLS } FileCall;

extern const char *const file_call_names[FILE_CALLS];

typedef struct NamedImage {
    const char *name; /* in upper case */
    Image image;
} NamedImage;

typedef struct FakeFiles {
    TsFileApi api;
    FakeFault fault;           /* FAKE_LOSES: the files are gone, or end here */
    uint32_t longest_read;     /* 0 is no limit */
    void (*enter)(void *user); /* before each callback; may be null */
    void *user;

    long calls[FILE_CALLS];
    int open_files;
    size_t bytes_read, count;
    NamedImage files[8];
} FakeFiles;

void fake_files_init(FakeFiles *files);
/* Takes the image over. */
void fake_files_put(FakeFiles *files, const char *name, Image image);
void fake_files_clear(FakeFiles *files);

#endif
