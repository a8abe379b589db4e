/* A complete host with its own sound buffers. It plays one of a game's sounds, and writes it out as 48 kHz stereo:
 *     cc host.c $(pkg-config --cflags --libs ts_sound) -lm -o host && ./host GAME_FOLDER GUN18 | aplay -f dat */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <ts_sound.h>

typedef struct Buffer { char *data; uint32_t bytes, cursor, status; double gain; } Buffer;
static Buffer buffers[128];
#define B ((void)user, (Buffer *)buffer) /* the buffer that a callback is about */

static int32_t TS_CALL create(void *user, const TsBufferFormat *format, void **buffer) {
    Buffer *slot = user;
    while (slot->data) if (++slot == buffers + 128) return -1;
    *slot = (Buffer){calloc(format->bytes, 1), format->bytes, 0, 0, 1};
    *buffer = slot;
    return slot->data ? 0 : -1;
}
static int32_t TS_CALL lock(void *user, void *buffer, uint32_t offset, uint32_t bytes,
                            void **first, uint32_t *first_bytes, void **second, uint32_t *second_bytes) {
    *first = B->data + offset, *first_bytes = bytes < B->bytes - offset ? bytes : B->bytes - offset;
    *second = B->data, *second_bytes = bytes - *first_bytes; /* the part that wraps around */
    return 0;
}
static int32_t TS_CALL unlock(void *user, void *buffer, void *a, uint32_t a_bytes, void *b, uint32_t b_bytes) {
    return (void)B, (void)a, (void)a_bytes, (void)b, (void)b_bytes, 0; /* the library wrote in place */
}
static void TS_CALL release(void *user, void *buffer) { free(B->data); *B = (Buffer){0}; }
static int32_t TS_CALL play(void *user, void *buffer, uint32_t looping) {
    B->status = TS_BUFFER_STATUS_PLAYING | (looping ? TS_BUFFER_STATUS_LOOPING : 0);
    return 0;
}
static int32_t TS_CALL stop(void *user, void *buffer) { B->status = 0; return 0; }
static int32_t TS_CALL tell(void *user, void *buffer, uint32_t *at, uint32_t *to) { *at = *to = B->cursor; return 0; }
static int32_t TS_CALL seek(void *user, void *buffer, uint32_t cursor) { B->cursor = cursor; return 0; }
static int32_t TS_CALL status(void *user, void *buffer, uint32_t *bits) { *bits = B->status; return 0; }
static int32_t TS_CALL volume(void *user, void *buffer, int32_t db100) { B->gain = pow(10, db100 / 2000.0); return 0; }

/* The sound card: adds up the next value of every buffer that is playing. */
static int16_t next_value(void) {
    double sum = 0;
    for (Buffer *b = buffers; b < buffers + 128; b++) {
        if (!b->status) continue;
        sum += *(int16_t *)(b->data + b->cursor) * b->gain;
        b->cursor = (b->cursor + 2) % b->bytes;
        if (b->cursor == 0 && !(b->status & TS_BUFFER_STATUS_LOOPING)) b->status = 0;
    }
    return (int16_t)fmax(-32768, fmin(sum, 32767));
}

int main(int argc, char **argv) {
    TsBufferApi api = {sizeof api, buffers, create, release, lock, unlock, play, stop, tell, seek, status, volume,
                       NULL, NULL}; /* with no set_pan, the library pans the audio itself */
    TsSoundConfig config = {.struct_size = sizeof config, .buffers = &api};
    TsSound *sound;
    TsPlay shot = 0;
    if (argc != 3) return fputs("usage: host GAME_FOLDER SOUND\n", stderr), 1;
    if (ts_sound_create(&config, &sound) == TS_OK && ts_sound_mount_game(sound, argv[1]) == TS_OK)
        shot = ts_sound_play(sound, ts_sound_find(sound, argv[2]), 1.0f, 0.0f);
    if (!shot) fprintf(stderr, "%s\n", ts_sound_last_error());
    for (uint32_t now_ms = 0; ts_sound_state(sound, shot) != TS_STATE_GONE; now_ms += 10) { /* the game's loop */
        for (int i = 0; i < 2 * 480; i++) fwrite(&(int16_t){next_value()}, 2, 1, stdout);
        ts_sound_tick(sound, now_ms);
    }
    ts_sound_destroy(sound);
    return !shot;
}
