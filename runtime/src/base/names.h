/* A model's lists of names, and the values of those of its slots that hold text. */
#ifndef PP_NAMES_H
#define PP_NAMES_H

#include "base/reader.h"

/* The name at each slot begins at its one of `bounds` in `text`, and ends with a zero. */
typedef struct pp_names {
    const char *text;
    const int64_t *bounds;
    int32_t count;
} pp_names;

/* The categories of all slots are one list, in which each slot's begin at its one of `bounds`. */
typedef struct pp_group_names {
    pp_names slots;
    pp_names categories;
    const int64_t *bounds;
} pp_group_names;

/* Reads "names/<group>/...". A group that is not there is empty. */
pp_group_names pp_read_names(pp_reader *reader, pp_group group);

#endif
