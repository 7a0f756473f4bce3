#include "trajectories/correction.h"

#include "base/numbers.h"

enum { NETWORKS, TREES, LOCAL, PARTS }; /* Of the blend. */
enum { MAX_NETWORKS = 64 };             /* A fit makes four. */

pp_path_correction pp_read_path_correction(pp_reader *reader) {
    pp_path_correction own = {.scores = pp_read_path_scores(reader, "scores")};
    own.network_count = pp_read_whole(reader, "networks", 1, MAX_NETWORKS);
    pp_network *networks = PP_NEW(reader->arena, pp_network, own.network_count);
    for (int64_t at = 0; at < own.network_count && pp_reader_ok(reader); at++) {
        pp_reader_enter(reader, "networks", at);
        networks[at] = pp_read_network(reader);
        pp_reader_leave(reader, at);
        bool fits =
            networks[at].inputs == own.scores.count && networks[at].outputs == PP_PATH_SHAPE;
        pp_expect(reader, fits, "networks from the inputs to a shape");
        own.scratch = pp_more(own.scratch, networks[at].scratch);
    }
    own.networks = networks;
    pp_reader_enter(reader, "medians", PP_NONE);
    own.medians = pp_read_path_medians(reader);
    pp_reader_leave(reader, PP_NONE);
    pp_expect(reader, own.medians.forest.inputs == own.scores.count, "trees that take the inputs");
    own.blend = pp_read_f64(reader, "blend", PARTS);
    own.amplitudes = pp_read_f32(reader, "amplitudes", PP_PATH_SHAPE);
    own.typical_residual = pp_read_path_setting(reader, "typical_residual");
    return own;
}

pp_path_correction_room pp_path_new_correction_room(pp_arena *arena,
                                                    const pp_path_correction *correction) {
    pp_path_correction_room room;
    room.inputs = PP_NEW(arena, double, correction->scores.count);
    room.scores = PP_NEW(arena, float, correction->scores.count);
    room.scratch = PP_NEW(arena, float, correction->scratch);
    room.medians = pp_path_new_median_room(arena, &correction->medians);
    return room;
}

void pp_path_correct(const pp_path_correction *correction, const pp_path_correction_room *room,
                     pp_path_prediction linear) {
    const double *blend = correction->blend;
    for (int64_t at = 0; at < correction->scores.count; at++) {
        room->scores[at] = (float)pp_path_score(&correction->scores, at, linear.inputs[at]);
    }
    double gain =
        blend[NETWORKS] * correction->typical_residual / (double)correction->network_count;
    for (int64_t which = 0; which < correction->network_count; which++) {
        const float *outputs =
            pp_network_predict(&correction->networks[which], room->scores, room->scratch);
        for (int at = 0; at < PP_PATH_SHAPE; at++) {
            linear.coefficients[at] += gain * outputs[at] * correction->amplitudes[at];
        }
    }
    double median[PP_PATH_SHAPE] = {0};
    if (blend[TREES] != 0) { /* Small data often gives them no say, and they are the slowest. */
        pp_path_median_shapes(&correction->medians, room->scores, 1, &room->medians, median);
    }
    for (int at = 0; at < PP_PATH_SHAPE; at++) {
        linear.coefficients[at] += blend[TREES] * (median[at] - linear.situational[at]) +
                                   blend[LOCAL] * linear.local_residual[at];
    }
}
