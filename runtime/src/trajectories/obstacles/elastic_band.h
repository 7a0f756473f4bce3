/* Bending a line towards another without letting it cross an obstacle.
 *
 * The idea is that of Quinlan and Khatib, "Elastic Bands: Connecting Path Planning and Control".
 */
#ifndef PP_PATH_ELASTIC_BAND_H
#define PP_PATH_ELASTIC_BAND_H

#include "trajectories/geometry.h"

/* The least distance of a line of `count` points from a centre, in radii. Below 1 it touches. */
double pp_path_clearance(const pp_point *line, int64_t count, pp_path_discs discs);

/* Moves a line as near to `target` as it can come while it goes round the discs as it does, at
 * `margin` times their radii. Only its offset from the target is smoothed, so the target's own fine
 * grain stays. */
void pp_path_pull(pp_point *line, const pp_point *target, pp_path_discs discs, double margin);

#endif
