/* ---- Decisions ---- */

enum { PP_MAX_OPTIONS = 1000 };

/* One decision, of 1 to PP_MAX_OPTIONS options. Answers and weights have a value for each option,
 * in this order. A value that is not finite is missing, and so is a category that is new. All new
 * actions count as one and the same in a player's habits and history. */
typedef struct pp_decision {
    const double *features;        /* A value for each of PP_FEATURES; NULL if there are none. */
    const int32_t *actions;        /* Each option's slot in PP_ACTIONS, or PP_NONE for a new one. */
    const double *option_features; /* For each option, a value for each of PP_OPTION_FEATURES. */
    int32_t option_count;
} pp_decision;

/* The probability of each option. The profile is not changed. */
PP_API pp_status pp_decision_predict(pp_profile *profile, const pp_decision *decision,
                                     double *probabilities, pp_error *error);

/* Learns that the option at `chosen` was taken, and adds it to the episode's history. */
PP_API pp_status pp_decision_learn(pp_profile *profile, const pp_decision *decision, int32_t chosen,
                                   pp_error *error);

/* Begins a new episode, whose history is empty. What was learned stays. A profile is in one episode
 * at a time, which is saved with it; that of a packed player starts empty. */
PP_API pp_status pp_episode_begin(pp_profile *profile, pp_error *error);

typedef struct pp_ghost pp_ghost;

/* A ghost that plays as the profile's player does now. It needs only the model from then on,
 * and has an episode of its own, which starts empty. At a temperature of 1 it varies as the player
 * does, and at 0 only to leave a loop. */
PP_API pp_status pp_ghost_create(const pp_profile *profile, double temperature, uint64_t seed,
                                 pp_ghost **ghost, pp_error *error);

/* Chooses an option, and takes it that it is played. `weights` are factors on the options' odds,
 * of which 0 forbids one; or NULL. */
PP_API pp_status pp_ghost_act(pp_ghost *ghost, const pp_decision *decision, const double *weights,
                              int32_t *chosen, pp_error *error);

/* Frees a ghost. */
PP_API void pp_ghost_destroy(pp_ghost *ghost);
