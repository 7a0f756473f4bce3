#include "trajectories/sorting.h"

#include <string.h>

enum { MAX_WIDTH = 4 };
enum { MAX_RANKED = 96 }; /* Up to so many values, comparing all pairs is the quicker way. */

static inline bool precedes(const double *first, const double *second, int64_t width) {
    int64_t at = 0;
    while (at + 1 < width && first[at] == second[at]) {
        at++;
    }
    return first[at] < second[at];
}

static inline void copy_row(double *to, const double *from, int64_t width) {
    for (int64_t at = 0; at < width; at++) {
        to[at] = from[at];
    }
}

/* Shell's sort. */
static inline void sort_rows(double *rows, int64_t count, int64_t width) {
    int64_t gap = 1;
    while (gap < count / 9) {
        gap = 3 * gap + 1; /* Knuth's sequence. */
    }
    for (; gap > 0; gap /= 3) {
        for (int64_t next = gap; next < count; next++) {
            double row[MAX_WIDTH] = {0};
            copy_row(row, rows + next * width, width);
            int64_t at = next;
            for (; at >= gap && precedes(row, rows + (at - gap) * width, width); at -= gap) {
                copy_row(rows + at * width, rows + (at - gap) * width, width);
            }
            copy_row(rows + at * width, row, width);
        }
    }
}

/* Puts each value after all that are less. It runs in vectors, and has no branch to foresee. */
static void sort_by_rank(double *values, int64_t count) {
    enum { LANES = 8 };
    double given[MAX_RANKED] = {0};
    uint8_t ties[MAX_RANKED] = {0};
    memcpy(given, values, (size_t)count * sizeof *values);
    for (int64_t first = 0; first < count; first += LANES) {
        int64_t ranks[LANES] = {0};
        for (int64_t other = 0; other < count; other++) {
            for (int lane = 0; lane < LANES; lane++) {
                ranks[lane] += given[other] < given[first + lane];
            }
        }
        for (int lane = 0; lane < LANES && first + lane < count; lane++) {
            values[ranks[lane] + ties[ranks[lane]]++] = given[first + lane];
        }
    }
}

void pp_path_sort(double *rows, int64_t count, int64_t width) {
    if (width == 1 && count <= MAX_RANKED) {
        sort_by_rank(rows, count);
    } else if (width == 1) { /* As a constant, it lets the compiler drop the inner loops. */
        sort_rows(rows, count, 1);
    } else if (width == MAX_WIDTH) {
        sort_rows(rows, count, MAX_WIDTH);
    } else {
        sort_rows(rows, count, width);
    }
}

bool pp_path_is_in_order(const double *rows, int64_t count, int64_t width) {
    bool in_order = true;
    for (int64_t at = 1; at < count; at++) {
        in_order &= rows[(at - 1) * width] <= rows[at * width];
    }
    return in_order;
}
