/* Sweeping the grid to and fro until nothing changes is quicker here than Dijkstra's heap. */
#include "trajectories/obstacles/distances.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { ONWARD = 1, BACK = 2 }; /* The bits of `pending`. */
/* Equal routes differ by less, and need not replace each other. */
static const double ROUNDING = 1e-6;

static inline void relax(const double *costs, pp_path_distances *found, int32_t node, int32_t from,
                         double half_length) {
    double distance = found->from_source[from] + half_length * (costs[node] + costs[from]);
    if (distance < found->from_source[node] - ROUNDING) {
        found->from_source[node] = distance;
        found->previous[node] = (int16_t)from;
    }
}

static void relax_along(const double *costs, int32_t columns, int32_t row,
                        pp_path_distances *found) {
    int32_t first = row * columns, last = first + columns - 1;
    for (int32_t node = first + 1; node <= last; node++) {
        relax(costs, found, node, node - 1, 0.5);
    }
    for (int32_t node = last - 1; node >= first; node--) {
        relax(costs, found, node, node + 1, 0.5);
    }
    found->pending[row] = ONWARD | BACK;
}

/* Most rows are not improved. This finds that out in vectors, as it writes nothing. */
static bool may_improve(const double *costs, const double *distances, int32_t first, int32_t end,
                        int32_t offset, double half_length) {
    int64_t shorter = 0;
    for (int64_t node = first; node < end; node++) {
        double distance =
            distances[node + offset] + half_length * (costs[node] + costs[node + offset]);
        shorter |= distance < distances[node] - ROUNDING;
    }
    return shorter;
}

static bool relax_across(const double *costs, int32_t columns, int32_t row, int32_t from,
                         pp_path_distances *found) {
    bool improved = false;
    for (int shift = -1; shift <= 1; shift++) {
        double half_length = shift ? sqrt(0.5) : 0.5;
        int32_t first = row * columns + (shift < 0), end = (row + 1) * columns - (shift > 0);
        int32_t offset = (from - row) * columns + shift;
        if (may_improve(costs, found->from_source, first, end, offset, half_length)) {
            for (int32_t node = first; node < end; node++) {
                relax(costs, found, node, node + offset, half_length);
            }
            improved = true;
        }
    }
    return improved;
}

static bool sweep(const double *costs, int32_t rows, int32_t columns, int direction,
                  pp_path_distances *found) {
    bool improved = false;
    for (int32_t step = 0; step + 1 < rows; step++) {
        int32_t from = direction == ONWARD ? step : rows - 1 - step;
        int32_t row = direction == ONWARD ? from + 1 : from - 1;
        bool pending = found->pending[from] & direction;
        found->pending[from] &= (uint8_t)~direction;
        if (pending && relax_across(costs, columns, row, from, found)) {
            relax_along(costs, columns, row, found);
            improved = true;
        }
    }
    return improved;
}

void pp_path_find_distances(const double *costs, int32_t rows, int32_t columns, int32_t source,
                            pp_path_distances *found) {
    for (int32_t node = 0; node < rows * columns; node++) {
        found->from_source[node] = node == source ? 0 : INFINITY;
        found->previous[node] = -1;
    }
    memset(found->pending, 0, (size_t)rows);
    relax_along(costs, columns, source / columns, found);
    /* An onward sweep passes on all that it changes, so only the one back can leave work. */
    do {
        sweep(costs, rows, columns, ONWARD, found);
    } while (sweep(costs, rows, columns, BACK, found));
}
