/* What each input does, which inputs to press for a move, and which buttons to try when blocked.
 *
 * The body keeps a share of its last step, `inertia`, and makes up the rest from its velocity
 * command: the step that it would settle to if the inputs were held.
 */
#ifndef PP_BOTS_INPUTS_H
#define PP_BOTS_INPUTS_H

#include "bots/agent.h"

/* What one level of an input adds: a command along the heading, one along the map's axes, and a
 * turn. */
typedef struct pp_level_effect {
    pp_point along_heading, along_axes;
    double turn;
} pp_level_effect;

/* Each input's levels begin at its one of `bounds`, in `effects` and in the game's `values`. */
typedef struct pp_input_model {
    const pp_level_effect *effects;
    const int64_t *bounds;
    int32_t count;
    const double *values;
    const int32_t *buttons; /* The inputs that hardly move the body, such as use. */
    int32_t button_count;
    double inertia;
} pp_input_model;

/* A command and a turn from a heading, and the sizes by which a miss of each is measured. */
typedef struct pp_wanted_motion {
    pp_point command;
    double turn, heading, command_scale, turn_scale;
} pp_wanted_motion;

typedef struct pp_input_selector {
    int32_t *pressed, *tried;
    int64_t blocked;
} pp_input_selector;

/* Reads "inputs/...". */
pp_input_model pp_read_input_model(pp_reader *reader, int32_t count);

/* Fails unless these rows of levels, which are not negative, are all known. */
void pp_expect_levels(pp_reader *reader, const pp_input_model *model, const int32_t *levels,
                      int64_t rows);

/* The levels nearest to a motion, by coordinate descent from the `usual` ones. */
void pp_nearest_inputs(const pp_input_model *model, const pp_wanted_motion *wanted,
                       const int32_t *usual, const int32_t *last, int32_t *chosen);

void pp_input_selector_init(pp_input_selector *selector, const pp_clips *clips, pp_arena *arena);

/* Writes the level of each input. */
void pp_select_inputs(pp_input_selector *selector, const pp_input_model *model, pp_bot_agent *agent,
                      const pp_bot_move *move, int32_t *levels);

#endif
