#include "strategy/leaf_tables.h"

#include <math.h>

/* Games at the fallback value in every leaf, so that an empty one has a mean. */
static const double FALLBACK_GAMES = 1e-3;

/* Summed in pairs, fours and bytes, as C11 has no function for it. */
static int64_t bits_set(uint32_t bits) {
    bits -= (bits >> 1) & 0x55555555U;
    bits = (bits & 0x33333333U) + ((bits >> 2) & 0x33333333U);
    return (((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U) >> 24;
}

pp_q_table pp_read_q_table(pp_reader *reader, int64_t leaves, int64_t trees, int64_t candidates) {
    pp_q_table table = {.candidates = candidates, .trees = trees};
    if (pp_reader_has(reader, "tried")) {
        table.tried = pp_read_i32(reader, "tried", leaves, INT32_MIN, (int64_t)INT32_MAX + 1);
        int64_t *bounds = table.tried ? PP_NEW(reader->arena, int64_t, leaves + 1) : NULL;
        for (int64_t leaf = 0; bounds && leaf < leaves; leaf++) {
            table.cells += bits_set((uint32_t)table.tried[leaf]) + 1;
            bounds[leaf + 1] = table.cells;
        }
        table.bounds = bounds;
    } else if (pp_reader_ok(reader)) {
        table.cells = leaves * (candidates + 1);
    }
    table.counts = pp_read_f32(reader, "counts", table.cells);
    return table;
}

static int64_t total_cell(const pp_q_table *table, int64_t leaf) {
    return (table->tried ? table->bounds[leaf + 1] : (leaf + 1) * (table->candidates + 1)) - 1;
}

/* -1 if it was left out. */
static int64_t option_cell(const pp_q_table *table, int64_t leaf, int64_t option) {
    if (!table->tried) {
        return leaf * (table->candidates + 1) + option;
    }
    uint32_t tried = (uint32_t)table->tried[leaf], bit = (uint32_t)1 << option;
    return tried & bit ? table->bounds[leaf] + bits_set(tried & (bit - 1)) : -1;
}

static double value_in(const float *cells, int64_t cell) { return cell < 0 ? 0 : cells[cell]; }

void pp_q_tally(const pp_q_decisions *decisions, int64_t trees, int64_t candidates, float *sums) {
    for (int64_t at = 0; at < decisions->count; at++) {
        int64_t candidate = decisions->candidate[at];
        double value = decisions->values[at];
        for (int64_t tree = 0; tree < trees; tree++) {
            float *row = sums + decisions->leaves[at * trees + tree] * (candidates + 1);
            row[candidates] = (float)(row[candidates] + value);
            if (candidate >= 0) {
                row[candidate] = (float)(row[candidate] + value);
            }
        }
    }
}

/* A decision to leave out. It has no leaves if there is none. */
typedef struct left_out {
    const int32_t *leaves;
    int64_t candidate;
    double value;
} left_out;

static double estimate(const pp_q_table *table, const float *sums, const int32_t *leaves,
                       int64_t option, left_out own, double fallback) {
    double found = 0, prior = table->prior;
    for (int64_t tree = 0; tree < table->trees; tree++) {
        int64_t total = total_cell(table, leaves[tree]);
        int64_t cell = option_cell(table, leaves[tree], option);
        double leaf_count = table->counts[total] + FALLBACK_GAMES;
        double leaf_sum = sums[total] + FALLBACK_GAMES * fallback;
        double count = value_in(table->counts, cell), sum = value_in(sums, cell);
        if (own.leaves && own.leaves[tree] == leaves[tree]) {
            leaf_count -= 1;
            leaf_sum -= own.value;
            if (own.candidate == option) {
                count -= 1;
                sum -= own.value;
            }
        }
        found += (sum + prior * leaf_sum / leaf_count) / (count + prior);
    }
    return found / table->trees;
}

void pp_q_estimate(const pp_q_table *table, const float *sums, const int32_t *queries,
                   int64_t count, const pp_q_decisions *own, double fallback, double *q) {
    for (int64_t at = 0; at < count; at++) {
        left_out itself = {0};
        if (own && own->count) {
            const int32_t *leaves = own->leaves + at * table->trees;
            itself = (left_out){leaves, own->candidate[at], own->values[at]};
        }
        for (int64_t option = 0; option < table->candidates; option++) {
            *q++ = estimate(table, sums, queries, option, itself, fallback);
            queries += table->trees;
        }
    }
}

void pp_q_uncertainty(const pp_q_table *table, const int32_t *queries, int64_t count,
                      double *uncertainty) {
    for (int64_t at = 0; at < count; at++) {
        for (int64_t option = 0; option < table->candidates; option++) {
            double games = 0;
            for (int64_t tree = 0; tree < table->trees; tree++) {
                games += value_in(table->counts, option_cell(table, *queries++, option));
            }
            *uncertainty++ = 1 / sqrt(1 + games / table->trees);
        }
    }
}

void pp_q_influence(const pp_q_table *table, const int32_t *queries, const double *weights,
                    int64_t count, int64_t option, const pp_q_decisions *past, double *on_leaf,
                    double *influence) {
    int64_t trees = table->trees;
    for (int64_t at = 0; at < count; at++) {
        const int32_t *leaves = queries + (at * table->candidates + option) * trees;
        double weight = weights[at] / trees;
        for (int64_t tree = 0; tree < trees; tree++) {
            on_leaf[leaves[tree]] += weight;
        }
    }
    for (int64_t at = 0; at < past->count; at++) {
        double found = 0, chose = past->candidate[at] == option;
        for (int64_t tree = 0; tree < trees; tree++) {
            int64_t leaf = past->leaves[at * trees + tree];
            if (on_leaf[leaf] != 0) {
                double share = chose + table->prior / table->counts[total_cell(table, leaf)];
                double games = value_in(table->counts, option_cell(table, leaf, option));
                found += on_leaf[leaf] * share / (games + table->prior);
            }
        }
        influence[at] = found;
    }
}
