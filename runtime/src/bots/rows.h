/* Looking up recorded rows, and drawing among them, in the inner loops of searches. */
#ifndef PP_BOTS_ROWS_H
#define PP_BOTS_ROWS_H

#include "base/numbers.h"
#include "base/random.h"
#include "bots/clips.h"

enum { PP_MOST_GUMBEL = 16 }; /* One draw in nine million is higher. */

/* The row that many ticks later, or the end of its clip. */
static inline int32_t pp_row_ahead(const pp_clips *clips, int32_t row, int64_t ticks) {
    return (int32_t)pp_fewer(row + ticks, clips->rows[row].last);
}

static inline bool pp_row_is_in(pp_row_range range, int32_t row) {
    return row >= range.first && row < range.end;
}

static inline const float *pp_row_values(const pp_clips *clips, int32_t row) {
    return clips->values + (int64_t)row * clips->condition_count;
}

static inline const int32_t *pp_row_inputs(const pp_clips *clips, int32_t row) {
    return clips->inputs + (int64_t)row * clips->input_count;
}

/* Draws Gumbel noise, and says whether it is above `least`; only then is it written. Most
 * candidates cannot win, and a bound on exp(-least) shows that without a logarithm. */
static inline bool pp_gumbel_exceeds(pp_random *random, double least, double *noise) {
    if (!(least < PP_MOST_GUMBEL)) {
        return false;
    }
    double uniform = pp_random_uniform(random);
    double series = 1 + least * (1 + least * (1.0 / 2 + least * (1.0 / 6 + least * (1.0 / 24))));
    if (least > 0 && (1 - uniform) * series > 1) {
        return false;
    }
    *noise = -log(-log(uniform));
    return *noise > least;
}

#endif
