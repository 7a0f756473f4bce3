#include "bots/bot.h"

#include <float.h>

#include "base/errors.h"
#include "base/model.h"
#include "base/numbers.h"
#include "base/plane.h"

static const double LARGEST_POSE = 1e100; /* Squares of a state's numbers must be finite too. */
static const double LARGEST_GOAL = 1e30;  /* Conditions are held in 32 bits. */

static void init_parts(pp_bot *bot, const pp_bot_map *map, int32_t player, double skill,
                       uint64_t seed, pp_arena *arena) {
    const pp_bot_parameters *parameters = bot->parameters;
    double tick = map->scales.tick;
    bot->levels = PP_NEW(arena, int32_t, parameters->inputs.count);
    bot->fights = parameters->fights;
    pp_agent_init(&bot->agent, map, player, seed, arena);
    pp_goal_init(&bot->goal, map, arena);
    if (parameters->drives) {
        bot->line_policy = pp_line_policy_of(&parameters->vehicle, tick, skill);
        bot->driver = pp_driver_of(&parameters->vehicle, tick, parameters->has_yaw);
    } else {
        pp_clip_policy_init(&bot->clip_policy, map, player, parameters->style_weight);
        pp_input_selector_init(&bot->selector, &map->clips, arena);
    }
    if (parameters->fights) {
        pp_fighter_init(&bot->fighter, &parameters->combat, map, player, skill, arena);
    }
}

pp_status pp_bot_create(const pp_model *model, int32_t map, int32_t player, double skill,
                        uint64_t seed, pp_bot **bot, pp_error *error) {
    if (!bot) {
        return pp_fail(error, PP_INVALID, "the result is NULL");
    }
    *bot = NULL;
    pp_status status = pp_check_model(model, PP_BOTS, error);
    if (status) {
        return status;
    }
    if (map < 0 || map >= pp_model_count(model, PP_MAPS)) {
        return pp_fail(error, PP_INVALID, "there is no such map");
    }
    if (player < PP_NONE || player >= pp_model_count(model, PP_PLAYERS)) {
        return pp_fail(error, PP_INVALID, "there is no such player");
    }
    if (skill < 0 || skill > 1) {
        return pp_fail(error, PP_INVALID, "the skill is not from 0 to 1");
    }
    pp_arena arena = pp_arena_begin(&model->arena.allocator);
    pp_bot *made = PP_NEW(&arena, pp_bot, 1);
    if (made) {
        made->model = model;
        made->parameters = model->parameters;
        const pp_bot_map *own = &made->parameters->maps[map];
        bool was_here = player != PP_NONE && own->players[player].first < own->players[player].end;
        init_parts(made, own, was_here ? player : PP_NONE, skill, seed, &arena);
        made->arena = arena;
    }
    status = pp_arena_status(&arena, error);
    if (status) {
        pp_arena_end(arena);
        return status;
    }
    *bot = made;
    return PP_OK;
}

void pp_bot_destroy(pp_bot *bot) {
    if (bot) {
        pp_arena_end(bot->arena);
    }
}

bool pp_bot_arrived(const pp_bot *bot) { return bot && bot->has_arrived; }

/* With `absent` for what the tracks did not have. */
static pp_pose known_parts(const pp_bot_parameters *parameters, const pp_pose *pose,
                           double absent) {
    return (pp_pose){pose->x, pose->y, parameters->has_z ? pose->z : absent,
                     parameters->has_yaw ? pose->yaw : absent,
                     parameters->has_pitch ? pose->pitch : absent};
}

static double heading_of(const pp_bot_parameters *parameters, double yaw) {
    return (parameters->yaw_sign * yaw + parameters->yaw_zero) / PP_DEGREES_A_RADIAN;
}

/* A NAN is not. */
static bool is_beyond(double value, double largest) { return fabs(value) >= largest; }

