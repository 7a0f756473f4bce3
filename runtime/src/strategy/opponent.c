#include "strategy/opponent.h"

#include <float.h>
#include <string.h>

#include "base/errors.h"
#include "base/numbers.h"

/* Beyond 2^53, a game's worth adds nothing to a double, so learning never passes this. */
static const double MAX_SUM = 1e18;

pp_match_opponent *pp_read_match_opponent(pp_reader *reader) {
    pp_match_opponent *opponent = PP_NEW(reader->arena, pp_match_opponent, 1);
    if (!opponent || !reader->container->count) {
        return opponent;
    }
    int64_t count = pp_read_rows(reader, "keys");
    if (!pp_expect(reader, count <= PP_OPPONENT_MAX_RECORDS, "fewer records")) {
        return NULL;
    }
    opponent->deficit = pp_read_number(reader, "deficit", -DBL_MAX, DBL_MAX);
    const int64_t *keys = pp_read_i64(reader, "keys", count, 0, INT64_MAX);
    const double *records = pp_read_f64(reader, "records", count * PP_RECORD_COLUMNS);
    for (int64_t at = 0; at < count && pp_reader_ok(reader); at++) {
        const double *record = records + at * PP_RECORD_COLUMNS;
        bool within = pp_all_within(record, PP_RECORD_COLUMNS, MAX_SUM);
        pp_expect(reader, within && record[PP_RECORD_GAMES] >= 0, "records of games");
        opponent->keys[at] = keys[at];
        memcpy(opponent->records[at], record, sizeof opponent->records[at]);
    }
    opponent->count = count;
    return opponent;
}

int64_t pp_match_opponent_list(const pp_match_opponent *opponent, pp_array *arrays) {
    int64_t count = opponent->count, listed = 0;
    arrays[listed++] = (pp_array){"deficit", &opponent->deficit, 1, 1, PP_F64};
    arrays[listed++] = (pp_array){"keys", opponent->keys, count, count, PP_I64};
    arrays[listed++] =
        (pp_array){"records", opponent->records, count * PP_RECORD_COLUMNS, count, PP_F64};
    return listed;
}

/* The count of records, if there is none for this key. */
static int64_t place_of(const pp_match_opponent *opponent, int64_t key) {
    int64_t at = 0;
    while (at < opponent->count && opponent->keys[at] != key) {
        at++;
    }
    return at;
}

void pp_match_opponent_recall(const pp_match_opponent *opponent, const int64_t *keys, int64_t count,
                              double *records) {
    for (int64_t at = 0; at < count; at++) {
        int64_t place = place_of(opponent, keys[at]);
        for (int64_t column = 0; column < PP_RECORD_COLUMNS; column++) {
            *records++ = place < opponent->count ? opponent->records[place][column] : 0;
        }
    }
}

void pp_match_opponent_learn(pp_match_opponent *opponent, int64_t key, double best, double worst) {
    double record[PP_RECORD_COLUMNS];
    pp_match_opponent_recall(opponent, &key, 1, record);
    record[PP_RECORD_GAMES] += 1;
    record[PP_RECORD_BEST] += pp_clamp(best, 0, 1);
    record[PP_RECORD_WORST] += pp_clamp(worst, 0, 1);

    int64_t place = pp_fewer(place_of(opponent, key), PP_OPPONENT_MAX_RECORDS - 1);
    opponent->count = pp_more(opponent->count, place + 1);
    memmove(opponent->keys + 1, opponent->keys, (size_t)place * sizeof key);
    memmove(opponent->records + 1, opponent->records, (size_t)place * sizeof record);
    opponent->keys[0] = key;
    memcpy(opponent->records[0], record, sizeof record);
}
