/* Drawing a ghost's action from the probabilities of its player, without locking into a loop.
 *
 * A model can be right about people's next action and still go wrong when it is fed its own: it
 * copies its last action, or waits for a state that only its own move would bring. Loops are
 * broken in every game, and the ghost is paced in those that are played tick by tick.
 */
#ifndef PP_DECISIONS_SAMPLER_H
#define PP_DECISIONS_SAMPLER_H

#include "base/random.h"
#include "decisions/features.h"

enum {
    PP_GHOST_MEMORY = 64,  /* Decisions, which is the longest cycle that is noticed. */
    PP_GHOST_PATIENCE = 24 /* Decisions with nothing new; with fewer, a loyal ghost strays. */
};

/* A hash of what was offered, and the position of the option that was taken. */
typedef struct pp_ghost_step {
    uint64_t situation;
    int64_t chosen;
} pp_ghost_step;

/* It holds no pointer, so a copy goes on as it would. `steps` is a ring of the latest. */
typedef struct pp_ghost_sampler {
    pp_random random;
    double temperature;
    pp_ghost_step steps[PP_GHOST_MEMORY];
    int64_t drawn;
    int64_t repeats; /* Steps in a row that had lately been taken. */
    int64_t stalled; /* Situations in a row that had only just been met. */
    /* For the other actions, and for the commonest: how many were seen, and what they changed. */
    double seen[2], changes[2];
    int32_t levels[PP_MAX_DECISION_FEATURES]; /* Of the last decision's first option. */
} pp_ghost_sampler;

void pp_ghost_sampler_begin(pp_ghost_sampler *sampler, double temperature, uint64_t seed);

/* The position of the option taken. `scores` are log probabilities, and are overwritten. Some of
 * the `weights` must be above 0, unless they are NULL. With a featurizer, numbers are compared by
 * their bins, so that a running clock does not hide a loop. */
int64_t pp_ghost_sampler_draw(pp_ghost_sampler *sampler, const pp_featurizer *featurizer,
                              const pp_choice *choice, const double *weights, double *scores);

#endif
