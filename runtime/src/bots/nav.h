/* The navigation graph: the cells of a map that people have been in, and the ways between them.
 *
 * The nodes come in order of their cell's x, and then its y. So they are a sparse grid as they
 * stand: a search finds a column by its x, and a run of that column's nodes by their y.
 */
#ifndef PP_BOTS_NAV_H
#define PP_BOTS_NAV_H

#include "bots/clips.h"
#include "bots/route.h"

enum { PP_MAX_NEAR_ROWS = 2048 }; /* The most that a search gives, so more data costs no time. */

/* The mean position of a node's rows. */
typedef struct pp_nav_centre {
    pp_point place;
    double height;
} pp_nav_centre;

/* The nodes of one x, with the least and the most x of their centres. */
typedef struct pp_nav_column {
    double west, east;
    int32_t first, end;
} pp_nav_column;

typedef struct pp_nav {
    double cell;
    double height_weight; /* Being above or below a place counts this much more than beside it. */
    const int32_t *node;  /* Of each recorded row. */
    const int32_t *rows, *bounds; /* The rows in order of node, and where each node's begin. */
    const pp_nav_centre *centres;
    const pp_nav_column *columns;
    const int32_t *teleports;  /* The two nodes of each, in order. */
    const pp_point *entrances; /* For each, a place to run at so as to be taken by it. */
    int32_t column_count, teleport_count;
    pp_route_graph graph;
} pp_nav;

/* A recorded moment that a bot might go on from. */
typedef struct pp_near_row {
    int32_t row;
    float cost;
} pp_near_row;

/* Goes through the nodes of a square, and a few around it, in their order. */
typedef struct pp_nav_scan {
    const pp_nav *nav;
    double east, south, north;
    int32_t column, node, end;
} pp_nav_scan;

/* Reads "nav/...". */
pp_nav pp_read_nav(pp_reader *reader, int32_t rows, double cell);

int32_t pp_nav_nearest(const pp_nav *nav, pp_point place, double height);

pp_nav_scan pp_nav_scan_around(const pp_nav *nav, pp_point place, double radius);

/* PP_NONE after the last. */
int32_t pp_nav_scan_next(pp_nav_scan *scan);

/* Lists some rows of `among` that lie within `cells` beyond the nearest node, and counts them.
 * A busy node gives evenly spread rows, starting from `draw`, which is from 0 up to 1. Among all
 * rows, there is always one. */
int32_t pp_nav_rows_near(const pp_nav *nav, pp_point place, double height, double cells,
                         pp_row_range among, double draw, pp_near_row *found);

/* The entrance of the teleport between two nodes, or NULL. */
const pp_point *pp_nav_entrance(const pp_nav *nav, int32_t source, int32_t target);

/* Sorts the places of `keys` by their values, which are below `groups`; negative ones are left
 * out. Gives where each group begins. */
const int32_t *pp_group_rows(const int32_t *keys, int32_t count, int32_t groups, pp_arena *arena,
                             const int32_t **sorted);

#endif
