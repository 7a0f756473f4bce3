#include "bots/fight_matching.h"

#include "base/plane.h"
#include "bots/matching.h"
#include "bots/rows.h"

/* Each feature is scaled so that a difference of 1 is about as bad as any other. Below the fine
 * angle, angles count in proportion, and above it by their ratio; so too with the fine rate. */
static const double FINE_ANGLE = 6 / PP_DEGREES_A_RADIAN;
static const double FINE_RATE = 0.8;   /* Radians a second. */
static const double ANGLE = 2.2;       /* For each factor of e. */
static const double RANGE = 1.6;       /* For each factor of e. */
static const double ANGULAR_SPEED = 1; /* For the opponent's and the bot's own. */
static const double VELOCITY = 1.3;    /* For a run. */
static const double PITCH = 0.05;      /* For each degree. */
static const double UNSEEN = 3;        /* For an opponent who is out of sight. */
static const double FIRING = 2.5;      /* Keeps a burst going, and a pause. */
static const double AGE = 1.5;         /* Between a new fight and one that is under way, */
static const double AGE_SECONDS = 0.7; /* as it is after this long. */

/* In units of mismatch. */
static const double CONTINUE_BONUS = 8;    /* So that the bot does not flit between fights. */
static const double OTHER_PLAYER_COST = 6; /* Keeps the bot to its player's style. */
static const double ENDING = 3;            /* For a fight that ends at once. */
static const double OFF_GROUND = 2.5; /* For each cell by which a course leaves trodden ground, */
static const double MOST_OFF_CELLS = 2.5;  /* up to so many. */
static const double ON_GROUND_CELLS = 0.8; /* There is ground this far from a node's centre. */

enum {
    CANDIDATES = 1500, /* The most that a search looks at, so that more data costs no time. */
    PROBES = 2 * PP_FIGHT_DIRECTIONS
};
static const double NEAR_PROBE_SECONDS = 0.15; /* Of running, to the first probe in a direction, */
static const double FAR_PROBE_SECONDS = 0.35;  /* and to the second. */

void pp_fight_features(const pp_motion_scales *scales, const pp_fight_situation *situations,
                       int64_t count, float *features) {
    const double vast = 1e15; /* Sums of squares of features fit in 32 bits. */
    double fine_rate = FINE_RATE * scales->tick, per_run = VELOCITY / scales->run_speed;
    for (const pp_fight_situation *own = situations; own < situations + count; own++) {
        double values[PP_FIGHT_FEATURES] = {
            ANGLE * asinh(own->angle / FINE_ANGLE),
            RANGE * log(own->distance / scales->cell + 1),
            PITCH * own->pitch_error,
            ANGULAR_SPEED * asinh(own->bearing_rate / fine_rate),
            ANGULAR_SPEED * asinh(own->turning / fine_rate),
            own->velocity.x * per_run,
            own->velocity.y * per_run,
            UNSEEN * own->is_unseen,
            FIRING * own->was_firing,
            AGE * pp_min(own->age * scales->tick / AGE_SECONDS, 1),
        };
        for (int at = 0; at < PP_FIGHT_FEATURES; at++) {
            *features++ = (float)pp_clamp(values[at], -vast, vast);
        }
    }
}

/* The fights were elsewhere, so those that would lead into a wall here cost more. This gives, for
 * each direction from the bearing, the cells by which its worse probe is off the ground. */
static void probe_ground(const pp_bot_agent *agent, double bearing, double *hazards) {
    const pp_nav *nav = &agent->map->nav;
    double cells_a_second = agent->map->scales.run_speed / agent->map->scales.tick / nav->cell;
    double reaches[] = {NEAR_PROBE_SECONDS * cells_a_second, FAR_PROBE_SECONDS * cells_a_second};
    double most = MOST_OFF_CELLS + ON_GROUND_CELLS, radius = reaches[1] + most;
    float x[PROBES], y[PROBES], gaps[PROBES];
    pp_point way = pp_direction(bearing), turn = pp_direction(PP_TAU / PP_FIGHT_DIRECTIONS);
    for (int probe = 0; probe < PROBES; probe++) {
        x[probe] = (float)(way.x * reaches[probe % 2]);
        y[probe] = (float)(way.y * reaches[probe % 2]);
        gaps[probe] = (float)(most * most);
        way = probe % 2 ? pp_times(way, turn) : way;
    }
    pp_nav_scan scan = pp_nav_scan_around(nav, agent->body.place, radius * nav->cell);
    for (int32_t node = pp_nav_scan_next(&scan); node != PP_NONE; node = pp_nav_scan_next(&scan)) {
        pp_point offset =
            pp_scale(pp_sub(nav->centres[node].place, agent->body.place), 1 / nav->cell);
        if (pp_dot(offset, offset) < radius * radius) {
            float east = (float)offset.x, north = (float)offset.y;
            float rise = (float)((nav->centres[node].height - agent->body.height) / nav->cell);
            for (int probe = 0; probe < PROBES; probe++) {
                float across = east - x[probe], along = north - y[probe];
                float gap = across * across + along * along + rise * rise;
                gaps[probe] = gap < gaps[probe] ? gap : gaps[probe];
            }
        }
    }
    for (int probe = 0; probe < PROBES; probe += 2) {
        hazards[probe / 2] =
            pp_max(sqrt(pp_max(gaps[probe], gaps[probe + 1])) - ON_GROUND_CELLS, 0);
    }
}

