/* A small feed-forward network, with a rectifier after each layer but the last. */
#ifndef PP_NETWORK_H
#define PP_NETWORK_H

#include "base/reader.h"

enum { PP_MAX_LAYERS = 8 };

typedef struct pp_layer {
    const float *weights, *bias;
    int64_t inputs, outputs;
} pp_layer;

/* `scratch` is how many floats a prediction needs to work in. */
typedef struct pp_network {
    pp_layer layers[PP_MAX_LAYERS];
    int64_t depth, inputs, outputs, scratch;
} pp_network;

/* Reads "layers/<n>/weights" and "layers/<n>/bias". */
pp_network pp_read_network(pp_reader *reader);

/* The outputs for one row of inputs. They lie in `scratch`. */
const float *pp_network_predict(const pp_network *network, const float *inputs, float *scratch);

#endif
