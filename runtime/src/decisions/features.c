#include "decisions/features.h"

#include "base/numbers.h"

/* The inputs that a feature has after those of its levels. */
enum { SCORE, CHANGE, LAG, NUMBERS };

enum {
    RUN_LEVELS = 12,               /* Runs are told apart up to 32, ever more coarsely. */
    EXACT_RUNS = 5,                /* Shorter runs have a level each. */
    EARLIER = PP_TRAIL_RECENT + 1, /* The recent actions, and the one before the run. */
    MOST_NAMED = 65535,            /* Far more than a fit names; it bounds the inputs. */
    LEAST_ODDS = -7,               /* Halvings of the odds are told apart down to 1 in 128, */
    MOST_ODDS = 4                  /* and doublings up to 16 to 1. */
};
static const double ODDS_MARGIN = 1e-9; /* Keeps the odds of a certainty finite. */

pp_featurizer pp_read_featurizer(pp_reader *reader) {
    pp_featurizer own = {.features = pp_read_rows(reader, "levels")};
    if (!pp_expect(reader, own.features <= PP_MAX_DECISION_FEATURES, "fewer features")) {
        return (pp_featurizer){0};
    }
    own.edge_columns = pp_read_columns(reader, "edges");
    own.score_columns = pp_read_columns(reader, "scores");
    int64_t most = pp_fewer(own.score_columns, own.edge_columns + 2);
    own.levels = pp_read_i64(reader, "levels", own.features, 2, most + 1);
    own.numeric = pp_read_u8(reader, "numeric", own.features);
    own.per_option = pp_read_u8(reader, "per_option", own.features);
    own.edges = pp_read_f32(reader, "edges", own.features * own.edge_columns);
    own.scores = pp_read_f32(reader, "scores", own.features * own.score_columns);
    own.named = pp_read_whole(reader, "named", 0, MOST_NAMED);
    own.options = pp_read_whole(reader, "options", 0, 1);
    return own;
}

int64_t pp_featurizer_width(const pp_featurizer *featurizer) {
    int64_t names = featurizer->named + 1;
    int64_t width = RUN_LEVELS + (featurizer->options ? EARLIER + names : (EARLIER + 1) * names);
    for (int64_t feature = 0; feature < featurizer->features; feature++) {
        width += featurizer->levels[feature] + NUMBERS;
    }
    return width;
}

int32_t pp_featurizer_level(const pp_featurizer *featurizer, int64_t feature, float value) {
    int64_t levels = featurizer->levels[feature];
    if (!featurizer->numeric[feature]) {
        return value >= 0 && (double)value < (double)(levels - 1) ? (int32_t)value + 1 : 0;
    }
    const float *edges = featurizer->edges + feature * featurizer->edge_columns;
    int32_t level = !isnan(value);
    for (int64_t at = 0; at < levels - 2; at++) {
        level += value > edges[at];
    }
    return level;
}

/* Beyond the shortest runs, there are two levels to a doubling. */
static int32_t run_level(int64_t run) {
    if (run < EXACT_RUNS) {
        return (int32_t)run;
    }
    int64_t bounded = pp_fewer(run, INT32_MAX);
    int32_t level = 0;
    for (int64_t square = bounded * bounded; square && level < RUN_LEVELS - 1; square /= 2) {
        level++;
    }
    return level;
}

static float previous_value(const pp_choice *choice, int64_t feature) {
    return choice->previous ? choice->previous[feature] : NAN;
}

static void feature_inputs(const pp_featurizer *featurizer, const pp_choice *choice, int64_t row,
                           int64_t feature, float best, float *inputs) {
    float value = choice->values[row * choice->features + feature];
    float before = previous_value(choice, feature);
    int32_t level = pp_featurizer_level(featurizer, feature, value);
    int32_t then = pp_featurizer_level(featurizer, feature, before);
    const float *scores = featurizer->scores + feature * featurizer->score_columns;
    float *numbers = inputs + featurizer->levels[feature];
    inputs[level] = 1;
    numbers[SCORE] = scores[level];
    float change = level && then ? scores[level] - scores[then] : 0;
    if (featurizer->per_option[feature]) {
        numbers[CHANGE] = fabsf(change);
        numbers[LAG] = scores[level] - best;
    } else {
        numbers[CHANGE] = (float)(level && then && value != before);
        numbers[LAG] = change;
    }
}

