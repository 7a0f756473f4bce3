/* Motion matching in a fight: how well the recorded moments of any fight fit a bot's own. */
#ifndef PP_BOTS_FIGHT_MATCHING_H
#define PP_BOTS_FIGHT_MATCHING_H

#include "bots/combat.h"

/* One moment. The velocity has the opponent along x, the flags are 1 or 0, and the age is the
 * ticks since the opponent was first seen. */
typedef struct pp_fight_situation {
    double angle, distance, pitch_error, bearing_rate, turning;
    pp_point velocity;
    double is_unseen, was_firing, age;
} pp_fight_situation;

/* `present` is the row that is being followed, and `player` whose style to keep to. Either may be
 * PP_NONE. `quality` is the skill's. */
typedef struct pp_fight_query {
    pp_fight_situation situation;
    double bearing, quality;
    int32_t present, player;
} pp_fight_query;

/* Writes PP_FIGHT_FEATURES values for each situation. */
void pp_fight_features(const pp_motion_scales *scales, const pp_fight_situation *situations,
                       int64_t count, float *features);

/* The row to go on from. */
int32_t pp_fight_search(const pp_fight_index *fights, pp_bot_agent *agent,
                        const pp_fight_query *query);

#endif
