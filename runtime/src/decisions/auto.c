#include "decisions/auto.h"

#include <math.h>

pp_decision_room *pp_decision_room_take(pp_arena *arena, const pp_decision_method *method,
                                        int64_t options) {
    int64_t features = method->population.featurizer.features;
    pp_decision_room parts = {.method = method};
    parts.population = pp_population_room_take(arena, &method->population);
    parts.scores = PP_NEW(arena, double, options);
    parts.previous = PP_NEW(arena, float, features);
    parts.codes = PP_NEW(arena, int32_t, PP_FIXED_CODES + 2 * features);
    parts.keys = PP_NEW(arena, int32_t, method->contexts.count);
    pp_decision_room *room = PP_NEW(arena, pp_decision_room, 1);
    if (room) {
        *room = parts;
    }
    return room;
}

/* Leaves the population's log odds in the room's scores, and the shared codes in its codes. */
static pp_choice face(const pp_episode *episode, const int64_t *actions, const float *values,
                      int64_t count, pp_decision_room *room) {
    const pp_decision_population *population = &room->method->population;
    int64_t features = population->featurizer.features;
    for (int64_t at = 0; at < features; at++) {
        room->previous[at] = episode->known[at] ? episode->previous[at] : NAN;
    }
    int64_t rows = population->featurizer.options ? count : 1;
    pp_choice choice = {actions, values, room->previous, episode->trail, count, rows, features};
    pp_population_log_odds(population, &choice, &room->population, room->scores);
    pp_choice_shared_codes(&population->featurizer, &choice, room->scores, room->codes);
    return choice;
}

static const int32_t *keys_of(const pp_choice *choice, int64_t option, pp_decision_room *room) {
    const pp_featurizer *featurizer = &room->method->population.featurizer;
    pp_choice_option_codes(featurizer, choice, room->scores, option, room->codes);
    pp_habit_keys(&room->method->contexts, room->codes, room->keys);
    return room->keys;
}

/* Turns the population's log odds into the player's. */
static void personalise(const pp_habits *habits, const pp_choice *choice, bool lasting,
                        pp_decision_room *room) {
    const pp_decision_method *method = room->method;
    for (int64_t option = 0; option < choice->count; option++) {
        double departure = 0;
        if (habits->slots) {
            const int32_t *keys = keys_of(choice, option, room);
            departure = pp_habits_departure(habits, &method->contexts, keys, lasting);
        }
        room->scores[option] = method->sharpness * room->scores[option] + departure;
    }
    pp_choice_log_softmax(room->scores, choice->count);
}

static void remember(const pp_episode *episode, const pp_choice *choice, int64_t chosen) {
    const float *values = choice->values + (choice->rows > 1 ? chosen : 0) * choice->features;
    pp_episode_add(episode, choice->actions[chosen], values, choice->features);
}

const double *pp_decider_predict(const pp_decider *decider, const int64_t *actions,
                                 const float *values, int64_t count, pp_decision_room *room) {
    pp_choice choice = face(&decider->episode, actions, values, count, room);
    personalise(&decider->habits, &choice, false, room);
    for (int64_t option = 0; option < count; option++) {
        room->scores[option] = exp(room->scores[option]);
    }
    return room->scores;
}

bool pp_decider_learn(const pp_decider *decider, const int64_t *actions, const float *values,
                      int64_t count, int64_t chosen, pp_decision_room *room) {
    const pp_habit_contexts *contexts = &room->method->contexts;
    if (pp_habits_crowded(contexts, pp_habits_room(&decider->habits, contexts), count)) {
        return false;
    }
    pp_choice choice = face(&decider->episode, actions, values, count, room);
    for (int64_t option = 0; option < count; option++) {
        const int32_t *keys = keys_of(&choice, option, room);
        pp_habits_learn(&decider->habits, contexts, keys, room->scores[option], option == chosen);
    }
    remember(&decider->episode, &choice, chosen);
    return true;
}

int64_t pp_decider_act(const pp_decider *decider, const int64_t *actions, const float *values,
                       int64_t count, const double *weights, pp_ghost_sampler *sampler,
                       pp_decision_room *room) {
    const pp_featurizer *featurizer = &room->method->population.featurizer;
    pp_choice choice = face(&decider->episode, actions, values, count, room);
    personalise(&decider->habits, &choice, true, room);
    int64_t chosen = pp_ghost_sampler_draw(sampler, featurizer, &choice, weights, room->scores);
    remember(&decider->episode, &choice, chosen);
    return chosen;
}
