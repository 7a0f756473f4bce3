#include "bots/body.h"

#include "base/numbers.h"
#include "base/plane.h"

static const int64_t MAX_TICKS = 1 << 28; /* Keeps sums of ticks and rows far from overflow. */
static const double TELEPORT_CELLS = 6;   /* A step of so many a tick is a respawn or a teleport. */
static const double TELEPORT_TICKS = 3;   /* In that test, a long wait counts as this many ticks. */
static const double TURN_SECONDS = 0.2;   /* For a hand to close most of an angle. */
static const double ONSET_SECONDS = 0.07; /* For a hand to get going. */
static const double COURSE_SECONDS = 0.2; /* To cancel a sideways velocity. */

int64_t pp_ticks_in(const pp_motion_scales *scales, double seconds) {
    return pp_whole(rint(seconds / scales->tick), 1, MAX_TICKS);
}

bool pp_body_observe(pp_body *body, const pp_motion_scales *scales, double seconds,
                     const pp_pose *pose) {
    double elapsed = 1;
    if (seconds >= body->seconds) {
        elapsed = (seconds - body->seconds) / scales->tick;
        if (elapsed + body->remainder < 0.5 || elapsed == 0) {
            return false;
        }
    }
    body->seconds = seconds;
    body->passed = pp_whole(rint(elapsed + body->remainder), 1, MAX_TICKS);
    body->remainder = pp_clamp(body->remainder + elapsed - body->passed, -0.5, 0.5);
    body->now += body->passed;

    pp_point place = {pose->x, pose->y}, step = pp_sub(place, body->place);
    double reach = TELEPORT_CELLS * scales->cell * pp_min(elapsed, TELEPORT_TICKS);
    body->teleported = !(pp_length(step) <= reach);
    body->velocity = body->teleported ? (pp_point){0, 0} : pp_scale(step, 1 / elapsed);
    body->turning = body->teleported ? 0 : pp_wrap_radians(pose->yaw - body->heading) / elapsed;
    body->place = place;
    body->height = pose->z;
    body->heading = pose->yaw;
    body->pitch = pose->pitch;
    return true;
}

double pp_body_pitch_to(const pp_body *body, double pitch) {
    return pp_wrap_degrees(pitch - body->pitch);
}

double pp_body_turn_by(const pp_body *body, const pp_motion_scales *scales, double angle) {
    double limit = scales->fast_turn;
    double wanted = pp_clamp(angle / (pp_ticks_in(scales, TURN_SECONDS) + 1), -limit, limit);
    return body->turning + (wanted - body->turning) / pp_ticks_in(scales, ONSET_SECONDS);
}

pp_bot_move pp_body_head_for(const pp_body *body, const pp_motion_scales *scales, pp_point aim) {
    pp_bot_move move = {.turn = 0};
    pp_point way = pp_sub(aim, body->place);
    double distance = pp_length(way);
    if (distance > 0) {
        pp_point along = pp_scale(way, 1 / distance);
        double sideways = pp_cross(along, body->velocity) * scales->coast_ticks;
        pp_point push = {scales->run_speed, -sideways / pp_ticks_in(scales, COURSE_SECONDS)};
        double size = pp_min(scales->full_command, distance) / pp_length(push);
        move.command = pp_scale(pp_times(along, push), size);
        move.turn = pp_body_turn_by(body, scales, pp_wrap_radians(pp_angle(way) - body->heading));
    }
    return move;
}
