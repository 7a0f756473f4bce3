#include "bots/clip_search.h"

#include "base/plane.h"
#include "bots/matching.h"
#include "bots/rows.h"

static const double SEARCH_CELLS = 3;      /* The radius of a search; twice that for a player's. */
static const int32_t SAME_MOMENT_ROWS = 2; /* So many rows beside a followed one are repeats too. */

/* In units of mismatch. */
static const double CONTINUE_BONUS = 4;    /* So that the bot does not flit between clips. */
static const double STYLED_BONUS = 2;      /* More with a style, whose costs would make it flit. */
static const double TEMPERATURE = 0.7;     /* The scale of the noise in a choice. */
static const double OTHER_PLAYER_COST = 8; /* Keeps the bot to its player's style. */
static const double REPEAT_COST = 4;       /* For a clip that the bot has followed lately. */
static const double ROAM_BONUS = 6;        /* For a clip that makes straight for the roam target. */
static const double GAIN_BONUS = 3;        /* For a clip that gains on a target as fast as a run. */
static const double MAX_MISMATCH = 5; /* On the way to a target, steering beats a worse clip. */

static const double MIN_GAIN = 0.55; /* Of what a run would gain; steering beats a slower clip. */
static const double MAX_GAIN = 1.2;  /* More earns no further bonus. */
static const double GAIN_SECONDS = 0.5; /* Over which the gain is measured. */

static const double MIN_WAIT_SECONDS = 1;  /* Someone waited if it took longer to get through, */
static const double MAX_WAIT_SECONDS = 4;  /* and no longer than this. */
static const double THROUGH_SECONDS = 0.7; /* Of running; so far along the route is through. */
static const int64_t WAITS_TRIED = 8;      /* The lengths of wait that are looked at. */

void pp_clip_search_join(pp_clip_search *search, int32_t row) {
    if (row != search->row && search->row != PP_NONE) {
        search->followed[search->oldest] =
            (pp_row_range){search->joined - SAME_MOMENT_ROWS, search->row + SAME_MOMENT_ROWS + 1};
        search->oldest = (search->oldest + 1) % PP_REMEMBERED_CLIPS;
    }
    search->joined = row == search->row ? search->joined : row;
    search->row = row;
}

void pp_clip_search_begin(pp_clip_search *search, pp_bot_agent *agent) {
    pp_near_row *candidates = agent->candidates;
    int32_t count = pp_agent_gather(agent, SEARCH_CELLS, 2 * SEARCH_CELLS, search->row);
    pp_match_motion(agent->map, &agent->body, candidates, count);
    pp_near_row best = candidates[0];
    for (int32_t at = 0; at < count; at++) {
        best = candidates[at].cost < best.cost ? candidates[at] : best;
        candidates[at].cost += pp_row_is_in(agent->own, candidates[at].row) ? 0 : OTHER_PLAYER_COST;
    }
    candidates[count - 1].cost -= search->row == PP_NONE ? 0 : CONTINUE_BONUS;
    search->nearby = best.row;
    search->candidate_count = count;
}

static double repeat_cost(const pp_clip_search *search, int32_t row) {
    /* Stepping back within the clip would go round in circles. */
    int repeats = row >= search->joined - SAME_MOMENT_ROWS && row < search->row;
    for (int at = 0; at < PP_REMEMBERED_CLIPS; at++) {
        repeats += pp_row_is_in(search->followed[at], row);
    }
    return REPEAT_COST * repeats;
}

/* Adds the noise and the repeats to a cost, and says whether it is then below `limit`. */
static bool may_win(const pp_clip_search *search, pp_bot_agent *agent, int32_t row, double limit,
                    double *cost) {
    double noise = 0;
    if (!pp_gumbel_exceeds(&agent->random, (*cost - limit) * (1 / TEMPERATURE), &noise)) {
        return false;
    }
    *cost += repeat_cost(search, row) - TEMPERATURE * noise;
    return *cost < limit;
}

