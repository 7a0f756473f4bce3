#include "base/model.h"

pp_job pp_strategy_job(void) { return (pp_job){0}; }
