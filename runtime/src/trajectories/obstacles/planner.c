#include "trajectories/obstacles/planner.h"

#include "base/numbers.h"
#include "base/plane.h"

enum {
    MOST_TRIALS = 24, /* Routes that are traced, of which many repeat an earlier way round. */
    WAY_BASE = 5      /* Tells apart up to two turns round a disc, in either direction. */
};
static const double LONGEST = 1.8; /* Times the shortest route; people hardly take a longer one. */
/* A route is pressed back by a cost that grows from this share of a disc's radius inwards. So it
 * keeps to the middle of a gap that is a little too narrow, and still gets through. */
static const double SOFT_EDGE = 0.9;
static const double SOFT_COST = 2000;
static const double BLOCKED_COST = 1e6; /* Of a node in a core: more than any way round. */
static const double TINY = 1e-9;        /* The length of a route between ends on one node. */

/* Lowers each node's value to its squared distance from a centre, in radii. */
static void add_disc(pp_path_search *search, pp_point centre, double radius) {
    pp_path_axis x = search->grid.x, y = search->grid.y;
    int32_t left = pp_path_axis_floor(&x, centre.x - radius);
    int32_t right = pp_path_axis_floor(&x, centre.x + radius);
    int32_t top = pp_path_axis_floor(&y, centre.y + radius);
    double gain = 1 / pp_square(radius);
    for (int32_t row = pp_path_axis_floor(&y, centre.y - radius); row <= top; row++) {
        double *shares = search->costs + (int64_t)row * x.count;
        double height = pp_square(pp_path_axis_place(&y, row) - centre.y);
        for (int32_t column = left; column <= right; column++) {
            double width = pp_square(column * x.spacing + x.low - centre.x);
            shares[column] = pp_min((width + height) * gain, shares[column]);
        }
    }
}

static void find_costs(pp_path_search *search, double core, double widening) {
    int32_t nodes = search->grid.x.count * search->grid.y.count;
    for (int32_t node = 0; node < nodes; node++) {
        search->costs[node] = INFINITY;
    }
    for (int64_t at = 0; at < search->discs.count; at++) {
        pp_path_disc disc = search->discs.rows[at];
        add_disc(search, disc.centre, hypot(disc.radius, widening));
    }
    for (int32_t node = 0; node < nodes; node++) {
        double share = sqrt(search->costs[node]);
        double cost = SOFT_COST * pp_square(pp_max(SOFT_EDGE - share, 0));
        search->costs[node] = 1 + (cost + (share < core ? BLOCKED_COST : 0));
    }
}

static double length_through(const pp_path_search *search, int32_t node) {
    return search->behind.from_source[node] + search->ahead.from_source[node];
}

static double shortest_length(const pp_path_search *search) {
    return pp_max(search->behind.from_source[search->goal], TINY);
}

static bool goes_on_through(const pp_path_search *search, int32_t node) {
    int32_t before = search->behind.previous[node], after = search->ahead.previous[node];
    int32_t columns = search->grid.x.count, row = node / columns, column = node % columns;
    int32_t up = (row - before / columns) * (after / columns - row);
    int32_t along = (column - before % columns) * (after % columns - column);
    return before >= 0 && after >= 0 && up + along > 0;
}

void pp_path_plan(pp_path_planner *planner, pp_path_grid grid, pp_path_ends ends,
                  pp_path_discs discs, double core, double widening) {
    pp_path_search *search = &planner->room.search;
    int32_t nodes = grid.x.count * grid.y.count, start = pp_path_grid_nearest(&grid, ends.start);
    search->grid = grid;
    search->ends = ends;
    search->discs = discs;
    search->goal = pp_path_grid_nearest(&grid, ends.goal);
    search->trials = search->found = search->listed_count = 0;
    find_costs(search, core, widening);
    /* All routes share the two ends, whose cost would only hide their differences. */
    search->costs[start] = search->costs[search->goal] = 1;
    pp_path_find_distances(search->costs, grid.y.count, grid.x.count, start, &search->behind);
    pp_path_find_distances(search->costs, grid.y.count, grid.x.count, search->goal, &search->ahead);
    double longest = LONGEST * shortest_length(search);
    for (int32_t node = 0; node < nodes; node++) {
        search->open[node] =
            length_through(search, node) <= longest && goes_on_through(search, node);
        search->listed[search->listed_count] = (int16_t)node;
        search->listed_count += search->open[node];
    }
}

