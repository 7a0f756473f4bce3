#include "trajectories/sorting.h"

#include <stdbool.h>

enum { MAX_WIDTH = 4 };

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

void pp_path_sort(double *rows, int64_t count, int64_t width) {
    if (width == 1) { /* As a constant, it lets the compiler drop the inner loops. */
        sort_rows(rows, count, 1);
    } else {
        sort_rows(rows, count, width);
    }
}
