#include "trajectories/embedding.h"

#include <string.h>

#include "base/numbers.h"
#include "learning/dense.h"

/* A value that differs from a knot by less than this share of itself is on that knot. */
static const double ROUNDING = 1e-9;

pp_stroke_embedder pp_read_stroke_embedder(pp_reader *reader) {
    pp_stroke_embedder own = {.knot_count = pp_read_rows(reader, "scores/scores")};
    own.hidden = pp_read_rows(reader, "hidden/bias");
    own.dimensions = pp_read_rows(reader, "centre");
    pp_expect(reader, own.knot_count > 0, "some quantiles");
    own.knots = pp_read_f64(reader, "scores/knots", PP_STROKE_DESCRIPTORS * own.knot_count);
    own.scores = pp_read_f64(reader, "scores/scores", own.knot_count);
    own.weights = pp_read_f32(reader, "hidden/weights", PP_STROKE_DESCRIPTORS * own.hidden);
    own.bias = pp_read_f32(reader, "hidden/bias", own.hidden);
    own.projection = pp_read_f32(reader, "projection", own.hidden * own.dimensions);
    own.centre = pp_read_f64(reader, "centre", own.dimensions);
    own.memory = pp_read_whole(reader, "memory", 1, INT64_MAX);
    return own;
}

pp_stroke_embedding_room
pp_stroke_new_embedding_room(pp_arena *arena, const pp_stroke_embedder *embedder, int64_t points) {
    pp_stroke_embedding_room room;
    room.units = PP_NEW(arena, float, embedder->hidden);
    room.projected = PP_NEW(arena, float, embedder->dimensions);
    room.embedding = PP_NEW(arena, double, embedder->dimensions);
    room.steps = PP_NEW(arena, double, (points * PP_STROKE_SCRATCH));
    return room;
}

static double normal_score(const pp_stroke_embedder *embedder, int64_t column, double value) {
    int64_t count = embedder->knot_count;
    const double *knots = embedder->knots + column * count, *scores = embedder->scores;
    double slack = ROUNDING * fabs(value);
    int64_t below = 0, end = 0;
    /* Counting runs in vectors, and is quicker than a search whose branches cannot be foreseen. */
    for (int64_t at = 0; at < count; at++) {
        below += knots[at] < value - slack;
        end += knots[at] <= value + slack;
    }
    if (end > below) { /* A value that fills several quantiles gets the middle of them. */
        return (scores[below] + scores[end - 1]) / 2;
    }
    if (below == 0 || below == count) {
        return scores[pp_fewer(below, count - 1)];
    }
    double share = pp_clamp((value - knots[below - 1]) / (knots[below] - knots[below - 1]), 0, 1);
    return scores[below - 1] * (1 - share) + scores[below] * share;
}

void pp_stroke_embed(const pp_stroke_embedder *embedder, const double *scores, int64_t count,
                     const pp_stroke_embedding_room *room, double *embeddings) {
    int64_t hidden = embedder->hidden, dimensions = embedder->dimensions;
    for (int64_t row = 0; row < count; row++) {
        float inputs[PP_STROKE_DESCRIPTORS], *units = room->units;
        for (int at = 0; at < PP_STROKE_DESCRIPTORS; at++) {
            inputs[at] = (float)*scores++;
        }
        memcpy(units, embedder->bias, (size_t)hidden * sizeof *units);
        pp_accumulate_f32(inputs, embedder->weights, PP_STROKE_DESCRIPTORS, hidden, units);
        memset(room->projected, 0, (size_t)dimensions * sizeof *room->projected);
        pp_accumulate_rectified_f32(units, embedder->projection, hidden, dimensions,
                                    room->projected);
        for (int64_t at = 0; at < dimensions; at++) {
            *embeddings++ = room->projected[at] - embedder->centre[at];
        }
    }
}

static void follow(double *means, const double *values, int64_t count, double rate) {
    for (int64_t at = 0; at < count; at++) {
        means[at] += (values[at] - means[at]) * rate;
    }
}

void pp_stroke_add_embedding(const pp_stroke_embedder *embedder, const pp_path_point *points,
                             int64_t count, const pp_stroke_embedding_room *room, int64_t strokes,
                             double *mean, double *traits) {
    double scores[PP_STROKE_DESCRIPTORS], rate = 1 / (double)pp_fewer(strokes, embedder->memory);
    pp_stroke_describe(points, count, room->steps, scores);
    for (int at = 0; at < PP_STROKE_DESCRIPTORS; at++) {
        scores[at] = normal_score(embedder, at, scores[at]);
    }
    pp_stroke_embed(embedder, scores, 1, room, room->embedding);
    follow(mean, room->embedding, embedder->dimensions, rate);
    follow(traits, scores, PP_STROKE_TRAITS, rate);
}
