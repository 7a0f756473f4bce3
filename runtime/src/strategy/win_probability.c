#include "strategy/win_probability.h"

#include <float.h>

#include "base/numbers.h"
#include "strategy/timing.h"

static const double MAX_LOGIT = 700; /* Its exponential is still finite. */

static pp_win_settings read_settings(pp_reader *reader) {
    pp_win_settings settings;
    pp_reader_enter(reader, "settings", -1);
    settings.trend_steps = pp_read_whole(reader, "trend_steps", 1, INT32_MAX);
    settings.max_difference = pp_read_number(reader, "max_difference", 0, FLT_MAX);
    settings.share_smoothing = pp_read_number(reader, "share_smoothing", 0, FLT_MAX);
    settings.trend_gain = pp_read_number(reader, "trend_gain", 0, FLT_MAX);
    settings.square_gain = pp_read_number(reader, "square_gain", 0, FLT_MAX);
    pp_reader_leave(reader, -1);
    return settings;
}

static void read_trees(pp_reader *reader, pp_win_model *model) {
    pp_reader_enter(reader, "trees", -1);
    pp_reader_enter(reader, "forest", -1);
    model->forest = pp_read_forest(reader);
    pp_reader_leave(reader, -1);
    int64_t inputs = 1 + PP_WIN_TREE_PARTS * model->features;
    pp_expect(reader, model->forest.inputs == inputs, "the trees' inputs");
    model->leaf_probability = pp_read_f32(reader, "probability", model->forest.leaves);
    model->margin = pp_read_number(reader, "margin", DBL_MIN, 0.5);
    pp_reader_leave(reader, -1);
}

pp_win_model pp_read_win_model(pp_reader *reader, int64_t features) {
    int64_t knots = pp_read_rows(reader, "knots");
    pp_win_model model = {.features = features, .knot_count = knots};
    model.settings = read_settings(reader);
    model.scales = pp_read_f32(reader, "scales", features);
    model.knots = pp_read_f64(reader, "knots", knots);
    model.blend = pp_read_f64(reader, "blend", 2);
    if (pp_expect(reader, knots > 0 && knots <= INT32_MAX, "knots")) {
        model.weights = pp_read_f64(reader, "weights", PP_WIN_TERMS * features * knots);
    }
    if (pp_reader_has(reader, "trees/margin")) {
        read_trees(reader, &model);
    }
    return model;
}

pp_win_work pp_win_work_of(const pp_win_model *model, pp_arena *arena) {
    pp_win_work work = {.capacity = 1};
    work.terms = PP_NEW(arena, float, model->features *PP_WIN_TERMS);
    work.inputs = PP_NEW(arena, float, 2 * model->forest.inputs);
    work.leaves = PP_NEW(arena, int32_t, 2 * model->forest.trees);
    return work;
}

static pp_win_snapshots part_of(const pp_win_snapshots *all, int64_t features, int64_t first,
                                int64_t count) {
    int64_t skipped = first * 2 * features;
    return (pp_win_snapshots){all->t + first, all->now + skipped, all->before + skipped, count};
}

static float share(float own, float theirs, float smoothing) {
    return (own - theirs) / (fabsf(own) + fabsf(theirs) + smoothing);
}

static void terms_of(const pp_win_model *model, const float *now, const float *before,
                     float *restrict terms) {
    pp_win_settings settings = model->settings;
    int64_t features = model->features;
    float limit = (float)settings.max_difference;
    for (int64_t at = 0; at < features; at++) {
        float scale = model->scales[at], smoothing = (float)settings.share_smoothing * scale;
        float lead = (now[at] - now[features + at]) / scale;
        float part = share(now[at], now[features + at], smoothing);
        float trend = part - share(before[at], before[features + at], smoothing);
        lead = lead > -limit ? lead : -limit;
        terms[at] = lead < limit ? lead : limit;
        terms[features + at] = part;
        terms[2 * features + at] = (float)settings.trend_gain * trend;
        terms[3 * features + at] = (float)settings.square_gain * part * fabsf(part);
    }
}

