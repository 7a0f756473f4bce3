#include "learning/network.h"

#include <string.h>

#include "learning/dense.h"

pp_network pp_read_network(pp_reader *reader) {
    pp_network network = {.depth = pp_read_whole(reader, "layers", 1, PP_MAX_LAYERS)};
    for (int64_t at = 0; at < network.depth; at++) {
        pp_layer *layer = &network.layers[at];
        pp_reader_enter(reader, "layers", at);
        layer->inputs = at ? network.outputs : pp_read_rows(reader, "weights");
        layer->outputs = network.outputs = pp_read_rows(reader, "bias");
        layer->weights = pp_read_f32(reader, "weights", layer->inputs * layer->outputs);
        layer->bias = pp_read_f32(reader, "bias", layer->outputs);
        pp_reader_leave(reader, at);
        network.scratch += layer->outputs;
    }
    network.inputs = network.layers[0].inputs;
    return network;
}

const float *pp_network_predict(const pp_network *network, const float *inputs, float *scratch) {
    for (int64_t at = 0; at < network->depth; at++) {
        const pp_layer *layer = &network->layers[at];
        memcpy(scratch, layer->bias, (size_t)layer->outputs * sizeof *scratch);
        if (at == 0) {
            pp_accumulate_f32(inputs, layer->weights, layer->inputs, layer->outputs, scratch);
        } else {
            pp_accumulate_rectified_f32(inputs, layer->weights, layer->inputs, layer->outputs,
                                        scratch);
        }
        inputs = scratch;
        scratch += layer->outputs;
    }
    return inputs;
}
