#include "commentary.h"

#include "stage.h"

#include <stdio.h>

static int is_news(const TsEvent *event) {
    static struct {
        int32_t sound, kind, reason;
    } told[64];
    static size_t count;
    for (size_t i = 0; i < count; i++)
        if (told[i].sound == event->sound && told[i].kind == event->kind && told[i].reason == event->reason) return 0;
    if (count == sizeof told / sizeof *told) return 0;
    told[count].sound = event->sound;
    told[count].kind = event->kind;
    told[count++].reason = event->reason;
    return 1;
}

void comment_on_events(void) {
    TsEvent event = {.struct_size = sizeof event};
    while (must(ts_sound_poll_event(sound, &event)) == TS_OK) {
        /* A contest is logged from both sides, and the loser's sentence names the winner. */
        int lost_a_contest = event.other_play && event.kind != TS_EVENT_STARTED && event.kind != TS_EVENT_RESUMED;
        int left_the_queue = event.kind == TS_EVENT_STARTED && event.wait_ms > 0;
        if ((lost_a_contest || left_the_queue) && is_news(&event)) say(event.text);
    }
}

void print_totals(void) {
    printf("\n%-12s %10s %10s %10s %10s %10s\n", "sound", "requested", "started", "refused", "displaced", "dropped");
    for (TsSoundId id = 0; id < ts_sound_count(sound); id++) {
        TsSoundCounters n = {.struct_size = sizeof n};
        char name[32];
        ts_sound_name(sound, id, name, sizeof name);
        must(ts_sound_counters(sound, id, &n));
        printf("%-12s %10u %10u %10u %10u %10u\n", name, n.requested, n.started, n.refused, n.displaced, n.dropped);
    }
}
