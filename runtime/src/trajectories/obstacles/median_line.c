#include "trajectories/obstacles/median_line.h"

#include <math.h>
#include <string.h>

#include "learning/dense.h"
#include "trajectories/weiszfeld.h"

enum { POINTS = PP_PATH_STRETCH, VALUES = PP_PATH_STRETCH_VALUES };
enum { BEFORE, MIDDLE, AFTER, STRETCHES };
_Static_assert(PP_PATH_LINE_VALUES == STRETCHES * VALUES, "a line is three stretches");

void pp_path_put_line(const pp_point *line, int64_t row, int64_t size, float *table) {
    for (int64_t stretch = 0; stretch < STRETCHES; stretch++) {
        float *values = table + (stretch * size + row) * VALUES;
        for (int64_t at = 0; at < POINTS; at++) {
            values[at] = (float)line[1 + at * STRETCHES + stretch].x;
            values[POINTS + at] = (float)line[1 + at * STRETCHES + stretch].y;
        }
    }
}

void pp_path_get_line(const float *table, int64_t size, int64_t row, pp_point *line) {
    for (int64_t stretch = 0; stretch < STRETCHES; stretch++) {
        const float *values = table + (stretch * size + row) * VALUES;
        for (int64_t at = 0; at < POINTS; at++) {
            line[1 + at * STRETCHES + stretch] = (pp_point){values[at], values[POINTS + at]};
        }
    }
}

static pp_path_stretches stretches_of(pp_path_lines lines, int64_t stretch) {
    return (pp_path_stretches){lines.table + stretch * lines.size * VALUES, lines.rows,
                               lines.weights, lines.count};
}

void pp_path_median_line(pp_path_lines lines, double softness, int64_t rounds, pp_point *line) {
    float median[STRETCHES][VALUES];
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
        pp_path_mean_stretch(stretches_of(lines, stretch), median[stretch]);
        pp_path_weiszfeld(stretches_of(lines, stretch), softness, 1, rounds, median[stretch]);
    }
    pp_path_get_line((const float *)median, 1, 0, line);
}

/* A cubic through four even steps, a third of the way from the second value to the third. */
static float a_third_on(float before, float from, float to, float after) {
    return (60 * from + 30 * to - 5 * before - 4 * after) / 81;
}

/* Adds to the points beside the middle stretch, on one axis. Shifts are 0 at both ends of a line,
 * which are two points from that stretch, and go on beyond them as a sine does. */
static void spread_shifts(const float *shifts, float *before, float *after) {
    float padded[POINTS + 4], *own = padded + 2;
    memcpy(own, shifts, POINTS * sizeof *own);
    own[-1] = -own[0] / 2;
    own[-2] = -(own[0] + 2 * own[1]) / 3;
    own[POINTS] = -own[POINTS - 1] / 2;
    own[POINTS + 1] = -(own[POINTS - 1] + 2 * own[POINTS - 2]) / 3;
    for (int at = 0; at < POINTS; at++) {
        before[at] += a_third_on(own[at + 1], own[at], own[at - 1], own[at - 2]);
        after[at] += a_third_on(own[at - 1], own[at], own[at + 1], own[at + 2]);
    }
}

void pp_path_smooth_median_line(pp_path_lines lines, double softness, int64_t rounds,
                                pp_point *line) {
    float values[STRETCHES][VALUES], shifts[VALUES];
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
        pp_path_mean_stretch(stretches_of(lines, stretch), values[stretch]);
    }
    memcpy(shifts, values[MIDDLE], sizeof shifts);
    pp_path_weiszfeld(stretches_of(lines, MIDDLE), softness, 1, rounds, values[MIDDLE]);
    for (int at = 0; at < VALUES; at++) {
        shifts[at] = values[MIDDLE][at] - shifts[at];
    }
    for (int axis = 0; axis < VALUES; axis += POINTS) {
        spread_shifts(shifts + axis, values[BEFORE] + axis, values[AFTER] + axis);
    }
    pp_path_get_line((const float *)values, 1, 0, line);
}

int64_t pp_path_nearest_line(pp_path_lines lines, const pp_point *line) {
    float wanted[PP_PATH_LINE_VALUES], gaps[PP_PATH_LINE_VALUES], least = INFINITY;
    int64_t best = 0;
    pp_path_put_line(line, 0, 1, wanted);
    for (int64_t at = 0; at < lines.count; at++) {
        for (int64_t stretch = 0; stretch < STRETCHES; stretch++) {
            const float *own = lines.table + (stretch * lines.size + lines.rows[at]) * VALUES;
            for (int64_t value = 0; value < VALUES; value++) {
                gaps[stretch * VALUES + value] = own[value] - wanted[stretch * VALUES + value];
            }
        }
        float gap = pp_dot_f32(gaps, gaps, PP_PATH_LINE_VALUES);
        if (gap < least) {
            best = lines.rows[at];
            least = gap;
        }
    }
    return best;
}
