/* Many candidate paths in the frame, and how near they come to objects, all at once.
 *
 * Arrays have the candidates last, so that every inner loop runs in vector instructions.
 */
#ifndef PP_PATH_BUNDLE_H
#define PP_PATH_BUNDLE_H

#include "base/arena.h"
#include "trajectories/geometry.h"

enum { PP_PATH_SEGMENTS = 17 }; /* For speed, only every third point or so is checked. */

/* Rows are `stride` long: after the `count` candidates, the last is repeated to fill a vector.
 * A *floor* is a gap that no candidate's is below. It lets whole rows be passed over. */
typedef struct pp_path_bundle {
    int64_t count, stride;
    float *places;   /* By checked point and axis. */
    float *inverses; /* By segment: 1 over the squared length. */
    float *nearest;  /* By segment: the gap from the nearest disc, if its floor is finite. */
    float *closest;  /* A whole candidate's gap from the latest disc. */
    float *scratch;  /* One row. */
    float floors[PP_PATH_SEGMENTS];
    /* By axis and segment: the box that holds it in all candidates. */
    float lows[2][PP_PATH_SEGMENTS], highs[2][PP_PATH_SEGMENTS];
} pp_path_bundle;

/* Room for so many departures, and one path more. */
pp_path_bundle pp_path_new_bundle(pp_arena *arena, int64_t departures);

/* Fills it with `path` plus each scaled departure, and then the path `last` unless that is NULL.
 * Departures are by axis and point. */
void pp_path_bundle_around(pp_path_bundle *bundle, const pp_path_point *path,
                           const float *departures, int64_t count, double scale,
                           const pp_path_point *last);

/* Keeps the candidates that are listed, in rising order. There must be one at least. */
void pp_path_keep_candidates(pp_path_bundle *bundle, const int32_t *kept, int64_t count);

/* Makes `nearest` begin again. */
void pp_path_forget_discs(pp_path_bundle *bundle);

/* Lowers `nearest`, and sets `closest`, to the gaps from a disc's edge. Gaps beyond `reach` may be
 * passed over. Returns the floor of `closest`, which is infinite if all were. */
float pp_path_approach(pp_path_bundle *bundle, pp_path_disc disc, double reach);

/* Sets `clear` to false for the candidates that enter a disc. */
void pp_path_bar_candidates(pp_path_bundle *bundle, pp_path_disc disc, bool *clear);

/* Candidates get the same number if they pass every centre on the same side, and so can be
 * averaged. */
void pp_path_ways_round(pp_path_bundle *bundle, pp_path_discs discs, uint64_t *ways);

#endif
