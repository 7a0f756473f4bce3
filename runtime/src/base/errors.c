#include "base/errors.h"

#include <math.h>

pp_status pp_fail(pp_error *error, pp_status status, const char *message) {
    return pp_fail_about(error, status, message, "");
}

pp_status pp_fail_about(pp_error *error, pp_status status, const char *message, const char *name) {
    if (error) {
        const char *parts[] = {message, name};
        size_t length = 0;
        for (int part = 0; part < 2; part++) {
            for (const char *at = parts[part]; *at && length + 1 < sizeof error->message; at++) {
                error->message[length++] = *at;
            }
        }
        error->message[length] = '\0';
    }
    return status;
}

bool pp_all_within(const double *values, int64_t count, double largest) {
    bool within = true;
    for (int64_t at = 0; at < count; at++) {
        within &= fabs(values[at]) <= largest;
    }
    return within;
}
