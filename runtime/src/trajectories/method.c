#include "trajectories/method.h"

#include "base/numbers.h"

static pp_path_pool read_pool(pp_reader *reader) {
    pp_path_pool pool = {.count = pp_read_rows(reader, "pool/ends")};
    pp_expect(reader, pool.count > 0, "some strokes to sample from");
    pool.ends = (const pp_path_ends *)pp_read_f64(reader, "pool/ends", pool.count * 4);
    pool.paths = pp_read_f32(reader, "pool/paths", pool.count * PP_PATH_VALUES);
    pool.coefficients = pp_read_f64(reader, "pool_coefficients", pool.count * PP_PATH_COEFFICIENTS);
    return pool;
}

static void read_optional_stages(pp_reader *reader, pp_path_method *own) {
    pp_reader_enter(reader, "correction", PP_NONE);
    own->corrects = pp_reader_has(reader, "blend");
    if (own->corrects) {
        own->correction = pp_read_path_correction(reader);
        int64_t inputs = own->featurizer.width + PP_PATH_PROFILE_FEATURES;
        pp_expect(reader, own->correction.scores.count == inputs, "a scale for each input");
    }
    pp_reader_leave(reader, PP_NONE);
    pp_reader_enter(reader, "steering", PP_NONE);
    own->steers = pp_reader_has(reader, "shares");
    if (own->steers) {
        own->steering = pp_read_path_steering(reader);
        const pp_path_costs *costs = &own->steering.costs;
        bool fit = costs->kinds == own->featurizer.kinds &&
                   costs->context.count == own->featurizer.context;
        pp_expect(reader, fit, "costs of these kinds and this context");
    }
    pp_reader_leave(reader, PP_NONE);
}

pp_path_method pp_read_path_method(pp_reader *reader) {
    pp_path_method own = {.pool = read_pool(reader)};
    pp_reader_enter(reader, "featurizer", PP_NONE);
    own.featurizer = pp_read_path_featurizer(reader);
    pp_reader_leave(reader, PP_NONE);
    own.width = 1 + own.featurizer.width;
    own.scores = pp_read_path_scores(reader, "scores");
    pp_expect(reader, own.scores.count == own.featurizer.width, "a scale for each feature");
    own.duration_offset = pp_read_path_setting(reader, "duration_offset");
    own.population = pp_read_f64(reader, "population", own.width * PP_PATH_COEFFICIENTS);
    pp_reader_enter(reader, "prior", PP_NONE);
    own.prior = pp_read_path_prior(reader);
    pp_reader_leave(reader, PP_NONE);
    pp_expect(reader, own.prior.personal <= own.width, "a feature for each personal weight");
    pp_reader_enter(reader, "sampling", PP_NONE);
    own.sampling = pp_read_path_sampling(reader);
    pp_reader_leave(reader, PP_NONE);
    pp_reader_enter(reader, "variation", PP_NONE);
    own.variation = pp_read_path_variation(reader);
    pp_reader_leave(reader, PP_NONE);
    read_optional_stages(reader, &own);
    return own;
}

pp_path_room pp_path_new_room(pp_arena *arena, const pp_path_method *method, int64_t discs) {
    pp_path_room room = {.design = PP_NEW(arena, double, method->width)};
    room.odds = PP_NEW(arena, double, pp_more(method->pool.count, method->sampling.own_strokes));
    if (method->corrects) {
        room.correction = pp_path_new_correction_room(arena, &method->correction);
    }
    if (method->steers) {
        room.steering = pp_path_new_steering_room(arena, &method->steering, discs);
    }
    return room;
}
