#include "bots/fighter.h"

#include <string.h>

#include "base/plane.h"
#include "bots/fight_matching.h"
#include "bots/rows.h"

static const double SEARCH_SECONDS = 0.15; /* Between searches for a better moment. */
static const double MOST_GAIN = 0.6;       /* A tracker with more would ring. */
static const double FASTEST_BEARING = 2;   /* In fast turns; a closer pass cannot be followed. */
static const double WOBBLE_SECONDS = 1;    /* The time constant of a poor player's drift. */
static const double BURST_SECONDS = 1;     /* Shots at nobody are kept or left out for so long. */
/* The error for which a hand at rest stays at rest. */
static const double DEAD_ZONE = 10 / PP_DEGREES_A_RADIAN;

void pp_fighter_init(pp_fighter *fighter, const pp_combat *combat, const pp_bot_map *map,
                     int32_t player, double skill, pp_arena *arena) {
    const int32_t *bounds = combat->fights.player_bounds;
    pp_fight_skill own = pp_fight_skill_at(skill);
    fighter->combat = combat;
    fighter->skill = own;
    fighter->player = player != PP_NONE && bounds[player] < bounds[player + 1] ? player : PP_NONE;
    fighter->gain = pp_min(combat->gain * own.gain, MOST_GAIN);
    fighter->lead = combat->lead + own.lead * (own.lead > 0 ? 1 - combat->lead : combat->lead);
    fighter->held_fire = PP_NEW(arena, int32_t, map->clips.input_count);
    pp_attention_init(&fighter->attention, combat, &own, map->scales.tick);
}

static bool fires(const pp_combat *combat, const int32_t *inputs) {
    return combat->trigger != PP_NONE && inputs[combat->trigger] != combat->rest;
}

static double wobbled(pp_fighter *fighter, pp_bot_agent *agent) {
    if (fighter->skill.wobble > 0) {
        double fading = 1.0 / pp_ticks_in(&agent->map->scales, WOBBLE_SECONDS);
        double kick = sqrt(2 * fading) * pp_random_normal(&agent->random);
        fighter->wobble += kick - fading * fighter->wobble;
    }
    return fighter->skill.wobble * fighter->wobble;
}

static int32_t search(const pp_fighter *fighter, pp_bot_agent *agent, const pp_contact *opponent,
                      double angle, double pitch_error) {
    const pp_body *body = &agent->body;
    /* A better player's small error stands where a larger one of the recorded people's did. */
    double widening = 1 / sqrt(fighter->skill.error);
    pp_fight_query query = {
        .situation = {.angle = angle * widening,
                      .distance = pp_distance(opponent->place, body->place),
                      .pitch_error = pitch_error * widening,
                      .bearing_rate = opponent->bearing_rate,
                      .turning = body->turning,
                      .velocity = pp_times(body->velocity, pp_direction(-opponent->bearing)),
                      .is_unseen = opponent->last_seen < body->now,
                      .was_firing = fighter->was_firing,
                      .age = (double)(body->now - opponent->first_seen)},
        .bearing = opponent->bearing,
        .quality = fighter->skill.quality,
        .present = fighter->row,
        .player = fighter->player};
    return pp_fight_search(&fighter->combat->fights, agent, &query);
}

static int32_t followed_row(pp_fighter *fighter, pp_bot_agent *agent, const pp_contact *opponent,
                            double angle, double pitch_error) {
    const pp_body *body = &agent->body;
    if (opponent->serial != fighter->opponent) {
        fighter->opponent = opponent->serial;
        fighter->row = PP_NONE;
        fighter->correction = 0;
    } else {
        int64_t next = fighter->row + body->passed;
        fighter->row = next > fighter->combat->fights.last[fighter->row] ? PP_NONE : (int32_t)next;
    }
    if (fighter->row == PP_NONE || body->now >= fighter->search_at) {
        fighter->search_at = body->now + pp_ticks_in(&agent->map->scales, SEARCH_SECONDS);
        fighter->row = search(fighter, agent, opponent, angle, pitch_error);
    }
    return fighter->row;
}

/* The recorded turn, and what people's tracker adds for the difference in situation. */
static double turn_for(pp_fighter *fighter, double angle, double bearing_rate, double fast_turn) {
    const pp_fight_index *fights = &fighter->combat->fights;
    int32_t row = fighter->row;
    double error = fighter->skill.error, limit = FASTEST_BEARING * fast_turn;
    double gap = pp_wrap_radians(angle - error * fights->angle[row]);
    double drift = pp_clamp(bearing_rate - error * fights->bearing_rate[row], -limit, limit);
    double wanted = fighter->gain * gap + fighter->lead * drift;
    fighter->correction += (1 - fighter->combat->smoothing) * (wanted - fighter->correction);
    bool is_at_rest = fights->turn[row] == 0 && fabs(gap) < error * DEAD_ZONE;
    return is_at_rest ? 0 : error * fights->turn[row] + fighter->correction;
}

pp_bot_move pp_fighter_move(pp_fighter *fighter, pp_bot_agent *agent, const pp_contact *opponent) {
    const pp_combat *combat = fighter->combat;
    const pp_fight_index *fights = &combat->fights;
    const pp_body *body = &agent->body;
    double angle = pp_wrap_radians(opponent->bearing - body->heading) + wobbled(fighter, agent);
    double rise = atan2(opponent->height - body->height, pp_distance(opponent->place, body->place));
    double pitch_error = pp_body_pitch_to(body, combat->pitch_sign * rise * PP_DEGREES_A_RADIAN);
    int32_t row = followed_row(fighter, agent, opponent, angle, pitch_error);
    double error = fighter->skill.error;
    double tilt = fighter->gain * (pitch_error - error * fights->pitch_error[row]);
    const int32_t *inputs = fights->inputs + (int64_t)row * agent->map->clips.input_count;
    fighter->was_firing = fires(combat, inputs);
    return (pp_bot_move){
        .command = pp_times(fights->command[row], pp_direction(opponent->bearing)),
        .turn = turn_for(fighter, angle, opponent->bearing_rate, agent->map->scales.fast_turn),
        .climb = fights->climb[row],
        .pitch_change = error * fights->pitch_change[row] + tilt,
        .inputs = inputs};
}

void pp_fighter_at_peace(pp_fighter *fighter, pp_bot_agent *agent, pp_bot_move *move) {
    const pp_bot_map *map = agent->map;
    const int32_t *inputs = pp_row_inputs(&map->clips, move->row);
    fighter->opponent = 0;
    if (agent->body.now >= fighter->burst_until) {
        fighter->burst_until = agent->body.now + pp_ticks_in(&map->scales, BURST_SECONDS);
        fighter->fires_at_nobody = pp_random_uniform(&agent->random) < fighter->skill.stray_fire;
    }
    fighter->was_firing = fires(fighter->combat, inputs);
    if (fighter->was_firing && (map->engaged[move->row] || !fighter->fires_at_nobody)) {
        memcpy(fighter->held_fire, inputs, (size_t)map->clips.input_count * sizeof *inputs);
        fighter->held_fire[fighter->combat->trigger] = fighter->combat->rest;
        move->inputs = fighter->held_fire;
        fighter->was_firing = false;
    }
}
