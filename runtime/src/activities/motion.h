/* Motion and relative motion, derived from the positions in a series. */
#ifndef PP_ACTIVITIES_MOTION_H
#define PP_ACTIVITIES_MOTION_H

#include "base/reader.h"

enum {
    PP_SERIES_HISTORY = 2,   /* Ticks before the present one; acceleration needs two. */
    PP_SERIES_MAX_BODIES = 8 /* Each adds 13 signals. */
};

/* `bodies` has the channels of each body's x, y and yaw; its x again if it has no yaw.
 * `pairs` has two bodies in each row. */
typedef struct pp_series_motion {
    const int64_t *bodies, *pairs;
    int64_t body_count, pair_count;
} pp_series_motion;

/* Reads "bodies" and "pairs", for so many channels. */
pp_series_motion pp_read_series_motion(pp_reader *reader, int64_t channels);

/* How many signals are derived. */
int64_t pp_series_motion_count(const pp_series_motion *motion);

/* The signals of one tick, from the rows of its history and then its own. Those that need a value
 * which is missing are NAN. */
void pp_series_derive_motion(const pp_series_motion *motion, const double *rows, int64_t channels,
                             float *signals);

#endif
