/* The event log and the counters, as they cross the boundary. */
#include "rig.h"

static TsEvent next(Rig *rig) {
    TsEvent event = {.struct_size = sizeof event};
    CHECK_OK(ts_sound_poll_event(rig->sound, &event));
    return event;
}

static uint32_t drain(Rig *rig) {
    TsEvent event = {.struct_size = sizeof event};
    uint32_t count = 0;
    while (ts_sound_poll_event(rig->sound, &event) == TS_OK) count++;
    return count;
}

static void a_contest_is_told_from_both_sides_with_its_figures(Rig *rig) {
    TsSoundCounters counters = {.struct_size = sizeof counters};
    TsPlay loser, winner;
    rig_open(rig, "[General]\nChannels=4\n[Hum]\nSounds=HALF\nLimit=9\n[Boom]\nSounds=A\nPriority=HIGH");
    CHECK_OK(rig_request(rig, "Hum", rig_params(.5f, TS_GROUP_EFFECTS), &loser));
    for (int i = 0; i < 3; i++) rig_play(rig, "Hum");
    rig_run(rig, 20);
    CHECK_EQ(drain(rig), 4);

    CHECK_OK(rig_request(rig, "Boom", rig_params(.25f, TS_GROUP_EFFECTS), &winner));
    TsEvent lost = next(rig), won = next(rig);
    CHECK(lost.kind == TS_EVENT_DISPLACED && lost.reason == TS_REASON_PRIORITY && lost.time_ms == rig->now);
    CHECK(lost.play == loser && lost.sound == 0 && lost.priority == 10 && lost.loudness == .5f);
    CHECK(lost.other_play == winner && lost.other_sound == 1 && lost.other_priority == 100 && lost.other_loudness == .25f);
    CHECK(lost.limit == 9 && lost.channels == 4 && lost.missed == 0);
    CHECK(won.kind == TS_EVENT_STARTED && won.play == winner && won.other_play == loser);
    CHECK_MENTIONS(lost.text, "Hum");
    CHECK_MENTIONS(lost.text, "Boom");

    CHECK_EQ(ts_sound_play(rig->sound, 0, 1, 0), 0);
    TsEvent refused = next(rig);
    CHECK(refused.kind == TS_EVENT_REFUSED && refused.reason == TS_REASON_PRIORITY);
    CHECK_MENTIONS(ts_sound_last_error(), "every voice");
    rig_run(rig, 60);
    TsEvent ended = next(rig);
    CHECK(ended.kind == TS_EVENT_ENDED && ended.reason == TS_REASON_FINISHED && ended.play == winner);
    CHECK_RESULT(ts_sound_poll_event(rig->sound, &ended), TS_EMPTY);

    CHECK_OK(ts_sound_counters(rig->sound, 0, &counters));
    CHECK(counters.requested == 5 && counters.started == 4 && counters.refused == 1 && counters.displaced == 1);
}

static void a_full_log_says_how_much_it_dropped(Rig *rig) {
    rig_open(rig, "[A]");
    for (int i = 0; i < 5000; i++) ts_sound_play(rig->sound, 0, 0, 0);
    uint32_t missed = next(rig).missed;
    CHECK(missed > 0);
    CHECK_EQ(missed + 1 + drain(rig), 5000);
}

const Test events_tests[] = {
    ON_BOTH(a_contest_is_told_from_both_sides_with_its_figures),
    ON_MIXER(a_full_log_says_how_much_it_dropped),
    END_OF_TESTS,
};
