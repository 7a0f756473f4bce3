/* The residual of the linear stages, predicted by small networks and extra trees.
 *
 * The networks add to the linear prediction. The trees stand in for its situational part, so they
 * also limit it where a linear rule extrapolates badly, as on very short strokes.
 */
#ifndef PP_PATH_CORRECTION_H
#define PP_PATH_CORRECTION_H

#include "learning/network.h"
#include "trajectories/linear.h"
#include "trajectories/medians.h"

/* `blend` weighs the networks, the trees and the player's local residual. */
typedef struct pp_path_correction {
    pp_path_scores scores;
    const pp_network *networks;
    int64_t network_count, scratch;
    pp_path_medians medians;
    const double *blend;
    const float *amplitudes;
    double typical_residual;
} pp_path_correction;

typedef struct pp_path_correction_room {
    double *inputs;
    float *scores, *scratch;
    pp_path_median_room medians;
} pp_path_correction_room;

pp_path_correction pp_read_path_correction(pp_reader *reader);

pp_path_correction_room pp_path_new_correction_room(pp_arena *arena,
                                                    const pp_path_correction *correction);

/* Adds to the shape among the coefficients of one prediction. */
void pp_path_correct(const pp_path_correction *correction, const pp_path_correction_room *room,
                     pp_path_prediction linear);

#endif
