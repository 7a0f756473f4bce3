/* What a profile and a ghost both hold, and the reading of a game's decision into it. */
#ifndef PP_DECISIONS_PLAYER_H
#define PP_DECISIONS_PLAYER_H

#include "base/model.h"
#include "decisions/auto.h"

/* An action that the fit never saw has an id from here up. */
enum { PP_UNSEEN_ACTION = 1 << 30 };

/* `actions` and `values` are those of the decision at hand. */
typedef struct pp_decision_player {
    pp_decider decider;
    pp_decision_room *room;
    int64_t *actions;
    float *values;
} pp_decision_player;

/* The table has memory for all the slots that it may grow to, and `spare` for half as many. */
typedef struct pp_decision_profile {
    pp_decision_player player;
    pp_habits spare;
} pp_decision_profile;

pp_habits pp_habits_take(pp_arena *arena, int64_t slots);

/* `to` must have memory for as many slots as `from` has. */
void pp_habits_copy(const pp_habits *from, pp_habits *to);

/* A player with an empty episode and table, unless the arena has failed. */
pp_decision_player pp_decision_player_take(pp_arena *arena, const pp_decision_method *method,
                                           int64_t slots);

/* Checks a decision, and makes it the one at hand. */
pp_status pp_decision_player_face(const pp_decision_player *player, const pp_model *model,
                                  const pp_decision *decision, pp_error *error);

#endif
