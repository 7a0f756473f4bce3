/* A condition that a goal asks for, and where and when people brought it about. */
#ifndef PP_BOTS_NEEDS_H
#define PP_BOTS_NEEDS_H

#include "bots/map.h"

enum { PP_MAX_ITEM_SPOTS = 256 }; /* Their distances are taken in pairs. */

/* A number is reached when the condition has come that far from where lives usually begin.
 *
 * The need's events are the rows at which people met it; or, if nobody did, its gains, at which
 * they got nearer to it. */
typedef struct pp_goal_need {
    int32_t column;
    double value;
    int direction; /* 1 for at least, -1 for at most and 0 for exactly. */
    bool is_asked; /* By the goal itself, as against being needed for something that is. */
    bool has_only_gains;
    int32_t event_count;
    double usual_age; /* The median of its events, in ticks since their clips began. */
} pp_goal_need;

/* The places where a need was met. It points into itself, so it must not be moved. */
typedef struct pp_item_spots {
    pp_bot_target target;
    int32_t rows[PP_MAX_ITEM_SPOTS];
    pp_point places[PP_MAX_ITEM_SPOTS];
} pp_item_spots;

pp_goal_need pp_need_of(const pp_clips *clips, int32_t column, double value, bool is_asked);

bool pp_need_holds(const pp_goal_need *need, double value);

/* Whether anybody brought it about, or everybody began with it. */
bool pp_need_was_seen(const pp_goal_need *need, const pp_clips *clips);

/* What people always had in a column when they met the need, though they did not begin with it;
 * or NAN. */
double pp_need_prerequisite(const pp_goal_need *need, const pp_clips *clips, int32_t column);

/* One spot for each node that has an event of the need, which must have some, or else a gain. */
void pp_need_find_spots(const pp_goal_need *need, const pp_bot_map *map, bool of_gains,
                        pp_item_spots *spots);

#endif
