#include "trajectories/profile.h"

#include <string.h>

#include "trajectories/compact.h"

enum { MAX_NUMBER_ARRAYS = 9 };

/* An array of a player's that is saved as it is. */
typedef struct numbers {
    const char *name;
    double *values;
    int64_t count;
} numbers;

static int list_numbers(const pp_path_method *method, const pp_path_player *player, numbers *all) {
    const pp_path_kalman *kalman = &player->kalman;
    int64_t size = method->prior.personal;
    int count = 0;
    all[count++] = (numbers){"weights", kalman->weights, size * PP_PATH_COEFFICIENTS};
    all[count++] = (numbers){"covariance", kalman->covariance, size * size};
    all[count++] = (numbers){"trend", kalman->trend, PP_PATH_SHAPE};
    all[count++] =
        (numbers){"exemplar_ends", (double *)player->exemplars.ends, 4 * player->exemplars.count};
    if (method->prior.follows_changes) {
        all[count++] = (numbers){"runs/weights", kalman->runs.weights, size * PP_PATH_COEFFICIENTS};
        all[count++] = (numbers){"runs/totals", kalman->runs.totals, PP_PATH_COEFFICIENTS};
        all[count++] = (numbers){"runs/moments", kalman->runs.moments, (int64_t)2 * PP_PATH_HABITS};
        all[count++] = (numbers){"runs/settled", kalman->runs.settled, 1};
    }
    if (method->steers) {
        all[count++] =
            (numbers){"costs/weights", player->costs.weights, method->steering.costs.width};
    }
    return count;
}

static pp_path_player new_player(pp_arena *arena, const pp_path_method *method) {
    int64_t size = method->prior.personal, memory = method->prior.memory;
    int64_t kept = method->sampling.own_strokes, weights = size * PP_PATH_COEFFICIENTS;
    pp_path_player player = {0};
    pp_path_kalman *kalman = &player.kalman;
    kalman->weights = PP_NEW(arena, double, weights);
    kalman->covariance = PP_NEW(arena, double, (size * size));
    kalman->trend = PP_NEW(arena, double, PP_PATH_SHAPE);
    kalman->recent_ends = PP_NEW(arena, pp_path_ends, memory);
    kalman->residuals = PP_NEW(arena, float, (memory * PP_PATH_RESIDUAL));
    kalman->runs.weights = PP_NEW(arena, double, weights);
    kalman->runs.totals = PP_NEW(arena, double, PP_PATH_COEFFICIENTS);
    kalman->runs.moments = PP_NEW(arena, double, (int64_t)2 * PP_PATH_HABITS);
    kalman->runs.settled = PP_NEW(arena, double, 1);
    player.exemplars.ends = PP_NEW(arena, pp_path_ends, kept);
    player.exemplars.design = PP_NEW(arena, float, (kept * method->width));
    player.exemplars.paths = PP_NEW(arena, float, (kept * PP_PATH_VALUES));
    player.costs.weights = PP_NEW(arena, double, method->steering.costs.width);
    return player;
}

static void read_player(pp_reader *reader, const pp_path_method *method, pp_path_player *player) {
    pp_path_kalman *kalman = &player->kalman;
    kalman->strokes = pp_read_whole(reader, "strokes", 0, INT64_MAX);
    kalman->outdated = pp_read_whole(reader, "outdated", 0, kalman->strokes);
    kalman->remembered = pp_read_whole(reader, "remembered", 0, method->prior.memory);
    kalman->typical_residual = pp_read_path_setting(reader, "typical_residual");
    player->exemplars.count = pp_read_whole(reader, "exemplars", 0, method->sampling.own_strokes);
    player->costs.strokes = pp_read_whole(reader, "costs/strokes", 0, INT64_MAX);
    numbers all[MAX_NUMBER_ARRAYS];
    int count = list_numbers(method, player, all);
    for (int at = 0; at < count; at++) {
        const double *values = pp_read_f64(reader, all[at].name, all[at].count);
        if (values) {
            memcpy(all[at].values, values, (size_t)all[at].count * sizeof *values);
        }
    }
    int64_t size = pp_path_compact_size(method, kalman->remembered, player->exemplars.count);
    const uint8_t *compact = pp_read_u8(reader, "compact", size);
    if (compact) {
        pp_path_expand(method, player, compact);
    }
}

void *pp_read_path_profile(pp_reader *reader, const pp_model *model) {
    const pp_path_method *method = &((const pp_path_parameters *)model->parameters)->method;
    pp_arena *arena = reader->arena;
    pp_path_profile *own = PP_NEW(arena, pp_path_profile, 1);
    if (!own) {
        return NULL;
    }
    int64_t largest =
        pp_path_compact_size(method, method->prior.memory, method->sampling.own_strokes);
    own->player = new_player(arena, method);
    own->room = pp_path_new_room(arena, method, (int64_t)2 * PP_MAX_OBJECTS);
    own->planner = method->steers ? own->room.steering.planner : PP_NEW(arena, pp_path_planner, 1);
    own->context = PP_NEW(arena, double, method->featurizer.context);
    own->objects = PP_NEW(arena, pp_path_object, method->featurizer.kinds ? PP_MAX_OBJECTS : 0);
    own->forbidden = PP_NEW(arena, pp_path_disc, PP_MAX_OBJECTS);
    own->compact = PP_NEW(arena, uint8_t, largest);
    if (pp_reader_ok(reader)) {
        pp_path_kalman_reset(&method->prior, &own->player.kalman);
        if (reader->container->count) {
            read_player(reader, method, &own->player);
        }
    }
    return own;
}

int64_t pp_list_path_player(const pp_path_method *method, const pp_path_player *player,
                            const uint8_t *compact, pp_array *arrays) {
    const pp_path_kalman *kalman = &player->kalman;
    numbers all[MAX_NUMBER_ARRAYS];
    int count = list_numbers(method, player, all);
    for (int at = 0; at < count; at++) {
        arrays[at] = (pp_array){all[at].name, all[at].values, all[at].count, all[at].count, PP_F64};
    }
    int64_t size = pp_path_compact_size(method, kalman->remembered, player->exemplars.count);
    arrays[count++] = (pp_array){"strokes", &kalman->strokes, 1, 1, PP_I64};
    arrays[count++] = (pp_array){"outdated", &kalman->outdated, 1, 1, PP_I64};
    arrays[count++] = (pp_array){"remembered", &kalman->remembered, 1, 1, PP_I64};
    arrays[count++] = (pp_array){"typical_residual", &kalman->typical_residual, 1, 1, PP_F64};
    arrays[count++] = (pp_array){"exemplars", &player->exemplars.count, 1, 1, PP_I64};
    arrays[count++] = (pp_array){"costs/strokes", &player->costs.strokes, 1, 1, PP_I64};
    arrays[count++] = (pp_array){"compact", compact, size, size, PP_U8};
    return count;
}

int64_t pp_list_path_profile(const pp_profile *profile, pp_array *arrays) {
    const pp_path_parameters *parameters = profile->model->parameters;
    pp_path_profile *own = profile->own;
    if (!own->current) {
        pp_path_compact(&parameters->method, &own->player, own->compact);
        own->current = true;
    }
    return pp_list_path_player(&parameters->method, &own->player, own->compact, arrays);
}
