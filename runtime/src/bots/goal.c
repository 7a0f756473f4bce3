#include "bots/goal.h"

#include "base/numbers.h"
#include "base/plane.h"

static const double ARRIVAL_CELLS = 0.75; /* A place has been reached within this distance, */
static const double FACING_DEGREES = 8;   /* and a view within this angle. */
static const double HEIGHT_SLACK = 3;     /* Height cannot be steered, so it may be further off. */
static const double NODE_CELLS = 2;   /* The nearest rows are in nodes at most this much further. */
static const double ROW_CELLS = 0.5;  /* Rows this much further than the nearest do as well. */
static const double WAIT_SECONDS = 1; /* After so long where an item was, it is sought elsewhere. */
static const double OTHER_ITEM_CELLS =
    3; /* Events that are further apart are at different items. */
static const double PITCH_SECONDS =
    0.2; /* To close most of the angle to a pitch, as a turn does. */

void pp_goal_init(pp_bot_goal *goal, const pp_bot_map *map, pp_arena *arena) {
    goal->destination_rows = PP_NEW(arena, int32_t, map->nav.graph.nodes);
    goal->needs = PP_NEW(arena, pp_goal_need, map->clips.condition_count);
}

static double apart(double wanted, double value) { return isnan(wanted) ? 0 : value - wanted; }

/* Along those axes that the goal names. */
static double gap_to(const pp_pose *pose, pp_point place, double height, double slack) {
    return sqrt(pp_square(apart(pose->x, place.x)) + pp_square(apart(pose->y, place.y)) +
                pp_square(apart(pose->z, height) / slack));
}

static double node_gap(const pp_bot_goal *goal, const pp_nav *nav, int32_t node) {
    return gap_to(&goal->pose, nav->centres[node].place, nav->centres[node].height, 1);
}

static double row_gap(const pp_bot_goal *goal, const pp_clips *clips, int32_t row) {
    return gap_to(&goal->pose, clips->rows[row].place, clips->rows[row].height, 1);
}

static double node_reach(const pp_bot_goal *goal, const pp_nav *nav) {
    double least = INFINITY;
    for (int32_t node = 0; node < nav->graph.nodes; node++) {
        least = pp_min(node_gap(goal, nav, node), least);
    }
    return least + NODE_CELLS * nav->cell;
}

static double distance_off_map(const pp_bot_goal *goal, const pp_bot_map *map) {
    const pp_nav *nav = &map->nav;
    double reach = node_reach(goal, nav), least = INFINITY;
    for (int32_t node = 0; node < nav->graph.nodes; node++) {
        int32_t end = node_gap(goal, nav, node) <= reach ? nav->bounds[node + 1] : 0;
        for (int32_t at = nav->bounds[node]; at < end; at++) {
            least = pp_min(row_gap(goal, &map->clips, nav->rows[at]), least);
        }
    }
    return least;
}

int32_t pp_goal_rows(const pp_bot_goal *goal, const pp_bot_map *map, bool all, int32_t *rows) {
    const pp_nav *nav = &map->nav;
    double reach = node_reach(goal, nav);
    int32_t count = 0;
    for (int32_t node = 0; node < nav->graph.nodes; node++) {
        int32_t end = node_gap(goal, nav, node) <= reach ? nav->bounds[node + 1] : 0;
        for (int32_t at = nav->bounds[node]; at < end; at++) {
            if (row_gap(goal, &map->clips, nav->rows[at]) <=
                goal->distance + ROW_CELLS * nav->cell) {
                rows[count++] = nav->rows[at];
                end = all ? end : 0;
            }
        }
    }
    return count;
}

static void add_prerequisites(pp_bot_goal *goal, const pp_clips *clips, const double *asked) {
    int32_t asked_count = goal->need_count;
    for (int32_t column = 0; column < clips->condition_count; column++) {
        double value = NAN;
        for (int32_t at = asked_count - 1; at >= 0 && isnan(asked[column]) && isnan(value); at--) {
            value = pp_need_prerequisite(&goal->needs[at], clips, column);
        }
        if (!isnan(value)) {
            goal->needs[goal->need_count++] = pp_need_of(clips, column, value, false);
        }
    }
}

static void set_needs(pp_bot_goal *goal, const pp_clips *clips, const double *asked) {
    pp_goal_need *needs = goal->needs;
    for (int32_t column = 0; column < clips->condition_count; column++) {
        if (!isnan(asked[column])) {
            needs[goal->need_count++] = pp_need_of(clips, column, (float)asked[column], true);
        }
    }
    add_prerequisites(goal, clips, asked);
    for (int32_t at = 1; at < goal->need_count; at++) {
        pp_goal_need need = needs[at];
        int32_t place = at;
        for (; place > 0 && needs[place - 1].usual_age > need.usual_age; place--) {
            needs[place] = needs[place - 1];
        }
        needs[place] = need;
    }
}

