#include "bots/line_policy.h"

#include "base/plane.h"
#include "bots/rows.h"

static const double SEARCH_SECONDS = 0.3; /* Between searches for a better line. */
static const double SEARCH_CELLS = 6;     /* The radius of a search: about the width of a road. */
/* The share of pure pursuit's early turn that is kept, as a margin in tight bends. */
static const double TURN_IN = 0.3;
static const int TRACKING_STEPS = 3; /* Of projection on to the line, each tick. */

/* The cost of a line, in squared cells of distance from it. */
static const double COURSE_COST = 20; /* For a line that leads the opposite way it is twice this. */
static const double TROUBLE_COST = 30; /* For a line whose driver is about to crash. */
/* For one whose driver is about to double their speed. A jump, or a short cut over grass, may take
 * a boost that the bot does not have. */
static const double BOOST_COST = 60;
static const double FORM_COST = 20;         /* For the slowest driving, if the fastest is wanted. */
static const double OTHER_PLAYER_COST = 40; /* Keeps the bot to its player's lines. */
static const double FAILED_COST = 15;       /* For a line on which the bot has come to grief. */
static const double DETOUR_COST = 10; /* For each second that a line loses on the way to a goal. */
static const double CONTINUE_BONUS = 7; /* So that the bot does not flit between lines. */
static const double TEMPERATURE = 0.3;  /* The scale of the noise in a choice. */

static const double SLOWEST_PACE = 0.6; /* Of the recorded speed, at skill 0. */
static const double FASTEST_PACE = 1.1; /* At skill 1, where the bends allow it. */
static const double LEAST_SPEED = 0.25; /* Of cruising; the bot does not stop where a driver did. */
static const double BRAKING_SECONDS = 0.15; /* The speed is that so far ahead, as pedals lag. */

static const double FAILURE_SECONDS = 4;  /* Of a line around a failure are to blame for it. */
static const double STOPPED_SPEED = 0.15; /* Of cruising; dropping below it is a failure. */

static const double GOAL_SECONDS = 2; /* Lines are compared by how near a goal they are by then. */
static const double NO_WAY = 1e9;     /* A cost that can be subtracted from itself. */
static const double APPROACH_PURSUITS =
    2; /* A goal within so many pursuit distances is aimed at, */
static const double APPROACH_RADIANS = 0.8; /* but on a one-way track only if this nearly ahead. */
static const double CIRCLE_MARGIN = 1.15;   /* Widens the turning circle, as a turn builds up. */
static const int ROUTE_EDGES = 64;          /* Bounds the search for an aim along a route. */

pp_line_policy pp_line_policy_of(const pp_vehicle *vehicle, double tick, double skill) {
    double pace = isnan(skill) ? 1 : SLOWEST_PACE + skill * (FASTEST_PACE - SLOWEST_PACE);
    return (pp_line_policy){.vehicle = vehicle,
                            .skill = skill,
                            .pace = pace,
                            .pursuit = pp_vehicle_pursuit_ticks(vehicle, tick),
                            .row = PP_NONE};
}

static void note_failure(pp_line_policy *policy, const pp_body *body) {
    double speed = pp_length(body->velocity) / policy->vehicle->cruise;
    if (policy->is_driving && speed < STOPPED_SPEED) {
        policy->failures[policy->failure_count++ % PP_REMEMBERED_FAILURES] = policy->row;
        policy->is_driving = false;
    }
    policy->is_driving |= speed > 2 * STOPPED_SPEED;
}

/* Moves on along the line to where the body is, and gives the distance there. */
static double project(pp_line_policy *policy, const pp_bot_agent *agent) {
    const pp_racing_lines *lines = &agent->map->lines;
    const pp_clips *clips = &agent->map->clips;
    double distance = 0;
    for (int32_t step = 0, row = PP_NONE; step < TRACKING_STEPS && row != policy->row; step++) {
        row = policy->row;
        pp_point gap = pp_sub(agent->body.place, clips->rows[row].place);
        distance = lines->distance[row] + pp_dot(gap, pp_direction(lines->course[row]));
        policy->row = (int32_t)pp_more(pp_line_row_at(lines, clips, row, distance), row);
    }
    return distance;
}

