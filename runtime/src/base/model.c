#include "base/model.h"

#include "base/errors.h"

const char *pp_version(void) { return "0.1.0"; }

static void read_model(pp_reader *reader, pp_model *model) {
    pp_job job = pp_job_of(model->kind);
    int64_t size = pp_read_rows(reader, "notice");
    model->notice = (const char *)pp_read_u8(reader, "notice", size);
    pp_expect(reader, model->notice && size > 0 && !model->notice[size - 1], "a whole notice");
    for (int group = 0; group < PP_GROUP_COUNT; group++) {
        model->names[group] = pp_read_names(reader, (pp_group)group);
    }
    int32_t players = model->names[PP_PLAYERS].slots.count;
    if (job.read_profile && players) {
        size = pp_read_rows(reader, "profiles/bytes");
        model->profiles = pp_read_u8(reader, "profiles/bytes", size);
        model->profile_bounds = pp_read_bounds(reader, "profiles/bounds", players, size);
    }
    model->parameters = pp_reader_ok(reader) ? job.read_parameters(reader, model) : NULL;
}

/* The arena becomes the model's, or is freed. */
static pp_status adopt(const pp_container *container, pp_arena arena, pp_model **model,
                       pp_error *error) {
    pp_reader reader = {container, &arena, error, PP_OK, ""};
    pp_model *made = PP_NEW(&arena, pp_model, 1);
    if (made) {
        made->kind = container->kind;
        made->fit = container->fit;
        read_model(&reader, made);
    }
    if (!pp_reader_ok(&reader) || !made) {
        pp_arena_end(arena);
        return reader.status;
    }
    made->arena = arena;
    *model = made;
    return PP_OK;
}

/* A pack is checked whole, so that no player's profile can fail later, in the middle of a game. */
static pp_status check_players(const pp_model *model, pp_error *error) {
    pp_status status = PP_OK;
    int32_t players = model->profile_bounds ? model->names[PP_PLAYERS].slots.count : 0;
    for (int32_t player = 0; player < players && !status; player++) {
        pp_profile *profile = NULL;
        status = pp_profile_create(model, player, &profile, error);
        pp_profile_destroy(profile);
    }
    return status;
}

pp_status pp_model_open(const void *pack, size_t size, const pp_allocator *allocator,
                        pp_model **model, pp_error *error) {
    if (!model || (allocator && !(allocator->allocate && allocator->release))) {
        return pp_fail(error, PP_INVALID, "the result, or a function of the allocator, is NULL");
    }
    *model = NULL;
    pp_arena arena = pp_arena_begin(allocator);
    pp_container container;
    pp_status status = pp_container_read(pack, size, PP_PACK, &arena, &container, error);
    if (status) {
        pp_arena_end(arena);
        return status;
    }
    status = adopt(&container, arena, model, error);
    status = *model ? check_players(*model, error) : status;
    if (status) {
        pp_model_destroy(*model);
        *model = NULL;
    }
    return status;
}

pp_status pp_model_borrow(const pp_container *container, pp_model **model, pp_error *error) {
    return adopt(container, pp_arena_begin(NULL), model, error);
}

void pp_model_destroy(pp_model *model) {
    if (model) {
        pp_arena_end(model->arena);
    }
}

pp_kind pp_model_kind(const pp_model *model) { return model ? model->kind : PP_TRAJECTORIES; }

const char *pp_model_notice(const pp_model *model) { return model ? model->notice : ""; }

pp_status pp_check_model(const pp_model *model, pp_kind kind, pp_error *error) {
    static const char *const KINDS[] = {"trajectories", "decisions", "activities", "bots",
                                        "strategy"};
    if (!model) {
        return pp_fail(error, PP_INVALID, "the model or the profile is NULL");
    }
    const char *message = "this call is not for a model of ";
    return model->kind == kind ? PP_OK
                               : pp_fail_about(error, PP_WRONG_MODEL, message, KINDS[model->kind]);
}
