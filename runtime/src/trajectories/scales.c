#include "trajectories/scales.h"

#include <float.h>

#include "base/numbers.h"

double pp_read_path_setting(pp_reader *reader, const char *name) {
    return pp_read_number(reader, name, DBL_MIN, DBL_MAX);
}

pp_path_scores pp_read_path_scores(pp_reader *reader, const char *part) {
    pp_reader_enter(reader, part, PP_NONE);
    pp_path_scores scores = {.count = pp_read_rows(reader, "mean")};
    scores.mean = pp_read_f64(reader, "mean", scores.count);
    scores.gain = pp_read_f64(reader, "gain", scores.count);
    scores.limit = pp_read_number(reader, "limit", 0, FLT_MAX);
    pp_reader_leave(reader, PP_NONE);
    return scores;
}

double pp_path_score(const pp_path_scores *scores, int64_t column, double value) {
    double score = (value - scores->mean[column]) * scores->gain[column];
    return pp_clamp(score, -scores->limit, scores->limit);
}