/* The terms that take no more than a look at the row. */
static double line_cost(const pp_line_policy *policy, const pp_bot_agent *agent, int32_t row) {
    const pp_bot_map *map = agent->map;
    pp_point gap = pp_sub(map->clips.rows[row].place, agent->body.place);
    double rise = map->nav.height_weight * (map->clips.rows[row].height - agent->body.height);
    double cost = (pp_dot(gap, gap) + rise * rise) / pp_square(map->nav.cell);
    cost += TROUBLE_COST * map->lines.trouble[row] + BOOST_COST * map->lines.boost[row];
    cost += pp_row_is_in(agent->own, row) ? 0 : OTHER_PLAYER_COST;
    return cost +
           (isnan(policy->skill) ? 0 : FORM_COST * fabs(map->lines.form[row] - policy->skill));
}

static double seconds_to_goal(pp_bot_agent *agent, int32_t row, int64_t ticks, double limit) {
    const pp_bot_map *map = agent->map;
    int32_t node = map->nav.node[pp_row_ahead(&map->clips, row, ticks)];
    return pp_route_cost(&agent->route, node, pp_min(limit / map->scales.tick, NO_WAY)) *
           map->scales.tick;
}

static int32_t best_row(const pp_line_policy *policy, pp_bot_agent *agent) {
    const pp_bot_map *map = agent->map;
    int32_t count = pp_agent_gather(agent, SEARCH_CELLS, SEARCH_CELLS, policy->row);
    int64_t goal_ticks = pp_ticks_in(&map->scales, GOAL_SECONDS);
    int64_t blamed = pp_ticks_in(&map->scales, FAILURE_SECONDS);
    double soonest = INFINITY, least = INFINITY, course = pp_angle(agent->body.velocity);
    double course_cost = pp_length(agent->body.velocity) > 0 ? COURSE_COST : 0;
    for (int32_t at = 0; agent->target && at < count; at++) {
        soonest = seconds_to_goal(agent, agent->candidates[at].row, goal_ticks, soonest);
    }
    int32_t best = agent->candidates[count - 1].row;
    for (int32_t at = count - 1; at >= 0; at--) {
        int32_t row = agent->candidates[at].row;
        double cost = line_cost(policy, agent, row), noise = 0;
        cost -= at == count - 1 && policy->row != PP_NONE ? CONTINUE_BONUS : 0;
        if (!pp_gumbel_exceeds(&agent->random, (cost - least) / TEMPERATURE, &noise)) {
            continue;
        }
        cost += course_cost * (1 - cos(map->lines.course[row] - course)) - TEMPERATURE * noise;
        for (int64_t nth = 0; nth < pp_fewer(policy->failure_count, PP_REMEMBERED_FAILURES);
             nth++) {
            int64_t apart = policy->failures[nth] - row;
            cost += apart < blamed && -apart < blamed ? FAILED_COST : 0;
        }
        if (agent->target) {
            double seconds = seconds_to_goal(agent, row, goal_ticks, soonest + GOAL_SECONDS);
            cost += DETOUR_COST * (seconds - soonest);
        }
        best = cost < least ? row : best;
        least = pp_min(cost, least);
    }
    return best;
}

/* Where to steer for a goal. False is for keeping to the line. */
static bool aim_for_goal(const pp_line_policy *policy, pp_bot_agent *agent, pp_point *aim) {
    const pp_nav *nav = &agent->map->nav;
    const pp_body *body = &agent->body;
    double speed = pp_vehicle_steered_speed(policy->vehicle, body->velocity);
    *aim = pp_bot_target_near(agent->target, &agent->map->clips, body->place);
    pp_point way = pp_times(pp_sub(*aim, body->place), pp_direction(-pp_angle(body->velocity)));
    bool is_near = pp_length(way) < APPROACH_PURSUITS * speed * policy->pursuit;
    if (agent->map->lines.one_way) {
        return is_near && fabs(pp_angle(way)) < APPROACH_RADIANS;
    }
    /* Steering at a place inside the turning circle would only go round it. */
    double tightest = speed / (pp_vehicle_gain(policy->vehicle, speed) * policy->vehicle->lock);
    if (pp_dot(way, way) < 2 * CIRCLE_MARGIN * tightest * fabs(way.y)) {
        *aim = pp_add(body->place, body->velocity);
        return true;
    }
    int32_t node = pp_nav_nearest(nav, body->place, body->height);
    if (is_near || pp_route_cost(&agent->route, node, INFINITY) == INFINITY) {
        return true;
    }
    for (int edge = 0; edge < ROUTE_EDGES && pp_route_next(&agent->route, node) != PP_NONE;
         edge++) {
        if (pp_distance(nav->centres[node].place, body->place) > speed * policy->pursuit) {
            break;
        }
        node = pp_route_next(&agent->route, node);
    }
    *aim = nav->centres[node].place;
    return true;
}

