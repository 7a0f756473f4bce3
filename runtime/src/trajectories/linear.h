/* What the population's weights and a player's filter predict, and show to the correction.
 *
 * Beside the filter, a kernel regression on recent residuals, by start and goal, catches manoeuvres
 * that are repeated.
 */
#ifndef PP_PATH_LINEAR_H
#define PP_PATH_LINEAR_H

#include "trajectories/kalman.h"

enum {
    /* Of a player's offset: the low frequencies, and the logs up to that of the duration. */
    PP_PATH_SHOWN = PP_PATH_LOW_FREQUENCIES + PP_PATH_DURATION + 1 - PP_PATH_SHAPE,
    /* The direction of the player's usual goal, and both ends relative to it. */
    PP_PATH_FIELD_FEATURES = 6,
    /* The offset in this situation and the usual one, the field features, and experience. */
    PP_PATH_PROFILE_FEATURES = 2 * PP_PATH_SHOWN + PP_PATH_FIELD_FEATURES + 1
};

/* `population` has a row for each of the `width` values of a design: a one, and standard scores. */
typedef struct pp_path_linear {
    const pp_path_prior *prior;
    const double *population;
    int64_t width;
} pp_path_linear;

/* Each has a row for each situation. */
typedef struct pp_path_prediction {
    double *coefficients;
    double *situational;    /* The shape, less the one that this player draws on average. */
    double *local_residual; /* The mean residual of their strokes between nearly the same ends. */
    double *inputs;         /* The standard scores, and then the profile's features. */
} pp_path_prediction;

void pp_path_linear_coefficients(pp_path_linear linear, const pp_path_kalman *kalman,
                                 const double *design, double *coefficients);

void pp_path_predict_linear(pp_path_linear linear, const pp_path_kalman *kalman,
                            const double *design, const pp_path_ends *ends, int64_t count,
                            pp_path_prediction out);

#endif
