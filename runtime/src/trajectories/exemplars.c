#include "trajectories/exemplars.h"

#include <string.h>

#include "base/numbers.h"
#include "base/plane.h"

enum { MAX_OWN_STROKES = 1 << 14 }; /* It bounds what a pack can ask for. */
static const double MAX_COST = 600; /* Keeps the odds above zero, so that some stroke is drawn. */

pp_path_sampling pp_read_path_sampling(pp_reader *reader) {
    pp_path_sampling sampling;
    sampling.own_strokes = pp_read_whole(reader, "own_strokes", 1, MAX_OWN_STROKES);
    sampling.recency = pp_read_whole(reader, "recency", 1, INT32_MAX);
    sampling.length_tolerance = pp_read_path_setting(reader, "length_tolerance");
    sampling.heading_tolerance = pp_read_path_setting(reader, "heading_tolerance");
    sampling.half_own = pp_read_path_setting(reader, "half_own");
    sampling.style_tolerance = pp_read_path_setting(reader, "style_tolerance");
    return sampling;
}

void pp_path_suitability(const pp_path_sampling *sampling, const pp_path_ends *ends, int64_t count,
                         pp_path_ends wanted, double *odds) {
    pp_point inverse = pp_over((pp_point){1, 0}, pp_sub(wanted.goal, wanted.start));
    double for_length = 0.5 / pp_square(sampling->length_tolerance);
    double for_heading = 1 / pp_square(sampling->heading_tolerance);
    for (int64_t at = 0; at < count; at++) {
        pp_point ratio = pp_times(pp_sub(ends[at].goal, ends[at].start), inverse);
        double size = pp_length(ratio);
        double cost = for_length * pp_square(log(size)) + for_heading * (1 - ratio.x / size);
        odds[at] = exp(-pp_min(odds[at] + cost, MAX_COST));
    }
}

void pp_path_keep_exemplar(pp_path_exemplars *exemplars, int64_t limit, pp_path_ends ends,
                           const double *design, int64_t width, const pp_path_point *path) {
    int64_t last = pp_fewer(exemplars->count, limit - 1), dropped = exemplars->count - last;
    if (dropped && dropped <= exemplars->spare) {
        exemplars->spare -= dropped;
        exemplars->ends += dropped;
        exemplars->design += dropped * width;
        exemplars->paths += dropped * PP_PATH_VALUES;
    } else if (dropped) {
        memmove(exemplars->ends, exemplars->ends + dropped, (size_t)last * sizeof ends);
        memmove(exemplars->design, exemplars->design + dropped * width,
                (size_t)(last * width) * sizeof(float));
        memmove(exemplars->paths, exemplars->paths + dropped * PP_PATH_VALUES,
                (size_t)last * PP_PATH_VALUES * sizeof(float));
    }
    exemplars->count = last + 1;
    exemplars->ends[last] = ends;
    for (int64_t at = 0; at < width; at++) {
        exemplars->design[last * width + at] = (float)design[at];
    }
    float *values = exemplars->paths + last * PP_PATH_VALUES;
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        *values++ = (float)path[at].t;
        *values++ = (float)path[at].place.x;
        *values++ = (float)path[at].place.y;
    }
}
