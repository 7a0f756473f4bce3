/* A stroke as a short vector of coefficients: its shape in sine waves, then how it was drawn.
 *
 * The shape is the path's offset from a straight one at even speed, first along the chord and then
 * across it. Sines vanish at both ends, so any vector decodes to a path from the start to the goal.
 */
#ifndef PP_PATH_COEFFICIENTS_H
#define PP_PATH_COEFFICIENTS_H

#include "trajectories/geometry.h"

enum {
    PP_PATH_WAVES = 10, /* A best guess is smooth: more did not lower the error on any data. */
    PP_PATH_SHAPE = 2 * PP_PATH_WAVES,
    PP_PATH_TIMING_WAVES = 4,
    /* After the shape: four logs that tell players apart, that of the duration, and the timing. */
    PP_PATH_DURATION = PP_PATH_SHAPE + 4,
    PP_PATH_COEFFICIENTS = PP_PATH_DURATION + 1 + PP_PATH_TIMING_WAVES,
    PP_PATH_LOW_FREQUENCIES = 7 /* They hold nearly all that can be predicted. */
};

/* The position of one of the low frequencies among the coefficients. */
int64_t pp_path_low_frequency(int64_t which);

/* The coefficients of a path that was recorded with so many points. */
void pp_path_encode(const pp_path_point *path, int64_t points, double duration_offset,
                    double *coefficients);

/* The reverse. Its time never runs backwards. */
void pp_path_decode(const double *coefficients, double duration_offset, pp_path_point *path);

/* The shape of a line of offsets, and the offsets of a shape. */
void pp_path_shape_of(const pp_point *offsets, double *shape);
void pp_path_offsets_of(const double *shape, pp_point *offsets);

/* The distance along a path, in chords, which decoding loses with the fine grain. */
double pp_path_expected_length(const double *coefficients);

#endif
