/* Motion matching: how well the recorded moments near a bot fit its own. */
#ifndef PP_BOTS_MATCHING_H
#define PP_BOTS_MATCHING_H

#include "bots/map.h"

/* Fills in the part of each row's mismatch that is the same for any bot. */
void pp_price_dead_ends(pp_clip_row *rows, int32_t count, const pp_motion_scales *scales);

/* The part of a mismatch that is due to conditions. Those that the bot lacks are left out. */
double pp_condition_mismatch(const pp_clips *clips, const float *recorded, const double *own);

/* Sets the cost of each candidate to its mismatch. */
void pp_match_motion(const pp_bot_map *map, const pp_body *body, pp_near_row *candidates,
                     int32_t count);

#endif
