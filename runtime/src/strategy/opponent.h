/* An opponent's profile: the score against them, and what each strategy has led to against them.
 *
 * A record's key is a hash of a map, a phase and a strategy. So a profile outlives a new fit, which
 * may number all of those differently.
 */
#ifndef PP_STRATEGY_OPPONENT_H
#define PP_STRATEGY_OPPONENT_H

#include "base/reader.h"

/* A record has a count of games, and the sums of their scores under the best play and the worst. */
enum { PP_RECORD_GAMES = 0, PP_RECORD_BEST = 1, PP_RECORD_WORST = 2, PP_RECORD_COLUMNS = 3 };

/* Two maps' worth of the most stages and candidates, in 32 kB. */
enum { PP_OPPONENT_MAX_RECORDS = 1024 };

/* The records that were added to last come first. */
typedef struct pp_match_opponent {
    double deficit;
    int64_t count;
    int64_t keys[PP_OPPONENT_MAX_RECORDS];
    double records[PP_OPPONENT_MAX_RECORDS][PP_RECORD_COLUMNS];
} pp_match_opponent;

pp_match_opponent *pp_read_match_opponent(pp_reader *reader);

int64_t pp_match_opponent_list(const pp_match_opponent *opponent, pp_array *arrays);

/* The record of each key, or zeros. */
void pp_match_opponent_recall(const pp_match_opponent *opponent, const int64_t *keys, int64_t count,
                              double *records);

/* Adds a game to a record. If there is no room, the one that was added to longest ago goes. */
void pp_match_opponent_learn(pp_match_opponent *opponent, int64_t key, double best, double worst);

#endif
