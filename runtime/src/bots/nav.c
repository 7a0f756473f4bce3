#include "bots/nav.h"

#include <float.h>

#include "base/numbers.h"
#include "base/plane.h"

enum { ROWS_PER_NODE = 24 }; /* The most that a search takes from one node. */
/* The floors of one cell come in any order of y, so a run of nodes is this much wider. */
static const double SLACK_CELLS = 1.01;

const int32_t *pp_group_rows(const int32_t *keys, int32_t count, int32_t groups, pp_arena *arena,
                             const int32_t **sorted) {
    int32_t *bounds = PP_NEW(arena, int32_t, (int64_t)groups + 1);
    int32_t *rows = PP_NEW(arena, int32_t, count);
    if (!rows) {
        return NULL;
    }
    for (int32_t row = 0; row < count; row++) {
        if (keys[row] >= 0) {
            bounds[keys[row]]++;
        }
    }
    for (int32_t group = 0; group < groups; group++) {
        bounds[group + 1] += bounds[group];
    }
    for (int32_t row = count - 1; row >= 0; row--) {
        if (keys[row] >= 0) {
            rows[--bounds[keys[row]]] = row;
        }
    }
    *sorted = rows;
    return bounds;
}

static void read_columns(pp_reader *reader, pp_nav *nav) {
    int64_t count = pp_read_rows(reader, "columns") - 1;
    const int64_t *bounds = pp_read_bounds(reader, "columns", count, nav->graph.nodes);
    pp_expect(reader, count <= nav->graph.nodes, "nodes in each column");
    pp_nav_column *columns = PP_NEW(reader->arena, pp_nav_column, pp_reader_ok(reader) ? count : 0);
    for (int64_t at = 0; pp_reader_ok(reader) && at < count; at++) {
        pp_nav_column column = {INFINITY, -INFINITY, (int32_t)bounds[at], (int32_t)bounds[at + 1]};
        for (int32_t node = column.first; node < column.end; node++) {
            column.west = pp_min(column.west, nav->centres[node].place.x);
            column.east = pp_max(column.east, nav->centres[node].place.x);
            pp_expect(reader, nav->bounds[node] < nav->bounds[node + 1], "a row in each node");
        }
        columns[nav->column_count++] = column;
    }
    nav->columns = columns;
}

pp_nav pp_read_nav(pp_reader *reader, int32_t rows, double cell) {
    pp_nav nav = {.cell = cell};
    pp_reader_enter(reader, "nav", PP_NONE);
    int64_t nodes = pp_read_rows(reader, "centres"), teleports = pp_read_rows(reader, "teleports");
    if (pp_expect(reader, nodes > 0 && nodes < PP_NO_NODE && teleports <= rows, "fewer nodes")) {
        nav.height_weight = pp_read_number(reader, "height_weight", 0, DBL_MAX);
        nav.centres = (const pp_nav_centre *)pp_read_f64(reader, "centres", 3 * nodes);
        nav.node = pp_read_i32(reader, "node", rows, 0, nodes);
        nav.teleport_count = (int32_t)teleports;
        nav.teleports = pp_read_i32(reader, "teleports", 2 * teleports, 0, nodes);
        nav.entrances = (const pp_point *)pp_read_f64(reader, "entrances", 2 * teleports);
        nav.graph = pp_read_route_graph(reader, (int32_t)nodes);
    }
    if (pp_reader_ok(reader)) {
        nav.bounds = pp_group_rows(nav.node, rows, nav.graph.nodes, reader->arena, &nav.rows);
        read_columns(reader, &nav);
    }
    pp_reader_leave(reader, PP_NONE);
    return nav;
}

/* The first column that reaches as far east as `x`, or their count. */
static int32_t column_from(const pp_nav *nav, double x) {
    int32_t first = 0;
    for (int32_t count = nav->column_count; count > 0; count /= 2) {
        first += nav->columns[first + count / 2].east < x ? (count + 1) / 2 : 0;
    }
    return first;
}

/* The first of a column's nodes that is about as far north as `y`, or its end. */
static int32_t node_from(const pp_nav *nav, const pp_nav_column *column, double y) {
    int32_t first = column->first;
    for (int32_t count = column->end - first; count > 0; count /= 2) {
        first += nav->centres[first + count / 2].place.y < y ? (count + 1) / 2 : 0;
    }
    return first;
}

/* The first of some rising rows that is at least `row`, or their count. */
static int32_t place_from(const int32_t *rows, int32_t count, int32_t row) {
    int32_t first = 0;
    for (; count > 0; count /= 2) {
        first += rows[first + count / 2] < row ? (count + 1) / 2 : 0;
    }
    return first;
}

static double squared_distance(const pp_nav *nav, int32_t node, pp_point place, double height) {
    pp_point gap = pp_sub(nav->centres[node].place, place);
    return pp_dot(gap, gap) + pp_square(nav->height_weight * (nav->centres[node].height - height));
}

