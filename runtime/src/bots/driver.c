#include "bots/driver.h"

#include <string.h>

#include "base/plane.h"
#include "bots/rows.h"

/* Speeds are shares of the cruising speed, and turns of full lock. */
static const double ROLLING_SPEED = 0.03; /* A slower step says nothing of the course. */
static const double DRIVING_SPEED = 0.3; /* Below this, yaw is a better guide than the last step. */
static const double PEDAL_SECONDS = 0.25; /* To make up a difference in speed. */

static const int32_t MAX_KEY_SETTINGS = 9; /* Steering with more is a wheel or a stick. */
static const double TAP_SECONDS = 0.08;    /* About the shortest press of a finger. */

static const double GAIN_SECONDS = 6; /* The memory of the steering's measured gain. */
static const double GAIN_PRIOR = 0.1; /* The recorded gain counts as much as steering held so. */
static const double GAIN_RANGE = 3;   /* The measured gain stays within this factor of it. */
static const double BLOW_LOCKS = 1.5; /* A turn that is off by more is a collision. */

static const double DRIFT_SLACK = 0.3; /* A drift ends if it turns so much more than is wanted. */
static const double DRIFT_ENTRY = 0.2; /* The least steering that gives a drift its side. */
static const double DRIFT_SPEED = 0.4; /* A slower vehicle does not slide. */
/* Between drifts. One that pulls the wrong way for longer is ended. */
static const double DRIFT_PAUSE_SECONDS = 0.2;
/* No drift is begun above this multiple of the wanted speed, unless it is needed. */
static const double DRIFT_PACE = 1.05;

static const double STUCK_SECONDS = 1.3; /* A vehicle is stuck, and tries as long to get free, */
static const double STUCK_SPEED = 0.06; /* if in that time it gets no further than at this speed. */
static const double PUSH_SECONDS = 4;   /* One that cannot reverse has longer, to slide along. */
/* Every so many tries go forwards, as there may be no reverse, or a wall behind. */
static const int64_t FORWARD_TRY = 3;
static const int64_t TRIES_BEFORE_BUTTONS = 3; /* Then other buttons are tried, such as a reset. */

pp_driver pp_driver_of(const pp_vehicle *vehicle, double tick, bool has_yaw) {
    return (pp_driver){.vehicle = vehicle,
                       .has_yaw = has_yaw,
                       .can_brake = vehicle->pedals.count && vehicle->pedals.effects[0] < 0,
                       .pursuit = pp_vehicle_pursuit_ticks(vehicle, tick)};
}

/* Least squares with forgetting, of the turns that were made on the expected ones. */
static void measure_gain(pp_driver *driver, const pp_motion_scales *scales, double speed) {
    const pp_vehicle *vehicle = driver->vehicle;
    double gain = pp_vehicle_gain(vehicle, speed);
    driver->expected += (gain * driver->steered - driver->expected) / (vehicle->delay + 1);
    if (!driver->side &&
        fabs(driver->turned - driver->expected) < BLOW_LOCKS * gain * vehicle->lock) {
        double rate = 1.0 / pp_ticks_in(scales, GAIN_SECONDS);
        driver->products += rate * (driver->turned * driver->expected - driver->products);
        driver->squares += rate * (pp_square(driver->expected) - driver->squares);
    }
}

static double measured_gain(const pp_driver *driver) {
    double prior = pp_square(GAIN_PRIOR * driver->vehicle->lock);
    return pp_clamp((driver->products + prior) / (driver->squares + prior), 1 / GAIN_RANGE,
                    GAIN_RANGE);
}

