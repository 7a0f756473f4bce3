#include "base/model.h"

pp_job pp_activities_job(void) { return (pp_job){0}; }
