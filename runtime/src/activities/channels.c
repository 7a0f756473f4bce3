#include "activities/channels.h"

#include "activities/periodic.h"
#include "base/numbers.h"

/* A larger number counts as missing, so that squares and speeds stay finite. */
static const double LARGEST = 1e15;
/* In ticks. A sample that is this little after a time of the grid is at that time. */
static const double SAME_TIME = 1e-6;
static const double FULL_TURN = 360;

static bool is_numeric(uint8_t type) {
    return type == PP_CHANNEL_NUMBER || type == PP_CHANNEL_ANGLE;
}

static double change_of(uint8_t type, double before, double after) {
    double change = after - before;
    return type == PP_CHANNEL_ANGLE ? pp_periodic_change(change, FULL_TURN) : change;
}

pp_series_channels pp_read_series_channels(pp_reader *reader) {
    int64_t count = pp_read_rows(reader, "types");
    const uint8_t *types = pp_read_u8(reader, "types", count);
    for (int64_t at = 0; types && at < count; at++) {
        pp_expect(reader, types[at] <= PP_CHANNEL_CATEGORY, "known types of channels");
    }
    return (pp_series_channels){types, types ? count : 0};
}

int64_t pp_series_numeric_count(const pp_series_channels *channels) {
    int64_t count = 0;
    for (int64_t at = 0; at < channels->count; at++) {
        count += is_numeric(channels->types[at]);
    }
    return count;
}

void pp_series_screen(const double *values, int64_t count, double *screened) {
    for (int64_t at = 0; at < count; at++) {
        screened[at] = fabs(values[at]) < LARGEST ? values[at] : NAN;
    }
}

/* The last sample that is not after the time, or else the first. */
static int64_t sample_before(const double *times, int64_t samples, double time) {
    int64_t low = 0, end = samples;
    while (end - low > 1) {
        int64_t middle = low + (end - low) / 2;
        if (times[middle] <= time + SAME_TIME) {
            low = middle;
        } else {
            end = middle;
        }
    }
    return low;
}

static void interpolate(const pp_series_channels *channels, const double *before,
                        const double *after, double share, double *row) {
    for (int64_t at = 0; at < channels->count; at++) {
        uint8_t type = channels->types[at];
        double change = change_of(type, before[at], after[at]);
        double value = before[at] + (is_numeric(type) && !isnan(change) ? change * share : 0);
        row[at] = type == PP_CHANNEL_ANGLE ? pp_periodic_remainder(value, FULL_TURN) : value;
    }
}

void pp_series_resample(const pp_series_channels *channels, const double *times,
                        const double *values, int64_t samples, const double *grid, int64_t count,
                        double *rows) {
    int64_t width = channels->count;
    for (int64_t row = 0; row < count; row++) {
        int64_t before = sample_before(times, samples, grid[row]);
        int64_t after = pp_fewer(before + 1, samples - 1);
        double gap = times[after] - times[before];
        double share = gap > 0 ? pp_max(grid[row] - times[before], 0) / gap : 0;
        interpolate(channels, values + before * width, values + after * width, share,
                    rows + row * width);
    }
}

void pp_series_changes(const pp_series_channels *channels, const double *before,
                       const double *after, float *changes) {
    for (int64_t at = 0; at < channels->count; at++) {
        if (is_numeric(channels->types[at])) {
            *changes++ = (float)change_of(channels->types[at], before[at], after[at]);
        }
    }
}
