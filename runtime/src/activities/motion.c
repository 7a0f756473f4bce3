#include "activities/motion.h"

#include "activities/periodic.h"
#include "base/numbers.h"
#include "base/plane.h"

/* The signals are in the order of their names in playprint/activities/live/motion.py. */
enum { BODY_SIGNALS = 13, PAIR_SIGNALS = 11 };
enum { MAX_PAIRS = PP_SERIES_MAX_BODIES * PP_SERIES_MAX_BODIES };
/* Added to a length that divides, so that what has no direction gives 0. */
static const double TINY = 1e-12;

typedef struct body {
    pp_point position, step, facing;
} body;

pp_series_motion pp_read_series_motion(pp_reader *reader, int64_t channels) {
    int64_t bodies = pp_read_rows(reader, "bodies"), pairs = pp_read_rows(reader, "pairs");
    if (!pp_expect(reader, bodies <= PP_SERIES_MAX_BODIES && pairs <= MAX_PAIRS, "fewer bodies")) {
        return (pp_series_motion){0};
    }
    pp_series_motion motion = {.body_count = bodies, .pair_count = pairs};
    motion.bodies = pp_read_i64(reader, "bodies", 3 * bodies, 0, channels);
    motion.pairs = pp_read_i64(reader, "pairs", 2 * pairs, 0, bodies);
    return motion;
}

int64_t pp_series_motion_count(const pp_series_motion *motion) {
    return BODY_SIGNALS * motion->body_count + PAIR_SIGNALS * motion->pair_count;
}

/* At a steady speed, the level of acceleration hangs on the last bit of two lengths, and each
 * platform's hypot rounds that in its own way. This is a plain root and one step of Newton's
 * method, with the residual arranged as in Borges, "An Improved Algorithm for hypot(a,b)". */
static double length_of(pp_point vector) {
    double x = fabs(vector.x), y = fabs(vector.y);
    double longer = x > y ? x : y, shorter = x > y ? y : x;
    double root = sqrt(longer * longer + shorter * shorter);
    if (root == 0) {
        return longer;
    }
    double over_shorter = root - shorter, over_longer = root - longer;
    double diagonal = longer * (2 * over_shorter - longer) +
                      (over_shorter - 2 * (longer - shorter)) * over_shorter;
    double flat = 2 * over_longer * (longer - 2 * shorter) +
                  ((4 * over_longer - shorter) * shorter + over_longer * over_longer);
    return root - (root <= 2 * shorter ? diagonal : flat) / (2 * root);
}

static pp_point conjugate(pp_point vector) { return (pp_point){vector.x, -vector.y}; }

static double radians(double degrees) { return degrees * (PP_PI / 180); }

static void store(const double *values, int count, float *signals) {
    for (int at = 0; at < count; at++) {
        signals[at] = (float)values[at];
    }
}

static body derive_body(const int64_t *own, const double *rows, int64_t channels, float *signals) {
    int64_t x = own[0], y = own[1], yaw = own[2];
    const double *earlier = rows, *before = rows + channels, *now = rows + 2 * channels;
    pp_point step = {now[x] - before[x], now[y] - before[y]};
    pp_point last = {before[x] - earlier[x], before[y] - earlier[y]};
    pp_point facing = {NAN, NAN};
    double spin = NAN;
    if (yaw != x) {
        facing = pp_direction(radians(now[yaw]));
        spin = pp_periodic_change(radians(now[yaw]) - radians(before[yaw]), PP_TAU);
    }
    pp_point rotation = pp_times(step, conjugate(last)), ahead = pp_times(step, conjugate(facing));
    double turn = rotation.x == 0 && rotation.y == 0 ? 0 : pp_angle(rotation);
    double speed = length_of(step);
    double acceleration = speed - length_of(last), jolt = length_of(pp_sub(step, last));
    double values[BODY_SIGNALS] = {speed,        step.x,  step.y, fabs(step.x), fabs(step.y),
                                   acceleration, jolt,    turn,   fabs(turn),   spin,
                                   fabs(spin),   ahead.x, ahead.y};
    store(values, BODY_SIGNALS, signals);
    return (body){{now[x], now[y]}, step, facing};
}

static void derive_pair(const body *a, const body *b, float *signals) {
    pp_point gap = pp_sub(b->position, a->position);
    double distance = length_of(gap);
    /* This turns a vector into the frame of the line from the first body to the second. */
    pp_point to_line = {gap.x / (distance + TINY), -gap.y / (distance + TINY)};
    pp_point first = pp_times(a->step, to_line), second = pp_times(b->step, to_line);
    double values[PAIR_SIGNALS] = {
        distance,
        distance - length_of(pp_add(pp_sub(gap, b->step), a->step)),
        length_of(pp_sub(a->step, b->step)),
        pp_dot(a->step, b->step) / (length_of(pp_times(a->step, b->step)) + TINY),
        first.x,
        -second.x,
        fabs(first.y),
        fabs(second.y),
        pp_times(a->facing, to_line).x,
        -pp_times(b->facing, to_line).x,
        pp_dot(a->facing, b->facing),
    };
    store(values, PAIR_SIGNALS, signals);
}

void pp_series_derive_motion(const pp_series_motion *motion, const double *rows, int64_t channels,
                             float *signals) {
    body bodies[PP_SERIES_MAX_BODIES];
    for (int64_t at = 0; at < motion->body_count; at++, signals += BODY_SIGNALS) {
        bodies[at] = derive_body(motion->bodies + 3 * at, rows, channels, signals);
    }
    for (int64_t at = 0; at < motion->pair_count; at++, signals += PAIR_SIGNALS) {
        const int64_t *pair = motion->pairs + 2 * at;
        derive_pair(&bodies[pair[0]], &bodies[pair[1]], signals);
    }
}
