/* Which opponent a bot attends to: noticing them, picking one, and going after one who is lost. */
#ifndef PP_BOTS_ATTENTION_H
#define PP_BOTS_ATTENTION_H

#include "bots/combat.h"

enum { PP_MAX_CONTACTS = 64 }; /* In a greater crowd, a bot keeps track of the nearest. */

/* An opponent as last seen. Times are the body's ticks, and `bearing_rate` is by the tick. One who
 * is forgotten and then seen again has a new `serial`. */
typedef struct pp_contact {
    int64_t id, serial;
    pp_point place;
    double height;
    int64_t first_seen, last_seen;
    double noticed_at, bearing, bearing_rate;
} pp_contact;

/* `opponent` is the serial of the one who is fought, or 0. */
typedef struct pp_fight_attention {
    const pp_combat *combat;
    double delay, turn_round;
    int32_t count;
    int64_t serials, opponent, pick_at, chase_until;
    bool is_chasing;
    pp_bot_spot chase;
    pp_contact contacts[PP_MAX_CONTACTS];
} pp_fight_attention;

/* What each of some opponents is picked by: the turn, the range, and being the present one. */
void pp_opponent_features(const double *angles, const double *distances, const uint8_t *is_present,
                          int64_t count, double *features);

/* For an attention that is all zeros. */
void pp_attention_init(pp_fight_attention *attention, const pp_combat *combat,
                       const pp_fight_skill *skill, double tick);

/* Takes in who is in sight, and says whom to fight, or NULL. Without `has_z`, all are level. */
const pp_contact *pp_attention_update(pp_fight_attention *attention, pp_bot_agent *agent,
                                      const pp_opponent *opponents, int32_t count, bool has_z);

/* Where the opponent was last seen, while the bot is after them; else NULL. */
const pp_bot_target *pp_attention_chase(pp_fight_attention *attention, const pp_bot_agent *agent);

#endif
