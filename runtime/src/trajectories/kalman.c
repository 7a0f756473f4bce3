#include "trajectories/kalman.h"

#include <float.h>
#include <string.h>

#include "base/errors.h"
#include "base/numbers.h"
#include "learning/dense.h"

enum { MAX_MEMORY = 1 << 16 };            /* Strokes. It bounds what a pack can ask for. */
static const double TINY = 1e-12;         /* Gives a residual of zero a length to divide by. */
static const double LEAST_TYPICAL = 1e-6; /* The typical residual of a player who never errs. */
static const double MAX_LOG_SURPRISE = 2; /* One stroke moves the typical residual only so far. */
static const double BASE_NOISE = 0.5;     /* Even a stroke without surprise is not exact. */

pp_path_prior pp_read_path_prior(pp_reader *reader) {
    pp_path_prior prior = {.personal = pp_read_rows(reader, "variance")};
    pp_expect(reader, prior.personal > 0 && prior.personal <= PP_PATH_MAX_PERSONAL, "some weights");
    prior.variance = pp_read_f64(reader, "variance", prior.personal);
    prior.drift = pp_read_number(reader, "drift", 0, DBL_MAX);
    prior.typical_residual = pp_read_path_setting(reader, "typical_residual");
    pp_reader_enter(reader, "settings", PP_NONE);
    prior.memory = pp_read_whole(reader, "memory", 1, MAX_MEMORY);
    prior.field_strokes = pp_read_whole(reader, "field_strokes", 1, INT32_MAX);
    prior.half_experience = pp_read_whole(reader, "half_experience", 1, INT32_MAX);
    prior.trend_rate = pp_read_path_setting(reader, "trend_rate");
    prior.trend_alarm = pp_read_path_setting(reader, "trend_alarm");
    prior.inflation = pp_read_path_setting(reader, "inflation");
    prior.scale_rate = pp_read_path_setting(reader, "scale_rate");
    prior.tail_power = pp_read_path_setting(reader, "tail_power");
    prior.alarm_surprise = pp_read_path_setting(reader, "alarm_surprise");
    prior.newcomer_surprise = pp_read_path_setting(reader, "newcomer_surprise");
    prior.outlier_length = pp_read_path_setting(reader, "outlier_length");
    prior.memory_reach = pp_read_path_setting(reader, "memory_reach");
    prior.memory_prior = pp_read_path_setting(reader, "memory_prior");
    prior.field_scale = pp_read_path_setting(reader, "field_scale");
    prior.centre_scale = pp_read_path_setting(reader, "centre_scale");
    pp_reader_leave(reader, PP_NONE);
    pp_reader_enter(reader, "changes", PP_NONE);
    prior.follows_changes = pp_reader_has(reader, "min_run");
    if (prior.follows_changes) {
        prior.changes = pp_read_path_changes(reader);
    }
    pp_reader_leave(reader, PP_NONE);
    return prior;
}

static void clear(double *values, int64_t count) {
    memset(values, 0, (size_t)count * sizeof *values);
}

void pp_path_kalman_reset(const pp_path_prior *prior, pp_path_kalman *kalman) {
    int64_t size = prior->personal;
    clear(kalman->weights, size * PP_PATH_COEFFICIENTS);
    clear(kalman->covariance, size * size);
    clear(kalman->trend, PP_PATH_SHAPE);
    for (int64_t at = 0; at < size; at++) {
        kalman->covariance[at * size + at] = prior->variance[at];
    }
    kalman->typical_residual = prior->typical_residual;
    if (prior->follows_changes) {
        clear(kalman->runs.weights, size * PP_PATH_COEFFICIENTS);
        clear(kalman->runs.totals, PP_PATH_COEFFICIENTS);
        clear(kalman->runs.moments, (int64_t)2 * PP_PATH_HABITS);
        *kalman->runs.settled = 0;
    }
}

static void follow_changes(const pp_path_prior *prior, pp_path_kalman *kalman,
                           pp_path_observation stroke) {
    const pp_path_changes *changes = &prior->changes;
    pp_path_runs runs = kalman->runs;
    pp_path_settle_speed(changes, stroke, runs, kalman->weights);
    double least = changes->min_bow_change * kalman->typical_residual;
    int64_t bow = pp_path_follow_change(changes, PP_PATH_BOW, least, stroke, runs, kalman->weights);
    int64_t speed = pp_path_follow_change(changes, PP_PATH_SPEED, changes->min_speed_change, stroke,
                                          runs, kalman->weights);
    if (bow) {
        /* The new habit is known from this run alone, and what was left of the old one would drag
         * predictions back. */
        kalman->covariance[0] = pp_max(kalman->covariance[0], 1 / (double)bow);
        clear(kalman->trend, PP_PATH_SHAPE);
        memset(kalman->residuals, 0, (size_t)kalman->remembered * PP_PATH_RESIDUAL * sizeof(float));
        kalman->outdated = pp_more(kalman->outdated, kalman->strokes - bow);
    }
    if (speed) {
        *runs.settled = (double)speed;
        kalman->outdated = pp_more(kalman->outdated, kalman->strokes - speed);
    }
}

/* Returns whether the residuals keep pointing one way. */
static bool follow_trend(const pp_path_prior *prior, double *trend, const double *residual,
                         double length) {
    for (int at = 0; at < PP_PATH_SHAPE; at++) {
        trend[at] += prior->trend_rate * (residual[at] / length - trend[at]);
    }
    return pp_dot_f64(trend, trend, PP_PATH_SHAPE) > pp_square(prior->trend_alarm);
}

