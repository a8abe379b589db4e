/* Checks that report a failure and let the test go on. For one thread only. */
#ifndef CHECK_H
#define CHECK_H

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) check(__FILE__, __LINE__, #condition, !!(condition))
#define CHECK_EQ(actual, expected) CHECK_BETWEEN(actual, expected, expected)
#define CHECK_NEAR(actual, expected, error) CHECK_BETWEEN(actual, (expected) - (error), (expected) + (error))
#define CHECK_BETWEEN(actual, low, high) check_between(__FILE__, __LINE__, #actual, (double)(actual), low, high)
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, #actual, actual, expected)
#define CHECK_MENTIONS(text, part) check_mentions(__FILE__, __LINE__, #text, text, part)

int check(const char *file, int line, const char *source, int holds);
int check_between(const char *file, int line, const char *source, double actual, double low, double high);
/* `expected` may offer several texts, with | between them. */
int check_text(const char *file, int line, const char *source, const char *actual, const char *expected);
int check_mentions(const char *file, int line, const char *source, const char *text, const char *part);

/* Names the row of a table in the failures that follow. */
void check_case(const char *name);
extern int check_failures;

/* The longest tests do only one part in this many, for valgrind's sake: TS_SOUND_TEST_STRIDE, or 1. */
long check_stride(void);

#endif
