/* ---- Activities ---- */

typedef struct pp_watch pp_watch;

/* Starts to follow one player. */
PP_API pp_status pp_watch_create(const pp_model *model, pp_watch **watch, pp_error *error);

/* Takes in one sample, with a value for each of PP_FEATURES: a channel's value, or whether a fluent
 * holds, as 1 or 0. Gives the slot in PP_LABELS of what is going on now and, unless it is NULL,
 * the probability of each of them. */
PP_API pp_status pp_watch_observe(pp_watch *watch, double t, const double *features, int32_t *label,
                                  double *probabilities, pp_error *error);

/* Frees a watch. */
PP_API void pp_watch_destroy(pp_watch *watch);
