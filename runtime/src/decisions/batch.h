/* The steps of a live call for many decisions at once, as fitting and tables need them.
 * Whatever is given for each option lies end to end. */
#ifndef PP_DECISIONS_BATCH_H
#define PP_DECISIONS_BATCH_H

#include "decisions/features.h"
#include "decisions/habits.h"

/* A decision has its one of `counts` options, which begin at its one of `starts` in `actions`.
 * `rows` has its first row of `values`, and `previous` that of the option before it, or PP_NONE. */
typedef struct pp_decision_batch {
    const int64_t *actions;
    const float *values;
    const int64_t *starts, *counts, *rows, *previous, *trails;
    int64_t count;
} pp_decision_batch;

/* One player's decisions in order, with the `keys` and the population's `log_odds` of options. */
typedef struct pp_decision_run {
    const int32_t *keys;
    const double *log_odds;
    const int64_t *counts, *chosen;
    int64_t count;
} pp_decision_run;

/* Fills rows of zeros: one for each option if they have values, or else one for each decision. */
void pp_decisions_inputs(const pp_featurizer *featurizer, const pp_decision_batch *batch,
                         float *inputs);

/* A row of codes for each option. */
void pp_decisions_codes(const pp_featurizer *featurizer, const pp_decision_batch *batch,
                        const double *log_odds, int32_t *codes);

void pp_decisions_log_softmax(double *scores, const int64_t *counts, int64_t decisions);

/* For each of `options` rows of `columns` codes, a row of keys. */
void pp_decisions_keys(const pp_habit_contexts *contexts, const int32_t *codes, int64_t options,
                       int64_t columns, int32_t *keys);

/* For each row of keys, a row of offsets. */
void pp_decisions_offsets(const pp_habits *habits, const pp_habit_contexts *contexts,
                          const int32_t *keys, int64_t options, double *offsets);

/* For each row of keys, its `pp_habits_departure`. */
void pp_decisions_departures(const pp_habits *habits, const pp_habit_contexts *contexts,
                             const int32_t *keys, int64_t options, bool lasting,
                             double *departures);

/* Learns from decision `done` on, and notes the departure that each option had just before.
 * Returns how many are done, which is fewer than all if the table must be doubled to go on. */
int64_t pp_decisions_replay(const pp_habits *habits, const pp_habit_contexts *contexts,
                            const pp_decision_run *run, int64_t done, double *departures);

/* The same for several players, whose runs begin at `firsts`. The table is emptied for each. */
void pp_decisions_replay_players(const pp_habits *habits, const pp_habit_contexts *contexts,
                                 const pp_decision_run *runs, const int64_t *firsts,
                                 int64_t players, double *departures);

/* Gives each decision the trail and the previous row of its one of `episodes`, which go on from
 * their `last_trails` and `last_rows`. With `options`, each option has a row of values. */
void pp_decisions_follow(const pp_decision_batch *batch, const int64_t *chosen,
                         const int64_t *episodes, bool options, int64_t *last_trails,
                         int64_t *last_rows, int64_t *trails, int64_t *previous);

#endif
