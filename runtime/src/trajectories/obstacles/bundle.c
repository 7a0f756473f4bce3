#include "trajectories/obstacles/bundle.h"

#include <string.h>

#include "base/numbers.h"
#include "base/plane.h"

enum { X, Y, DX, DY, INVERSE, SEGMENT_ROWS };
enum { LEFT, BOTTOM, RIGHT, TOP };
enum {
    LANES = 8,   /* Floats in the widest vectors that are common. */
    WAY_BASE = 5 /* Tells apart up to two turns round a disc, in either direction. */
};
static const float FAR_AWAY = 1e18F; /* Its square is still finite. */
static const float TINY = 1e-12F;    /* For a segment of no length. */
/* A path that lies wholly beside objects counts as much as this many that are passed. */
static const float ALONG_WEIGHT = 4;

static inline float least(float first, float second) { return first < second ? first : second; }

static inline float most(float first, float second) { return first > second ? first : second; }

static int64_t padded(int64_t count) { return (count + LANES - 1) / LANES * LANES; }

static void fill(float *values, int64_t count, float value) {
    for (int64_t at = 0; at < count; at++) {
        values[at] = value;
    }
}

pp_path_bundle pp_path_new_bundle(pp_arena *arena, int64_t departures) {
    pp_path_bundle bundle = {.stride = padded(departures + 1)};
    bundle.places = PP_NEW(arena, float, (bundle.stride * 2 * PP_PATH_POINTS));
    bundle.segments = PP_NEW(arena, float, (bundle.stride * SEGMENT_ROWS * PP_PATH_SEGMENTS));
    bundle.nearest = PP_NEW(arena, float, (bundle.stride * PP_PATH_SEGMENTS));
    bundle.closest = PP_NEW(arena, float, bundle.stride);
    bundle.scratch = PP_NEW(arena, float, bundle.stride * 3);
    return bundle;
}

/* One axis of a segment: its start and its step, and the least and the most of both its ends. */
static void span(const float *restrict from, const float *restrict to, int64_t count,
                 float *restrict starts, float *restrict steps, float *low, float *high) {
    float lows[LANES], highs[LANES];
    fill(lows, LANES, FAR_AWAY);
    fill(highs, LANES, -FAR_AWAY);
    for (int64_t at = 0; at < count; at++) {
        starts[at] = from[at];
        steps[at] = to[at] - from[at];
    }
    for (int64_t at = 0; at < count; at += LANES) {
        for (int lane = 0; lane < LANES; lane++) {
            lows[lane] = least(lows[lane], least(from[at + lane], to[at + lane]));
            highs[lane] = most(highs[lane], most(from[at + lane], to[at + lane]));
        }
    }
    *low = lows[0];
    *high = highs[0];
    for (int lane = 1; lane < LANES; lane++) {
        *low = least(*low, lows[lane]);
        *high = most(*high, highs[lane]);
    }
}

static int64_t checked_point(int64_t segment) {
    return (segment * PP_PATH_LAST + PP_PATH_SEGMENTS / 2) / PP_PATH_SEGMENTS;
}

static void find_segments(pp_path_bundle *bundle) {
    int64_t stride = bundle->stride;
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        float *rows = bundle->segments + segment * SEGMENT_ROWS * stride;
        float *box = bundle->boxes[segment];
        for (int64_t axis = 0; axis < 2; axis++) {
            const float *places = bundle->places + axis * PP_PATH_POINTS * stride;
            span(places + checked_point(segment) * stride,
                 places + checked_point(segment + 1) * stride, stride, rows + (X + axis) * stride,
                 rows + (DX + axis) * stride, box + LEFT + axis, box + RIGHT + axis);
        }
        const float *dx = rows + DX * stride, *dy = rows + DY * stride;
        for (int64_t at = 0; at < stride; at++) {
            rows[INVERSE * stride + at] = 1 / (dx[at] * dx[at] + dy[at] * dy[at] + TINY);
        }
    }
}

