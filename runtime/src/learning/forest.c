#include "learning/forest.h"

#include "base/numbers.h"

/* So many trees are walked in step, so that their waits for memory overlap. */
enum { ABREAST = 48 };

pp_forest pp_read_forest(pp_reader *reader) {
    int64_t inputs = pp_read_whole(reader, "inputs", 0, INT32_MAX);
    int64_t trees = pp_read_rows(reader, "roots"), splits = pp_read_rows(reader, "feature");
    pp_forest forest = {.inputs = inputs, .trees = trees, .leaves = splits + trees};
    forest.roots = pp_read_i32(reader, "roots", trees, -forest.leaves, splits);
    forest.feature = pp_read_i32(reader, "feature", splits, 0, inputs);
    forest.children = pp_read_i32(reader, "children", 2 * splits, -forest.leaves, splits);
    forest.threshold = pp_read_f32(reader, "threshold", splits);
    int onward = trees > 0;
    for (int64_t at = 0; forest.children && at < 2 * splits; at++) {
        onward &= (forest.children[at] < 0) | (forest.children[at] > at / 2);
    }
    pp_expect(reader, onward, "trees without loops");
    return forest;
}

/* Which way a row goes cannot be foreseen, so nothing here branches on it. */
static void descend(const pp_forest *forest, const float *row, int64_t trees,
                    int32_t *restrict links) {
    int32_t walking[ABREAST];
    for (int32_t tree = 0; tree < trees; tree++) {
        walking[tree] = tree;
    }
    for (int64_t count = trees; count > 0;) {
        int64_t left = 0;
        for (int64_t at = 0; at < count; at++) {
            int32_t tree = walking[at];
            walking[left] = tree;
            left += links[tree] >= 0;
        }
        count = left;
        for (int64_t at = 0; at < count; at++) {
            int64_t split = links[walking[at]];
            /* Both children are read beside the threshold, not after it. */
            int32_t low = forest->children[2 * split], high = forest->children[2 * split + 1];
            int32_t right = row[forest->feature[split]] > forest->threshold[split];
            links[walking[at]] = low ^ ((low ^ high) & -right);
        }
    }
}

void pp_forest_leaves(const pp_forest *forest, const float *rows, int64_t count, int32_t *leaves) {
    for (int64_t first = 0; first < forest->trees; first += ABREAST) {
        int64_t trees = pp_fewer(ABREAST, forest->trees - first);
        for (int64_t row = 0; row < count; row++) {
            int32_t *links = leaves + row * forest->trees + first;
            for (int64_t tree = 0; tree < trees; tree++) {
                links[tree] = forest->roots[first + tree];
            }
            descend(forest, rows + row * forest->inputs, trees, links);
            for (int64_t tree = 0; tree < trees; tree++) {
                links[tree] = ~links[tree];
            }
        }
    }
}
