#include "activities/watcher.h"

#include <float.h>

#include "base/numbers.h"

/* These are far above what a fit gives, and bound the memory and the time that a pack can take. */
enum { MAX_FLUENTS = 1 << 16, MAX_NETWORKS = 16, MAX_TICKS_PER_CALL = 1024 };
/* The log of the least odds against the likeliest label, so that no probability is 0. */
static const double FAINTEST = -40;

static const int32_t *columns_of(pp_reader *reader, const pp_watcher *watcher, int64_t fluents) {
    int32_t *columns = PP_NEW(reader->arena, int32_t, fluents + 1);
    if (!pp_reader_ok(reader)) {
        return NULL;
    }
    for (int64_t at = 0; at <= fluents; at++) {
        columns[at] = (int32_t)watcher->filter.fluents;
    }
    for (int32_t column = 0; column < watcher->filter.fluents; column++) {
        columns[watcher->chosen[column] + 1] = column;
    }
    return columns;
}

/* Returns how many fluents there are, followed or not. */
static int64_t read_traces(pp_reader *reader, pp_watcher *watcher) {
    pp_reader_enter(reader, "traces", PP_NONE);
    int64_t fluents = pp_read_whole(reader, "fluents", 1, MAX_FLUENTS);
    int64_t followed = pp_read_rows(reader, "chosen");
    pp_expect(reader, followed <= MAX_FLUENTS, "fewer fluents to follow");
    watcher->step = pp_read_number(reader, "step", DBL_MIN, DBL_MAX);
    watcher->chosen = pp_read_i64(reader, "chosen", followed, 0, fluents);
    watcher->filter = pp_read_trace_filter(reader, followed);
    watcher->columns = columns_of(reader, watcher, fluents);
    pp_reader_leave(reader, PP_NONE);
    return fluents;
}

static void read_networks(pp_reader *reader, pp_watcher *watcher) {
    watcher->network_count = pp_read_whole(reader, "networks", 1, MAX_NETWORKS);
    pp_network *networks = PP_NEW(reader->arena, pp_network, watcher->network_count);
    for (int64_t at = 0; at < watcher->network_count && pp_reader_ok(reader); at++) {
        pp_reader_enter(reader, "networks", at);
        networks[at] = pp_read_network(reader);
        pp_reader_leave(reader, at);
        bool fits = networks[at].inputs == pp_trace_filter_width(&watcher->filter) &&
                    networks[at].outputs == watcher->labels && watcher->labels > 0;
        pp_expect(reader, fits, "networks from the traces to the labels");
        watcher->scratch = pp_more(watcher->scratch, networks[at].scratch);
    }
    watcher->networks = networks;
}

const pp_watcher *pp_read_watcher(pp_reader *reader, const pp_model *model) {
    pp_watcher *watcher = PP_NEW(reader->arena, pp_watcher, 1);
    if (!watcher) {
        return NULL;
    }
    watcher->labels = pp_model_count(model, PP_LABELS);
    watcher->tick = pp_read_number(reader, "tick", DBL_MIN, DBL_MAX);
    watcher->temperature = pp_read_number(reader, "temperature", DBL_MIN, DBL_MAX);
    watcher->threshold = pp_read_number(reader, "threshold", -DBL_MAX, DBL_MAX);
    watcher->max_ticks_per_call =
        pp_read_whole(reader, "max_ticks_per_call", 1, MAX_TICKS_PER_CALL);
    int64_t fluents = read_traces(reader, watcher);
    read_networks(reader, watcher);

    pp_reader_enter(reader, "series", PP_NONE);
    watcher->of_series = pp_reader_has(reader, "types");
    if (watcher->of_series) {
        watcher->discretizer = pp_read_series_discretizer(reader, fluents);
    }
    pp_reader_leave(reader, PP_NONE);

    int64_t features = watcher->of_series ? watcher->discretizer.channels.count : fluents;
    bool named = features == pp_model_count(model, PP_FEATURES);
    return pp_expect(reader, named, "a name for each channel or fluent") ? watcher : NULL;
}

/* Turns scores into probabilities, and returns the likeliest label. */
static int32_t softmax(double *values, int64_t count, double temperature) {
    int32_t best = 0;
    for (int32_t at = 1; at < count; at++) {
        best = values[at] > values[best] ? at : best;
    }
    double highest = values[best], total = 0;
    for (int64_t at = 0; at < count; at++) {
        values[at] = exp(pp_max((values[at] - highest) / temperature, FAINTEST));
        total += values[at];
    }
    for (int64_t at = 0; at < count; at++) {
        values[at] /= total;
    }
    return best;
}

int32_t pp_watcher_predict(const pp_watcher *watcher, const pp_sparse_traces *row, float *scratch,
                           double *probabilities) {
    for (int64_t at = 0; at < watcher->labels; at++) {
        probabilities[at] = 0;
    }
    double share = 1 / (double)watcher->network_count;
    for (int64_t member = 0; member < watcher->network_count; member++) {
        const float *scores = pp_sparse_traces_predict(&watcher->networks[member], row, scratch);
        for (int64_t at = 0; at < watcher->labels; at++) {
            /* The weights in a pack are finite, but their sums need not be. */
            probabilities[at] += share * pp_clamp(scores[at], -FLT_MAX, FLT_MAX);
        }
    }
    int32_t best = softmax(probabilities, watcher->labels, watcher->temperature);
    return probabilities[best] >= watcher->threshold ? best : (int32_t)watcher->labels - 1;
}
