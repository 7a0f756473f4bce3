/* Opening a bot model. It has no profiles: a player's style is their part of the recordings. */
#include <float.h>

#include "base/model.h"
#include "bots/parameters.h"

static const int32_t MAX_COLUMNS = 4096; /* A goal's conditions are compared in pairs. */

static void read_maps(pp_reader *reader, const pp_model *model, pp_bot_parameters *own) {
    int32_t count = pp_model_count(model, PP_MAPS);
    pp_expect(reader, count > 0 && count <= reader->container->count, "a map");
    pp_bot_map *maps = PP_NEW(reader->arena, pp_bot_map, pp_reader_ok(reader) ? count : 0);
    for (int32_t at = 0; at < count && pp_reader_ok(reader); at++) {
        pp_reader_enter(reader, "maps", at);
        maps[at] = pp_read_bot_map(reader, model, own->drives, own->fights);
        pp_expect_levels(reader, &own->inputs, maps[at].clips.inputs, maps[at].clips.count);
        pp_reader_leave(reader, at);
    }
    own->maps = maps;
}

static const void *read_parameters(pp_reader *reader, const pp_model *model) {
    pp_bot_parameters *own = PP_NEW(reader->arena, pp_bot_parameters, 1);
    if (!pp_expect(reader, pp_model_count(model, PP_FEATURES) <= MAX_COLUMNS, "fewer conditions")) {
        return NULL;
    }
    own->has_z = pp_read_whole(reader, "has_z", 0, 1);
    own->has_yaw = pp_read_whole(reader, "has_yaw", 0, 1);
    own->has_pitch = pp_read_whole(reader, "has_pitch", 0, 1);
    own->yaw_sign = pp_read_number(reader, "yaw_sign", -1, 1);
    own->yaw_zero = pp_read_number(reader, "yaw_zero", -DBL_MAX, DBL_MAX);
    own->style_weight = pp_read_number(reader, "style_weight", -DBL_MAX, DBL_MAX);
    own->inputs = pp_read_input_model(reader, pp_model_count(model, PP_OUTPUTS));
    own->drives = pp_reader_has(reader, "vehicle/cruise");
    own->fights = pp_reader_has(reader, "combat/trigger");
    if (own->drives && pp_reader_ok(reader)) {
        own->vehicle = pp_read_vehicle(reader, &own->inputs);
    }
    if (own->fights && pp_reader_ok(reader)) {
        own->combat = pp_read_combat(reader, model, &own->inputs);
    }
    read_maps(reader, model, own);
    return own;
}

pp_job pp_bots_job(void) { return (pp_job){.read_parameters = read_parameters}; }
