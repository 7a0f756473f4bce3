#include "bots/inputs.h"

#include <string.h>

#include "base/plane.h"
#include "bots/rows.h"

static const double TRY_AFTER_SECONDS = 0.2; /* Of being blocked, as a person does at a door. */
static const double BLOCKED_SPEED = 1.0 / 8; /* Of a run; being slower is being blocked, */
static const double BLOCKED_COMMAND = 0.5;   /* but only in spite of a command above this. */
static const double PRESS_SECONDS = 0.1;     /* How long each try is held, and then let go. */
static const double BUTTON_CELLS = 4;        /* The buttons are those of people this near. */

/* In squared units of the scales. They keep a key from fluttering when two choices are as good. */
static const double LEAVING_USUAL = 0.1; /* For a level other than the recorded one. */
static const double LEAVING_LAST = 0.1;  /* For a level other than the last tick's. */
static const double ANY_CHANGE = 1e-4;   /* Keeps an input that has no effect as it was recorded. */
static const int PASSES = 2;             /* Over the inputs; the second lets them trade off. */

pp_input_model pp_read_input_model(pp_reader *reader, int32_t count) {
    pp_input_model model = {.count = count};
    pp_reader_enter(reader, "inputs", PP_NONE);
    int64_t levels = pp_read_rows(reader, "values"), buttons = pp_read_rows(reader, "buttons");
    if (pp_expect(reader, levels < INT32_MAX && buttons <= count, "fewer levels and buttons")) {
        model.values = pp_read_f64(reader, "values", levels);
        model.effects = (const pp_level_effect *)pp_read_f64(reader, "effects", 5 * levels);
        model.bounds = pp_read_bounds(reader, "bounds", count, levels);
        model.buttons = pp_read_i32(reader, "buttons", buttons, 0, count);
        model.button_count = (int32_t)buttons;
        model.inertia = pp_read_number(reader, "inertia", 0, 1);
    }
    pp_reader_leave(reader, PP_NONE);
    return model;
}

void pp_expect_levels(pp_reader *reader, const pp_input_model *model, const int32_t *levels,
                      int64_t rows) {
    bool known = pp_reader_ok(reader);
    for (int64_t row = 0; known && row < rows; row++, levels += model->count) {
        for (int32_t at = 0; at < model->count; at++) {
            known &= levels[at] < model->bounds[at + 1] - model->bounds[at];
        }
    }
    pp_expect(reader, known, "inputs within their levels");
}

/* What is still wanted of the inputs, and the direction that the body will face. */
typedef struct shortfall {
    pp_point command, facing;
    double turn, per_command, per_turn;
} shortfall;

static pp_point push_of(const pp_level_effect *effect, pp_point facing) {
    return pp_add(pp_times(effect->along_heading, facing), effect->along_axes);
}

static void add_effect(shortfall *left, const pp_level_effect *effect, double sign) {
    left->command = pp_add(left->command, pp_scale(push_of(effect, left->facing), sign));
    left->turn += sign * effect->turn;
}

static double miss_of(const shortfall *left, const pp_level_effect *effect) {
    pp_point gap = pp_sub(left->command, push_of(effect, left->facing));
    gap = pp_scale(gap, left->per_command);
    return pp_dot(gap, gap) + pp_square((left->turn - effect->turn) * left->per_turn);
}

static int32_t best_level(const shortfall *left, const pp_level_effect *effects, int64_t count,
                          int32_t usual, int32_t last) {
    int32_t best = usual;
    double least = miss_of(left, &effects[usual]);
    for (int32_t level = 0; level < count; level++) {
        /* A mouse has hundreds of levels, of which the turn alone rules out most. */
        if (pp_square((left->turn - effects[level].turn) * left->per_turn) >= least) {
            continue;
        }
        double cost = miss_of(left, &effects[level]) + ANY_CHANGE;
        if (cost < least) {
            pp_point push = push_of(&effects[level], left->facing);
            double from_usual = pp_distance(push, push_of(&effects[usual], left->facing));
            double from_last = pp_distance(push, push_of(&effects[last], left->facing));
            cost += (LEAVING_USUAL * from_usual + LEAVING_LAST * from_last) * left->per_command;
            best = cost < least ? level : best;
            least = pp_min(cost, least);
        }
    }
    return best;
}

