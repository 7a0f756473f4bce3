#include "activities/watch.h"

#include <string.h>

#include "base/errors.h"
#include "base/numbers.h"

/* Times are rounded to so many parts of a tick, as a table's are. */
static const double PARTS_OF_A_TICK = 1e5;
/* A sample that is early by this much of a tick, as after rounding, still completes it. */
static const double EARLY = 1e-3;
/* In ticks. Up to here, a double holds every one of them. */
static const double LATEST = 1e15;

pp_status pp_watch_create(const pp_model *model, pp_watch **watch, pp_error *error) {
    if (!watch) {
        return pp_fail(error, PP_INVALID, "the result is NULL");
    }
    *watch = NULL;
    pp_status status = pp_check_model(model, PP_ACTIVITIES, error);
    if (status) {
        return status;
    }
    const pp_watcher *watcher = model->parameters;
    int64_t channels = watcher->discretizer.channels.count;
    int64_t signals = watcher->discretizer.levels.signals;
    int64_t width = pp_trace_filter_width(&watcher->filter);
    pp_arena arena = pp_arena_begin(&model->arena.allocator);
    pp_watch own = {.watcher = watcher, .clock = {.now = -1, .tick = -1}};
    own.held = PP_NEW(&arena, float, watcher->filter.fluents + 1);
    own.traces = PP_NEW(&arena, float, width);
    own.samples = PP_NEW(&arena, double, 2 * channels);
    own.rows = PP_NEW(&arena, double, (PP_SERIES_HISTORY + 1) * channels);
    own.signals = PP_NEW(&arena, float, signals);
    own.scratch = PP_NEW(&arena, float, watcher->scratch);
    own.fluents = PP_NEW(&arena, int64_t, signals);
    own.places = PP_NEW(&arena, int32_t, width);
    own.probabilities = PP_NEW(&arena, double, watcher->labels);
    pp_watch *made = PP_NEW(&arena, pp_watch, 1);
    if (!made) {
        pp_arena_end(arena);
        return pp_arena_status(&arena, error);
    }
    own.arena = arena;
    *made = own;
    *watch = made;
    return PP_OK;
}

void pp_watch_destroy(pp_watch *watch) {
    if (watch) {
        pp_arena_end(watch->arena);
    }
}

static void advance(pp_watch *watch, double ticks) {
    const pp_watcher *watcher = watch->watcher;
    if (ticks > 0) {
        pp_trace_filter_advance(&watcher->filter, watch->held, ticks / watcher->step,
                                watch->traces);
        watch->answered = false;
    }
}

/* The previous fluents held until now, but the new ones get the latest tick. */
static void follow_fluents(pp_watch *watch, double now, const double *holding) {
    const pp_watcher *watcher = watch->watcher;
    double passed = now - watch->clock.now;
    advance(watch, passed - 1);
    for (int64_t column = 0; column < watcher->filter.fluents; column++) {
        watch->held[column] = fabs(holding[watcher->chosen[column]]) > 0 ? 1.0F : 0.0F;
    }
    advance(watch, pp_min(passed, 1));
}

/* Fills one of the watch's rows with the channels at a tick, between its two samples. */
static void resample(pp_watch *watch, double now, int64_t tick, int64_t row) {
    const pp_series_channels *channels = &watch->watcher->discretizer.channels;
    double times[2] = {watch->clock.now, now}, time = (double)tick;
    pp_series_resample(channels, times, watch->samples, 2, &time, 1,
                       watch->rows + row * channels->count);
}

/* Lets the tick of the last row pass. That row then becomes history. */
static void follow_row(pp_watch *watch) {
    const pp_watcher *watcher = watch->watcher;
    const pp_series_discretizer *own = &watcher->discretizer;
    pp_series_signals(&own->channels, &own->motion, watch->rows, 1, watch->signals);
    pp_signal_fluents(&own->levels, watch->signals, 1, watch->fluents);
    memset(watch->held, 0, (size_t)watcher->filter.fluents * sizeof *watch->held);
    for (int64_t signal = 0; signal < own->levels.signals; signal++) {
        watch->held[watcher->columns[watch->fluents[signal] + 1]] = 1;
    }
    advance(watch, 1);
    size_t history = (size_t)(PP_SERIES_HISTORY * own->channels.count) * sizeof *watch->rows;
    memmove(watch->rows, watch->rows + own->channels.count, history);
}

/* Works through the ticks since the sample before. */
static void follow_series(pp_watch *watch, double now, const double *values) {
    int64_t channels = watch->watcher->discretizer.channels.count;
    size_t size = (size_t)channels * sizeof *values;
    double *sample = watch->samples + channels;
    pp_series_screen(values, channels, sample);
    if (watch->clock.now < 0) {
        /* The series stood still before its first sample. */
        memcpy(watch->samples, sample, size);
        for (int64_t row = 0; row < PP_SERIES_HISTORY; row++) {
            memcpy(watch->rows + row * channels, sample, size);
        }
    }
    int64_t due = (int64_t)(now + EARLY), next = watch->clock.tick + 1;
    int64_t first = pp_more(next, due + 1 - watch->watcher->max_ticks_per_call);
    if (first > next) {
        advance(watch, (double)(first - next));
        for (int64_t row = 0; row < PP_SERIES_HISTORY; row++) {
            resample(watch, now, first - PP_SERIES_HISTORY + row, row);
        }
    }
    for (int64_t tick = first; tick <= due; tick++) {
        resample(watch, now, tick, PP_SERIES_HISTORY);
        follow_row(watch);
    }
    watch->clock.tick = due;
    memcpy(watch->samples, sample, size);
}

static void answer(pp_watch *watch) {
    const pp_watcher *watcher = watch->watcher;
    pp_trace_filter_finish(&watcher->filter, watch->traces);
    int64_t width = pp_trace_filter_width(&watcher->filter);
    pp_sparse_traces row = pp_sparse_traces_of(watch->traces, width, watch->places);
    watch->label = pp_watcher_predict(watcher, &row, watch->scratch, watch->probabilities);
    watch->answered = true;
}

pp_status pp_watch_observe(pp_watch *watch, double t, const double *features, int32_t *label,
                           double *probabilities, pp_error *error) {
    if (!watch || !features || !label) {
        return pp_fail(error, PP_INVALID, "the watch, the features or the label is NULL");
    }
    const pp_watcher *watcher = watch->watcher;
    double origin = watch->clock.now < 0 ? t : watch->clock.origin;
    double now = rint((t - origin) / watcher->tick * PARTS_OF_A_TICK) / PARTS_OF_A_TICK;
    if (!(now >= watch->clock.now && now < LATEST)) {
        return pp_fail(error, PP_INVALID, "t must be a number, and not before the last sample's");
    }
    if (watcher->of_series) {
        follow_series(watch, now, features);
    } else {
        follow_fluents(watch, now, features);
    }
    watch->clock.origin = origin;
    watch->clock.now = now;
    if (!watch->answered) {
        answer(watch);
    }
    *label = watch->label;
    if (probabilities) {
        memcpy(probabilities, watch->probabilities, (size_t)watcher->labels * sizeof(double));
    }
    return PP_OK;
}
