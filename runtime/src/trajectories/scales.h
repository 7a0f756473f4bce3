/* Settings that must be above zero, and the scales that turn features into standard scores. */
#ifndef PP_PATH_SCALES_H
#define PP_PATH_SCALES_H

#include "base/reader.h"

typedef struct pp_path_scores {
    const double *mean, *gain;
    double limit;
    int64_t count;
} pp_path_scores;

double pp_read_path_setting(pp_reader *reader, const char *name);

pp_path_scores pp_read_path_scores(pp_reader *reader, const char *part);

/* The clipped standard score of one column's value. */
double pp_path_score(const pp_path_scores *scores, int64_t column, double value);

#endif
