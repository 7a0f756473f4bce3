/* Detecting that a player has changed how they bow their strokes, or how long they take.
 *
 * A run is a series of strokes that all miss the prediction on one side. It is a change point when
 * its residuals agree with one another too well for noise, by the likelihood ratio of a t-test.
 * Wild strokes agree with nothing, and a noisy player's runs are short or ragged.
 */
#ifndef PP_PATH_CHANGE_POINTS_H
#define PP_PATH_CHANGE_POINTS_H

#include "trajectories/coefficients.h"
#include "trajectories/scales.h"

/* The bow stands for the whole shape, and the speed for duration and timing. */
typedef enum pp_path_habit { PP_PATH_BOW = 0, PP_PATH_SPEED = 1, PP_PATH_HABITS = 2 } pp_path_habit;

/* `ChangeSettings`, in the Python package, explains each. */
typedef struct pp_path_changes {
    int64_t min_run, max_run, settling;
    double evidence, run_ratio, min_bow_change, min_speed_change;
} pp_path_changes;

/* The current run of each habit. Its residuals are from the `weights` as they were before it.
 * `moments` has, for each habit, the number of strokes and the sum of their squared residuals.
 * `settled` is the number of strokes that a new speed rests on, or 0 once it has settled. */
typedef struct pp_path_runs {
    double *weights, *totals, *moments, *settled;
} pp_path_runs;

/* A stroke's features for the `personal` weights, and its offset from the population. */
typedef struct pp_path_observation {
    const double *design, *offset;
    int64_t personal;
} pp_path_observation;

pp_path_changes pp_read_path_changes(pp_reader *reader);

/* What the weights leave of a stroke's coefficients. */
void pp_path_residuals(pp_path_observation stroke, const double *weights, double *residuals);

/* Adds a stroke to a habit's run. Returns the run's length if it is a change point, else 0.
 *
 * At a change point `weights` are put back as they were before the run, since the filter has
 * blamed part of it on the situations, and the constant weight takes the run's mean residual. */
int64_t pp_path_follow_change(const pp_path_changes *changes, pp_path_habit habit,
                              double min_change, pp_path_observation stroke, pp_path_runs runs,
                              double *weights);

/* While a new speed settles, makes the constant weights of duration and timing a running mean.
 * The filter has one covariance for all coefficients: raising it would unsettle the shape too. */
void pp_path_settle_speed(const pp_path_changes *changes, pp_path_observation stroke,
                          pp_path_runs runs, double *weights);

#endif
