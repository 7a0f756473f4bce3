#include "base/errors.h"
#include "base/model.h"

static pp_status read_profile(const pp_model *model, const pp_container *saved,
                              pp_profile **profile, pp_error *error) {
    pp_arena arena = pp_arena_begin(&model->arena.allocator);
    pp_reader reader = {saved, &arena, error, PP_OK, ""};
    pp_profile *made = PP_NEW(&arena, pp_profile, 1);
    void *own = made ? pp_job_of(model->kind).read_profile(&reader, model) : NULL;
    if (!pp_reader_ok(&reader) || !made) {
        pp_arena_end(arena);
        return reader.status;
    }
    *made = (pp_profile){arena, model, own};
    *profile = made;
    return PP_OK;
}

static pp_status check_arguments(const pp_model *model, pp_profile **profile, pp_error *error) {
    if (profile) {
        *profile = NULL;
    }
    if (!model || !profile) {
        return pp_fail(error, PP_INVALID, "the model or the result is NULL");
    }
    const char *message = "models of activities and of bots have no profiles";
    return pp_job_of(model->kind).read_profile ? PP_OK : pp_fail(error, PP_WRONG_MODEL, message);
}

pp_status pp_profile_create(const pp_model *model, int32_t player, pp_profile **profile,
                            pp_error *error) {
    pp_status status = check_arguments(model, profile, error);
    if (status) {
        return status;
    }
    if (player == PP_NONE) {
        return read_profile(model, &(pp_container){0}, profile, error);
    }
    if (player < 0 || player >= pp_model_count(model, PP_PLAYERS)) {
        return pp_fail(error, PP_INVALID, "the pack has no player in this slot");
    }
    const int64_t *bounds = model->profile_bounds + player;
    size_t size = (size_t)(bounds[1] - bounds[0]);
    return pp_profile_load(model, model->profiles + bounds[0], size, profile, error);
}

pp_status pp_profile_load(const pp_model *model, const void *saved, size_t size,
                          pp_profile **profile, pp_error *error) {
    pp_status status = check_arguments(model, profile, error);
    if (status) {
        return status;
    }
    pp_arena scratch = pp_arena_begin(&model->arena.allocator);
    pp_container container = {0};
    status = pp_container_read(saved, size, PP_SAVED_PROFILE, &scratch, &container, error);
    if (!status && (container.kind != model->kind || container.fit != model->fit)) {
        status = pp_fail(error, PP_WRONG_MODEL, "the profile was saved with another fitted model");
    }
    status = status ? status : read_profile(model, &container, profile, error);
    pp_arena_end(scratch);
    return status;
}

static pp_container contents(const pp_profile *profile, pp_array *arrays) {
    const pp_model *model = profile->model;
    int64_t count = pp_job_of(model->kind).list_profile(profile, arrays);
    return (pp_container){arrays, count, model->fit, model->kind};
}

size_t pp_profile_size(const pp_profile *profile) {
    if (!profile) {
        return 0;
    }
    pp_array arrays[PP_MAX_PROFILE_ARRAYS];
    pp_container container = contents(profile, arrays);
    return pp_container_size(&container);
}

pp_status pp_profile_save(const pp_profile *profile, void *buffer, size_t capacity,
                          pp_error *error) {
    if (!profile || !buffer || capacity < pp_profile_size(profile)) {
        return pp_fail(error, PP_INVALID, "there is no profile, or the buffer is too small for it");
    }
    pp_array arrays[PP_MAX_PROFILE_ARRAYS];
    pp_container container = contents(profile, arrays);
    pp_container_write(&container, PP_SAVED_PROFILE, buffer);
    return PP_OK;
}

void pp_profile_destroy(pp_profile *profile) {
    if (profile) {
        pp_arena_end(profile->arena);
    }
}

pp_status pp_check_profile(const pp_profile *profile, pp_kind kind, pp_error *error) {
    return pp_check_model(profile ? profile->model : NULL, kind, error);
}
