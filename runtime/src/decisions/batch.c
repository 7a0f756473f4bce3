#include "decisions/batch.h"

#include <string.h>

#include "base/numbers.h"
#include "decisions/population.h"

enum { SLOTS_A_KEY = 4 }; /* With so many, hardly a key is crowded out. */

static pp_choice choice_at(const pp_featurizer *featurizer, const pp_decision_batch *batch,
                           int64_t at) {
    int64_t features = featurizer->features, before = batch->previous[at];
    return (pp_choice){.actions = batch->actions + batch->starts[at],
                       .values = batch->values + batch->rows[at] * features,
                       .previous = before == PP_NONE ? NULL : batch->values + before * features,
                       .trail = batch->trails + at * PP_TRAIL_LENGTH,
                       .count = batch->counts[at],
                       .rows = featurizer->options ? batch->counts[at] : 1,
                       .features = features};
}

void pp_decisions_inputs(const pp_featurizer *featurizer, const pp_decision_batch *batch,
                         float *inputs) {
    int64_t width = pp_featurizer_width(featurizer);
    pp_option_spread spread;
    for (int64_t at = 0; at < batch->count; at++) {
        pp_choice choice = choice_at(featurizer, batch, at);
        pp_choice_shared_inputs(featurizer, &choice, &spread, inputs);
        for (int64_t row = 1; row < choice.rows; row++) {
            memcpy(inputs + row * width, inputs, (size_t)width * sizeof *inputs);
        }
        for (int64_t row = 0; featurizer->options && row < choice.rows; row++) {
            pp_choice_option_inputs(featurizer, &choice, &spread, row, inputs + row * width);
        }
        inputs += choice.rows * width;
    }
}

void pp_decisions_codes(const pp_featurizer *featurizer, const pp_decision_batch *batch,
                        const double *log_odds, int32_t *codes) {
    int64_t width = PP_FIXED_CODES + 2 * featurizer->features;
    for (int64_t at = 0; at < batch->count; at++) {
        pp_choice choice = choice_at(featurizer, batch, at);
        pp_choice_shared_codes(featurizer, &choice, log_odds, codes);
        for (int64_t option = 0; option < choice.count; option++, codes += width) {
            if (option) {
                memcpy(codes, codes - width, (size_t)width * sizeof *codes);
            }
            pp_choice_option_codes(featurizer, &choice, log_odds, option, codes);
        }
        log_odds += choice.count;
    }
}

void pp_decisions_log_softmax(double *scores, const int64_t *counts, int64_t decisions) {
    for (int64_t at = 0; at < decisions; scores += counts[at++]) {
        pp_choice_log_softmax(scores, counts[at]);
    }
}

void pp_decisions_keys(const pp_habit_contexts *contexts, const int32_t *codes, int64_t options,
                       int64_t columns, int32_t *keys) {
    for (int64_t row = 0; row < options; row++) {
        pp_habit_keys(contexts, codes + row * columns, keys + row * contexts->count);
    }
}

void pp_decisions_offsets(const pp_habits *habits, const pp_habit_contexts *contexts,
                          const int32_t *keys, int64_t options, double *offsets) {
    for (int64_t row = 0; row < options; row++) {
        for (int64_t context = 0; context < contexts->count; context++) {
            *offsets++ = pp_habits_offset(habits, *keys++, contexts->priors[context]);
        }
    }
}

void pp_decisions_departures(const pp_habits *habits, const pp_habit_contexts *contexts,
                             const int32_t *keys, int64_t options, bool lasting,
                             double *departures) {
    for (int64_t row = 0; row < options; row++, keys += contexts->count) {
        departures[row] = pp_habits_departure(habits, contexts, keys, lasting);
    }
}

static int64_t total_of(const int64_t *counts, int64_t decisions) {
    int64_t total = 0;
    for (int64_t at = 0; at < decisions; at++) {
        total += counts[at];
    }
    return total;
}

int64_t pp_decisions_replay(const pp_habits *habits, const pp_habit_contexts *contexts,
                            const pp_decision_run *run, int64_t done, double *departures) {
    int64_t row = total_of(run->counts, done), room = pp_habits_room(habits, contexts);
    for (; done < run->count && !pp_habits_crowded(contexts, room, run->counts[done]); done++) {
        const int32_t *keys = run->keys + row * contexts->count;
        pp_decisions_departures(habits, contexts, keys, run->counts[done], false, departures + row);
        for (int64_t option = 0; option < run->counts[done]; option++, keys += contexts->count) {
            bool taken = option == run->chosen[done];
            room -= pp_habits_learn(habits, contexts, keys, run->log_odds[row++], taken);
        }
    }
    return done;
}

void pp_decisions_replay_players(const pp_habits *habits, const pp_habit_contexts *contexts,
                                 const pp_decision_run *runs, const int64_t *firsts,
                                 int64_t players, double *departures) {
    int64_t row = 0;
    for (int64_t player = 0; player < players; player++) {
        int64_t first = firsts[player];
        pp_decision_run run = {runs->keys + row * contexts->count, runs->log_odds + row,
                               runs->counts + first, runs->chosen + first,
                               firsts[player + 1] - first};
        int64_t options = total_of(run.counts, run.count);
        /* A short run needs only a part of the table, which is quicker to empty. */
        pp_habits part = *habits;
        while (part.slots >
               pp_more(SLOTS_A_KEY * options * contexts->count, PP_FIRST_HABIT_SLOTS)) {
            part.slots /= 2;
        }
        memset(part.keys, 0, (size_t)part.slots * sizeof *part.keys);
        pp_habit_contexts bounded = *contexts;
        bounded.slots = part.slots;
        pp_decisions_replay(&part, &bounded, &run, 0, departures + row);
        row += options;
    }
}

void pp_decisions_follow(const pp_decision_batch *batch, const int64_t *chosen,
                         const int64_t *episodes, bool options, int64_t *last_trails,
                         int64_t *last_rows, int64_t *trails, int64_t *previous) {
    for (int64_t at = 0; at < batch->count; at++) {
        int64_t *trail = last_trails + episodes[at] * PP_TRAIL_LENGTH;
        memcpy(trails + at * PP_TRAIL_LENGTH, trail, PP_TRAIL_LENGTH * sizeof *trail);
        previous[at] = last_rows[episodes[at]];
        if (chosen[at] != PP_NONE) {
            pp_trail_extend(trail, batch->actions[batch->starts[at] + chosen[at]]);
            last_rows[episodes[at]] = batch->rows[at] + (options ? chosen[at] : 0);
        }
    }
}
