/* The policy of `auto` on foot: when to follow a clip, and when to leave the clips and steer. */
#ifndef PP_BOTS_CLIP_POLICY_H
#define PP_BOTS_CLIP_POLICY_H

#include "bots/clip_search.h"
#include "bots/following.h"

/* A free bot that stays at its `anchor` for too long makes for the `escape`. */
typedef struct pp_clip_policy {
    pp_clip_search search;
    pp_clip_follower follower;
    int64_t search_at, committed_until;
    bool tried_waiting;
    pp_point anchor;
    int64_t anchored_at, escape_until;
    pp_bot_spot escape;
} pp_clip_policy;

/* For a policy that is all zeros. */
void pp_clip_policy_init(pp_clip_policy *policy, const pp_bot_map *map, int32_t player,
                         double style_weight);

/* Without a target, the bot roams. */
pp_bot_move pp_clip_policy_move(pp_clip_policy *policy, pp_bot_agent *agent,
                                const pp_bot_target *target);

#endif
