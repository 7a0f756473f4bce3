/* A pack's parameters, and a profile: a player, the room of their calls, and their saved form. */
#ifndef PP_PATH_PROFILE_H
#define PP_PATH_PROFILE_H

#include "base/model.h"
#include "trajectories/context.h"
#include "trajectories/method.h"

/* `radii` has each kind's usual radius, for objects that come without one. */
typedef struct pp_path_parameters {
    pp_path_method method;
    pp_path_context context;
    const double *radii;
} pp_path_parameters;

/* `context`, `objects` and `forbidden` hold the scene of a call. `compact` is written when the
 * profile is saved, unless it is `current`. */
typedef struct pp_path_profile {
    pp_path_player player;
    pp_path_room room;
    pp_path_planner *planner;
    double *context;
    pp_path_object *objects;
    pp_path_disc *forbidden;
    uint8_t *compact;
    bool current;
} pp_path_profile;

void *pp_read_path_profile(pp_reader *reader, const pp_model *model);

int64_t pp_list_path_profile(const pp_profile *profile, pp_array *arrays);

/* Lists the arrays that a player is saved as, and returns how many they are. They point into the
 * player, and into `compact`, which `pp_path_compact` writes. */
int64_t pp_list_path_player(const pp_path_method *method, const pp_path_player *player,
                            const uint8_t *compact, pp_array *arrays);

#endif