static void observe(pp_driver *driver, const pp_bot_agent *agent, const pp_bot_move *move) {
    const pp_body *body = &agent->body;
    double speed = pp_length(body->velocity), before = driver->course;
    double share = speed / driver->vehicle->cruise, course = pp_angle(body->velocity);
    if (driver->has_yaw) {
        before = body->heading;
    } else if (body->teleported || speed > fabs(driver->speed) + driver->vehicle->cruise) {
        /* A vehicle that is put back on the track is set along it. */
        before = pp_angle(move->command);
        share = 0;
    }
    /* Without yaw, only a vehicle that has just been put in reverse is taken to go backwards. */
    bool reversed_lately = driver->tries && body->now < driver->escape_until + driver->pursuit;
    bool is_backing = (driver->has_yaw || reversed_lately) && cos(course - before) < 0;
    if (share > DRIVING_SPEED && !is_backing && driver->speed > 0) {
        /* The last step shows the course of half a tick ago. */
        course += driver->expected / 2;
        driver->turned = pp_wrap_radians(course - driver->course) / body->passed;
        measure_gain(driver, &agent->map->scales, speed);
        driver->course = course;
    } else if (driver->has_yaw || share < ROLLING_SPEED) {
        driver->course = before;
    } else {
        driver->course = is_backing ? course + PP_PI : course;
    }
    driver->speed = is_backing ? -speed : speed;
}

/* The nearest setting. Keys are tapped, so that on average they give what lies between. */
static int32_t tapped(pp_driver *driver, const pp_bot_agent *agent, double effect) {
    const pp_vehicle_control *steering = &driver->vehicle->steering;
    if (steering->count > MAX_KEY_SETTINGS) {
        return pp_control_nearest(steering, effect);
    }
    int64_t ticks = pp_ticks_in(&agent->map->scales, TAP_SECONDS);
    effect = pp_clamp(effect, steering->effects[0], steering->effects[steering->count - 1]);
    if (agent->body.now >= driver->tap_until) {
        driver->tap = pp_control_nearest(steering, effect + driver->owed);
        driver->tap_until = agent->body.now + ticks;
    }
    driver->owed += (effect - steering->effects[driver->tap]) / ticks;
    return driver->tap;
}

/* The recorded driver's, as long as the drift can turn as little as is wanted. */
static int32_t drift_side(pp_driver *driver, const pp_bot_agent *agent, const pp_bot_move *move,
                          double effect) {
    const pp_vehicle *vehicle = driver->vehicle;
    const pp_bot_map *map = agent->map;
    int64_t pause = pp_ticks_in(&map->scales, DRIFT_PAUSE_SECONDS);
    double widest = vehicle->drift.pull - vehicle->drift.scale * vehicle->lock;
    /* The vehicle is somewhere past its row, and a late release misses the bend. */
    int32_t side = map->lines.drift[pp_row_ahead(&map->clips, move->row, 1)];
    if (driver->speed < DRIFT_SPEED * vehicle->cruise || side == -driver->side) {
        return 0;
    }
    if (driver->side) {
        driver->astray = driver->turned * side < 0 ? driver->astray + 1 : 0;
        bool holds =
            driver->astray <= pause && side * effect > widest - DRIFT_SLACK * vehicle->lock;
        return holds ? side : 0;
    }
    if (agent->body.now < driver->drift_ended + pause ||
        map->lines.drift[pp_row_ahead(&map->clips, move->row, 2 * pause)] != side) {
        return 0;
    }
    bool is_wanted =
        driver->speed < DRIFT_PACE * pp_length(move->command) || fabs(effect) > vehicle->lock;
    return is_wanted && side * effect > widest ? side : 0;
}

