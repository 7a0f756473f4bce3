#include "decisions/history.h"

#include <float.h>

#include "base/numbers.h"

void pp_choice_narrow(const double *raw, int64_t count, float *values) {
    for (int64_t at = 0; at < count; at++) {
        values[at] = fabs(raw[at]) <= DBL_MAX ? (float)pp_clamp(raw[at], -FLT_MAX, FLT_MAX) : NAN;
    }
}

void pp_trail_extend(int64_t *trail, int64_t action) {
    if (action != trail[0]) {
        trail[PP_TRAIL_BEFORE_RUN] = trail[0];
        trail[PP_TRAIL_RUN] = 0;
    }
    /* The count stops where a saved profile's range does. */
    trail[PP_TRAIL_RUN] += trail[PP_TRAIL_RUN] < INT32_MAX;
    for (int at = PP_TRAIL_RECENT - 1; at > 0; at--) {
        trail[at] = trail[at - 1];
    }
    trail[0] = action;
}

void pp_episode_clear(const pp_episode *episode, int64_t features) {
    for (int at = 0; at < PP_TRAIL_LENGTH; at++) {
        episode->trail[at] = at == PP_TRAIL_RUN ? 0 : PP_NONE;
    }
    for (int64_t at = 0; at < features; at++) {
        episode->previous[at] = 0;
        episode->known[at] = false;
    }
}

void pp_episode_add(const pp_episode *episode, int64_t action, const float *values,
                    int64_t features) {
    pp_trail_extend(episode->trail, action);
    for (int64_t at = 0; at < features; at++) {
        episode->known[at] = !isnan(values[at]);
        episode->previous[at] = episode->known[at] ? values[at] : 0;
    }
}
