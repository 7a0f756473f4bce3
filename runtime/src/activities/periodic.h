/* Angles, wrapped with the rounding that a model's breaks between levels were fitted with. */
#ifndef PP_ACTIVITIES_PERIODIC_H
#define PP_ACTIVITIES_PERIODIC_H

#include <math.h>

/* The remainder that is not negative. */
static inline double pp_periodic_remainder(double value, double period) {
    if (value >= 0 && value < period) {
        return value;
    }
    double rest = fmod(value, period);
    return rest < 0 ? rest + period : rest;
}

/* A change of angle, the short way round. Adding half a turn rounds the faintest changes away. */
static inline double pp_periodic_change(double change, double period) {
    return pp_periodic_remainder(change + period / 2, period) - period / 2;
}

#endif
