/* ---- Strategy ---- */

typedef struct pp_match pp_match;

/* Begins a game on a map against the profile's player, who must outlast it. `win_rate` is a score
 * from 0 to 1 to hold over the games against them, or NAN to play to win. */
PP_API pp_status pp_match_create(pp_profile *opponent, int32_t map, double win_rate, uint64_t seed,
                                 pp_match **match, pp_error *error);

/* Takes in both sides' values of PP_FEATURES, where NAN keeps the last one, and gives the strategy
 * to play from now on: a value for each of PP_OUTPUTS. `phase` is a slot in PP_PHASES, or PP_NONE.
 * `theirs` may be NULL for a model of one-sided matches. */
PP_API pp_status pp_match_observe(pp_match *match, double t, int32_t phase, const double *own,
                                  const double *theirs, double *strategy, pp_error *error);

/* The AI's probability of winning as the game stands, or NAN if that is not known. */
PP_API double pp_match_win_probability(pp_match *match);

/* The opponent's style so far, as a slot in PP_STYLES, or PP_NONE. */
PP_API int32_t pp_match_style(pp_match *match);

/* Ends the game with the AI's outcome: 1, 0 or 0.5. The opponent's profile learns from it. */
PP_API pp_status pp_match_finish(pp_match *match, double outcome, pp_error *error);

/* Frees a match. */
PP_API void pp_match_destroy(pp_match *match);
