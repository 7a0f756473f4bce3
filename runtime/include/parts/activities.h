/* ---- Activities ---- */

typedef struct pp_watch pp_watch;

/* Starts to follow one player. A watch's memory does not grow. */
PP_API pp_status pp_watch_create(const pp_model *model, pp_watch **watch, pp_error *error);

/* Takes in one sample, with a value for each of PP_FEATURES. Gives the slot in PP_LABELS of what is
 * going on now and, unless it is NULL, the probability of each of them. The label is the last,
 * "none", until one activity is likely.
 *
 * For a model of series, a value is a channel's: a number, an angle, a category's number, or 1 or 0
 * for a flag. One of 1e15 or more in size counts as missing. Samples may come at any rate.
 * For a model of intervals, it is 1 if the fluent holds from now on, and 0 or NAN if not. Samples
 * are only needed when a fluent changes.
 *
 * `t` may start anywhere. It is refused if it is not finite, or is before the last sample's. */
PP_API pp_status pp_watch_observe(pp_watch *watch, double t, const double *features, int32_t *label,
                                  double *probabilities, pp_error *error);

/* Frees a watch. */
PP_API void pp_watch_destroy(pp_watch *watch);
