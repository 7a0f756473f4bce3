/* The policy of `auto` for vehicles: which recorded line to follow, and how fast. */
#ifndef PP_BOTS_LINE_POLICY_H
#define PP_BOTS_LINE_POLICY_H

#include "bots/vehicle.h"

enum { PP_REMEMBERED_FAILURES = 8 };

/* `skill` is NAN for that of the recorded drivers. `failures` are rows at which the bot stopped. */
typedef struct pp_line_policy {
    const pp_vehicle *vehicle;
    double skill, pace, pursuit;
    int32_t row;
    int64_t search_at, failure_count;
    bool is_driving;
    int32_t failures[PP_REMEMBERED_FAILURES];
} pp_line_policy;

pp_line_policy pp_line_policy_of(const pp_vehicle *vehicle, double tick, double skill);

pp_bot_move pp_line_policy_move(pp_line_policy *policy, pp_bot_agent *agent,
                                const pp_bot_target *target);

#endif
