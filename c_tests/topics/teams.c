/* The other meaning of Priority=: which team may recruit from which. */
#include "rig.h"

static TsIniFile ini(const char *name, const char *text) {
    return (TsIniFile){sizeof(TsIniFile), name, text, strlen(text)};
}

static int32_t priority_of(const TsTeams *teams, const char *type) {
    int32_t priority = 0;
    CHECK_OK(ts_teams_priority(teams, type, &priority));
    return priority;
}

static void a_map_is_laid_over_the_rules_and_the_ai(Rig *rig) {
    const TsIniFile rules = ini("RULES.INI", "[General]\nSuspendPriority=1");
    const TsIniFile ai = ini("AI.INI", "[TeamTypes]\n0=Guard\n1=Raid\n[Guard]\nPriority=4\n[Raid]\nPriority=30");
    const TsIniFile map = ini("MAP.INI", "[TeamTypes]\n0=Convoy\n[Raid]\nPriority=-300\n[Unlisted]\nPriority=1");
    const TsIniFile *const files[] = {&rules, &ai, &map};
    TsTeams *teams;
    char name[16];
    (void)rig;
    CHECK_OK(ts_teams_load(files, 3, &teams));
    CHECK_EQ(ts_teams_count(teams), 3);
    CHECK_EQ(ts_teams_type(teams, 2, name, sizeof name), 6);
    CHECK_TEXT(name, "Convoy");
    CHECK_EQ(priority_of(teams, "guard"), 4);
    CHECK_EQ(priority_of(teams, "Raid"), -300);
    CHECK_EQ(priority_of(teams, "Convoy"), 7);
    CHECK_RESULT(ts_teams_priority(teams, "Unlisted", &(int32_t){0}), TS_ERR_ARGUMENT);
    CHECK_EQ(ts_teams_suspend_priority(teams), 1);
    ts_teams_destroy(teams);

    CHECK_OK(ts_teams_load(files + 1, 2, &teams));
    CHECK_EQ(ts_teams_suspend_priority(teams), 20);
    ts_teams_destroy(teams);
}

static void both_comparisons_are_strict(Rig *rig) {
    (void)rig;
    CHECK(ts_team_can_recruit(8, 7) && !ts_team_can_recruit(7, 7) && !ts_team_can_recruit(6, 7));
    CHECK(ts_team_is_emptied(19, 20) && !ts_team_is_emptied(20, 20) && !ts_team_is_emptied(21, 20));
}

static void no_teams_is_an_error(Rig *rig) {
    (void)rig;
    CHECK_RESULT(ts_teams_load(NULL, 1, &(TsTeams *){NULL}), TS_ERR_ARGUMENT);
    CHECK_RESULT(ts_teams_priority(NULL, "Guard", &(int32_t){0}), TS_ERR_ARGUMENT);
    CHECK(ts_teams_count(NULL) == 0 && ts_teams_suspend_priority(NULL) == 0 && ts_teams_type(NULL, 0, NULL, 0) == 0);
    ts_teams_destroy(NULL);
}

const Test teams_tests[] = {
    ON_MIXER(a_map_is_laid_over_the_rules_and_the_ai),
    ON_MIXER(both_comparisons_are_strict),
    ON_MIXER(no_teams_is_an_error),
    END_OF_TESTS,
};
