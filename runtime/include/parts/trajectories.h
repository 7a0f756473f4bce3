/* ---- Trajectories ---- */

enum { PP_PATH_POINTS = 50, PP_MAX_OBJECTS = 1000, PP_MAX_STROKE_POINTS = 10000 };

/* What a player faces as a stroke begins. Any pointer may be NULL, and so may the whole. */
typedef struct pp_scene {
    const double *features;  /* A value for each of PP_FEATURES. */
    const double *objects;   /* Rows of kind, x, y and radius. Those of kind PP_NONE are ignored. */
    const double *forbidden; /* Rows of x, y and radius: discs that a path must never touch. */
    const double *bounds;    /* The least x and y, then the greatest, that a path may have. */
    int32_t object_count;
    int32_t forbidden_count;
} pp_scene;

/* The player's likeliest path, as PP_PATH_POINTS rows of t, x and y. `ends` are the x and y of the
 * start, and then of the goal. */
PP_API pp_status pp_path_predict(pp_profile *profile, const double ends[4], const pp_scene *scene,
                                 double *points, pp_error *error);

/* The same, but varied as the player varies. A seed gives the same path on every platform. */
PP_API pp_status pp_path_sample(pp_profile *profile, const double ends[4], const pp_scene *scene,
                                uint64_t seed, double *points, pp_error *error);

/* Learns a stroke, given as rows of t, x and y. `learned`, if not NULL, is set to false for one
 * that shows nothing, such as one that ends where it began. */
PP_API pp_status pp_stroke_learn(pp_profile *profile, const double *points, int32_t count,
                                 const pp_scene *scene, bool *learned, pp_error *error);
