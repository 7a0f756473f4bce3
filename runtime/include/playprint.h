/* playprint's runtime: the live calls of a fitted model, inside a game.
 *
 * A model is opened from a pack, which `playprint pack` writes. It never changes, and any number of
 * threads may use it. A profile is what has been learned of one player, and a session (a ghost, a
 * watch, a bot or a match) is one play-through. Each of those belongs to one thread at a time, and
 * must be destroyed before what it was made from.
 *
 * Only the functions named open, create and load allocate. There is no global state.
 *
 * Times are in seconds and angles in degrees. A missing value is NAN. Names become slots once, with
 * `pp_model_slot`; live calls take flat arrays, in the order of the slots.
 */
#ifndef PLAYPRINT_H
#define PLAYPRINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Define PLAYPRINT_EXPORTS when building a shared library. */
#if !defined(PLAYPRINT_EXPORTS)
#define PP_API
#elif defined(_WIN32)
#define PP_API __declspec(dllexport)
#else
#define PP_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and memory ---- */

typedef enum pp_status {
    PP_OK = 0,
    PP_INVALID = 1,       /* An argument cannot be used. Nothing has changed. */
    PP_DAMAGED = 2,       /* The bytes are no whole pack, or no whole profile. */
    PP_NEWER = 3,         /* They were written by a later version of playprint. */
    PP_WRONG_MODEL = 4,   /* The model is of another kind, or the profile is another model's. */
    PP_OUT_OF_MEMORY = 5, /* The allocator gave nothing. */
    PP_NO_PATH = 6        /* No path meets the demands. */
} pp_status;

/* Every call that can fail takes one of these last, or NULL. It is only written on a failure. */
typedef struct pp_error {
    char message[160];
} pp_error;

/* The host's allocator. Its blocks must be aligned as malloc's are. */
typedef struct pp_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *block, size_t size);
    void *user;
} pp_allocator;

/* The version of playprint that this runtime came with, such as "0.1.0". */
PP_API const char *pp_version(void);

/* ---- Models ---- */

typedef struct pp_model pp_model;

typedef enum pp_kind {
    PP_TRAJECTORIES = 0,
    PP_DECISIONS = 1,
    PP_ACTIVITIES = 2,
    PP_BOTS = 3,
    PP_STRATEGY = 4
} pp_kind;

/* The lists of names that a model has. Those that its kind does not use are empty. */
typedef enum pp_group {
    PP_PLAYERS = 0,         /* Those who were packed. */
    PP_FEATURES = 1,        /* The context, state, channels, fluents or conditions of a call. */
    PP_OPTION_FEATURES = 2, /* What each option of a decision has. */
    PP_OBJECT_KINDS = 3,    /* Of the objects around a path. */
    PP_ACTIONS = 4,         /* Of decisions. */
    PP_LABELS = 5,          /* The activities, and last "none". */
    PP_MAPS = 6,
    PP_OUTPUTS = 7, /* The inputs that a bot presses, or the parameters of a strategy. */
    PP_STYLES = 8,  /* Of a match's opponent. */
    PP_PHASES = 9,  /* Of a match, if they were logged. */
    PP_GROUP_COUNT = 10
} pp_group;

/* The slot of a name that is not known. As a player it means everyone, or a newcomer. */
enum { PP_NONE = -1 };

/* Checks a pack whole, and opens it. The bytes are copied. Without an allocator, malloc is used;
 * with one, it also serves the model's profiles and sessions, on whichever thread makes them. */
PP_API pp_status pp_model_open(const void *pack, size_t size, const pp_allocator *allocator,
                               pp_model **model, pp_error *error);

/* Frees a model. NULL is allowed, as in all such functions. */
PP_API void pp_model_destroy(pp_model *model);

/* Which job the model does. */
PP_API pp_kind pp_model_kind(const pp_model *model);

/* A few sentences on what recorded play the pack holds. */
PP_API const char *pp_model_notice(const pp_model *model);

/* How many names a group has. */
PP_API int32_t pp_model_count(const pp_model *model, pp_group group);

