/* One decision as arrays, and what an episode remembers of its earlier ones. */
#ifndef PP_DECISIONS_HISTORY_H
#define PP_DECISIONS_HISTORY_H

#include "playprint.h"

/* A trail has the recent actions, latest first, with PP_NONE before there was one; and then two
 * more values. */
enum {
    PP_TRAIL_RECENT = 6,     /* More gained nothing on real games. */
    PP_TRAIL_BEFORE_RUN = 6, /* The last action that differs from the latest. */
    PP_TRAIL_RUN = 7,        /* How many times in a row the latest was taken. */
    PP_TRAIL_LENGTH = 8
};

/* A fit takes no more, so a value for each feature fits on the stack. */
enum { PP_MAX_DECISION_FEATURES = 256 };

/* An episode so far. `previous` has the values of the last option taken, where `known`. */
typedef struct pp_episode {
    int64_t *trail;
    float *previous;
    uint8_t *known;
} pp_episode;

/* What a player faces. `values` has `rows` of features: one for each option, or one for them all.
 * A category is its index, and a missing value NAN. Without `previous`, all of those are missing.
 */
typedef struct pp_choice {
    const int64_t *actions;
    const float *values, *previous;
    const int64_t *trail;
    int64_t count, rows, features;
} pp_choice;

/* A caller's numbers as a choice holds them. One that is not finite is missing. */
void pp_choice_narrow(const double *raw, int64_t count, float *values);

void pp_trail_extend(int64_t *trail, int64_t action);

void pp_episode_clear(const pp_episode *episode, int64_t features);

/* Adds an action that was taken, with its option's values. */
void pp_episode_add(const pp_episode *episode, int64_t action, const float *values,
                    int64_t features);

#endif
