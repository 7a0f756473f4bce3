/* A new stroke made from a real one, as if the same player had tried again.
 *
 * A best guess is too smooth to pass for a person, and an average of strokes loses their tremor and
 * their pauses. So a sample keeps one real stroke's fine detail, and changes its course and its
 * pacing by as much as the player's strokes differ from one another.
 */
#ifndef PP_PATH_VARIATION_H
#define PP_PATH_VARIATION_H

#include "base/random.h"
#include "trajectories/geometry.h"
#include "trajectories/scales.h"

/* `VariationSettings`, in the Python package, explains each. */
typedef struct pp_path_variation {
    double novelty, pace_change, duration_change;
    double min_course_change, min_pace_change, max_pace_change;
} pp_path_variation;

pp_path_variation pp_read_path_variation(pp_reader *reader);

/* Moves a real path to another situation, keeping how it departed from what was expected. */
void pp_path_carry_over(pp_path_point *path, const pp_path_point *expected_then,
                        const pp_path_point *expected_now);

/* Varies `path` around the `expected` one. `other`, a second real path, shows how much.
 *
 * A device reports whole frames, so real strokes last only certain times. The result lasts as long
 * as one of `count` paths that are `real`, if some are near. */
void pp_path_vary(const pp_path_variation *settings, pp_path_point *path,
                  const pp_path_point *expected, const pp_path_point *other, const float *real,
                  int64_t count, pp_random *random);

#endif
