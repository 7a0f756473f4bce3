/* The place that a bot without a goal roams towards.
 *
 * A bot that only goes from clip to clip collects where clips cross, and seldom sees the outskirts.
 * People cross the map for a reason, so the bot is given one: a place where one of them has been.
 */
#ifndef PP_BOTS_ROAM_H
#define PP_BOTS_ROAM_H

#include "bots/agent.h"

/* `has_route` is false while the agent's route leads elsewhere. `cost` is from where the bot is. */
typedef struct pp_roam {
    int32_t node;
    int64_t until, lookahead;
    bool has_route;
    double cost;
} pp_roam;

/* Before a search from the row `here`: draws another place if it is time to. */
void pp_roam_update(pp_roam *roam, pp_bot_agent *agent, int32_t here);

/* How much nearer a row leads, from -1 to 1 for a straight run. */
double pp_roam_gain(const pp_roam *roam, pp_bot_agent *agent, int32_t row);

#endif
