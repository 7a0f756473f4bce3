#include "bots/clip_policy.h"

#include "base/numbers.h"
#include "base/plane.h"

static const double SEARCH_SECONDS = 0.2; /* Between searches for a better clip. */

static const double AIM_CELLS = 2;  /* Steering aims this far along the route, */
static const int AIM_EDGES = 8;     /* but over no more edges than this. */
static const double LAST_CELLS = 5; /* It takes over this near to the target, which no clip hits. */
static const double CLIMB_SECONDS = 0.1; /* For steering to reach the next node's height. */
static const double PITCH_SECONDS = 0.5; /* For steering to reach the pitch of people nearby. */

static const double STALL_SECONDS = 1.3; /* Without progress, after which the route is blocked. */
static const int32_t AVOIDED_EDGES = 3;  /* So many of its next edges then cost more, */
static const double AVOID_SECONDS = 1;   /* by this much. */
static const double WANDER_SECONDS =
    0.5; /* Of following any clip, if stalled at the route's end. */

static const double CONFINED_SECONDS = 1.5; /* A free bot that stays in a spot this long escapes. */
static const double CONFINED_CELLS = 2.5;   /* The radius of that spot. */
static const double ESCAPE_SECONDS = 2;     /* How long an escape lasts. */
static const int ESCAPE_DRAWS = 4;          /* It leads to the furthest of so many places. */

void pp_clip_policy_init(pp_clip_policy *policy, const pp_bot_map *map, int32_t player,
                         double style_weight) {
    policy->search.row = PP_NONE;
    policy->follower.is_styled = player != PP_NONE && style_weight != 0;
    if (policy->follower.is_styled) {
        pp_gait_init(&policy->search.style, &map->styles, &map->scales, player, style_weight);
    }
}

static void advance(pp_clip_policy *policy, const pp_bot_agent *agent) {
    pp_clip_search *search = &policy->search;
    int32_t last = agent->map->clips.rows[search->row].last;
    search->row += (int32_t)agent->body.passed;
    if (search->row > last || agent->body.teleported) {
        pp_clip_search_join(search, PP_NONE);
        policy->search_at = policy->committed_until = 0;
    }
}

static const pp_bot_target *escape_target(pp_clip_policy *policy, pp_bot_agent *agent) {
    const pp_motion_scales *scales = &agent->map->scales;
    const pp_clips *clips = &agent->map->clips;
    const pp_body *body = &agent->body;
    if (pp_distance(body->place, policy->anchor) > CONFINED_CELLS * scales->cell ||
        body->teleported) {
        policy->anchor = body->place;
        policy->anchored_at = body->now;
    }
    if (body->now - policy->anchored_at > pp_ticks_in(scales, CONFINED_SECONDS)) {
        double furthest = 0;
        for (int draw = 0; draw < ESCAPE_DRAWS; draw++) {
            int32_t row = (int32_t)pp_random_below(&agent->random, clips->count);
            double distance = pp_distance(clips->rows[row].place, body->place);
            if (draw == 0 || distance > furthest) {
                furthest = distance;
                pp_bot_spot_set(&policy->escape, clips->rows[row].place, row);
            }
        }
        policy->anchored_at = body->now + pp_ticks_in(scales, STALL_SECONDS);
        policy->escape_until = body->now + pp_ticks_in(scales, ESCAPE_SECONDS);
    }
    return body->now < policy->escape_until ? &policy->escape.target : NULL;
}

/* By turns, a stalled bot waits as somebody did, and looks for a way round. */
static int32_t clip_when_stalled(pp_clip_policy *policy, pp_bot_agent *agent, int32_t node) {
    const pp_motion_scales *scales = &agent->map->scales;
    pp_route *route = &agent->route;
    int32_t row = PP_NONE;
    int64_t ticks = 0;
    if (!policy->tried_waiting) {
        row = pp_waiting_clip(&policy->search, agent, pp_route_cost(route, node, INFINITY), &ticks);
    }
    policy->tried_waiting = row != PP_NONE;
    route->stalled = 0;
    if (row == PP_NONE) {
        pp_route_avoid(route, node, AVOIDED_EDGES, pp_ticks_in(scales, AVOID_SECONDS));
        if (pp_route_next(route, node) == PP_NONE) {
            row = pp_any_clip(&policy->search, agent);
            ticks = pp_ticks_in(scales, WANDER_SECONDS);
        }
    }
    policy->committed_until = agent->body.now + ticks;
    return row;
}

