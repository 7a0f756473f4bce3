#include "trajectories/weiszfeld.h"

#include "base/numbers.h"
#include "trajectories/singles.h"

enum { POINTS = PP_PATH_STRETCH, VALUES = PP_PATH_STRETCH_VALUES };
void pp_path_mean_stretch(pp_path_stretches stretches, float *mean) {
    float sums[VALUES] = {0}, total = 0;
    for (int64_t at = 0; at < stretches.count; at++) {
        const float *own = stretches.table + (int64_t)stretches.rows[at] * VALUES;
        for (int value = 0; value < VALUES; value++) {
            sums[value] += stretches.weights[at] * own[value];
        }
        total += stretches.weights[at];
    }
    for (int value = 0; value < VALUES; value++) {
        mean[value] = sums[value] / total;
    }
}

/* One round, for so few points that their sums stay in registers. */
static void step(pp_path_stretches stretches, float squared_softness, float step_size,
                 float *restrict median) {
    float pull_x[LANES] = {0}, pull_y[LANES] = {0}, total[LANES] = {0};
    for (int64_t at = 0; at < stretches.count; at++) {
        const float *own = stretches.table + (int64_t)stretches.rows[at] * VALUES;
        for (int lane = 0; lane < LANES; lane++) {
            float x = own[lane] - median[lane], y = own[POINTS + lane] - median[POINTS + lane];
            float weight = stretches.weights[at] / sqrtf(x * x + y * y + squared_softness);
            pull_x[lane] += weight * x;
            pull_y[lane] += weight * y;
            total[lane] += weight;
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        median[lane] += step_size * pull_x[lane] / total[lane];
        median[POINTS + lane] += step_size * pull_y[lane] / total[lane];
    }
}

void pp_path_weiszfeld(pp_path_stretches stretches, double softness, double step_size,
                       int64_t rounds, float *median) {
    for (int first = 0; first < POINTS; first += LANES) {
        for (int64_t turn = 0; turn < rounds; turn++) {
            step(stretches, (float)pp_square(softness), (float)step_size, median + first);
        }
        stretches.table += LANES;
    }
}
