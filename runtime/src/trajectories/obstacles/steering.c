#include "trajectories/obstacles/steering.h"

#include <string.h>

#include "base/numbers.h"
#include "base/plane.h"
#include "learning/dense.h"
#include "trajectories/obstacles/elastic_band.h"
#include "trajectories/obstacles/median_line.h"
#include "trajectories/obstacles/routes.h"

enum { MAX_ROUNDS = 100 };  /* Of a median, which has settled long before. */
enum { DISCS_A_COUNT = 4 }; /* Counting the candidates that are left costs half a disc. */
/* The share of clear candidates under which moving them costs less than weighing the others. */
static const double DROP_BELOW = 0.6;
/* Of a way's odds. A lighter candidate is lost in the rounding of a median. */
static const double NEGLIGIBLE = 1e-7;
static const double MAX_LOG_ODDS = 50; /* Keeps the odds of a path that was drawn finite. */
/* Where all candidates are equally likely, this leaves each of them a chance. */
static const double ALMOST_ONE = 1 - 1e-6;

static const float *as_lines(pp_reader *reader, const float *departures, int64_t count) {
    float *table = PP_NEW(reader->arena, float, (count * PP_PATH_LINE_VALUES));
    for (int64_t row = 0; row < count && pp_reader_ok(reader); row++) {
        pp_point line[PP_PATH_POINTS];
        for (int64_t at = 0; at < PP_PATH_POINTS; at++) {
            line[at].x = departures[at * count + row];
            line[at].y = departures[(PP_PATH_POINTS + at) * count + row];
        }
        pp_path_put_line(line, row, count, table);
    }
    return table;
}

pp_path_steering pp_read_path_steering(pp_reader *reader) {
    pp_path_steering own = {.candidates = pp_read_rows(reader, "shares")};
    pp_expect(reader, own.candidates > 0 && own.candidates <= PP_PATH_MAX_CANDIDATES, "candidates");
    pp_reader_enter(reader, "costs", PP_NONE);
    own.costs = pp_read_path_costs(reader);
    pp_reader_leave(reader, PP_NONE);
    own.departures = pp_read_f32(reader, "departures", own.candidates * 2 * PP_PATH_POINTS);
    own.shares = pp_read_f64(reader, "shares", own.candidates);
    own.field = pp_read_f64(reader, "field", 4);
    own.route_costs = pp_read_f64(reader, "route_costs", 2);
    own.plan_below = pp_read_path_setting(reader, "plan_below");
    pp_reader_enter(reader, "settings", PP_NONE);
    own.rounds = pp_read_whole(reader, "rounds", 1, MAX_ROUNDS);
    own.nodes = pp_read_whole(reader, "nodes", 1, INT32_MAX);
    own.parting_cost = pp_read_path_setting(reader, "parting_cost");
    own.obstacle_cost = pp_read_path_setting(reader, "obstacle_cost");
    own.core = pp_read_path_setting(reader, "core");
    own.temperature = pp_read_path_setting(reader, "temperature");
    own.softness = pp_read_path_setting(reader, "softness");
    own.reach = pp_read_path_setting(reader, "reach");
    own.blend = pp_read_path_setting(reader, "blend");
    own.habit = pp_read_path_setting(reader, "habit");
    own.jitter = pp_read_path_setting(reader, "jitter");
    own.duration_power = pp_read_path_setting(reader, "duration_power");
    pp_reader_leave(reader, PP_NONE);
    if (pp_reader_ok(reader)) {
        own.lines = as_lines(reader, own.departures, own.candidates);
    }
    return own;
}

pp_path_steering_room pp_path_new_steering_room(pp_arena *arena, const pp_path_steering *steering,
                                                int64_t discs) {
    int64_t paths = steering->candidates + 1;
    pp_path_steering_room room = {.costs =
                                      pp_path_new_cost_room(arena, &steering->costs, paths - 1)};
    room.planner = PP_NEW(arena, pp_path_planner, 1);
    room.discs = PP_NEW(arena, pp_path_disc, discs);
    room.shares = PP_NEW(arena, double, paths);
    room.odds = PP_NEW(arena, double, paths);
    room.left = PP_NEW(arena, double, paths);
    room.rows = PP_NEW(arena, int32_t, paths);
    room.weights = PP_NEW(arena, float, paths);
    room.clear = PP_NEW(arena, bool, paths);
    room.ways = PP_NEW(arena, uint64_t, paths);
    return room;
}

