/* Features of a side's past: its state on a log scale, and when each feature first rose. */
#ifndef PP_STRATEGY_FEATURES_H
#define PP_STRATEGY_FEATURES_H

#include <stdint.h>

/* How many numbers a situation and a signature have for each number of a state. */
enum { PP_SITUATION_PARTS = 4, PP_STYLE_PARTS = 2 };

/* One side at one observation, in `step`. `risen` has the step in which each feature rose above its
 * `first` value in an earlier observation, and is negative where none did. */
typedef struct pp_match_side {
    const float *first, *state;
    float *risen;
    int64_t features;
    float step;
} pp_match_side;

/* Begins a game, in which nothing has risen. */
void pp_match_clear_rises(float *risen, int64_t features);

/* Adds the side's present state to its `risen`. */
void pp_match_note_rises(const pp_match_side *side);

/* Both states, how they differ, and the opponent's first rises. What has not happened yet counts
 * as happening in the next step. */
void pp_match_situation(const float *own, const pp_match_side *theirs, float *situation);

/* The side's state and first rises, as of `step`, which is its own or a later one. */
void pp_match_signature(const pp_match_side *side, double step, float *signature);

#endif
