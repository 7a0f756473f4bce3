/* The nodes on which routes are searched, evenly spaced from one edge of a box to the other. */
#ifndef PP_PATH_GRID_H
#define PP_PATH_GRID_H

#include "trajectories/situation.h"

typedef struct pp_path_axis {
    double low, high, spacing;
    int32_t count;
} pp_path_axis;

/* Nodes are numbered row by row. They are at most `step` apart on either axis. */
typedef struct pp_path_grid {
    pp_path_axis x, y;
    double step;
} pp_path_grid;

/* A grid of about so many nodes and never above `most`, also in a box that is a mere strip. */
pp_path_grid pp_path_grid_over(pp_path_box box, int64_t nodes, int64_t most);

double pp_path_axis_place(const pp_path_axis *axis, int32_t at);

/* The last node that is not beyond a place, or else the first. */
int32_t pp_path_axis_floor(const pp_path_axis *axis, double place);

pp_point pp_path_grid_place(const pp_path_grid *grid, int32_t node);

int32_t pp_path_grid_nearest(const pp_path_grid *grid, pp_point place);

#endif
