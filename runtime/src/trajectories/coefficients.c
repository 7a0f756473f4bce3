#include "trajectories/coefficients.h"

#include <string.h>

#include "base/numbers.h"
#include "base/plane.h"

enum {
    LOW_ALONG = 4, /* Of the low frequencies; the others are across the chord. */
    LOG_POINTS = PP_PATH_SHAPE,
    LOG_DETOUR,
    LOG_APPROACH,
    LOG_PEAK_STEP,
    TIMING = PP_PATH_DURATION + 1,
    APPROACH_POINT = PP_PATH_POINTS - 4 /* Its distance from the goal shows how a stroke ends. */
};

/* These keep the logs finite for a straight stroke, and for one that rests on its goal. */
static const double LEAST_LENGTH = 0.99;
static const double LEAST_APPROACH = 1e-3;
static const double MAX_LOG_DETOUR = 50; /* Keeps the length finite. */
/* Each step takes at least this share of the mean step's time. */
static const double LEAST_STEP_TIME = 0.1;

/* The waves at one point after another. Recurrences cost less than a table would to fetch. */
typedef struct basis {
    pp_point phase, turn;
    double waves[PP_PATH_WAVES];
} basis;

static basis basis_at_start(void) {
    return (basis){{1, 0}, pp_direction(PP_PI / PP_PATH_LAST), {0}};
}

static void advance(basis *sines) {
    sines->phase = pp_times(sines->phase, sines->turn);
    double lower = 0, wave = sqrt(2) * sines->phase.y;
    for (int at = 0; at < PP_PATH_WAVES; at++) {
        sines->waves[at] = wave;
        wave = 2 * sines->phase.x * wave - lower;
        lower = sines->waves[at];
    }
}

int64_t pp_path_low_frequency(int64_t which) {
    return which < LOW_ALONG ? which : PP_PATH_WAVES + which - LOW_ALONG;
}

void pp_path_shape_of(const pp_point *offsets, double *shape) {
    basis sines = basis_at_start();
    memset(shape, 0, PP_PATH_SHAPE * sizeof *shape);
    for (int at = 1; at < PP_PATH_LAST; at++) {
        advance(&sines);
        pp_point offset = pp_scale(offsets[at], 1.0 / PP_PATH_LAST);
        for (int wave = 0; wave < PP_PATH_WAVES; wave++) {
            shape[wave] += sines.waves[wave] * offset.x;
            shape[PP_PATH_WAVES + wave] += sines.waves[wave] * offset.y;
        }
    }
}

static double sum_of_waves(const basis *sines, const double *amplitudes, int count) {
    double sum = 0;
    for (int wave = 0; wave < count; wave++) {
        sum += sines->waves[wave] * amplitudes[wave];
    }
    return sum;
}

static pp_point offset_at(const basis *sines, const double *shape) {
    return (pp_point){sum_of_waves(sines, shape, PP_PATH_WAVES),
                      sum_of_waves(sines, shape + PP_PATH_WAVES, PP_PATH_WAVES)};
}

void pp_path_offsets_of(const double *shape, pp_point *offsets) {
    basis sines = basis_at_start();
    offsets[0] = offsets[PP_PATH_LAST] = (pp_point){0, 0};
    for (int at = 1; at < PP_PATH_LAST; at++) {
        advance(&sines);
        offsets[at] = offset_at(&sines, shape);
    }
}

void pp_path_encode(const pp_path_point *path, int64_t points, double duration_offset,
                    double *coefficients) {
    double duration = path[PP_PATH_LAST].t, length = 0, peak = 0, timing[PP_PATH_SHAPE];
    pp_point offsets[PP_PATH_POINTS], lags[PP_PATH_POINTS];
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        double progress = (double)at / PP_PATH_LAST;
        double step = at ? pp_distance(path[at].place, path[at - 1].place) : 0;
        length += step;
        peak = pp_max(peak, step);
        offsets[at] = pp_sub(path[at].place, (pp_point){progress, 0});
        lags[at] = (pp_point){duration > 0 ? path[at].t / duration - progress : 0, 0};
    }
    pp_path_shape_of(offsets, coefficients);
    pp_path_shape_of(lags, timing);
    double approach = pp_distance(path[APPROACH_POINT].place, (pp_point){1, 0});
    coefficients[LOG_POINTS] = log((double)points);
    coefficients[LOG_DETOUR] = log(length - LEAST_LENGTH);
    coefficients[LOG_APPROACH] = log(approach + LEAST_APPROACH);
    coefficients[LOG_PEAK_STEP] = log(peak);
    coefficients[PP_PATH_DURATION] = log(duration + duration_offset);
    memcpy(coefficients + TIMING, timing, PP_PATH_TIMING_WAVES * sizeof *timing);
}

void pp_path_decode(const double *coefficients, double duration_offset, pp_path_point *path) {
    double duration = pp_max(exp(coefficients[PP_PATH_DURATION]) - duration_offset, 0);
    double least_step = duration * LEAST_STEP_TIME / PP_PATH_POINTS;
    basis sines = basis_at_start();
    path[0] = (pp_path_point){0, {0, 0}};
    for (int at = 1; at < PP_PATH_LAST; at++) {
        advance(&sines);
        double progress = (double)at / PP_PATH_LAST;
        double clock = progress + sum_of_waves(&sines, coefficients + TIMING, PP_PATH_TIMING_WAVES);
        path[at].t = pp_max(path[at - 1].t + least_step, duration * clock);
        path[at].place = pp_add((pp_point){progress, 0}, offset_at(&sines, coefficients));
    }
    double end = pp_max(path[PP_PATH_LAST - 1].t + least_step, duration);
    path[PP_PATH_LAST] = (pp_path_point){end, {1, 0}};
}

double pp_path_expected_length(const double *coefficients) {
    return exp(pp_min(coefficients[LOG_DETOUR], MAX_LOG_DETOUR)) + LEAST_LENGTH;
}
