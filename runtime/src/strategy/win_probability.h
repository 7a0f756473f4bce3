/* The first side's probability of winning: a logistic regression on how the sides differ, whose
 * weights drift with time, blended with extra trees. The two sides' probabilities add up to 1.
 */
#ifndef PP_STRATEGY_WIN_PROBABILITY_H
#define PP_STRATEGY_WIN_PROBABILITY_H

#include "learning/forest.h"

/* The regression's terms for each feature, and the trees' inputs for each besides the time. */
enum { PP_WIN_TERMS = 4, PP_WIN_TREE_PARTS = 3 };

typedef struct pp_win_settings {
    int64_t trend_steps;
    double max_difference, share_smoothing, trend_gain, square_gain;
} pp_win_settings;

/* `weights` has one for each term at each knot. The forest has no trees if none are blended in.
 * `blend` weighs the logits of the regression and of the trees. */
typedef struct pp_win_model {
    pp_win_settings settings;
    int64_t features, knot_count;
    const float *scales;
    const double *knots, *weights, *blend;
    pp_forest forest;
    const float *leaf_probability;
    double margin;
} pp_win_model;

/* Moments of games: for each, both sides' states `now` and `trend_steps` before. */
typedef struct pp_win_snapshots {
    const double *t;
    const float *now, *before;
    int64_t count;
} pp_win_snapshots;

/* Room for `capacity` snapshots' inputs and leaves from both sides, and for one's terms. */
typedef struct pp_win_work {
    float *terms, *inputs;
    int32_t *leaves;
    int64_t capacity;
} pp_win_work;

pp_win_model pp_read_win_model(pp_reader *reader, int64_t features);

/* Room for one snapshot. */
pp_win_work pp_win_work_of(const pp_win_model *model, pp_arena *arena);

/* For each feature: the difference, the same as a share, its trend, and its square. */
void pp_win_terms(const pp_win_model *model, const pp_win_snapshots *snapshots, float *terms);

/* How much each knot counts at each time. `basis` must be all zeros. */
void pp_win_basis(const pp_win_model *model, const double *t, int64_t count, double *basis);

/* Two rows for each snapshot: from the first side's point of view, and from the second's. */
void pp_win_tree_inputs(const pp_win_snapshots *snapshots, int64_t features, float *inputs);

/* For each snapshot, the regression's logit and the trees'. */
void pp_win_logits(const pp_win_model *model, const pp_win_snapshots *snapshots,
                   const pp_win_work *work, double *logits);

/* The probabilities that such pairs of logits make. */
void pp_win_blend(const pp_win_model *model, const double *logits, int64_t count,
                  double *probabilities);

#endif
