#include "trajectories/geometry.h"

#include "base/numbers.h"
#include "base/plane.h"

/* Ends nearer than this differ by rounding, in any unit that games use. */
static const double SHORTEST = 1e-9;

bool pp_path_goes_somewhere(pp_path_ends ends) {
    return hypot(ends.goal.x - ends.start.x, ends.goal.y - ends.start.y) >= SHORTEST;
}

void pp_path_of_stroke(const pp_path_point *points, int64_t count, pp_path_point *path) {
    int64_t last = count - 1;
    pp_path_point origin = points[0];
    pp_point chord = pp_sub(points[last].place, origin.place);
    for (int64_t at = 0; at < PP_PATH_POINTS; at++) {
        double position = (double)(at * last) / PP_PATH_LAST;
        int64_t before = pp_fewer((int64_t)position, last - 1);
        double share = position - (double)before;
        pp_path_point low = points[before], high = points[before + 1];
        pp_point place = pp_add(pp_scale(pp_sub(low.place, origin.place), 1 - share),
                                pp_scale(pp_sub(high.place, origin.place), share));
        path[at].t = (low.t - origin.t) * (1 - share) + (high.t - origin.t) * share;
        path[at].place = pp_over(place, chord);
    }
}

void pp_path_to_world(const pp_path_point *path, const pp_path_ends *ends, pp_path_point *points) {
    pp_point chord = pp_sub(ends->goal, ends->start);
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        pp_point place = pp_add(ends->start, pp_times(path[at].place, chord));
        points[at] = (pp_path_point){path[at].t, place};
    }
    /* Rounding must not move the ends: callers compare them with what they asked for. */
    points[0].place = ends->start;
    points[PP_PATH_LAST].place = ends->goal;
}

pp_path_disc pp_path_disc_in_frame(pp_path_disc disc, pp_path_ends ends) {
    pp_point chord = pp_sub(ends.goal, ends.start);
    pp_point centre = pp_over(pp_sub(disc.centre, ends.start), chord);
    return (pp_path_disc){centre, disc.radius / pp_length(chord)};
}

void pp_path_widen(const float *values, pp_path_point *path) {
    for (int64_t at = 0; at < PP_PATH_POINTS; at++) {
        path[at] = (pp_path_point){values[3 * at], {values[3 * at + 1], values[3 * at + 2]}};
    }
}

void pp_path_line(const pp_path_point *path, pp_point *line) {
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        line[at] = path[at].place;
    }
}

double pp_path_length(const pp_point *line, int64_t count) {
    double length = 0;
    for (int64_t at = 1; at < count; at++) {
        length += pp_distance(line[at], line[at - 1]);
    }
    return length;
}

void pp_path_pace(const pp_path_point *path, double *pace) {
    pace[0] = 0;
    for (int at = 1; at < PP_PATH_POINTS; at++) {
        pace[at] = pace[at - 1] + pp_distance(path[at].place, path[at - 1].place);
    }
    double length = pace[PP_PATH_LAST];
    for (int at = 1; at < PP_PATH_POINTS; at++) {
        pace[at] /= length;
    }
}

void pp_path_paced(const pp_point *route, int64_t count, const double *pace, pp_point *line) {
    double length = pp_path_length(route, count), behind = 0;
    double step = pp_distance(route[1], route[0]);
    int64_t before = 0;
    for (int at = 0; at < PP_PATH_LAST; at++) {
        double stop = pace[at] * length;
        while (before < count - 2 && behind + step <= stop) {
            behind += step;
            before++;
            step = pp_distance(route[before + 1], route[before]);
        }
        double share = step > 0 ? (stop - behind) / step : 0;
        line[at] = pp_add(route[before], pp_scale(pp_sub(route[before + 1], route[before]), share));
    }
    line[PP_PATH_LAST] = route[count - 1];
}

double pp_path_gap(const pp_point *first, const pp_point *second) {
    double total = 0;
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        total += pp_distance(first[at], second[at]);
    }
    return total / PP_PATH_POINTS;
}
