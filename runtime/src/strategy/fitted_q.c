#include "strategy/fitted_q.h"

#include <float.h>
#include <string.h>

#include "base/numbers.h"
#include "strategy/features.h"
#include "strategy/opponent.h"

enum { MAX_OPENING = 1024 };    /* Strategies. It only keeps a damaged pack's sizes in bounds. */
static const double EVEN = 0.5; /* What a leaf without games is worth. */

static pp_q_settings read_settings(pp_reader *reader) {
    pp_q_settings settings;
    pp_reader_enter(reader, "settings", -1);
    settings.leaf_prior = pp_read_number(reader, "leaf_prior", DBL_MIN, DBL_MAX);
    settings.uncertainty_penalty = pp_read_number(reader, "uncertainty_penalty", 0, DBL_MAX);
    settings.plan_bonus = pp_read_number(reader, "plan_bonus", 0, DBL_MAX);
    settings.population_prior = pp_read_number(reader, "population_prior", DBL_MIN, DBL_MAX);
    settings.balance_weight = pp_read_number(reader, "balance_weight", 0, DBL_MAX);
    pp_reader_leave(reader, -1);
    return settings;
}

static pp_q_stage read_stage(pp_reader *reader, const pp_q_function *q) {
    pp_q_stage stage = {.forest = pp_read_forest(reader)};
    pp_expect(reader, stage.forest.inputs == q->inputs, "the forests' inputs");
    stage.table = pp_read_q_table(reader, stage.forest.leaves, stage.forest.trees, q->candidates);
    stage.table.prior = q->settings.leaf_prior;
    stage.best = pp_read_f32(reader, "best", stage.table.cells);
    stage.worst = pp_read_f32(reader, "worst", stage.table.cells);
    stage.keys = pp_read_i64(reader, "keys", q->candidates, 0, INT64_MAX);
    return stage;
}

pp_q_function pp_read_q_function(pp_reader *reader, int64_t features, int64_t outputs) {
    pp_q_function q = {.settings = read_settings(reader)};
    q.stage_count = pp_read_rows(reader, "phases");
    q.candidates = pp_read_rows(reader, "features");
    q.width = pp_read_columns(reader, "features");
    bool some = q.stage_count > 0 && q.candidates > 0;
    if (!pp_expect(reader, some && q.candidates <= PP_Q_MAX_CANDIDATES, "something to decide")) {
        return q;
    }
    q.phases = pp_read_i64(reader, "phases", q.stage_count, 0, INT32_MAX);
    q.plan = pp_read_i64(reader, "plan", q.stage_count, 0, q.candidates);
    q.features = pp_read_f32(reader, "features", q.candidates * q.width);
    q.outputs = pp_read_f64(reader, "outputs", q.candidates * outputs);
    q.missing = pp_read_u8(reader, "missing", q.candidates * outputs);
    q.opening_length = pp_read_whole(reader, "opening_length", 0, MAX_OPENING);
    q.inputs = PP_SITUATION_PARTS * features + (q.opening_length + 2) * q.width;
    pp_q_stage *stages = q.plan ? PP_NEW(reader->arena, pp_q_stage, q.stage_count) : NULL;
    for (int64_t at = 0; stages && at < q.stage_count && pp_reader_ok(reader); at++) {
        pp_reader_enter(reader, "stages", at);
        stages[at] = read_stage(reader, &q);
        pp_reader_leave(reader, at);
        q.most_trees = pp_more(q.most_trees, stages[at].forest.trees);
    }
    q.stages = stages;
    return q;
}

int64_t pp_q_stage_of(const pp_q_function *q, int64_t phase) {
    int64_t stage = 0;
    while (stage + 1 < q->stage_count && q->phases[stage + 1] <= phase) {
        stage++;
    }
    return stage;
}

/* The first of the highest, and 0 if none is a number. */
static int64_t highest(const double *scores, int64_t count) {
    int64_t found = 0;
    for (int64_t at = 1; at < count; at++) {
        found = scores[at] > scores[found] ? at : found;
    }
    return found;
}

