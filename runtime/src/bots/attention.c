#include "bots/attention.h"

#include "base/numbers.h"
#include "base/plane.h"

static const double CHASE_CELLS = 3;    /* A chase ends this near to where they were last seen. */
static const double DELAY_SPREAD = 0.3; /* Of the logarithm; reaction times are about log-normal. */

void pp_opponent_features(const double *angles, const double *distances, const uint8_t *is_present,
                          int64_t count, double *features) {
    for (int64_t at = 0; at < count; at++, features += PP_FIGHT_PREFERENCES) {
        features[0] = fabs(angles[at]);
        features[1] = log(distances[at]);
        features[2] = is_present[at];
    }
}

void pp_attention_init(pp_fight_attention *attention, const pp_combat *combat,
                       const pp_fight_skill *skill, double tick) {
    attention->combat = combat;
    attention->delay = skill->delay * combat->delay / tick;
    attention->turn_round = combat->turn_round * tick / skill->delay;
}

/* Says whether the one who was fought is among the forgotten, and then copies them to `lost`. */
static bool forget(pp_fight_attention *attention, const pp_bot_agent *agent, pp_contact *lost) {
    int64_t memory = pp_ticks_in(&agent->map->scales, PP_FIGHT_MEMORY_MS / 1000.0);
    int32_t kept = 0;
    bool is_lost = false;
    for (int32_t at = 0; at < attention->count; at++) {
        const pp_contact *contact = &attention->contacts[at];
        if (agent->body.now - contact->last_seen <= memory) {
            attention->contacts[kept++] = *contact;
        } else if (contact->serial == attention->opponent) {
            *lost = *contact;
            is_lost = true;
        }
    }
    attention->count = kept;
    return is_lost;
}

/* A free place, or else that of the furthest contact if they are further than this; or NULL. */
static pp_contact *room_for(pp_fight_attention *attention, pp_point here, pp_point place) {
    if (attention->count < PP_MAX_CONTACTS) {
        return &attention->contacts[attention->count++];
    }
    pp_contact *furthest = NULL;
    double most = pp_distance(place, here);
    for (int32_t at = 0; at < attention->count; at++) {
        pp_contact *contact = &attention->contacts[at];
        double distance = pp_distance(contact->place, here);
        if (distance > most && contact->serial != attention->opponent) {
            most = distance;
            furthest = contact;
        }
    }
    return furthest;
}

static void see(pp_fight_attention *attention, const pp_body *body, int64_t id, pp_point place,
                double height) {
    pp_contact *contact = NULL;
    for (int32_t at = 0; at < attention->count && !contact; at++) {
        contact = attention->contacts[at].id == id ? &attention->contacts[at] : NULL;
    }
    bool is_new = !contact;
    contact = is_new ? room_for(attention, body->place, place) : contact;
    if (!contact) {
        return;
    }
    if (is_new) {
        *contact = (pp_contact){.id = id,
                                .serial = ++attention->serials,
                                .first_seen = body->now,
                                .noticed_at = INFINITY};
    }
    /* After a gap, the change of bearing says nothing of their speed. */
    if (is_new || body->now - contact->last_seen > body->passed) {
        contact->bearing = NAN;
    }
    contact->place = place;
    contact->height = height;
    contact->last_seen = body->now;
}

static void track(const pp_fight_attention *attention, pp_bot_agent *agent, pp_contact *contact) {
    const pp_body *body = &agent->body;
    double bearing = pp_angle(pp_sub(contact->place, body->place));
    double change = isnan(contact->bearing) ? 0 : pp_wrap_radians(bearing - contact->bearing);
    contact->bearing = bearing;
    contact->bearing_rate = change / body->passed;
    if (contact->noticed_at == INFINITY) {
        double degrees = fabs(pp_wrap_radians(bearing - body->heading)) * PP_DEGREES_A_RADIAN;
        if (degrees < PP_FIGHT_VIEW_DEGREES ||
            pp_random_uniform(&agent->random) < attention->turn_round * body->passed) {
            double spread = exp(DELAY_SPREAD * pp_random_normal(&agent->random));
            contact->noticed_at = body->now + rint(attention->delay * spread);
        }
    }
}

