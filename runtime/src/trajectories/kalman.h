/* How one player differs from the population, learned a stroke at a time.
 *
 * A Kalman filter holds the player's own linear weights. They may drift, and their covariance is
 * inflated when the residuals keep pointing one way. At a change point they jump to the new habit.
 */
#ifndef PP_PATH_KALMAN_H
#define PP_PATH_KALMAN_H

#include "trajectories/change_points.h"

enum {
    PP_PATH_MAX_PERSONAL = 256, /* Weights: four times as many as a fit gives a player. */
    /* A remembered residual is its shape times its precision, and then the precision. */
    PP_PATH_RESIDUAL = PP_PATH_SHAPE + 1
};

/* `Prior` and `FilterSettings`, in the Python package, explain each. */
typedef struct pp_path_prior {
    const double *variance;
    int64_t personal, memory, field_strokes, half_experience;
    double drift, typical_residual;
    double trend_rate, trend_alarm, inflation, scale_rate;
    double tail_power, alarm_surprise, newcomer_surprise, outlier_length;
    double memory_reach, memory_prior, field_scale, centre_scale;
    bool follows_changes;
    pp_path_changes changes;
} pp_path_prior;

/* One player's filter, and the ends and residuals of their latest strokes, the oldest first.
 * `outdated` is how many of the strokes were drawn before the latest change point. The memory has
 * `spare` rows beyond its limit, into which its pointers move on as the oldest are dropped. */
typedef struct pp_path_kalman {
    double *weights, *covariance, *trend;
    pp_path_ends *recent_ends;
    float *residuals;
    int64_t remembered, strokes, outdated;
    double typical_residual;
    pp_path_runs runs;
    int64_t spare;
} pp_path_kalman;

pp_path_prior pp_read_path_prior(pp_reader *reader);

/* Puts the weights back to the prior. */
void pp_path_kalman_reset(const pp_path_prior *prior, pp_path_kalman *kalman);

/* Learns strokes in order. `design` has `width` features for each, and `offsets` are from the
 * population's coefficients. The memory must have room for them, up to the prior's limit. */
void pp_path_kalman_learn(const pp_path_prior *prior, pp_path_kalman *kalman, const double *design,
                          int64_t width, const pp_path_ends *ends, const double *offsets,
                          int64_t count);

#endif
