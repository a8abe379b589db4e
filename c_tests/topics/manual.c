/* The two examples that modders know from the manual. */
#include "rig.h"

static void myloop_plays_its_attack_one_body_four_times_and_its_decay(Rig *rig) {
    int first_body = 0, plays = 12;
    rig_open(rig, "[MYLOOP]\nSounds=LOOPIN LOOPBODY1 LOOPBODY2 LOOPOUT\nControl=LOOP RANDOM ATTACK DECAY\nLoop=4");
    for (int i = 0; i < plays; i++) {
        recording_erase(&rig->recording);
        TsPlay play = rig_play(rig, "MYLOOP");
        rig_run(rig, 1900);
        CHECK_HEARD(rig, "LOOPIN LOOPBODY1*4 LOOPOUT|LOOPIN LOOPBODY2*4 LOOPOUT");
        CHECK_STATE(rig, play, TS_STATE_GONE);
        first_body += strstr(rig->recording.text, "LOOPBODY1") != NULL;
    }
    CHECK_BETWEEN(first_body, 1, plays - 1);
}

static void critical_takes_a_voice_and_low_is_refused(Rig *rig) {
    rig_open(rig, "[General]\nChannels=4\n[Defaults]\nPriority=50\nControl=LOOP\n"
                  "[T1]\n[T2]\n[T3]\n[T4]\n[T5]\nPriority=CRITICAL\n[T6]\nPriority=LOW");
    TsPlay oldest = rig_play(rig, "T1");
    rig_play(rig, "T2");
    rig_play(rig, "T3");
    rig_play(rig, "T4");
    CHECK_TONES(rig, "1234");

    rig_play(rig, "T5");
    CHECK_STATE(rig, oldest, TS_STATE_GONE);
    CHECK_RESULT(rig_request(rig, "T6", rig_params(1, TS_GROUP_EFFECTS), NULL), TS_REFUSED_PRIORITY);
    CHECK_TONES(rig, "2345");
    CHECK_EQ(rig_stats(rig).voices_in_use, 4);
}

const Test manual_tests[] = {
    ON_BOTH(myloop_plays_its_attack_one_body_four_times_and_its_decay),
    ON_BOTH(critical_takes_a_voice_and_low_is_refused),
    END_OF_TESTS,
};
