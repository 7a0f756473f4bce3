/* The public calls of a ghost, which plays one episode as a profile's player would. */
#include <float.h>

#include "base/errors.h"
#include "decisions/player.h"

struct pp_ghost {
    pp_arena arena;
    const pp_model *model;
    pp_decision_player player;
    pp_ghost_sampler sampler;
};

static bool is_size(double value) { return value >= 0 && value <= DBL_MAX; }

pp_status pp_ghost_create(const pp_profile *profile, double temperature, uint64_t seed,
                          pp_ghost **ghost, pp_error *error) {
    if (!ghost) {
        return pp_fail(error, PP_INVALID, "the result is NULL");
    }
    *ghost = NULL;
    pp_status status = pp_check_profile(profile, PP_DECISIONS, error);
    if (status) {
        return status;
    }
    if (!is_size(temperature)) {
        return pp_fail(error, PP_INVALID, "the temperature is not a number from 0 up");
    }
    const pp_model *model = profile->model;
    const pp_habits *habits = &((const pp_decision_profile *)profile->own)->player.decider.habits;
    pp_arena arena = pp_arena_begin(&model->arena.allocator);
    pp_decision_player player = pp_decision_player_take(&arena, model->parameters, habits->slots);
    pp_ghost *made = PP_NEW(&arena, pp_ghost, 1);
    if (!made) {
        status = pp_arena_status(&arena, error);
        pp_arena_end(arena);
        return status;
    }
    pp_habits_copy(habits, &player.decider.habits);
    made->arena = arena;
    made->model = model;
    made->player = player;
    pp_ghost_sampler_begin(&made->sampler, temperature, seed);
    *ghost = made;
    return PP_OK;
}

static pp_status check_weights(const double *weights, int32_t count, pp_error *error) {
    bool allowed = !weights;
    for (int32_t option = 0; weights && option < count; option++) {
        if (!is_size(weights[option])) {
            return pp_fail(error, PP_INVALID, "a weight is not a number from 0 up");
        }
        allowed |= weights[option] > 0;
    }
    const char *message = "every option has the weight 0, so none can be chosen";
    return allowed ? PP_OK : pp_fail(error, PP_INVALID, message);
}

pp_status pp_ghost_act(pp_ghost *ghost, const pp_decision *decision, const double *weights,
                       int32_t *chosen, pp_error *error) {
    if (!ghost || !chosen) {
        return pp_fail(error, PP_INVALID, "the ghost or the result is NULL");
    }
    const pp_decision_player *player = &ghost->player;
    pp_status status = pp_decision_player_face(player, ghost->model, decision, error);
    status = status ? status : check_weights(weights, decision->option_count, error);
    if (!status) {
        *chosen =
            (int32_t)pp_decider_act(&player->decider, player->actions, player->values,
                                    decision->option_count, weights, &ghost->sampler, player->room);
    }
    return status;
}

void pp_ghost_destroy(pp_ghost *ghost) {
    if (ghost) {
        pp_arena_end(ghost->arena);
    }
}
