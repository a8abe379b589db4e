/* The simulated DirectSound and the recording: they must notice each fault, or the other tests prove nothing. */
#include "rig.h"

enum { BYTES = MS(100) * 4, LEAD = MS(10) * 4 };

typedef struct Lock {
    void *first, *second;
    uint32_t first_bytes, second_bytes;
} Lock;

static void *create(FakeDevice *device) {
    const TsBufferFormat format = {sizeof format, RATE, 2, 16, BYTES};
    void *buffer = NULL;
    CHECK_EQ(device->api.create(device, &format, &buffer), 0);
    return buffer;
}

static int32_t lock(FakeDevice *device, void *buffer, uint32_t offset, uint32_t bytes, Lock *l) {
    return device->api.lock(device, buffer, offset, bytes, &l->first, &l->first_bytes, &l->second, &l->second_bytes);
}

static void write_silence(FakeDevice *device, void *buffer, uint32_t offset, uint32_t bytes) {
    Lock l;
    if (!CHECK_EQ(lock(device, buffer, offset, bytes, &l), 0)) return;
    memset(l.first, 0, l.first_bytes);
    if (l.second) memset(l.second, 0, l.second_bytes);
    CHECK_EQ(l.first_bytes + l.second_bytes, bytes);
    device->api.unlock(device, buffer, l.first, l.first_bytes, l.second, l.second_bytes);
}

static const char *take_violation(FakeDevice *device) {
    const char *violation = device->violations ? device->first_violation : "none";
    device->violations = 0;
    return violation;
}

static void a_write_between_the_cursors_is_noticed(Rig *rig) {
    FakeDevice *device = &rig->device;
    void *buffer = create(device);
    write_silence(device, buffer, 0, BYTES);
    device->api.play(device, buffer, 1);
    rig_run_without_ticks(rig, 110); /* the cursors now stand at LEAD and 2 * LEAD */
    write_silence(device, buffer, 2 * LEAD, BYTES - LEAD);
    CHECK_TEXT(take_violation(device), "none");
    write_silence(device, buffer, 2 * LEAD, BYTES - LEAD + 4);
    CHECK_MENTIONS(take_violation(device), "cursors");
    write_silence(device, buffer, 2 * LEAD - 4, 4);
    CHECK_MENTIONS(take_violation(device), "cursors");
    device->api.release(device, buffer);
}

static void unmatched_locks_and_leaks_are_noticed(Rig *rig) {
    FakeDevice *device = &rig->device;
    void *buffer = create(device);
    Lock l;
    device->api.unlock(device, buffer, NULL, 0, NULL, 0);
    CHECK_MENTIONS(take_violation(device), "no lock");
    lock(device, buffer, 0, 4, &l);
    rig_run_without_ticks(rig, 10);
    CHECK_MENTIONS(take_violation(device), "outlived");
    fake_close(device);
    CHECK_MENTIONS(take_violation(device), "not released");
    device->api.stop(device, buffer);
    CHECK_MENTIONS(take_violation(device), "does not exist");
}

static void a_restored_buffer_holds_garbage(Rig *rig) {
    FakeDevice *device = &rig->device;
    void *buffer = create(device);
    write_silence(device, buffer, 0, BYTES);
    fake_lose_buffers(device);
    CHECK_EQ(device->api.play(device, buffer, 0), FAKE_BUFFER_LOST);
    CHECK_EQ(device->api.restore(device, buffer), 0);
    CHECK_EQ(device->api.play(device, buffer, 0), 0);
    rig_run_without_ticks(rig, 150);
    CHECK_MENTIONS(take_violation(device), "never written");

    uint32_t play_cursor, write_cursor, status;
    device->api.get_position(device, buffer, &play_cursor, &write_cursor);
    device->api.get_status(device, buffer, &status);
    CHECK_EQ(recording_ending(&rig->recording), BYTES / 4);
    CHECK(play_cursor == 0 && write_cursor == 0 && status == 0);
    device->api.release(device, buffer);
}

static void record(Rig *rig, const char *name, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        float *frame = recording_extend(&rig->recording, 1);
        frame[LEFT] = frame[RIGHT] = name ? sample_value(sample_named(name), i, LEFT) / 32768.0f : 0;
    }
}

static void a_transcript_shows_one_frame_added_or_lost(Rig *rig) {
    size_t a = sample_named("A")->frames;
    record(rig, "A", 0, a);
    record(rig, "A", 0, a);
    record(rig, NULL, 0, 1);
    record(rig, "A", 0, a - 1);
    record(rig, "A", 0, a);
    record(rig, "A", 1, a);
    CHECK_HEARD(rig, "A*2 _ A~ A ?");
}

const Test instruments_tests[] = {
    ON_BUFFERS(a_write_between_the_cursors_is_noticed),
    ON_BUFFERS(unmatched_locks_and_leaks_are_noticed),
    ON_BUFFERS(a_restored_buffer_holds_garbage),
    ON_BUFFERS(a_transcript_shows_one_frame_added_or_lost),
    END_OF_TESTS,
};
