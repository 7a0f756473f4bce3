/* Doing what a recorded player did, with the small corrections that keep to their path. */
#ifndef PP_BOTS_FOLLOWING_H
#define PP_BOTS_FOLLOWING_H

#include "bots/agent.h"

typedef struct pp_clip_follower {
    bool is_styled;
    double correction;
    pp_point sway;
} pp_clip_follower;

pp_bot_move pp_follow_clip(pp_clip_follower *follower, pp_bot_agent *agent, int32_t row,
                           bool is_roaming);

#endif
