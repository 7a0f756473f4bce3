/* The Q function of one map, and the choice among its candidate strategies. */
#ifndef PP_STRATEGY_FITTED_Q_H
#define PP_STRATEGY_FITTED_Q_H

#include "learning/forest.h"
#include "strategy/leaf_tables.h"

typedef struct pp_q_settings {
    double leaf_prior, uncertainty_penalty, plan_bonus, population_prior, balance_weight;
} pp_q_settings;

/* One point of decision. `best` and `worst` have the table's sums of what its decisions led to,
 * under the best play and the worst. `keys` name each candidate here in an opponent's profile. */
typedef struct pp_q_stage {
    pp_forest forest;
    pp_q_table table;
    const float *best, *worst;
    const int64_t *keys;
} pp_q_stage;

/* A stage begins with its one of `phases`, and `plan` has its best candidate whatever happens.
 *
 * Each candidate has `width` features. A forest's inputs are a situation, the features of the first
 * `opening_length` strategies of the game and of its latest, and those of a candidate. Each also
 * has a value for each output, unless that is `missing`. */
typedef struct pp_q_function {
    pp_q_settings settings;
    const pp_q_stage *stages;
    const int64_t *phases, *plan;
    const float *features;
    const double *outputs;
    const uint8_t *missing;
    int64_t stage_count, candidates, width, opening_length, inputs, most_trees;
} pp_q_function;

/* One situation in `row`, which has room for all inputs, and what each candidate is worth in it. */
typedef struct pp_q_values {
    float *row;
    int32_t *leaves;
    double best[PP_Q_MAX_CANDIDATES], worst[PP_Q_MAX_CANDIDATES];
    double uncertainty[PP_Q_MAX_CANDIDATES];
} pp_q_values;

/* A score from 0 to 1 under the best play, and one under the worst. */
typedef struct pp_q_range {
    double best, worst;
} pp_q_range;

pp_q_function pp_read_q_function(pp_reader *reader, int64_t features, int64_t outputs);

int64_t pp_q_stage_of(const pp_q_function *q, int64_t phase);

/* Fills in the `values` of the situation in their row, and returns the situation's own. */
pp_q_range pp_q_evaluate(const pp_q_function *q, int64_t stage, pp_q_values *values);

/* Draws the values towards one opponent's earlier games. Their `record` has, for each candidate,
 * how many those are and the sums of their best and worst scores. */
void pp_q_personalise(const pp_q_function *q, const double *record, pp_q_values *values);

/* The candidate to play for a `target` score from 0 to 1, or for NAN to win. */
int64_t pp_q_choose(const pp_q_function *q, int64_t stage, const pp_q_values *values,
                    double target);

/* The candidate to play in each of `count` situations, to win. `planned` may be PP_NONE. */
void pp_q_strongest(const pp_q_settings *settings, const double *q, const double *uncertainty,
                    int64_t count, int64_t candidates, int64_t planned, int64_t *chosen);

/* The same, to lose. */
void pp_q_weakest(const pp_q_settings *settings, const double *q, const double *uncertainty,
                  int64_t count, int64_t candidates, int64_t *chosen);

#endif
