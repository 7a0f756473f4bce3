/* Small functions of numbers. Headers with `static inline` are for .c files only. */
#ifndef PP_NUMBERS_H
#define PP_NUMBERS_H

#include <math.h>
#include <stdint.h>

#define PP_PI 3.14159265358979323846
#define PP_TAU (2 * PP_PI)
#define PP_DEGREES_A_RADIAN (180 / PP_PI)

/* Unlike fmin and fmax, these compile to one instruction. For a NAN they give the second. */
static inline double pp_min(double first, double second) { return first < second ? first : second; }

static inline double pp_max(double first, double second) { return first > second ? first : second; }

/* A NAN gives `least`. */
static inline double pp_clamp(double value, double least, double most) {
    return pp_min(pp_max(value, least), most);
}

static inline int64_t pp_fewer(int64_t first, int64_t second) {
    return first < second ? first : second;
}

static inline int64_t pp_more(int64_t first, int64_t second) {
    return first > second ? first : second;
}

/* A number as an integer within bounds. A plain cast of a NAN or a vast one is undefined. */
static inline int64_t pp_whole(double value, int64_t least, int64_t most) {
    return (int64_t)pp_clamp(value, (double)least, (double)most);
}

static inline double pp_square(double value) { return value * value; }

/* The same direction, from -pi up to but not including pi. */
static inline double pp_wrap_radians(double angle) {
    return angle >= -PP_PI && angle < PP_PI ? angle : angle - PP_TAU * floor(angle / PP_TAU + 0.5);
}

static inline double pp_wrap_degrees(double angle) {
    return angle >= -180 && angle < 180 ? angle : angle - 360 * floor(angle / 360 + 0.5);
}

#endif
