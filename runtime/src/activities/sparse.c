#include "activities/sparse.h"

#include <string.h>

/* So many rows are added in one pass, so that the sums are seldom loaded and stored. */
enum { ABREAST = 8 };

pp_sparse_traces pp_sparse_traces_of(const float *values, int64_t width, int32_t *places) {
    int64_t count = 0;
    for (int32_t at = 0; at < width; at++) {
        places[count] = at;
        count += values[at] != 0;
    }
    return (pp_sparse_traces){values, places, count};
}

static inline void add_rows(const pp_layer *layer, const float *values, const int32_t *places,
                            int count, float *restrict sums) {
    const float *rows[ABREAST];
    float inputs[ABREAST];
    int64_t units = layer->outputs;
    for (int at = 0; at < count; at++) {
        rows[at] = layer->weights + places[at] * units;
        inputs[at] = values[places[at]];
    }
    for (int64_t unit = 0; unit < units; unit++) {
        float sum = sums[unit];
        for (int at = 0; at < count; at++) {
            sum += inputs[at] * rows[at][unit];
        }
        sums[unit] = sum;
    }
}

const float *pp_sparse_traces_predict(const pp_network *network, const pp_sparse_traces *inputs,
                                      float *scratch) {
    const pp_layer *first = &network->layers[0];
    memcpy(scratch, first->bias, (size_t)first->outputs * sizeof *scratch);
    int64_t done = 0;
    for (; done + ABREAST <= inputs->count; done += ABREAST) {
        add_rows(first, inputs->values, inputs->places + done, ABREAST, scratch);
    }
    for (; done < inputs->count; done++) {
        add_rows(first, inputs->values, inputs->places + done, 1, scratch);
    }
    pp_network rest = {.depth = network->depth - 1};
    memcpy(rest.layers, network->layers + 1, (size_t)rest.depth * sizeof *rest.layers);
    for (int64_t unit = 0; rest.depth > 0 && unit < first->outputs; unit++) {
        scratch[unit] = scratch[unit] > 0 ? scratch[unit] : 0;
    }
    return pp_network_predict(&rest, scratch, scratch + first->outputs);
}
