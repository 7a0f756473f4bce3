/* Keeping to a player's gait: their shares of each speed, turn rate and strafe angle.
 *
 * Following a player's clips does not do it alone. The clips that fit are not a fair sample of
 * their play, and corrections blur it. So a bot counts what it really does, and prefers the clips
 * that have more of whatever it has had too little of.
 */
#ifndef PP_BOTS_STYLE_H
#define PP_BOTS_STYLE_H

#include "bots/clips.h"

enum {
    PP_GAIT_MEASURES = 3,
    PP_GAIT_BINS = 10 /* Of each measure; few enough for a minute of play to fill them. */
};

typedef struct pp_gait_table {
    double of[PP_GAIT_MEASURES][PP_GAIT_BINS];
} pp_gait_table;

/* The `edges` between each measure's bins, the `bins` of each row, and the shares of the bins. */
typedef struct pp_gait_index {
    const double *edges;
    const uint8_t *bins;
    pp_gait_table everyone;
    const pp_gait_table *players;
} pp_gait_index;

/* `weight` is the mismatch that a price of 1 is worth; at 0, the bot keeps to no style. */
typedef struct pp_gait_keeper {
    const pp_gait_index *index;
    double weight, keep;
    int64_t stride;
    pp_gait_table wanted, counts, prices;
} pp_gait_keeper;

/* The measures of each of some steps. A heading is the one after the turn. */
void pp_gait_measures(const pp_point *steps, const double *turns, const double *headings,
                      int64_t count, double *measures);

/* Reads "styles/...". */
pp_gait_index pp_read_gait_index(pp_reader *reader, int32_t rows, const pp_row_range *players,
                                 int32_t player_count);

void pp_gait_init(pp_gait_keeper *keeper, const pp_gait_index *index,
                  const pp_motion_scales *scales, int32_t player, double weight);

void pp_gait_observe(pp_gait_keeper *keeper, const pp_body *body);

/* Prices each bin by what the bot has done so far. */
void pp_gait_set_prices(pp_gait_keeper *keeper);

/* What it costs, at those prices, to go on from a row. */
double pp_gait_cost(const pp_gait_keeper *keeper, const pp_clips *clips, int32_t row);

#endif
