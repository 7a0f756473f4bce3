/* How a game's time is divided: into steps, at which it is observed, and into phases. */
#ifndef PP_STRATEGY_TIMING_H
#define PP_STRATEGY_TIMING_H

#include "base/reader.h"

/* Times and features are kept within this, so that their squares still fit in single precision. */
#define PP_MATCH_MAX_MAGNITUDE 1e15
/* In seconds. Sums of times are rounded, which must not decide whether a row has happened yet. */
#define PP_MATCH_SAME_TIME 1e-6

/* `starts` has the time at which each phase begins, unless the game logs its phases. A clock that
 * is early by `tolerance`, as a share of a step, still counts. */
typedef struct pp_match_timing {
    double step, tolerance;
    const double *starts;
    int64_t phases;
} pp_match_timing;

pp_match_timing pp_read_match_timing(pp_reader *reader);

/* How many whole steps have passed. */
double pp_match_steps(const pp_match_timing *timing, double t);

/* The phase at a time, for a game that logs none. */
int32_t pp_match_phase_at(const pp_match_timing *timing, double t);

/* The place of the last of some rising times that is not after `t`, or else 0. */
int64_t pp_match_last_reached(const double *times, int64_t count, double t);

#endif
