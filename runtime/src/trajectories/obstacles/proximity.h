/* How near a bundle's candidates come to the objects of one kind, as features or as their cost.
 *
 * There is a feature for each measure and range. It is 1 within its range of an object's edge, and
 * falls to 0 at the next, so a sum of weights is a curve of cost.
 */
#ifndef PP_PATH_PROXIMITY_H
#define PP_PATH_PROXIMITY_H

#include "trajectories/obstacles/bundle.h"

enum {
    PP_PATH_MEASURES = 2,   /* The objects passed, and the share of the path beside one. */
    PP_PATH_MAX_RANGES = 64 /* A fit makes 11. */
};

/* `count` ranges have one edge more. The edges rise, and are in the game's units. */
typedef struct pp_path_ranges {
    const double *edges;
    int64_t count;
} pp_path_ranges;

/* Writes a row of the bundle's stride for each feature. */
void pp_path_proximity(pp_path_bundle *bundle, const pp_path_situation *situation, int64_t kind,
                       pp_path_ranges ranges, float *features);

/* Adds the weighted sum of those rows to one row of `costs`, without writing them. */
void pp_path_add_proximity_costs(pp_path_bundle *bundle, const pp_path_situation *situation,
                                 int64_t kind, pp_path_ranges ranges, const double *weights,
                                 float *costs);

#endif