void pp_path_bundle_around(pp_path_bundle *bundle, const pp_path_point *path,
                           const float *departures, int64_t count, double scale,
                           const pp_path_point *last) {
    bundle->count = count + 1;
    bundle->stride = padded(count + 1);
    float *row = bundle->places;
    for (int axis = 0; axis < 2; axis++) {
        for (int point = 0; point < PP_PATH_POINTS; point++) {
            float centre = (float)(axis ? path[point].place.y : path[point].place.x);
            float end = (float)(axis ? last[point].place.y : last[point].place.x);
            for (int64_t at = 0; at < count; at++) {
                row[at] = centre + (float)scale * departures[at];
            }
            fill(row + count, bundle->stride - count, end);
            row += bundle->stride;
            departures += count;
        }
    }
    find_segments(bundle);
}

void pp_path_bundle_line(const pp_path_bundle *bundle, int64_t candidate, pp_point *line) {
    const float *x = bundle->places + candidate, *y = x + PP_PATH_POINTS * bundle->stride;
    for (int64_t at = 0; at < PP_PATH_POINTS; at++) {
        line[at] = (pp_point){x[at * bundle->stride], y[at * bundle->stride]};
    }
}

static inline float squared_gap(const float *restrict rows, int64_t stride, int64_t at, float x,
                                float y) {
    float dx = x - rows[X * stride + at], dy = y - rows[Y * stride + at];
    float step_x = rows[DX * stride + at], step_y = rows[DY * stride + at];
    float share = least(most((dx * step_x + dy * step_y) * rows[INVERSE * stride + at], 0), 1);
    dx -= share * step_x;
    dy -= share * step_y;
    return dx * dx + dy * dy;
}

static const float *rows_of(const pp_path_bundle *bundle, int64_t segment) {
    return bundle->segments + segment * SEGMENT_ROWS * bundle->stride;
}

/* Whether any candidate's segment may come so near a place. */
static bool may_reach(const float *box, float x, float y, double reach) {
    pp_point beyond = {most(most(box[LEFT] - x, x - box[RIGHT]), 0),
                       most(most(box[BOTTOM] - y, y - box[TOP]), 0)};
    return pp_dot(beyond, beyond) <= reach * reach;
}

static void lower_gaps(const float *restrict rows, int64_t stride, float x, float y, float radius,
                       float *restrict nearest, float *restrict closest) {
    for (int64_t at = 0; at < stride; at++) {
        float gap = sqrtf(squared_gap(rows, stride, at, x, y)) - radius;
        nearest[at] = least(gap, nearest[at]);
        closest[at] = least(gap, closest[at]);
    }
}

/* Lowers `nearest` and `closest` to the gaps from a disc. Those beyond `reach` may be passed over.
 * Returns a bit for each segment that was not. */
static uint32_t approach(pp_path_bundle *bundle, pp_path_disc disc, double reach) {
    float x = (float)disc.centre.x, y = (float)disc.centre.y;
    uint32_t reached = 0;
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        if (may_reach(bundle->boxes[segment], x, y, reach + disc.radius)) {
            lower_gaps(rows_of(bundle, segment), bundle->stride, x, y, (float)disc.radius,
                       bundle->nearest + segment * bundle->stride, bundle->closest);
            reached |= 1U << segment;
        }
    }
    return reached;
}

static void lower_squares(const float *restrict rows, int64_t stride, float x, float y,
                          float *restrict squares) {
    for (int64_t at = 0; at < stride; at++) {
        squares[at] = least(squared_gap(rows, stride, at, x, y), squares[at]);
    }
}

void pp_path_bar_candidates(pp_path_bundle *bundle, pp_path_disc disc, bool *clear) {
    float x = (float)disc.centre.x, y = (float)disc.centre.y, *squares = bundle->scratch;
    float limit = (float)pp_square(disc.radius);
    fill(squares, bundle->stride, INFINITY);
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        if (may_reach(bundle->boxes[segment], x, y, disc.radius)) {
            lower_squares(rows_of(bundle, segment), bundle->stride, x, y, squares);
        }
    }
    for (int64_t at = 0, count = bundle->count; at < count; at++) {
        clear[at] &= squares[at] >= limit;
    }
}

