#include "activities/discretizer.h"

#include <float.h>
#include <math.h>

#include "base/errors.h"

enum { READING, FIRST_FLUENT, FLUENT_COUNT, RULE_WIDTH };
enum { MIN_BREAKS = 2, MAX_BREAKS = 4 }; /* There are three or five levels. */

static int64_t signal_count(const pp_series_channels *channels, const pp_series_motion *motion) {
    return channels->count + pp_series_motion_count(motion) + pp_series_numeric_count(channels);
}

static pp_signal_levels read_levels(pp_reader *reader, int64_t signals, int64_t fluents) {
    int64_t breaks = pp_read_columns(reader, "breaks");
    if (!pp_expect(reader, breaks >= MIN_BREAKS && breaks <= MAX_BREAKS, "three to five levels")) {
        return (pp_signal_levels){0};
    }
    pp_signal_levels levels = {.signals = signals, .break_count = breaks};
    levels.rules = pp_read_i64(reader, "rules", RULE_WIDTH * signals, 0, INT32_MAX);
    levels.breaks = pp_read_f64(reader, "breaks", breaks * signals);
    bool single = levels.breaks && pp_all_within(levels.breaks, breaks * signals, FLT_MAX);
    pp_expect(reader, single, "breaks within the range of a float");
    for (int64_t at = 0; levels.rules && at < signals; at++) {
        const int64_t *rule = levels.rules + RULE_WIDTH * at;
        bool known = rule[FIRST_FLUENT] + rule[FLUENT_COUNT] <= fluents;
        pp_expect(reader, known && rule[READING] <= PP_SIGNAL_BY_INDEX, "rules for known fluents");
    }
    return levels;
}

pp_series_discretizer pp_read_series_discretizer(pp_reader *reader, int64_t fluents) {
    pp_series_channels channels = pp_read_series_channels(reader);
    pp_series_motion motion = pp_read_series_motion(reader, channels.count);
    pp_signal_levels levels = read_levels(reader, signal_count(&channels, &motion), fluents);
    return (pp_series_discretizer){channels, motion, levels};
}

void pp_series_signals(const pp_series_channels *channels, const pp_series_motion *motion,
                       const double *rows, int64_t ticks, float *signals) {
    int64_t count = channels->count, derived = pp_series_motion_count(motion);
    int64_t width = signal_count(channels, motion);
    for (int64_t tick = 0; tick < ticks; tick++, rows += count, signals += width) {
        const double *now = rows + PP_SERIES_HISTORY * count;
        for (int64_t at = 0; at < count; at++) {
            signals[at] = (float)now[at];
        }
        pp_series_derive_motion(motion, rows, count, signals + count);
        pp_series_changes(channels, now - count, now, signals + count + derived);
    }
}

/* A value that fills several levels, as a speed of zero may, gets the middle one. */
static int64_t level_of(float value, const double *breaks, int64_t count) {
    int64_t twice = 0;
    for (int64_t at = 0; at < count; at++) {
        twice += (value > (float)breaks[at]) + (value >= (float)breaks[at]);
    }
    return twice / 2;
}

/* Which of a signal's own fluents holds. It may be none that the signal has. */
static int64_t state_of(float value, const int64_t *rule, const double *breaks, int64_t count) {
    switch (rule[READING]) {
    case PP_SIGNAL_BY_LEVEL:
        return level_of(value, breaks, count);
    case PP_SIGNAL_BY_SHAPE:
        return (value >= breaks[0]) + (value > breaks[1]);
    case PP_SIGNAL_BY_TRUTH:
        return value != 0 ? 0 : PP_NONE;
    default:
        return value >= 0 && value < (float)rule[FLUENT_COUNT] ? (int64_t)value : PP_NONE;
    }
}

void pp_signal_fluents(const pp_signal_levels *levels, const float *signals, int64_t ticks,
                       int64_t *fluents) {
    int64_t width = levels->signals, count = levels->break_count;
    for (int64_t tick = 0; tick < ticks; tick++, signals += width, fluents += width) {
        for (int64_t at = 0; at < width; at++) {
            const int64_t *rule = levels->rules + RULE_WIDTH * at;
            int64_t state = state_of(signals[at], rule, levels->breaks + count * at, count);
            bool holds = !isnan(signals[at]) && state >= 0 && state < rule[FLUENT_COUNT];
            fluents[at] = holds ? rule[FIRST_FLUENT] + state : PP_NONE;
        }
    }
}