/* Lists the objects that part ways, in the frame. */
static void list_parting(const pp_path_steering *steering, const pp_path_situation *situation,
                         pp_path_steering_room *room) {
    double parting[PP_PATH_MAX_KINDS] = {0}, berths[PP_PATH_MAX_KINDS] = {0};
    pp_path_berths(&steering->costs, room->costs.weights, steering->parting_cost, parting);
    pp_path_berths(&steering->costs, room->costs.weights, steering->obstacle_cost, berths);
    for (int64_t kind = 0; kind < steering->costs.kinds; kind++) {
        berths[kind] = parting[kind] > 0 ? berths[kind] : -1;
    }
    pp_path_list_discs(situation, berths, room);
    for (int64_t at = 0; at < room->disc_count; at++) {
        room->discs[at] = pp_path_disc_in_frame(room->discs[at], situation->ends);
    }
}

/* Marks the candidates that keep clear. Returns false as soon as too few of them are left. */
static bool enough_get_through(const pp_path_steering *steering, pp_path_steering_room *room) {
    for (int64_t at = 0; at <= steering->candidates; at++) {
        room->clear[at] = true;
    }
    for (int64_t row = 0;; row++) {
        if ((row > 0 && row % DISCS_A_COUNT == 0) || row == room->disc_count) {
            double through = 0;
            for (int64_t at = 0; at < steering->candidates; at++) {
                through += room->clear[at] * steering->shares[at];
            }
            if (!(through >= steering->plan_below) || row == room->disc_count) {
                return through >= steering->plan_below;
            }
        }
        pp_path_disc core = {room->discs[row].centre, steering->core * room->discs[row].radius};
        if (core.radius > 0) {
            pp_path_bar_candidates(&room->costs.bundle, core, room->clear);
        }
    }
}

/* Leaves a share only to the candidates that keep clear. The others are dropped from the bundle if
 * they are so many that this pays. */
static void keep_clear(const pp_path_steering *steering, pp_path_steering_room *room) {
    pp_path_bundle *bundle = &room->costs.bundle;
    int64_t all = steering->candidates, count = 0;
    for (int64_t at = 0; at < all; at++) {
        count += room->clear[at];
    }
    bool dropping = count > 0 && (double)count < DROP_BELOW * (double)all;
    count = 0;
    for (int32_t at = 0; at < all; at++) {
        room->rows[count] = at;
        room->shares[count] = room->clear[at] * steering->shares[at];
        count += room->clear[at] | !dropping;
    }
    room->candidates = count;
    room->rows[count] = (int32_t)all;
    if (dropping) {
        pp_path_keep_candidates(bundle, room->rows, count + bundle->count - all);
    }
}

/* Fills the room with the objects that part ways, the candidates, and then `last` unless it is
 * NULL. Returns false if too few get through, so that a route must be planned. */
static bool screen(const pp_path_steering *steering, const pp_path_style *style,
                   const pp_path_situation *situation, const pp_path_point *last,
                   pp_path_steering_room *room) {
    pp_path_cost_weights(&steering->costs, style->costs, situation->context, room->costs.weights);
    list_parting(steering, situation, room);
    /* Where most must get through, the one in their middle is a quick first test. */
    if (steering->plan_below > 0.5) {
        pp_point line[PP_PATH_POINTS];
        pp_path_discs discs = {room->discs, room->disc_count};
        pp_path_line(style->path, line);
        if (pp_path_clearance(line, PP_PATH_POINTS, discs) < steering->core) {
            return false;
        }
    }
    room->scale = pp_path_departure_scale(&steering->costs, situation->ends);
    pp_path_bundle_around(&room->costs.bundle, style->path, steering->departures,
                          steering->candidates, room->scale, last);
    if (!enough_get_through(steering, room)) {
        return false;
    }
    keep_clear(steering, room);
    return true;
}

static void weigh_candidates(const pp_path_steering *steering, const pp_path_situation *situation,
                             double temperature, pp_path_steering_room *room) {
    double *odds = room->odds, least = INFINITY;
    pp_path_bundle_costs(&steering->costs, situation, &room->costs, odds);
    for (int64_t at = 0; at < room->candidates; at++) {
        least = pp_min(room->shares[at] > 0 ? odds[at] : INFINITY, least);
    }
    for (int64_t at = 0; at < room->costs.bundle.count; at++) {
        odds[at] = exp(pp_min((least - odds[at]) / temperature, MAX_LOG_ODDS));
    }
}

