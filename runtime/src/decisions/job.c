#include "base/model.h"

pp_job pp_decisions_job(void) { return (pp_job){0}; }
