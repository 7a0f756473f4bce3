/* How one player departs from the population, situation by situation.
 *
 * A context is a few of an option's codes, such as the action and what the player holds. For each
 * value of it that a player has met, their table keeps how much more often they took the option
 * than the population would have, and how much was expected to vary. The ratio of the two is a
 * Newton step on the log odds. Both fade with every further visit, so change is followed.
 */
#ifndef PP_DECISIONS_HABITS_H
#define PP_DECISIONS_HABITS_H

#include "base/reader.h"

enum {
    PP_CONTEXT_COLUMNS = 4,   /* At most; the place of an unused one has PP_NONE. */
    PP_FIRST_HABIT_SLOTS = 64 /* Enough for a player's first few decisions. */
};

/* For each context: its `columns` of the codes, the share of its sums that a visit `keeps`, the
 * variance that they must outweigh, and its weight. A table grows to `slots` entries at most. */
typedef struct pp_habit_contexts {
    const int64_t *columns;
    const double *keeps, *priors, *weights;
    int64_t count, slots;
} pp_habit_contexts;

/* A hash table with a power of two of slots, or with none for a stranger. Each has a key, which is
 * 0 if it is free, and two sums: the surplus and the variance. */
typedef struct pp_habits {
    int32_t *keys;
    float *sums;
    int64_t slots;
} pp_habits;

/* `codes` is how many an option has. */
pp_habit_contexts pp_read_habit_contexts(pp_reader *reader, int64_t codes);

/* An option's key in each context. */
void pp_habit_keys(const pp_habit_contexts *contexts, const int32_t *codes, int32_t *keys);

/* The departure in log odds under one key, before its context's weight. */
double pp_habits_offset(const pp_habits *habits, int32_t key, double prior);

/* The weighted sum of an option's offsets. If `lasting`, those contexts are left out that fade
 * within a few decisions: how the last recorded minute went says nothing of another game. */
double pp_habits_departure(const pp_habits *habits, const pp_habit_contexts *contexts,
                           const int32_t *keys, bool lasting);

/* Learns whether an option was taken. Returns how many free slots that has used. */
int64_t pp_habits_learn(const pp_habits *habits, const pp_habit_contexts *contexts,
                        const int32_t *keys, double log_odds, bool taken);

/* How many more slots may be used before the table is too full; plenty if it cannot grow. */
int64_t pp_habits_room(const pp_habits *habits, const pp_habit_contexts *contexts);

/* Whether a table with so much room is to be doubled before it learns a decision. */
bool pp_habits_crowded(const pp_habit_contexts *contexts, int64_t room, int64_t options);

/* Puts all entries into an empty table. */
void pp_habits_move(const pp_habits *from, const pp_habits *to);

#endif
