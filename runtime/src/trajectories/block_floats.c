#include "trajectories/block_floats.h"

#include "base/numbers.h"

enum { MAX_EXPONENT = 110 }; /* Either way, so that every value is a normal float. */

static int32_t most_steps(pp_path_block block) { return (1 << (8 * block.bytes - 1)) - 1; }

static int exponent_of(pp_path_block block) {
    double largest = 0;
    for (int64_t at = 0; at < block.count; at++) {
        largest = pp_max(fabsf(block.values[at * block.stride]), largest);
    }
    int exponent = 0;
    (void)frexp(pp_min(largest, 0x1p127), &exponent);
    return (int)pp_whole(exponent - (8 * block.bytes - 1), -MAX_EXPONENT, MAX_EXPONENT);
}

/* The nearest whole number of steps, raised by `most` so that it is never negative. */
static int64_t steps_of(double steps, int64_t most) {
    return isnan(steps) ? most : pp_whole(steps + (double)most + 0.5, 0, 2 * most);
}

void pp_path_block_round(pp_path_block block) {
    int32_t most = most_steps(block);
    double step = ldexp(1, exponent_of(block)), steps_a_unit = 1 / step; /* Exactly. */
    for (int64_t at = 0; at < block.count; at++) {
        float *value = block.values + at * block.stride;
        *value = (float)(step * (double)(steps_of(*value * steps_a_unit, most) - most));
    }
}

uint8_t *pp_path_block_write(pp_path_block block, uint8_t *bytes) {
    int exponent = exponent_of(block);
    double step = ldexp(1, exponent);
    *bytes++ = (uint8_t)(exponent + MAX_EXPONENT);
    for (int64_t at = 0; at < block.count; at++) {
        int64_t steps = steps_of(block.values[at * block.stride] / step, most_steps(block));
        for (int byte = 0; byte < block.bytes; byte++) {
            *bytes++ = (uint8_t)(steps >> (8 * byte));
        }
    }
    return bytes;
}

const uint8_t *pp_path_block_read(pp_path_block block, const uint8_t *bytes) {
    double step = ldexp(1, (int)pp_fewer(*bytes++ - MAX_EXPONENT, MAX_EXPONENT));
    for (int64_t at = 0; at < block.count; at++) {
        int32_t steps = 0;
        for (int byte = 0; byte < block.bytes; byte++) {
            steps |= *bytes++ << (8 * byte);
        }
        block.values[at * block.stride] = (float)(step * (steps - most_steps(block)));
    }
    return bytes;
}
