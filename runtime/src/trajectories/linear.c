#include "trajectories/linear.h"

#include <string.h>

#include "base/numbers.h"
#include "base/plane.h"
#include "learning/dense.h"

enum { MIN_FIELD_STROKES = 3 };           /* Fewer show no field. */
enum { LISTED = 256 };                    /* Remembered strokes that are searched at a time. */
static const double LEAST_SPREAD = 1e-12; /* For a player whose goal never moves. */
static const double MAX_REACHES = 6;      /* Further off, a remembered stroke weighs nothing. */

/* A player's own field, which may be a screen of any size: the mean and spread of their goals. */
typedef struct field {
    pp_point centre, spread;
} field;

static field field_of(const pp_path_prior *prior, const pp_path_kalman *kalman, int64_t count) {
    const pp_path_ends *recent = kalman->recent_ends + kalman->remembered - count;
    pp_point centre = {0, 0}, spread = {0, 0};
    for (int64_t at = 0; at < count; at++) {
        centre = pp_add(centre, recent[at].goal);
    }
    centre = (pp_point){centre.x / (double)count, centre.y / (double)count};
    for (int64_t at = 0; at < count; at++) {
        spread.x += fabs(recent[at].goal.x - centre.x);
        spread.y += fabs(recent[at].goal.y - centre.y);
    }
    spread = pp_add(pp_scale(spread, 1 / (double)count), (pp_point){LEAST_SPREAD, LEAST_SPREAD});
    return (field){centre, pp_scale(spread, prior->field_scale)};
}

static void field_features(const pp_path_prior *prior, field own, pp_path_ends ends, double *out) {
    pp_point seen = pp_over(pp_sub(own.centre, ends.start), pp_sub(ends.goal, ends.start));
    seen = pp_scale(seen, 1 / (prior->centre_scale + pp_length(seen)));
    *out++ = seen.x;
    *out++ = seen.y;
    for (int end = 0; end < 2; end++) {
        pp_point place = pp_sub(end ? ends.goal : ends.start, own.centre);
        *out++ = place.x / (own.spread.x + fabs(place.x));
        *out++ = place.y / (own.spread.y + fabs(place.y));
    }
}

/* Of some strokes, those whose ends are near, with their weights. */
typedef struct near_strokes {
    int64_t rows[LISTED], count;
    double weights[LISTED];
} near_strokes;

/* Which are near cannot be foreseen, so nothing branches on it. */
static void find_near(const pp_path_ends *recent, int64_t first, int64_t end, pp_path_ends ends,
                      double reach, near_strokes *found) {
    double furthest = pp_square(MAX_REACHES) * reach;
    double gaps[LISTED];
    for (int64_t at = first; at < end; at++) {
        pp_point start = pp_sub(recent[at].start, ends.start);
        pp_point goal = pp_sub(recent[at].goal, ends.goal);
        gaps[at - first] = pp_dot(start, start) + pp_dot(goal, goal);
    }
    int64_t count = 0;
    for (int64_t at = first; at < end; at++) {
        found->rows[count] = at;
        count += gaps[at - first] < furthest;
    }
    for (int64_t at = 0; at < count; at++) {
        found->weights[at] = exp(-sqrt(gaps[found->rows[at] - first] / reach));
    }
    found->count = count;
}

static void local_residual(const pp_path_prior *prior, const pp_path_kalman *kalman,
                           pp_path_ends ends, double *shape) {
    pp_point chord = pp_sub(ends.goal, ends.start);
    double reach = pp_square(prior->memory_reach) * pp_dot(chord, chord);
    double sums[PP_PATH_RESIDUAL] = {0};
    for (int64_t first = 0; first < kalman->remembered; first += LISTED) {
        near_strokes found;
        find_near(kalman->recent_ends, first, pp_fewer(first + LISTED, kalman->remembered), ends,
                  reach, &found);
        for (int64_t at = 0; at < found.count; at++) {
            const float *residual = kalman->residuals + found.rows[at] * PP_PATH_RESIDUAL;
            for (int output = 0; output < PP_PATH_RESIDUAL; output++) {
                sums[output] += found.weights[at] * residual[output];
            }
        }
    }
    for (int output = 0; output < PP_PATH_SHAPE; output++) {
        shape[output] = sums[output] / (prior->memory_prior + sums[PP_PATH_SHAPE]);
    }
}

static void show(const double *coefficients, double *out) {
    for (int at = 0; at < PP_PATH_LOW_FREQUENCIES; at++) {
        *out++ = coefficients[pp_path_low_frequency(at)];
    }
    for (int at = PP_PATH_SHAPE; at <= PP_PATH_DURATION; at++) {
        *out++ = coefficients[at];
    }
}

static void predict(pp_path_linear linear, const pp_path_kalman *kalman, const double *design,
                    double *offset, double *coefficients) {
    size_t bytes = PP_PATH_COEFFICIENTS * sizeof *offset;
    memset(offset, 0, bytes);
    pp_accumulate_f64(design, kalman->weights, linear.prior->personal, PP_PATH_COEFFICIENTS,
                      offset);
    memcpy(coefficients, offset, bytes);
    pp_accumulate_f64(design, linear.population, linear.width, PP_PATH_COEFFICIENTS, coefficients);
}

void pp_path_linear_coefficients(pp_path_linear linear, const pp_path_kalman *kalman,
                                 const double *design, double *coefficients) {
    double offset[PP_PATH_COEFFICIENTS];
    predict(linear, kalman, design, offset, coefficients);
}

void pp_path_predict_linear(pp_path_linear linear, const pp_path_kalman *kalman,
                            const double *design, const pp_path_ends *ends, int64_t count,
                            pp_path_prediction out) {
    const pp_path_prior *prior = linear.prior;
    int64_t recent = pp_fewer(kalman->remembered, prior->field_strokes), scores = linear.width - 1;
    bool has_field = recent >= MIN_FIELD_STROKES;
    field own = has_field ? field_of(prior, kalman, recent) : (field){{0, 0}, {0, 0}};
    double strokes = (double)kalman->strokes, offset[PP_PATH_COEFFICIENTS];
    for (int64_t row = 0; row < count; row++) {
        predict(linear, kalman, design, offset, out.coefficients);
        for (int at = 0; at < PP_PATH_SHAPE; at++) {
            out.situational[at] =
                out.coefficients[at] - linear.population[at] - kalman->weights[at];
        }
        local_residual(prior, kalman, ends[row], out.local_residual);
        double *personal = out.inputs + scores, *placed = personal + (int64_t)2 * PP_PATH_SHOWN;
        memcpy(out.inputs, design + 1, (size_t)scores * sizeof *design);
        show(offset, personal);
        show(kalman->weights, personal + PP_PATH_SHOWN);
        memset(placed, 0, PP_PATH_FIELD_FEATURES * sizeof *placed);
        if (has_field) {
            field_features(prior, own, ends[row], placed);
        }
        placed[PP_PATH_FIELD_FEATURES] = strokes / (strokes + (double)prior->half_experience);
        design += linear.width;
        out.coefficients += PP_PATH_COEFFICIENTS;
        out.situational += PP_PATH_SHAPE;
        out.local_residual += PP_PATH_SHAPE;
        out.inputs += scores + PP_PATH_PROFILE_FEATURES;
    }
}
