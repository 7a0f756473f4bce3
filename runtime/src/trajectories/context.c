#include "trajectories/context.h"

#include "base/numbers.h"

enum { MAX_COLUMNS = 1 << 16, MAX_LEVELS = 1 << 10 }; /* Far more than a fit makes. */
static const double LARGEST = 1e100;                  /* Squares of larger numbers overflow. */

pp_path_context pp_read_path_context(pp_reader *reader) {
    int64_t count = pp_read_whole(reader, "columns", 0, MAX_COLUMNS), width = 0;
    pp_path_column *columns = PP_NEW(reader->arena, pp_path_column, count);
    for (int64_t at = 0; at < count && pp_reader_ok(reader); at++) {
        pp_path_column *column = &columns[at];
        pp_reader_enter(reader, "columns", at);
        column->levels = pp_read_whole(reader, "levels", 0, MAX_LEVELS);
        column->usual = pp_read_number(reader, "usual", -LARGEST, LARGEST);
        column->angle = pp_read_whole(reader, "angle", 0, 1);
        pp_reader_leave(reader, at);
        width += column->levels ? column->levels : 1 + column->angle;
    }
    return (pp_path_context){columns, count, width};
}

void pp_path_encode_context(const pp_path_context *context, const double *values, double *numbers) {
    for (int64_t at = 0; at < context->count; at++) {
        const pp_path_column *column = &context->columns[at];
        double value = values ? values[at] : NAN;
        bool known = fabs(value) < LARGEST;
        if (column->levels) {
            for (int64_t level = 0; level < column->levels; level++) {
                *numbers++ = value == (double)level;
            }
        } else if (column->angle) {
            *numbers++ = known ? cos(value * (PP_PI / 180)) : 0;
            *numbers++ = known ? sin(value * (PP_PI / 180)) : 0;
        } else {
            *numbers++ = known ? value : column->usual;
        }
    }
}