static pp_bot_move move_along(const pp_line_policy *policy, const pp_bot_agent *agent,
                              double course, double curvature) {
    const pp_bot_map *map = agent->map;
    const pp_body *body = &agent->body;
    int64_t ticks = pp_ticks_in(&map->scales, BRAKING_SECONDS);
    int32_t row = policy->row, ahead = pp_row_ahead(&map->clips, row, ticks);
    double speed = pp_max(map->lines.speed[ahead], LEAST_SPEED * policy->vehicle->cruise);
    speed *= pp_min(policy->pace, map->lines.headroom[row]);
    return (pp_bot_move){
        .command = pp_scale(pp_direction(course), speed),
        .turn = curvature * speed + 2 * pp_wrap_radians(course - body->heading) / policy->pursuit,
        .row = row,
        .climb = (map->clips.rows[ahead].height - body->height) / ticks,
        .pitch_change = pp_body_pitch_to(body, map->clips.pitch[row]) / policy->pursuit,
        .curvature = curvature};
}

/* A place that is nearer than the pursuit distance takes a tighter arc. */
static pp_bot_move make_for(const pp_line_policy *policy, const pp_bot_agent *agent, pp_point aim) {
    pp_point way = pp_sub(aim, agent->body.place), velocity = agent->body.velocity;
    double reach = pp_vehicle_steered_speed(policy->vehicle, velocity) * policy->pursuit;
    double angle = atan2(pp_cross(velocity, way), pp_dot(velocity, way));
    double tighter = pp_max(1 / pp_max(pp_length(way), agent->map->nav.cell) - 1 / reach, 0);
    return move_along(policy, agent, pp_angle(way), 2 * sin(angle) * tighter);
}

/* Pure pursuit, less what it would ask of a vehicle on the line, which would cut bends. */
static pp_bot_move follow(const pp_line_policy *policy, const pp_bot_agent *agent,
                          double distance) {
    const pp_racing_lines *lines = &agent->map->lines;
    const pp_clips *clips = &agent->map->clips;
    int32_t row = policy->row;
    double speed = pp_vehicle_steered_speed(policy->vehicle, agent->body.velocity);
    double reach = speed * policy->pursuit, lead = speed * (policy->vehicle->delay + 1);
    pp_point aim = pp_line_place_at(lines, clips, row, distance + reach);
    pp_point chord = pp_sub(aim, pp_line_place_at(lines, clips, row, distance));
    pp_point way = pp_sub(aim, agent->body.place);
    double course = lines->course[row] + lines->curvature[row] * (distance - lines->distance[row]);
    double aside = atan2(pp_cross(chord, way), pp_dot(chord, way));
    double coming = lines->curvature[pp_line_row_at(lines, clips, row, distance + lead)];
    double bend = 2 * pp_wrap_radians(pp_angle(chord) - course) / reach;
    return move_along(policy, agent, course + aside, coming + TURN_IN * (bend - coming));
}

pp_bot_move pp_line_policy_move(pp_line_policy *policy, pp_bot_agent *agent,
                                const pp_bot_target *target) {
    const pp_body *body = &agent->body;
    pp_agent_route_to(agent, target);
    note_failure(policy, body);
    policy->row = body->teleported ? PP_NONE : policy->row;
    if (policy->row != PP_NONE) {
        project(policy, agent);
    }
    if (policy->row == PP_NONE || body->now >= policy->search_at) {
        policy->search_at = body->now + pp_ticks_in(&agent->map->scales, SEARCH_SECONDS);
        policy->row = best_row(policy, agent);
    }
    double distance = project(policy, agent);
    pp_point aim;
    return target && aim_for_goal(policy, agent, &aim) ? make_for(policy, agent, aim)
                                                       : follow(policy, agent, distance);
}