typedef struct nearest_search {
    pp_point place;
    double height, least;
    int32_t best;
} nearest_search;

/* False if the column is too far to the side to hold a nearer node, as all beyond it then are. */
static bool search_column(const pp_nav *nav, int32_t at, nearest_search *search) {
    if (at < 0 || at >= nav->column_count) {
        return false;
    }
    const pp_nav_column *column = &nav->columns[at];
    pp_point place = search->place;
    double aside = pp_square(pp_max(pp_max(column->west - place.x, place.x - column->east), 0));
    if (aside > search->least) {
        return false;
    }
    int32_t middle = node_from(nav, column, place.y);
    for (int32_t way = -1; way <= 1; way += 2) {
        for (int32_t node = middle - (way < 0); node >= column->first && node < column->end;
             node += way) {
            double beyond = way * (nav->centres[node].place.y - place.y) - SLACK_CELLS * nav->cell;
            if (beyond > 0 && aside + beyond * beyond > search->least) {
                break;
            }
            double gap = squared_distance(nav, node, place, search->height);
            if (gap < search->least || (gap == search->least && node < search->best)) {
                search->least = gap;
                search->best = node;
            }
        }
    }
    return true;
}

int32_t pp_nav_nearest(const pp_nav *nav, pp_point place, double height) {
    nearest_search search = {place, height, INFINITY, 0};
    int32_t middle = column_from(nav, place.x);
    bool eastwards = true, westwards = true;
    for (int32_t step = 0; eastwards || westwards; step++) {
        eastwards = eastwards && search_column(nav, middle + step, &search);
        westwards = westwards && search_column(nav, middle - 1 - step, &search);
    }
    return search.best;
}

pp_nav_scan pp_nav_scan_around(const pp_nav *nav, pp_point place, double radius) {
    double wider = radius + SLACK_CELLS * nav->cell;
    return (pp_nav_scan){.nav = nav,
                         .east = place.x + radius,
                         .south = place.y - wider,
                         .north = place.y + wider,
                         .column = column_from(nav, place.x - radius)};
}

int32_t pp_nav_scan_next(pp_nav_scan *scan) {
    const pp_nav *nav = scan->nav;
    while (scan->node == scan->end || nav->centres[scan->node].place.y > scan->north) {
        if (scan->column == nav->column_count || nav->columns[scan->column].west > scan->east) {
            return PP_NONE;
        }
        const pp_nav_column *column = &nav->columns[scan->column++];
        scan->node = node_from(nav, column, scan->south);
        scan->end = column->end;
    }
    return scan->node++;
}

static int32_t take_rows(const pp_nav *nav, int32_t node, pp_row_range among, double draw,
                         int32_t room, pp_near_row *found) {
    const int32_t *rows = nav->rows + nav->bounds[node];
    int32_t count = nav->bounds[node + 1] - nav->bounds[node];
    if (rows[0] < among.first || rows[count - 1] >= among.end) {
        int32_t first = place_from(rows, count, among.first);
        rows += first;
        count = place_from(rows, count - first, among.end);
    }
    int32_t taken = (int32_t)pp_fewer(pp_fewer(count, ROWS_PER_NODE), room);
    double stride = (double)count / pp_max(taken, 1);
    for (int32_t at = 0; at < taken; at++) {
        found[at].row = rows[pp_fewer((int32_t)((at + draw) * stride), count - 1)];
    }
    return taken;
}

int32_t pp_nav_rows_near(const pp_nav *nav, pp_point place, double height, double cells,
                         pp_row_range among, double draw, pp_near_row *found) {
    int32_t nearest = pp_nav_nearest(nav, place, height), count = 0;
    double reach = sqrt(squared_distance(nav, nearest, place, height)) + cells * nav->cell;
    pp_nav_scan scan = pp_nav_scan_around(nav, place, reach);
    for (int32_t node = pp_nav_scan_next(&scan); node != PP_NONE; node = pp_nav_scan_next(&scan)) {
        if (squared_distance(nav, node, place, height) <= reach * reach) {
            count += take_rows(nav, node, among, draw, PP_MAX_NEAR_ROWS - count, found + count);
        }
    }
    /* Far off the map, rounding can put even the nearest node out of reach. */
    return count ? count : take_rows(nav, nearest, among, draw, PP_MAX_NEAR_ROWS, found);
}

const pp_point *pp_nav_entrance(const pp_nav *nav, int32_t source, int32_t target) {
    int64_t first = 0;
    for (int32_t count = nav->teleport_count; count > 0; count /= 2) {
        const int32_t *pair = nav->teleports + 2 * (first + count / 2);
        first += pair[0] < source || (pair[0] == source && pair[1] < target) ? (count + 1) / 2 : 0;
    }
    const int32_t *pair = nav->teleports + 2 * first;
    bool found = first < nav->teleport_count && pair[0] == source && pair[1] == target;
    return found ? &nav->entrances[first] : NULL;
}
