#include "trajectories/obstacles/costs.h"

#include <float.h>
#include <string.h>

#include "base/errors.h"
#include "base/numbers.h"
#include "base/plane.h"
#include "learning/dense.h"

/* A path that passes an object spends about 15% of its length beside it. */
static const double PASSING = 0.6;
static const double TINY = 1e-12; /* For a stroke that is just like its contrasts. */

double pp_path_passing_share(void) { return PASSING; }

pp_path_costs pp_read_path_costs(pp_reader *reader) {
    pp_path_costs own = {.kinds = pp_read_whole(reader, "kinds", 1, PP_PATH_MAX_KINDS)};
    own.range_count = pp_read_rows(reader, "ranges") - 1;
    own.contrast_count = pp_read_columns(reader, "contrasts") / PP_PATH_POINTS;
    bool few =
        own.range_count <= PP_PATH_MAX_RANGES && own.contrast_count <= PP_PATH_MAX_CANDIDATES;
    if (!pp_expect(reader, own.range_count > 0 && few, "some ranges and contrasts")) {
        return own;
    }
    own.width = own.kinds * PP_PATH_MEASURES * own.range_count;
    own.ranges = pp_read_f64(reader, "ranges", own.range_count + 1);
    for (int64_t at = 0; own.ranges && at < own.range_count; at++) {
        pp_expect(reader, own.ranges[at] >= 0 && own.ranges[at] < own.ranges[at + 1],
                  "rising ranges");
    }
    own.context = pp_read_path_scores(reader, "context");
    own.weights = pp_read_f64(reader, "weights", (1 + own.context.count) * own.width);
    own.contrasts = pp_read_f32(reader, "contrasts", own.contrast_count * 2 * PP_PATH_POINTS);
    own.typical_length = pp_read_path_setting(reader, "typical_length");
    own.growth = pp_read_number(reader, "growth", -DBL_MAX, DBL_MAX);
    own.rate = pp_read_number(reader, "rate", 0, DBL_MAX);
    own.half_rate = pp_read_path_setting(reader, "half_rate");
    own.last_rate = pp_read_number(reader, "last_rate", 0, DBL_MAX);
    return own;
}

pp_path_cost_room pp_path_new_cost_room(pp_arena *arena, const pp_path_costs *costs,
                                        int64_t candidates) {
    int64_t paths = costs->contrast_count + 1;
    pp_path_cost_room room = {.bundle = pp_path_new_bundle(arena, pp_more(candidates, paths - 1))};
    room.ramps = PP_NEW(arena, float, (room.bundle.stride * PP_PATH_MEASURES * costs->range_count));
    room.contrast = PP_NEW(arena, float, (paths * costs->width));
    room.weights = PP_NEW(arena, double, costs->width);
    room.slope = PP_NEW(arena, double, costs->width);
    room.odds = PP_NEW(arena, double, paths);
    room.change = PP_NEW(arena, double, 2 * paths);
    return room;
}

void pp_path_cost_weights(const pp_path_costs *costs, const double *own, const double *context,
                          double *weights) {
    for (int64_t at = 0; at < costs->width; at++) {
        weights[at] = costs->weights[at] + (own ? own[at] : 0);
    }
    for (int64_t term = 0; term < costs->context.count; term++) {
        double score = pp_path_score(&costs->context, term, context[term]);
        pp_accumulate_f64(&score, costs->weights + (1 + term) * costs->width, 1, costs->width,
                          weights);
    }
}

void pp_path_berths(const pp_path_costs *costs, const double *weights, double cost,
                    double *berths) {
    const double *ranges = costs->ranges;
    for (int64_t kind = 0; kind < costs->kinds; kind++) {
        const double *passed = weights + kind * PP_PATH_MEASURES * costs->range_count;
        const double *beside = passed + costs->range_count;
        double total = 0, least = 0, outer = 0, berth = 0;
        /* Inwards, where a later crossing of the level replaces an earlier one that did not last.
         */
        for (int64_t at = costs->range_count - 1; at >= 0; at--) {
            total += passed[at] + PASSING * beside[at];
            least = pp_min(least, total);
            double inner = total - least;
            if (inner <= cost) {
                berth = 0;
            } else if (outer <= cost) {
                berth =
                    ranges[at] + (inner - cost) / (inner - outer) * (ranges[at + 1] - ranges[at]);
            }
            outer = inner;
        }
        berths[kind] = berth;
    }
}

double pp_path_departure_scale(const pp_path_costs *costs, pp_path_ends ends) {
    return pow(pp_distance(ends.goal, ends.start) / costs->typical_length, costs->growth);
}

