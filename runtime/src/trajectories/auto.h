/* The method `auto`: the population's weights, a player's own, a correction, and steering.
 *
 * Paths are in the frame, so the situation's ends must be apart. Each call fails with PP_INVALID,
 * and changes no player, if its numbers overflow.
 */
#ifndef PP_PATH_AUTO_H
#define PP_PATH_AUTO_H

#include "trajectories/method.h"

pp_status pp_path_auto_guess(const pp_path_method *method, const pp_path_player *player,
                             const pp_path_situation *situation, pp_path_room *room,
                             pp_path_point *path);

/* Carries a real stroke over to this player and this situation, and varies it. */
pp_status pp_path_auto_sample(const pp_path_method *method, const pp_path_player *player,
                              const pp_path_situation *situation, pp_path_room *room, uint64_t seed,
                              pp_path_point *path);

/* The player's memory and exemplars must have room for one more stroke, up to their limits. */
pp_status pp_path_auto_learn(const pp_path_method *method, pp_path_player *player,
                             const pp_path_situation *situation, pp_path_room *room,
                             const pp_path_point *points, int64_t count);

#endif