/* Keeps the odds of the candidates that share the way round with most odds in all. */
static void keep_likeliest_way(int64_t count, pp_path_steering_room *room) {
    uint64_t best = room->ways[0];
    double most = 0, rest = INFINITY, *left = room->left;
    memcpy(left, room->odds, (size_t)count * sizeof *left);
    for (int64_t first = 0; first < count && rest > most; first++) {
        if (!(left[first] > 0)) {
            continue;
        }
        uint64_t way = room->ways[first];
        double total = 0;
        rest = 0;
        for (int64_t at = first; at < count; at++) {
            double own = (room->ways[at] == way) * left[at];
            total += own;
            left[at] -= own;
            rest += left[at];
        }
        best = total > most ? way : best;
        most = pp_max(total, most);
    }
    for (int64_t at = 0; at < count; at++) {
        room->odds[at] = room->ways[at] == best ? room->odds[at] / most : 0;
    }
}

/* Turns a departure, which has all points but the two ends, into the expected path plus it. */
static void depart(const pp_path_style *style, double scale, pp_point *line) {
    line[0] = line[PP_PATH_LAST] = (pp_point){0, 0};
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        line[at] = pp_add(style->path[at].place, pp_scale(line[at], scale));
    }
}

static void candidate_line(const pp_path_steering *steering, const pp_path_style *style,
                           const pp_path_steering_room *room, int64_t row, pp_point *line) {
    pp_path_get_line(steering->lines, steering->candidates, row, line);
    depart(style, room->scale, line);
}

/* Lists the departures whose odds count. The room's `rows` are then no longer the bundle's. */
static pp_path_lines likely_departures(const pp_path_steering *steering,
                                       pp_path_steering_room *room) {
    int64_t count = 0;
    for (int64_t at = 0; at < room->candidates; at++) {
        room->rows[count] = room->rows[at];
        room->weights[count] = (float)room->odds[at];
        count += room->odds[at] > NEGLIGIBLE;
    }
    return (pp_path_lines){steering->lines, steering->candidates, room->rows, room->weights, count};
}

/* Pulls a line towards a target, unless that takes it deeper into an obstacle. */
static void bend(const pp_path_steering *steering, pp_path_discs obstacles, const pp_point *target,
                 pp_point *line) {
    pp_point bent[PP_PATH_POINTS];
    memcpy(bent, line, sizeof bent);
    pp_path_pull(bent, target, obstacles, 1);
    double least = pp_path_clearance(bent, PP_PATH_POINTS, obstacles);
    if (least >= steering->core || least >= pp_path_clearance(line, PP_PATH_POINTS, obstacles)) {
        memcpy(line, bent, sizeof bent);
    }
}

static void lay_along(const pp_point *line, pp_path_point *path) {
    for (int at = 1; at < PP_PATH_LAST; at++) {
        path[at].place = line[at];
    }
}

static void add_shape(const double *shape, double share, pp_point *line) {
    pp_point offsets[PP_PATH_POINTS];
    pp_path_offsets_of(shape, offsets);
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        line[at] = pp_add(line[at], pp_scale(offsets[at], share));
    }
}

/* Lays a path, which was timed for this length, along a route that is bent towards the target. */
static void follow_route(const pp_path_steering *steering, pp_path_steering_room *room,
                         int64_t route, const pp_point *target, double length,
                         pp_path_point *path) {
    pp_point *line = room->routes.lines[route];
    bend(steering, room->obstacles, target, line);
    lay_along(line, path);
    double stretch = pow(pp_path_length(line, PP_PATH_POINTS) / length, steering->duration_power);
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        path[at].t *= stretch;
    }
}

/* Returns the likeliest route. */
static int64_t weigh_routes(const pp_path_steering *steering, const pp_path_routes *routes,
                            double *odds) {
    int64_t best = 0;
    for (int64_t at = 0; at < routes->count; at++) {
        odds[at] = pp_dot_f64(routes->features[at], steering->route_costs, 2);
        best = odds[at] < odds[best] ? at : best;
    }
    double least = odds[best];
    for (int64_t at = 0; at < routes->count; at++) {
        odds[at] = exp(least - odds[at]);
    }
    return best;
}

