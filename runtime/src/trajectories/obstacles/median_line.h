/* The line of least weighted distance from many others, point by point: Weiszfeld's method. */
#ifndef PP_PATH_MEDIAN_LINE_H
#define PP_PATH_MEDIAN_LINE_H

#include "trajectories/obstacles/bundle.h"

/* Lines nearer than `softness` count alike. The `rounds` begin at the mean. */
pp_point pp_path_median_point(const float *x, const float *y, const float *weights, int64_t count,
                              double softness, int64_t rounds);

/* The same for each point of a bundle's candidates. */
void pp_path_median_line(pp_path_bundle *bundle, const double *weights, double softness,
                         int64_t rounds, pp_point *line);

#endif
