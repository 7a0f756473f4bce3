/* Which recorded moment a bot on foot goes on from. */
#ifndef PP_BOTS_CLIP_SEARCH_H
#define PP_BOTS_CLIP_SEARCH_H

#include "bots/roam.h"

enum { PP_REMEMBERED_CLIPS = 12 }; /* So many of the last clips count as repeats. */

/* `row` is the one that is being followed, or PP_NONE; `joined` is where that began. */
typedef struct pp_clip_search {
    int32_t row, joined;
    int32_t nearby; /* The candidate that fitted best, whoever's it was and wherever it led. */
    int32_t candidate_count, oldest;
    pp_row_range followed[PP_REMEMBERED_CLIPS];
    pp_roam roam;
    pp_gait_keeper style;
} pp_clip_search;

/* Goes on from a row, or for PP_NONE leaves the clips. */
void pp_clip_search_join(pp_clip_search *search, int32_t row);

/* Finds and matches the candidates, among which the functions below then choose. */
void pp_clip_search_begin(pp_clip_search *search, pp_bot_agent *agent);

/* One that fits, wherever it leads. */
int32_t pp_any_clip(pp_clip_search *search, pp_bot_agent *agent);

/* One that also keeps to the bot's style, and leads towards where it roams. */
int32_t pp_roaming_clip(pp_clip_search *search, pp_bot_agent *agent);

/* One that gains on the route, whose `cost` from here is finite; PP_NONE if steering is better. */
int32_t pp_gaining_clip(pp_clip_search *search, pp_bot_agent *agent, double cost);

/* Someone who got on from here after a wait of some `ticks`, as by a lift or a door; or PP_NONE. */
int32_t pp_waiting_clip(const pp_clip_search *search, pp_bot_agent *agent, double cost,
                        int64_t *ticks);

#endif