void pp_goal_set(pp_bot_goal *goal, const pp_bot_map *map, const pp_pose *pose,
                 const double *conditions) {
    bool has_place = !isnan(pose->x) || !isnan(pose->y) || !isnan(pose->z);
    goal->pose = *pose;
    goal->is_reached = false;
    goal->pursued = NULL;
    goal->need_count = 0;
    goal->distance = has_place ? distance_off_map(goal, map) : 0;
    goal->destination = (pp_bot_target){
        .rows = goal->destination_rows,
        .fixed = {pose->x, pose->y},
        .count = has_place ? pp_goal_rows(goal, map, false, goal->destination_rows) : 0,
        .version = goal->destination.version + 1};
    if (conditions) {
        set_needs(goal, &map->clips, conditions);
    }
    goal->is_set = has_place || !isnan(pose->yaw) || !isnan(pose->pitch) || goal->need_count;
}

int32_t pp_goal_missing(const pp_bot_goal *goal, const double *conditions) {
    for (int32_t at = 0; goal->is_set && at < goal->need_count; at++) {
        const pp_goal_need *need = &goal->needs[at];
        if (need->is_asked && (!conditions || isnan(conditions[need->column]))) {
            return need->column;
        }
    }
    return PP_NONE;
}

static bool has_all(const pp_bot_goal *goal, const pp_body *body) {
    bool all = true;
    for (int32_t at = 0; at < goal->need_count; at++) {
        const pp_goal_need *need = &goal->needs[at];
        all &= !need->is_asked || pp_need_holds(need, body->conditions[need->column]);
    }
    return all;
}

/* Says whether any others are left. */
static bool drop_spots_near(pp_item_spots *spots, pp_point place, double reach) {
    int32_t kept = 0;
    for (int32_t at = 0; at < spots->target.count; at++) {
        if (pp_distance(spots->places[at], place) > reach) {
            spots->places[kept] = spots->places[at];
            spots->rows[kept++] = spots->rows[at];
        }
    }
    spots->target.count = kept;
    spots->target.version++;
    return kept > 0;
}

static const pp_bot_target *item_target(pp_bot_goal *goal, const pp_bot_map *map,
                                        const pp_body *body, const pp_goal_need *need) {
    if (goal->pursued != need) {
        goal->pursued = need;
        goal->waited = 0;
        pp_need_find_spots(need, map, false, &goal->spots);
    }
    pp_point nearest = pp_bot_target_near(&goal->spots.target, &map->clips, body->place);
    goal->waited += pp_distance(nearest, body->place) < map->nav.cell ? body->passed : 0;
    if (goal->waited > pp_ticks_in(&map->scales, WAIT_SECONDS)) {
        goal->waited = 0;
        if (!drop_spots_near(&goal->spots, body->place, OTHER_ITEM_CELLS * map->nav.cell)) {
            pp_need_find_spots(need, map, true, &goal->spots);
        }
    }
    return &goal->spots.target;
}

const pp_bot_target *pp_goal_target(pp_bot_goal *goal, const pp_bot_map *map, const pp_body *body) {
    int32_t count = has_all(goal, body) ? 0 : goal->need_count;
    for (int32_t at = 0; at < count; at++) {
        const pp_goal_need *need = &goal->needs[at];
        double value = body->conditions[need->column];
        if (need->event_count && !isnan(value) && !pp_need_holds(need, value)) {
            return item_target(goal, map, body, need);
        }
    }
    double gap = gap_to(&goal->pose, body->place, body->height, HEIGHT_SLACK);
    goal->is_reached |= gap <= ARRIVAL_CELLS * map->nav.cell;
    return goal->is_reached || !goal->destination.count ? NULL : &goal->destination;
}

bool pp_goal_is_met(const pp_bot_goal *goal, const pp_body *body) {
    return goal->is_reached && has_all(goal, body);
}

bool pp_goal_turn_to_view(const pp_bot_goal *goal, const pp_motion_scales *scales,
                          const pp_body *body, pp_bot_move *move) {
    double turn = isnan(goal->pose.yaw) ? 0 : pp_wrap_radians(goal->pose.yaw - body->heading);
    double tilt = isnan(goal->pose.pitch) ? 0 : pp_body_pitch_to(body, goal->pose.pitch);
    if (pp_max(fabs(turn) * PP_DEGREES_A_RADIAN, fabs(tilt)) <= FACING_DEGREES) {
        return false;
    }
    *move = (pp_bot_move){.turn = pp_body_turn_by(body, scales, turn),
                          .row = move->row,
                          .pitch_change = tilt / pp_ticks_in(scales, PITCH_SECONDS)};
    return true;
}
