#include "learning/forest.h"

#include "base/numbers.h"

/* So many trees are walked in step, so that their waits for memory overlap. */
enum { ABREAST = 8 };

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

static void descend(const pp_forest *forest, const float *row, int64_t trees, int32_t *links) {
    for (bool moved = true; moved;) {
        moved = false;
        for (int64_t tree = 0; tree < trees; tree++) {
            int64_t split = links[tree];
            if (split >= 0) {
                bool right = row[forest->feature[split]] > forest->threshold[split];
                links[tree] = forest->children[2 * split + right];
                moved = true;
            }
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