static double preference_for(const pp_fight_attention *attention, const pp_bot_agent *agent,
                             const pp_contact *contact) {
    double angle = pp_wrap_radians(contact->bearing - agent->body.heading);
    double distance = pp_max(pp_distance(contact->place, agent->body.place), agent->map->nav.cell);
    uint8_t is_present = contact->serial == attention->opponent;
    double features[PP_FIGHT_PREFERENCES], sum = 0;
    pp_opponent_features(&angle, &distance, &is_present, 1, features);
    for (int at = 0; at < PP_FIGHT_PREFERENCES; at++) {
        sum += features[at] * attention->combat->preference[at];
    }
    return sum;
}

/* Among those who are in sight and have been noticed; NULL if there are none. */
static const pp_contact *pick(const pp_fight_attention *attention, const pp_bot_agent *agent) {
    const pp_contact *best = NULL;
    double most = 0;
    for (int32_t at = 0; at < attention->count; at++) {
        const pp_contact *contact = &attention->contacts[at];
        if (contact->last_seen == agent->body.now && contact->noticed_at <= contact->last_seen) {
            double preference = preference_for(attention, agent, contact);
            if (!best || preference > most) {
                most = preference;
                best = contact;
            }
        }
    }
    return best;
}

static void begin_chase(pp_fight_attention *attention, const pp_bot_agent *agent,
                        const pp_contact *lost) {
    const pp_nav *nav = &agent->map->nav;
    int32_t row = nav->rows[nav->bounds[pp_nav_nearest(nav, lost->place, lost->height)]];
    pp_bot_spot_set(&attention->chase, lost->place, row);
    attention->is_chasing = true;
    attention->chase_until =
        agent->body.now + pp_ticks_in(&agent->map->scales, PP_FIGHT_CHASE_MS / 1000.0);
}

const pp_contact *pp_attention_update(pp_fight_attention *attention, pp_bot_agent *agent,
                                      const pp_opponent *opponents, int32_t count, bool has_z) {
    const pp_body *body = &agent->body;
    if (body->teleported) {
        attention->count = 0;
        attention->is_chasing = false;
    }
    pp_contact lost;
    bool is_lost = attention->count && forget(attention, agent, &lost);
    for (int32_t at = 0; at < count; at++) {
        const pp_opponent *other = &opponents[at];
        /* Some engines list the viewer too. */
        if (other->x != body->place.x || other->y != body->place.y) {
            double height = has_z && !isnan(other->z) ? other->z : body->height;
            see(attention, body, other->id, (pp_point){other->x, other->y}, height);
        }
    }
    const pp_contact *present = NULL;
    for (int32_t at = 0; at < attention->count; at++) {
        pp_contact *contact = &attention->contacts[at];
        track(attention, agent, contact);
        present = contact->serial == attention->opponent ? contact : present;
    }
    bool is_due = !present || present->last_seen < body->now || body->now >= attention->pick_at;
    const pp_contact *picked = is_due ? pick(attention, agent) : NULL;
    if (picked) {
        present = picked;
        attention->is_chasing = false;
        attention->pick_at =
            body->now + pp_ticks_in(&agent->map->scales, PP_FIGHT_PICK_MS / 1000.0);
    } else if (is_lost && pp_random_uniform(&agent->random) < attention->combat->chase) {
        begin_chase(attention, agent, &lost);
    }
    attention->opponent = present ? present->serial : 0;
    return present;
}

const pp_bot_target *pp_attention_chase(pp_fight_attention *attention, const pp_bot_agent *agent) {
    attention->is_chasing = attention->is_chasing && agent->body.now <= attention->chase_until &&
                            pp_distance(attention->chase.place, agent->body.place) >=
                                CHASE_CELLS * agent->map->nav.cell;
    return attention->is_chasing ? &attention->chase.target : NULL;
}
