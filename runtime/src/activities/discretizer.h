/* From a series to signals, and from signals to fluents, for a table as for a live stream. */
#ifndef PP_ACTIVITIES_DISCRETIZER_H
#define PP_ACTIVITIES_DISCRETIZER_H

#include "activities/channels.h"
#include "activities/motion.h"

/* How a signal is read: by its level, as falling, steady or rising, as a flag, or as a category. */
enum { PP_SIGNAL_BY_LEVEL, PP_SIGNAL_BY_SHAPE, PP_SIGNAL_BY_TRUTH, PP_SIGNAL_BY_INDEX };

/* Each signal has a row of `rules`: how it is read, its first fluent, and how many it has.
 * It also has a row of `breaks`, which separate its levels or its shapes. */
typedef struct pp_signal_levels {
    const int64_t *rules;
    const double *breaks;
    int64_t signals, break_count;
} pp_signal_levels;

typedef struct pp_series_discretizer {
    pp_series_channels channels;
    pp_series_motion motion;
    pp_signal_levels levels;
} pp_series_discretizer;

/* Reads the channels, the motion, "rules" and "breaks", for so many fluents. */
pp_series_discretizer pp_read_series_discretizer(pp_reader *reader, int64_t fluents);

/* The signals of so many ticks, whose rows follow those of the history. They are the channels, the
 * motion, and the change of each numeric channel. */
void pp_series_signals(const pp_series_channels *channels, const pp_series_motion *motion,
                       const double *rows, int64_t ticks, float *signals);

/* For each tick and signal, the fluent that holds, or PP_NONE. */
void pp_signal_fluents(const pp_signal_levels *levels, const float *signals, int64_t ticks,
                       int64_t *fluents);

#endif