static int32_t best_open_node(pp_path_search *search) {
    int32_t best = PP_NONE, count = 0;
    for (int32_t at = 0; at < search->listed_count; at++) {
        int16_t node = search->listed[at];
        search->listed[count] = node;
        count += search->open[node];
    }
    search->listed_count = count;
    double least = INFINITY;
    for (int32_t at = 0; at < count; at++) {
        double length = length_through(search, search->listed[at]);
        best = length < least ? search->listed[at] : best;
        least = pp_min(length, least);
    }
    return best;
}

/* A route through a node beside this one would be much the same. */
static pp_point visit(pp_path_search *search, int32_t node) {
    int32_t columns = search->grid.x.count, row = node / columns, column = node % columns;
    for (int32_t y = row - (row > 0); y <= row + (row + 1 < search->grid.y.count); y++) {
        for (int32_t x = column - (column > 0); x <= column + (column + 1 < columns); x++) {
            search->open[y * columns + x] = false;
        }
    }
    return pp_path_grid_place(&search->grid, node);
}

static int64_t steps_from(const pp_path_distances *distances, int32_t node) {
    int64_t steps = 0;
    while (distances->previous[node] >= 0) {
        node = distances->previous[node];
        steps++;
    }
    return steps;
}

/* Returns false if the route is too long to hold. */
static bool trace(pp_path_planner *planner, int32_t via) {
    pp_path_search *search = &planner->room.search;
    int64_t middle = 1 + steps_from(&search->behind, via);
    planner->points = middle + steps_from(&search->ahead, via) + 2;
    search->open[via] = false;
    if (planner->points > PP_PATH_ROUTE_POINTS) {
        return false;
    }
    pp_point *place = planner->route + middle;
    for (int32_t node = via; node >= 0; node = search->behind.previous[node]) {
        *place-- = visit(search, node);
    }
    *place = search->ends.start;
    place = planner->route + middle;
    for (int32_t node = via; node >= 0; node = search->ahead.previous[node]) {
        *place++ = visit(search, node);
    }
    *place = search->ends.goal;
    return true;
}

/* A hash of how often the route crosses the ray up from each centre, with direction. */
static uint64_t way_round(const pp_point *route, int64_t points, pp_path_discs discs) {
    uint64_t way = 0;
    for (int64_t row = 0; row < discs.count; row++) {
        pp_point centre = discs.rows[row].centre;
        int64_t crossings = 0;
        for (int64_t at = 0; at + 1 < points; at++) {
            double before = route[at].x - centre.x, after = route[at + 1].x - centre.x;
            if ((before < 0) != (after < 0)) {
                double rise = (route[at + 1].y - route[at].y) * before / (before - after);
                crossings += route[at].y + rise > centre.y ? (before < 0 ? 1 : -1) : 0;
            }
        }
        way = way * WAY_BASE + (uint64_t)crossings;
    }
    return way;
}

bool pp_path_next_route(pp_path_planner *planner) {
    pp_path_search *search = &planner->room.search;
    while (search->found < PP_PATH_MOST_ROUTES && search->trials < MOST_TRIALS) {
        int32_t via = search->trials++ ? best_open_node(search) : search->goal;
        if (via == PP_NONE) {
            break;
        }
        bool fresh = trace(planner, via);
        uint64_t way = fresh ? way_round(planner->route, planner->points, search->discs) : 0;
        for (int32_t at = 0; at < search->found; at++) {
            fresh &= search->ways[at] != way;
        }
        if (fresh) {
            search->ways[search->found++] = way;
            planner->detour = log(pp_max(length_through(search, via) / shortest_length(search), 1));
            return true;
        }
    }
    return false;
}
