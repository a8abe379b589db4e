/* The worker, on a thread of the host's and on the library's. */
#include "platform.h"
#include "rig.h"

static void catch_up(Rig *rig) {
    while (ts_sound_work(rig->sound, 0) == TS_OK) {}
}

static void open_with_file(Rig *rig) {
    rig_open(rig, "[Slow]");
    fake_files_put(&rig->files, "SLOW.WAV", sample_image("HALF"));
}

static void the_game_thread_reads_nothing_that_the_worker_has_scanned(Rig *rig) {
    open_with_file(rig);
    catch_up(rig);
    size_t bytes_read = rig->files.bytes_read;
    rig_play(rig, "Slow");
    rig_run(rig, 50);
    CHECK_EQ(rig->files.bytes_read, bytes_read);
    catch_up(rig);
    rig_run(rig, 600);
    CHECK_HEARD(rig, "HALF");
}

static TsResult answer;

static void tick_from_a_callback(void *argument) {
    Rig *rig = argument;
    answer = ts_sound_tick(rig->sound, rig->now);
}

static void the_workers_callbacks_may_not_call_the_manager(Rig *rig) {
    open_with_file(rig);
    rig->files.enter = tick_from_a_callback, rig->files.user = rig;
    answer = TS_OK;
    catch_up(rig);
    rig->files.enter = NULL;
    CHECK_RESULT(answer, TS_ERR_REENTRANT);
}

static Mutex *mutex;
static int has_called_back;

static void note_the_callback(void *unused) {
    (void)unused;
    mutex_lock(mutex);
    has_called_back = 1;
    mutex_unlock(mutex);
}

/* Closing the rig checks that no file is left open. */
static void the_librarys_thread_works_unasked_and_ends_with_the_manager(Rig *rig) {
    open_with_file(rig);
    mutex = mutex_new(), has_called_back = 0;
    rig->files.enter = note_the_callback;
    CHECK_OK(ts_sound_start_worker(rig->sound));
    CHECK_OK(ts_sound_start_worker(rig->sound));
    for (int ms = 0, is_seen = 0; !is_seen && CHECK(ms < 120000); ms++) {
        sleep_ms(1);
        mutex_lock(mutex);
        is_seen = has_called_back;
        mutex_unlock(mutex);
    }
    rig_close(rig);
    mutex_free(mutex);
}

static struct {
    int may_destroy; /* the game thread has made its last call */
    int buffers_to_release;
} shared;

static void destroy_when_allowed(void *argument) {
    Rig *rig = argument;
    mutex_lock(mutex);
    if (shared.may_destroy) ts_sound_destroy(rig->sound);
    mutex_unlock(mutex);
}

static void count_buffers(void *argument) {
    Rig *rig = argument;
    mutex_lock(mutex);
    shared.buffers_to_release = fake_buffer_count(&rig->device);
    mutex_unlock(mutex);
}

/* The worker refills the loop's buffer by itself, and that callback destroys the manager. */
static void a_callback_on_the_librarys_thread_may_destroy_its_manager(Rig *rig) {
    rig_open(rig, "[T1]\nControl=LOOP");
    rig_play(rig, "T1");
    mutex = mutex_new(), shared.may_destroy = 0, shared.buffers_to_release = 1;
    rig->device.enter = destroy_when_allowed, rig->device.leave = count_buffers, rig->device.user = rig;
    CHECK_OK(ts_sound_start_worker(rig->sound));
    for (int ms = 0, buffers = 1; buffers > 0 && CHECK(ms < 120000); ms++) {
        sleep_ms(1);
        mutex_lock(mutex);
        shared.may_destroy = 1;
        buffers = shared.buffers_to_release;
        mutex_unlock(mutex);
    }
    rig->sound = NULL;
    mutex_free(mutex);
}

const Test worker_tests[] = {
    ON_BOTH(the_game_thread_reads_nothing_that_the_worker_has_scanned),
    ON_BOTH(the_workers_callbacks_may_not_call_the_manager),
    ON_BOTH(the_librarys_thread_works_unasked_and_ends_with_the_manager),
    ON_BUFFERS(a_callback_on_the_librarys_thread_may_destroy_its_manager),
    END_OF_TESTS,
};
