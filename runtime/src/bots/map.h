/* All that the bots on one map share. */
#ifndef PP_BOTS_MAP_H
#define PP_BOTS_MAP_H

#include "bots/lines.h"
#include "bots/nav.h"
#include "bots/style.h"
#include "bots/target.h"

typedef struct pp_bot_map {
    pp_motion_scales scales;
    pp_clips clips;
    pp_nav nav;
    pp_gait_index styles;
    pp_racing_lines lines;       /* Only for a vehicle. */
    pp_bot_target finish;        /* Where most lives end, as in a race; or no places. */
    const pp_row_range *players; /* Empty for one who was not on this map. */
    const uint8_t *engaged;      /* Which rows were in a fight, if bots fight. */
} pp_bot_map;

/* Reads one map, under the reader's present prefix. */
pp_bot_map pp_read_bot_map(pp_reader *reader, const pp_model *model, bool drives, bool fights);

#endif
