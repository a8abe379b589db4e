/* A signal that counts frames, so that one lost or repeated frame shows. It is never 0, which is silence. */
#ifndef COUNTER_H
#define COUNTER_H

enum { COUNTER_PERIOD = 10007 }; /* prime, so that a stale lap of a buffer cannot look right */

static inline short counter_at(long frame) {
    return (short)(1 + frame % COUNTER_PERIOD);
}

#endif
