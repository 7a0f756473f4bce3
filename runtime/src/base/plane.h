/* Points and vectors in the plane, as complex numbers. Some toolchains lack C's own. */
#ifndef PP_PLANE_H
#define PP_PLANE_H

#include <math.h>

#include "base/point.h"

static inline pp_point pp_add(pp_point a, pp_point b) { return (pp_point){a.x + b.x, a.y + b.y}; }

static inline pp_point pp_sub(pp_point a, pp_point b) { return (pp_point){a.x - b.x, a.y - b.y}; }

static inline pp_point pp_scale(pp_point a, double by) { return (pp_point){a.x * by, a.y * by}; }

static inline double pp_dot(pp_point a, pp_point b) { return a.x * b.x + a.y * b.y; }

static inline double pp_cross(pp_point a, pp_point b) { return a.x * b.y - a.y * b.x; }

static inline double pp_length(pp_point a) { return sqrt(pp_dot(a, a)); }

static inline double pp_distance(pp_point a, pp_point b) { return pp_length(pp_sub(a, b)); }

static inline double pp_angle(pp_point a) { return atan2(a.y, a.x); }

static inline pp_point pp_direction(double angle) { return (pp_point){cos(angle), sin(angle)}; }

/* `a`, turned and stretched by `b`. */
static inline pp_point pp_times(pp_point a, pp_point b) {
    return (pp_point){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/* `a` in the frame in which `b` is (1, 0). */
static inline pp_point pp_over(pp_point a, pp_point b) {
    double size = pp_dot(b, b);
    return (pp_point){pp_dot(a, b) / size, pp_cross(b, a) / size};
}

#endif
