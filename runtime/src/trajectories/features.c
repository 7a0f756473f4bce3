#include "trajectories/features.h"

#include <string.h>

#include "base/numbers.h"
#include "base/plane.h"

enum { MAX_CONTEXT = 1 << 20 };    /* Keeps all sizes far from overflow. */
static const double LEAST = 1e-12; /* A shorter vector has no direction. */

pp_path_featurizer pp_read_path_featurizer(pp_reader *reader) {
    pp_path_featurizer own = {0};
    const double *field = pp_read_f64(reader, "field", 3);
    if (pp_expect(reader, field && field[2] > 0, "a typical length above zero") && field) {
        own.centre = (pp_point){field[0], field[1]};
        own.typical_length = field[2];
    }
    own.kinds = pp_read_whole(reader, "kinds", 0, PP_PATH_MAX_KINDS);
    own.context = pp_read_whole(reader, "context", 0, MAX_CONTEXT);
    own.vectors = pp_read_whole(reader, "vectors", 0, own.context / 2);
    own.width = PP_PATH_CHORD_FEATURES + own.context + PP_PATH_VECTOR_FEATURES * own.vectors +
                (PP_PATH_PUSH_FEATURES + PP_PATH_LAYOUT_FEATURES) * own.kinds;
    own.near_reach = pp_read_path_setting(reader, "settings/near_reach");
    own.far_reach = pp_read_path_setting(reader, "settings/far_reach");
    own.side_sharpness = pp_read_path_setting(reader, "settings/side_sharpness");
    own.centre_scale = pp_read_path_setting(reader, "settings/centre_scale");
    own.object_scale = pp_read_path_setting(reader, "settings/object_scale");
    return own;
}

static double *put(double *out, pp_point pair) {
    out[0] = pair.x;
    out[1] = pair.y;
    return out + 2;
}

/* The same direction, at a length that is a half at `scale` and never reaches 1. */
static pp_point saturated(pp_point vector, double scale) {
    return pp_scale(vector, 1 / (pp_length(vector) + scale));
}

static double *describe_chord(const pp_path_featurizer *own, pp_path_ends ends, double *out) {
    pp_point chord = pp_sub(ends.goal, ends.start);
    pp_point heading = pp_scale(chord, 1 / pp_length(chord)), doubled = pp_times(heading, heading);
    double size = pp_length(chord) / own->typical_length, log_size = log(size);
    pp_point start = pp_scale(pp_sub(ends.start, own->centre), 1 / own->typical_length);
    pp_point goal = pp_add(start, pp_scale(chord, 1 / own->typical_length));
    /* Where the field's centre lies, seen from the chord: people bend away from edges. */
    pp_point centre = pp_over(pp_scale(pp_add(start, goal), -0.5), heading);
    *out++ = log_size;
    out = put(put(put(out, heading), doubled), pp_times(doubled, doubled));
    out = put(out, pp_scale(heading, log_size));
    out = put(put(out, centre), saturated(centre, own->centre_scale * size));
    out = put(put(out, start), goal);
    *out++ = log_size * log_size;
    return out;
}

static double *describe_context(const pp_path_featurizer *own, const pp_path_situation *situation,
                                double *out) {
    pp_point chord = pp_sub(situation->ends.goal, situation->ends.start);
    pp_point heading = pp_scale(chord, 1 / pp_length(chord));
    for (int64_t at = 0; at < own->vectors; at++) {
        pp_point vector = {situation->context[2 * at], situation->context[2 * at + 1]};
        /* A pair of columns may be a direction or a place. Both readings are offered. */
        pp_point turned = pp_over(vector, heading);
        pp_point place = pp_over(pp_sub(vector, situation->ends.start), heading);
        out = put(put(out, turned), pp_scale(turned, 1 / pp_max(pp_length(turned), LEAST)));
        out = put(out, saturated(place, pp_length(chord)));
    }
    for (int64_t at = 2 * own->vectors; at < own->context; at++) {
        *out++ = situation->context[at];
    }
    return out;
}

/* `place` is in the frame, and `size` is the chord's length over the typical one. */
static void add_forces(const pp_path_featurizer *own, pp_point place, double size, double *push,
                       double *layout) {
    double inside = pp_clamp(place.x, 0, 1);
    double gap = size * pp_distance(place, (pp_point){inside, 0});
    double close = exp(-pp_square(gap / own->near_reach));
    double wide = exp(-pp_square(gap / own->far_reach));
    double first_sine = sin(PP_PI * inside), second_sine = sin(PP_TAU * inside);
    /* A blocking object is passed on its clear side; one further off may draw the path. */
    double repulsion = tanh(place.y * size / own->near_reach * own->side_sharpness) * close;
    double attraction = place.y * wide;
    push[0] += repulsion * first_sine;
    push[1] += attraction * first_sine;
    push[2] += close * first_sine;
    push[3] += attraction * second_sine;
    layout[0] += repulsion * second_sine;
    layout[1] += close * second_sine;
    layout[2] += wide * first_sine;
    layout[3] += wide * (1 - 2 * inside);
}

static void describe_kind(const pp_path_featurizer *own, const pp_path_situation *situation,
                          int64_t kind, double *push, double *layout) {
    pp_point start = situation->ends.start, chord = pp_sub(situation->ends.goal, start);
    pp_point middles = {0, 0}, nearest = {0, 0};
    double size = pp_length(chord) / own->typical_length, count = 0;
    for (int64_t at = 0; at < situation->object_count; at++) {
        if (situation->objects[at].kind == (double)kind) {
            pp_point place = pp_over(pp_sub(situation->objects[at].disc.centre, start), chord);
            add_forces(own, place, size, push, layout);
            pp_point from_middle = pp_sub(place, (pp_point){0.5, 0});
            middles = pp_add(middles, saturated(from_middle, own->object_scale));
            nearest = count == 0 || pp_length(place) < pp_length(nearest) ? place : nearest;
            count++;
        }
    }
    if (count > 0) {
        pp_point bearing = saturated(nearest, own->object_scale);
        double *out = put(put(layout + 4, pp_scale(middles, 1 / count)), bearing);
        out[0] = 1 - pp_length(bearing);
        out[1] = log(1 + count);
    }
}

void pp_path_features(const pp_path_featurizer *featurizer, const pp_path_situation *situation,
                      double *features) {
    memset(features, 0, (size_t)featurizer->width * sizeof *features);
    double *context = describe_chord(featurizer, situation->ends, features);
    double *pushes = describe_context(featurizer, situation, context);
    double *layouts = pushes + featurizer->kinds * PP_PATH_PUSH_FEATURES;
    for (int64_t kind = 0; kind < featurizer->kinds; kind++) {
        describe_kind(featurizer, situation, kind, pushes + kind * PP_PATH_PUSH_FEATURES,
                      layouts + kind * PP_PATH_LAYOUT_FEATURES);
    }
}
