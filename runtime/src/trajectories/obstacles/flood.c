/* Borgefors's chamfer distances from the goal, with the nodes in discs left out. */
#include "trajectories/obstacles/flood.h"

#include "base/numbers.h"
#include "base/plane.h"
#include "trajectories/obstacles/elastic_band.h"

enum {
    NODES = 230400, /* They have a quarter of the spacing of the planner's finest grid. */
    STRAIGHT = 2,   /* The lengths of steps, as small whole numbers. */
    DIAGONAL = 3,
    BLOCKED = UINT16_MAX,
    UNREACHED = UINT16_MAX - 1,
    MAX_SIDE = 16000,            /* Nodes along a strip, so that its distances fit in two bytes. */
    MAX_ROUNDS = PP_PATH_POINTS, /* Each follows a hairpin, and a path has no more corners. */
    END_REACH = 2,               /* In nodes: how far from an end its first free node may be. */
    STRIDE = 4                   /* Of a straight stretch, only one node in so many is kept. */
};

typedef struct flood {
    pp_path_grid grid;
    pp_path_discs discs;
    uint16_t *distances;
} flood;

static void block(const flood *own, pp_path_disc disc) {
    const pp_path_axis *x = &own->grid.x, *y = &own->grid.y;
    /* Between two nodes outside so wide a disc, no edge of the grid touches the real one. */
    double squared = pp_square(disc.radius) + pp_square(own->grid.step) / 2, radius = sqrt(squared);
    int32_t top = pp_path_axis_floor(y, disc.centre.y + radius);
    for (int32_t row = pp_path_axis_floor(y, disc.centre.y - radius); row <= top; row++) {
        double half =
            sqrt(pp_max(squared - pp_square(pp_path_axis_place(y, row) - disc.centre.y), 0));
        int32_t first = pp_path_axis_floor(x, disc.centre.x - half);
        int32_t last = pp_path_axis_floor(x, disc.centre.x + half);
        first += pp_path_axis_place(x, first) <= disc.centre.x - half;
        last -= pp_path_axis_place(x, last) >= disc.centre.x + half;
        for (int32_t column = first; column <= last; column++) {
            own->distances[row * x->count + column] = BLOCKED;
        }
    }
}

/* The node so many rows and columns from another, or PP_NONE beyond the grid. */
static int32_t beside(const pp_path_grid *grid, int32_t node, int32_t up, int32_t along) {
    int32_t row = node / grid->x.count + up, column = node % grid->x.count + along;
    bool inside = row >= 0 && row < grid->y.count && column >= 0 && column < grid->x.count;
    return inside ? row * grid->x.count + column : PP_NONE;
}

/* Of the nodes near an end and in sight of it, the nearest that has a distance below `limit`. */
static int32_t entrance(const flood *own, pp_point end, int32_t limit) {
    int32_t middle = pp_path_grid_nearest(&own->grid, end), best = PP_NONE;
    double least = INFINITY;
    for (int32_t up = -END_REACH; up <= END_REACH; up++) {
        for (int32_t along = -END_REACH; along <= END_REACH; along++) {
            int32_t node = beside(&own->grid, middle, up, along);
            if (node != PP_NONE && own->distances[node] < limit) {
                const pp_point sight[2] = {end, pp_path_grid_place(&own->grid, node)};
                double gap = pp_distance(end, sight[1]);
                if (gap < least && pp_path_clearance(sight, 2, own->discs) > 1) {
                    least = gap;
                    best = node;
                }
            }
        }
    }
    return best;
}

/* Passes distances from each row to the next, and along it. `way` is 1, or -1 for the way back. */
static bool sweep(const flood *own, int64_t way) {
    int64_t columns = own->grid.x.count, rows = own->grid.y.count, below = -way * columns;
    bool improved = false;
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns; column++) {
            int64_t order = row * columns + column;
            uint16_t *node = own->distances + (way > 0 ? order : rows * columns - 1 - order);
            int64_t least = column ? node[-way] + STRAIGHT : UNREACHED;
            if (row) {
                least = pp_fewer(least, node[below] + STRAIGHT);
                least = column ? pp_fewer(least, node[below - way] + DIAGONAL) : least;
                least =
                    column + 1 < columns ? pp_fewer(least, node[below + way] + DIAGONAL) : least;
            }
            if (least < *node && *node != BLOCKED) {
                *node = (uint16_t)least;
                improved = true;
            }
        }
    }
    return improved;
}

/* The next node on the way to the goal, which is always nearer to it. */
static int32_t downhill(const flood *own, int32_t node) {
    int32_t best = node, least = INT32_MAX;
    for (int32_t up = -1; up <= 1; up++) {
        for (int32_t along = -1; along <= 1; along++) {
            int32_t next = beside(&own->grid, node, up, along);
            if (next != PP_NONE && own->distances[next] < own->distances[node]) {
                int32_t length = own->distances[next] + (up && along ? DIAGONAL : STRAIGHT);
                best = length < least ? next : best;
                least = length < least ? length : least;
            }
        }
    }
    return best;
}

static bool trace(const flood *own, int32_t node, pp_path_ends ends, pp_path_planner *planner) {
    planner->route[0] = ends.start;
    planner->points = 1;
    for (int32_t heading = 0, steps = 0; planner->points + 2 <= PP_PATH_ROUTE_POINTS; steps++) {
        int32_t next = downhill(own, node);
        if (next - node != heading || steps % STRIDE == 0) {
            planner->route[planner->points++] = pp_path_grid_place(&own->grid, node);
        }
        if (next == node) {
            planner->route[planner->points++] = ends.goal;
            return true;
        }
        heading = next - node;
        node = next;
    }
    return false;
}

bool pp_path_flood(pp_path_planner *planner, pp_path_box box, pp_path_ends ends,
                   pp_path_discs discs) {
    pp_point size = pp_sub(box.high, box.low);
    double aspect = pp_min(size.x, size.y) / pp_max(size.x, size.y);
    int64_t nodes = pp_whole(aspect * MAX_SIDE * MAX_SIDE, MAX_SIDE, NODES);
    flood own = {pp_path_grid_over(box, nodes, PP_PATH_FINE_NODES), discs, planner->room.flood};
    for (int32_t node = 0; node < own.grid.x.count * own.grid.y.count; node++) {
        own.distances[node] = UNREACHED;
    }
    for (int64_t at = 0; at < discs.count; at++) {
        block(&own, discs.rows[at]);
    }
    int32_t goal = entrance(&own, ends.goal, BLOCKED);
    if (goal == PP_NONE) {
        return false;
    }
    own.distances[goal] = 0;
    bool improved = true;
    for (int turn = 0; improved && turn < MAX_ROUNDS; turn++) {
        improved = sweep(&own, 1);
        improved |= sweep(&own, -1);
    }
    int32_t start = entrance(&own, ends.start, UNREACHED);
    return start != PP_NONE && trace(&own, start, ends, planner);
}
