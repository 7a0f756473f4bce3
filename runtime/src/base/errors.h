/* Failing with a message. There is no printf, which would double the size of a web build. */
#ifndef PP_ERRORS_H
#define PP_ERRORS_H

#include "playprint.h"

/* Writes the message, unless `error` is NULL, and returns the status. */
pp_status pp_fail(pp_error *error, pp_status status, const char *message);

/* The same, with a name after the message. */
pp_status pp_fail_about(pp_error *error, pp_status status, const char *message, const char *name);

/* Whether none of the values is NAN, and none is further from 0 than `largest`. */
bool pp_all_within(const double *values, int64_t count, double largest);

#endif
