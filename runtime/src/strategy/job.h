/* The parameters of a strategy model. */
#ifndef PP_STRATEGY_JOB_H
#define PP_STRATEGY_JOB_H

#include "strategy/fitted_q.h"
#include "strategy/styles.h"
#include "strategy/timing.h"
#include "strategy/win_probability.h"

/* A side's state has `features` numbers: one for each slot of PP_FEATURES, or for one that holds
 * text, one for each of its categories. A model that is `one_sided` never saw an opponent's. */
typedef struct pp_strategy_model {
    int64_t features;
    bool one_sided;
    pp_match_timing timing;
    pp_match_styles styles;
    pp_win_model win;
    double gain, max_deficit;
    const pp_q_function *maps;
} pp_strategy_model;

#endif
