/* Choosing a way round the objects, and shaping it as the player would.
 *
 * Candidates around the expected path are weighed by their cost. If too few get through, as in a
 * maze, routes are planned instead. An answer always keeps to one way round: the mean of passing
 * left and passing right would run into the obstacle.
 */
#ifndef PP_PATH_STEERING_H
#define PP_PATH_STEERING_H

#include "base/random.h"
#include "trajectories/coefficients.h"
#include "trajectories/obstacles/costs.h"
#include "trajectories/obstacles/planner.h"

/* `Steering` and `SteeringSettings`, in the Python package, explain each. */
typedef struct pp_path_steering {
    pp_path_costs costs;
    const float *departures;
    const float *lines; /* The same, as a table of `pp_path_lines`. */
    const double *shares, *field, *route_costs;
    int64_t candidates, rounds, nodes;
    double plan_below, parting_cost, obstacle_cost, core, temperature, softness;
    double reach, blend, habit, jitter, duration_power;
} pp_path_steering;

/* What a player would draw by their style alone. */
typedef struct pp_path_style {
    const pp_path_point *path;
    const double *coefficients; /* Those of `path`. */
    const double *habit;        /* The shape by which their paths differ from everyone's. */
    const float *recent;        /* Some real paths, the latest last, which show the pace. */
    int64_t recent_count;
    const double *costs; /* Their own weights, or NULL. */
} pp_path_style;

/* Lines in the frame, each with the log of its detour and its distance from the expected path. */
typedef struct pp_path_routes {
    pp_point lines[PP_PATH_MOST_ROUTES][PP_PATH_POINTS];
    double features[PP_PATH_MOST_ROUTES][2];
    int64_t count;
} pp_path_routes;

/* `obstacles` are in the frame, and lie in `discs`. The bundle has so many `candidates`, and for a
 * sample then the path that was drawn. Each candidate has its row of the departures among `rows`,
 * and its one of `shares`, which is 0 unless it keeps clear of the obstacles. */
typedef struct pp_path_steering_room {
    pp_path_cost_room costs;
    pp_path_planner *planner;
    pp_path_routes routes;
    pp_path_disc *discs;
    pp_path_discs obstacles;
    int64_t disc_count, candidates;
    double *shares, *odds, *left;
    double scale; /* Of the departures. */
    int32_t *rows;
    float *weights;
    bool *clear;
    uint64_t *ways;
} pp_path_steering_room;

pp_path_steering pp_read_path_steering(pp_reader *reader);

/* For so many objects and forbidden discs together. */
pp_path_steering_room pp_path_new_steering_room(pp_arena *arena, const pp_path_steering *steering,
                                                int64_t discs);

/* The median of the candidates that take the likeliest way round. */
void pp_path_steer_guess(const pp_path_steering *steering, const pp_path_style *style,
                         const pp_path_situation *situation, pp_path_steering_room *room,
                         pp_path_point *path);

/* Makes a path that was drawn by style alone heed the objects.
 *
 * It is kept as often as its cost allows. Otherwise its fine grain goes onto one of the candidates
 * that the objects make likelier, so that all ways come up as often as they should. */
void pp_path_steer_sample(const pp_path_steering *steering, const pp_path_style *style,
                          const pp_path_situation *situation, pp_path_steering_room *room,
                          pp_random *random, pp_path_point *path);

#endif
