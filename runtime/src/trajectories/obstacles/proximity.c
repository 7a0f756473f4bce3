#include "trajectories/obstacles/proximity.h"

#include "base/numbers.h"
#include "base/plane.h"
#include "trajectories/singles.h"

/* A path that lies wholly beside objects counts as much as this many that are passed. */
static const float ALONG_WEIGHT = 4;

/* The ranges in chords. Each ramp falls by its one of `slopes` up to its one of `ends`. */
typedef struct ramps {
    float ends[PP_PATH_MAX_RANGES], slopes[PP_PATH_MAX_RANGES], start;
    int64_t count;
} ramps;

static void find_ramps(pp_path_ranges ranges, pp_path_ends ends, ramps *own) {
    double length = pp_distance(ends.goal, ends.start);
    own->count = ranges.count;
    own->start = (float)(ranges.edges[0] / length);
    for (int64_t at = 0; at < ranges.count; at++) {
        own->ends[at] = (float)(ranges.edges[at + 1] / length);
        own->slopes[at] = (float)(length / (ranges.edges[at + 1] - ranges.edges[at]));
    }
}

/* Returns the floor of the bundle's `closest`, or infinity for an object of another kind. */
static float approach_object(pp_path_bundle *bundle, const pp_path_situation *situation, int64_t at,
                             int64_t kind, const ramps *own) {
    if (situation->objects[at].kind != (double)kind) {
        return INFINITY;
    }
    pp_path_disc disc = pp_path_disc_in_frame(situation->objects[at].disc, situation->ends);
    return pp_path_approach(bundle, disc, own->ends[own->count - 1]);
}

static void add_ramps(const ramps *own, const float *restrict gaps, float lowest, int64_t stride,
                      float weight, float *restrict rows) {
    for (int64_t range = own->count - 1; range >= 0 && own->ends[range] > lowest; range--) {
        float end = own->ends[range], slope = own->slopes[range];
        for (int64_t at = 0; at < stride; at++) {
            rows[range * stride + at] += weight * least(most((end - gaps[at]) * slope, 0), 1);
        }
    }
}

void pp_path_proximity(pp_path_bundle *bundle, const pp_path_situation *situation, int64_t kind,
                       pp_path_ranges ranges, float *features) {
    int64_t stride = bundle->stride;
    ramps own;
    find_ramps(ranges, situation->ends, &own);
    fill(features, PP_PATH_MEASURES * own.count * stride, 0);
    pp_path_forget_discs(bundle);
    for (int64_t at = 0; at < situation->object_count; at++) {
        float lowest = approach_object(bundle, situation, at, kind, &own);
        add_ramps(&own, bundle->closest, lowest, stride, 1, features);
    }
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        add_ramps(&own, bundle->nearest + segment * stride, bundle->floors[segment], stride,
                  ALONG_WEIGHT / PP_PATH_SEGMENTS, features + own.count * stride);
    }
}

/* A weighted sum of ramps is a broken line. These are the changes of its slope at their ends. */
static void find_bends(const ramps *own, const double *weights, double gain, float *bends) {
    double outer = 0;
    for (int64_t range = own->count - 1; range >= 0; range--) {
        double slope = gain * weights[range] * own->slopes[range];
        bends[range] = (float)(slope - outer);
        outer = slope;
    }
}

/* Takes the bends four at a time from the outermost, so that costs are seldom read and written. */
static void add_curve(const ramps *own, const float *bends, const float *restrict gaps,
                      float lowest, int64_t stride, float *restrict costs) {
    enum { GROUP = 4 };
    for (int64_t range = own->count - 1; range >= 0 && own->ends[range] > lowest; range -= GROUP) {
        float ends[GROUP], gains[GROUP], start = own->start;
        for (int each = 0; each < GROUP; each++) {
            int64_t bend = pp_more(range - each, 0);
            ends[each] = own->ends[bend];
            gains[each] = each <= range ? bends[bend] : 0;
        }
        for (int64_t at = 0; at < stride; at++) {
            float gap = most(gaps[at], start), cost = gains[0] * most(ends[0] - gap, 0);
            for (int each = 1; each < GROUP; each++) {
                cost += gains[each] * most(ends[each] - gap, 0);
            }
            costs[at] += cost;
        }
    }
}

void pp_path_add_proximity_costs(pp_path_bundle *bundle, const pp_path_situation *situation,
                                 int64_t kind, pp_path_ranges ranges, const double *weights,
                                 float *costs) {
    int64_t stride = bundle->stride;
    float passed[PP_PATH_MAX_RANGES], beside[PP_PATH_MAX_RANGES];
    ramps own;
    find_ramps(ranges, situation->ends, &own);
    find_bends(&own, weights, 1, passed);
    find_bends(&own, weights + own.count, ALONG_WEIGHT / PP_PATH_SEGMENTS, beside);
    pp_path_forget_discs(bundle);
    for (int64_t at = 0; at < situation->object_count; at++) {
        float lowest = approach_object(bundle, situation, at, kind, &own);
        add_curve(&own, passed, bundle->closest, lowest, stride, costs);
    }
    for (int64_t segment = 0; segment < PP_PATH_SEGMENTS; segment++) {
        add_curve(&own, beside, bundle->nearest + segment * stride, bundle->floors[segment], stride,
                  costs);
    }
}
