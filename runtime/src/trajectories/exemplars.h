/* Real strokes that are kept as raw material for samples. */
#ifndef PP_PATH_EXEMPLARS_H
#define PP_PATH_EXEMPLARS_H

#include "trajectories/geometry.h"
#include "trajectories/scales.h"

/* `SamplingSettings`, in the Python package, explains each. */
typedef struct pp_path_sampling {
    int64_t own_strokes, recency;
    double length_tolerance, heading_tolerance, half_own, style_tolerance;
} pp_path_sampling;

/* A player's latest strokes, the oldest first. The arrays have `spare` rows beyond their limit. */
typedef struct pp_path_exemplars {
    pp_path_ends *ends;
    float *design, *paths;
    int64_t count, spare;
} pp_path_exemplars;

/* Strokes of all players, with the coefficients that were predicted for each. */
typedef struct pp_path_pool {
    const pp_path_ends *ends;
    const float *paths;
    const double *coefficients;
    int64_t count;
} pp_path_pool;

pp_path_sampling pp_read_path_sampling(pp_reader *reader);

/* Turns each stroke's penalty into how well it suits the `wanted` ends, from 0 to 1. */
void pp_path_suitability(const pp_path_sampling *sampling, const pp_path_ends *ends, int64_t count,
                         pp_path_ends wanted, double *odds);

/* Adds a stroke, and drops the oldest beyond `limit`. Up to that, there must be room for it.
 * While there are spare rows, the pointers move on and the other strokes stay where they are. */
void pp_path_keep_exemplar(pp_path_exemplars *exemplars, int64_t limit, pp_path_ends ends,
                           const double *design, int64_t width, const pp_path_point *path);

#endif
