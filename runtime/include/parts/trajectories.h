/* ---- Trajectories ---- */

enum { PP_PATH_POINTS = 50, PP_MAX_OBJECTS = 1000, PP_MAX_STROKE_POINTS = 10000 };

/* What a player faces as a stroke begins. The whole may be NULL, and so may any pointer whose
 * count is 0 or that has none: features are then missing, and there are no bounds. An object whose
 * radius is NAN has its kind's usual one. Each count is at most PP_MAX_OBJECTS, and no coordinate
 * is beyond 1e15, but a bound may be infinite. */
typedef struct pp_scene {
    const double *features;  /* A value for each of PP_FEATURES. */
    const double *objects;   /* Rows of kind, x, y and radius. Those of kind PP_NONE are ignored. */
    const double *forbidden; /* Rows of x, y and radius: discs that a path must never touch. */
    const double *bounds;    /* The least x and y, then the greatest, that a path may have. */
    int32_t object_count;
    int32_t forbidden_count;
} pp_scene;

/* The player's likeliest path, as PP_PATH_POINTS rows of t, x and y. `ends` are the x and y of the
 * start, and then of the goal. It fails with PP_NO_PATH if no path keeps out of the forbidden
 * discs and within the bounds; finding that out can take tens of milliseconds. */
PP_API pp_status pp_path_predict(pp_profile *profile, const double ends[4], const pp_scene *scene,
                                 double *points, pp_error *error);

/* The same, but varied as the player varies. A seed gives the same path on every platform. */
PP_API pp_status pp_path_sample(pp_profile *profile, const double ends[4], const pp_scene *scene,
                                uint64_t seed, double *points, pp_error *error);

/* Learns a stroke, given as rows of t, x and y, all finite and in order of time. `learned`, if not
 * NULL, is set to false for one that shows nothing, such as one that ends where it began. */
PP_API pp_status pp_stroke_learn(pp_profile *profile, const double *points, int32_t count,
                                 const pp_scene *scene, bool *learned, pp_error *error);
