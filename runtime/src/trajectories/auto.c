#include "trajectories/auto.h"

#include <string.h>

#include "base/errors.h"
#include "base/numbers.h"
#include "learning/dense.h"
#include "trajectories/compact.h"

/* No value of a path is larger, so that it fits single precision, and stays finite in the world. */
static const double LARGEST = 1e38;

static pp_path_linear linear_of(const pp_path_method *method) {
    return (pp_path_linear){&method->prior, method->population, method->width};
}

static void describe(const pp_path_method *method, const pp_path_situation *situation,
                     double *design) {
    design[0] = 1;
    pp_path_features(&method->featurizer, situation, design + 1);
    for (int64_t at = 1; at < method->width; at++) {
        design[at] = pp_path_score(&method->scores, at - 1, design[at]);
    }
}

static bool is_sound(const pp_path_point *path) {
    return pp_all_within((const double *)path, PP_PATH_VALUES, LARGEST);
}

static bool must_steer(const pp_path_method *method, const pp_path_situation *situation) {
    return method->steers && situation->object_count > 0;
}

static pp_path_style style_of(const pp_path_method *method, const pp_path_player *player,
                              const double *coefficients, const pp_path_point *expected) {
    const pp_path_exemplars *own = &player->exemplars;
    return (pp_path_style){.path = expected,
                           .coefficients = coefficients,
                           .habit = player->kalman.weights,
                           .recent = own->count ? own->paths : method->pool.paths,
                           .recent_count = own->count ? own->count : method->pool.count,
                           .costs = player->costs.weights};
}

/* Steering works in single precision, which a scene of wildly different scales overflows. */
static pp_status keep_sound(pp_path_point *path, const pp_path_point *unsteered) {
    if (!is_sound(path)) {
        memcpy(path, unsteered, PP_PATH_POINTS * sizeof *path);
    }
    return is_sound(path) ? PP_OK : PP_INVALID;
}

pp_status pp_path_auto_guess(const pp_path_method *method, const pp_path_player *player,
                             const pp_path_situation *situation, pp_path_room *room,
                             pp_path_point *path) {
    double coefficients[PP_PATH_COEFFICIENTS], situational[PP_PATH_SHAPE], local[PP_PATH_SHAPE];
    describe(method, situation, room->design);
    if (method->corrects) {
        pp_path_prediction linear = {coefficients, situational, local, room->correction.inputs};
        pp_path_predict_linear(linear_of(method), &player->kalman, room->design, &situation->ends,
                               1, linear);
        pp_path_correct(&method->correction, &room->correction, linear);
    } else {
        pp_path_linear_coefficients(linear_of(method), &player->kalman, room->design, coefficients);
    }
    pp_path_point expected[PP_PATH_POINTS];
    pp_path_decode(coefficients, method->duration_offset, expected);
    memcpy(path, expected, sizeof expected);
    if (must_steer(method, situation)) {
        pp_path_style style = style_of(method, player, coefficients, expected);
        pp_path_steer_guess(&method->steering, &style, situation, &room->steering, path);
    }
    return keep_sound(path, expected);
}

/* The odds of the player's own latest `count` strokes. Returns their sum. */
static double weigh_own(const pp_path_method *method, const pp_path_exemplars *own, int64_t count,
                        pp_path_ends ends, double *odds) {
    double total = 0;
    for (int64_t at = 0; at < count; at++) {
        odds[at] = (double)(count - at) / (double)method->sampling.recency;
    }
    pp_path_suitability(&method->sampling, own->ends + own->count - count, count, ends, odds);
    for (int64_t at = 0; at < count; at++) {
        total += odds[at];
    }
    return total;
}

/* Of other people's strokes, those are likely that were expected to look like this one. */
static void weigh_pool(const pp_path_method *method, const double *coefficients, pp_path_ends ends,
                       double *odds) {
    const pp_path_pool *pool = &method->pool;
    double gain =
        0.5 / pp_square(method->prior.typical_residual * method->sampling.style_tolerance);
    double least = INFINITY;
    int64_t low[PP_PATH_LOW_FREQUENCIES];
    for (int at = 0; at < PP_PATH_LOW_FREQUENCIES; at++) {
        low[at] = pp_path_low_frequency(at);
    }
    for (int64_t row = 0; row < pool->count; row++) {
        const double *theirs = pool->coefficients + row * PP_PATH_COEFFICIENTS;
        double gap = 0;
        for (int at = 0; at < PP_PATH_LOW_FREQUENCIES; at++) {
            gap += pp_square(theirs[low[at]] - coefficients[low[at]]);
        }
        odds[row] = gain * gap;
        least = pp_min(odds[row], least);
    }
    for (int64_t row = 0; row < pool->count; row++) {
        odds[row] -= least;
    }
    pp_path_suitability(&method->sampling, pool->ends, pool->count, ends, odds);
}

