/* A stroke's embedding, by which players are told apart. A player is the running mean of theirs. */
#ifndef PP_STROKE_EMBEDDING_H
#define PP_STROKE_EMBEDDING_H

#include "base/reader.h"
#include "trajectories/descriptors.h"

/* Each descriptor has a row of `knots`, which are its quantiles at these normal `scores`. */
typedef struct pp_stroke_embedder {
    const double *knots, *scores, *centre;
    const float *weights, *bias, *projection;
    int64_t knot_count, hidden, dimensions, memory;
} pp_stroke_embedder;

typedef struct pp_stroke_embedding_room {
    float *units, *projected;
    double *embedding, *steps;
} pp_stroke_embedding_room;

pp_stroke_embedder pp_read_stroke_embedder(pp_reader *reader);

/* For strokes of up to so many points. */
pp_stroke_embedding_room
pp_stroke_new_embedding_room(pp_arena *arena, const pp_stroke_embedder *embedder, int64_t points);

/* The embedding of each row of normal scores. */
void pp_stroke_embed(const pp_stroke_embedder *embedder, const double *scores, int64_t count,
                     const pp_stroke_embedding_room *room, double *embeddings);

/* Adds a stroke to the means of a player's embeddings and traits. `strokes` includes it. */
void pp_stroke_add_embedding(const pp_stroke_embedder *embedder, const pp_path_point *points,
                             int64_t count, const pp_stroke_embedding_room *room, int64_t strokes,
                             double *mean, double *traits);

#endif