void pp_path_keep_candidates(pp_path_bundle *bundle, const bool *clear) {
    int64_t last = bundle->count - 1, count = 0;
    for (int64_t at = 0; at < last; at++) {
        count += clear[at];
    }
    if (count == last) {
        return;
    }
    int64_t stride = padded(count + 1);
    for (int64_t row = 0; row < (int64_t)2 * PP_PATH_POINTS; row++) {
        const float *from = bundle->places + row * bundle->stride;
        float *to = bundle->places + row * stride, end = from[last];
        for (int64_t at = 0, kept = 0; kept < count; at++) {
            to[kept] = from[at];
            kept += clear[at];
        }
        fill(to + count, stride - count, end);
    }
    bundle->count = count + 1;
    bundle->stride = stride;
    find_segments(bundle);
}

/* `ranges` are in the game's units, and the gaps in chords of this length. */
typedef struct ramps {
    const double *ranges;
    int64_t count;
    double length;
} ramps;

static void add_ramps(ramps own, const float *restrict gaps, int64_t stride, float weight,
                      float *restrict rows) {
    for (int64_t range = 0; range < own.count; range++, rows += stride) {
        float end = (float)(own.ranges[range + 1] / own.length);
        float slope = (float)(own.length / (own.ranges[range + 1] - own.ranges[range]));
        for (int64_t at = 0; at < stride; at++) {
            rows[at] += weight * least(most((end - gaps[at]) * slope, 0), 1);
        }
    }
}

bool pp_path_proximity(pp_path_bundle *bundle, const pp_path_situation *situation, int64_t kind,
                       const double *ranges, int64_t count, float *features) {
    ramps own = {ranges, count, pp_distance(situation->ends.goal, situation->ends.start)};
    int64_t stride = bundle->stride;
    uint32_t reached = 0;
    fill(features, PP_PATH_MEASURES * count * stride, 0);
    fill(bundle->nearest, PP_PATH_SEGMENTS * stride, FAR_AWAY);
    for (int64_t at = 0; at < situation->object_count; at++) {
        if (situation->objects[at].kind == (double)kind) {
            pp_path_disc disc = pp_path_disc_in_frame(situation->objects[at].disc, situation->ends);
            fill(bundle->closest, stride, FAR_AWAY);
            uint32_t segments = approach(bundle, disc, ranges[count] / own.length);
            if (segments) {
                add_ramps(own, bundle->closest, stride, 1, features);
            }
            reached |= segments;
        }
    }
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        if (reached >> segment & 1U) {
            add_ramps(own, bundle->nearest + segment * stride, stride,
                      ALONG_WEIGHT / PP_PATH_SEGMENTS, features + count * stride);
        }
    }
    return reached != 0;
}

/* Adds the crossings of the ray up from a centre: 1 for each to the right, and -1 to the left. */
static void add_crossings(const float *restrict rows, int64_t stride, float x, float y,
                          float *restrict crossings) {
    for (int64_t at = 0; at < stride; at++) {
        float ahead = x - rows[X * stride + at], step = rows[DX * stride + at];
        float above = (rows[Y * stride + at] - y) * step + rows[DY * stride + at] * ahead;
        int forth = (ahead > 0) & (ahead <= step) & (above > 0);
        int back = (ahead <= 0) & (ahead > step) & (above < 0);
        crossings[at] += (float)(forth - back);
    }
}

void pp_path_ways_round(pp_path_bundle *bundle, pp_path_discs discs, uint64_t *ways) {
    int64_t stride = bundle->stride, count = bundle->count;
    float *crossings = bundle->scratch;
    memset(ways, 0, (size_t)count * sizeof *ways);
    for (int64_t row = 0; row < discs.count; row++) {
        float x = (float)discs.rows[row].centre.x, y = (float)discs.rows[row].centre.y;
        fill(crossings, stride, 0);
        for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
            if (bundle->boxes[segment][LEFT] <= x && x <= bundle->boxes[segment][RIGHT]) {
                add_crossings(rows_of(bundle, segment), stride, x, y, crossings);
            }
        }
        for (int64_t at = 0; at < count; at++) {
            ways[at] = ways[at] * WAY_BASE + (uint64_t)(int64_t)crossings[at];
        }
    }
}
