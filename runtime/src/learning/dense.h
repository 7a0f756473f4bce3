/* Sums of products. Their order is fixed, so every platform and vector width gives the same. */
#ifndef PP_DENSE_H
#define PP_DENSE_H

#include <stdint.h>

double pp_dot_f64(const double *first, const double *second, int64_t count);
float pp_dot_f32(const float *first, const float *second, int64_t count);

/* Adds `inputs` times a matrix, which has a row for each of them, to `outputs`. */
void pp_accumulate_f64(const double *inputs, const double *matrix, int64_t rows, int64_t columns,
                       double *outputs);
void pp_accumulate_f32(const float *inputs, const float *matrix, int64_t rows, int64_t columns,
                       float *outputs);

/* The same behind a rectifier: inputs that are not above 0 count as 0, and their rows are not read.
 */
void pp_accumulate_rectified_f32(const float *inputs, const float *matrix, int64_t rows,
                                 int64_t columns, float *outputs);

#endif
