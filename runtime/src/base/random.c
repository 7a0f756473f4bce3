#include "base/random.h"

#include <math.h>

#include "base/numbers.h"

uint64_t pp_random_bits(pp_random *random) {
    random->state += 0x9E3779B97F4A7C15ULL;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31);
}

double pp_random_uniform(pp_random *random) {
    return ((double)(int64_t)(pp_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

int64_t pp_random_below(pp_random *random, int64_t count) {
    return (int64_t)(pp_random_bits(random) % (uint64_t)count);
}

double pp_random_normal(pp_random *random) {
    double radius = sqrt(-2 * log(pp_random_uniform(random)));
    return radius * cos(PP_TAU * pp_random_uniform(random));
}

double pp_random_gumbel(pp_random *random) { return -log(-log(pp_random_uniform(random))); }

int64_t pp_random_choice(pp_random *random, const double *odds, int64_t count) {
    double left = 0;
    for (int64_t at = 0; at < count; at++) {
        left += odds[at];
    }
    left *= pp_random_uniform(random);
    int64_t chosen = 0;
    for (int64_t at = 0; at < count && left > 0; at++) {
        chosen = odds[at] > 0 ? at : chosen;
        left -= odds[at];
    }
    return chosen;
}
