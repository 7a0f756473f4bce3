/* Choosing a vehicle's inputs for a move, and getting it going again when it is stuck. */
#ifndef PP_BOTS_DRIVER_H
#define PP_BOTS_DRIVER_H

#include "bots/vehicle.h"

typedef struct pp_driver {
    const pp_vehicle *vehicle;
    bool has_yaw, can_brake;
    double pursuit;
    double course, speed, turned; /* The speed is negative in reverse. */
    /* The effect that was asked for, the turn that should follow, and sums to compare turns by. */
    double steered, expected, products, squares;
    int32_t tap; /* The setting of steering keys, and the effect that it has fallen short by. */
    double owed;
    int64_t tap_until;
    int32_t side; /* Of the present drift, or 0. `astray` counts ticks of turning against it. */
    int64_t astray, drift_began, drift_ended, swing_until;
    double swing;
    pp_point anchor; /* A vehicle that stays here is stuck, and makes `tries` to get free. */
    int64_t anchored_at, tries, escape_until;
} pp_driver;

pp_driver pp_driver_of(const pp_vehicle *vehicle, double tick, bool has_yaw);

/* Writes the level of each input. Those that do not drive are pressed as in the move's row. */
void pp_driver_press(pp_driver *driver, const pp_input_model *inputs, const pp_bot_agent *agent,
                     const pp_bot_move *move, int32_t *levels);

#endif
