/* The channels of a series as rows of numbers, on an even clock. Times are in ticks. */
#ifndef PP_ACTIVITIES_CHANNELS_H
#define PP_ACTIVITIES_CHANNELS_H

#include "base/reader.h"

enum { PP_CHANNEL_NUMBER, PP_CHANNEL_ANGLE, PP_CHANNEL_FLAG, PP_CHANNEL_CATEGORY };

/* In a row, a flag is 0 or 1, a category its number, and whatever is missing is NAN. */
typedef struct pp_series_channels {
    const uint8_t *types;
    int64_t count;
} pp_series_channels;

/* Reads "types". */
pp_series_channels pp_read_series_channels(pp_reader *reader);

/* How many of the channels are numbers or angles. */
int64_t pp_series_numeric_count(const pp_series_channels *channels);

/* Copies values, which may be in place, with NAN for those that are too large to work with. */
void pp_series_screen(const double *values, int64_t count, double *screened);

/* From one or more `samples` in order of time, a row at each of `count` times of a grid.
 * Numbers and angles are interpolated linearly. Flags and categories hold their value. */
void pp_series_resample(const pp_series_channels *channels, const double *times,
                        const double *values, int64_t samples, const double *grid, int64_t count,
                        double *rows);

/* The change from one row to another of each channel that is a number or an angle. */
void pp_series_changes(const pp_series_channels *channels, const double *before,
                       const double *after, float *changes);

#endif
