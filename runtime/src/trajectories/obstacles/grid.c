#include "trajectories/obstacles/grid.h"

#include "base/numbers.h"

static const double COARSER = 1.05; /* The step's growth, until the nodes fit. */
/* Bounds that search, whatever the box. A strip has up to three times its nodes, and needs 23. */
enum { MAX_TRIALS = 64 };

static pp_path_axis axis_of(double low, double high, double step, int64_t most) {
    int32_t count = (int32_t)pp_whole((high - low) / step, 0, most) + 2;
    return (pp_path_axis){low, high, (high - low) / (count - 1), count};
}

pp_path_grid pp_path_grid_over(pp_path_box box, int64_t nodes, int64_t most) {
    double width = box.high.x - box.low.x, height = box.high.y - box.low.y;
    double wanted = (double)pp_fewer(nodes, most);
    double step = pp_max(sqrt(width * height / wanted), (width + height) / wanted);
    for (int trial = 0;; trial++) {
        int64_t limit = trial < MAX_TRIALS ? most : 0;
        pp_path_grid grid = {axis_of(box.low.x, box.high.x, step, limit),
                             axis_of(box.low.y, box.high.y, step, limit), step};
        if ((int64_t)grid.x.count * grid.y.count <= most) {
            return grid;
        }
        step *= COARSER;
    }
}

double pp_path_axis_place(const pp_path_axis *axis, int32_t at) {
    return at == axis->count - 1 ? axis->high : at * axis->spacing + axis->low;
}

int32_t pp_path_axis_floor(const pp_path_axis *axis, double place) {
    return (int32_t)pp_whole((place - axis->low) / axis->spacing, 0, axis->count - 1);
}

pp_point pp_path_grid_place(const pp_path_grid *grid, int32_t node) {
    return (pp_point){pp_path_axis_place(&grid->x, node % grid->x.count),
                      pp_path_axis_place(&grid->y, node / grid->x.count)};
}

static int32_t nearest_on(const pp_path_axis *axis, double place) {
    int32_t low = pp_path_axis_floor(axis, place),
            high = (int32_t)pp_fewer(low + 1, axis->count - 1);
    double below = fabs(pp_path_axis_place(axis, low) - place);
    return fabs(pp_path_axis_place(axis, high) - place) < below ? high : low;
}

int32_t pp_path_grid_nearest(const pp_path_grid *grid, pp_point place) {
    return nearest_on(&grid->y, place.y) * grid->x.count + nearest_on(&grid->x, place.x);
}