static pp_status check_goal(const pp_bot *bot, const pp_pose *pose, const double *features,
                            pp_error *error) {
    double parts[] = {pose->x, pose->y, pose->z, pose->yaw, pose->pitch};
    for (size_t at = 0; at < sizeof parts / sizeof *parts; at++) {
        if (is_beyond(parts[at], LARGEST_GOAL)) {
            return pp_fail(error, PP_INVALID, "a part of the goal's pose is too large");
        }
    }
    for (int32_t at = 0; features && at < pp_model_count(bot->model, PP_FEATURES); at++) {
        double value = features[at],
               categories = pp_model_category_count(bot->model, PP_FEATURES, at);
        bool is_unknown =
            categories > 0 && (value < 0 || value >= categories || value > floor(value));
        if (is_unknown || is_beyond(value, LARGEST_GOAL)) {
            const char *name = pp_model_name(bot->model, PP_FEATURES, at);
            return pp_fail_about(error, PP_INVALID, "the goal has no possible value for ", name);
        }
    }
    return PP_OK;
}

pp_status pp_bot_go_to(pp_bot *bot, const pp_pose *pose, const double *features, pp_error *error) {
    if (!bot) {
        return pp_fail(error, PP_INVALID, "the bot is NULL");
    }
    pp_pose nowhere = {NAN, NAN, NAN, NAN, NAN};
    pp_pose wanted = known_parts(bot->parameters, pose ? pose : &nowhere, NAN);
    pp_status status = check_goal(bot, &wanted, features, error);
    if (!status) {
        wanted.yaw = heading_of(bot->parameters, wanted.yaw);
        pp_goal_set(&bot->goal, bot->agent.map, &wanted, features);
        bot->has_arrived = false;
    }
    return status;
}

static bool is_usable(double value) { return fabs(value) < LARGEST_POSE; }

static pp_status check_state(const pp_bot *bot, double t, const pp_pose *pose,
                             const double *features, const pp_opponent *opponents, int32_t count,
                             pp_error *error) {
    if (!is_usable(pose->x) || !is_usable(pose->y) || !is_usable(pose->z) ||
        !is_usable(pose->yaw) || !is_usable(pose->pitch) || is_beyond(t, LARGEST_POSE)) {
        return pp_fail(error, PP_INVALID, "the time, or a part of the pose, is not a number");
    }
    if (count < 0 || count > PP_MAX_OPPONENTS || (count && !opponents)) {
        return pp_fail(error, PP_INVALID, "the opponents are NULL, or not from 0 to 1,000");
    }
    for (int32_t at = 0; at < count; at++) {
        if (!is_usable(opponents[at].x) || !is_usable(opponents[at].y) ||
            (bot->parameters->has_z && is_beyond(opponents[at].z, LARGEST_POSE))) {
            return pp_fail(error, PP_INVALID, "an opponent's position is not a number");
        }
    }
    int32_t missing = pp_goal_missing(&bot->goal, features);
    if (missing != PP_NONE) {
        const char *name = pp_model_name(bot->model, PP_FEATURES, missing);
        return pp_fail_about(error, PP_INVALID, "the goal has, but the state does not have, ",
                             name);
    }
    return PP_OK;
}

pp_status pp_bot_perceive(pp_bot *bot, double t, const pp_pose *pose, const double *features,
                          const pp_opponent *opponents, int32_t opponent_count, pp_error *error) {
    pp_bot_agent *agent = &bot->agent;
    pp_pose seen = known_parts(bot->parameters, pose, 0);
    pp_status status = check_state(bot, t, &seen, features, opponents, opponent_count, error);
    if (status) {
        return status;
    }
    seen.yaw = heading_of(bot->parameters, seen.yaw);
    bot->needs_move = bot->is_new_tick =
        pp_body_observe(&agent->body, &agent->map->scales, t, &seen);
    if (!bot->is_new_tick) {
        return PP_OK;
    }
    for (int32_t at = 0; at < agent->map->clips.condition_count; at++) {
        agent->body.conditions[at] = features ? features[at] : NAN;
    }
    bot->opponent = NULL;
    bot->target = NULL;
    if (bot->fights) {
        pp_fight_attention *attention = &bot->fighter.attention;
        bot->opponent = pp_attention_update(attention, agent, opponents, opponent_count,
                                            bot->parameters->has_z);
        bot->target = bot->opponent ? NULL : pp_attention_chase(attention, agent);
    }
    if (bot->goal.is_set) {
        bot->target = pp_goal_target(&bot->goal, agent->map, &agent->body);
    }
    bot->needs_move = !bot->opponent || bot->goal.is_set;
    return PP_OK;
}