typedef struct fight_search {
    const pp_fight_index *fights;
    const pp_fight_query *query;
    pp_bot_agent *agent;
    float features[PP_FIGHT_FEATURES];
    double hazards[PP_FIGHT_DIRECTIONS], lookahead, least;
    int32_t best;
} fight_search;

/* The terms that every candidate is judged by. The sum has a fixed order that suits vectors. */
static inline double first_cost(const fight_search *search, int32_t row) {
    const float *features = search->fights->features + (int64_t)row * PP_FIGHT_FEATURES;
    float squares[PP_FIGHT_FEATURES];
    for (int at = 0; at < PP_FIGHT_FEATURES; at++) {
        squares[at] = (features[at] - search->features[at]) * (features[at] - search->features[at]);
    }
    float even = (squares[0] + squares[4]) + (squares[2] + squares[6]) + squares[8];
    float odd = (squares[1] + squares[5]) + (squares[3] + squares[7]) + squares[9];
    return even + odd - search->query->quality * search->fights->quality[row];
}

/* The costs that come after the noise are never negative, so most rows are out before them. */
static void consider(fight_search *search, int32_t row, double cost) {
    const pp_fight_index *fights = search->fights;
    double noise = 0;
    if (!pp_gumbel_exceeds(&search->agent->random, cost - search->least, &noise)) {
        return;
    }
    const pp_clips *clips = &search->agent->map->clips;
    const float *conditions = fights->conditions + (int64_t)row * clips->condition_count;
    int32_t player = search->query->player;
    cost += pp_condition_mismatch(clips, conditions, search->agent->body.conditions) - noise;
    cost += OFF_GROUND * search->hazards[fights->course[row]] * fights->pace[row];
    cost += ENDING * pp_square(pp_max(1 - (fights->last[row] - row) / search->lookahead, 0));
    cost += player != PP_NONE && fights->player[row] != player ? OTHER_PLAYER_COST : 0;
    if (cost < search->least) {
        search->least = cost;
        search->best = row;
    }
}

/* Evenly spread rows of a list, or without one of all. Of a short one, each comes several times. */
static void consider_spread(fight_search *search, const int32_t *rows, int32_t count, double draw) {
    double stride = (double)count / CANDIDATES;
    for (int at = 0; at < CANDIDATES; at++) {
        int32_t place = (int32_t)pp_fewer((int32_t)((at + draw) * stride), count - 1);
        int32_t row = rows ? rows[place] : place;
        double cost = first_cost(search, row);
        if (cost < search->least + PP_MOST_GUMBEL) {
            consider(search, row, cost);
        }
    }
}

int32_t pp_fight_search(const pp_fight_index *fights, pp_bot_agent *agent,
                        const pp_fight_query *query) {
    fight_search search = {.fights = fights, .query = query, .agent = agent, .least = INFINITY};
    search.lookahead = pp_ticks_in(&agent->map->scales, PP_FIGHT_COURSE_MS / 1000.0);
    pp_fight_features(&agent->map->scales, &query->situation, 1, search.features);
    probe_ground(agent, query->bearing, search.hazards);
    double draw = pp_random_uniform(&agent->random);
    if (query->present != PP_NONE) {
        consider(&search, query->present, first_cost(&search, query->present) - CONTINUE_BONUS);
    }
    if (query->player != PP_NONE) {
        const int32_t *bounds = fights->player_bounds + query->player;
        consider_spread(&search, fights->by_player + bounds[0], bounds[1] - bounds[0], draw);
    }
    consider_spread(&search, NULL, fights->count, draw);
    return search.best;
}
