/* The `auto` method: the population's log odds, plus the player's own in a few contexts.
 *
 * These calls check nothing. They take `count` options: each one's action, from 0 up, and the
 * values of a `pp_choice`.
 */
#ifndef PP_DECISIONS_AUTO_H
#define PP_DECISIONS_AUTO_H

#include "decisions/habits.h"
#include "decisions/population.h"
#include "decisions/sampler.h"

/* `sharpness` weighs the population's log odds, which calibrates them. */
typedef struct pp_decision_method {
    pp_decision_population population;
    pp_habit_contexts contexts;
    double sharpness;
} pp_decision_method;

/* A player, and where their episode stands. */
typedef struct pp_decider {
    pp_habits habits;
    pp_episode episode;
} pp_decider;

/* What one call works in. */
typedef struct pp_decision_room {
    const pp_decision_method *method;
    pp_population_room population;
    double *scores;
    float *previous;
    int32_t *codes, *keys;
} pp_decision_room;

/* Room for decisions of up to so many options. NULL if the arena has failed. */
pp_decision_room *pp_decision_room_take(pp_arena *arena, const pp_decision_method *method,
                                        int64_t options);

/* The probability of each option. They lie in the room. */
const double *pp_decider_predict(const pp_decider *decider, const int64_t *actions,
                                 const float *values, int64_t count, pp_decision_room *room);

/* False, with nothing learned, if the table of habits must first be doubled. */
bool pp_decider_learn(const pp_decider *decider, const int64_t *actions, const float *values,
                      int64_t count, int64_t chosen, pp_decision_room *room);

/* Draws an option by the lasting habits, and adds it to the episode. */
int64_t pp_decider_act(const pp_decider *decider, const int64_t *actions, const float *values,
                       int64_t count, const double *weights, pp_ghost_sampler *sampler,
                       pp_decision_room *room);

#endif
