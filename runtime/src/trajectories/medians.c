#include "trajectories/medians.h"

#include "base/numbers.h"
#include "learning/dense.h"
#include "trajectories/scales.h"

enum { MAX_ROUNDS = 100 };

pp_path_medians pp_read_path_medians(pp_reader *reader) {
    pp_path_medians own = {0};
    pp_reader_enter(reader, "forest", PP_NONE);
    own.forest = pp_read_forest(reader);
    pp_reader_leave(reader, PP_NONE);
    int64_t memberships = pp_read_rows(reader, "members"), largest = 0;
    own.examples = pp_read_rows(reader, "gaps");
    own.starts = pp_read_bounds(reader, "starts", own.forest.leaves, memberships);
    own.members = pp_read_i32(reader, "members", memberships, 0, own.examples);
    own.gaps = pp_read_f32(reader, "gaps", own.examples * PP_PATH_GAPS);
    own.to_shape = pp_read_f64(reader, "to_shape", (int64_t)PP_PATH_SHAPE * PP_PATH_GAPS);
    own.rounds = pp_read_whole(reader, "rounds", 1, MAX_ROUNDS);
    own.softness = pp_read_path_setting(reader, "softness");
    own.step_size = pp_read_number(reader, "step_size", 0, 2);
    bool filled = true;
    for (int64_t leaf = 0; own.starts && leaf < own.forest.leaves; leaf++) {
        filled &= own.starts[leaf] < own.starts[leaf + 1];
        largest = pp_more(largest, own.starts[leaf + 1] - own.starts[leaf]);
    }
    if (pp_expect(reader, filled && largest <= own.examples, "some strokes in every leaf")) {
        own.most_neighbours = pp_fewer(own.examples, largest * own.forest.trees);
    }
    return own;
}

pp_path_median_room pp_path_new_median_room(pp_arena *arena, const pp_path_medians *medians) {
    pp_path_median_room room;
    room.leaves = PP_NEW(arena, int32_t, medians->forest.trees);
    room.bounds = PP_NEW(arena, int64_t, 2 * medians->forest.trees);
    room.totals = PP_NEW(arena, float, medians->examples);
    room.neighbours = PP_NEW(arena, int32_t, medians->most_neighbours + 1);
    room.shares = PP_NEW(arena, float, medians->most_neighbours);
    return room;
}

/* Lists each stroke once, with its shares of all leaves summed. */
static pp_path_stretches find_neighbours(const pp_path_medians *medians,
                                         const pp_path_median_room *room) {
    int64_t trees = medians->forest.trees, count = 0, *bounds = room->bounds;
    int32_t *restrict neighbours = room->neighbours;
    float *restrict totals = room->totals;
    /* In a loop of their own, the waits for memory overlap. Each leaf gives way to its first
     * stroke. */
    for (int64_t tree = 0; tree < trees; tree++) {
        bounds[2 * tree] = medians->starts[room->leaves[tree]];
        bounds[2 * tree + 1] = medians->starts[room->leaves[tree] + 1];
        room->leaves[tree] = medians->members[bounds[2 * tree]];
    }
    for (int64_t tree = 0; tree < trees; tree++) {
        int64_t at = bounds[2 * tree], end = bounds[2 * tree + 1];
        float share = 1 / (float)(end - at);
        for (int32_t member = room->leaves[tree];; member = medians->members[at]) {
            neighbours[count] = member;
            count += totals[member] == 0;
            totals[member] += share;
            if (++at == end) {
                break;
            }
        }
    }
    for (int64_t at = 0; at < count; at++) {
        room->shares[at] = totals[neighbours[at]];
        totals[neighbours[at]] = 0;
    }
    return (pp_path_stretches){medians->gaps, room->neighbours, room->shares, count};
}

void pp_path_median_shapes(const pp_path_medians *medians, const float *inputs, int64_t count,
                           const pp_path_median_room *room, double *shapes) {
    for (int64_t row = 0; row < count; row++) {
        pp_forest_leaves(&medians->forest, inputs + row * medians->forest.inputs, 1, room->leaves);
        float median[PP_PATH_GAPS] = {0};
        pp_path_weiszfeld(find_neighbours(medians, room), medians->softness, medians->step_size,
                          medians->rounds, median);
        double gaps[PP_PATH_GAPS];
        for (int at = 0; at < PP_PATH_GAPS; at++) {
            gaps[at] = median[at];
        }
        for (int64_t at = 0; at < PP_PATH_SHAPE; at++) {
            *shapes++ = pp_dot_f64(medians->to_shape + at * PP_PATH_GAPS, gaps, PP_PATH_GAPS);
        }
    }
}
