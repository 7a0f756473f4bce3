/* The parameters of a model of activities, and its answer from the traces of one moment. */
#ifndef PP_ACTIVITIES_WATCHER_H
#define PP_ACTIVITIES_WATCHER_H

#include "activities/discretizer.h"
#include "activities/sparse.h"
#include "activities/traces.h"
#include "base/model.h"

typedef struct pp_watcher {
    double tick; /* In seconds. */
    double step; /* In ticks. */
    bool of_series;
    pp_series_discretizer discretizer; /* Empty for a model of intervals. */
    int64_t max_ticks_per_call;        /* Of a longer gap, only the end is followed tick by tick. */

    pp_trace_filter filter;
    const int64_t *chosen; /* The fluent that each column of the traces follows. */
    /* The column of each fluent, at 1 more than its number, so that PP_NONE has one too. All that
     * are not followed share one spare column, after the others. */
    const int32_t *columns;

    const pp_network *networks;
    int64_t network_count, labels, scratch;
    double temperature;
    double threshold; /* The answer is "none" unless one label is this likely. */
} pp_watcher;

/* NULL after a failure. */
const pp_watcher *pp_read_watcher(pp_reader *reader, const pp_model *model);

/* The label to answer for a finished row of features, and the probability of each. */
int32_t pp_watcher_predict(const pp_watcher *watcher, const pp_sparse_traces *row, float *scratch,
                           double *probabilities);

#endif
