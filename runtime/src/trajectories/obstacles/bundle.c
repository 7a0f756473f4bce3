#include "trajectories/obstacles/bundle.h"

#include <float.h>
#include <string.h>

#include "base/numbers.h"
#include "trajectories/singles.h"

enum { X, Y, NEXT_X, NEXT_Y }; /* The rows of `places` that a segment begins at. */
enum {
    PLACE_ROWS = 2 * (PP_PATH_SEGMENTS + 1),
    WAY_BASE = 5 /* Tells apart up to two turns round a disc, in either direction. */
};
static const float FAR_AWAY = 1e18F; /* Its square is still finite. */
static const float TINY = 1e-12F;    /* For a segment of no length. */

static int64_t padded(int64_t count) { return (count + LANES - 1) / LANES * LANES; }

pp_path_bundle pp_path_new_bundle(pp_arena *arena, int64_t departures) {
    pp_path_bundle bundle = {.stride = padded(departures + 1)};
    bundle.places = PP_NEW(arena, float, (bundle.stride * PLACE_ROWS));
    bundle.inverses = PP_NEW(arena, float, (bundle.stride * PP_PATH_SEGMENTS));
    bundle.nearest = PP_NEW(arena, float, (bundle.stride * PP_PATH_SEGMENTS));
    bundle.closest = PP_NEW(arena, float, bundle.stride);
    bundle.scratch = PP_NEW(arena, float, bundle.stride);
    return bundle;
}

static const float *places_of(const pp_path_bundle *bundle, int64_t segment) {
    return bundle->places + 2 * segment * bundle->stride;
}

/* Swaps a float's bits with an integer of the same order, either way. A compiler may take the least
 * of many integers in vectors, which the rules for NAN forbid it with floats. */
static inline int32_t in_order(int32_t bits) { return bits < 0 ? bits ^ INT32_MAX : bits; }

static void find_range(const float *values, int64_t count, float *low, float *high) {
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (int64_t at = 0; at < count; at++) {
        int32_t bits = 0;
        memcpy(&bits, values + at, sizeof bits);
        bits = in_order(bits);
        lowest = bits < lowest ? bits : lowest;
        highest = bits > highest ? bits : highest;
    }
    lowest = in_order(lowest);
    highest = in_order(highest);
    memcpy(low, &lowest, sizeof *low);
    memcpy(high, &highest, sizeof *high);
}

static void find_inverses(const float *restrict rows, int64_t stride, float *restrict inverses) {
    for (int64_t at = 0; at < stride; at++) {
        float dx = rows[NEXT_X * stride + at] - rows[X * stride + at];
        float dy = rows[NEXT_Y * stride + at] - rows[Y * stride + at];
        inverses[at] = 1 / (dx * dx + dy * dy + TINY);
    }
}

static void find_segments(pp_path_bundle *bundle) {
    int64_t stride = bundle->stride;
    float lows[PLACE_ROWS], highs[PLACE_ROWS];
    for (int64_t row = 0; row < PLACE_ROWS; row++) {
        find_range(bundle->places + row * stride, stride, lows + row, highs + row);
    }
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        for (int64_t axis = X; axis <= Y; axis++) {
            int64_t row = 2 * segment + axis;
            bundle->lows[axis][segment] = least(lows[row], lows[row + NEXT_X]);
            bundle->highs[axis][segment] = most(highs[row], highs[row + NEXT_X]);
        }
        find_inverses(places_of(bundle, segment), stride, bundle->inverses + segment * stride);
    }
}

static int64_t checked_point(int64_t segment) {
    return (segment * PP_PATH_LAST + PP_PATH_SEGMENTS / 2) / PP_PATH_SEGMENTS;
}

static float on_axis(pp_point place, int64_t axis) { return (float)(axis ? place.y : place.x); }

void pp_path_bundle_around(pp_path_bundle *bundle, const pp_path_point *path,
                           const float *departures, int64_t count, double scale,
                           const pp_path_point *last) {
    bundle->count = count + (last != NULL);
    bundle->stride = padded(bundle->count);
    for (int64_t row = 0; row < PLACE_ROWS; row++) {
        int64_t point = checked_point(row / 2), axis = row % 2;
        const float *restrict from = departures + (axis * PP_PATH_POINTS + point) * count;
        float *restrict to = bundle->places + row * bundle->stride;
        float centre = on_axis(path[point].place, axis);
        for (int64_t at = 0; at < count; at++) {
            to[at] = centre + (float)scale * from[at];
        }
        float end = last ? on_axis(last[point].place, axis) : to[count - 1];
        fill(to + count, bundle->stride - count, end);
    }
    find_segments(bundle);
}

void pp_path_keep_candidates(pp_path_bundle *bundle, const int32_t *kept, int64_t count) {
    int64_t stride = padded(count);
    for (int64_t row = 0; row < PLACE_ROWS; row++) {
        const float *from = bundle->places + row * bundle->stride;
        float *to = bundle->places + row * stride;
        for (int64_t at = 0; at < count; at++) {
            to[at] = from[kept[at]];
        }
        fill(to + count, stride - count, to[count - 1]);
    }
    bundle->count = count;
    bundle->stride = stride;
    find_segments(bundle);
}

static inline float squared_gap(const float *restrict rows, const float *restrict inverses,
                                int64_t stride, int64_t at, float x, float y) {
    float dx = x - rows[X * stride + at], dy = y - rows[Y * stride + at];
    float step_x = rows[NEXT_X * stride + at] - rows[X * stride + at];
    float step_y = rows[NEXT_Y * stride + at] - rows[Y * stride + at];
    float share = least(most((dx * step_x + dy * step_y) * inverses[at], 0), 1);
    dx -= share * step_x;
    dy -= share * step_y;
    return dx * dx + dy * dy;
}

