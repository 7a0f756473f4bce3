#include "bots/agent.h"

#include "base/numbers.h"
#include "base/plane.h"

void pp_agent_init(pp_bot_agent *agent, const pp_bot_map *map, int32_t player, uint64_t seed,
                   pp_arena *arena) {
    const pp_clips *clips = &map->clips;
    agent->map = map;
    agent->random.state = seed;
    agent->own = player == PP_NONE ? (pp_row_range){0, clips->count} : map->players[player];
    agent->has_finished = map->finish.count == 0;
    agent->body = (pp_body){.seconds = NAN, .teleported = true, .place = {INFINITY, 0}};
    agent->body.conditions = PP_NEW(arena, double, clips->condition_count);
    int64_t searches = player == PP_NONE ? 1 : 2;
    int64_t room = searches * pp_fewer(PP_MAX_NEAR_ROWS, clips->count) + 1;
    agent->candidates = PP_NEW(arena, pp_near_row, room);
    pp_route_init(&agent->route, &map->nav.graph, arena);
}

bool pp_agent_route_to(pp_bot_agent *agent, const pp_bot_target *target) {
    if (target == agent->target && (!target || target->version == agent->target_version)) {
        return false;
    }
    agent->target = target;
    if (target) {
        agent->target_version = target->version;
        pp_route_clear(&agent->route);
        for (int32_t at = 0; at < target->count; at++) {
            pp_route_add_end(&agent->route, agent->map->nav.node[target->rows[at]]);
        }
    }
    return true;
}

const pp_bot_target *pp_agent_finish(pp_bot_agent *agent) {
    const pp_bot_map *map = agent->map;
    if (!agent->has_finished) {
        pp_point nearest = pp_bot_target_near(&map->finish, &map->clips, agent->body.place);
        agent->has_finished = pp_distance(nearest, agent->body.place) < map->scales.cell;
    }
    return agent->has_finished ? NULL : &map->finish;
}

static int32_t add_rows(pp_bot_agent *agent, double cells, pp_row_range among, int32_t count) {
    double draw = pp_random_uniform(&agent->random);
    return count + pp_nav_rows_near(&agent->map->nav, agent->body.place, agent->body.height, cells,
                                    among, draw, agent->candidates + count);
}

int32_t pp_agent_gather(pp_bot_agent *agent, double cells, double own_cells, int32_t present) {
    pp_row_range everyone = {0, agent->map->clips.count};
    int32_t count = add_rows(agent, cells, everyone, 0);
    if (own_cells > 0 && agent->own.end - agent->own.first < everyone.end) {
        count = add_rows(agent, own_cells, agent->own, count);
    }
    if (present != PP_NONE) {
        agent->candidates[count++].row = present;
    }
    return count;
}
