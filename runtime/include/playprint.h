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

#include "parts/trajectories.h"
#include "parts/decisions.h"
#include "parts/activities.h"
#include "parts/bots.h"
#include "parts/strategy.h"

#ifdef __cplusplus
}
#endif

#endif
