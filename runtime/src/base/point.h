#ifndef PP_POINT_H
#define PP_POINT_H

/* It is laid out as a row of two doubles is, and as NumPy's complex numbers are. */
typedef struct pp_point {
    double x, y;
} pp_point;

#endif
