/* Opening a pack of trajectories. */
#include "trajectories/profile.h"

static void check_names(pp_reader *reader, const pp_model *model, const pp_path_parameters *own) {
    bool named = pp_model_count(model, PP_FEATURES) == own->context.count &&
                 pp_model_count(model, PP_OBJECT_KINDS) == own->method.featurizer.kinds;
    for (int32_t slot = 0; named && slot < own->context.count; slot++) {
        named =
            pp_model_category_count(model, PP_FEATURES, slot) == own->context.columns[slot].levels;
    }
    pp_expect(reader, named, "a name for each feature, category and kind");
}

static const void *read_parameters(pp_reader *reader, const pp_model *model) {
    pp_path_parameters *own = PP_NEW(reader->arena, pp_path_parameters, 1);
    if (!own) {
        return NULL;
    }
    pp_reader_enter(reader, "method", PP_NONE);
    own->method = pp_read_path_method(reader);
    pp_reader_leave(reader, PP_NONE);
    pp_reader_enter(reader, "context", PP_NONE);
    own->context = pp_read_path_context(reader);
    pp_reader_leave(reader, PP_NONE);
    own->radii = pp_read_f64(reader, "radii", own->method.featurizer.kinds);
    if (pp_expect(reader, own->context.width == own->method.featurizer.context,
                  "a fitting context")) {
        check_names(reader, model, own);
    }
    return own;
}

pp_job pp_trajectories_job(void) {
    return (pp_job){read_parameters, pp_read_path_profile, pp_list_path_profile};
}
