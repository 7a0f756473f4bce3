#include "strategy/features.h"

#include <math.h>

/* The first few units of a kind say more than the hundredth. The logarithm is taken in double
 * precision, so that the small differences between C libraries are rounded away. */
static void signed_logs(const float *state, int64_t features, float *logs) {
    for (int64_t at = 0; at < features; at++) {
        double value = state[at];
        logs[at] = value == 0 ? 0 : (float)copysign(log1p(fabs(value)), value);
    }
}

static void first_rises(const pp_match_side *side, float pending, float *steps) {
    for (int64_t at = 0; at < side->features; at++) {
        float now = side->state[at] > side->first[at] ? side->step : pending;
        steps[at] = side->risen[at] >= 0 ? side->risen[at] : now;
    }
}

void pp_match_clear_rises(float *risen, int64_t features) {
    for (int64_t at = 0; at < features; at++) {
        risen[at] = -1;
    }
}

void pp_match_note_rises(const pp_match_side *side) { first_rises(side, -1, side->risen); }

void pp_match_situation(const float *own, const pp_match_side *theirs, float *situation) {
    int64_t features = theirs->features;
    signed_logs(own, features, situation);
    signed_logs(theirs->state, features, situation + features);
    for (int64_t at = 0; at < features; at++) {
        situation[2 * features + at] = own[at] - theirs->state[at];
    }
    first_rises(theirs, theirs->step + 1, situation + 3 * features);
}

void pp_match_signature(const pp_match_side *side, double step, float *signature) {
    signed_logs(side->state, side->features, signature);
    first_rises(side, (float)(step + 1), signature + side->features);
}
