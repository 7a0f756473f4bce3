/* A network's prediction from inputs of which many are zero, as the traces of absent fluents are.
 * The first layer is nearly all of the work, and it is the same without their rows. */
#ifndef PP_ACTIVITIES_SPARSE_H
#define PP_ACTIVITIES_SPARSE_H

#include "learning/network.h"

/* `places` has the index of each of the `count` values that are not zero. */
typedef struct pp_sparse_traces {
    const float *values;
    const int32_t *places;
    int64_t count;
} pp_sparse_traces;

/* `places` needs room for all `width` of them. */
pp_sparse_traces pp_sparse_traces_of(const float *values, int64_t width, int32_t *places);

/* Gives what `pp_network_predict` would. */
const float *pp_sparse_traces_predict(const pp_network *network, const pp_sparse_traces *inputs,
                                      float *scratch);

#endif
