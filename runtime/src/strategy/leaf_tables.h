/* Q values as means over the past decisions that share a leaf with a situation.
 *
 * A table has a row for each leaf of a forest, with a cell for each candidate and lastly their
 * total. A candidate's mean in a leaf is shrunk towards the leaf's, which counts as `prior` games.
 */
#ifndef PP_STRATEGY_LEAF_TABLES_H
#define PP_STRATEGY_LEAF_TABLES_H

#include "base/reader.h"

/* As many as one word has bits. */
enum { PP_Q_MAX_CANDIDATES = 32 };

/* How many decisions each cell has. A pack leaves out empty cells: then `tried` has a bit for each
 * candidate that a leaf has a cell for, and `bounds` where the leaves' rows begin. */
typedef struct pp_q_table {
    const float *counts;
    const int32_t *tried;
    const int64_t *bounds;
    int64_t candidates, trees, cells;
    double prior;
} pp_q_table;

/* Past decisions: each has a leaf in each tree, a value, and a candidate, or -1 for another
 * strategy, which counts in the totals alone. */
typedef struct pp_q_decisions {
    const int32_t *leaves;
    const int64_t *candidate;
    const double *values;
    int64_t count;
} pp_q_decisions;

pp_q_table pp_read_q_table(pp_reader *reader, int64_t leaves, int64_t trees, int64_t candidates);

/* Adds the decisions' values to `sums`, which has all cells. */
void pp_q_tally(const pp_q_decisions *decisions, int64_t trees, int64_t candidates, float *sums);

/* The Q value of each candidate in `count` situations, given the leaves of each pair as `queries`.
 * An empty leaf is worth `fallback`. If the situations are tallied decisions, give them as `own`,
 * and each is left out of its own estimate: its luck would otherwise be taken for skill. */
void pp_q_estimate(const pp_q_table *table, const float *sums, const int32_t *queries,
                   int64_t count, const pp_q_decisions *own, double fallback, double *q);

/* For the same pairs: from 1, where a candidate was never tried, towards 0. */
void pp_q_uncertainty(const pp_q_table *table, const int32_t *queries, int64_t count,
                      double *uncertainty);

/* How much each past decision counts in a weighted sum of one candidate's estimates. `on_leaf` is
 * room for a number for each leaf, and must be all zeros. */
void pp_q_influence(const pp_q_table *table, const int32_t *queries, const double *weights,
                    int64_t count, int64_t option, const pp_q_decisions *past, double *on_leaf,
                    double *influence);

#endif