void pp_win_terms(const pp_win_model *model, const pp_win_snapshots *snapshots, float *terms) {
    for (int64_t at = 0; at < snapshots->count; at++) {
        pp_win_snapshots one = part_of(snapshots, model->features, at, 1);
        terms_of(model, one.now, one.before, terms + at * PP_WIN_TERMS * model->features);
    }
}

/* A time lies `onward` of the way from one knot to the next. Beyond the ends they are one. */
typedef struct between_knots {
    int64_t earlier, later;
    double onward;
} between_knots;

static between_knots knots_around(const pp_win_model *model, double t) {
    const double *knots = model->knots;
    int64_t at = pp_match_last_reached(knots, model->knot_count, t);
    if (at + 1 == model->knot_count || t <= knots[at]) {
        return (between_knots){at, at, 0};
    }
    return (between_knots){at, at + 1, 1 / (knots[at + 1] - knots[at]) * (t - knots[at])};
}

void pp_win_basis(const pp_win_model *model, const double *t, int64_t count, double *basis) {
    for (int64_t at = 0; at < count; at++) {
        between_knots around = knots_around(model, t[at]);
        basis[at * model->knot_count + around.later] = around.onward;
        basis[at * model->knot_count + around.earlier] = 1 - around.onward;
    }
}

void pp_win_tree_inputs(const pp_win_snapshots *snapshots, int64_t features, float *inputs) {
    for (int64_t view = 0; view < 2 * snapshots->count; view++) {
        const float *own = snapshots->now + view * features;
        const float *theirs = snapshots->now + (view ^ 1) * features;
        *inputs++ = (float)snapshots->t[view / 2];
        for (int64_t at = 0; at < features; at++) {
            inputs[at] = own[at];
            inputs[features + at] = theirs[at];
            inputs[2 * features + at] = own[at] - theirs[at];
        }
        inputs += PP_WIN_TREE_PARTS * features;
    }
}

static double linear_logit(const pp_win_model *model, double t, const float *terms) {
    between_knots around = knots_around(model, t);
    double earlier = 0, later = 0;
    for (int64_t at = 0; at < PP_WIN_TERMS * model->features; at++) {
        earlier += terms[at] * model->weights[at * model->knot_count + around.earlier];
        later += terms[at] * model->weights[at * model->knot_count + around.later];
    }
    return earlier + around.onward * (later - earlier);
}

static double tree_logit(const pp_win_model *model, const int32_t *leaves) {
    int64_t trees = model->forest.trees;
    double lead = 0;
    for (int64_t tree = 0; tree < trees; tree++) {
        double own = model->leaf_probability[leaves[tree]];
        lead += own - model->leaf_probability[leaves[trees + tree]];
    }
    double probability = pp_clamp((1 + lead / trees) / 2, model->margin, 1 - model->margin);
    return log(probability / (1 - probability));
}

void pp_win_logits(const pp_win_model *model, const pp_win_snapshots *snapshots,
                   const pp_win_work *work, double *logits) {
    int64_t trees = model->forest.trees, features = model->features;
    for (int64_t first = 0; first < snapshots->count; first += work->capacity) {
        int64_t count = pp_fewer(work->capacity, snapshots->count - first);
        pp_win_snapshots part = part_of(snapshots, features, first, count);
        if (trees) {
            pp_win_tree_inputs(&part, features, work->inputs);
            pp_forest_leaves(&model->forest, work->inputs, 2 * count, work->leaves);
        }
        for (int64_t at = 0; at < count; at++) {
            pp_win_snapshots one = part_of(&part, features, at, 1);
            terms_of(model, one.now, one.before, work->terms);
            *logits++ = linear_logit(model, *one.t, work->terms);
            *logits++ = trees ? tree_logit(model, work->leaves + at * 2 * trees) : 0;
        }
    }
}

void pp_win_blend(const pp_win_model *model, const double *logits, int64_t count,
                  double *probabilities) {
    for (int64_t at = 0; at < count; at++) {
        double logit = model->blend[0] * logits[2 * at] + model->blend[1] * logits[2 * at + 1];
        probabilities[at] = 1 / (1 + exp(-pp_clamp(logit, -MAX_LOGIT, MAX_LOGIT)));
    }
}
