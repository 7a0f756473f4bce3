#include "decisions/population.h"

#include <string.h>

#include "base/numbers.h"

enum {
    MOST_NETWORKS = 16,   /* A fit has four. */
    MOST_UNITS = 1 << 20, /* In a layer; far more than a fit has. */
    BLOCK = 32            /* So many sums stay in vector registers. */
};
static const double LARGEST_SCORE = 1e30; /* Only damaged parameters come near it. */

pp_decision_population pp_read_decision_population(pp_reader *reader) {
    pp_reader_enter(reader, "featurizer", PP_NONE);
    pp_decision_population own = {.featurizer = pp_read_featurizer(reader)};
    pp_reader_leave(reader, PP_NONE);
    own.count = pp_read_whole(reader, "networks", 1, MOST_NETWORKS);
    pp_network *networks = PP_NEW(reader->arena, pp_network, own.count);
    if (!pp_reader_ok(reader)) {
        return own;
    }
    own.networks = networks;
    own.widest = own.inputs = pp_featurizer_width(&own.featurizer);
    own.outputs = own.featurizer.options ? 1 : own.featurizer.named + 1;
    for (int64_t at = 0; at < own.count; at++) {
        pp_reader_enter(reader, "networks", at);
        networks[at] = pp_read_network(reader);
        pp_reader_leave(reader, at);
        bool fits = networks[at].inputs == own.inputs && networks[at].outputs == own.outputs;
        pp_expect(reader, fits, "networks from the features to scores");
        for (int64_t layer = 0; layer < networks[at].depth; layer++) {
            own.widest = pp_more(own.widest, networks[at].layers[layer].outputs);
        }
    }
    pp_expect(reader, own.widest <= MOST_UNITS, "narrower networks");
    return own;
}

static pp_active_units take_units(pp_arena *arena, int64_t count) {
    pp_active_units units = {.places = PP_NEW(arena, int32_t, count)};
    units.values = PP_NEW(arena, float, count);
    return units;
}

pp_population_room pp_population_room_take(pp_arena *arena,
                                           const pp_decision_population *population) {
    pp_population_room room = {.units = PP_NEW(arena, float, population->widest)};
    room.shared = PP_NEW(arena, float, population->count * population->widest);
    room.outputs = PP_NEW(arena, float, population->outputs);
    room.inputs = take_units(arena, population->inputs);
    room.hidden = take_units(arena, population->widest);
    return room;
}

/* Most inputs and hidden units are zero, so their weights are never read. No branch depends on a
 * unit, as it could not be predicted. */
static void find_active(const float *units, int64_t count, bool rectify, pp_active_units *active) {
    int32_t *places = active->places;
    float *values = active->values;
    int64_t found = 0;
    for (int64_t at = 0; at < count; at++) {
        float unit = units[at];
        places[found] = (int32_t)at;
        values[found] = unit;
        found += rectify ? unit > 0 : unit != 0;
    }
    active->count = found;
}

/* The layer's sums over the active units, which begin from `start`. */
static void weigh(const pp_layer *layer, const pp_active_units *active, const float *start,
                  float *sums) {
    int64_t first = 0, columns = layer->outputs;
    for (; first + BLOCK <= columns; first += BLOCK) {
        float block[BLOCK];
        memcpy(block, start + first, sizeof block);
        for (int64_t at = 0; at < active->count; at++) {
            const float *weights = layer->weights + active->places[at] * columns + first;
            for (int lane = 0; lane < BLOCK; lane++) {
                block[lane] += active->values[at] * weights[lane];
            }
        }
        memcpy(sums + first, block, sizeof block);
    }
    for (; first < columns; first++) {
        float sum = start[first];
        for (int64_t at = 0; at < active->count; at++) {
            sum += active->values[at] * layer->weights[active->places[at] * columns + first];
        }
        sums[first] = sum;
    }
}

/* Goes on from the shared sums, with the room's active inputs, to the networks' mean outputs. */
static void finish(const pp_decision_population *population, pp_population_room *room) {
    memset(room->outputs, 0, (size_t)population->outputs * sizeof(float));
    for (int64_t at = 0; at < population->count; at++) {
        const pp_network *network = &population->networks[at];
        weigh(network->layers, &room->inputs, room->shared + at * population->widest, room->units);
        for (int64_t depth = 1; depth < network->depth; depth++) {
            const pp_layer *layer = &network->layers[depth];
            find_active(room->units, layer->inputs, true, &room->hidden);
            weigh(layer, &room->hidden, layer->bias, room->units);
        }
        for (int64_t output = 0; output < population->outputs; output++) {
            room->outputs[output] += room->units[output] / (float)population->count;
        }
    }
}

void pp_population_log_odds(const pp_decision_population *population, const pp_choice *choice,
                            pp_population_room *room, double *log_odds) {
    const pp_featurizer *featurizer = &population->featurizer;
    size_t input_bytes = (size_t)population->inputs * sizeof(float);
    pp_option_spread spread;
    memset(room->units, 0, input_bytes);
    pp_choice_shared_inputs(featurizer, choice, &spread, room->units);
    find_active(room->units, population->inputs, false, &room->inputs);
    for (int64_t at = 0; at < population->count; at++) {
        const pp_layer *first = population->networks[at].layers;
        weigh(first, &room->inputs, first->bias, room->shared + at * population->widest);
    }
    if (!featurizer->options) {
        room->inputs.count = 0;
        finish(population, room);
    }
    for (int64_t option = 0; option < choice->count; option++) {
        if (featurizer->options) {
            memset(room->units, 0, input_bytes);
            pp_choice_option_inputs(featurizer, choice, &spread, option, room->units);
            find_active(room->units, population->inputs, false, &room->inputs);
            finish(population, room);
        }
        int64_t output = pp_fewer(choice->actions[option], population->outputs - 1);
        log_odds[option] = room->outputs[output];
    }
    pp_choice_log_softmax(log_odds, choice->count);
}

void pp_choice_log_softmax(double *scores, int64_t count) {
    double best = -LARGEST_SCORE, total = 0;
    for (int64_t at = 0; at < count; at++) {
        scores[at] = pp_clamp(scores[at], -LARGEST_SCORE, LARGEST_SCORE);
        best = pp_max(best, scores[at]);
    }
    for (int64_t at = 0; at < count; at++) {
        scores[at] -= best;
        total += scores[at] < 0 ? exp(scores[at]) : 1;
    }
    double shift = log(total);
    for (int64_t at = 0; at < count; at++) {
        scores[at] -= shift;
    }
}
