/* As much of a game in progress as the live calls need, in a fixed amount of memory.
 *
 * As in the case base, the observations that count are the first of each step, those at which a
 * phase or the strategy changed, and the latest. The others are dropped when the next one comes.
 */
#ifndef PP_STRATEGY_HISTORY_H
#define PP_STRATEGY_HISTORY_H

#include "strategy/features.h"
#include "strategy/timing.h"

/* A trend looks three steps back, so this leaves room for many changes of phase among them. */
enum { PP_MATCH_RECENT = 64 };

/* A state has our side's features and then the opponent's. Rises are the opponent's alone. */
typedef struct pp_match_history {
    const pp_match_timing *timing;
    int64_t features;
    int64_t observations;
    /* The latest observation, at `t` seconds from the first. */
    double t;
    float *states;
    int32_t phases[2];
    bool keeps_latest;
    /* The earlier ones that were kept. The last PP_MATCH_RECENT of them lie in a ring. */
    int64_t kept;
    double recent_t[PP_MATCH_RECENT];
    float *recent, *first, *risen;
    /* The opponent as of the last time at which styles are told apart. */
    float *marked_state, *marked_risen;
    double marked_t;
} pp_match_history;

void pp_match_history_begin(pp_match_history *history, const pp_match_timing *timing,
                            int64_t features, pp_arena *arena);

/* Moves on to a new observation, whose `states` are the last one's until the caller writes them.
 * `style_time` is the last time up to `t` at which styles are told apart. */
void pp_match_history_advance(pp_match_history *history, double t, const int32_t *phases,
                              double style_time);

/* Both sides' states at a time, or else the earliest that are still known. */
const float *pp_match_history_at(const pp_match_history *history, double t);

/* The opponent at the latest observation. */
pp_match_side pp_match_history_opponent(const pp_match_history *history);

/* The opponent at the `style_time` of the latest observation. */
pp_match_side pp_match_history_marked(const pp_match_history *history, double style_time);

#endif
