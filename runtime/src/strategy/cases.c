#include "strategy/cases.h"

#include "strategy/features.h"

/* The rows of this game and side before `row` are in the cases' `risen`. */
typedef struct cursor {
    int64_t game, side, row;
} cursor;

static const float *state_at(const pp_match_cases *cases, int64_t row, int64_t side) {
    return cases->states + (2 * row + side) * cases->features;
}

static pp_match_side side_at(const pp_match_cases *cases, cursor at) {
    const float *first = state_at(cases, cases->offsets[at.game], at.side);
    float step = (float)pp_match_steps(&cases->timing, cases->t[at.row]);
    const float *state = state_at(cases, at.row, at.side);
    return (pp_match_side){first, state, cases->risen, cases->features, step};
}

static pp_match_side seek(const pp_match_cases *cases, cursor *at, int64_t row, int64_t side) {
    int64_t game = cases->game[row];
    if (at->game != game || at->side != side || at->row > row) {
        *at = (cursor){game, side, cases->offsets[game]};
        pp_match_clear_rises(cases->risen, cases->features);
    }
    for (; at->row < row; at->row++) {
        pp_match_side passed = side_at(cases, *at);
        pp_match_note_rises(&passed);
    }
    return side_at(cases, *at);
}

void pp_match_cases_situations(const pp_match_cases *cases, const int64_t *rows,
                               const int64_t *sides, int64_t count, float *situations) {
    cursor reached = {.game = -1};
    for (int64_t at = 0; at < count; at++) {
        pp_match_side theirs = seek(cases, &reached, rows[at], 1 - sides[at]);
        float *situation = situations + at * PP_SITUATION_PARTS * cases->features;
        pp_match_situation(state_at(cases, rows[at], sides[at]), &theirs, situation);
    }
}

void pp_match_cases_signatures(const pp_match_cases *cases, const int64_t *rows,
                               const int64_t *sides, const double *times, int64_t count,
                               float *signatures) {
    cursor reached = {.game = -1};
    for (int64_t at = 0; at < count; at++) {
        pp_match_side side = seek(cases, &reached, rows[at], sides[at]);
        float *signature = signatures + at * PP_STYLE_PARTS * cases->features;
        pp_match_signature(&side, pp_match_steps(&cases->timing, times[at]), signature);
    }
}
