/* Traces: exponential moving averages of each fluent, which are the networks' input.
 *
 * Time here is in steps. A row of features has all fluents' first traces, then their second and so
 * on, and last how fast they are changing. A row of zeros has seen nothing.
 */
#ifndef PP_ACTIVITIES_TRACES_H
#define PP_ACTIVITIES_TRACES_H

#include "base/reader.h"

/* Each of the `spans` is the time constant of one moving average. One more trace jumps to 1
 * whenever its fluent holds, and decays with the time constant `recency`. */
typedef struct pp_trace_filter {
    const double *spans;
    int64_t span_count, fluents;
    double recency, change_gain;
} pp_trace_filter;

/* Reads "spans", "recency" and "change_gain", for so many fluents. */
pp_trace_filter pp_read_trace_filter(pp_reader *reader, int64_t fluents);

/* How many features a row has. */
int64_t pp_trace_filter_width(const pp_trace_filter *filter);

/* Lets so many steps pass, in which each fluent holds for its share of the time. */
void pp_trace_filter_advance(const pp_trace_filter *filter, const float *shares, double steps,
                             float *row);

/* Fills in the last features of a row from its traces. */
void pp_trace_filter_finish(const pp_trace_filter *filter, float *row);

/* The features at each step of a recording. If it is read in both directions, each row goes on with
 * the features of the future, and two of how that differs from the past. */
void pp_trace_filter_rows(const pp_trace_filter *filter, const float *shares, int64_t steps,
                          bool bidirectional, float *rows);

#endif
