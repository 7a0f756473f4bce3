/* The public calls on a profile of decisions. */
#include <string.h>

#include "base/errors.h"
#include "decisions/player.h"

static pp_status face(pp_profile *profile, const pp_decision *decision, pp_error *error) {
    pp_status status = pp_check_profile(profile, PP_DECISIONS, error);
    if (status) {
        return status;
    }
    const pp_decision_profile *own = profile->own;
    return pp_decision_player_face(&own->player, profile->model, decision, error);
}

pp_status pp_decision_predict(pp_profile *profile, const pp_decision *decision,
                              double *probabilities, pp_error *error) {
    pp_status status = face(profile, decision, error);
    if (status) {
        return status;
    }
    if (!probabilities) {
        return pp_fail(error, PP_INVALID, "the result is NULL");
    }
    const pp_decision_player *player = &((pp_decision_profile *)profile->own)->player;
    const double *found = pp_decider_predict(&player->decider, player->actions, player->values,
                                             decision->option_count, player->room);
    memcpy(probabilities, found, (size_t)decision->option_count * sizeof *found);
    return PP_OK;
}

static void double_table(pp_habits *habits, pp_habits *spare) {
    pp_habits_copy(habits, spare);
    habits->slots *= 2;
    memset(habits->keys, 0, (size_t)habits->slots * sizeof *habits->keys);
    memset(habits->sums, 0, (size_t)habits->slots * 2 * sizeof *habits->sums);
    pp_habits_move(spare, habits);
}

pp_status pp_decision_learn(pp_profile *profile, const pp_decision *decision, int32_t chosen,
                            pp_error *error) {
    pp_status status = face(profile, decision, error);
    if (status) {
        return status;
    }
    if (chosen < 0 || chosen >= decision->option_count) {
        return pp_fail(error, PP_INVALID, "the chosen position is not among the options");
    }
    pp_decision_profile *own = profile->own;
    pp_decision_player *player = &own->player;
    while (!pp_decider_learn(&player->decider, player->actions, player->values,
                             decision->option_count, chosen, player->room)) {
        double_table(&player->decider.habits, &own->spare);
    }
    return PP_OK;
}

pp_status pp_episode_begin(pp_profile *profile, pp_error *error) {
    pp_status status = pp_check_profile(profile, PP_DECISIONS, error);
    if (!status) {
        const pp_decision_method *method = profile->model->parameters;
        const pp_decision_profile *own = profile->own;
        pp_episode_clear(&own->player.decider.episode, method->population.featurizer.features);
    }
    return status;
}
