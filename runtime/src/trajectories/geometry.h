/* The start-to-goal frame, and resampling.
 *
 * A path has PP_PATH_POINTS points with their times, and a line only the places. In the frame, the
 * start is (0, 0) and the goal is (1, 0). The chord is the straight way between them.
 */
#ifndef PP_PATH_GEOMETRY_H
#define PP_PATH_GEOMETRY_H

#include "trajectories/situation.h"

enum { PP_PATH_LAST = PP_PATH_POINTS - 1, PP_PATH_VALUES = 3 * PP_PATH_POINTS };

/* Whether the ends are far enough apart to make a frame. */
bool pp_path_goes_somewhere(pp_path_ends ends);

/* Resamples a stroke of two or more points by index, and moves it into its frame. */
void pp_path_of_stroke(const pp_path_point *points, int64_t count, pp_path_point *path);

/* Lays a path from the start to the goal. `points` may be `path`. */
void pp_path_to_world(const pp_path_point *path, const pp_path_ends *ends, pp_path_point *points);

pp_path_disc pp_path_disc_in_frame(pp_path_disc disc, pp_path_ends ends);

/* A path from the single precision in which it is kept. */
void pp_path_widen(const float *values, pp_path_point *path);

void pp_path_line(const pp_path_point *path, pp_point *line);

double pp_path_length(const pp_point *line, int64_t count);

/* The share of a path's length that lies behind each point. */
void pp_path_pace(const pp_path_point *path, double *pace);

/* A line on a route of two or more points, at the rising shares `pace` of its length. */
void pp_path_paced(const pp_point *route, int64_t count, const double *pace, pp_point *line);

/* The mean distance between the matching points of two lines. */
double pp_path_gap(const pp_point *first, const pp_point *second);

#endif
