/* Where a bot is bound. */
#ifndef PP_BOTS_TARGET_H
#define PP_BOTS_TARGET_H

#include "bots/clips.h"

/* Places of which any one will do, and for each the recorded row that is nearest to it. Without
 * `places`, they are the rows' own, but for those parts of `fixed` that are not NAN.
 *
 * Its owner raises `version` with each change, so that a route knows when to plan again. */
typedef struct pp_bot_target {
    const int32_t *rows;
    const pp_point *places;
    pp_point fixed;
    int32_t count;
    int64_t version;
} pp_bot_target;

/* A target of one place. It points into itself, so it must not be moved. */
typedef struct pp_bot_spot {
    pp_bot_target target;
    pp_point place;
    int32_t row;
} pp_bot_spot;

void pp_bot_spot_set(pp_bot_spot *spot, pp_point place, int32_t row);

/* The target's place that is nearest to another. */
pp_point pp_bot_target_near(const pp_bot_target *target, const pp_clips *clips, pp_point place);

#endif
