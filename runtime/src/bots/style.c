#include "bots/style.h"

#include "base/plane.h"
#include "bots/rows.h"

enum { EDGES = PP_GAIT_BINS - 1 };
static const double PRIOR_SECONDS = 4;       /* A new bot has played like everyone for this long. */
static const double MEMORY_SECONDS = 30;     /* The time constant of its counts. */
static const double LOOKAHEAD_SECONDS = 0.8; /* A clip is judged by this much of it, */
static const int64_t SAMPLES = 8;            /* and by so many of the rows in that time. */
static const double FLOOR = 0.02; /* Added to each share, so that no rare bin has a great price. */
static const double CONTRAST = 2.5; /* Stresses what sets the player apart from everyone. */

void pp_gait_measures(const pp_point *steps, const double *turns, const double *headings,
                      int64_t count, double *measures) {
    for (int64_t at = 0; at < count; at++, measures += PP_GAIT_MEASURES) {
        measures[0] = pp_length(steps[at]);
        measures[1] = fabs(turns[at]);
        measures[2] = measures[0] > 0 ? pp_wrap_radians(pp_angle(steps[at]) - headings[at]) : 0;
    }
}

static pp_gait_table shares_of(const uint8_t *bins, pp_row_range rows) {
    pp_gait_table shares = {{{0}}};
    double share = 1 / pp_max(rows.end - rows.first, 1);
    for (int64_t row = rows.first; row < rows.end; row++) {
        for (int measure = 0; measure < PP_GAIT_MEASURES; measure++) {
            shares.of[measure][bins[row * PP_GAIT_MEASURES + measure]] += share;
        }
    }
    return shares;
}

pp_gait_index pp_read_gait_index(pp_reader *reader, int32_t rows, const pp_row_range *players,
                                 int32_t player_count) {
    int64_t count = (int64_t)rows * PP_GAIT_MEASURES;
    pp_gait_index index = {.bins = pp_read_u8(reader, "styles/bins", count)};
    index.edges = pp_read_f64(reader, "styles/edges", (int64_t)PP_GAIT_MEASURES * EDGES);
    bool known = true;
    for (int64_t at = 0; index.bins && at < count; at++) {
        known &= index.bins[at] < PP_GAIT_BINS;
    }
    pp_gait_table *shares = PP_NEW(reader->arena, pp_gait_table, player_count);
    if (pp_expect(reader, known, "known bins")) {
        index.everyone = shares_of(index.bins, (pp_row_range){0, rows});
        for (int32_t player = 0; player < player_count; player++) {
            shares[player] = shares_of(index.bins, players[player]);
        }
    }
    index.players = shares;
    return index;
}

void pp_gait_init(pp_gait_keeper *keeper, const pp_gait_index *index,
                  const pp_motion_scales *scales, int32_t player, double weight) {
    keeper->index = index;
    keeper->weight = weight;
    keeper->stride = pp_more(pp_ticks_in(scales, LOOKAHEAD_SECONDS) / SAMPLES, 1);
    keeper->keep = 1 - 1.0 / pp_ticks_in(scales, MEMORY_SECONDS);
    double prior = pp_ticks_in(scales, PRIOR_SECONDS);
    for (int measure = 0; measure < PP_GAIT_MEASURES; measure++) {
        for (int bin = 0; bin < PP_GAIT_BINS; bin++) {
            double usual = index->everyone.of[measure][bin];
            double own = log(index->players[player].of[measure][bin] + FLOOR);
            keeper->wanted.of[measure][bin] = own + CONTRAST * (own - log(usual + FLOOR));
            keeper->counts.of[measure][bin] = usual * prior;
        }
    }
}

void pp_gait_observe(pp_gait_keeper *keeper, const pp_body *body) {
    double measures[PP_GAIT_MEASURES];
    pp_gait_measures(&body->velocity, &body->turning, &body->heading, 1, measures);
    for (int measure = 0; measure < PP_GAIT_MEASURES && !body->teleported; measure++) {
        int found = 0;
        for (int edge = 0; edge < EDGES; edge++) {
            found += keeper->index->edges[measure * EDGES + edge] < measures[measure];
        }
        for (int bin = 0; bin < PP_GAIT_BINS; bin++) {
            keeper->counts.of[measure][bin] *= keeper->keep;
        }
        keeper->counts.of[measure][found] += 1;
    }
}

void pp_gait_set_prices(pp_gait_keeper *keeper) {
    double total = 0;
    for (int bin = 0; bin < PP_GAIT_BINS; bin++) {
        total += keeper->counts.of[0][bin];
    }
    for (int measure = 0; measure < PP_GAIT_MEASURES; measure++) {
        double *prices = keeper->prices.of[measure], mean = 0;
        for (int bin = 0; bin < PP_GAIT_BINS; bin++) {
            prices[bin] = log(keeper->counts.of[measure][bin] / total + FLOOR);
            prices[bin] -= keeper->wanted.of[measure][bin];
            mean += prices[bin] * keeper->index->everyone.of[measure][bin];
        }
        for (int bin = 0; bin < PP_GAIT_BINS; bin++) {
            prices[bin] = (prices[bin] - mean) * keeper->weight / SAMPLES;
        }
    }
}

double pp_gait_cost(const pp_gait_keeper *keeper, const pp_clips *clips, int32_t row) {
    const pp_gait_table *prices = &keeper->prices;
    double cost = 0;
    for (int64_t sample = 0; sample < SAMPLES; sample++) {
        int64_t later = pp_row_ahead(clips, row, sample * keeper->stride);
        const uint8_t *bins = keeper->index->bins + later * PP_GAIT_MEASURES;
        cost += prices->of[0][bins[0]] + prices->of[1][bins[1]] + prices->of[2][bins[2]];
    }
    return cost;
}
