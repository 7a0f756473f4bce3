#include "bots/clips.h"

#include "base/plane.h"
#include "bots/matching.h"
#include "bots/rows.h"

static const int64_t MAX_ROWS = 1 << 30; /* Rows are held in 32 bits, with room for sums. */

static void index_clip(pp_clip_row *rows, int32_t *age, pp_row_range clip, const double *position,
                       const double *heading) {
    for (int32_t row = clip.first; row < clip.end; row++) {
        int64_t from = row == clip.end - 1 ? row - 1 : row;
        int64_t before = row == clip.first ? row : row - 1;
        const double *here = position + 3 * (int64_t)row, *step = position + 3 * before;
        rows[row] = (pp_clip_row){.place = {here[0], here[1]},
                                  .velocity = {step[3] - step[0], step[4] - step[1]},
                                  .height = here[2],
                                  .heading = pp_wrap_radians(heading[row]),
                                  .turn = heading[from + 1] - heading[from],
                                  .last = clip.end - 1};
        age[row] = row - clip.first;
    }
}

static void read_rows(pp_reader *reader, pp_clips *clips, const pp_motion_scales *scales) {
    int64_t count = clips->count, runs = pp_read_rows(reader, "offsets") - 1;
    const int64_t *offsets = pp_read_bounds(reader, "offsets", runs, count);
    const double *position = pp_read_f64(reader, "position", 3 * count);
    const double *heading = pp_read_f64(reader, "heading", count);
    pp_clip_row *rows = PP_NEW(reader->arena, pp_clip_row, count);
    int32_t *age = PP_NEW(reader->arena, int32_t, count);
    for (int64_t run = 0; pp_reader_ok(reader) && run < runs; run++) {
        pp_row_range clip = {(int32_t)offsets[run], (int32_t)offsets[run + 1]};
        if (pp_expect(reader, clip.end - clip.first > 1, "clips of two rows or more")) {
            index_clip(rows, age, clip, position, heading);
        }
    }
    clips->rows = rows;
    clips->age = age;
    if (pp_reader_ok(reader)) {
        pp_price_dead_ends(rows, clips->count, scales);
    }
}

/* Counts them, and lists them too unless `events` is NULL. */
static int32_t find_events(const pp_clips *clips, int32_t column, int32_t *events) {
    int32_t count = 0;
    for (int32_t row = 1; row < clips->count; row++) {
        bool changed = pp_row_values(clips, row)[column] != pp_row_values(clips, row - 1)[column];
        if (changed && clips->age[row] > 0) {
            if (events) {
                events[count] = row;
            }
            count++;
        }
    }
    return count;
}

static void read_conditions(pp_reader *reader, pp_clips *clips, const pp_model *model) {
    int32_t count = clips->condition_count;
    const double *ranges = pp_read_f64(reader, "ranges", count);
    const float *least = pp_read_f32(reader, "least", count);
    const float *usual = pp_read_f32(reader, "usual", count);
    pp_clip_condition *conditions = PP_NEW(reader->arena, pp_clip_condition, count);
    for (int32_t at = 0; pp_reader_ok(reader) && at < count; at++) {
        bool is_text = pp_model_category_count(model, PP_FEATURES, at) > 0;
        int32_t *events = PP_NEW(reader->arena, int32_t, find_events(clips, at, NULL));
        conditions[at] = (pp_clip_condition){
            is_text ? 1 : ranges[at],      least[at], usual[at], is_text, events,
            find_events(clips, at, events)};
        pp_expect(reader, ranges[at] > 0, "ranges above 0");
    }
    clips->conditions = conditions;
}

pp_clips pp_read_clips(pp_reader *reader, const pp_model *model, const pp_motion_scales *scales) {
    pp_clips clips = {.condition_count = pp_model_count(model, PP_FEATURES),
                      .input_count = pp_model_count(model, PP_OUTPUTS)};
    pp_reader_enter(reader, "clips", PP_NONE);
    int64_t count = pp_read_rows(reader, "heading"), starts = pp_read_rows(reader, "starts");
    if (pp_expect(reader, count > 0 && count < MAX_ROWS && starts <= count, "recorded rows")) {
        clips.count = (int32_t)count;
        clips.start_count = (int32_t)starts;
        clips.starts = pp_read_i32(reader, "starts", starts, 0, count);
        clips.command = (const pp_point *)pp_read_f64(reader, "command", 2 * count);
        clips.pitch = pp_read_f32(reader, "pitch", count);
        clips.values = pp_read_f32(reader, "conditions", count * clips.condition_count);
        clips.inputs = pp_read_i32(reader, "inputs", count * clips.input_count, 0, INT32_MAX);
    }
    if (pp_reader_ok(reader)) {
        read_rows(reader, &clips, scales);
        read_conditions(reader, &clips, model);
    }
    pp_reader_leave(reader, PP_NONE);
    return clips;
}

pp_bot_move pp_clip_move(const pp_clips *clips, int32_t row) {
    int32_t from = row == clips->rows[row].last ? row - 1 : row;
    return (pp_bot_move){.command = clips->command[row],
                         .turn = clips->rows[row].turn,
                         .row = row,
                         .climb = clips->rows[from + 1].height - clips->rows[from].height,
                         .pitch_change = clips->pitch[from + 1] - clips->pitch[from]};
}