/* The slot of a name in UTF-8, or PP_NONE. */
PP_API int32_t pp_model_slot(const pp_model *model, pp_group group, const char *name);

/* The name of a slot, or NULL. It lasts as long as the model. */
PP_API const char *pp_model_name(const pp_model *model, pp_group group, int32_t slot);

/* How many values a feature or an output has that holds text; 0 if it holds numbers. */
PP_API int32_t pp_model_category_count(const pp_model *model, pp_group group, int32_t slot);

/* The number that stands for some text in such a slot. PP_NONE stands for any that is new. */
PP_API int32_t pp_model_category(const pp_model *model, pp_group group, int32_t slot,
                                 const char *text);

/* The text that a number stands for in such a slot, or NULL. */
PP_API const char *pp_model_category_name(const pp_model *model, pp_group group, int32_t slot,
                                          int32_t category);

/* ---- Profiles, for models of trajectories, decisions and strategy ---- */

typedef struct pp_profile pp_profile;

/* The profile of a player in the pack, or for PP_NONE that of a newcomer. */
PP_API pp_status pp_profile_create(const pp_model *model, int32_t player, pp_profile **profile,
                                   pp_error *error);

/* A profile that was saved with any pack of the same fit. */
PP_API pp_status pp_profile_load(const pp_model *model, const void *saved, size_t size,
                                 pp_profile **profile, pp_error *error);

/* How many bytes the profile takes when saved now. It grows with learning, up to a bound. */
PP_API size_t pp_profile_size(const pp_profile *profile);

/* Writes `pp_profile_size` bytes, which any platform can load. */
PP_API pp_status pp_profile_save(const pp_profile *profile, void *buffer, size_t capacity,
                                 pp_error *error);

/* Frees a profile. */
PP_API void pp_profile_destroy(pp_profile *profile);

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

/* ---- Bots ---- */

enum { PP_MAX_OPPONENTS = 1000 };

typedef struct pp_bot pp_bot;

/* Where a bot is, in the axes and the yaw of the tracks. What they did not have is ignored. */
typedef struct pp_pose {
    double x, y, z, yaw, pitch;
} pp_pose;

/* An opponent in sight. The id is any number that stays theirs. With z NAN, they are level with
 * the bot. Leave out friends and the dead. */
typedef struct pp_opponent {
    double x, y, z;
    int64_t id;
} pp_opponent;

/* The motion that a bot wants, by the second. It is 0 in what the tracks did not have. */
typedef struct pp_motion {
    double vx, vy, vz, yaw_rate, pitch_rate;
} pp_motion;

/* A bot for one life on a map, in a player's style or for PP_NONE in everyone's. `skill` is from 0
 * to 1, or NAN for that of the recorded people. A player who was not on the map has everyone's
 * style there. Tracks that named no map are on one whose name is empty. */
PP_API pp_status pp_bot_create(const pp_model *model, int32_t map, int32_t player, double skill,
                               uint64_t seed, pp_bot **bot, pp_error *error);

/* Sets a goal, in those parts of a pose and those of PP_FEATURES that are not NAN. Either may be
 * NULL; with neither, the bot roams. Text must be a known category. */
PP_API pp_status pp_bot_go_to(pp_bot *bot, const pp_pose *pose, const double *features,
                              pp_error *error);

/* Says what to do now: the wanted motion and, unless `inputs` is NULL, a value for each of
 * PP_OUTPUTS. With `t` NAN, each call is one tick of the recordings. `features` may be NULL, and
 * any of them NAN, unless the goal names them. Between ticks, the last answer is given again. */
PP_API pp_status pp_bot_act(pp_bot *bot, double t, const pp_pose *pose, const double *features,
                            const pp_opponent *opponents, int32_t opponent_count, pp_motion *motion,
                            double *inputs, pp_error *error);

/* Whether the last goal has been met. From then on, the bot plays freely. */
PP_API bool pp_bot_arrived(const pp_bot *bot);

/* Frees a bot. */
PP_API void pp_bot_destroy(pp_bot *bot);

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

#ifdef __cplusplus
}
#endif

#endif