/* The present row comes last and is looked at first, as its bonus rules out most of the others. */
static int32_t best_clip(pp_clip_search *search, pp_bot_agent *agent, bool is_styled,
                         double roam_bonus) {
    int32_t best = search->nearby;
    double least = INFINITY;
    for (int32_t at = search->candidate_count - 1; at >= 0; at--) {
        int32_t row = agent->candidates[at].row;
        double cost = agent->candidates[at].cost;
        if (is_styled) {
            cost += pp_gait_cost(&search->style, &agent->map->clips, row);
            cost -= row == search->row ? STYLED_BONUS : 0;
        }
        if (may_win(search, agent, row, least + roam_bonus, &cost)) {
            cost -= roam_bonus > 0 ? roam_bonus * pp_roam_gain(&search->roam, agent, row) : 0;
            best = cost < least ? row : best;
            least = pp_min(cost, least);
        }
    }
    return best;
}

int32_t pp_any_clip(pp_clip_search *search, pp_bot_agent *agent) {
    return best_clip(search, agent, false, 0);
}

int32_t pp_roaming_clip(pp_clip_search *search, pp_bot_agent *agent) {
    bool is_styled = search->style.weight != 0;
    if (is_styled) {
        pp_gait_set_prices(&search->style);
    }
    /* In a race, every clip leads to the finish anyway. */
    if (pp_agent_finish(agent)) {
        return best_clip(search, agent, is_styled, 0);
    }
    pp_roam_update(&search->roam, agent, search->nearby);
    return best_clip(search, agent, is_styled, ROAM_BONUS);
}

static double cost_ahead(pp_bot_agent *agent, int32_t row, int64_t ticks, double limit) {
    const pp_bot_map *map = agent->map;
    return pp_route_cost(&agent->route, map->nav.node[pp_row_ahead(&map->clips, row, ticks)],
                         limit);
}

int32_t pp_gaining_clip(pp_clip_search *search, pp_bot_agent *agent, double cost) {
    int64_t ticks = pp_ticks_in(&agent->map->scales, GAIN_SECONDS);
    int32_t best = PP_NONE;
    double least = INFINITY;
    for (int32_t at = search->candidate_count - 1; at >= 0; at--) {
        int32_t row = agent->candidates[at].row;
        double own = agent->candidates[at].cost;
        if (may_win(search, agent, row, pp_min(least + GAIN_BONUS * MAX_GAIN, MAX_MISMATCH),
                    &own)) {
            double gained = cost_ahead(agent, row, 0, cost) - cost_ahead(agent, row, ticks, cost);
            double gain = pp_min(gained / ticks, MAX_GAIN);
            if (gain >= MIN_GAIN && own - GAIN_BONUS * gain < least) {
                least = own - GAIN_BONUS * gain;
                best = row;
            }
        }
    }
    return best;
}

/* The ticks until a row's player had less than `through` to go, or 0 if they never did. */
static int64_t wait_from(pp_bot_agent *agent, int32_t row, int64_t longest, double through) {
    for (int64_t tried = 1; tried <= WAITS_TRIED; tried++) {
        int64_t wait = tried * longest / WAITS_TRIED;
        if (cost_ahead(agent, row, wait, through) < through) {
            return wait;
        }
    }
    return 0;
}

int32_t pp_waiting_clip(const pp_clip_search *search, pp_bot_agent *agent, double cost,
                        int64_t *ticks) {
    const pp_motion_scales *scales = &agent->map->scales;
    int64_t shortest = pp_ticks_in(scales, MIN_WAIT_SECONDS);
    int64_t longest = pp_ticks_in(scales, MAX_WAIT_SECONDS);
    double through = cost - pp_ticks_in(scales, THROUGH_SECONDS), least = INFINITY;
    int32_t best = PP_NONE;
    for (int32_t at = 0; at < search->candidate_count; at++) {
        int32_t row = agent->candidates[at].row;
        const pp_clip_row *recorded = &agent->map->clips.rows[row];
        bool is_level = fabs(recorded->height - agent->body.height) < scales->cell;
        int64_t wait = is_level ? wait_from(agent, row, longest, through) : 0;
        double gap = pp_distance(recorded->place, agent->body.place) / scales->cell, noise = 0;
        if (wait > shortest && pp_gumbel_exceeds(&agent->random, gap - least, &noise)) {
            least = gap - noise;
            best = row;
            *ticks = wait;
        }
    }
    return best;
}
