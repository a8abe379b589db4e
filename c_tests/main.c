/* Runs every test on each output that it asks for. Arguments pick topics or tests by a part of their name. */
#include "rig.h"

#include <stdio.h>

#define TOPICS(X)                                                                                                      \
    X(instruments) X(abi) X(defaults) X(definitions) X(callbacks) X(manual) X(sequencing) X(admission) X(control) X(levels) X(buffers) X(places) X(events) X(sources) X(streams) X(speech) X(music) X(sink) X(fades) X(worker) X(teams) X(failing_host) X(threads)

#define DECLARE(topic) extern const Test topic##_tests[];
#define LIST(topic) {#topic, topic##_tests},

TOPICS(DECLARE)

static const struct {
    const char *name;
    const Test *tests;
} topics[] = {TOPICS(LIST)};

static int is_picked(const char *name, char **patterns) {
    for (char **pattern = patterns; *pattern; pattern++)
        if (strstr(name, *pattern)) return 1;
    return !*patterns;
}

static int passes(const char *name, const Test *test, Output output) {
    static Rig rig;
    int failures_before = check_failures;
    printf("%s\n", name); /* first, in case the test never returns */
    fflush(stdout);
    check_case("");
    rig_init(&rig, output);
    test->run(&rig);
    rig_close(&rig);
    return check_failures == failures_before;
}

int TS_CALL main(int argc, char **argv) {
    int passed = 0, failed = 0;
    (void)argc;
    for (size_t i = 0; i < COUNT(topics); i++)
        for (const Test *test = topics[i].tests; test->name; test++)
            for (Output output = HOST_BUFFERS; output <= MIXER; output++) {
                char name[200];
                snprintf(name, sizeof name, "%s/%s (%s)", topics[i].name, test->name, output == MIXER ? "mixer" : "host buffers");
                if ((test->outputs & output) && is_picked(name, argv + 1)) ++*(passes(name, test, output) ? &passed : &failed);
            }
    printf("%d passed, %d failed\n", passed, failed);
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
