#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int check_failures;
static char current_case[200];
static int shown_in_case;

void check_case(const char *name) {
    snprintf(current_case, sizeof current_case, "%s", name);
    for (char *c = current_case; (c = strchr(c, '\n'));) *c = ' ';
    shown_in_case = 0;
}

static int fail(const char *file, int line, const char *source, const char *actual, const char *expected) {
    check_failures++;
    if (shown_in_case++ < 8)
        printf("  %s:%d: %s is <%s>, expected <%s>%s%s\n", file, line, source, actual, expected,
               *current_case ? ", in: " : "", current_case);
    return 0;
}

int check(const char *file, int line, const char *source, int holds) {
    return holds || fail(file, line, source, "false", "true");
}

int check_between(const char *file, int line, const char *source, double actual, double low, double high) {
    char found[32], range[64];
    if (low <= actual && actual <= high) return 1;
    snprintf(found, sizeof found, "%.10g", actual);
    snprintf(range, sizeof range, low == high ? "%.10g" : "%.10g to %.10g", low, high);
    return fail(file, line, source, found, range);
}

int check_text(const char *file, int line, const char *source, const char *actual, const char *expected) {
    if (!actual) return fail(file, line, source, "null", expected);
    for (const char *choice = expected;; choice++) {
        size_t length = strcspn(choice, "|");
        if (strlen(actual) == length && memcmp(actual, choice, length) == 0) return 1;
        choice += length;
        if (!*choice) return fail(file, line, source, actual, expected);
    }
}

int check_mentions(const char *file, int line, const char *source, const char *text, const char *part) {
    return strstr(text, part) || fail(file, line, source, text, part);
}

long check_stride(void) {
    const char *text = getenv("TS_SOUND_TEST_STRIDE");
    return text && atol(text) > 0 ? atol(text) : 1;
}
