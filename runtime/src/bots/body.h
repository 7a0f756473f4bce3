/* A bot's estimate of its own motion, the scales by which motion is measured, and steering. */
#ifndef PP_BOTS_BODY_H
#define PP_BOTS_BODY_H

#include "base/point.h"
#include "playprint.h"

/* Constants are given in seconds and cells, so that none depends on a game's units. */
typedef struct pp_motion_scales {
    double tick;          /* The seconds between recorded rows. */
    double cell;          /* The width of a cell of the navigation graph. */
    double run_speed;     /* A usual running step. */
    double full_command;  /* The velocity command of someone at full speed. */
    double fast_turn;     /* The radians of a fast turn in one tick. */
    double coast_ticks;   /* How many times its last step the body still goes once it is let go. */
    bool follows_heading; /* Whether turning changes the way that the inputs move the body. */
} pp_motion_scales;

/* Time is in the model's ticks, and velocities are by the tick. The heading is in radians from x
 * towards y, and the pitch in degrees. Unknown conditions are NAN. */
typedef struct pp_body {
    double seconds, remainder;
    int64_t now, passed;
    bool teleported;
    pp_point place, velocity;
    double height, heading, pitch, turning;
    double *conditions;
} pp_body;

/* What a policy wants for the next tick. Other inputs are pressed as in the recorded `row`, or as
 * in `inputs` if there are any. `curvature` is that of the line that a vehicle follows. */
typedef struct pp_bot_move {
    pp_point command;
    double turn;
    int32_t row;
    double climb, pitch_change, curvature;
    const int32_t *inputs;
} pp_bot_move;

/* The nearest whole number of ticks, and at least 1. */
int64_t pp_ticks_in(const pp_motion_scales *scales, double seconds);

/* Takes in a pose whose yaw is a heading. If no tick has passed yet, it gives false and changes
 * nothing. With `seconds` NAN, one has passed. */
bool pp_body_observe(pp_body *body, const pp_motion_scales *scales, double seconds,
                     const pp_pose *pose);

/* The degrees from the body's pitch to another, the short way round. */
double pp_body_pitch_to(const pp_body *body, double pitch);

/* This tick's part of a turn, which builds up and dies down, no quicker than people's. */
double pp_body_turn_by(const pp_body *body, const pp_motion_scales *scales, double angle);

/* The command and the turn that take the body to a place at a run. */
pp_bot_move pp_body_head_for(const pp_body *body, const pp_motion_scales *scales, pp_point aim);

#endif
