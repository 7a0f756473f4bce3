/* The recorded play of one map. A clip is an unbroken run of rows, one a tick. */
#ifndef PP_BOTS_CLIPS_H
#define PP_BOTS_CLIPS_H

#include "base/reader.h"
#include "bots/body.h"

/* The rows from `first` up to but not including `end`. */
typedef struct pp_row_range {
    int32_t first, end;
} pp_row_range;

/* All that a search reads of one row, side by side. */
typedef struct pp_clip_row {
    pp_point place;
    pp_point velocity; /* The step that led to the row. */
    double height, heading;
    double turn;    /* Up to the next row. */
    float dead_end; /* The mismatch for a clip that ends soon, or whose player stands still. */
    int32_t last;   /* The last row of its clip. */
} pp_clip_row;

/* A condition is any further state, such as armour. Its events are the rows at which it has just
 * changed, as when an item is taken. */
typedef struct pp_clip_condition {
    double range; /* Its highest value less its lowest; 1 for text. */
    double least;
    double usual; /* The median with which lives began. */
    bool is_text;
    const int32_t *events;
    int32_t event_count;
} pp_clip_condition;

typedef struct pp_clips {
    const pp_clip_row *rows;
    const int32_t *age;      /* How many rows of its clip come before each row. */
    const pp_point *command; /* The step that the body would settle to under each row's inputs. */
    const float *pitch, *values;
    const int32_t *inputs;
    const int32_t *starts; /* The rows at which lives began. */
    const pp_clip_condition *conditions;
    int32_t count, start_count, condition_count, input_count;
} pp_clips;

/* Reads "clips/...". The inputs are left for the caller to check against their levels. */
pp_clips pp_read_clips(pp_reader *reader, const pp_model *model, const pp_motion_scales *scales);

/* What the player did at a row. The last row of a clip goes on as the one before it. */
pp_bot_move pp_clip_move(const pp_clips *clips, int32_t row);

#endif
