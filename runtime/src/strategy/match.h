/* A game in progress. The public calls are made of the steps that are declared here, which Python
 * takes one by one, as it has other modes of play and keeps its opponents in the case base.
 */
#ifndef PP_STRATEGY_MATCH_H
#define PP_STRATEGY_MATCH_H

#include "strategy/history.h"
#include "strategy/job.h"
#include "strategy/opponent.h"

/* What was played at a stage, and what the situation there was worth. */
typedef struct pp_match_decision {
    int64_t stage, candidate, observation;
    pp_q_range worth;
} pp_match_decision;

struct pp_match {
    pp_arena arena;
    const pp_model *model;
    const pp_strategy_model *parameters;
    const pp_q_function *q;
    pp_match_opponent *opponent;
    double win_rate, target, began;
    bool finished;
    pp_match_history history;
    int64_t stage; /* Of the latest observation. */
    pp_match_decision *decisions;
    int64_t decided;
    pp_q_values values; /* At the last decision. */
    pp_win_work win_work;
    float *signature;
};

typedef enum pp_match_recorded {
    PP_MATCH_LATEST = 0, /* It counts only until the next observation. */
    PP_MATCH_KEPT = 1,
    PP_MATCH_NO_TIME = 2,
    PP_MATCH_EARLIER = 3
} pp_match_recorded;

/* A match without a profile, that aims at a `target` score, or for NAN at a win. */
pp_status pp_match_begin(const pp_model *model, int32_t map, double target, pp_match **match,
                         pp_error *error);

/* Adds an observation, unless its time is refused. A phase of PP_NONE keeps the side's last. */
pp_match_recorded pp_match_record(pp_match *match, double t, int32_t own_phase, int32_t their_phase,
                                  const double *own, const double *theirs);

/* Decides, at a stage beyond that of the last decision, and returns the candidate. `record` is as
 * for `pp_q_personalise`, or NULL. */
int64_t pp_match_decide(pp_match *match, const double *record);

#endif