void pp_q_strongest(const pp_q_settings *settings, const double *q, const double *uncertainty,
                    int64_t count, int64_t candidates, int64_t planned, int64_t *chosen) {
    double lower_bounds[PP_Q_MAX_CANDIDATES];
    for (int64_t row = 0; row < count; row++) {
        for (int64_t at = 0; at < candidates; at++) {
            lower_bounds[at] = *q++ - settings->uncertainty_penalty * *uncertainty++;
            lower_bounds[at] += at == planned ? settings->plan_bonus : 0;
        }
        chosen[row] = highest(lower_bounds, candidates);
    }
}

void pp_q_weakest(const pp_q_settings *settings, const double *q, const double *uncertainty,
                  int64_t count, int64_t candidates, int64_t *chosen) {
    double weakness[PP_Q_MAX_CANDIDATES];
    for (int64_t row = 0; row < count; row++) {
        for (int64_t at = 0; at < candidates; at++) {
            weakness[at] = -(*q++ + settings->uncertainty_penalty * *uncertainty++);
        }
        chosen[row] = highest(weakness, candidates);
    }
}

static int64_t strongest(const pp_q_function *q, int64_t stage, const pp_q_values *values) {
    int64_t chosen = 0, planned = q->plan[stage];
    pp_q_strongest(&q->settings, values->best, values->uncertainty, 1, q->candidates, planned,
                   &chosen);
    return chosen;
}

static int64_t weakest(const pp_q_function *q, const pp_q_values *values) {
    int64_t chosen = 0;
    pp_q_weakest(&q->settings, values->worst, values->uncertainty, 1, q->candidates, &chosen);
    return chosen;
}

/* Of the candidates that leave the target within reach, one that keeps the game open. */
static int64_t most_balanced(const pp_q_function *q, const pp_q_values *values, double target) {
    double scores[PP_Q_MAX_CANDIDATES];
    for (int64_t at = 0; at < q->candidates; at++) {
        double best = values->best[at], worst = values->worst[at];
        double out_of_reach = pp_max(worst - target, 0) + pp_max(target - best, 0);
        double imbalance = fabs((best + worst) / 2 - target) + values->uncertainty[at] / 2;
        scores[at] = -(out_of_reach + q->settings.balance_weight * imbalance);
    }
    return highest(scores, q->candidates);
}

pp_q_range pp_q_evaluate(const pp_q_function *q, int64_t stage, pp_q_values *values) {
    const pp_q_stage *own = &q->stages[stage];
    float *candidate = values->row + q->inputs - q->width;
    for (int64_t at = 0; at < q->candidates; at++) {
        memcpy(candidate, q->features + at * q->width, (size_t)q->width * sizeof *candidate);
        pp_forest_leaves(&own->forest, values->row, 1, values->leaves + at * own->forest.trees);
    }
    pp_q_estimate(&own->table, own->best, values->leaves, 1, NULL, EVEN, values->best);
    pp_q_estimate(&own->table, own->worst, values->leaves, 1, NULL, EVEN, values->worst);
    pp_q_uncertainty(&own->table, values->leaves, 1, values->uncertainty);
    double best = values->best[strongest(q, stage, values)];
    return (pp_q_range){best, values->worst[weakest(q, values)]};
}

void pp_q_personalise(const pp_q_function *q, const double *record, pp_q_values *values) {
    double prior = q->settings.population_prior;
    for (int64_t at = 0; at < q->candidates; at++, record += PP_RECORD_COLUMNS) {
        double games = record[PP_RECORD_GAMES] + prior;
        values->best[at] = (record[PP_RECORD_BEST] + prior * values->best[at]) / games;
        values->worst[at] = (record[PP_RECORD_WORST] + prior * values->worst[at]) / games;
    }
}

int64_t pp_q_choose(const pp_q_function *q, int64_t stage, const pp_q_values *values,
                    double target) {
    double most = -INFINITY, least = INFINITY;
    for (int64_t at = 0; at < q->candidates; at++) {
        most = pp_max(values->best[at], most);
        least = pp_min(values->worst[at], least);
    }
    if (isnan(target) || target >= most) {
        return strongest(q, stage, values);
    }
    return target <= least ? weakest(q, values) : most_balanced(q, values, target);
}
