#include "strategy/timing.h"

#include <float.h>

#include "base/numbers.h"

pp_match_timing pp_read_match_timing(pp_reader *reader) {
    pp_match_timing timing = {.phases = pp_read_rows(reader, "starts")};
    timing.starts = pp_read_f64(reader, "starts", timing.phases);
    timing.step = pp_read_number(reader, "step", DBL_MIN, DBL_MAX);
    timing.tolerance = pp_read_number(reader, "tolerance", 0, 1);
    return timing;
}

double pp_match_steps(const pp_match_timing *timing, double t) {
    return pp_clamp(floor(t / timing->step + timing->tolerance), 0, PP_MATCH_MAX_MAGNITUDE);
}

int32_t pp_match_phase_at(const pp_match_timing *timing, double t) {
    double lenient = t + timing->tolerance * timing->step;
    return (int32_t)pp_match_last_reached(timing->starts, timing->phases, lenient);
}

int64_t pp_match_last_reached(const double *times, int64_t count, double t) {
    int64_t at = 0;
    while (at + 1 < count && times[at + 1] <= t) {
        at++;
    }
    return at;
}
