/* The parameters of the method `auto`, what it learns of a player, and the room of its calls. */
#ifndef PP_PATH_METHOD_H
#define PP_PATH_METHOD_H

#include "trajectories/correction.h"
#include "trajectories/exemplars.h"
#include "trajectories/obstacles/steering.h"
#include "trajectories/variation.h"

/* A design has `width` values: a one, and then the standard score of each feature. */
typedef struct pp_path_method {
    pp_path_featurizer featurizer;
    pp_path_scores scores;
    int64_t width;
    double duration_offset;
    const double *population;
    pp_path_prior prior;
    pp_path_pool pool;
    pp_path_sampling sampling;
    pp_path_variation variation;
    bool corrects, steers;
    pp_path_correction correction;
    pp_path_steering steering;
} pp_path_method;

typedef struct pp_path_player {
    pp_path_kalman kalman;
    pp_path_exemplars exemplars;
    pp_path_player_costs costs;
} pp_path_player;

typedef struct pp_path_room {
    double *design, *odds;
    pp_path_correction_room correction;
    pp_path_steering_room steering;
} pp_path_room;

pp_path_method pp_read_path_method(pp_reader *reader);

/* For so many objects and forbidden discs together. */
pp_path_room pp_path_new_room(pp_arena *arena, const pp_path_method *method, int64_t discs);

#endif
