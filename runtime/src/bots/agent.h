/* What all parts of one bot share: its map, its body, its route, and the room for a search. */
#ifndef PP_BOTS_AGENT_H
#define PP_BOTS_AGENT_H

#include "base/random.h"
#include "bots/map.h"

typedef struct pp_bot_agent {
    const pp_bot_map *map;
    pp_body body;
    pp_random random;
    pp_row_range own; /* The rows of the player whose style it keeps to, or all. */
    pp_near_row *candidates;
    bool has_finished;
    const pp_bot_target
        *target; /* What the route leads to, if anything, and as of which version. */
    int64_t target_version;
    pp_route route;
} pp_bot_agent;

/* For an agent that is all zeros. The player is one who was on the map, or PP_NONE. */
void pp_agent_init(pp_bot_agent *agent, const pp_bot_map *map, int32_t player, uint64_t seed,
                   pp_arena *arena);

/* Plans a route, unless this is the target already. Says whether the target has changed. */
bool pp_agent_route_to(pp_bot_agent *agent, const pp_bot_target *target);

/* The finish of a race, until the bot has been there; else NULL. */
const pp_bot_target *pp_agent_finish(pp_bot_agent *agent);

/* Lists as candidates everyone's rows within `cells`, its player's within `own_cells` unless that
 * is 0, and last the `present` row unless that is PP_NONE. There is at least one. */
int32_t pp_agent_gather(pp_bot_agent *agent, double cells, double own_cells, int32_t present);

#endif
