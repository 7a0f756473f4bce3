#include "bots/needs.h"

#include <float.h>
#include <string.h>

#include "base/plane.h"
#include "bots/rows.h"

/* People needed one thing for another if they always had it, this often or more. */
static const int32_t MIN_EVIDENCE = 3;
static const double ONE_ITEM_CELLS = 2; /* Events that are nearer to each other are at one item. */

/* Conditions are held in 32 bits, where a game's 0.1 is not quite 0.1. */
bool pp_need_holds(const pp_goal_need *need, double value) {
    return need->direction
               ? (value - need->value) * need->direction >= -FLT_EPSILON * fabs(need->value)
               : value == need->value;
}

/* The row of a condition's change if that is an event of the need, and else PP_NONE. */
static int32_t event_at(const pp_goal_need *need, const pp_clips *clips, int32_t change) {
    int32_t row = clips->conditions[need->column].events[change];
    double value = pp_row_values(clips, row)[need->column];
    double before = pp_row_values(clips, row - 1)[need->column];
    bool is_gain = need->direction ? (value - before) * need->direction > 0 : value == need->value;
    bool is_enough = need->has_only_gains || (value - need->value) * need->direction >= 0;
    return is_gain && is_enough ? row : PP_NONE;
}

static int32_t change_count(const pp_goal_need *need, const pp_clips *clips) {
    return clips->conditions[need->column].event_count;
}

static int32_t events_by(const pp_goal_need *need, const pp_clips *clips, int32_t age) {
    int32_t count = 0;
    for (int32_t change = 0; change < change_count(need, clips); change++) {
        int32_t row = event_at(need, clips, change);
        count += row != PP_NONE && clips->age[row] <= age;
    }
    return count;
}

/* By bisection on the age, which needs no room to sort in. */
static int32_t age_of_rank(const pp_goal_need *need, const pp_clips *clips, int32_t rank) {
    int32_t age = 0;
    for (int32_t count = clips->count; count > 0; count /= 2) {
        age += events_by(need, clips, age + count / 2) <= rank ? (count + 1) / 2 : 0;
    }
    return age;
}

pp_goal_need pp_need_of(const pp_clips *clips, int32_t column, double value, bool is_asked) {
    const pp_clip_condition *condition = &clips->conditions[column];
    pp_goal_need need = {.column = column, .value = value, .is_asked = is_asked};
    if (!condition->is_text) {
        bool rises =
            value == condition->usual ? value > condition->least : value > condition->usual;
        need.direction = rises ? 1 : -1;
    }
    need.has_only_gains = events_by(&need, clips, INT32_MAX) == 0;
    need.event_count = events_by(&need, clips, INT32_MAX);
    double lower = age_of_rank(&need, clips, (need.event_count - 1) / 2);
    need.usual_age = (lower + age_of_rank(&need, clips, need.event_count / 2)) / 2;
    return need;
}

bool pp_need_was_seen(const pp_goal_need *need, const pp_clips *clips) {
    for (int32_t change = 0; change < change_count(need, clips); change++) {
        int32_t row = event_at(need, clips, change);
        if (row != PP_NONE && pp_need_holds(need, pp_row_values(clips, row)[need->column])) {
            return true;
        }
    }
    bool always = true;
    for (int32_t life = 0; life < clips->start_count; life++) {
        always &= pp_need_holds(need, pp_row_values(clips, clips->starts[life])[need->column]);
    }
    return always;
}

double pp_need_prerequisite(const pp_goal_need *need, const pp_clips *clips, int32_t column) {
    double had = NAN;
    if (need->event_count < MIN_EVIDENCE) {
        return NAN;
    }
    for (int32_t change = 0; change < change_count(need, clips); change++) {
        int32_t row = event_at(need, clips, change);
        if (row != PP_NONE) {
            double value = pp_row_values(clips, row - 1)[column];
            if (!isnan(had) && value != had) {
                return NAN;
            }
            had = value;
        }
    }
    int64_t begun = 0;
    for (int32_t life = 0; life < clips->start_count; life++) {
        begun += pp_row_values(clips, clips->starts[life])[column] == had;
    }
    return 2 * begun < clips->start_count ? had : NAN;
}

/* Keeps the rows in order of node, with the first of each node, and the lowest nodes that fit. */
static int32_t insert_row(int32_t *rows, int32_t count, const int32_t *node, int32_t row) {
    int32_t place = 0;
    for (int32_t left = count; left > 0; left /= 2) {
        place += node[rows[place + left / 2]] < node[row] ? (left + 1) / 2 : 0;
    }
    if (place == PP_MAX_ITEM_SPOTS || (place < count && node[rows[place]] == node[row])) {
        return count;
    }
    count += count < PP_MAX_ITEM_SPOTS;
    memmove(rows + place + 1, rows + place, (size_t)(count - 1 - place) * sizeof *rows);
    rows[place] = row;
    return count;
}

static pp_point just_inside(const pp_clips *clips, int32_t row) {
    return pp_add(clips->rows[row].place, pp_scale(clips->rows[row].velocity, 0.5));
}

/* People touch an item at its rim, so the middle of such events is nearer to the item. */
void pp_need_find_spots(const pp_goal_need *need, const pp_bot_map *map, bool of_gains,
                        pp_item_spots *spots) {
    const pp_clips *clips = &map->clips;
    pp_goal_need sought = *need;
    sought.has_only_gains |= of_gains;
    int32_t count = 0;
    for (int32_t change = 0; change < change_count(need, clips); change++) {
        int32_t row = event_at(&sought, clips, change);
        count = row == PP_NONE ? count : insert_row(spots->rows, count, map->nav.node, row);
    }
    double reach = pp_square(ONE_ITEM_CELLS * map->nav.cell);
    for (int32_t at = 0; at < count; at++) {
        pp_point own = just_inside(clips, spots->rows[at]), sum = {0, 0};
        double found = 0;
        for (int32_t other = 0; other < count; other++) {
            pp_point gap = pp_sub(just_inside(clips, spots->rows[other]), own);
            if (pp_dot(gap, gap) < reach) {
                sum = pp_add(sum, gap);
                found++;
            }
        }
        spots->places[at] = pp_add(own, pp_scale(sum, 1 / pp_max(found, 1)));
    }
    int64_t version = spots->target.version + 1;
    spots->target = (pp_bot_target){
        .rows = spots->rows, .places = spots->places, .count = count, .version = version};
}
