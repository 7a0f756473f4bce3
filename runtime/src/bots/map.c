#include "bots/map.h"

#include <float.h>

static pp_motion_scales read_scales(pp_reader *reader) {
    pp_motion_scales scales;
    pp_reader_enter(reader, "scales", PP_NONE);
    scales.tick = pp_read_number(reader, "tick", DBL_MIN, DBL_MAX);
    scales.cell = pp_read_number(reader, "cell", DBL_MIN, DBL_MAX);
    scales.run_speed = pp_read_number(reader, "run_speed", DBL_MIN, DBL_MAX);
    scales.full_command = pp_read_number(reader, "full_command", DBL_MIN, DBL_MAX);
    scales.fast_turn = pp_read_number(reader, "fast_turn", DBL_MIN, DBL_MAX);
    scales.coast_ticks = pp_read_number(reader, "coast_ticks", 0, DBL_MAX);
    scales.follows_heading = pp_read_whole(reader, "follows_heading", 0, 1);
    pp_reader_leave(reader, PP_NONE);
    return scales;
}

static pp_bot_target read_finish(pp_reader *reader, int32_t rows) {
    pp_bot_target finish = {.count = 0};
    int64_t count = pp_reader_has(reader, "finish/rows") ? pp_read_rows(reader, "finish/rows") : 0;
    if (count && pp_expect(reader, count <= rows, "a finish among the rows")) {
        finish.rows = pp_read_i32(reader, "finish/rows", count, 0, rows);
        finish.places = (const pp_point *)pp_read_f64(reader, "finish/places", 2 * count);
        finish.count = (int32_t)count;
    }
    return finish;
}

static const pp_row_range *read_players(pp_reader *reader, int32_t count, int32_t rows) {
    const pp_row_range *players = (const pp_row_range *)pp_read_i32(
        reader, "players", 2 * (int64_t)count, 0, (int64_t)rows + 1);
    int64_t total = 0;
    for (int32_t at = 0; pp_reader_ok(reader) && at < count; at++) {
        total += players[at].end - players[at].first;
        pp_expect(reader, players[at].first <= players[at].end && total <= rows, "players' rows");
    }
    return players;
}

pp_bot_map pp_read_bot_map(pp_reader *reader, const pp_model *model, bool drives, bool fights) {
    pp_bot_map map = {.scales = read_scales(reader)};
    map.clips = pp_read_clips(reader, model, &map.scales);
    int32_t rows = map.clips.count, players = pp_model_count(model, PP_PLAYERS);
    map.nav = pp_read_nav(reader, rows, map.scales.cell);
    map.finish = read_finish(reader, rows);
    map.players = read_players(reader, players, rows);
    map.engaged = fights ? pp_read_u8(reader, "engaged", rows) : NULL;
    if (drives) {
        map.lines = pp_read_racing_lines(reader, rows);
    } else {
        map.styles = pp_read_gait_index(reader, rows, map.players, players);
    }
    return map;
}