static void steer(pp_driver *driver, const pp_bot_agent *agent, const pp_bot_move *move,
                  double effect, int32_t *levels) {
    const pp_vehicle *vehicle = driver->vehicle;
    const pp_vehicle_drift *drift = &vehicle->drift;
    int64_t now = agent->body.now;
    double scale = 1, pull = 0;
    if (drift->column != PP_NONE) {
        int32_t side = drift_side(driver, agent, move, effect);
        if (side && !driver->side) {
            driver->drift_began = now;
            driver->astray = 0;
            double least = drift->pull + drift->scale * DRIFT_ENTRY * vehicle->lock;
            effect = side * pp_max(side * effect, least);
        } else if (driver->side && !side) {
            driver->drift_ended = now;
            driver->swing = drift->carry * driver->steered;
            driver->swing_until = now + pp_fewer(drift->carry_ticks, now - driver->drift_began);
        }
        driver->side = side;
        levels[drift->column] = side != 0;
        scale = side ? drift->scale : 1;
        pull = side * drift->pull + (now < driver->swing_until ? driver->swing : 0);
    }
    int32_t setting = tapped(driver, agent, (effect - pull) / scale);
    pp_control_apply(&vehicle->steering, setting, levels);
    driver->steered = pull + scale * vehicle->steering.effects[setting];
}

static bool is_escaping(pp_driver *driver, const pp_bot_agent *agent) {
    const pp_motion_scales *scales = &agent->map->scales;
    const pp_body *body = &agent->body;
    int64_t patience = pp_ticks_in(scales, driver->can_brake ? STUCK_SECONDS : PUSH_SECONDS);
    double moved =
        pp_distance(body->place, driver->anchor) / (STUCK_SPEED * driver->vehicle->cruise);
    if (body->teleported || moved > pp_ticks_in(scales, STUCK_SECONDS)) {
        driver->anchor = body->place;
        driver->anchored_at = body->now;
        /* A vehicle that was only being held, as at the start, must not drive off on that lock. */
        if (driver->speed > 0 || body->teleported) {
            driver->escape_until = pp_fewer(driver->escape_until, body->now);
        }
        driver->tries = driver->speed > DRIVING_SPEED * driver->vehicle->cruise ? 0 : driver->tries;
    }
    if (body->now < driver->escape_until) {
        driver->anchored_at = body->now;
    } else if (body->now - driver->anchored_at > patience) {
        driver->tries++;
        driver->escape_until = body->now + patience;
    }
    return body->now < driver->escape_until;
}

void pp_driver_press(pp_driver *driver, const pp_input_model *inputs, const pp_bot_agent *agent,
                     const pp_bot_move *move, int32_t *levels) {
    const pp_vehicle *vehicle = driver->vehicle;
    const pp_bot_map *map = agent->map;
    memcpy(levels, pp_row_inputs(&map->clips, move->row), (size_t)inputs->count * sizeof *levels);
    observe(driver, agent, move);
    double speed = pp_vehicle_steered_speed(vehicle, agent->body.velocity);
    double turn = move->turn, wanted = pp_length(move->command);
    if (wanted > 0) {
        double angle = pp_wrap_radians(pp_angle(move->command) - driver->course);
        turn = move->curvature * speed + 2 * angle / driver->pursuit;
    }
    double effect = turn / (pp_vehicle_gain(vehicle, speed) * measured_gain(driver));
    double push = map->lines.push[move->row];
    push += (wanted - driver->speed) / pp_ticks_in(&map->scales, PEDAL_SECONDS);
    if (is_escaping(driver, agent)) {
        /* A try is in reverse on opposite lock, or else at full power on it. */
        effect = copysign(vehicle->lock, -effect);
        push =
            driver->can_brake && driver->tries % FORWARD_TRY ? -vehicle->cruise : vehicle->cruise;
        /* The controls are set afterwards, so this changes only the other inputs. */
        for (int32_t at = 0; driver->tries > TRIES_BEFORE_BUTTONS && at < inputs->count; at++) {
            levels[at] =
                (int32_t)((levels[at] + 1) % (inputs->bounds[at + 1] - inputs->bounds[at]));
        }
    }
    steer(driver, agent, move, effect, levels);
    if (vehicle->pedals.count) {
        pp_control_apply(&vehicle->pedals, pp_control_nearest(&vehicle->pedals, push), levels);
    }
}
