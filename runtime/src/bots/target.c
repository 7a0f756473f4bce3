#include "bots/target.h"

#include "base/plane.h"

void pp_bot_spot_set(pp_bot_spot *spot, pp_point place, int32_t row) {
    spot->place = place;
    spot->row = row;
    spot->target = (pp_bot_target){.rows = &spot->row,
                                   .places = &spot->place,
                                   .count = 1,
                                   .version = spot->target.version + 1};
}

static pp_point place_of(const pp_bot_target *target, const pp_clips *clips, int32_t at) {
    if (target->places) {
        return target->places[at];
    }
    pp_point own = clips->rows[target->rows[at]].place, fixed = target->fixed;
    return (pp_point){isnan(fixed.x) ? own.x : fixed.x, isnan(fixed.y) ? own.y : fixed.y};
}

pp_point pp_bot_target_near(const pp_bot_target *target, const pp_clips *clips, pp_point place) {
    int32_t best = 0;
    double least = INFINITY;
    for (int32_t at = 0; at < target->count; at++) {
        pp_point gap = pp_sub(place_of(target, clips, at), place);
        if (pp_dot(gap, gap) < least) {
            least = pp_dot(gap, gap);
            best = at;
        }
    }
    return place_of(target, clips, best);
}
