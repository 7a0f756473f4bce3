/* A bot in a fight does what somebody did in a like one, corrected for its own opponent. */
#ifndef PP_BOTS_FIGHTER_H
#define PP_BOTS_FIGHTER_H

#include "bots/attention.h"

/* `opponent` is the serial of the contact for whom `row` was found. */
typedef struct pp_fighter {
    const pp_combat *combat;
    pp_fight_skill skill;
    int32_t player, row;
    int64_t opponent, search_at, burst_until;
    double gain, lead, correction, wobble;
    bool was_firing, fires_at_nobody;
    int32_t *held_fire; /* Room for a row's inputs, with the trigger let go. */
    pp_fight_attention attention;
} pp_fighter;

/* For a fighter that is all zeros. */
void pp_fighter_init(pp_fighter *fighter, const pp_combat *combat, const pp_bot_map *map,
                     int32_t player, double skill, pp_arena *arena);

pp_bot_move pp_fighter_move(pp_fighter *fighter, pp_bot_agent *agent, const pp_contact *opponent);

/* Changes a move with nobody to fight. What its recorded player shot at is not there now. */
void pp_fighter_at_peace(pp_fighter *fighter, pp_bot_agent *agent, pp_bot_move *move);

#endif
