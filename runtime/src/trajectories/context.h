/* A stroke's raw features as numbers: an angle is a unit vector, and a category is one-hot. */
#ifndef PP_PATH_CONTEXT_H
#define PP_PATH_CONTEXT_H

#include "base/reader.h"

/* With `levels` it is a category. `usual` stands for a number that is missing. */
typedef struct pp_path_column {
    int64_t levels;
    double usual;
    bool angle;
} pp_path_column;

typedef struct pp_path_context {
    const pp_path_column *columns;
    int64_t count, width;
} pp_path_context;

pp_path_context pp_read_path_context(pp_reader *reader);

/* Writes `width` numbers for `count` values. With NULL for those, all are missing. */
void pp_path_encode_context(const pp_path_context *context, const double *values, double *numbers);

#endif
