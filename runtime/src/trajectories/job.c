#include "base/model.h"

pp_job pp_trajectories_job(void) { return (pp_job){0}; }
