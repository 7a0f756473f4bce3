#include "trajectories/obstacles/demands.h"

#include <string.h>

#include "base/numbers.h"
#include "base/plane.h"
#include "trajectories/obstacles/elastic_band.h"
#include "trajectories/obstacles/flood.h"

enum { GRID_COUNT = 2, MARGIN_COUNT = 2 };
/* Nodes. The second has a quarter of the first one's spacing. */
static const int64_t GRIDS[GRID_COUNT] = {900, 14400};
/* In radii: what the elastic band aims for, as it ends a little short. */
static const double MARGINS[MARGIN_COUNT] = {1.02, 1.1};
/* A longer path takes longer, but is also drawn faster. */
static const double DURATION_POWER = 0.7;
/* The room to go round everything, as a share of its extent. */
static const double ROOM_AROUND = 0.1;

/* `wanted` is the path's line, moved within the bounds. */
typedef struct demand {
    pp_path_discs discs;
    pp_path_box bounds;
    pp_point wanted[PP_PATH_POINTS];
    double pace[PP_PATH_POINTS];
} demand;

static pp_point within(pp_point place, pp_path_box box) {
    return (pp_point){pp_clamp(place.x, box.low.x, box.high.x),
                      pp_clamp(place.y, box.low.y, box.high.y)};
}

static bool is_allowed(const demand *own, const pp_point *line, int64_t count) {
    bool inside = true;
    for (int64_t at = 0; at < count; at++) {
        inside &= line[at].x >= own->bounds.low.x && line[at].x <= own->bounds.high.x &&
                  line[at].y >= own->bounds.low.y && line[at].y <= own->bounds.high.y;
    }
    return inside && pp_path_clearance(line, count, own->discs) > 1;
}

static bool is_allowed_once_within(const demand *own, pp_point *line) {
    bool finite = true;
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        finite &= isfinite(line[at].x + line[at].y) != 0;
        line[at] = within(line[at], own->bounds);
    }
    return finite && is_allowed(own, line, PP_PATH_POINTS);
}

static bool in_sight(const demand *own, pp_point from, pp_point to) {
    const pp_point segment[2] = {from, to};
    return pp_path_clearance(segment, 2, own->discs) > 1;
}

/* Keeps only the corners: from each, straight on for as long as the route stays in sight. */
static int64_t straighten(const demand *own, pp_point *route, int64_t count) {
    int64_t corners = 1;
    pp_point latest = route[0];
    for (int64_t at = 1; at < count; at++) {
        pp_point next = route[at];
        /* The node nearest to an end may lie inside a disc, and is then passed over. */
        if ((at == 1 || at == count - 2) && !in_sight(own, next, next)) {
            continue;
        }
        if (at > 1 && !in_sight(own, route[corners - 1], next)) {
            route[corners++] = latest;
        }
        latest = next;
    }
    route[corners] = latest;
    return corners + 1;
}

/* A line on a route that has a point at each corner, and the others evenly spaced. */
static void keep_corners(const pp_point *route, int64_t count, pp_point *line) {
    int64_t further = PP_PATH_POINTS - count, placed = 0;
    double spacing = pp_path_length(route, count) / (double)(further + 1), behind = 0;
    for (int64_t at = 0; at + 1 < count; at++) {
        pp_point step = pp_sub(route[at + 1], route[at]);
        double length = pp_length(step);
        *line++ = route[at];
        while (placed < further &&
               (at + 2 == count || (double)(placed + 1) * spacing < behind + length)) {
            double share = pp_clamp(((double)++placed * spacing - behind) / length, 0, 1);
            *line++ = pp_add(route[at], pp_scale(step, share));
        }
        behind += length;
    }
    *line = route[count - 1];
}

/* Makes the planner's route an allowed line, unless it strays from the wanted one by `least` or
 * more. Returns how far it strays, or else `least`, and then leaves `found` as it is. */
static double follow_route(const demand *own, pp_path_planner *planner, double least,
                           pp_point *found) {
    int64_t count = straighten(own, planner->route, planner->points);
    pp_point paced[PP_PATH_POINTS], line[PP_PATH_POINTS];
    pp_path_paced(planner->route, count, own->pace, paced);
    double gap = pp_path_gap(paced, own->wanted);
    if (!(gap < least && pp_path_clearance(planner->route, count, own->discs) > 1)) {
        return least;
    }
    bool allowed = false;
    for (int at = 0; at < MARGIN_COUNT && !allowed; at++) {
        memcpy(line, paced, sizeof line);
        pp_path_pull(line, own->wanted, own->discs, MARGINS[at]);
        allowed = is_allowed_once_within(own, line);
    }
    if (!allowed && count <= PP_PATH_POINTS) {
        keep_corners(planner->route, count, line);
        allowed = is_allowed_once_within(own, line);
    }
    if (allowed) {
        memcpy(found, line, sizeof line);
    }
    return allowed ? gap : least;
}

