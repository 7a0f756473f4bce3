/* Many candidate paths in the frame, and how near they come to objects, all at once.
 *
 * Arrays have the candidates last, so that every inner loop runs in vector instructions.
 */
#ifndef PP_PATH_BUNDLE_H
#define PP_PATH_BUNDLE_H

#include "base/arena.h"
#include "trajectories/geometry.h"

enum {
    PP_PATH_SEGMENTS = 17, /* For speed, only every third point or so is checked. */
    /* For each kind and range: the objects passed, and the share of the path beside one. */
    PP_PATH_MEASURES = 2
};

/* Rows are `stride` long: after the `count` candidates, the last is repeated to fill a vector. */
typedef struct pp_path_bundle {
    int64_t count, stride;
    float *places;   /* By axis and point. */
    float *segments; /* By segment: x, y, dx, dy, and 1 over the squared length. */
    float *nearest;  /* By segment: the gap from the nearest object. */
    float *closest;  /* A whole candidate's gap from an object. */
    float *scratch;  /* Three rows. */
    float boxes[PP_PATH_SEGMENTS][4];
} pp_path_bundle;

/* Room for so many departures, and one path more. */
pp_path_bundle pp_path_new_bundle(pp_arena *arena, int64_t departures);

/* Fills it with `path` plus each scaled departure, and then the path `last`. Departures are by axis
 * and point too. */
void pp_path_bundle_around(pp_path_bundle *bundle, const pp_path_point *path,
                           const float *departures, int64_t count, double scale,
                           const pp_path_point *last);

void pp_path_bundle_line(const pp_path_bundle *bundle, int64_t candidate, pp_point *line);

/* Writes a row for each measure and each of `count` ranges, which have one edge more and are in the
 * game's units. A feature is 1 within its range of an object's edge, and falls to 0 at the next, so
 * a sum of weights is a curve of cost. Returns false if all are 0. */
bool pp_path_proximity(pp_path_bundle *bundle, const pp_path_situation *situation, int64_t kind,
                       const double *ranges, int64_t count, float *features);

/* Sets `clear` to false for the candidates that enter a disc. */
void pp_path_bar_candidates(pp_path_bundle *bundle, pp_path_disc disc, bool *clear);

/* Drops the candidates that are not clear, but never the last path. */
void pp_path_keep_candidates(pp_path_bundle *bundle, const bool *clear);

/* Candidates get the same number if they pass every centre on the same side, and so can be
 * averaged. */
void pp_path_ways_round(pp_path_bundle *bundle, pp_path_discs discs, uint64_t *ways);

#endif
