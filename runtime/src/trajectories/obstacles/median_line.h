/* The line of least weighted distance from many others, point by point. */
#ifndef PP_PATH_MEDIAN_LINE_H
#define PP_PATH_MEDIAN_LINE_H

#include "base/arena.h"
#include "trajectories/geometry.h"

/* Some lines of a table, each with a weight. A table has all points but the two ends, as the
 * stretches of Weiszfeld's method: first one stretch of each of its `size` lines, then the next.
 * A stretch has every third point. */
typedef struct pp_path_lines {
    const float *table;
    int64_t size;
    const int32_t *rows;
    const float *weights;
    int64_t count;
} pp_path_lines;

enum { PP_PATH_LINE_VALUES = 2 * (PP_PATH_POINTS - 2) }; /* In a table, for each line. */

void pp_path_put_line(const pp_point *line, int64_t row, int64_t size, float *table);

/* Writes all points but the two ends, as does the median. */
void pp_path_get_line(const float *table, int64_t size, int64_t row, pp_point *line);

/* Lines nearer than `softness` count alike. The `rounds` begin at the mean. */
void pp_path_median_line(pp_path_lines lines, double softness, int64_t rounds, pp_point *line);

/* Nearly the same for smooth lines that are 0 at both ends, in a third of the time. The way from
 * the mean to the median is found at every third point, and interpolated between them. */
void pp_path_smooth_median_line(pp_path_lines lines, double softness, int64_t rounds,
                                pp_point *line);

/* The row of the line with the least squared distance from this one. */
int64_t pp_path_nearest_line(pp_path_lines lines, const pp_point *line);

#endif
