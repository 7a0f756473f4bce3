#include "base/model.h"

pp_job pp_job_of(pp_kind kind) {
    static pp_job (*const JOBS[])(void) = {pp_trajectories_job, pp_decisions_job, pp_activities_job,
                                           pp_bots_job, pp_strategy_job};
    return JOBS[kind]();
}
