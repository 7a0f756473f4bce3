/* Styles of play: the mean signatures of clusters of sides, at several times into a game. */
#ifndef PP_STRATEGY_STYLES_H
#define PP_STRATEGY_STYLES_H

#include "base/reader.h"

/* `centres` goes by time and then by style. `shares` are the styles' among all sides. */
typedef struct pp_match_styles {
    const double *times, *scales, *centres, *shares;
    int64_t time_count, count, features;
} pp_match_styles;

pp_match_styles pp_read_match_styles(pp_reader *reader, int64_t count, int64_t features);

/* The nearest style to each signature, which was taken at the time that its one of `moments` is
 * the place of. */
void pp_match_styles_nearest(const pp_match_styles *styles, const float *signatures,
                             const int64_t *moments, int64_t count, int64_t *nearest);

#endif
