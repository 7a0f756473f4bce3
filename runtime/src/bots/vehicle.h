/* What inputs do to a vehicle: a body that goes where it points, and turns only as it goes. */
#ifndef PP_BOTS_VEHICLE_H
#define PP_BOTS_VEHICLE_H

#include "bots/inputs.h"

/* Inputs that are worked together, such as a left and a right key. Each row of `settings` has a
 * level for each of the `columns`, and `effects` says what each does, in rising order. */
typedef struct pp_vehicle_control {
    const int32_t *columns, *settings;
    const double *effects;
    int32_t width, count;
} pp_vehicle_control;

/* A button that changes how the steering acts, such as a handbrake.
 *
 * While it is held, the steering's effect is multiplied by `scale`, and `pull` is added towards the
 * side to which the vehicle was steered when it went down. Once it is let go, the vehicle swings on
 * by `carry` times its last turn, for up to `carry_ticks`. */
typedef struct pp_vehicle_drift {
    int32_t column;
    double scale, pull, carry;
    int64_t carry_ticks;
} pp_vehicle_drift;

/* Speeds are by the tick, and turns in radians a tick. */
typedef struct pp_vehicle {
    double cruise;               /* The median speed of recorded driving. */
    pp_vehicle_control steering; /* Its effects are the turns of the course at that speed. */
    double lock;                 /* The greatest of them. */
    double exponent;             /* Turns grow with this power of the speed. */
    double delay;                /* The ticks that the course takes to follow the steering. */
    pp_vehicle_control pedals;   /* Their effects are accelerations. There may be no settings. */
    pp_vehicle_drift drift;      /* Its column is PP_NONE if there is no such button. */
} pp_vehicle;

/* Reads "vehicle/...". */
pp_vehicle pp_read_vehicle(pp_reader *reader, const pp_input_model *inputs);

/* The setting that comes nearest to an effect. */
int32_t pp_control_nearest(const pp_vehicle_control *control, double effect);

void pp_control_apply(const pp_vehicle_control *control, int32_t setting, int32_t *levels);

double pp_vehicle_steered_speed(const pp_vehicle *vehicle, pp_point velocity);

/* How many times its effect at the cruising speed the steering has at another. */
double pp_vehicle_gain(const pp_vehicle *vehicle, double speed);

/* How far ahead to aim. */
double pp_vehicle_pursuit_ticks(const pp_vehicle *vehicle, double tick);

#endif