void pp_nearest_inputs(const pp_input_model *model, const pp_wanted_motion *wanted,
                       const int32_t *usual, const int32_t *last, int32_t *chosen) {
    shortfall left = {wanted->command, pp_direction(wanted->heading + wanted->turn), wanted->turn,
                      1 / wanted->command_scale, 1 / wanted->turn_scale};
    for (int32_t at = 0; at < model->count; at++) {
        chosen[at] = usual[at];
        add_effect(&left, &model->effects[model->bounds[at] + usual[at]], -1);
    }
    bool changed = true;
    for (int pass = 0; pass < PASSES && changed; pass++) {
        changed = false;
        for (int32_t at = 0; at < model->count; at++) {
            const pp_level_effect *effects = model->effects + model->bounds[at];
            int64_t count = model->bounds[at + 1] - model->bounds[at];
            add_effect(&left, &effects[chosen[at]], 1);
            int32_t level = best_level(&left, effects, count, usual[at], last[at]);
            add_effect(&left, &effects[level], -1);
            changed |= level != chosen[at];
            chosen[at] = level;
        }
    }
}

void pp_input_selector_init(pp_input_selector *selector, const pp_clips *clips, pp_arena *arena) {
    selector->pressed = PP_NEW(arena, int32_t, clips->input_count);
    selector->tried = PP_NEW(arena, int32_t, clips->input_count);
    for (int32_t at = 0; selector->tried && at < clips->input_count; at++) {
        selector->pressed[at] = selector->tried[at] = clips->inputs[at];
    }
}

static bool hold_alike(const pp_input_model *model, const int32_t *one, const int32_t *other) {
    bool alike = true;
    for (int32_t at = 0; at < model->button_count && alike; at++) {
        alike = one[model->buttons[at]] == other[model->buttons[at]];
    }
    return alike;
}

/* The inputs of someone near here, where each way to hold the buttons is as likely. */
static const int32_t *rare_inputs(const pp_input_model *model, pp_bot_agent *agent) {
    const pp_clips *clips = &agent->map->clips;
    pp_near_row *found = agent->candidates;
    int32_t count = pp_agent_gather(agent, BUTTON_CELLS, 0, PP_NONE), distinct = 0;
    for (int32_t at = 0; at < count; at++) {
        const int32_t *inputs = pp_row_inputs(clips, found[at].row);
        bool is_new = true;
        for (int32_t known = 0; known < distinct && is_new; known++) {
            is_new = !hold_alike(model, inputs, pp_row_inputs(clips, found[known].row));
        }
        if (is_new) {
            found[distinct++] = found[at];
        }
    }
    return pp_row_inputs(clips, found[pp_random_below(&agent->random, distinct)].row);
}

void pp_select_inputs(pp_input_selector *selector, const pp_input_model *model, pp_bot_agent *agent,
                      const pp_bot_move *move, int32_t *levels) {
    const pp_motion_scales *scales = &agent->map->scales;
    const int32_t *usual =
        move->inputs ? move->inputs : pp_row_inputs(&agent->map->clips, move->row);
    size_t size = (size_t)model->count * sizeof *levels;
    pp_wanted_motion wanted = {move->command, move->turn, agent->body.heading, scales->full_command,
                               scales->fast_turn};
    pp_nearest_inputs(model, &wanted, usual, selector->pressed, levels);
    memcpy(selector->pressed, levels, size);

    bool is_slow = pp_length(agent->body.velocity) < BLOCKED_SPEED * scales->run_speed;
    bool is_pushing = pp_length(move->command) > BLOCKED_COMMAND * scales->run_speed;
    selector->blocked = is_slow && is_pushing ? selector->blocked + 1 : 0;
    int64_t since = selector->blocked - pp_ticks_in(scales, TRY_AFTER_SECONDS);
    if (since >= 0 && model->button_count) {
        int64_t ticks = pp_ticks_in(scales, PRESS_SECONDS);
        if (since % ticks == 0) {
            memcpy(selector->tried, since / ticks % 2 ? usual : rare_inputs(model, agent), size);
        }
        for (int32_t at = 0; at < model->button_count; at++) {
            levels[model->buttons[at]] = selector->tried[model->buttons[at]];
        }
    }
}
