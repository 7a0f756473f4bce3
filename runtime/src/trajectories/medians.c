#include "trajectories/medians.h"

#include "base/numbers.h"
#include "learning/dense.h"
#include "trajectories/scales.h"

enum { POINTS = PP_PATH_CHECKED_POINTS, MAX_ROUNDS = 100 };
enum { LANES = 8 }; /* Points at a time: their sums then stay in registers. */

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
    room.places = PP_NEW(arena, int32_t, medians->examples);
    room.neighbours = PP_NEW(arena, int32_t, medians->most_neighbours);
    room.shares = PP_NEW(arena, float, medians->most_neighbours);
    return room;
}

/* Lists each stroke once, with its shares of all leaves summed, and returns how many they are.
 * This is Briggs and Torczon's sparse set, which need not be cleared. */
static int32_t find_neighbours(const pp_path_medians *medians, const pp_path_median_room *room) {
    int32_t count = 0;
    for (int64_t tree = 0; tree < medians->forest.trees; tree++) {
        const int64_t *bounds = medians->starts + room->leaves[tree];
        float share = 1 / (float)(bounds[1] - bounds[0]);
        for (int64_t at = bounds[0]; at < bounds[1]; at++) {
            int32_t member = medians->members[at], place = room->places[member];
            if (place < count && room->neighbours[place] == member) {
                room->shares[place] += share;
            } else {
                room->places[member] = count;
                room->neighbours[count] = member;
                room->shares[count++] = share;
            }
        }
    }
    return count;
}

/* Weiszfeld's algorithm for some neighbouring points. Their first is at `gaps` and at `median`. */
static void find_medians(const pp_path_medians *medians, const pp_path_median_room *room,
                         int32_t count, const float *gaps, double *median) {
    float along[LANES] = {0}, across[LANES] = {0}, softness = (float)pp_square(medians->softness);
    for (int64_t turn = 0; turn < medians->rounds; turn++) {
        float pull_along[LANES] = {0}, pull_across[LANES] = {0}, total[LANES] = {0};
        for (int32_t at = 0; at < count; at++) {
            const float *own = gaps + (int64_t)room->neighbours[at] * PP_PATH_GAPS;
            for (int lane = 0; lane < LANES; lane++) {
                float x = own[lane] - along[lane], y = own[POINTS + lane] - across[lane];
                float weight = room->shares[at] / sqrtf(x * x + y * y + softness);
                pull_along[lane] += weight * x;
                pull_across[lane] += weight * y;
                total[lane] += weight;
            }
        }
        for (int lane = 0; lane < LANES; lane++) {
            along[lane] += (float)medians->step_size * pull_along[lane] / total[lane];
            across[lane] += (float)medians->step_size * pull_across[lane] / total[lane];
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        median[lane] = along[lane];
        median[POINTS + lane] = across[lane];
    }
}

void pp_path_median_shapes(const pp_path_medians *medians, const float *inputs, int64_t count,
                           const pp_path_median_room *room, double *shapes) {
    for (int64_t row = 0; row < count; row++) {
        pp_forest_leaves(&medians->forest, inputs + row * medians->forest.inputs, 1, room->leaves);
        int32_t neighbours = find_neighbours(medians, room);
        double gaps[PP_PATH_GAPS];
        for (int first = 0; first < POINTS; first += LANES) {
            find_medians(medians, room, neighbours, medians->gaps + first, gaps + first);
        }
        for (int64_t at = 0; at < PP_PATH_SHAPE; at++) {
            *shapes++ = pp_dot_f64(medians->to_shape + at * PP_PATH_GAPS, gaps, PP_PATH_GAPS);
        }
    }
}
