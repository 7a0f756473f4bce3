/* The recorded clips of one map, as lines for a vehicle to follow. */
#ifndef PP_BOTS_LINES_H
#define PP_BOTS_LINES_H

#include "bots/clips.h"

/* Each array has a value for each row of the clips. */
typedef struct pp_racing_lines {
    const double *distance; /* How far has been driven before the row, in all clips. */
    const float *speed;     /* The length of a step, smoothed. */
    const float *course;    /* The direction of travel, in radians. */
    const float *curvature; /* The radians by which the course turns in a unit of distance. */
    const float *push;      /* The effect of the recorded pedals. */
    const int32_t *drift;   /* Its side, 1 for anticlockwise or -1, and 0 outside drifts. */
    const float *headroom;  /* How many times faster the next bend could be taken. */
    const float *boost;     /* By what share the coming top speed exceeds the driver's mean. */
    const float *form;      /* How fast the driver was about then, from 0 for the slowest to 1. */
    const float *trouble;   /* From 0 to 1, how soon the driver crashed, or the clip ends. */
    bool one_way;           /* Whether everybody passes a place in the same direction. */
} pp_racing_lines;

/* Reads "lines/...". */
pp_racing_lines pp_read_racing_lines(pp_reader *reader, int32_t rows);

/* The row of the same clip that is last passed on the way to a `distance`. */
int32_t pp_line_row_at(const pp_racing_lines *lines, const pp_clips *clips, int32_t row,
                       double distance);

/* The place on the line of `row`. Beyond its ends, a line goes straight on. */
pp_point pp_line_place_at(const pp_racing_lines *lines, const pp_clips *clips, int32_t row,
                          double distance);

#endif
