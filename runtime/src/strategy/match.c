#include "strategy/match.h"

#include <string.h>

#include "base/errors.h"
#include "base/model.h"
#include "base/numbers.h"
#include "strategy/difficulty.h"

/* A double near today's epoch time resolves a quarter of a microsecond; the rest is rounding. */
static const double TICKS_A_SECOND = 1e6;

pp_status pp_match_begin(const pp_model *model, int32_t map, double target, pp_match **match,
                         pp_error *error) {
    const pp_strategy_model *parameters = model->parameters;
    const pp_q_function *q = &parameters->maps[map];
    pp_arena arena = pp_arena_begin(&model->arena.allocator);
    pp_match *made = PP_NEW(&arena, pp_match, 1);
    if (made) {
        *made = (pp_match){.model = model, .parameters = parameters, .q = q, .target = target};
        pp_match_history_begin(&made->history, &parameters->timing, parameters->features, &arena);
        made->decisions = PP_NEW(&arena, pp_match_decision, q->stage_count);
        made->values.row = PP_NEW(&arena, float, q->inputs);
        made->values.leaves = PP_NEW(&arena, int32_t, q->candidates * q->most_trees);
        made->win_work = pp_win_work_of(&parameters->win, &arena);
        made->signature = PP_NEW(&arena, float, parameters->features *PP_STYLE_PARTS);
        made->arena = arena;
    }
    pp_status status = pp_arena_status(&arena, error);
    if (status) {
        pp_arena_end(arena);
    }
    *match = status ? NULL : made;
    return status;
}

pp_status pp_match_create(pp_profile *opponent, int32_t map, double win_rate, uint64_t seed,
                          pp_match **match, pp_error *error) {
    (void)seed;
    if (!match) {
        return pp_fail(error, PP_INVALID, "the result is NULL");
    }
    *match = NULL;
    pp_status status = pp_check_profile(opponent, PP_STRATEGY, error);
    if (status) {
        return status;
    }
    int32_t maps = pp_model_count(opponent->model, PP_MAPS);
    map = map == PP_NONE && maps == 1 ? 0 : map;
    if (map < 0 || map >= maps) {
        return pp_fail(error, PP_INVALID, "the model has no strategies for this map");
    }
    if (win_rate < 0 || win_rate > 1) {
        return pp_fail(error, PP_INVALID, "the win rate is not from 0 to 1, or NAN");
    }
    const pp_strategy_model *parameters = opponent->model->parameters;
    pp_match_opponent *known = opponent->own;
    double target =
        isnan(win_rate) ? win_rate : pp_win_rate_target(parameters->gain, known->deficit, win_rate);
    status = pp_match_begin(opponent->model, map, target, match, error);
    if (*match) {
        (*match)->opponent = known;
        (*match)->win_rate = win_rate;
    }
    return status;
}

void pp_match_destroy(pp_match *match) {
    if (match) {
        pp_arena_end(match->arena);
    }
}

/* Text becomes a flag for each category. A value that is no finite number leaves the last one. */
static void encode(const pp_model *model, const double *values, float *state) {
    const pp_group_names *names = &model->names[PP_FEATURES];
    for (int32_t slot = 0; slot < names->slots.count; slot++) {
        int64_t categories = names->bounds[slot + 1] - names->bounds[slot];
        double value = values[slot];
        if (isfinite(value) && !categories) {
            *state = (float)pp_clamp(value, -PP_MATCH_MAX_MAGNITUDE, PP_MATCH_MAX_MAGNITUDE);
        }
        for (int64_t at = 0; isfinite(value) && at < categories; at++) {
            state[at] = value == (double)at;
        }
        state += pp_more(categories, 1);
    }
}

/* The place of the last time up to `t` at which styles are told apart. */
static int64_t style_moment(const pp_match *match, double t) {
    const pp_match_styles *styles = &match->parameters->styles;
    return pp_match_last_reached(styles->times, styles->time_count, t);
}

pp_match_recorded pp_match_record(pp_match *match, double t, int32_t own_phase, int32_t their_phase,
                                  const double *own, const double *theirs) {
    const pp_strategy_model *parameters = match->parameters;
    pp_match_history *history = &match->history;
    if (!(fabs(t) < PP_MATCH_MAX_MAGNITUDE)) {
        return PP_MATCH_NO_TIME;
    }
    match->began = history->observations ? match->began : t;
    double seconds = rint((t - match->began) * TICKS_A_SECOND) / TICKS_A_SECOND;
    if (seconds < history->t) {
        return PP_MATCH_EARLIER;
    }
    int32_t phases[2] = {own_phase == PP_NONE ? history->phases[0] : own_phase,
                         their_phase == PP_NONE ? history->phases[1] : their_phase};
    if (!match->model->names[PP_PHASES].slots.count) {
        phases[0] = phases[1] = pp_match_phase_at(&parameters->timing, seconds);
    }
    double style_time = parameters->styles.times[style_moment(match, seconds)];
    pp_match_history_advance(history, seconds, phases, style_time);
    encode(match->model, own, history->states);
    if (!parameters->one_sided) {
        encode(match->model, theirs, history->states + parameters->features);
    }
    match->stage = pp_q_stage_of(match->q, phases[0]);
    return history->keeps_latest ? PP_MATCH_KEPT : PP_MATCH_LATEST;
}

/* The features of the opening strategies and of the latest. Those not yet played stay zero. */
static void write_played(const pp_match *match, float *row) {
    const pp_q_function *q = match->q;
    for (int64_t at = 0; at <= q->opening_length; at++) {
        int64_t decision = at < q->opening_length ? at : match->decided - 1;
        if (decision >= 0 && decision < match->decided) {
            const float *features = q->features + match->decisions[decision].candidate * q->width;
            memcpy(row + at * q->width, features, (size_t)q->width * sizeof *row);
        }
    }
}

