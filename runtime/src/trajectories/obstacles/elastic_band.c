#include "trajectories/obstacles/elastic_band.h"

#include "base/numbers.h"
#include "base/plane.h"

enum {
    ROUNDS = 12,     /* Enough to cover several radii, and for a bend to settle. */
    LAST_PUSHES = 2, /* One push may move a segment into the next disc. */
    RUN = 5          /* Segments that share a box, by which most discs are passed over. */
};
/* Of the smallest radius: the longest move in a round, so that no disc is jumped. */
static const double STEP = 0.4;
/* How far a point follows its neighbours, which spreads a bend smoothly. */
static const double STIFFNESS = 0.7;
/* Beside a fixed end, the free one would be thrown far without this floor. */
static const double LEAST_LEVERAGE = 0.25;
static const double TINY = 1e-300; /* For a segment or a move of no length. */

/* How far along a segment its nearest point to a centre is, and the way from there to that. */
typedef struct approach {
    double share;
    pp_point way;
} approach;

static approach approach_of(const pp_point *segment, pp_point centre) {
    pp_point step = pp_sub(segment[1], segment[0]), way = pp_sub(centre, segment[0]);
    double share = pp_clamp(pp_dot(way, step) / (pp_dot(step, step) + TINY), 0, 1);
    return (approach){share, pp_sub(way, pp_scale(step, share))};
}

double pp_path_clearance(const pp_point *line, int64_t count, pp_path_discs discs) {
    double least = INFINITY;
    for (int64_t row = 0; row < discs.count; row++) {
        double nearest = INFINITY;
        for (int64_t at = 0; at + 1 < count; at++) {
            pp_point way = approach_of(line + at, discs.rows[row].centre).way;
            nearest = pp_min(pp_dot(way, way), nearest);
        }
        least = pp_min(nearest / pp_square(discs.rows[row].radius), least);
    }
    return sqrt(least);
}

/* How far a place lies outside the box of two corners, on the axis where that is furthest. */
static double beyond_box(pp_point first, pp_point second, pp_point place) {
    double x = pp_max(pp_min(first.x, second.x) - place.x, place.x - pp_max(first.x, second.x));
    double y = pp_max(pp_min(first.y, second.y) - place.y, place.y - pp_max(first.y, second.y));
    return pp_max(x, y);
}

static void push_segment(pp_point *line, int at, pp_point centre, double radius) {
    if (beyond_box(line[at], line[at + 1], centre) >= radius) {
        return;
    }
    approach nearest = approach_of(line + at, centre);
    double gap = pp_dot(nearest.way, nearest.way);
    if (gap > 0 && gap < radius * radius) {
        double first = at > 0 ? 1 - nearest.share : 0;
        double second = at < PP_PATH_LAST - 1 ? nearest.share : 0;
        double force =
            (radius / sqrt(gap) - 1) / pp_max(first * first + second * second, LEAST_LEVERAGE);
        line[at] = pp_sub(line[at], pp_scale(nearest.way, first * force));
        line[at + 1] = pp_sub(line[at + 1], pp_scale(nearest.way, second * force));
    }
}

/* Moves each segment out of each disc in turn. The ends stay. */
static void push_out(pp_point *line, pp_path_discs discs, double margin) {
    for (int first = 0; first < PP_PATH_LAST; first += RUN) {
        int last = (int)pp_fewer(first + RUN, PP_PATH_LAST);
        pp_point low = line[first], high = low;
        for (int at = first + 1; at <= last; at++) {
            low = (pp_point){pp_min(low.x, line[at].x), pp_min(low.y, line[at].y)};
            high = (pp_point){pp_max(high.x, line[at].x), pp_max(high.y, line[at].y)};
        }
        for (int64_t row = 0; row < discs.count; row++) {
            pp_point centre = discs.rows[row].centre;
            double radius = discs.rows[row].radius * margin;
            double beyond = beyond_box(low, high, centre);
            for (int at = first; beyond < radius && at < last; at++) {
                push_segment(line, at, centre, radius);
            }
        }
    }
}

static void relax(pp_point *line, const pp_point *target, double longest) {
    pp_point before = pp_sub(line[0], target[0]);
    for (int at = 1; at < PP_PATH_LAST; at++) {
        pp_point offset = pp_sub(line[at], target[at]),
                 after = pp_sub(line[at + 1], target[at + 1]);
        pp_point move = pp_sub(pp_scale(pp_add(before, after), STIFFNESS / 2), offset);
        if (pp_dot(move, move) > longest * longest) {
            move = pp_scale(move, longest / pp_length(move));
        }
        before = pp_add(offset, move);
        line[at] = pp_add(line[at], move);
    }
}

void pp_path_pull(pp_point *line, const pp_point *target, pp_path_discs discs, double margin) {
    double smallest = INFINITY;
    for (int64_t row = 0; row < discs.count; row++) {
        smallest = pp_min(discs.rows[row].radius * margin, smallest);
    }
    for (int turn = 0; turn < ROUNDS + LAST_PUSHES; turn++) {
        if (turn < ROUNDS) {
            relax(line, target, STEP * smallest);
        }
        push_out(line, discs, margin);
    }
}
