/* The few shortest routes between discs that differ in their way round them, found on a grid.
 *
 * Every node has one best route through it, from the distances to the start and to the goal. Those
 * that do not turn back at their node are the alternatives.
 */
#ifndef PP_PATH_PLANNER_H
#define PP_PATH_PLANNER_H

#include "trajectories/obstacles/distances.h"
#include "trajectories/obstacles/grid.h"

enum {
    PP_PATH_MOST_ROUTES = 4,
    PP_PATH_ROUTE_POINTS = 4096, /* A longer route crosses the grid over thirty times. */
    PP_PATH_FINE_NODES = 240000  /* Room for 480 by 480, with their edges. */
};

/* `open` marks the nodes through which a route is still to be tried, and `listed` has them all. */
typedef struct pp_path_search {
    pp_path_grid grid;
    pp_path_ends ends;
    pp_path_discs discs;
    int32_t goal, trials, found, listed_count;
    uint64_t ways[PP_PATH_MOST_ROUTES];
    double costs[PP_PATH_GRID_NODES];
    pp_path_distances behind, ahead;
    bool open[PP_PATH_GRID_NODES];
    int16_t listed[PP_PATH_GRID_NODES];
} pp_path_search;

/* The room of one search at a time, and the route that it has last found. */
typedef struct pp_path_planner {
    union {
        pp_path_search search;
        uint16_t flood[PP_PATH_FINE_NODES];
    } room;
    pp_point route[PP_PATH_ROUTE_POINTS];
    int64_t points;
    double detour; /* The log of its length over that of the shortest. */
} pp_path_planner;

/* Begins a search. `core` is the share of a radius that is as good as closed, and `widening` is
 * added to each radius in quadrature. If all is closed, the one route goes through where that is
 * thinnest. The discs must last as long as the search. */
void pp_path_plan(pp_path_planner *planner, pp_path_grid grid, pp_path_ends ends,
                  pp_path_discs discs, double core, double widening);

/* Finds the next route, the shortest first. Returns false when there is no more. */
bool pp_path_next_route(pp_path_planner *planner);

#endif
