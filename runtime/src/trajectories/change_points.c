#include "trajectories/change_points.h"

#include <string.h>

#include "base/numbers.h"
#include "learning/dense.h"

pp_path_changes pp_read_path_changes(pp_reader *reader) {
    pp_path_changes changes;
    changes.min_run = pp_read_whole(reader, "min_run", 1, INT32_MAX);
    changes.max_run = pp_read_whole(reader, "max_run", 1, INT32_MAX);
    changes.settling = pp_read_whole(reader, "settling", 1, INT32_MAX);
    changes.evidence = pp_read_path_setting(reader, "evidence");
    changes.run_ratio = pp_read_path_setting(reader, "run_ratio");
    changes.min_bow_change = pp_read_path_setting(reader, "min_bow_change");
    changes.min_speed_change = pp_read_path_setting(reader, "min_speed_change");
    return changes;
}

void pp_path_residuals(pp_path_observation stroke, const double *weights, double *residuals) {
    double predicted[PP_PATH_COEFFICIENTS] = {0};
    pp_accumulate_f64(stroke.design, weights, stroke.personal, PP_PATH_COEFFICIENTS, predicted);
    for (int at = 0; at < PP_PATH_COEFFICIENTS; at++) {
        residuals[at] = stroke.offset[at] - predicted[at];
    }
}

static double residual_of(pp_path_observation stroke, const double *weights, int64_t output) {
    double residual = stroke.offset[output];
    for (int64_t row = 0; row < stroke.personal; row++) {
        residual -= weights[row * PP_PATH_COEFFICIENTS + output] * stroke.design[row];
    }
    return residual;
}

static void copy_columns(double *to, const double *from, int64_t rows, int64_t first, int64_t end) {
    for (int64_t row = 0; row < rows; row++) {
        int64_t at = row * PP_PATH_COEFFICIENTS + first;
        memcpy(to + at, from + at, (size_t)(end - first) * sizeof *to);
    }
}

int64_t pp_path_follow_change(const pp_path_changes *changes, pp_path_habit habit,
                              double min_change, pp_path_observation stroke, pp_path_runs runs,
                              double *weights) {
    bool bow = habit == PP_PATH_BOW;
    int64_t watched = bow ? PP_PATH_WAVES : PP_PATH_DURATION, first = bow ? 0 : PP_PATH_DURATION;
    int64_t end = bow ? PP_PATH_DURATION : PP_PATH_COEFFICIENTS;
    double *count = runs.moments + 2 * (int64_t)habit, *squares = count + 1;
    double total = runs.totals[watched], residuals[PP_PATH_COEFFICIENTS];
    double scaled = *count * residual_of(stroke, runs.weights, watched) * copysign(1, total);
    bool belongs =
        fabs(total) / changes->run_ratio < scaled && scaled < fabs(total) * changes->run_ratio;
    if (*count >= (double)changes->max_run || !belongs) {
        *count = *squares = 0;
        memset(runs.totals + first, 0, (size_t)(end - first) * sizeof *runs.totals);
        copy_columns(runs.weights, weights, stroke.personal, first, end);
    }

    pp_path_residuals(stroke, runs.weights, residuals);
    for (int64_t output = first; output < end; output++) {
        runs.totals[output] += residuals[output];
    }
    double length = ++*count;
    *squares += pp_square(residuals[watched]);
    double mean = runs.totals[watched] / length, mean_square = *squares / length;
    bool ragged = mean_square - mean * mean > mean_square * exp(-2 * changes->evidence / length);
    if (length < (double)changes->min_run || fabs(mean) < min_change || ragged) {
        return 0;
    }

    copy_columns(weights, runs.weights, stroke.personal, first, end);
    for (int64_t output = first; output < end; output++) {
        weights[output] += runs.totals[output] / length;
    }
    *count = 0;
    return pp_whole(length, 1, INT32_MAX);
}

void pp_path_settle_speed(const pp_path_changes *changes, pp_path_observation stroke,
                          pp_path_runs runs, double *weights) {
    int64_t strokes = pp_whole(*runs.settled, 0, INT32_MAX) + 1;
    if (strokes == 1) {
        return;
    }
    /* Residuals are clipped, so that a wild stroke counts little. */
    double most = 2 * changes->min_speed_change, residuals[PP_PATH_COEFFICIENTS];
    pp_path_residuals(stroke, weights, residuals);
    double gain = most / pp_max(fabs(residuals[PP_PATH_DURATION]), most) / (double)strokes;
    for (int output = PP_PATH_DURATION; output < PP_PATH_COEFFICIENTS; output++) {
        weights[output] += gain * residuals[output];
    }
    *runs.settled = (double)(strokes % changes->settling);
}
