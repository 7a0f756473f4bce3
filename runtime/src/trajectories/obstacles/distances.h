/* The cheapest way from one node of a grid to each other, over its eight neighbours. */
#ifndef PP_PATH_DISTANCES_H
#define PP_PATH_DISTANCES_H

#include <stdint.h>

enum { PP_PATH_GRID_NODES = 16384 }; /* Room for 120 by 120, with their edges. */

/* Each node's distance from the source, and its neighbour on the way there, or -1. `pending` is
 * whether a row has changed since it was last passed on to the next row, and to the one before. */
typedef struct pp_path_distances {
    double from_source[PP_PATH_GRID_NODES];
    int16_t previous[PP_PATH_GRID_NODES];
    uint8_t pending[PP_PATH_GRID_NODES / 2];
} pp_path_distances;

/* Each node's cost is that of a step's length there, and at least 1. */
void pp_path_find_distances(const double *costs, int32_t rows, int32_t columns, int32_t source,
                            pp_path_distances *found);

#endif
