/* A stroke's descriptors: the measures in which players, and their devices, differ. */
#ifndef PP_STROKE_DESCRIPTORS_H
#define PP_STROKE_DESCRIPTORS_H

#include "trajectories/geometry.h"

/* They come in this order. */
enum {
    PP_STROKE_TRAITS = 6,           /* Speed, bow, detour, overshoot, halfway and unsteadiness. */
    PP_STROKE_WHOLE = 14,           /* Of the stroke as a whole. */
    PP_STROKE_COURSE_POINTS = 7,    /* The t, x and y of so many points of its path. */
    PP_STROKE_STEP_STATISTICS = 22, /* Of its steps. */
    PP_STROKE_STEP_MEASURES = 5,    /* A step's interval, length, speed, turn and jerk, */
    PP_STROKE_QUANTILES = 7,        /* each with so many quantiles. */
    PP_STROKE_DESCRIPTORS = PP_STROKE_TRAITS + PP_STROKE_WHOLE + 3 * PP_STROKE_COURSE_POINTS +
        PP_STROKE_STEP_STATISTICS + PP_STROKE_STEP_MEASURES * PP_STROKE_QUANTILES,
    PP_STROKE_SCRATCH = PP_STROKE_STEP_MEASURES + 1 /* Doubles to work in, for each point. */
};

/* The stroke must go somewhere. */
void pp_stroke_describe(const pp_path_point *points, int64_t count, double *scratch,
                        double *descriptors);

#endif
