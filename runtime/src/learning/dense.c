#include "learning/dense.h"

#include <string.h>

#include "base/numbers.h"

/* So many sums are kept apart, in registers, which lets a compiler use vector instructions. */
enum { LANES = 8, BLOCK_BYTES = 128, SMALL_BLOCK_BYTES = 16 };
enum { LISTED = 128 }; /* Inputs that are sifted at a time. */

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type. */
#define DEFINE_DOT(name, real)                                                                     \
    real name(const real *first, const real *second, int64_t count) {                              \
        real sums[LANES] = {0};                                                                    \
        int64_t at = 0;                                                                            \
        for (; at + LANES <= count; at += LANES) {                                                 \
            for (int lane = 0; lane < LANES; lane++) {                                             \
                sums[lane] += first[at + lane] * second[at + lane];                                \
            }                                                                                      \
        }                                                                                          \
        real sum = 0;                                                                              \
        for (int lane = 0; lane < LANES; lane++) {                                                 \
            sum += sums[lane];                                                                     \
        }                                                                                          \
        for (; at < count; at++) {                                                                 \
            sum += first[at] * second[at];                                                         \
        }                                                                                          \
        return sum;                                                                                \
    }

/* Adds to as many whole blocks of outputs as there are from `first`. `ROW` is the row for `at`. */
#define ADD_BLOCKS(real, width, count, ROW)                                                        \
    for (; first + (width) <= columns; first += (width)) {                                         \
        real sums[width];                                                                          \
        memcpy(sums, outputs + first, sizeof sums);                                                \
        for (int64_t at = 0; at < (count); at++) {                                                 \
            const real *weights = matrix + (ROW) * columns + first;                                \
            for (int lane = 0; lane < (width); lane++) {                                           \
                sums[lane] += inputs[ROW] * weights[lane];                                         \
            }                                                                                      \
        }                                                                                          \
        memcpy(outputs + first, sums, sizeof sums);                                                \
    }

#define ADD_ROWS(real, count, ROW)                                                                 \
    enum { BLOCK = BLOCK_BYTES / sizeof(real), SMALL_BLOCK = SMALL_BLOCK_BYTES / sizeof(real) };   \
    int64_t first = 0;                                                                             \
    ADD_BLOCKS(real, BLOCK, count, ROW)                                                            \
    ADD_BLOCKS(real, BLOCK / 2, count, ROW)                                                        \
    ADD_BLOCKS(real, SMALL_BLOCK, count, ROW)                                                      \
    ADD_BLOCKS(real, 1, count, ROW)

#define DEFINE_ACCUMULATE(name, real)                                                              \
    void name(const real *inputs, const real *matrix, int64_t rows, int64_t columns,               \
              real *outputs) {                                                                     \
        ADD_ROWS(real, rows, at)                                                                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_DOT(pp_dot_f64, double)
DEFINE_DOT(pp_dot_f32, float)
DEFINE_ACCUMULATE(pp_accumulate_f64, double)
DEFINE_ACCUMULATE(pp_accumulate_f32, float)

void pp_accumulate_rectified_f32(const float *inputs, const float *matrix, int64_t rows,
                                 int64_t columns, float *outputs) {
    for (int64_t row = 0; row < rows;) {
        int64_t listed[LISTED], count = 0;
        for (int64_t end = pp_fewer(row + LISTED, rows); row < end; row++) {
            listed[count] = row;
            count += inputs[row] > 0;
        }
        ADD_ROWS(float, count, listed[at])
    }
}