static void guess_route(const pp_path_steering *steering, const pp_path_style *style,
                        pp_path_steering_room *room, pp_path_point *path) {
    const pp_path_routes *routes = &room->routes;
    double odds[PP_PATH_MOST_ROUTES] = {0};
    int64_t best = weigh_routes(steering, routes, odds);
    float table[PP_PATH_MOST_ROUTES * PP_PATH_LINE_VALUES], weights[PP_PATH_MOST_ROUTES];
    int32_t rows[PP_PATH_MOST_ROUTES];
    for (int32_t route = 0; route < routes->count; route++) {
        pp_path_put_line(routes->lines[route], route, routes->count, table);
        rows[route] = route;
        weights[route] = (float)odds[route];
    }
    pp_point target[PP_PATH_POINTS];
    pp_path_line(path, target);
    pp_path_median_line((pp_path_lines){table, routes->count, rows, weights, routes->count},
                        steering->softness, steering->rounds, target);
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        target[at] =
            pp_add(target[at], pp_scale(pp_sub(path[at].place, target[at]), steering->blend));
    }
    add_shape(style->habit, steering->habit, target);
    follow_route(steering, room, best, target, pp_path_expected_length(style->coefficients), path);
}

void pp_path_steer_guess(const pp_path_steering *steering, const pp_path_style *style,
                         const pp_path_situation *situation, pp_path_steering_room *room,
                         pp_path_point *path) {
    memcpy(path, style->path, PP_PATH_POINTS * sizeof *path);
    if (!screen(steering, style, situation, NULL, room)) {
        pp_path_find_routes(steering, style, situation, NULL, room);
        guess_route(steering, style, room, path);
        return;
    }
    weigh_candidates(steering, situation, steering->temperature, room);
    for (int64_t at = 0; at < room->candidates; at++) {
        room->odds[at] *= room->shares[at];
    }
    pp_path_discs parting = {room->discs, room->disc_count};
    pp_path_ways_round(&room->costs.bundle, parting, room->ways);
    keep_likeliest_way(room->candidates, room);
    pp_path_keep_obstacles(room);
    pp_point median[PP_PATH_POINTS], line[PP_PATH_POINTS] = {{0, 0}};
    pp_path_lines likely = likely_departures(steering, room);
    pp_path_smooth_median_line(likely, steering->softness / room->scale, steering->rounds, line);
    memcpy(median, line, sizeof median);
    depart(style, room->scale, median);
    bool touches = pp_path_clearance(median, PP_PATH_POINTS, room->obstacles) < 1;
    if (touches) {
        candidate_line(steering, style, room, pp_path_nearest_line(likely, line), line);
        bend(steering, room->obstacles, median, line);
    }
    lay_along(touches ? line : median, path);
}

/* A line, plus the fine grain and a little of the course by which `drawn` departs from the style.
 */
static void with_grain(const pp_path_steering *steering, const pp_path_style *style,
                       const pp_path_point *drawn, const pp_point *line, pp_point *target) {
    double course[PP_PATH_SHAPE];
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        target[at] = pp_sub(drawn[at].place, style->path[at].place);
    }
    pp_path_shape_of(target, course);
    add_shape(course, steering->jitter - 1, target);
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        target[at] = pp_add(target[at], line[at]);
    }
}

void pp_path_steer_sample(const pp_path_steering *steering, const pp_path_style *style,
                          const pp_path_situation *situation, pp_path_steering_room *room,
                          pp_random *random, pp_path_point *path) {
    pp_point line[PP_PATH_POINTS], target[PP_PATH_POINTS];
    if (!screen(steering, style, situation, path, room)) {
        double odds[PP_PATH_MOST_ROUTES] = {0};
        pp_path_find_routes(steering, style, situation, path, room);
        weigh_routes(steering, &room->routes, odds);
        int64_t route = pp_random_choice(random, odds, room->routes.count);
        with_grain(steering, style, path, room->routes.lines[route], target);
        add_shape(style->habit, steering->habit, target);
        pp_path_line(path, line);
        follow_route(steering, room, route, target, pp_path_length(line, PP_PATH_POINTS), path);
        return;
    }
    int64_t count = room->candidates;
    weigh_candidates(steering, situation, 1, room);
    double usual = pp_dot_f64(room->shares, room->odds, count);
    if (room->clear[steering->candidates] &&
        pp_random_uniform(random) * usual < room->odds[count]) {
        return;
    }
    for (int64_t at = 0; at < count; at++) {
        room->odds[at] = room->shares[at] * pp_max(room->odds[at] - usual * ALMOST_ONE, 0);
    }
    int64_t chosen = room->rows[pp_random_choice(random, room->odds, count)];
    candidate_line(steering, style, room, chosen, line);
    with_grain(steering, style, path, line, target);
    pp_path_keep_obstacles(room);
    bend(steering, room->obstacles, target, line);
    lay_along(line, path);
}
