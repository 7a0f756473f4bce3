#include "trajectories/descriptors.h"

#include <string.h>

#include "base/numbers.h"
#include "base/plane.h"
#include "trajectories/sorting.h"

static const double TINY = 1e-12; /* Some recorded strokes took no time at all. */
/* Intervals are rounded to the microsecond, so that a large clock does not part equal ones. */
static const double TICKS_A_SECOND = 1e6;
/* Logs repeat timestamps, so no step counts as quicker than this share of the mean. */
static const double QUICKEST = 0.25;
static const double REGULAR = 0.1; /* An interval within this share of the median is on the beat. */
static const double PAUSE = 2.1;   /* In median intervals: more than one dropped frame. */
static const double QUANTILES[PP_STROKE_QUANTILES] = {0, 0.1, 0.25, 0.5, 0.75, 0.9, 1};
static const int COURSE_POINTS[PP_STROKE_COURSE_POINTS] = {3, 8, 16, 24, 33, 41, 46};

typedef struct steps {
    double *interval, *length, *speed, *turn, *jerk;
    int64_t count;
    double travelled, fastest;
} steps;

static steps measure_steps(const pp_path_point *points, int64_t count, double *scratch) {
    steps own = {scratch,
                 scratch + count,
                 scratch + 2 * count,
                 scratch + 3 * count,
                 scratch + 4 * count,
                 count,
                 0,
                 0};
    double shortest = (points[count].t - points[0].t) / (double)count * QUICKEST + TINY;
    pp_point before = {0, 0};
    for (int64_t at = 0; at < count; at++) {
        pp_point step = pp_sub(points[at + 1].place, points[at].place);
        double length = own.length[at] = hypot(step.x, step.y);
        double ticks = floor((points[at + 1].t - points[at].t) * TICKS_A_SECOND + 0.5);
        own.interval[at] = ticks / TICKS_A_SECOND;
        own.speed[at] = length / pp_max(own.interval[at], shortest);
        bool moving = at > 0 && length > 0 && own.length[at - 1] > 0;
        own.turn[at] = moving ? fabs(atan2(pp_cross(before, step), pp_dot(before, step))) : 0;
        own.jerk[at] = moving ? pp_distance(step, before) / (length + own.length[at - 1]) : 0;
        own.travelled += length;
        own.fastest = pp_max(own.fastest, own.speed[at]);
        before = step;
    }
    return own;
}

static double *describe_course(const pp_path_point *points, const steps *own, double *out) {
    pp_path_point path[PP_PATH_POINTS];
    pp_path_of_stroke(points, own->count + 1, path);
    pp_point start = points[0].place, goal = points[own->count].place, chord = pp_sub(goal, start);
    double length = hypot(chord.x, chord.y), duration = path[PP_PATH_LAST].t + TINY;
    double bow = 0, swing = 0, overshoot = 0, halfway = 0, jerk = 0;
    for (int at = 1; at < PP_PATH_POINTS; at++) {
        pp_point place = path[at].place;
        bow += place.y / PP_PATH_POINTS;
        swing = pp_max(swing, fabs(place.y));
        overshoot = pp_max(overshoot, place.x - 1);
        if (halfway == 0 && place.x >= 0.5 && place.x != path[at - 1].place.x) {
            double share = (place.x - 0.5) / (place.x - path[at - 1].place.x);
            halfway = (path[at].t * (1 - share) + path[at - 1].t * share) / duration;
        }
    }
    for (int64_t at = 0; at < own->count; at++) {
        jerk += own->jerk[at] * own->length[at];
    }
    pp_point heading = {chord.x / length, chord.y / length}, doubled = pp_times(heading, heading);
    const double traits[PP_STROKE_TRAITS] = {
        length / duration, bow,     own->travelled / length - 1,
        overshoot,         halfway, jerk / own->travelled};
    const double whole[PP_STROKE_WHOLE] = {
        length,          heading.x,       heading.y,       duration,       (double)own->count + 1,
        swing,           start.x,         start.y,         goal.x,         goal.y,
        bow * heading.x, bow * heading.y, bow * doubled.x, bow * doubled.y};
    memcpy(out, traits, sizeof traits);
    memcpy(out + PP_STROKE_TRAITS, whole, sizeof whole);
    out += PP_STROKE_TRAITS + PP_STROKE_WHOLE;
    for (int at = 0; at < PP_STROKE_COURSE_POINTS; at++) {
        pp_path_point point = path[COURSE_POINTS[at]];
        *out++ = point.t / duration;
        *out++ = point.place.x;
        *out++ = point.place.y;
    }
    return out;
}

