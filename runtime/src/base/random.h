/* The one random generator: SplitMix64, by Steele, Lea and Flood. The seed is its first state. */
#ifndef PP_RANDOM_H
#define PP_RANDOM_H

#include <stdint.h>

typedef struct pp_random {
    uint64_t state;
} pp_random;

uint64_t pp_random_bits(pp_random *random);

/* Between 0 and 1, and neither of them. */
double pp_random_uniform(pp_random *random);

/* From 0 up to but not including `count`, which must be above 0. */
int64_t pp_random_below(pp_random *random, int64_t count);

double pp_random_normal(pp_random *random);

double pp_random_gumbel(pp_random *random);

/* An index, drawn in proportion to `odds`. It is within `count` whatever they are. */
int64_t pp_random_choice(pp_random *random, const double *odds, int64_t count);

#endif
