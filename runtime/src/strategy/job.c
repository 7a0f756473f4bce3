#include "strategy/job.h"

#include <float.h>

#include "base/model.h"
#include "base/numbers.h"
#include "strategy/opponent.h"

/* Far above the 1,000 of a fit. It only keeps a damaged pack's sizes in bounds. */
enum { MAX_FEATURES = 1 << 16 };

static int64_t state_length(const pp_model *model) {
    int64_t length = 0;
    for (int32_t slot = 0; slot < pp_model_count(model, PP_FEATURES); slot++) {
        length += pp_more(pp_model_category_count(model, PP_FEATURES, slot), 1);
    }
    return length;
}

/* So that the game can ask for the name of whatever is chosen. */
static bool has_known_categories(const pp_model *model, const pp_q_function *q) {
    int32_t outputs = pp_model_count(model, PP_OUTPUTS);
    bool known = true;
    for (int64_t at = 0; at < q->candidates * outputs; at++) {
        int32_t categories = pp_model_category_count(model, PP_OUTPUTS, (int32_t)(at % outputs));
        known &= !categories || q->outputs[at] == pp_whole(q->outputs[at], 0, categories - 1);
    }
    return known;
}

static const pp_q_function *read_maps(pp_reader *reader, const pp_model *model, int64_t features) {
    int32_t count = pp_model_count(model, PP_MAPS);
    pp_expect(reader, count > 0, "a map");
    pp_q_function *maps = PP_NEW(reader->arena, pp_q_function, count);
    for (int32_t at = 0; at < count && pp_reader_ok(reader); at++) {
        pp_reader_enter(reader, "maps", at);
        maps[at] = pp_read_q_function(reader, features, pp_model_count(model, PP_OUTPUTS));
        pp_reader_leave(reader, at);
        bool whole = pp_reader_ok(reader);
        pp_expect(reader, whole && has_known_categories(model, &maps[at]), "known strategies");
    }
    return maps;
}

static const void *read_parameters(pp_reader *reader, const pp_model *model) {
    pp_strategy_model *own = PP_NEW(reader->arena, pp_strategy_model, 1);
    int64_t features = state_length(model);
    if (!pp_expect(reader, features > 0 && features <= MAX_FEATURES, "some features") || !own) {
        return NULL;
    }
    own->features = features;
    own->one_sided = pp_read_whole(reader, "one_sided", 0, 1);
    own->gain = pp_read_number(reader, "controller/gain", 0, DBL_MAX);
    own->max_deficit = pp_read_number(reader, "controller/max_deficit", 0, DBL_MAX);
    pp_reader_enter(reader, "timing", -1);
    own->timing = pp_read_match_timing(reader);
    pp_reader_leave(reader, -1);
    pp_reader_enter(reader, "styles", -1);
    own->styles = pp_read_match_styles(reader, pp_model_count(model, PP_STYLES), features);
    pp_reader_leave(reader, -1);
    pp_reader_enter(reader, "win_probability", -1);
    if (pp_reader_has(reader, "knots")) {
        own->win = pp_read_win_model(reader, features);
    }
    pp_reader_leave(reader, -1);
    own->maps = read_maps(reader, model, features);
    return own;
}

static void *read_profile(pp_reader *reader, const pp_model *model) {
    (void)model;
    return pp_read_match_opponent(reader);
}

static int64_t list_profile(const pp_profile *profile, pp_array *arrays) {
    return pp_match_opponent_list(profile->own, arrays);
}

pp_job pp_strategy_job(void) { return (pp_job){read_parameters, read_profile, list_profile}; }
