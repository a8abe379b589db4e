/* Loads the library as an injector does, plays through it, and unloads it, again and again. */
#include "check.h"
#include "fake_dsound.h"
#include "platform.h"
#include "recording.h"

#include <stdio.h>
#include <stdlib.h>

/* The header gives each function's type, and nothing here is linked to the library. */
#define CALL(function) ((__typeof__(function) *)library_function(library, #function))

static void play_through(void *library) {
    static const char text[] = "[SoundList]\n0=A\n[A]\nControl=LOOP\nLoop=2";
    static FakeDevice device;
    const TsSoundConfig config = {.struct_size = sizeof config, .sample_rate = RATE, .buffers = &device.api};
    const TsIniFile file = {sizeof file, "SOUND.INI", text, sizeof text - 1}, *files = &file;
    Image sample = sample_image("A");
    Recording recording = {0};
    TsSound *sound;

    fake_open(&device, RATE);
    CHECK_EQ(CALL(ts_sound_create)(&config, &sound), TS_OK);
    CHECK_EQ(CALL(ts_sound_load_ini)(sound, &files, 1), TS_OK);
    CHECK_EQ(CALL(ts_sound_add_sample)(sound, "A", sample.data, sample.size), TS_OK);
    CHECK(CALL(ts_sound_play)(sound, 0, 1, 0));
    fake_play(&device, recording_extend(&recording, MS(100)), MS(100));
    CHECK_TEXT(recording_transcript(&recording), "A*2");

    /* An error leaves a sentence with this thread, which must not keep the library loaded. */
    CHECK_EQ(CALL(ts_sound_set_group_level)(sound, 99, 1), TS_ERR_ARGUMENT);
    CHECK_MENTIONS(CALL(ts_sound_last_error)(), "99");

    CALL(ts_sound_destroy)(sound);
    fake_close(&device);
    CHECK_EQ(device.violations, 0);
    free(sample.data);
    free(recording.stereo);
}

static void load_play_and_unload(void *path) {
    void *library = library_open(path);
    if (!CHECK(library)) return;
    CHECK(library_is_loaded(path));
    play_through(library);
    library_close(library);
    CHECK(!library_is_loaded(path));
}

int TS_CALL main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: unload LIBRARY TIMES\n");
        return EXIT_FAILURE;
    }
    /* The thread outlives the library: a thread-local destructor would run from memory that is gone. */
    for (int i = 0; i < atoi(argv[2]); i++) thread_join(thread_start(load_play_and_unload, argv[1]));
    printf("%d checks failed\n", check_failures);
    return check_failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
