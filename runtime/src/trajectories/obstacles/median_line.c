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
    /* The ends, which do not shift, are two points from the nearest of the middle stretch. */
    for (int at = 0; at < VALUES; at++) {
        float own = shifts[at];
        values[BEFORE][at] += at % POINTS > 0 ? (2 * own + shifts[at - 1]) / 3 : own / 2;
        values[AFTER][at] += at % POINTS < POINTS - 1 ? (2 * own + shifts[at + 1]) / 3 : own / 2;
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
