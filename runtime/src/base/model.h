/* What the models and the profiles of all jobs have in common, and what each job supplies. */
#ifndef PP_MODEL_H
#define PP_MODEL_H

#include "base/names.h"

enum { PP_MAX_PROFILE_ARRAYS = 32 };

/* The saved profiles of the packed players lie end to end in `profiles`, if the job has any. */
struct pp_model {
    pp_arena arena;
    pp_kind kind;
    uint64_t fit;
    const char *notice;
    pp_group_names names[PP_GROUP_COUNT];
    const uint8_t *profiles;
    const int64_t *profile_bounds;
    const void *parameters; /* The job's own. */
};

struct pp_profile {
    pp_arena arena;
    const pp_model *model;
    void *own; /* The job's: what is learned, and the room that its calls work in. */
};

/* A job without profiles has only the first. */
typedef struct pp_job {
    /* Reads and checks the parameters. The model has its names already. */
    const void *(*read_parameters)(pp_reader *reader, const pp_model *model);
    /* Makes a profile. The reader of a new one has no arrays. Those of a saved one are freed
     * afterwards, so their values must be copied. */
    void *(*read_profile)(pp_reader *reader, const pp_model *model);
    /* Lists the arrays to save, up to PP_MAX_PROFILE_ARRAYS, and returns how many they are. */
    int64_t (*list_profile)(const pp_profile *profile, pp_array *arrays);
} pp_job;

/* Like `pp_model_open`, for arrays that are not copied and must outlast the model. */
pp_status pp_model_borrow(const pp_container *container, pp_model **model, pp_error *error);

/* PP_OK if there is a model or a profile, and it is of this kind. */
pp_status pp_check_model(const pp_model *model, pp_kind kind, pp_error *error);
pp_status pp_check_profile(const pp_profile *profile, pp_kind kind, pp_error *error);

/* Each job has one of these in its job.c, and ../jobs.c picks among them. */
pp_job pp_job_of(pp_kind kind);
pp_job pp_trajectories_job(void);
pp_job pp_decisions_job(void);
pp_job pp_activities_job(void);
pp_job pp_bots_job(void);
pp_job pp_strategy_job(void);

#endif