/* A real path, and the one that was expected of it: the player's `own`, or else the pool's. */
static void recall(const pp_path_method *method, const pp_path_player *own, int64_t row,
                   double *design, pp_path_point *real, pp_path_point *expected) {
    double coefficients[PP_PATH_COEFFICIENTS];
    if (own) {
        for (int64_t at = 0; at < method->width; at++) {
            design[at] = own->exemplars.design[row * method->width + at];
        }
        pp_path_linear_coefficients(linear_of(method), &own->kalman, design, coefficients);
    } else {
        memcpy(coefficients, method->pool.coefficients + row * PP_PATH_COEFFICIENTS,
               sizeof coefficients);
    }
    pp_path_widen((own ? own->exemplars.paths : method->pool.paths) + row * PP_PATH_VALUES, real);
    pp_path_decode(coefficients, method->duration_offset, expected);
}

static void draw(const pp_path_method *method, const pp_path_style *style,
                 const pp_path_player *player, pp_path_ends ends, const pp_path_room *room,
                 pp_random *random, pp_path_point *path) {
    const pp_path_exemplars *exemplars = &player->exemplars;
    /* Strokes of an earlier habit would bring it back. */
    int64_t count = pp_fewer(exemplars->count, player->kalman.strokes - player->kalman.outdated);
    count = pp_fewer(count, method->sampling.own_strokes);
    double total = weigh_own(method, exemplars, count, ends, room->odds);
    bool own = pp_random_uniform(random) * (total + method->sampling.half_own) < total;
    if (!own) {
        count = method->pool.count;
        weigh_pool(method, style->coefficients, ends, room->odds);
    }
    int64_t kept = own ? exemplars->count : count;
    pp_path_point other[PP_PATH_POINTS], then[PP_PATH_POINTS];
    for (int second = 0; second < 2; second++) {
        int64_t row = kept - count + pp_random_choice(random, room->odds, count);
        recall(method, own ? player : NULL, row, room->design, second ? other : path, then);
        pp_path_carry_over(second ? other : path, then, style->path);
    }
    const float *real = own ? exemplars->paths : method->pool.paths;
    pp_path_vary(&method->variation, path, style->path, other, real, kept, random);
}

pp_status pp_path_auto_sample(const pp_path_method *method, const pp_path_player *player,
                              const pp_path_situation *situation, pp_path_room *room, uint64_t seed,
                              pp_path_point *path) {
    /* The correction has seen the kept strokes, and would explain part of each away. So
     * expectations here are those of the linear stages alone. */
    double coefficients[PP_PATH_COEFFICIENTS];
    pp_path_point expected[PP_PATH_POINTS], drawn[PP_PATH_POINTS];
    describe(method, situation, room->design);
    pp_path_linear_coefficients(linear_of(method), &player->kalman, room->design, coefficients);
    pp_path_decode(coefficients, method->duration_offset, expected);
    pp_path_style style = style_of(method, player, coefficients, expected);
    pp_random random = {seed};
    draw(method, &style, player, situation->ends, room, &random, drawn);
    memcpy(path, drawn, sizeof drawn);
    if (must_steer(method, situation)) {
        pp_path_steer_sample(&method->steering, &style, situation, &room->steering, &random, path);
    }
    return keep_sound(path, drawn);
}

static void learn_costs(const pp_path_method *method, pp_path_player *player,
                        const pp_path_situation *situation, pp_path_room *room,
                        const pp_path_point *path) {
    const pp_path_costs *costs = &method->steering.costs;
    pp_path_cost_room *own = &room->steering.costs;
    double coefficients[PP_PATH_COEFFICIENTS];
    pp_path_point expected[PP_PATH_POINTS];
    pp_path_linear_coefficients(linear_of(method), &player->kalman, room->design, coefficients);
    pp_path_decode(coefficients, method->duration_offset, expected);
    pp_path_contrast(costs, costs->contrasts, expected, path, situation, own, own->contrast);
    pp_path_learn_costs(costs, &player->costs, own->contrast, situation->context, own);
}

pp_status pp_path_auto_learn(const pp_path_method *method, pp_path_player *player,
                             const pp_path_situation *situation, pp_path_room *room,
                             const pp_path_point *points, int64_t count) {
    double offsets[PP_PATH_COEFFICIENTS], usual[PP_PATH_COEFFICIENTS] = {0};
    pp_path_point path[PP_PATH_POINTS];
    describe(method, situation, room->design);
    pp_path_of_stroke(points, count, path);
    pp_path_encode(path, count, method->duration_offset, offsets);
    pp_accumulate_f64(room->design, method->population, method->width, PP_PATH_COEFFICIENTS, usual);
    for (int at = 0; at < PP_PATH_COEFFICIENTS; at++) {
        offsets[at] -= usual[at];
    }
    if (!is_sound(path) || !pp_all_within(offsets, PP_PATH_COEFFICIENTS, LARGEST)) {
        return PP_INVALID;
    }
    if (must_steer(method, situation)) {
        learn_costs(method, player, situation, room, path);
    }
    pp_path_kalman_learn(&method->prior, &player->kalman, room->design, method->width,
                         &situation->ends, offsets, 1);
    pp_path_keep_exemplar(&player->exemplars, method->sampling.own_strokes, situation->ends,
                          room->design, method->width, path);
    pp_path_round_latest(method, player, 1);
    return PP_OK;
}
