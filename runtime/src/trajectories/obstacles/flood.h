/* The last resort for a narrow gap: one route on a very fine grid, at two bytes a node. */
#ifndef PP_PATH_FLOOD_H
#define PP_PATH_FLOOD_H

#include "trajectories/obstacles/planner.h"

/* Finds a short route that keeps out of the discs, as the planner's. Returns false if none. */
bool pp_path_flood(pp_path_planner *planner, pp_path_box box, pp_path_ends ends,
                   pp_path_discs discs);

#endif
