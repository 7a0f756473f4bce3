#include "decisions/sampler.h"

#include <string.h>

#include "base/numbers.h"

/* Log odds for each step beyond the ghost's patience, so that a sure action yields within 40. */
static const double LOOP_PENALTY = 0.25;

enum { COMMONEST = 0 }; /* The action that may be a game's way to wait. */
/* A wait changes at most this share of the features that other actions change. */
static const double WAIT_CHANGES = 0.6;
/* Changes charged to it in advance, so that a few decisions prove nothing. */
static const double WAIT_PRIOR = 5.0;
/* These four were chosen by play in the Overcooked engine, where neither rule helps much alone. */
static const double MOVE_SHARPNESS = 3.0;    /* The power to which the moves' odds are raised. */
enum { PACE_MEMORY = 4 };                    /* Decisions, enough for a step there and back. */
static const double PACE_PENALTY = 0.7;      /* Log odds for each stalled decision. */
static const double MOST_PACE_PENALTY = 3.5; /* A player who is sure to wait still waits. */

void pp_ghost_sampler_begin(pp_ghost_sampler *sampler, double temperature, uint64_t seed) {
    memset(sampler, 0, sizeof *sampler);
    sampler->random.state = seed;
    sampler->temperature = temperature;
    sampler->changes[1] = WAIT_PRIOR;
}

static int32_t level_of(const pp_featurizer *featurizer, int64_t feature, float value) {
    if (featurizer) {
        return pp_featurizer_level(featurizer, feature, value);
    }
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t hashed(uint64_t hash, int64_t value) {
    return pp_random_bits(&(pp_random){hash ^ (uint64_t)value});
}

/* Notes what the last action has changed, and returns the situation's hash. */
static uint64_t observe(pp_ghost_sampler *sampler, const pp_featurizer *featurizer,
                        const pp_choice *choice) {
    uint64_t situation = 0;
    int64_t changes = 0;
    for (int64_t option = 0; option < choice->count; option++) {
        situation = hashed(situation, choice->actions[option]);
    }
    for (int64_t row = 0; row < choice->rows; row++) {
        const float *values = choice->values + row * choice->features;
        for (int64_t feature = 0; feature < choice->features; feature++) {
            int32_t level = level_of(featurizer, feature, values[feature]);
            situation = hashed(situation, level);
            if (!row && feature < PP_MAX_DECISION_FEATURES) {
                changes += level != sampler->levels[feature];
                sampler->levels[feature] = level;
            }
        }
    }
    /* Only a change of action counts, or a feature that echoes the last would suggest a wait. */
    if (choice->trail[PP_TRAIL_RUN] == 1) {
        sampler->seen[choice->trail[0] == COMMONEST] += 1;
        sampler->changes[choice->trail[0] == COMMONEST] += (double)changes;
    }
    return situation;
}

/* Whether an option, or for PP_NONE any, was taken in this situation within so many steps. */
static bool tried(const pp_ghost_sampler *sampler, int64_t steps, uint64_t situation,
                  int64_t option) {
    for (int64_t at = pp_more(sampler->drawn - steps, 0); at < sampler->drawn; at++) {
        pp_ghost_step step = sampler->steps[at % PP_GHOST_MEMORY];
        if (step.situation == situation && (option == PP_NONE || step.chosen == option)) {
            return true;
        }
    }
    return false;
}

/* The odds among the options that were tried stay as they are, and so does a player's mix. */
static void penalise(const pp_ghost_sampler *sampler, int64_t steps, uint64_t situation,
                     double penalty, double *scores, int64_t count) {
    for (int64_t option = 0; option < count; option++) {
        scores[option] -= tried(sampler, steps, situation, option) ? penalty : 0;
    }
}

static bool is_move(const pp_choice *choice, const double *weights, int64_t option) {
    return choice->actions[option] != COMMONEST && (!weights || weights[option] > 0);
}

/* Favours the likelier moves, and keeps the share of them all. False if none is allowed. */
static bool sharpen_moves(const pp_choice *choice, const double *weights, double *scores) {
    double best = -INFINITY, plain = 0, sharp = 0;
    for (int64_t option = 0; option < choice->count; option++) {
        best = is_move(choice, weights, option) ? pp_max(best, scores[option]) : best;
    }
    for (int64_t option = 0; option < choice->count; option++) {
        if (is_move(choice, weights, option)) {
            plain += exp(scores[option] - best);
            scores[option] = MOVE_SHARPNESS * (scores[option] - best);
            sharp += exp(scores[option]);
        }
    }
    for (int64_t option = 0; option < choice->count; option++) {
        scores[option] += is_move(choice, weights, option) ? best + log(plain / sharp) : 0;
    }
    return sharp > 0;
}

/* Where the commonest action is to wait, a goal takes many moves, and independent draws undo one
 * another. So the ghost keeps to its likelier moves, and tires of what has just led nowhere. Such
 * a game is recognised in play: the commonest action changes far fewer features than the others. */
static void pace(pp_ghost_sampler *sampler, const pp_choice *choice, uint64_t situation,
                 const double *weights, double *scores) {
    const double *seen = sampler->seen, *changes = sampler->changes;
    sampler->stalled = tried(sampler, PACE_MEMORY, situation, PP_NONE) ? sampler->stalled + 1 : 0;
    bool waits = changes[1] * seen[0] < WAIT_CHANGES * changes[0] * seen[1];
    if (waits && sharpen_moves(choice, weights, scores)) {
        double penalty = pp_min(PACE_PENALTY * (double)sampler->stalled, MOST_PACE_PENALTY);
        penalise(sampler, PACE_MEMORY, situation, penalty, scores, choice->count);
    }
}

static int64_t draw(pp_random *random, double temperature, const double *weights,
                    const double *scores, int64_t count) {
    int64_t chosen = PP_NONE;
    double best = 0;
    for (int64_t option = 0; option < count; option++) {
        if (!weights || weights[option] > 0) {
            double score = scores[option] + (weights ? log(weights[option]) : 0);
            score += temperature * pp_random_gumbel(random);
            if (chosen == PP_NONE || score > best) {
                chosen = option;
                best = score;
            }
        }
    }
    return pp_more(chosen, 0);
}

int64_t pp_ghost_sampler_draw(pp_ghost_sampler *sampler, const pp_featurizer *featurizer,
                              const pp_choice *choice, const double *weights, double *scores) {
    uint64_t situation = observe(sampler, featurizer, choice);
    pace(sampler, choice, situation, weights, scores);
    bool stuck = sampler->repeats > PP_GHOST_PATIENCE;
    if (stuck) {
        double penalty = LOOP_PENALTY * (double)(sampler->repeats - PP_GHOST_PATIENCE);
        penalise(sampler, PP_GHOST_MEMORY, situation, penalty, scores, choice->count);
    }
    /* A cold ghost would never leave a run that its player ends by chance. */
    bool locked = stuck || choice->trail[PP_TRAIL_RUN] > PP_GHOST_PATIENCE;
    double temperature = locked ? pp_max(sampler->temperature, 1) : sampler->temperature;
    int64_t chosen = draw(&sampler->random, temperature, weights, scores, choice->count);
    bool again = tried(sampler, PP_GHOST_MEMORY, situation, chosen);
    sampler->repeats = again ? sampler->repeats + 1 : 0;
    sampler->steps[sampler->drawn++ % PP_GHOST_MEMORY] = (pp_ghost_step){situation, chosen};
    return chosen;
}
