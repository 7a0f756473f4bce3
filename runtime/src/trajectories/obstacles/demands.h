/* A designer's demands on a path: discs that it must never touch, and bounds that it must keep in.
 *
 * They hold for the straight segments between the points too, and for the answer of any method.
 */
#ifndef PP_PATH_DEMANDS_H
#define PP_PATH_DEMANDS_H

#include "trajectories/obstacles/planner.h"

typedef enum pp_path_verdict {
    PP_PATH_ALLOWED = 0,
    PP_PATH_START_BARRED = 1,
    PP_PATH_GOAL_BARRED = 2,
    PP_PATH_NO_ROUTE = 3 /* None was found on the finest grid. */
} pp_path_verdict;

/* Leaves a path in the world as it is if that is allowed, and else makes it the nearest one found
 * that is. On a failure it is unchanged. */
pp_path_verdict pp_path_meet_demands(pp_path_point *points, pp_path_discs forbidden,
                                     const pp_path_box *bounds, pp_path_planner *planner);

#endif
