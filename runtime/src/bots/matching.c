#include "bots/matching.h"

#include <float.h>

#include "base/plane.h"
#include "bots/rows.h"

/* The terms of a mismatch. Each is the cost of... */
static const double POSITION = 0.12;        /* being a cell away */
static const double FUTURE_POSITION = 0.12; /* being a cell away after coasting */
static const double HEADING = 4;            /* a radian of heading */
static const double TURN = 0.5;             /* a fast turn */
static const double CONDITION = 6;          /* a condition that differs by its whole range */
static const double ENDING = 8;             /* a clip that ends at once */
static const double IDLE = 8;               /* a clip whose player stands still */

static const double MOST_TURNS = 2; /* A turn that differs by more fast ones costs no more. */
static const double FUTURE_SECONDS = 0.25; /* Of coasting, which weighs velocity against place. */
static const double LOOKAHEAD_SECONDS = 1; /* A clip is worth joining if it moves for this long. */

void pp_price_dead_ends(pp_clip_row *rows, int32_t count, const pp_motion_scales *scales) {
    int64_t lookahead = pp_ticks_in(scales, LOOKAHEAD_SECONDS);
    for (int32_t row = 0; row < count; row++) {
        int64_t end = pp_fewer(row + lookahead, rows[row].last);
        double moved = pp_max(pp_distance(rows[end].place, rows[row].place),
                              pp_distance(rows[(row + end) / 2].place, rows[row].place));
        double ending = pp_square(1 - (double)(end - row) / (double)lookahead);
        rows[row].dead_end = (float)(ENDING * ending + IDLE * pp_max(1 - moved / scales->cell, 0));
    }
}

static double condition_weight(const pp_clips *clips) {
    return CONDITION / sqrt(pp_max(clips->condition_count, 1));
}

static double difference(const pp_clip_condition *condition, double recorded, double own) {
    return pp_min(pp_square((recorded - own) / condition->range), 1);
}

double pp_condition_mismatch(const pp_clips *clips, const float *recorded, const double *own) {
    double sum = 0;
    for (int32_t at = 0; at < clips->condition_count; at++) {
        sum += isfinite(own[at]) ? difference(&clips->conditions[at], recorded[at], own[at]) : 0;
    }
    return condition_weight(clips) * sum;
}

void pp_match_motion(const pp_bot_map *map, const pp_body *body, pp_near_row *candidates,
                     int32_t count) {
    const pp_clips *clips = &map->clips;
    double per_cell = 1 / map->scales.cell, per_turn = 1 / map->scales.fast_turn;
    double future = FUTURE_SECONDS / map->scales.tick * per_cell;
    double per_rise = map->nav.height_weight * per_cell, heading = pp_wrap_radians(body->heading);
    for (int32_t at = 0; at < count; at++) {
        const pp_clip_row *row = &clips->rows[candidates[at].row];
        pp_point gap = pp_scale(pp_sub(row->place, body->place), per_cell);
        pp_point later = pp_add(gap, pp_scale(pp_sub(row->velocity, body->velocity), future));
        double rise = (row->height - body->height) * per_rise, angle = fabs(row->heading - heading);
        double turn = pp_min(fabs(row->turn - body->turning) * per_turn, MOST_TURNS);
        double cost = POSITION * (pp_dot(gap, gap) + rise * rise);
        cost += FUTURE_POSITION * pp_dot(later, later) + TURN * turn * turn;
        cost += HEADING * pp_square(pp_min(angle, PP_TAU - angle)) + row->dead_end;
        candidates[at].cost = (float)pp_min(cost, FLT_MAX);
    }
    double weight = condition_weight(clips);
    for (int32_t column = 0; column < clips->condition_count; column++) {
        double own = body->conditions[column];
        for (int32_t at = 0; isfinite(own) && at < count; at++) {
            double recorded = pp_row_values(clips, candidates[at].row)[column];
            candidates[at].cost +=
                (float)(weight * difference(&clips->conditions[column], recorded, own));
        }
    }
}