/* A large residual is put down to noise, unless it is part of a trend. */
static double noise_of(const pp_path_prior *prior, const pp_path_kalman *kalman, double length,
                       double surprise, bool alarm) {
    bool newcomer = kalman->covariance[0] > prior->variance[0] / 2;
    double most = alarm ? prior->alarm_surprise : newcomer ? prior->newcomer_surprise : INFINITY;
    double noise = (BASE_NOISE + pow(pp_min(surprise, most), prior->tail_power)) / (BASE_NOISE + 1);
    double excess = surprise > most ? pp_max(length / prior->outlier_length, 1) : 1;
    return noise * pow(excess, prior->tail_power);
}

static void add_scaled(double *restrict to, const double *restrict from, double by, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        to[at] += by * from[at];
    }
}

static void filter(const pp_path_prior *prior, pp_path_kalman *kalman, pp_path_observation stroke,
                   float *remembered) {
    int64_t size = prior->personal;
    double residual[PP_PATH_COEFFICIENTS], gain[PP_PATH_MAX_PERSONAL];
    pp_path_residuals(stroke, kalman->weights, residual);
    for (int64_t row = 0; row < size; row++) {
        gain[row] = pp_dot_f64(kalman->covariance + row * size, stroke.design, size);
    }
    double variance = pp_dot_f64(gain, stroke.design, size);
    double length = sqrt(TINY + pp_dot_f64(residual, residual, PP_PATH_SHAPE));
    bool alarm = follow_trend(prior, kalman->trend, residual, length);
    double surprise = length / kalman->typical_residual / sqrt(1 + variance);
    double precision = 1 / (noise_of(prior, kalman, length, surprise, alarm) + variance);
    double growth =
        prior->scale_rate * pp_clamp(log(surprise), -MAX_LOG_SURPRISE, MAX_LOG_SURPRISE);
    kalman->typical_residual =
        pp_clamp(kalman->typical_residual * exp(growth), LEAST_TYPICAL, DBL_MAX);
    for (int at = 0; at < PP_PATH_SHAPE; at++) {
        remembered[at] = (float)(residual[at] * precision);
    }
    remembered[PP_PATH_SHAPE] = (float)precision;

    double process_noise = alarm ? prior->inflation : prior->drift;
    for (int64_t row = 0; row < size; row++) {
        double share = gain[row] * precision, *covariance = kalman->covariance + row * size;
        add_scaled(kalman->weights + row * PP_PATH_COEFFICIENTS, residual, share,
                   PP_PATH_COEFFICIENTS);
        add_scaled(covariance, gain, -share, size);
        covariance[row] += process_noise * pp_max(prior->variance[row] - covariance[row], 0);
    }
}

static bool is_finite(const pp_path_prior *prior, const pp_path_kalman *kalman) {
    int64_t size = prior->personal, weights = size * PP_PATH_COEFFICIENTS;
    const pp_path_runs *runs = &kalman->runs;
    return pp_all_within(kalman->weights, weights, DBL_MAX) &&
           pp_all_within(kalman->covariance, size * size, DBL_MAX) &&
           pp_all_within(kalman->trend, PP_PATH_SHAPE, DBL_MAX) &&
           (!prior->follows_changes ||
            (pp_all_within(runs->weights, weights, DBL_MAX) &&
             pp_all_within(runs->totals, PP_PATH_COEFFICIENTS, DBL_MAX) &&
             pp_all_within(runs->moments, (int64_t)2 * PP_PATH_HABITS, DBL_MAX)));
}

static void forget_oldest(pp_path_kalman *kalman, int64_t count) {
    kalman->remembered -= count;
    if (count <= kalman->spare) {
        kalman->spare -= count;
        kalman->recent_ends += count;
        kalman->residuals += count * PP_PATH_RESIDUAL;
        return;
    }
    size_t left = (size_t)kalman->remembered;
    memmove(kalman->recent_ends, kalman->recent_ends + count, left * sizeof(pp_path_ends));
    memmove(kalman->residuals, kalman->residuals + count * PP_PATH_RESIDUAL,
            left * PP_PATH_RESIDUAL * sizeof(float));
}

void pp_path_kalman_learn(const pp_path_prior *prior, pp_path_kalman *kalman, const double *design,
                          int64_t width, const pp_path_ends *ends, const double *offsets,
                          int64_t count) {
    int64_t surplus = kalman->remembered + count - prior->memory;
    if (surplus > 0) {
        forget_oldest(kalman, pp_fewer(surplus, kalman->remembered));
    }
    for (int64_t row = 0; row < count; row++) {
        pp_path_observation stroke = {design + row * width, offsets + row * PP_PATH_COEFFICIENTS,
                                      prior->personal};
        float residual[PP_PATH_RESIDUAL];
        kalman->strokes += kalman->strokes < INT64_MAX;
        if (prior->follows_changes) {
            follow_changes(prior, kalman, stroke);
        }
        filter(prior, kalman, stroke, residual);
        if (count - row <= prior->memory) {
            memcpy(kalman->residuals + kalman->remembered * PP_PATH_RESIDUAL, residual,
                   sizeof residual);
            kalman->recent_ends[kalman->remembered++] = ends[row];
        }
    }
    /* Only absurd settings overflow, but the profile must stay fit to be saved even then. */
    if (!is_finite(prior, kalman)) {
        pp_path_kalman_reset(prior, kalman);
    }
}
