/* A situation's features: of the chord from start to goal, the context, and the objects. */
#ifndef PP_PATH_FEATURES_H
#define PP_PATH_FEATURES_H

#include "trajectories/scales.h"
#include "trajectories/situation.h"

/* The features come in this order. The first few are those in which players differ most. */
enum {
    PP_PATH_CHORD_FEATURES = 18,
    PP_PATH_VECTOR_FEATURES = 4,  /* Further ones for each vector in the context. */
    PP_PATH_PUSH_FEATURES = 4,    /* For each kind: how its objects push a path from either side. */
    PP_PATH_LAYOUT_FEATURES = 10, /* For each kind: where its objects are. */
    PP_PATH_MAX_KINDS = 64        /* Twice what a fit keeps. */
};

/* `centre` is that of all strokes. The first `vectors` pairs of the context are in world axes. */
typedef struct pp_path_featurizer {
    pp_point centre;
    double typical_length;
    int64_t kinds, vectors, context, width;
    double near_reach, far_reach, side_sharpness, centre_scale, object_scale;
} pp_path_featurizer;

pp_path_featurizer pp_read_path_featurizer(pp_reader *reader);

/* Writes `width` features. */
void pp_path_features(const pp_path_featurizer *featurizer, const pp_path_situation *situation,
                      double *features);

#endif
