/* The splits of many trees. Leaves are numbered through all trees, and linked as ~leaf. */
#ifndef PP_FOREST_H
#define PP_FOREST_H

#include "base/reader.h"

typedef struct pp_forest {
    const int32_t *roots, *feature, *children;
    const float *threshold;
    int64_t inputs, trees, leaves;
} pp_forest;

/* Reads "inputs", "roots", "feature", "threshold" and "children". */
pp_forest pp_read_forest(pp_reader *reader);

/* For each of `count` rows of inputs, the leaf that it reaches in each tree. */
void pp_forest_leaves(const pp_forest *forest, const float *rows, int64_t count, int32_t *leaves);

#endif