static pp_bot_move final_move(pp_bot *bot) {
    pp_bot_agent *agent = &bot->agent;
    pp_bot_move move = bot->move;
    if (bot->goal.is_set && !bot->target && pp_goal_is_met(&bot->goal, &agent->body)) {
        bot->goal.is_set =
            pp_goal_turn_to_view(&bot->goal, &agent->map->scales, &agent->body, &move);
        bot->has_arrived = !bot->goal.is_set;
    }
    if (bot->opponent) {
        pp_bot_move fight = pp_fighter_move(&bot->fighter, agent, bot->opponent);
        /* A bot with a goal keeps on its way, and fires as it goes. */
        fight.command = bot->needs_move ? move.command : fight.command;
        fight.climb = bot->needs_move ? move.climb : fight.climb;
        return fight;
    }
    if (bot->fights) {
        pp_fighter_at_peace(&bot->fighter, agent, &move);
    }
    return move;
}

/* Calls that are an instant apart, or vast numbers, can overflow on the way. */
static double or_zero(double value) { return fabs(value) <= DBL_MAX ? value : 0; }

static void carry_out(pp_bot *bot, const pp_bot_move *move) {
    const pp_bot_parameters *parameters = bot->parameters;
    const pp_body *body = &bot->agent.body;
    double inertia = parameters->inputs.inertia, tick = bot->agent.map->scales.tick;
    double kept = body->passed == 1 ? inertia : pow(inertia, (double)body->passed);
    pp_point gained = pp_scale(move->command, 1 - (body->teleported || kept == 0 ? inertia : kept));
    pp_point velocity = pp_add(pp_scale(bot->velocity, body->teleported ? 0 : kept), gained);
    double yaw_change = parameters->yaw_sign * move->turn * PP_DEGREES_A_RADIAN;
    bot->velocity = (pp_point){or_zero(velocity.x), or_zero(velocity.y)};
    bot->motion = (pp_motion){or_zero(velocity.x / tick), or_zero(velocity.y / tick),
                              parameters->has_z ? or_zero(move->climb / tick) : 0,
                              parameters->has_yaw ? or_zero(yaw_change / tick) : 0,
                              parameters->has_pitch ? or_zero(move->pitch_change / tick) : 0};
    if (parameters->drives) {
        pp_driver_press(&bot->driver, &parameters->inputs, &bot->agent, move, bot->levels);
    } else if (parameters->inputs.count) {
        pp_select_inputs(&bot->selector, &parameters->inputs, &bot->agent, move, bot->levels);
    }
}

void pp_bot_respond(pp_bot *bot, pp_motion *motion, double *inputs) {
    const pp_input_model *model = &bot->parameters->inputs;
    if (bot->is_new_tick) {
        pp_bot_move move = final_move(bot);
        carry_out(bot, &move);
    }
    *motion = bot->motion;
    for (int32_t at = 0; inputs && at < model->count; at++) {
        inputs[at] = model->values[model->bounds[at] + bot->levels[at]];
    }
}

pp_status pp_bot_act(pp_bot *bot, double t, const pp_pose *pose, const double *features,
                     const pp_opponent *opponents, int32_t opponent_count, pp_motion *motion,
                     double *inputs, pp_error *error) {
    if (!bot || !pose || !motion) {
        return pp_fail(error, PP_INVALID, "the bot, the pose or the motion is NULL");
    }
    pp_status status = pp_bot_perceive(bot, t, pose, features, opponents, opponent_count, error);
    if (status) {
        return status;
    }
    if (bot->needs_move) {
        bot->move = bot->parameters->drives
                        ? pp_line_policy_move(&bot->line_policy, &bot->agent, bot->target)
                        : pp_clip_policy_move(&bot->clip_policy, &bot->agent, bot->target);
    }
    pp_bot_respond(bot, motion, inputs);
    return PP_OK;
}
