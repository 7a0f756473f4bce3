#include "trajectories/compact.h"

#include <float.h>
#include <string.h>

#include "base/numbers.h"
#include "trajectories/block_floats.h"

enum {
    AXES = 3,
    DURATION = PP_PATH_VALUES - AXES, /* Its place among a path's values. */
    END_BYTES = 4 * sizeof(float),
    RESIDUAL_BYTES = 1 + 2 * PP_PATH_RESIDUAL,
    PATH_BYTES = sizeof(float) + AXES + (size_t)2 * PP_PATH_VALUES
};

static float finite_float(double value) { return (float)pp_clamp(value, -FLT_MAX, FLT_MAX); }

/* Ends are taken from the field's centre, so that a world far from its origin loses nothing. */
static void narrow_ends(pp_path_ends ends, pp_point centre, float *values) {
    values[0] = finite_float(ends.start.x - centre.x);
    values[1] = finite_float(ends.start.y - centre.y);
    values[2] = finite_float(ends.goal.x - centre.x);
    values[3] = finite_float(ends.goal.y - centre.y);
}

static pp_path_ends widened_ends(const float *values, pp_point centre) {
    return (pp_path_ends){{finite_float(values[0]) + centre.x, finite_float(values[1]) + centre.y},
                          {finite_float(values[2]) + centre.x, finite_float(values[3]) + centre.y}};
}

static pp_path_block residual_of(const pp_path_player *player, int64_t row) {
    return (pp_path_block){player->kalman.residuals + row * PP_PATH_RESIDUAL, PP_PATH_RESIDUAL, 1,
                           2};
}

/* Without the one that it begins with. */
static pp_path_block design_of(const pp_path_player *player, int64_t row, int64_t width) {
    return (pp_path_block){player->exemplars.design + row * width + 1, width - 1, 1, 1};
}

static float *path_of(const pp_path_player *player, int64_t row) {
    return player->exemplars.paths + row * PP_PATH_VALUES;
}

static pp_path_block axis_of(const pp_path_player *player, int64_t row, int axis) {
    return (pp_path_block){path_of(player, row) + axis, PP_PATH_POINTS, AXES, 2};
}

/* A duration is kept exactly, as a sample must last a whole number of a device's frames. */
static void restore_duration(float *path, float duration) {
    for (int at = 0; at < DURATION; at += AXES) {
        path[at] = path[at] < duration ? path[at] : duration;
    }
    path[DURATION] = duration;
}

int64_t pp_path_compact_size(const pp_path_method *method, int64_t remembered, int64_t exemplars) {
    return remembered * (END_BYTES + RESIDUAL_BYTES) + exemplars * (method->width + PATH_BYTES);
}

void pp_path_round_latest(const pp_path_method *method, pp_path_player *player, int64_t count) {
    pp_point centre = method->featurizer.centre;
    int64_t remembered = player->kalman.remembered, kept = player->exemplars.count;
    for (int64_t row = pp_more(remembered - count, 0); row < remembered; row++) {
        float ends[4];
        narrow_ends(player->kalman.recent_ends[row], centre, ends);
        player->kalman.recent_ends[row] = widened_ends(ends, centre);
        pp_path_block_round(residual_of(player, row));
    }
    for (int64_t row = pp_more(kept - count, 0); row < kept; row++) {
        float duration = path_of(player, row)[DURATION];
        pp_path_block_round(design_of(player, row, method->width));
        for (int axis = 0; axis < AXES; axis++) {
            pp_path_block_round(axis_of(player, row, axis));
        }
        restore_duration(path_of(player, row), duration);
    }
}

void pp_path_compact(const pp_path_method *method, const pp_path_player *player, uint8_t *bytes) {
    for (int64_t row = 0; row < player->kalman.remembered; row++) {
        float ends[4];
        narrow_ends(player->kalman.recent_ends[row], method->featurizer.centre, ends);
        memcpy(bytes, ends, END_BYTES);
        bytes = pp_path_block_write(residual_of(player, row), bytes + END_BYTES);
    }
    for (int64_t row = 0; row < player->exemplars.count; row++) {
        memcpy(bytes, path_of(player, row) + DURATION, sizeof(float));
        bytes = pp_path_block_write(design_of(player, row, method->width), bytes + sizeof(float));
        for (int axis = 0; axis < AXES; axis++) {
            bytes = pp_path_block_write(axis_of(player, row, axis), bytes);
        }
    }
}

void pp_path_expand(const pp_path_method *method, pp_path_player *player, const uint8_t *bytes) {
    for (int64_t row = 0; row < player->kalman.remembered; row++) {
        float ends[4];
        memcpy(ends, bytes, END_BYTES);
        player->kalman.recent_ends[row] = widened_ends(ends, method->featurizer.centre);
        bytes = pp_path_block_read(residual_of(player, row), bytes + END_BYTES);
    }
    for (int64_t row = 0; row < player->exemplars.count; row++) {
        float duration = 0;
        memcpy(&duration, bytes, sizeof duration);
        player->exemplars.design[row * method->width] = 1;
        bytes = pp_path_block_read(design_of(player, row, method->width), bytes + sizeof duration);
        for (int axis = 0; axis < AXES; axis++) {
            bytes = pp_path_block_read(axis_of(player, row, axis), bytes);
        }
        restore_duration(path_of(player, row), (float)pp_clamp(duration, 0, FLT_MAX));
    }
}
