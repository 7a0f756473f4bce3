/* Sorting that takes no room from the caller, and gives the same order on every platform. */
#ifndef PP_PATH_SORTING_H
#define PP_PATH_SORTING_H

#include <stdbool.h>
#include <stdint.h>

/* Sorts rows of up to four values by their first, then by their second, and so on. */
void pp_path_sort(double *rows, int64_t count, int64_t width);

/* Whether the first values of the rows never fall. */
bool pp_path_is_in_order(const double *rows, int64_t count, int64_t width);

#endif
