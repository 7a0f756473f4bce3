/* The median shape of similar strokes, which are those that share the leaves of extra trees. */
#ifndef PP_PATH_MEDIANS_H
#define PP_PATH_MEDIANS_H

#include "learning/forest.h"
#include "trajectories/coefficients.h"
#include "trajectories/weiszfeld.h"

/* Residuals are taken at every third point, which tells as much as all. */
enum { PP_PATH_CHECKED_POINTS = PP_PATH_STRETCH, PP_PATH_GAPS = 2 * PP_PATH_CHECKED_POINTS };

/* A leaf's strokes begin in `members` at its one of `starts`. Each has a row of `gaps`, all along
 * and then all across. At most `most_neighbours` strokes share a leaf with any one input. */
typedef struct pp_path_medians {
    pp_forest forest;
    const int64_t *starts;
    const int32_t *members;
    const float *gaps;
    const double *to_shape;
    int64_t examples, most_neighbours, rounds;
    double softness, step_size;
} pp_path_medians;

/* `totals` has each example's share while the `neighbours` are listed, and is otherwise all 0. */
typedef struct pp_path_median_room {
    int32_t *leaves, *neighbours;
    int64_t *bounds;
    float *totals, *shares;
} pp_path_median_room;

pp_path_medians pp_read_path_medians(pp_reader *reader);

pp_path_median_room pp_path_new_median_room(pp_arena *arena, const pp_path_medians *medians);

/* For each row of inputs: point by point, the geometric median of the residuals in its leaves. */
void pp_path_median_shapes(const pp_path_medians *medians, const float *inputs, int64_t count,
                           const pp_path_median_room *room, double *shapes);

#endif
