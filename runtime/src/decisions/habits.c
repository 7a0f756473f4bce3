#include "decisions/habits.h"

#include "base/numbers.h"

enum {
    PROBES = 16,         /* Slots in which a key may lie. If all are taken, one gives way. */
    MOST_CONTEXTS = 256, /* A fit has up to 32. */
    MOST_SLOTS = 1 << 20 /* A fit has 16,384. */
};
static const double MOST_LOAD = 0.6; /* Beyond it, searches grow long. */
static const double LASTING = 0.9;   /* A context that keeps less at a visit holds a mood. */
/* An option that nobody would take says little, and makes this share of the usual be forgotten. */
static const double LEAST_FADING = 0.2;
static const double MOST_VARIANCE = 0.25;                /* At even odds. */
static const uint64_t MULTIPLIER = 6364136223846793005U; /* Knuth's. */

pp_habit_contexts pp_read_habit_contexts(pp_reader *reader, int64_t codes) {
    pp_habit_contexts own = {.count = pp_read_rows(reader, "keeps")};
    if (!pp_expect(reader, own.count <= MOST_CONTEXTS, "fewer contexts")) {
        return (pp_habit_contexts){0};
    }
    own.columns = pp_read_i64(reader, "columns", own.count * PP_CONTEXT_COLUMNS, PP_NONE, codes);
    own.keeps = pp_read_f64(reader, "keeps", own.count);
    own.priors = pp_read_f64(reader, "priors", own.count);
    own.weights = pp_read_f64(reader, "weights", own.count);
    own.slots = pp_read_whole(reader, "slots", PP_FIRST_HABIT_SLOTS, MOST_SLOTS);
    pp_expect(reader, !(own.slots & (own.slots - 1)), "a power of two of slots");
    for (int64_t at = 0; at < own.count && pp_reader_ok(reader); at++) {
        bool sound = own.keeps[at] >= 0 && own.keeps[at] <= 1 && own.priors[at] > 0;
        pp_expect(reader, sound, "shares from 0 to 1, and priors above 0");
    }
    return own;
}

/* Stored keys depend on a shift that copies the sign, which C's own need not do. */
static uint64_t shift_signed(uint64_t bits, int by) {
    return bits >> by | (0 - (bits >> 63)) << (64 - by);
}

void pp_habit_keys(const pp_habit_contexts *contexts, const int32_t *codes, int32_t *keys) {
    for (int64_t context = 0; context < contexts->count; context++) {
        const int64_t *columns = contexts->columns + context * PP_CONTEXT_COLUMNS;
        /* It starts above every code, so that no two contexts share a key. */
        uint64_t key = (uint64_t)(context + 1) << 32;
        for (int at = 0; at < PP_CONTEXT_COLUMNS; at++) {
            if (columns[at] != PP_NONE) {
                key = (key + (uint64_t)(int64_t)codes[columns[at]] + 2) * MULTIPLIER;
                key ^= shift_signed(key, 29);
            }
        }
        /* One bit is always set, as 0 marks a free slot. */
        keys[context] = (int32_t)(uint32_t)(shift_signed(key * MULTIPLIER, 33) | 1U << 30);
    }
}

static int64_t slot_at(const pp_habits *habits, int32_t key, int probe) {
    return ((int64_t)(uint32_t)key + probe) & (habits->slots - 1);
}

/* The sums of a key, or NULL. */
static float *find(const pp_habits *habits, int32_t key) {
    for (int probe = 0; probe < PROBES; probe++) {
        int64_t slot = slot_at(habits, key, probe);
        if (habits->keys[slot] == key) {
            return habits->sums + 2 * slot;
        }
        if (!habits->keys[slot]) {
            break;
        }
    }
    return NULL;
}

/* The first free slot for a key, or else that of the least known one. */
static int64_t weakest_slot(const pp_habits *habits, int32_t key) {
    int64_t weakest = slot_at(habits, key, 0);
    for (int probe = 0; probe < PROBES; probe++) {
        int64_t slot = slot_at(habits, key, probe);
        if (!habits->keys[slot]) {
            return slot;
        }
        weakest = habits->sums[2 * slot + 1] < habits->sums[2 * weakest + 1] ? slot : weakest;
    }
    return weakest;
}

static float *put(const pp_habits *habits, int64_t slot, int32_t key, float surplus,
                  float variance) {
    habits->keys[slot] = key;
    habits->sums[2 * slot] = surplus;
    habits->sums[2 * slot + 1] = variance;
    return habits->sums + 2 * slot;
}

double pp_habits_offset(const pp_habits *habits, int32_t key, double prior) {
    const float *sums = find(habits, key);
    return sums ? sums[0] / (sums[1] + prior) : 0;
}

double pp_habits_departure(const pp_habits *habits, const pp_habit_contexts *contexts,
                           const int32_t *keys, bool lasting) {
    double sum = 0;
    for (int64_t at = 0; at < contexts->count; at++) {
        if (!lasting || contexts->keeps[at] >= LASTING) {
            sum += contexts->weights[at] * pp_habits_offset(habits, keys[at], contexts->priors[at]);
        }
    }
    return sum;
}

int64_t pp_habits_learn(const pp_habits *habits, const pp_habit_contexts *contexts,
                        const int32_t *keys, double log_odds, bool taken) {
    double share = exp(log_odds), surplus = taken - share, variance = share * (1 - share);
    double fading = pp_min(variance / MOST_VARIANCE + LEAST_FADING, 1);
    int64_t used = 0;
    for (int64_t at = 0; at < contexts->count; at++) {
        float *sums = find(habits, keys[at]);
        if (!sums) {
            int64_t slot = weakest_slot(habits, keys[at]);
            used += !habits->keys[slot];
            sums = put(habits, slot, keys[at], 0, 0);
        }
        double keep = 1 - (1 - contexts->keeps[at]) * fading;
        sums[0] = (float)(keep * sums[0] + surplus);
        sums[1] = (float)(keep * sums[1] + variance);
    }
    return used;
}

int64_t pp_habits_room(const pp_habits *habits, const pp_habit_contexts *contexts) {
    if (habits->slots >= contexts->slots) {
        return INT64_MAX;
    }
    int32_t used = 0;
    for (int64_t slot = 0; slot < habits->slots; slot++) {
        used += habits->keys[slot] != 0;
    }
    return (int64_t)(MOST_LOAD * (double)habits->slots) - used;
}

/* About half of a decision's keys are taken to be new. */
bool pp_habits_crowded(const pp_habit_contexts *contexts, int64_t room, int64_t options) {
    return room < options * contexts->count / 2;
}

void pp_habits_move(const pp_habits *from, const pp_habits *to) {
    for (int64_t slot = 0; slot < from->slots; slot++) {
        int32_t key = from->keys[slot];
        if (key) {
            put(to, weakest_slot(to, key), key, from->sums[2 * slot], from->sums[2 * slot + 1]);
        }
    }
}
