/* ---- Strategy ----
 *
 * The model is fixed, so all that a finished match teaches goes into the opponent's profile: the
 * score for the win rate, and what each strategy led to against them, which bears on the first
 * choice of their later games. In Python the game also joins the case base, where it bears on every
 * choice against everyone. A profile loads with any pack whose PP_OUTPUTS have the same names, so
 * it outlives more games and a new fit. */

typedef struct pp_match pp_match;

/* Begins a game on a map against the profile's player, who must outlast it. `map` is a slot in
 * PP_MAPS; the only one may be PP_NONE. `win_rate` is a score from 0 to 1 to hold over the games
 * against them, or NAN to play to win. No choice is random, so the seed has no effect. Matches
 * against one profile belong to that profile's thread. */
PP_API pp_status pp_match_create(pp_profile *opponent, int32_t map, double win_rate, uint64_t seed,
                                 pp_match **match, pp_error *error);

/* Takes in both sides' values of PP_FEATURES, where NAN keeps the last one, and gives the strategy
 * to play from now on: a value for each of PP_OUTPUTS. Plain named strategies have one output,
 * "strategy", whose categories are the names. A parameter that a strategy was logged without is
 * NAN. `t` must not go back. `phase` is the AI's slot in PP_PHASES, or PP_NONE to keep the last
 * one, and if none were logged. `theirs` may be NULL for a model of one-sided matches. */
PP_API pp_status pp_match_observe(pp_match *match, double t, int32_t phase, const double *own,
                                  const double *theirs, double *strategy, pp_error *error);

/* The AI's probability of winning as the game stands, where a draw counts half. It is NAN if that
 * is not known, as before the first observation. */
PP_API double pp_match_win_probability(pp_match *match);

/* The opponent's style so far, as a slot in PP_STYLES. It is PP_NONE before the first observation,
 * and for a model of one-sided matches. */
PP_API int32_t pp_match_style(pp_match *match);

/* Ends the game with the AI's outcome: 1, 0 or 0.5. The opponent's profile learns from it. */
PP_API pp_status pp_match_finish(pp_match *match, double outcome, pp_error *error);

/* Frees a match. One that was not finished teaches nothing. */
PP_API void pp_match_destroy(pp_match *match);