static void find_spread(const pp_featurizer *featurizer, const pp_choice *choice, int64_t feature,
                        pp_option_spread *spread) {
    const float *scores = featurizer->scores + feature * featurizer->score_columns;
    float first = choice->values[feature], best = -INFINITY;
    bool varies = false;
    for (int64_t row = 0; row < choice->rows; row++) {
        float value = choice->values[row * choice->features + feature];
        varies |= value != first && !(isnan(value) && isnan(first));
        if (featurizer->per_option[feature]) {
            float score = scores[pp_featurizer_level(featurizer, feature, value)];
            best = score > best ? score : best;
        }
    }
    spread->best[feature] = best;
    spread->varies[feature] = varies;
}

static void action_inputs(int64_t named, const pp_choice *choice, float *inputs) {
    for (int back = 0; back < EARLIER; back++, inputs += named + 1) {
        if (choice->trail[back] != PP_NONE) {
            inputs[pp_fewer(choice->trail[back], named)] = 1;
        }
    }
    /* What is not allowed shapes the choice among the rest. */
    for (int64_t action = 0; action < named; action++) {
        inputs[action] = 1;
    }
    for (int64_t option = 0; option < choice->count; option++) {
        inputs[pp_fewer(choice->actions[option], named)] = 0;
    }
}

void pp_choice_shared_inputs(const pp_featurizer *featurizer, const pp_choice *choice,
                             pp_option_spread *spread, float *inputs) {
    for (int64_t feature = 0; feature < featurizer->features; feature++) {
        find_spread(featurizer, choice, feature, spread);
        if (!spread->varies[feature]) {
            feature_inputs(featurizer, choice, 0, feature, spread->best[feature], inputs);
        }
        inputs += featurizer->levels[feature] + NUMBERS;
    }
    inputs[run_level(choice->trail[PP_TRAIL_RUN])] = 1;
    if (!featurizer->options) {
        action_inputs(featurizer->named, choice, inputs + RUN_LEVELS);
    }
}

void pp_choice_option_inputs(const pp_featurizer *featurizer, const pp_choice *choice,
                             const pp_option_spread *spread, int64_t option, float *inputs) {
    for (int64_t feature = 0; feature < featurizer->features; feature++) {
        if (spread->varies[feature]) {
            feature_inputs(featurizer, choice, option, feature, spread->best[feature], inputs);
        }
        inputs += featurizer->levels[feature] + NUMBERS;
    }
    inputs += RUN_LEVELS;
    for (int back = 0; back < EARLIER; back++) {
        inputs[back] = (float)(choice->trail[back] == choice->actions[option]);
    }
    inputs[EARLIER + pp_fewer(choice->actions[option], featurizer->named)] = 1;
}

void pp_choice_shared_codes(const pp_featurizer *featurizer, const pp_choice *choice,
                            const double *log_odds, int32_t *codes) {
    int64_t favourite = 0;
    for (int64_t option = 1; option < choice->count; option++) {
        favourite = log_odds[option] > log_odds[favourite] ? option : favourite;
    }
    codes[PP_CODE_FAVOURITE] = (int32_t)choice->actions[favourite];
    codes[PP_CODE_LAST] = (int32_t)choice->trail[0];
    codes[PP_CODE_SECOND_LAST] = (int32_t)choice->trail[1];
    codes[PP_CODE_THIRD_LAST] = (int32_t)choice->trail[2];
    codes[PP_CODE_BEFORE_RUN] = (int32_t)choice->trail[PP_TRAIL_BEFORE_RUN];
    codes[PP_CODE_RUN_LEVEL] = run_level(choice->trail[PP_TRAIL_RUN]);
    int32_t *now = codes + PP_FIXED_CODES, *then = now + featurizer->features;
    for (int64_t feature = 0; feature < featurizer->features; feature++) {
        now[feature] = pp_featurizer_level(featurizer, feature, choice->values[feature]);
        then[feature] = pp_featurizer_level(featurizer, feature, previous_value(choice, feature));
    }
}

void pp_choice_option_codes(const pp_featurizer *featurizer, const pp_choice *choice,
                            const double *log_odds, int64_t option, int32_t *codes) {
    int64_t action = choice->actions[option];
    double share = exp(log_odds[option]);
    double doublings = log2((share + ODDS_MARGIN) / (1 + ODDS_MARGIN - share));
    codes[PP_CODE_ACTION] = (int32_t)action;
    codes[PP_CODE_REPEAT] = (action == choice->trail[0]) + 2 * (action == choice->trail[1]);
    codes[PP_CODE_ODDS] = (int32_t)pp_whole(floor(doublings + 0.5), LEAST_ODDS, MOST_ODDS);
    for (int64_t feature = 0; featurizer->options && feature < featurizer->features; feature++) {
        float value = choice->values[option * choice->features + feature];
        codes[PP_FIXED_CODES + feature] = pp_featurizer_level(featurizer, feature, value);
    }
}
