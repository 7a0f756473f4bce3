#include "learning/dense.h"

#include <string.h>

/* So many sums are kept apart, in registers, which lets a compiler use vector instructions. */
enum { LANES = 8, BLOCK_BYTES = 128 };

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

#define DEFINE_ACCUMULATE(name, real)                                                              \
    void name(const real *inputs, const real *matrix, int64_t rows, int64_t columns,               \
              real *outputs) {                                                                     \
        enum { BLOCK = BLOCK_BYTES / sizeof(real) };                                               \
        int64_t first = 0;                                                                         \
        for (; first + BLOCK <= columns; first += BLOCK) {                                         \
            real sums[BLOCK];                                                                      \
            memcpy(sums, outputs + first, sizeof sums);                                            \
            for (int64_t row = 0; row < rows; row++) {                                             \
                const real *weights = matrix + row * columns + first;                              \
                for (int lane = 0; lane < BLOCK; lane++) {                                         \
                    sums[lane] += inputs[row] * weights[lane];                                     \
                }                                                                                  \
            }                                                                                      \
            memcpy(outputs + first, sums, sizeof sums);                                            \
        }                                                                                          \
        for (int64_t row = 0; first < columns && row < rows; row++) {                              \
            real input = inputs[row];                                                              \
            for (int64_t column = first; column < columns; column++) {                             \
                outputs[column] += input * matrix[row * columns + column];                         \
            }                                                                                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_DOT(pp_dot_f64, double)
DEFINE_DOT(pp_dot_f32, float)
DEFINE_ACCUMULATE(pp_accumulate_f64, double)
DEFINE_ACCUMULATE(pp_accumulate_f32, float)
