#include "base/reader.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/errors.h"

bool pp_reader_ok(pp_reader *reader) {
    if (!reader->status) {
        reader->status = pp_arena_status(reader->arena, reader->error);
    }
    return reader->status == PP_OK;
}

static bool check(pp_reader *reader, bool holds, const char *problem, const char *name) {
    if (pp_reader_ok(reader) && !holds) {
        reader->status = pp_fail_about(reader->error, PP_DAMAGED, problem, name);
    }
    return reader->status == PP_OK;
}

bool pp_expect(pp_reader *reader, bool holds, const char *what) {
    return check(reader, holds, "the bytes are damaged: expected ", what);
}

static void extend(pp_reader *reader, const char *part) {
    size_t length = strlen(reader->prefix), more = strlen(part);
    if (pp_expect(reader, length + more + 1 < PP_NAME_BYTES, "shorter names")) {
        memcpy(reader->prefix + length, part, more);
        memcpy(reader->prefix + length + more, "/", 2);
    }
}

void pp_reader_enter(pp_reader *reader, const char *part, int64_t index) {
    extend(reader, part);
    if (index >= 0) {
        char digits[20] = "";
        char *first = digits + sizeof digits - 1;
        do {
            *--first = (char)('0' + index % 10);
            index /= 10;
        } while (index);
        extend(reader, first);
    }
}

void pp_reader_leave(pp_reader *reader, int64_t index) {
    size_t length = strlen(reader->prefix);
    for (int parts = index < 0 ? 1 : 2; parts > 0 && length > 0; parts--) {
        do {
            reader->prefix[--length] = '\0';
        } while (length > 0 && reader->prefix[length - 1] != '/');
    }
}

static const pp_array *find(const pp_reader *reader, const char *name) {
    size_t length = strlen(reader->prefix);
    for (int64_t at = 0; at < reader->container->count && !reader->status; at++) {
        const pp_array *array = &reader->container->arrays[at];
        if (!strncmp(array->name, reader->prefix, length) && !strcmp(array->name + length, name)) {
            return array;
        }
    }
    return NULL;
}

bool pp_reader_has(const pp_reader *reader, const char *name) { return find(reader, name) != NULL; }

static const pp_array *needed(pp_reader *reader, const char *name) {
    const pp_array *array = find(reader, name);
    return check(reader, array, "the bytes are damaged: there is no ", name) ? array : NULL;
}

int64_t pp_read_rows(pp_reader *reader, const char *name) {
    const pp_array *array = needed(reader, name);
    return array ? array->rows : 0;
}

int64_t pp_read_columns(pp_reader *reader, const char *name) {
    const pp_array *array = needed(reader, name);
    return array && array->rows && array->count <= INT32_MAX ? array->count / array->rows : 0;
}

static const void *values_of(pp_reader *reader, const char *name, pp_type type, int64_t count) {
    const pp_array *array = needed(reader, name);
    bool fits = array && array->type == type && array->count == count;
    check(reader, fits, "the bytes are damaged: another type or size in ", name);
    return fits ? array->values : NULL;
}

static const void *if_in_range(pp_reader *reader, const char *name, const void *values, bool is) {
    return check(reader, is, "the bytes are damaged: a value out of range in ", name) ? values
                                                                                      : NULL;
}

const double *pp_read_f64(pp_reader *reader, const char *name, int64_t count) {
    const double *values = values_of(reader, name, PP_F64, count);
    return if_in_range(reader, name, values, values && pp_all_within(values, count, DBL_MAX));
}

const float *pp_read_f32(pp_reader *reader, const char *name, int64_t count) {
    const float *values = values_of(reader, name, PP_F32, count);
    int finite = 1;
    for (int64_t at = 0; values && at < count; at++) {
        finite &= fabsf(values[at]) <= FLT_MAX;
    }
    return if_in_range(reader, name, values, finite);
}

const uint8_t *pp_read_u8(pp_reader *reader, const char *name, int64_t count) {
    return values_of(reader, name, PP_U8, count);
}

const int32_t *pp_read_i32(pp_reader *reader, const char *name, int64_t count, int64_t least,
                           int64_t end) {
    const int32_t *values = values_of(reader, name, PP_I32, count);
    int within = 1;
    for (int64_t at = 0; values && at < count; at++) {
        within &= (values[at] >= least) & (values[at] < end);
    }
    return if_in_range(reader, name, values, within);
}

const int64_t *pp_read_i64(pp_reader *reader, const char *name, int64_t count, int64_t least,
                           int64_t end) {
    const int64_t *values = values_of(reader, name, PP_I64, count);
    int within = 1;
    for (int64_t at = 0; values && at < count; at++) {
        within &= (values[at] >= least) & (values[at] < end);
    }
    return if_in_range(reader, name, values, within);
}

const int64_t *pp_read_bounds(pp_reader *reader, const char *name, int64_t runs, int64_t total) {
    const int64_t *bounds = values_of(reader, name, PP_I64, runs + 1);
    bool rises = bounds && runs >= 0 && bounds[0] == 0 && bounds[runs] == total;
    for (int64_t at = 0; rises && at < runs; at++) {
        rises = bounds[at] <= bounds[at + 1];
    }
    return if_in_range(reader, name, bounds, rises);
}

double pp_read_number(pp_reader *reader, const char *name, double least, double most) {
    const double *value = pp_read_f64(reader, name, 1);
    value = if_in_range(reader, name, value, value && *value >= least && *value <= most);
    return value ? *value : least;
}

int64_t pp_read_whole(pp_reader *reader, const char *name, int64_t least, int64_t most) {
    const int64_t *value = values_of(reader, name, PP_I64, 1);
    value = if_in_range(reader, name, value, value && *value >= least && *value <= most);
    return value ? *value : least;
}
