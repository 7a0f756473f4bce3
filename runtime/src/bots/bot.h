/* One tick of one bot: its policy or its fight sets a move, and the move its inputs.
 *
 * `pp_bot_act` is `pp_bot_perceive`, the move of the method `auto`, and `pp_bot_respond`. A caller
 * with a policy of its own takes those steps apart.
 */
#ifndef PP_BOTS_BOT_H
#define PP_BOTS_BOT_H

#include "bots/clip_policy.h"
#include "bots/driver.h"
#include "bots/fighter.h"
#include "bots/goal.h"
#include "bots/line_policy.h"
#include "bots/parameters.h"

struct pp_bot {
    pp_arena arena;
    const pp_model *model;
    const pp_bot_parameters *parameters;
    bool fights, has_arrived;

    /* What `pp_bot_perceive` has found. Between ticks, the last answer stands. */
    bool is_new_tick, needs_move;
    const pp_contact *opponent;
    const pp_bot_target *target;

    pp_bot_move move; /* The policy's, if one is needed. */
    pp_point velocity;
    pp_motion motion;
    int32_t *levels;

    pp_bot_agent agent;
    pp_clip_policy clip_policy;
    pp_input_selector selector;
    pp_line_policy line_policy;
    pp_driver driver;
    pp_fighter fighter;
    pp_bot_goal goal;
};

/* Checks and takes in a state, and finds whom to fight and where to go. */
pp_status pp_bot_perceive(pp_bot *bot, double t, const pp_pose *pose, const double *features,
                          const pp_opponent *opponents, int32_t opponent_count, pp_error *error);

/* Ends the tick, once `move` has been set if it was needed. `inputs` may be NULL. */
void pp_bot_respond(pp_bot *bot, pp_motion *motion, double *inputs);

#endif
