#include "bots/lines.h"

#include "base/plane.h"

pp_racing_lines pp_read_racing_lines(pp_reader *reader, int32_t rows) {
    pp_racing_lines lines;
    pp_reader_enter(reader, "lines", PP_NONE);
    lines.distance = pp_read_f64(reader, "distance", rows);
    lines.speed = pp_read_f32(reader, "speed", rows);
    lines.course = pp_read_f32(reader, "course", rows);
    lines.curvature = pp_read_f32(reader, "curvature", rows);
    lines.push = pp_read_f32(reader, "push", rows);
    lines.drift = pp_read_i32(reader, "drift", rows, -1, 2);
    lines.headroom = pp_read_f32(reader, "headroom", rows);
    lines.boost = pp_read_f32(reader, "boost", rows);
    lines.form = pp_read_f32(reader, "form", rows);
    lines.trouble = pp_read_f32(reader, "trouble", rows);
    lines.one_way = pp_read_whole(reader, "one_way", 0, 1);
    pp_reader_leave(reader, PP_NONE);
    return lines;
}

int32_t pp_line_row_at(const pp_racing_lines *lines, const pp_clips *clips, int32_t row,
                       double distance) {
    int32_t found = row - clips->age[row];
    for (int32_t count = clips->rows[row].last - found; count > 0; count /= 2) {
        found += lines->distance[found + 1 + count / 2] <= distance ? (count + 1) / 2 : 0;
    }
    return found;
}

pp_point pp_line_place_at(const pp_racing_lines *lines, const pp_clips *clips, int32_t row,
                          double distance) {
    row = pp_line_row_at(lines, clips, row, distance);
    pp_point way = pp_scale(pp_direction(lines->course[row]), distance - lines->distance[row]);
    return pp_add(clips->rows[row].place, way);
}
