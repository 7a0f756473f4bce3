/* A decision as the inputs of a network, and as small whole numbers that name its situation. */
#ifndef PP_DECISIONS_FEATURES_H
#define PP_DECISIONS_FEATURES_H

#include "base/reader.h"
#include "decisions/history.h"

/* The first codes of an option. Each feature's level follows, and then each previous level. */
enum {
    PP_CODE_ACTION,
    PP_CODE_REPEAT,
    PP_CODE_ODDS,
    PP_CODE_FAVOURITE,
    PP_CODE_LAST,
    PP_CODE_SECOND_LAST,
    PP_CODE_THIRD_LAST,
    PP_CODE_BEFORE_RUN,
    PP_CODE_RUN_LEVEL,
    PP_FIXED_CODES
};

/* Each feature has `levels`: 0 for a missing value, and then its categories or its bins.
 * A number's bins are parted by its row of `edges`, and `scores` has each level's normal score.
 * The first `named` actions have inputs of their own. With `options`, each option has its own
 * values, and the features that vary within a decision are marked in `per_option`. */
typedef struct pp_featurizer {
    const int64_t *levels;
    const uint8_t *numeric, *per_option;
    const float *edges, *scores;
    int64_t features, edge_columns, score_columns, named;
    bool options;
} pp_featurizer;

/* For each feature: its best score among a choice's options, and whether they may differ in it. */
typedef struct pp_option_spread {
    float best[PP_MAX_DECISION_FEATURES];
    bool varies[PP_MAX_DECISION_FEATURES];
} pp_option_spread;

pp_featurizer pp_read_featurizer(pp_reader *reader);

/* How many inputs a network takes. */
int64_t pp_featurizer_width(const pp_featurizer *featurizer);

int32_t pp_featurizer_level(const pp_featurizer *featurizer, int64_t feature, float value);

/* Sets those inputs that all options share, in a row of zeros, and fills in `spread`. */
void pp_choice_shared_inputs(const pp_featurizer *featurizer, const pp_choice *choice,
                             pp_option_spread *spread, float *inputs);

/* Sets the other inputs, where each option has values of its own. */
void pp_choice_option_inputs(const pp_featurizer *featurizer, const pp_choice *choice,
                             const pp_option_spread *spread, int64_t option, float *inputs);

/* Sets the codes that all options share. `log_odds` are the population's. */
void pp_choice_shared_codes(const pp_featurizer *featurizer, const pp_choice *choice,
                            const double *log_odds, int32_t *codes);

/* Sets the other codes. */
void pp_choice_option_codes(const pp_featurizer *featurizer, const pp_choice *choice,
                            const double *log_odds, int64_t option, int32_t *codes);

#endif
