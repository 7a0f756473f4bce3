/* The features of recorded games, for training and evaluation. Rows and sides are not checked. */
#ifndef PP_STRATEGY_CASES_H
#define PP_STRATEGY_CASES_H

#include "strategy/timing.h"

/* Each row of `states` has both sides'. `risen` is room for one side's features. */
typedef struct pp_match_cases {
    pp_match_timing timing;
    const int64_t *offsets, *game;
    const double *t;
    const float *states;
    float *risen;
    int64_t features;
} pp_match_cases;

/* `pp_match_situation` of each side at its row. It is quickest if a side's rows come in order. */
void pp_match_cases_situations(const pp_match_cases *cases, const int64_t *rows,
                               const int64_t *sides, int64_t count, float *situations);

/* `pp_match_signature` of each side at its row, as of its time. */
void pp_match_cases_signatures(const pp_match_cases *cases, const int64_t *rows,
                               const int64_t *sides, const double *times, int64_t count,
                               float *signatures);

#endif
