/* What people in general choose: the mean of a few small networks. */
#ifndef PP_DECISIONS_POPULATION_H
#define PP_DECISIONS_POPULATION_H

#include "decisions/features.h"
#include "learning/network.h"

/* A network scores one option, or has an output for each named action and one for the rest.
 * `widest` is the most units in any layer, the inputs among them. */
typedef struct pp_decision_population {
    pp_featurizer featurizer;
    const pp_network *networks;
    int64_t count, inputs, outputs, widest;
} pp_decision_population;

/* Those units of a layer that are not zero. */
typedef struct pp_active_units {
    int32_t *places;
    float *values;
    int64_t count;
} pp_active_units;

/* `shared` has each network's first sums over the inputs that all options share. */
typedef struct pp_population_room {
    float *units, *shared, *outputs;
    pp_active_units inputs, hidden;
} pp_population_room;

pp_decision_population pp_read_decision_population(pp_reader *reader);

pp_population_room pp_population_room_take(pp_arena *arena,
                                           const pp_decision_population *population);

/* The log probability of each option. */
void pp_population_log_odds(const pp_decision_population *population, const pp_choice *choice,
                            pp_population_room *room, double *log_odds);

/* Turns scores into log probabilities, which are finite whatever the scores are. */
void pp_choice_log_softmax(double *scores, int64_t count);

#endif