static pp_path_ranges ranges_of(const pp_path_costs *costs) {
    return (pp_path_ranges){costs->ranges, costs->range_count};
}

void pp_path_bundle_costs(const pp_path_costs *costs, const pp_path_situation *situation,
                          pp_path_cost_room *room, double *found) {
    pp_path_bundle *bundle = &room->bundle;
    int64_t rows = PP_PATH_MEASURES * costs->range_count;
    memset(room->ramps, 0, (size_t)bundle->stride * sizeof *room->ramps);
    for (int64_t kind = 0; kind < costs->kinds; kind++) {
        pp_path_add_proximity_costs(bundle, situation, kind, ranges_of(costs),
                                    room->weights + kind * rows, room->ramps);
    }
    for (int64_t at = 0; at < bundle->count; at++) {
        found[at] = room->ramps[at];
    }
}

void pp_path_contrast(const pp_path_costs *costs, const float *contrasts,
                      const pp_path_point *expected, const pp_path_point *real,
                      const pp_path_situation *situation, pp_path_cost_room *room,
                      float *features) {
    pp_path_bundle *bundle = &room->bundle;
    double scale = pp_path_departure_scale(costs, situation->ends);
    pp_path_bundle_around(bundle, expected, contrasts, costs->contrast_count, scale, real);
    for (int64_t kind = 0; kind < costs->kinds; kind++) {
        pp_path_proximity(bundle, situation, kind, ranges_of(costs), room->ramps);
        for (int64_t row = 0; row < PP_PATH_MEASURES * costs->range_count; row++) {
            memcpy(features, room->ramps + row * bundle->stride,
                   (size_t)bundle->count * sizeof *features);
            features += bundle->count;
        }
    }
}

static void add_costs(const double *weights, const float *features, int64_t rows, int64_t count,
                      double *restrict found) {
    for (int64_t row = 0; row < rows; row++) {
        double weight = weights[row];
        for (int64_t at = 0; at < count; at++) {
            found[at] += weight * features[row * count + at];
        }
    }
}

/* Turns costs into probabilities. Returns the log of the last one's, over that of blind chance. */
static double to_odds(double *odds, int64_t count) {
    double least = INFINITY, total = 0, last = odds[count - 1];
    for (int64_t at = 0; at < count; at++) {
        least = pp_min(odds[at], least);
    }
    for (int64_t at = 0; at < count; at++) {
        odds[at] = exp(least - odds[at]);
        total += odds[at];
    }
    for (int64_t at = 0; at < count; at++) {
        odds[at] /= total;
    }
    return least - last - log(total / (double)count);
}

/* The slope of the log loss of picking the last candidate. Returns the curvature along it. */
static double find_slope(const float *features, int64_t width, int64_t count,
                         const pp_path_cost_room *room) {
    double curvature = 0, *restrict change = room->change, *restrict values = change + count;
    memset(change, 0, (size_t)count * sizeof *change);
    for (int64_t row = 0; row < width; row++, features += count) {
        for (int64_t at = 0; at < count; at++) {
            values[at] = features[at];
        }
        double expected = pp_dot_f64(room->odds, values, count);
        double slope = room->slope[row] = values[count - 1] - expected;
        for (int64_t at = 0; slope != 0 && at < count; at++) {
            change[at] += slope * (values[at] - expected);
        }
    }
    for (int64_t at = 0; at < count; at++) {
        curvature += room->odds[at] * pp_square(change[at]);
    }
    return curvature;
}

double pp_path_learn_costs(const pp_path_costs *costs, pp_path_player_costs *player,
                           const float *features, const double *context,
                           const pp_path_cost_room *room) {
    int64_t count = costs->contrast_count + 1, width = costs->width;
    double slowing = costs->half_rate / (costs->half_rate + (double)player->strokes);
    double rate = costs->rate * pp_max(slowing, costs->last_rate);
    pp_path_cost_weights(costs, player->weights, context, room->weights);
    memset(room->odds, 0, (size_t)count * sizeof *room->odds);
    add_costs(room->weights, features, width, count, room->odds);
    double likelihood = to_odds(room->odds, count);
    double curvature = find_slope(features, width, count, room);
    double steepness = pp_dot_f64(room->slope, room->slope, width) + TINY;
    /* The step is damped as Newton's would be. */
    double step = rate * steepness / (steepness + rate * curvature);
    for (int64_t at = 0; at < width; at++) {
        room->weights[at] = player->weights[at] - step * room->slope[at];
    }
    if (pp_all_within(room->weights, width, DBL_MAX)) {
        memcpy(player->weights, room->weights, (size_t)width * sizeof *room->weights);
    }
    player->strokes += player->strokes < INT64_MAX;
    return likelihood;
}