/* The first two values and the last two. */
static double *put_ends(const double *values, int64_t count, double *out) {
    *out++ = values[0];
    *out++ = values[pp_fewer(1, count - 1)];
    *out++ = values[pp_more(count - 2, 0)];
    *out++ = values[count - 1];
    return out;
}

static double *describe_steps(const pp_path_point *points, const steps *own, double usual,
                              double *out) {
    enum {
        INSTANT,
        ON_BEAT,
        PAUSED,
        LEVEL,
        UPRIGHT,
        ON_AXIS,
        TURN,
        REVERSALS,
        PEAK_AT,
        PEAK,
        COUNT
    };
    double count = (double)own->count, duration = points[own->count].t - points[0].t + TINY;
    out = put_ends(own->interval, own->count, out);
    out = put_ends(own->length, own->count, out);
    out = put_ends(own->speed, own->count, out);
    memset(out, 0, COUNT * sizeof *out);
    for (int64_t at = 0; at < own->count; at++) {
        double interval = own->interval[at];
        const double *length = own->length + at;
        bool level = points[at].place.y == points[at + 1].place.y;
        bool upright = points[at].place.x == points[at + 1].place.x;
        bool reverses = at > 1 && (length[0] - length[-1]) * (length[-1] - length[-2]) < 0;
        out[INSTANT] += (interval == 0) / count;
        out[ON_BEAT] += (fabs(interval - usual) < REGULAR * usual) / count;
        out[PAUSED] += interval > PAUSE * usual ? interval / duration : 0;
        out[LEVEL] += level / count;
        out[UPRIGHT] += upright / count;
        out[ON_AXIS] += level || upright ? *length : 0;
        out[TURN] += own->turn[at] / count;
        out[REVERSALS] += reverses / count;
        out[PEAK_AT] = own->speed[at] == own->fastest ? (double)at / count : out[PEAK_AT];
    }
    out[ON_AXIS] /= own->travelled;
    out[PEAK] = own->fastest * duration / own->travelled;
    return out + COUNT;
}

static double *put_quantiles(const double *sorted, int64_t count, double *out) {
    for (int at = 0; at < PP_STROKE_QUANTILES; at++) {
        double position = QUANTILES[at] * (double)(count - 1);
        int64_t low = (int64_t)position;
        double rise = sorted[pp_fewer(low + 1, count - 1)] - sorted[low];
        *out++ = sorted[low] + (position - (double)low) * rise;
    }
    return out;
}

void pp_stroke_describe(const pp_path_point *points, int64_t count, double *scratch,
                        double *descriptors) {
    steps own = measure_steps(points, count - 1, scratch);
    double *intervals = scratch + PP_STROKE_STEP_MEASURES * own.count;
    memcpy(intervals, own.interval, (size_t)own.count * sizeof *intervals);
    pp_path_sort(intervals, own.count, 1);
    double *out = describe_course(points, &own, descriptors);
    out = describe_steps(points, &own, intervals[own.count / 2], out);
    out = put_quantiles(intervals, own.count, out);
    for (int measure = 1; measure < PP_STROKE_STEP_MEASURES; measure++) {
        pp_path_sort(scratch + measure * own.count, own.count, 1);
        out = put_quantiles(scratch + measure * own.count, own.count, out);
    }
}
