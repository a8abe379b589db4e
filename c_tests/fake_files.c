#include "fake_files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *const file_call_names[FILE_CALLS] = {"open", "read", "seek", "close"};

typedef struct OpenFile {
    Image image;
    uint64_t at;
} OpenFile;

static FakeConduct begin(FakeFiles *files, FileCall call) {
    if (files->enter) files->enter(files->user);
    return fake_conduct(&files->fault, call, ++files->calls[call]);
}

static int is_named(const NamedImage *file, const char *name) {
    size_t i = 0;
    while (name[i] && toupper((unsigned char)name[i]) == file->name[i]) i++;
    return !name[i] && !file->name[i];
}

static int32_t TS_CALL open_file(void *user, const char *name, void **handle, uint64_t *size) {
    FakeFiles *files = user;
    FakeConduct conduct = begin(files, FILE_CALL_OPEN);
    if (conduct == FAKE_FAILS) return FAKE_FAILURE;
    for (size_t i = 0; i < files->count && conduct != FAKE_LOSES; i++) {
        if (!is_named(&files->files[i], name)) continue;
        OpenFile *file = malloc(sizeof *file);
        *file = (OpenFile){files->files[i].image, 0};
        const uint64_t nonsense[] = {0, 7, file->image.size * 2, UINT64_MAX};
        *size = conduct == FAKE_LIES ? nonsense[files->calls[FILE_CALL_OPEN] % 4] : file->image.size;
        *handle = file;
        files->open_files++;
        return 0;
    }
    return TS_EMPTY;
}

static int32_t TS_CALL read_file(void *user, void *handle, void *buffer, uint32_t bytes, uint32_t *bytes_read) {
    FakeFiles *files = user;
    OpenFile *file = handle;
    FakeConduct conduct = begin(files, FILE_CALL_READ);
    if (conduct == FAKE_FAILS) return FAKE_FAILURE;
    uint64_t left = conduct == FAKE_LOSES || file->at > file->image.size ? 0 : file->image.size - file->at;
    uint32_t count = left < bytes ? (uint32_t)left : bytes;
    if (files->longest_read && count > files->longest_read) count = files->longest_read;
    if (count) memcpy(buffer, file->image.data + file->at, count);
    file->at += count;
    files->bytes_read += count;
    *bytes_read = conduct == FAKE_LIES ? bytes + 1 : count;
    return 0;
}

static int32_t TS_CALL seek_file(void *user, void *handle, uint64_t offset) {
    FakeConduct conduct = begin(user, FILE_CALL_SEEK);
    if (conduct == FAKE_HONEST) ((OpenFile *)handle)->at = offset;
    return conduct == FAKE_HONEST || conduct == FAKE_LIES ? 0 : FAKE_FAILURE;
}

static void TS_CALL close_file(void *user, void *handle) {
    begin(user, FILE_CALL_CLOSE);
    ((FakeFiles *)user)->open_files--;
    free(handle);
}

void fake_files_init(FakeFiles *files) {
    *files = (FakeFiles){.api = {sizeof(TsFileApi), files, open_file, read_file, seek_file, close_file}};
}

void fake_files_put(FakeFiles *files, const char *name, Image image) {
    files->files[files->count++] = (NamedImage){name, image};
}

void fake_files_clear(FakeFiles *files) {
    while (files->count > 0) free(files->files[--files->count].image.data);
}
