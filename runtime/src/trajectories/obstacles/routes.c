#include "trajectories/obstacles/routes.h"

#include "base/numbers.h"
#include "base/plane.h"

enum { PACE_STROKES = 16 }; /* The mean pace of so many is smooth enough. */
/* A berth shrinks to this share of the distance to the start or the goal. */
static const double NEAR_END = 0.98;
/* An end that is this share of the field beyond it is on some other level. */
static const double OUTSIDE = 0.1;

void pp_path_list_discs(const pp_path_situation *situation, const double *berths,
                        pp_path_steering_room *room) {
    int64_t count = 0;
    for (; count < situation->forbidden.count; count++) {
        room->discs[count] = situation->forbidden.rows[count];
    }
    for (int64_t at = 0; at < situation->object_count; at++) {
        pp_path_disc disc = situation->objects[at].disc;
        double berth = berths[pp_whole(situation->objects[at].kind, 0, PP_PATH_MAX_KINDS - 1)];
        if (berth >= 0) {
            double gap = pp_min(pp_distance(disc.centre, situation->ends.start),
                                pp_distance(disc.centre, situation->ends.goal));
            disc.radius = berth > 0 ? pp_min(disc.radius + berth, NEAR_END * gap) : 0;
            room->discs[count++] = disc;
        }
    }
    room->disc_count = count;
}

void pp_path_keep_obstacles(pp_path_steering_room *room) {
    room->obstacles = (pp_path_discs){room->discs, 0};
    for (int64_t at = 0; at < room->disc_count; at++) {
        if (room->discs[at].radius > 0) {
            room->discs[room->obstacles.count++] = room->discs[at];
        }
    }
}

/* Around the ends, but within the field, unless they lie well outside it. */
static pp_path_box box_around(pp_path_ends ends, const double *field, double reach) {
    double low[2] = {pp_min(ends.start.x, ends.goal.x), pp_min(ends.start.y, ends.goal.y)};
    double high[2] = {pp_max(ends.start.x, ends.goal.x), pp_max(ends.start.y, ends.goal.y)};
    const double *least = field, *most = field + 2;
    bool inside = true;
    for (int axis = 0; axis < 2; axis++) {
        double beyond = pp_max(least[axis] - low[axis], high[axis] - most[axis]);
        inside &= beyond < (most[axis] - least[axis]) * OUTSIDE;
    }
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = pp_clamp(low[axis] - reach, inside ? least[axis] : -INFINITY, low[axis]);
        high[axis] = pp_max(pp_min(high[axis] + reach, inside ? most[axis] : INFINITY), high[axis]);
    }
    return (pp_path_box){{low[0], low[1]}, {high[0], high[1]}};
}

static void add_mean_pace(const pp_path_style *style, double *mean) {
    int64_t count = pp_fewer(style->recent_count, PACE_STROKES);
    for (int64_t row = style->recent_count - count; row < style->recent_count; row++) {
        pp_path_point path[PP_PATH_POINTS];
        double pace[PP_PATH_POINTS];
        pp_path_widen(style->recent + row * PP_PATH_VALUES, path);
        pp_path_pace(path, pace);
        for (int at = 0; at < PP_PATH_POINTS; at++) {
            mean[at] += pace[at] / (double)count;
        }
    }
}

static void plan(const pp_path_steering *steering, const pp_path_style *style,
                 const pp_path_situation *situation, pp_path_steering_room *room) {
    const pp_path_costs *costs = &steering->costs;
    double parting[PP_PATH_MAX_KINDS] = {0}, berths[PP_PATH_MAX_KINDS] = {0};
    pp_path_cost_weights(costs, style->costs, situation->context, room->costs.weights);
    pp_path_berths(costs, room->costs.weights, steering->parting_cost, parting);
    pp_path_berths(costs, room->costs.weights, steering->obstacle_cost, berths);
    for (int64_t kind = 0; kind < costs->kinds; kind++) {
        berths[kind] = berths[kind] > 0 ? parting[kind] : 0;
    }
    pp_path_list_discs(situation, berths, room);
    pp_path_keep_obstacles(room);
    pp_path_ends ends = situation->ends;
    double reach =
        steering->reach * pp_max(pp_distance(ends.goal, ends.start), costs->typical_length);
    pp_path_box box = box_around(ends, steering->field, reach);
    /* On a grid of no more nodes than a route may have, the shortest one is always found. */
    pp_path_grid grid = pp_path_grid_over(box, steering->nodes, PP_PATH_ROUTE_POINTS - 2);
    pp_path_plan(room->planner, grid, ends, room->obstacles, steering->core, 0);
}

void pp_path_find_routes(const pp_path_steering *steering, const pp_path_style *style,
                         const pp_path_situation *situation, const pp_path_point *paced,
                         pp_path_steering_room *room) {
    double pace[PP_PATH_POINTS] = {0};
    if (paced) {
        pp_path_pace(paced, pace);
    } else {
        add_mean_pace(style, pace);
    }
    pp_point expected[PP_PATH_POINTS], start = situation->ends.start;
    pp_point chord = pp_sub(situation->ends.goal, start);
    pp_path_line(style->path, expected);
    plan(steering, style, situation, room);
    pp_path_routes *routes = &room->routes;
    for (routes->count = 0; pp_path_next_route(room->planner); routes->count++) {
        pp_point *line = routes->lines[routes->count];
        pp_path_paced(room->planner->route, room->planner->points, pace, line);
        for (int at = 0; at < PP_PATH_POINTS; at++) {
            line[at] = pp_over(pp_sub(line[at], start), chord);
        }
        routes->features[routes->count][0] = room->planner->detour;
        routes->features[routes->count][1] = pp_path_gap(line, expected);
    }
    for (int64_t at = 0; at < room->obstacles.count; at++) {
        room->discs[at] = pp_path_disc_in_frame(room->discs[at], situation->ends);
    }
}
