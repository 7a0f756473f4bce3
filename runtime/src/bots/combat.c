#include "bots/combat.h"

#include <float.h>

#include "base/numbers.h"

static const double AS_RECORDED = 0.5; /* The skill of the recorded people. */

/* Chosen on two Doom matches, so that frags a death run from under a half to over two. */
static const pp_fight_skill LEAST = {.delay = 3,
                                     .error = 1,
                                     .wobble = 0.25,
                                     .gain = 0.7,
                                     .lead = -0.7,
                                     .quality = -0.3,
                                     .stray_fire = 1};
static const pp_fight_skill RECORDED = {.delay = 1,
                                        .error = 0.7,
                                        .wobble = 0,
                                        .gain = 2.2,
                                        .lead = 0.9,
                                        .quality = 0.9,
                                        .stray_fire = 1};
static const pp_fight_skill MOST = {.delay = 0.5,
                                    .error = 0.2,
                                    .wobble = 0,
                                    .gain = 3,
                                    .lead = 1,
                                    .quality = 1.5,
                                    .stray_fire = 0.2};

static double between(double from, double to, double share) { return from + share * (to - from); }

pp_fight_skill pp_fight_skill_at(double skill) {
    const pp_fight_skill *end = skill < AS_RECORDED ? &LEAST : &MOST;
    double share = isnan(skill) ? 0 : fabs(skill - AS_RECORDED) / AS_RECORDED;
    return (pp_fight_skill){between(RECORDED.delay, end->delay, share),
                            between(RECORDED.error, end->error, share),
                            between(RECORDED.wobble, end->wobble, share),
                            between(RECORDED.gain, end->gain, share),
                            between(RECORDED.lead, end->lead, share),
                            between(RECORDED.quality, end->quality, share),
                            between(RECORDED.stray_fire, end->stray_fire, share)};
}

static pp_fight_index read_fights(pp_reader *reader, const pp_model *model,
                                  const pp_input_model *inputs) {
    int64_t rows = pp_read_rows(reader, "last"), conditions = pp_model_count(model, PP_FEATURES);
    int32_t players = pp_model_count(model, PP_PLAYERS);
    rows = pp_expect(reader, rows > 0 && rows < INT32_MAX, "a recorded fight") ? rows : 0;
    pp_fight_index fights = {.count = (int32_t)rows};
    fights.last = pp_read_i32(reader, "last", rows, 0, rows);
    fights.features = pp_read_f32(reader, "features", rows * PP_FIGHT_FEATURES);
    fights.conditions = pp_read_f32(reader, "conditions", rows * conditions);
    fights.angle = pp_read_f32(reader, "angle", rows);
    fights.bearing_rate = pp_read_f32(reader, "bearing_rate", rows);
    fights.pitch_error = pp_read_f32(reader, "pitch_error", rows);
    fights.turn = pp_read_f32(reader, "turn", rows);
    fights.pitch_change = pp_read_f32(reader, "pitch_change", rows);
    fights.climb = pp_read_f32(reader, "climb", rows);
    fights.command = (const pp_point *)pp_read_f64(reader, "command", 2 * rows);
    fights.course = pp_read_u8(reader, "course", rows);
    fights.pace = pp_read_f32(reader, "pace", rows);
    fights.quality = pp_read_f32(reader, "quality", rows);
    fights.inputs = pp_read_i32(reader, "inputs", rows * inputs->count, 0, INT32_MAX);
    fights.player = pp_read_i32(reader, "player", rows, PP_NONE, players);
    pp_expect_levels(reader, inputs, fights.inputs, rows);
    bool known = true;
    for (int64_t row = 0; fights.course && row < rows; row++) {
        known &= fights.course[row] < PP_FIGHT_DIRECTIONS;
    }
    if (pp_expect(reader, known, "known courses")) {
        fights.player_bounds =
            pp_group_rows(fights.player, fights.count, players, reader->arena, &fights.by_player);
    }
    return fights;
}

pp_combat pp_read_combat(pp_reader *reader, const pp_model *model, const pp_input_model *inputs) {
    pp_combat combat = {.rest = 0};
    pp_reader_enter(reader, "combat", PP_NONE);
    combat.trigger = (int32_t)pp_read_whole(reader, "trigger", PP_NONE, inputs->count - 1);
    if (combat.trigger != PP_NONE) {
        int64_t levels = inputs->bounds[combat.trigger + 1] - inputs->bounds[combat.trigger];
        combat.rest = (int32_t)pp_read_whole(reader, "rest", 0, levels - 1);
    }
    combat.delay = pp_read_number(reader, "delay", 0, DBL_MAX);
    combat.smoothing = pp_read_number(reader, "smoothing", 0, 1);
    combat.gain = pp_read_number(reader, "gain", 0, 1);
    combat.lead = pp_read_number(reader, "lead", -DBL_MAX, DBL_MAX);
    combat.pitch_sign = pp_read_number(reader, "pitch_sign", -1, 1);
    combat.preference = pp_read_f64(reader, "preference", PP_FIGHT_PREFERENCES);
    combat.turn_round = pp_read_number(reader, "turn_round", 0, DBL_MAX);
    combat.chase = pp_read_number(reader, "chase", 0, DBL_MAX);
    pp_reader_leave(reader, PP_NONE);
    pp_reader_enter(reader, "fights", PP_NONE);
    combat.fights = read_fights(reader, model, inputs);
    pp_reader_leave(reader, PP_NONE);
    return combat;
}
