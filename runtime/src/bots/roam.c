#include "bots/roam.h"

#include "bots/rows.h"

enum { DRAWS = 8 };                      /* The candidates for each place. */
static const double TIMEOUT_SECONDS = 8; /* After which another place is drawn. */
static const double ARRIVAL_SECONDS =
    0.6; /* Of running; a place that is nearer has been reached. */
static const double LOOKAHEAD_SECONDS = 3; /* A clip is judged by where it is this much later. */
static const double NO_WAY = 1e9;          /* A cost that can be subtracted from itself. */
/* A few people's favourite cells are not everyone's, so busy ones are drawn less. */
static const double FLATTENING = 0.6;

static int32_t draw_node(pp_bot_agent *agent) {
    const pp_nav *nav = &agent->map->nav;
    int32_t nodes[DRAWS];
    double odds[DRAWS];
    for (int at = 0; at < DRAWS; at++) {
        int64_t row = pp_random_below(&agent->random, agent->own.end - agent->own.first);
        nodes[at] = nav->node[agent->own.first + row];
        odds[at] = pow(nav->bounds[nodes[at] + 1] - nav->bounds[nodes[at]], -FLATTENING);
    }
    return nodes[pp_random_choice(&agent->random, odds, DRAWS)];
}

static double cost_from(pp_roam *roam, pp_bot_agent *agent, int32_t row) {
    if (!roam->has_route) {
        pp_route_clear(&agent->route);
        pp_route_add_end(&agent->route, roam->node);
        roam->has_route = true;
    }
    return pp_route_cost(&agent->route, agent->map->nav.node[row], NO_WAY);
}

void pp_roam_update(pp_roam *roam, pp_bot_agent *agent, int32_t here) {
    const pp_motion_scales *scales = &agent->map->scales;
    if (agent->body.now > roam->until ||
        cost_from(roam, agent, here) < pp_ticks_in(scales, ARRIVAL_SECONDS)) {
        roam->node = draw_node(agent);
        roam->has_route = false;
        roam->until = agent->body.now + pp_ticks_in(scales, TIMEOUT_SECONDS);
        roam->lookahead = pp_ticks_in(scales, LOOKAHEAD_SECONDS);
    }
    roam->cost = cost_from(roam, agent, here);
}

double pp_roam_gain(const pp_roam *roam, pp_bot_agent *agent, int32_t row) {
    const pp_bot_map *map = agent->map;
    int32_t node = map->nav.node[pp_row_ahead(&map->clips, row, roam->lookahead)];
    double later = pp_route_cost(&agent->route, node, pp_min(roam->cost + roam->lookahead, NO_WAY));
    return pp_clamp((roam->cost - later) / roam->lookahead, -1, 1);
}
