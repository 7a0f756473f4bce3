/* Reading a model of decisions, and reading and listing its profiles. */
#include <float.h>
#include <string.h>

#include "decisions/player.h"

static void check_names(pp_reader *reader, const pp_model *model, const pp_featurizer *featurizer) {
    int64_t own = 0;
    for (int64_t feature = 0; feature < featurizer->features; feature++) {
        own += featurizer->per_option[feature] != 0;
    }
    bool named = pp_model_count(model, PP_OPTION_FEATURES) == own &&
                 pp_model_count(model, PP_FEATURES) == featurizer->features - own;
    pp_expect(reader, named && (featurizer->options || !own), "a name for each feature");
    pp_expect(reader, pp_model_count(model, PP_ACTIONS) > 0, "actions");
}

static const void *read_parameters(pp_reader *reader, const pp_model *model) {
    pp_decision_method *method = PP_NEW(reader->arena, pp_decision_method, 1);
    if (!method) {
        return NULL;
    }
    pp_reader_enter(reader, "population", PP_NONE);
    method->population = pp_read_decision_population(reader);
    pp_reader_leave(reader, PP_NONE);
    const pp_featurizer *featurizer = &method->population.featurizer;
    pp_reader_enter(reader, "contexts", PP_NONE);
    method->contexts = pp_read_habit_contexts(reader, PP_FIXED_CODES + 2 * featurizer->features);
    pp_reader_leave(reader, PP_NONE);
    method->sharpness = pp_read_number(reader, "sharpness", -DBL_MAX, DBL_MAX);
    if (pp_reader_ok(reader)) {
        check_names(reader, model, featurizer);
    }
    return method;
}

/* The table has all its slots, and is left with those that were saved. */
static void read_habits(pp_reader *reader, pp_habits *habits) {
    int64_t slots = pp_read_rows(reader, "keys");
    bool fits = slots > 0 && slots <= habits->slots && !(slots & (slots - 1));
    if (!pp_expect(reader, fits, "a power of two of slots, within the model's bound")) {
        return;
    }
    const int32_t *keys = pp_read_i32(reader, "keys", slots, INT32_MIN, (int64_t)INT32_MAX + 1);
    const float *sums = pp_read_f32(reader, "sums", 2 * slots);
    bool sound = true;
    for (int64_t slot = 0; sums && slot < slots; slot++) {
        sound &= sums[2 * slot + 1] >= 0;
    }
    if (pp_expect(reader, sound, "variances from zero")) {
        habits->slots = slots;
        memcpy(habits->keys, keys, (size_t)slots * sizeof *keys);
        memcpy(habits->sums, sums, (size_t)slots * 2 * sizeof *sums);
    }
}

static void read_episode(pp_reader *reader, const pp_episode *episode, int64_t features) {
    const int64_t *trail =
        pp_read_i64(reader, "trail", PP_TRAIL_LENGTH, PP_NONE, (int64_t)INT32_MAX + 1);
    const float *previous = pp_read_f32(reader, "previous", features);
    const uint8_t *known = pp_read_u8(reader, "known", features);
    if (pp_expect(reader, trail && trail[PP_TRAIL_RUN] >= 0, "a count of repeats") && trail) {
        memcpy(episode->trail, trail, PP_TRAIL_LENGTH * sizeof *trail);
        memcpy(episode->previous, previous, (size_t)features * sizeof *previous);
        memcpy(episode->known, known, (size_t)features);
    }
}

static void *read_profile(pp_reader *reader, const pp_model *model) {
    const pp_decision_method *method = model->parameters;
    pp_decision_profile *profile = PP_NEW(reader->arena, pp_decision_profile, 1);
    if (!profile) {
        return NULL;
    }
    profile->player = pp_decision_player_take(reader->arena, method, method->contexts.slots);
    profile->spare = pp_habits_take(reader->arena, method->contexts.slots / 2);
    pp_decider *decider = &profile->player.decider;
    if (reader->container->count) {
        read_habits(reader, &decider->habits);
    } else {
        decider->habits.slots = PP_FIRST_HABIT_SLOTS;
    }
    /* A packed player is in no episode. */
    if (pp_reader_has(reader, "trail")) {
        read_episode(reader, &decider->episode, method->population.featurizer.features);
    }
    return profile;
}

static int64_t list_profile(const pp_profile *profile, pp_array *arrays) {
    const pp_decision_method *method = profile->model->parameters;
    const pp_decider *decider = &((const pp_decision_profile *)profile->own)->player.decider;
    int64_t slots = decider->habits.slots, features = method->population.featurizer.features;
    const pp_array listed[] = {
        {"keys", decider->habits.keys, slots, slots, PP_I32},
        {"sums", decider->habits.sums, 2 * slots, slots, PP_F32},
        {"trail", decider->episode.trail, PP_TRAIL_LENGTH, PP_TRAIL_LENGTH, PP_I64},
        {"previous", decider->episode.previous, features, features, PP_F32},
        {"known", decider->episode.known, features, features, PP_U8},
    };
    memcpy(arrays, listed, sizeof listed);
    return sizeof listed / sizeof *listed;
}

pp_job pp_decisions_job(void) { return (pp_job){read_parameters, read_profile, list_profile}; }