static bool search(const demand *own, pp_path_box box, pp_path_planner *planner, pp_point *found) {
    pp_path_ends ends = {own->wanted[0], own->wanted[PP_PATH_LAST]};
    double least = INFINITY;
    for (int at = 0; at < GRID_COUNT && isinf(least); at++) {
        pp_path_grid grid = pp_path_grid_over(box, GRIDS[at], PP_PATH_GRID_NODES);
        /* Between two nodes outside so wide a disc, no edge of the grid touches the real one. */
        pp_path_plan(planner, grid, ends, own->discs, 1, grid.step / sqrt(2));
        while (pp_path_next_route(planner)) {
            least = follow_route(own, planner, least, found);
        }
    }
    if (isinf(least) && pp_path_flood(planner, box, ends, own->discs)) {
        least = follow_route(own, planner, least, found);
    }
    return !isinf(least);
}

static pp_path_box holding(pp_path_box box, pp_point place, double reach) {
    return (pp_path_box){
        {pp_min(box.low.x, place.x - reach), pp_min(box.low.y, place.y - reach)},
        {pp_max(box.high.x, place.x + reach), pp_max(box.high.y, place.y + reach)}};
}

/* A box that is wider all round by a share of its longer side, but within the bounds. */
static pp_path_box widened(pp_path_box box, double share, pp_path_box bounds) {
    double reach = share * pp_max(box.high.x - box.low.x, box.high.y - box.low.y);
    box = holding(holding(box, box.low, reach), box.high, reach);
    return (pp_path_box){within(box.low, bounds), within(box.high, bounds)};
}

/* First in the path's surroundings, whose grid is finer, and then around everything. */
static bool find_line(const demand *own, pp_path_planner *planner, pp_point *found) {
    pp_path_box box = {own->wanted[0], own->wanted[0]};
    for (int at = 1; at < PP_PATH_POINTS; at++) {
        box = holding(box, own->wanted[at], 0);
    }
    pp_path_box close = widened(box, 1, own->bounds);
    for (int64_t at = 0; at < own->discs.count; at++) {
        box = holding(box, own->discs.rows[at].centre, own->discs.rows[at].radius);
    }
    pp_path_box whole = widened(box, ROOM_AROUND, own->bounds);
    bool finer = whole.low.x < close.low.x || whole.low.y < close.low.y ||
                 whole.high.x > close.high.x || whole.high.y > close.high.y;
    return (finer && search(own, close, planner, found)) || search(own, whole, planner, found);
}

pp_path_verdict pp_path_meet_demands(pp_path_point *points, pp_path_discs forbidden,
                                     const pp_path_box *bounds, pp_path_planner *planner) {
    demand own = {.discs = forbidden, .bounds = *bounds};
    pp_point line[PP_PATH_POINTS];
    pp_path_line(points, line);
    if (is_allowed(&own, line, PP_PATH_POINTS)) {
        return PP_PATH_ALLOWED;
    }
    for (int goal = 0; goal < 2; goal++) {
        pp_point end = line[goal ? PP_PATH_LAST : 0];
        if (!is_allowed(&own, &end, 1) || !in_sight(&own, end, end)) {
            return goal ? PP_PATH_GOAL_BARRED : PP_PATH_START_BARRED;
        }
    }
    double length = pp_path_length(line, PP_PATH_POINTS);
    bool allowed = is_allowed_once_within(&own, line);
    memcpy(own.wanted, line, sizeof line);
    pp_path_pace(points, own.pace);
    if (!allowed && !find_line(&own, planner, line)) {
        return PP_PATH_NO_ROUTE;
    }
    double stretch = pow(pp_path_length(line, PP_PATH_POINTS) / length, DURATION_POWER);
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        points[at] = (pp_path_point){points[at].t * (isfinite(stretch) ? stretch : 1), line[at]};
    }
    return PP_PATH_ALLOWED;
}