int64_t pp_match_decide(pp_match *match, const double *record) {
    pp_q_values *values = &match->values;
    pp_match_side theirs = pp_match_history_opponent(&match->history);
    pp_match_situation(match->history.states, &theirs, values->row);
    write_played(match, values->row + PP_SITUATION_PARTS * theirs.features);
    pp_q_range worth = pp_q_evaluate(match->q, match->stage, values);
    if (record) {
        pp_q_personalise(match->q, record, values);
    }
    int64_t candidate = pp_q_choose(match->q, match->stage, values, match->target);
    match->decisions[match->decided++] =
        (pp_match_decision){match->stage, candidate, match->history.observations, worth};
    return candidate;
}

/* A phase that comes back is no new stage. */
static int64_t candidate_to_play(pp_match *match) {
    if (match->decided) {
        const pp_match_decision *last = &match->decisions[match->decided - 1];
        return match->stage > last->stage ? pp_match_decide(match, NULL) : last->candidate;
    }
    /* Nothing of the opponent shows at a game's start, so their earlier games stand in. */
    double record[PP_Q_MAX_CANDIDATES * PP_RECORD_COLUMNS];
    const int64_t *keys = match->q->stages[match->stage].keys;
    pp_match_opponent_recall(match->opponent, keys, match->q->candidates, record);
    return pp_match_decide(match, record);
}

static pp_status check_open(const pp_match *match, pp_error *error) {
    if (!match) {
        return pp_fail(error, PP_INVALID, "the match is NULL");
    }
    const char *message = "this match is finished; start another";
    return match->finished ? pp_fail(error, PP_INVALID, message) : PP_OK;
}

pp_status pp_match_observe(pp_match *match, double t, int32_t phase, const double *own,
                           const double *theirs, double *strategy, pp_error *error) {
    pp_status status = check_open(match, error);
    if (status) {
        return status;
    }
    if (!own || !strategy || !(theirs || match->parameters->one_sided)) {
        return pp_fail(error, PP_INVALID, "a side's features, or the result, is NULL");
    }
    if (phase < PP_NONE || phase >= pp_model_count(match->model, PP_PHASES)) {
        return pp_fail(error, PP_INVALID, "the model has no phase in this slot");
    }
    pp_match_recorded recorded = pp_match_record(match, t, phase, PP_NONE, own, theirs);
    if (recorded == PP_MATCH_NO_TIME) {
        return pp_fail(error, PP_INVALID, "t is not a time");
    }
    if (recorded == PP_MATCH_EARLIER) {
        return pp_fail(error, PP_INVALID, "t is before the last observation; start a new match");
    }
    int64_t outputs = pp_model_count(match->model, PP_OUTPUTS);
    int64_t first = candidate_to_play(match) * outputs;
    for (int64_t at = 0; at < outputs; at++) {
        strategy[at] = match->q->missing[first + at] ? NAN : match->q->outputs[first + at];
    }
    return PP_OK;
}

double pp_match_win_probability(pp_match *match) {
    if (!match || !match->history.observations || !match->parameters->win.features) {
        return NAN;
    }
    const pp_win_model *model = &match->parameters->win;
    const pp_match_history *history = &match->history;
    double lag = model->settings.trend_steps * history->timing->step, logits[2], probability = 0;
    const float *before = pp_match_history_at(history, history->t - lag);
    pp_win_snapshots snapshot = {&history->t, history->states, before, 1};
    pp_win_logits(model, &snapshot, &match->win_work, logits);
    pp_win_blend(model, logits, 1, &probability);
    return probability;
}

int32_t pp_match_style(pp_match *match) {
    if (!match || !match->history.observations || match->parameters->one_sided) {
        return PP_NONE;
    }
    const pp_match_styles *styles = &match->parameters->styles;
    int64_t moment = style_moment(match, match->history.t), style = 0;
    pp_match_side theirs = pp_match_history_marked(&match->history, styles->times[moment]);
    double step = pp_match_steps(match->history.timing, styles->times[moment]);
    pp_match_signature(&theirs, step, match->signature);
    pp_match_styles_nearest(styles, match->signature, &moment, 1, &style);
    return (int32_t)style;
}

/* Each decision led to what the next one's situation was worth, and the last to the outcome. */
static void learn_decisions(const pp_match *match, double outcome) {
    pp_q_range led_to = {outcome, outcome};
    for (int64_t at = match->decided - 1; at >= 0; at--) {
        const pp_match_decision *decision = &match->decisions[at];
        /* What is chosen in a game's last state is never played, unless that is all there is. */
        if (at == 0 || decision->observation < match->history.observations) {
            int64_t key = match->q->stages[decision->stage].keys[decision->candidate];
            pp_match_opponent_learn(match->opponent, key, led_to.best, led_to.worst);
            led_to = decision->worth;
        }
    }
}

pp_status pp_match_finish(pp_match *match, double outcome, pp_error *error) {
    pp_status status = check_open(match, error);
    if (status) {
        return status;
    }
    if (outcome != 0 && outcome != 0.5 && outcome != 1) {
        const char *message = "the outcome is not 1 for a win, 0 for a loss or 0.5 for a draw";
        return pp_fail(error, PP_INVALID, message);
    }
    match->finished = true;
    learn_decisions(match, outcome);
    if (!isnan(match->win_rate)) {
        double *deficit = &match->opponent->deficit, limit = match->parameters->max_deficit;
        *deficit = pp_win_rate_deficit(limit, *deficit, match->win_rate, outcome);
    }
    return PP_OK;
}
