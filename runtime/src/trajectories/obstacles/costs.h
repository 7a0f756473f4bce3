/* What it costs a path to come near each kind of object, by context and by player.
 *
 * A path is likelier, by the factor exp(-cost), than the objects' absence would make it. A high
 * cost near a kind means that people avoid it, and a negative one that they seek or follow it.
 */
#ifndef PP_PATH_COSTS_H
#define PP_PATH_COSTS_H

#include "trajectories/features.h"
#include "trajectories/obstacles/proximity.h"

enum { PP_PATH_MAX_CANDIDATES = 4096 }; /* A fit makes 192. It bounds the time of a call. */

/* `CostModel`, in the Python package, explains each. A row of `weights` has `width` of them: one
 * for each kind, measure and range. */
typedef struct pp_path_costs {
    int64_t kinds, range_count, width, contrast_count;
    const double *ranges, *weights;
    const float *contrasts;
    pp_path_scores context;
    double typical_length, growth, rate, half_rate, last_rate;
} pp_path_costs;

/* What a player's weights add to the population's, after so many strokes among objects. */
typedef struct pp_path_player_costs {
    double *weights;
    int64_t strokes;
} pp_path_player_costs;

typedef struct pp_path_cost_room {
    pp_path_bundle bundle;
    float *ramps, *contrast;
    double *weights, *slope, *odds;
    double *change; /* Two rows. */
} pp_path_cost_room;

/* What the second measure comes to for a path that passes one object. */
double pp_path_passing_share(void);

pp_path_costs pp_read_path_costs(pp_reader *reader);

/* For the contrasts, or for so many candidates if they are more. */
pp_path_cost_room pp_path_new_cost_room(pp_arena *arena, const pp_path_costs *costs,
                                        int64_t candidates);

/* The weights in a context. The player's `own` may be NULL. */
void pp_path_cost_weights(const pp_path_costs *costs, const double *own, const double *context,
                          double *weights);

/* By kind: the distance within which passing costs so much more than beyond. */
void pp_path_berths(const pp_path_costs *costs, const double *weights, double cost, double *berths);

/* How large departures are between these ends, against those of a typical stroke. */
double pp_path_departure_scale(const pp_path_costs *costs, pp_path_ends ends);

/* The cost of each candidate in the room's bundle, by the room's weights. */
void pp_path_bundle_costs(const pp_path_costs *costs, const pp_path_situation *situation,
                          pp_path_cost_room *room, double *found);

/* A row for each weight, with the features of what a player might have drawn, and last of what they
 * drew. There are as many `contrasts` as the model has. */
void pp_path_contrast(const pp_path_costs *costs, const float *contrasts,
                      const pp_path_point *expected, const pp_path_point *real,
                      const pp_path_situation *situation, pp_path_cost_room *room, float *features);

/* Learns a stroke from those features. Returns its log-likelihood beforehand. */
double pp_path_learn_costs(const pp_path_costs *costs, pp_path_player_costs *player,
                           const float *features, const double *context,
                           const pp_path_cost_room *room);

#endif
