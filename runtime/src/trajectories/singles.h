/* Small functions of floats, for loops that run in vector instructions. */
#ifndef PP_PATH_SINGLES_H
#define PP_PATH_SINGLES_H

#include <stdint.h>

enum { LANES = 8 }; /* Floats in the widest vectors that are common. */

static inline float least(float first, float second) { return first < second ? first : second; }

static inline float most(float first, float second) { return first > second ? first : second; }

static inline void fill(float *values, int64_t count, float value) {
    for (int64_t at = 0; at < count; at++) {
        values[at] = value;
    }
}

#endif
