/* Shell's sort, which needs no room, and gives the same order on every platform. */
#ifndef PP_PATH_SORTING_H
#define PP_PATH_SORTING_H

#include <stdint.h>

/* Sorts rows of up to four values by their first, then by their second, and so on. */
void pp_path_sort(double *rows, int64_t count, int64_t width);

#endif
