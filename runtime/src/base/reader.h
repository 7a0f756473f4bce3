/* Taking named arrays out of a container, with every type, size and index checked.
 *
 * The first failure sticks: all later reads give NULL or a harmless number. So read all that is
 * wanted, and look at `pp_reader_ok` before any value in an array is used.
 */
#ifndef PP_READER_H
#define PP_READER_H

#include "base/container.h"

/* `arena` belongs to what is being made, and serves for whatever is worked out from the arrays. */
typedef struct pp_reader {
    const pp_container *container;
    pp_arena *arena;
    pp_error *error;
    pp_status status;
    char prefix[PP_NAME_BYTES];
} pp_reader;

/* False after any failure, the arena's too. */
bool pp_reader_ok(pp_reader *reader);

/* Puts "part/", or for an index of 0 or more "part/index/", before the names that follow. */
void pp_reader_enter(pp_reader *reader, const char *part, int64_t index);

/* Undoes the last `pp_reader_enter` that had this index. */
void pp_reader_leave(pp_reader *reader, int64_t index);

/* Fails with "expected `what`" unless it holds. Returns `pp_reader_ok`. */
bool pp_expect(pp_reader *reader, bool holds, const char *what);

/* Whether there is such an array, which is how a part is optional. */
bool pp_reader_has(const pp_reader *reader, const char *name);

/* The length of an array's first dimension. */
int64_t pp_read_rows(pp_reader *reader, const char *name);

/* How many values an array has in each row; 0 if it has no rows. */
int64_t pp_read_columns(pp_reader *reader, const char *name);

/* An array of just `count` values, whatever its shape. Numbers must be finite. */
const double *pp_read_f64(pp_reader *reader, const char *name, int64_t count);
const float *pp_read_f32(pp_reader *reader, const char *name, int64_t count);
const uint8_t *pp_read_u8(pp_reader *reader, const char *name, int64_t count);

/* The same, where each value must be from `least` up to but not including `end`. */
const int32_t *pp_read_i32(pp_reader *reader, const char *name, int64_t count, int64_t least,
                           int64_t end);
const int64_t *pp_read_i64(pp_reader *reader, const char *name, int64_t count, int64_t least,
                           int64_t end);

/* The bounds of `runs` runs, which rise from 0 to `total`. */
const int64_t *pp_read_bounds(pp_reader *reader, const char *name, int64_t runs, int64_t total);

/* One value, from `least` to `most`, both included. A failure gives `least`. */
double pp_read_number(pp_reader *reader, const char *name, double least, double most);
int64_t pp_read_whole(pp_reader *reader, const char *name, int64_t least, int64_t most);

#endif
