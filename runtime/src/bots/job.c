#include "base/model.h"

pp_job pp_bots_job(void) { return (pp_job){0}; }
