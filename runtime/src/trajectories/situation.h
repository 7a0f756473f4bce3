/* Paths, and what a player faces before one. Each row is laid out as a row of doubles is. */
#ifndef PP_PATH_SITUATION_H
#define PP_PATH_SITUATION_H

#include "base/point.h"
#include "playprint.h"

typedef struct pp_path_point {
    double t;
    pp_point place;
} pp_path_point;

typedef struct pp_path_ends {
    pp_point start, goal;
} pp_path_ends;

typedef struct pp_path_box {
    pp_point low, high;
} pp_path_box;

typedef struct pp_path_disc {
    pp_point centre;
    double radius;
} pp_path_disc;

typedef struct pp_path_discs {
    const pp_path_disc *rows;
    int64_t count;
} pp_path_discs;

/* `kind` is the slot of one of the model's kinds. */
typedef struct pp_path_object {
    double kind;
    pp_path_disc disc;
} pp_path_object;

/* A scene that has been checked, with its context encoded. */
typedef struct pp_path_situation {
    pp_path_ends ends;
    const double *context;
    const pp_path_object *objects;
    int64_t object_count;
    pp_path_discs forbidden;
} pp_path_situation;

#endif
