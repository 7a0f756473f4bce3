/* Objects as the discs that a player keeps out of, and the routes between those. */
#ifndef PP_PATH_ROUTES_H
#define PP_PATH_ROUTES_H

#include "trajectories/obstacles/steering.h"

/* Lists in the room's `discs` what is forbidden, and each object with its kind's berth. A berth of
 * 0 gives a mere point, and an object with a negative one is left out. */
void pp_path_list_discs(const pp_path_situation *situation, const double *berths,
                        pp_path_steering_room *room);

/* Drops the mere points from the room's `discs`, and makes the rest its `obstacles`. */
void pp_path_keep_obstacles(pp_path_steering_room *room);

/* Fills the room's `routes` and `obstacles`. There is at least one route. Each is at the pace of
 * the path `paced`, or for NULL at that of the player's recent strokes. */
void pp_path_find_routes(const pp_path_steering *steering, const pp_path_style *style,
                         const pp_path_situation *situation, const pp_path_point *paced,
                         pp_path_steering_room *room);

#endif