static int32_t clip_towards(pp_clip_policy *policy, pp_bot_agent *agent, int32_t node) {
    const pp_motion_scales *scales = &agent->map->scales;
    if (agent->route.stalled > pp_ticks_in(scales, STALL_SECONDS)) {
        int32_t row = clip_when_stalled(policy, agent, node);
        if (row != PP_NONE) {
            return row;
        }
    }
    double cost = pp_route_cost(&agent->route, node, INFINITY);
    bool is_far = cost > LAST_CELLS * scales->cell / scales->run_speed && cost < INFINITY;
    return is_far ? pp_gaining_clip(&policy->search, agent, cost) : PP_NONE;
}

/* A place a little way along the route. Before a teleport, it is just past the entrance. */
static pp_point aim_from(pp_bot_agent *agent, int32_t node) {
    const pp_nav *nav = &agent->map->nav;
    for (int edge = 0; edge < AIM_EDGES; edge++) {
        int32_t next = pp_route_next(&agent->route, node);
        if (next == PP_NONE) {
            return pp_bot_target_near(agent->target, &agent->map->clips, agent->body.place);
        }
        const pp_point *entrance = pp_nav_entrance(nav, node, next);
        if (entrance) {
            return *entrance;
        }
        node = next;
        if (pp_distance(nav->centres[node].place, agent->body.place) > AIM_CELLS * nav->cell) {
            break;
        }
    }
    return nav->centres[node].place;
}

static pp_bot_move steer(pp_bot_agent *agent, int32_t node, int32_t nearby) {
    const pp_bot_map *map = agent->map;
    const pp_motion_scales *scales = &map->scales;
    pp_bot_move move = pp_body_head_for(&agent->body, scales, aim_from(agent, node));
    int32_t next = pp_route_next(&agent->route, node);
    double rise = map->nav.centres[next == PP_NONE ? node : next].height - agent->body.height;
    double tilt = pp_body_pitch_to(&agent->body, map->clips.pitch[nearby]);
    move.row = nearby;
    move.climb = rise / pp_ticks_in(scales, CLIMB_SECONDS);
    move.climb = pp_clamp(move.climb, -scales->run_speed, scales->run_speed);
    move.pitch_change = tilt / pp_ticks_in(scales, PITCH_SECONDS);
    return move;
}

pp_bot_move pp_clip_policy_move(pp_clip_policy *policy, pp_bot_agent *agent,
                                const pp_bot_target *target) {
    pp_clip_search *search = &policy->search;
    const pp_body *body = &agent->body;
    if (policy->follower.is_styled) {
        pp_gait_observe(&search->style, body);
    }
    if (search->row != PP_NONE) {
        advance(policy, agent);
    }
    target = target ? target : escape_target(policy, agent);
    if (pp_agent_route_to(agent, target)) {
        policy->search_at = policy->committed_until = 0;
        search->roam.has_route = false;
    }
    int32_t node = target ? pp_nav_nearest(&agent->map->nav, body->place, body->height) : 0;
    if (target) {
        pp_route_track_progress(&agent->route, node, body->passed, body->teleported);
    }
    if (body->now >= pp_more(policy->search_at, policy->committed_until)) {
        policy->search_at = body->now + pp_ticks_in(&agent->map->scales, SEARCH_SECONDS);
        pp_clip_search_begin(search, agent);
        int32_t row = target ? clip_towards(policy, agent, node) : pp_roaming_clip(search, agent);
        pp_clip_search_join(search, row);
    }
    if (search->row == PP_NONE) {
        return steer(agent, node, search->nearby);
    }
    bool is_roaming = !target && !pp_agent_finish(agent);
    return pp_follow_clip(&policy->follower, agent, search->row, is_roaming);
}
