/* All that the core knows of a bot model. */
#ifndef PP_BOTS_PARAMETERS_H
#define PP_BOTS_PARAMETERS_H

#include "bots/combat.h"
#include "bots/vehicle.h"

/* Games differ in where yaw starts and which way it runs. In degrees, the heading from x towards y
 * is `yaw_sign` times the yaw, plus `yaw_zero`. */
typedef struct pp_bot_parameters {
    bool has_z, has_yaw, has_pitch;
    double yaw_sign, yaw_zero;
    double style_weight; /* The mismatch that a bot accepts to keep to its player's gait. */
    pp_input_model inputs;
    bool drives, fights;
    pp_vehicle vehicle;
    pp_combat combat;
    const pp_bot_map *maps;
} pp_bot_parameters;

#endif
