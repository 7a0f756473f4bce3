/* What the activities job supplies to the base. It has no profiles. */
#include "activities/watcher.h"

static const void *read_parameters(pp_reader *reader, const pp_model *model) {
    return pp_read_watcher(reader, model);
}

pp_job pp_activities_job(void) { return (pp_job){.read_parameters = read_parameters}; }
