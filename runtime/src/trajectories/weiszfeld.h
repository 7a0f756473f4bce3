/* Weiszfeld's method for the geometric median, at several points of many lines at once. */
#ifndef PP_PATH_WEISZFELD_H
#define PP_PATH_WEISZFELD_H

#include <stdint.h>

/* A stretch has so many points of a line: first all their x, and then all their y. */
enum { PP_PATH_STRETCH = 16, PP_PATH_STRETCH_VALUES = 2 * PP_PATH_STRETCH };

/* Some `rows` of a table of stretches, each with a weight. */
typedef struct pp_path_stretches {
    const float *table;
    const int32_t *rows;
    const float *weights;
    int64_t count;
} pp_path_stretches;

void pp_path_mean_stretch(pp_path_stretches stretches, float *mean);

/* Moves a stretch towards their median, point by point. Lines nearer than `softness` count alike,
 * and a `step_size` of 1 is Weiszfeld's own. */
void pp_path_weiszfeld(pp_path_stretches stretches, double softness, double step_size,
                       int64_t rounds, float *median);

#endif
