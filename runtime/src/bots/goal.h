/* A goal in any state columns, as the places that a bot must go to, one after the other.
 *
 * Conditions come first, in the order in which people met them; then the place; then the view.
 */
#ifndef PP_BOTS_GOAL_H
#define PP_BOTS_GOAL_H

#include "bots/needs.h"

typedef struct pp_bot_goal {
    bool is_set, is_reached;
    pp_pose pose;    /* Its yaw is a heading. What is not asked for is NAN. */
    double distance; /* From its place to the nearest recorded one. */
    pp_bot_target destination;
    int32_t *destination_rows; /* Room for one in each node. */
    pp_goal_need *needs;       /* Room for one in each condition. */
    int32_t need_count;
    const pp_goal_need *pursued;
    pp_item_spots spots; /* Of that need, less those that this bot has found empty. */
    int64_t waited;
} pp_bot_goal;

/* For a goal that is all zeros. */
void pp_goal_init(pp_bot_goal *goal, const pp_bot_map *map, pp_arena *arena);

/* With nothing but NAN, there is no goal. `conditions` may be NULL. */
void pp_goal_set(pp_bot_goal *goal, const pp_bot_map *map, const pp_pose *pose,
                 const double *conditions);

/* Lists the recorded rows at the goal's place, all or the first of each node, and counts them. */
int32_t pp_goal_rows(const pp_bot_goal *goal, const pp_bot_map *map, bool all, int32_t *rows);

/* A condition that the goal names and that these lack, or PP_NONE. They may be NULL. */
int32_t pp_goal_missing(const pp_bot_goal *goal, const double *conditions);

/* Where to go now, or NULL if there is nowhere left to go. */
const pp_bot_target *pp_goal_target(pp_bot_goal *goal, const pp_bot_map *map, const pp_body *body);

/* Whether all but the view is as asked. */
bool pp_goal_is_met(const pp_bot_goal *goal, const pp_body *body);

/* If the view is not yet as asked, gives true and makes the move a turn on the spot. */
bool pp_goal_turn_to_view(const pp_bot_goal *goal, const pp_motion_scales *scales,
                          const pp_body *body, pp_bot_move *move);

#endif
