/* Sounds that the host defines from a struct, and how long sounds are. */
#include "rig.h"

static TsSoundInfo describe(Rig *rig, TsSoundId sound) {
    TsSoundInfo info = {.struct_size = sizeof info};
    CHECK_OK(ts_sound_describe(rig->sound, sound, &info));
    return info;
}

static int are_equal(TsSoundInfo a, TsSoundInfo b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static void a_defined_sound_equals_one_from_an_ini(Rig *rig) {
    const char *const samples[] = {"a", "b", "c", "d"};
    const TsSoundInfo defaults = TS_SOUND_INFO_INIT;
    TsSoundId id;
    rig_open(rig, "[Plain]\n[Horn]\nSounds=a b c d\nPriority=HIGH\nLimit=7\nLoop=8\nRange=9\nAttack=1\nDecay=2\n"
                  "Delay=10 20\nFShift=-3 4\nVShift=-5 6\nVolume=75\nMinVolume=25\nControl=LOOP QUEUE\nType=GLOBAL");
    CHECK_OK(ts_sound_define(rig->sound, "Null", NULL, 0, NULL, &id));
    CHECK(id == 2 && are_equal(describe(rig, id), describe(rig, 0)));
    CHECK_OK(ts_sound_define(rig->sound, "Initialised", NULL, 0, &defaults, &id));
    CHECK(id == 3 && are_equal(describe(rig, id), describe(rig, 0)));

    const TsSoundInfo horn = describe(rig, 1);
    CHECK_OK(ts_sound_define(rig->sound, "NULL", samples, 4, &horn, &id));
    CHECK(id == 2 && are_equal(describe(rig, id), horn));
}

static void a_defined_sound_plays_as_its_control_says(Rig *rig) {
    TsSoundInfo info = TS_SOUND_INFO_INIT;
    info.control = TS_CONTROL_LOOP;
    info.loop_count = 3;
    info.attack_count = info.decay_count = 1;
    rig_open(rig, "[Loaded]\nSounds=IN A OUT");
    CHECK_OK(ts_sound_define(rig->sound, "Engine", (const char *[]){"IN", "A", "OUT"}, 3, &info, NULL));
    rig_play(rig, "engine");
    rig_run(rig, 400);
    CHECK_HEARD(rig, "IN A*3 OUT");
}

static void numbers_are_clamped_and_unknown_flags_are_an_error(Rig *rig) {
    TsSoundInfo info = TS_SOUND_INFO_INIT;
    TsSoundId id;
    info.priority = 256, info.limit = 1000, info.range = -1;
    rig_open(rig, "");
    CHECK_OK(ts_sound_define(rig->sound, "S", NULL, 0, &info, &id));
    CHECK(describe(rig, id).priority == 255 && describe(rig, id).limit == 128 && describe(rig, id).range == 0);
    info.control = 1u << 20;
    CHECK_RESULT(ts_sound_define(rig->sound, "T", NULL, 0, &info, &id), TS_ERR_ARGUMENT);
    CHECK(id == TS_SOUND_NONE && ts_sound_count(rig->sound) == 1);
}

static void a_length_counts_every_cycle(Rig *rig) {
    uint32_t ms;
    rig_open(rig, "[Thrice]\nSounds=T1 HALF T2\nControl=LOOP ATTACK DECAY\nLoop=3\n[T3]\nControl=LOOP\n[Missing]");
    CHECK_OK(ts_sound_length(rig->sound, 0, &ms));
    CHECK_NEAR(ms, 100 + 3 * 500 + 100, 1);
    CHECK(ts_sound_length(rig->sound, 1, &ms) == TS_OK && ms == TS_LENGTH_ENDLESS);
    CHECK(ts_sound_length(rig->sound, 2, &ms) == TS_REFUSED_NO_SAMPLE && ms == 0);
    CHECK_RESULT(ts_sound_length(rig->sound, 3, &ms), TS_ERR_ARGUMENT);
}

static void a_position_stands_still_while_its_group_is_paused(Rig *rig) {
    uint32_t ms;
    rig_open(rig, "[Defaults]\nControl=LOOP\n[T1]\n[T2]");
    TsPlay battle = rig_play(rig, "T1");
    rig_run(rig, 300);
    CHECK_OK(ts_sound_set_group_paused(rig->sound, TS_GROUP_EFFECTS, 1));
    CHECK_OK(rig_request(rig, "T2", rig_params(1, TS_GROUP_SYSTEM), NULL));
    CHECK_TONES(rig, "2");
    CHECK_OK(ts_sound_position(rig->sound, battle, &ms));
    CHECK_NEAR(ms, 300, rig_delay_ms(rig) + RAMP_MS);
    CHECK_OK(ts_sound_set_group_paused(rig->sound, TS_GROUP_EFFECTS, 0));
    CHECK_TONES(rig, "12");
    CHECK_OK(ts_sound_stop(rig->sound, battle, 0));
    CHECK(ts_sound_position(rig->sound, battle, &ms) == TS_STALE && ms == 0);
}

const Test definitions_tests[] = {
    ON_MIXER(a_defined_sound_equals_one_from_an_ini),
    ON_BOTH(a_defined_sound_plays_as_its_control_says),
    ON_MIXER(numbers_are_clamped_and_unknown_flags_are_an_error),
    ON_MIXER(a_length_counts_every_cycle),
    ON_BOTH(a_position_stands_still_while_its_group_is_paused),
    END_OF_TESTS,
};
