#include "bots/following.h"

#include "base/numbers.h"
#include "base/plane.h"

static const double DRIFT_SECONDS = 1;     /* To make up most of a drift. */
static const double HEADING_SECONDS = 0.3; /* To make up most of a difference in heading. */
static const double ONSET_SECONDS = 0.1;   /* For a correction to build up. */
/* People correct a course by looking up to so many radians aside, and then with keys. */
static const double MAX_ASIDE = 0.45;
static const double MOVING = 0.25;   /* Of a full command; a slower course is not looked along. */
static const double DEAD_ZONE = 0.3; /* Radians of error for which a hand at rest stays at rest. */
static const double STYLED_DEAD_ZONE = 0.5; /* In a player's style, of which rests are a part. */
static const double CATCH_UP = 1.5; /* The gain on corrections, which makes up for the dead zone. */
/* Nobody runs the same line twice, so a roaming bot sways this far about it. */
static const double SWAY_CELLS = 0.7;
static const double SWAY_SECONDS = 1.5; /* The time constant of that sway. */

static pp_point swayed(pp_clip_follower *follower, pp_bot_agent *agent) {
    double fading = 1.0 / pp_ticks_in(&agent->map->scales, SWAY_SECONDS);
    pp_point kick;
    kick.x = pp_random_normal(&agent->random);
    kick.y = pp_random_normal(&agent->random);
    follower->sway = pp_add(pp_scale(follower->sway, 1 - fading), pp_scale(kick, sqrt(2 * fading)));
    return pp_scale(follower->sway, SWAY_CELLS * agent->map->scales.cell);
}

pp_bot_move pp_follow_clip(pp_clip_follower *follower, pp_bot_agent *agent, int32_t row,
                           bool is_roaming) {
    const pp_motion_scales *scales = &agent->map->scales;
    const pp_clips *clips = &agent->map->clips;
    const pp_clip_row *recorded = &clips->rows[row];
    const pp_body *body = &agent->body;
    pp_bot_move move = pp_clip_move(clips, row);
    pp_point usual = move.command;

    /* Where each would come to rest. The command moves that point directly, so nothing swings. */
    pp_point drift = pp_sub(recorded->place, body->place);
    drift = is_roaming ? pp_add(drift, swayed(follower, agent)) : drift;
    drift =
        pp_add(drift, pp_scale(pp_sub(recorded->velocity, body->velocity), scales->coast_ticks));
    move.command = pp_add(usual, pp_scale(drift, 1.0 / pp_ticks_in(scales, DRIFT_SECONDS)));
    double limit = pp_max(pp_length(usual), scales->full_command);
    move.command = pp_scale(move.command, pp_min(limit / pp_length(move.command), 1));

    double angle = pp_wrap_radians(recorded->heading - body->heading);
    if (scales->follows_heading && pp_length(usual) > MOVING * scales->full_command) {
        angle += pp_clamp(pp_angle(pp_over(move.command, usual)), -MAX_ASIDE, MAX_ASIDE);
    }
    double ticks = pp_ticks_in(scales, HEADING_SECONDS), wanted = CATCH_UP * angle / (ticks + 1);
    follower->correction += (wanted - follower->correction) / pp_ticks_in(scales, ONSET_SECONDS);
    if (move.turn == 0 && fabs(angle) < (follower->is_styled ? STYLED_DEAD_ZONE : DEAD_ZONE)) {
        follower->correction = 0;
    }
    move.turn += follower->correction;
    move.climb += (recorded->height - body->height) / ticks;
    move.pitch_change += pp_body_pitch_to(body, clips->pitch[row]) / (ticks + 1);
    return move;
}
