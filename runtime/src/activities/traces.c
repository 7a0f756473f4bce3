#include "activities/traces.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    CHANGES = 2,    /* Only the quickest traces tell of a change; each is set beside the next. */
    MAX_SPANS = 16, /* A fit uses four. */
    LANES = 8       /* So many sums are kept apart, which lets a compiler use vectors. */
};
/* Left alone, a trace would fade into subnormal numbers, which are slow. */
static const float FADED = 1e-6F;
static const double MAX_GAIN = 1e6; /* Far above any fit's, and well within a float. */

pp_trace_filter pp_read_trace_filter(pp_reader *reader, int64_t fluents) {
    pp_trace_filter filter = {.span_count = pp_read_rows(reader, "spans"), .fluents = fluents};
    filter.spans = pp_read_f64(reader, "spans", filter.span_count);
    filter.recency = pp_read_number(reader, "recency", DBL_MIN, DBL_MAX);
    filter.change_gain = pp_read_number(reader, "change_gain", -MAX_GAIN, MAX_GAIN);
    bool usable = filter.spans && filter.span_count > CHANGES && filter.span_count <= MAX_SPANS;
    for (int64_t at = 0; usable && at < filter.span_count; at++) {
        usable = filter.spans[at] > 0;
    }
    pp_expect(reader, usable && fluents > 0, "fluents to follow, and a few spans above zero");
    return filter;
}

int64_t pp_trace_filter_width(const pp_trace_filter *filter) {
    return (filter->span_count + 1) * filter->fluents + CHANGES;
}

void pp_trace_filter_advance(const pp_trace_filter *filter, const float *shares, double steps,
                             float *row) {
    int64_t fluents = filter->fluents;
    for (int64_t span = 0; span < filter->span_count; span++, row += fluents) {
        float rate = (float)(1 - exp(-steps / filter->spans[span]));
        for (int64_t at = 0; at < fluents; at++) {
            float trace = row[at] + rate * (shares[at] - row[at]);
            row[at] = trace > FADED ? trace : 0;
        }
    }
    float decay = (float)exp(-steps / filter->recency);
    for (int64_t at = 0; at < fluents; at++) {
        float decayed = row[at] * decay, trace = shares[at] > 0 ? 1 : decayed;
        row[at] = trace > FADED ? trace : 0;
    }
}

static float total_difference(const float *first, const float *second, int64_t count) {
    float sums[LANES] = {0}, sum = 0;
    int64_t at = 0;
    for (; at + LANES <= count; at += LANES) {
        for (int lane = 0; lane < LANES; lane++) {
            sums[lane] += fabsf(first[at + lane] - second[at + lane]);
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        sum += sums[lane];
    }
    for (; at < count; at++) {
        sum += fabsf(first[at] - second[at]);
    }
    return sum;
}

/* The mean difference between the first few traces of one row and of another. */
static void compare(const pp_trace_filter *filter, const float *first, const float *second,
                    float *changes) {
    int64_t fluents = filter->fluents;
    for (int64_t at = 0; at < CHANGES; at++) {
        float total = total_difference(first + at * fluents, second + at * fluents, fluents);
        changes[at] = (float)(filter->change_gain * total / (double)fluents);
    }
}

void pp_trace_filter_finish(const pp_trace_filter *filter, float *row) {
    compare(filter, row, row + filter->fluents, row + pp_trace_filter_width(filter) - CHANGES);
}

/* Goes through all steps, forwards or backwards. The rows lie `stride` floats apart. */
static void sweep(const pp_trace_filter *filter, const float *shares, int64_t steps, bool backwards,
                  float *rows, int64_t stride) {
    size_t size = (size_t)pp_trace_filter_width(filter) * sizeof *rows;
    const float *previous = NULL;
    for (int64_t done = 0; done < steps; done++) {
        int64_t step = backwards ? steps - 1 - done : done;
        float *row = rows + step * stride;
        if (previous) {
            memcpy(row, previous, size);
        } else {
            memset(row, 0, size);
        }
        pp_trace_filter_advance(filter, shares + step * filter->fluents, 1, row);
        pp_trace_filter_finish(filter, row);
        previous = row;
    }
}

void pp_trace_filter_rows(const pp_trace_filter *filter, const float *shares, int64_t steps,
                          bool bidirectional, float *rows) {
    int64_t width = pp_trace_filter_width(filter);
    int64_t stride = bidirectional ? 2 * width + CHANGES : width;
    sweep(filter, shares, steps, false, rows, stride);
    if (bidirectional && steps > 0) {
        sweep(filter, shares, steps, true, rows + width, stride);
        for (float *row = rows; row < rows + steps * stride; row += stride) {
            compare(filter, row, row + width, row + 2 * width);
        }
    }
}
