#include "decisions/player.h"

#include <string.h>

#include "base/errors.h"

pp_habits pp_habits_take(pp_arena *arena, int64_t slots) {
    pp_habits habits = {.keys = PP_NEW(arena, int32_t, slots), .slots = slots};
    habits.sums = PP_NEW(arena, float, 2 * slots);
    return habits;
}

void pp_habits_copy(const pp_habits *from, pp_habits *to) {
    to->slots = from->slots;
    memcpy(to->keys, from->keys, (size_t)from->slots * sizeof *from->keys);
    memcpy(to->sums, from->sums, (size_t)from->slots * 2 * sizeof *from->sums);
}

pp_decision_player pp_decision_player_take(pp_arena *arena, const pp_decision_method *method,
                                           int64_t slots) {
    const pp_featurizer *featurizer = &method->population.featurizer;
    int64_t features = featurizer->features, rows = featurizer->options ? PP_MAX_OPTIONS : 1;
    pp_decision_player player = {.room = pp_decision_room_take(arena, method, PP_MAX_OPTIONS)};
    player.actions = PP_NEW(arena, int64_t, PP_MAX_OPTIONS);
    player.values = PP_NEW(arena, float, features *rows);
    player.decider.habits = pp_habits_take(arena, slots);
    pp_episode *episode = &player.decider.episode;
    episode->trail = PP_NEW(arena, int64_t, PP_TRAIL_LENGTH);
    episode->previous = PP_NEW(arena, float, features);
    episode->known = PP_NEW(arena, uint8_t, features);
    if (!arena->failed) {
        pp_episode_clear(episode, features);
    }
    return player;
}

static const char *fault_of(const pp_model *model, const pp_decision *decision) {
    if (!decision || !decision->actions) {
        return "the decision or its list of actions is NULL";
    }
    if (decision->option_count < 1 || decision->option_count > PP_MAX_OPTIONS) {
        return "a decision has from 1 to 1,000 options";
    }
    if (!decision->features && pp_model_count(model, PP_FEATURES)) {
        return "the model has features, but the decision's are NULL";
    }
    if (!decision->option_features && pp_model_count(model, PP_OPTION_FEATURES)) {
        return "the model has option features, but the decision's are NULL";
    }
    int32_t actions = pp_model_count(model, PP_ACTIONS);
    for (int32_t option = 0; option < decision->option_count; option++) {
        if (decision->actions[option] < PP_NONE || decision->actions[option] >= actions) {
            return "an option's action is neither a slot of the model's nor PP_NONE";
        }
    }
    return NULL;
}

pp_status pp_decision_player_face(const pp_decision_player *player, const pp_model *model,
                                  const pp_decision *decision, pp_error *error) {
    const char *fault = fault_of(model, decision);
    if (fault) {
        return pp_fail(error, PP_INVALID, fault);
    }
    for (int32_t option = 0; option < decision->option_count; option++) {
        int32_t action = decision->actions[option];
        player->actions[option] = action == PP_NONE ? PP_UNSEEN_ACTION : action;
    }
    const pp_featurizer *featurizer = &player->room->method->population.featurizer;
    const double *own = decision->option_features;
    float *values = player->values;
    for (int32_t row = 0; row < (featurizer->options ? decision->option_count : 1); row++) {
        const double *shared = decision->features;
        for (int64_t feature = 0; feature < featurizer->features; feature++) {
            pp_choice_narrow(featurizer->per_option[feature] ? own++ : shared++, 1, values++);
        }
    }
    return PP_OK;
}