/* By segment: the distance of its box from a place. */
static void find_floors(const pp_path_bundle *bundle, float x, float y, float *restrict floors) {
    for (int at = 0; at < PP_PATH_SEGMENTS; at++) {
        float dx = most(most(bundle->lows[X][at] - x, x - bundle->highs[X][at]), 0);
        float dy = most(most(bundle->lows[Y][at] - y, y - bundle->highs[Y][at]), 0);
        floors[at] = sqrtf(dx * dx + dy * dy);
    }
}

/* A plain minimum, stored where it came from, is compiled to a masked store. Some processors take
 * longer over that than over all the rest of a gap. */
static inline float lowered(float value, float to) { return least(least(to, value), FLT_MAX); }

static void lower_gaps(const float *restrict rows, const float *restrict inverses, int64_t stride,
                       float x, float y, float radius, float *restrict nearest,
                       float *restrict closest) {
    for (int64_t at = 0; at < stride; at++) {
        float gap = sqrtf(squared_gap(rows, inverses, stride, at, x, y)) - radius;
        nearest[at] = lowered(nearest[at], gap);
        closest[at] = lowered(closest[at], gap);
    }
}

void pp_path_forget_discs(pp_path_bundle *bundle) {
    fill(bundle->floors, PP_PATH_SEGMENTS, INFINITY);
}

float pp_path_approach(pp_path_bundle *bundle, pp_path_disc disc, double reach) {
    int64_t stride = bundle->stride;
    float x = (float)disc.centre.x, y = (float)disc.centre.y, radius = (float)disc.radius;
    float floors[PP_PATH_SEGMENTS], lowest = INFINITY;
    find_floors(bundle, x, y, floors);
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        float gap = floors[segment] - radius, *nearest = bundle->nearest + segment * stride;
        if (!(gap < reach)) {
            continue;
        }
        if (lowest == INFINITY) {
            fill(bundle->closest, stride, FAR_AWAY);
        }
        if (bundle->floors[segment] == INFINITY) {
            fill(nearest, stride, FAR_AWAY);
        }
        lower_gaps(places_of(bundle, segment), bundle->inverses + segment * stride, stride, x, y,
                   radius, nearest, bundle->closest);
        bundle->floors[segment] = least(gap, bundle->floors[segment]);
        lowest = least(gap, lowest);
    }
    return lowest;
}

static void lower_squares(const float *restrict rows, const float *restrict inverses,
                          int64_t stride, float x, float y, float *restrict squares) {
    for (int64_t at = 0; at < stride; at++) {
        squares[at] = lowered(squares[at], squared_gap(rows, inverses, stride, at, x, y));
    }
}

void pp_path_bar_candidates(pp_path_bundle *bundle, pp_path_disc disc, bool *clear) {
    int64_t stride = bundle->stride;
    float x = (float)disc.centre.x, y = (float)disc.centre.y, *squares = bundle->scratch;
    float limit = (float)pp_square(disc.radius), floors[PP_PATH_SEGMENTS];
    find_floors(bundle, x, y, floors);
    fill(squares, stride, FLT_MAX);
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        if (floors[segment] <= disc.radius) {
            lower_squares(places_of(bundle, segment), bundle->inverses + segment * stride, stride,
                          x, y, squares);
        }
    }
    for (int64_t at = 0, count = bundle->count; at < count; at++) {
        clear[at] &= squares[at] >= limit;
    }
}

/* Adds the crossings of the ray up from a centre: 1 for each to the right, and -1 to the left. */
static void add_crossings(const float *restrict rows, int64_t stride, float x, float y,
                          float *restrict crossings) {
    for (int64_t at = 0; at < stride; at++) {
        float ahead = x - rows[X * stride + at];
        float step = rows[NEXT_X * stride + at] - rows[X * stride + at];
        float rise = rows[NEXT_Y * stride + at] - rows[Y * stride + at];
        float above = (rows[Y * stride + at] - y) * step + rise * ahead;
        int forth = (ahead > 0) & (ahead <= step) & (above > 0);
        int back = (ahead <= 0) & (ahead > step) & (above < 0);
        crossings[at] += (float)(forth - back);
    }
}

/* Whether all candidates cross the ray up from a centre alike. They do if they begin on one side of
 * it and end on one, and meet the upright line through the centre only above it or only below. */
static bool pass_alike(const pp_path_bundle *bundle, float x, float y) {
    bool above = true, below = true;
    for (int at = 0; at < PP_PATH_SEGMENTS; at++) {
        if (bundle->lows[X][at] <= x && x <= bundle->highs[X][at]) {
            above &= bundle->lows[Y][at] > y && at > 0 && at < PP_PATH_SEGMENTS - 1;
            below &= bundle->highs[Y][at] < y;
        }
    }
    return above || below;
}

void pp_path_ways_round(pp_path_bundle *bundle, pp_path_discs discs, uint64_t *ways) {
    int64_t stride = bundle->stride, count = bundle->count;
    float *crossings = bundle->scratch;
    memset(ways, 0, (size_t)count * sizeof *ways);
    for (int64_t row = 0; row < discs.count; row++) {
        float x = (float)discs.rows[row].centre.x, y = (float)discs.rows[row].centre.y;
        if (pass_alike(bundle, x, y)) {
            continue;
        }
        fill(crossings, stride, 0);
        for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
            if (bundle->lows[X][segment] <= x && x <= bundle->highs[X][segment]) {
                add_crossings(places_of(bundle, segment), stride, x, y, crossings);
            }
        }
        for (int64_t at = 0; at < count; at++) {
            ways[at] = ways[at] * WAY_BASE + (uint64_t)(int32_t)crossings[at];
        }
    }
}
