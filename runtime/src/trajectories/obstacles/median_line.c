#include "trajectories/obstacles/median_line.h"

#include <math.h>

enum { LANES = 8 }; /* So many sums are kept apart, which lets a compiler use vectors. */

typedef struct pulls {
    float x[LANES], y[LANES], weight[LANES];
} pulls;

/* With a `reach` of 0, all distances count alike, which gives the mean. */
static inline void add_pull(pulls *sums, int64_t lane, float dx, float dy, float weight,
                            float reach, float softness) {
    weight /= sqrtf(reach * (dx * dx + dy * dy) + softness);
    sums->x[lane] += weight * dx;
    sums->y[lane] += weight * dy;
    sums->weight[lane] += weight;
}

pp_point pp_path_median_point(const float *x, const float *y, const float *weights, int64_t count,
                              double softness, int64_t rounds) {
    float middle_x = 0, middle_y = 0, squared = (float)(softness * softness);
    for (int64_t turn = 0; turn <= rounds; turn++) {
        float reach = turn ? 1.0F : 0.0F, sum_x = 0, sum_y = 0, total = 0;
        pulls sums = {{0}, {0}, {0}};
        int64_t at = 0;
        for (; at + LANES <= count; at += LANES) {
            for (int64_t lane = 0; lane < LANES; lane++) {
                add_pull(&sums, lane, x[at + lane] - middle_x, y[at + lane] - middle_y,
                         weights[at + lane], reach, squared);
            }
        }
        for (int lane = 0; lane < LANES; lane++) {
            sum_x += sums.x[lane];
            sum_y += sums.y[lane];
            total += sums.weight[lane];
        }
        pulls rest = {{sum_x}, {sum_y}, {total}};
        for (; at < count; at++) {
            add_pull(&rest, 0, x[at] - middle_x, y[at] - middle_y, weights[at], reach, squared);
        }
        middle_x += rest.x[0] / rest.weight[0];
        middle_y += rest.y[0] / rest.weight[0];
    }
    return (pp_point){middle_x, middle_y};
}

void pp_path_median_line(pp_path_bundle *bundle, const double *weights, double softness,
                         int64_t rounds, pp_point *line) {
    int64_t stride = bundle->stride;
    float *x = bundle->scratch, *y = x + stride, *kept = y + stride;
    for (int64_t point = 0; point < PP_PATH_POINTS; point++) {
        const float *along = bundle->places + point * stride;
        const float *across = along + PP_PATH_POINTS * stride;
        int64_t count = 0;
        for (int64_t at = 0; at < bundle->count; at++) {
            x[count] = along[at];
            y[count] = across[at];
            kept[count] = (float)weights[at];
            count += weights[at] > 0;
        }
        line[point] = pp_path_median_point(x, y, kept, count, softness, rounds);
    }
}
