#include "strategy/history.h"

#include <string.h>

#include "base/numbers.h"

void pp_match_history_begin(pp_match_history *history, const pp_match_timing *timing,
                            int64_t features, pp_arena *arena) {
    *history = (pp_match_history){.timing = timing, .features = features};
    history->states = PP_NEW(arena, float, 2 * features);
    history->recent = PP_NEW(arena, float, 2 * features * PP_MATCH_RECENT);
    history->first = PP_NEW(arena, float, features);
    history->risen = PP_NEW(arena, float, features);
    history->marked_state = PP_NEW(arena, float, features);
    history->marked_risen = PP_NEW(arena, float, features);
    if (!arena->failed) {
        pp_match_clear_rises(history->risen, features);
    }
}

static void copy(float *to, const float *from, int64_t count) {
    memcpy(to, from, (size_t)count * sizeof *to);
}

static float *kept_states(const pp_match_history *history, int64_t row) {
    return history->recent + row % PP_MATCH_RECENT * 2 * history->features;
}

static void keep_latest(pp_match_history *history) {
    pp_match_side theirs = pp_match_history_opponent(history);
    pp_match_note_rises(&theirs);
    if (!history->kept) {
        copy(history->first, theirs.state, history->features);
    }
    copy(kept_states(history, history->kept), history->states, 2 * history->features);
    history->recent_t[history->kept++ % PP_MATCH_RECENT] = history->t;
}

/* Once a later observation is kept, the one that stands for the time is marked already. */
static void mark(pp_match_history *history, double style_time) {
    int64_t last = history->kept - 1, features = history->features;
    double t = history->recent_t[last % PP_MATCH_RECENT];
    if (t <= style_time + PP_MATCH_SAME_TIME) {
        history->marked_t = t;
        copy(history->marked_state, kept_states(history, last) + features, features);
        copy(history->marked_risen, history->risen, features);
    }
}

void pp_match_history_advance(pp_match_history *history, double t, const int32_t *phases,
                              double style_time) {
    if (history->keeps_latest) {
        keep_latest(history);
    }
    if (history->kept) {
        mark(history, style_time);
    }
    const pp_match_timing *timing = history->timing;
    bool new_step = pp_match_steps(timing, t) > pp_match_steps(timing, history->t);
    bool new_phase = phases[0] != history->phases[0] || phases[1] != history->phases[1];
    history->keeps_latest = !history->observations || new_step || new_phase;
    history->observations++;
    history->t = t;
    memcpy(history->phases, phases, sizeof history->phases);
}

const float *pp_match_history_at(const pp_match_history *history, double t) {
    double until = pp_max(t + PP_MATCH_SAME_TIME, 0);
    if (!history->kept || history->t <= until) {
        return history->states;
    }
    int64_t row = history->kept - 1, oldest = pp_more(history->kept - PP_MATCH_RECENT, 0);
    while (row > oldest && history->recent_t[row % PP_MATCH_RECENT] > until) {
        row--;
    }
    return kept_states(history, row);
}

pp_match_side pp_match_history_opponent(const pp_match_history *history) {
    const float *state = history->states + history->features;
    const float *first = history->kept ? history->first : state;
    float step = (float)pp_match_steps(history->timing, history->t);
    return (pp_match_side){first, state, history->risen, history->features, step};
}

pp_match_side pp_match_history_marked(const pp_match_history *history, double style_time) {
    pp_match_side side = pp_match_history_opponent(history);
    if (history->kept && history->t > style_time + PP_MATCH_SAME_TIME) {
        side.state = history->marked_state;
        side.risen = history->marked_risen;
        side.step = (float)pp_match_steps(history->timing, history->marked_t);
    }
    return side;
}
