/* fuzz PACK CALLS ROUNDS [FIRST] replays the calls with something spoiled in each round: the pack,
 * the saved profiles, the arguments or the allocator. Build it with sanitizers. Spoiled bytes get a
 * right checksum, so that the checks behind it are reached.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/container.h"
#include "base/random.h"
#include "replayer.h"

typedef enum victim { PACK, PROFILE, ARGUMENTS, ALLOCATOR } victim;

enum { HEADER_BYTES = 48, ENTRY_BYTES = 96 };
static const victim VICTIMS[] = {PACK, ARGUMENTS, PACK, PROFILE, PACK, ARGUMENTS, PACK, ALLOCATOR};
static const double NUMBERS[] = {NAN, INFINITY, -INFINITY, 1e308,  -1e308, 1e100, 3e38, 1e15, -1e15,
                                 1e9, 1e-9,     1e-300,    5e-324, 0,      -1,    1,    0.5,  1000};
static const int64_t WHOLES[] = {0, 1, -1, -2, 2, 3, 7, 255, 1001, 10001, INT32_MAX, INT32_MIN};
#define ANY(values) (values)[below(sizeof(values) / sizeof *(values))]

static pp_random random_state;
static victim spoiled;
static int64_t rarity;

static int64_t below(int64_t count) { return pp_random_below(&random_state, count); }

static bool strikes(void) { return spoiled == ARGUMENTS && !below(rarity); }

static double spoil_number(double recorded) { return strikes() ? ANY(NUMBERS) : recorded; }

static int32_t spoil_slot(int32_t recorded) { return strikes() ? (int32_t)ANY(WHOLES) : recorded; }

/* A count that is within the limits, but beyond the buffer, would be the caller's fault. */
static int32_t spoil_count(int32_t recorded) {
    const int32_t counts[] = {0, -1, recorded > 0, recorded / 2, 10001, INT32_MAX, INT32_MIN};
    return strikes() ? ANY(counts) : recorded;
}

static void spoil_value(unsigned char *values, uint64_t type, int64_t at) {
    int64_t whole = 0;
    double number = ANY(NUMBERS);
    float single = fabs(number) > 3e38 && isfinite(number) ? 3e38F : (float)number;
    size_t size = type == PP_U8 ? 1 : type == PP_I32 || type == PP_F32 ? 4 : 8;
    unsigned char *place = values + (size_t)at * size;
    memcpy(&whole, place, size);
    whole = below(2) ? ANY(WHOLES) : (int64_t)((uint64_t)whole + (uint64_t)(below(5) - 2));
    memcpy(place, type == PP_F64 ? &number : type == PP_F32 ? (void *)&single : &whole, size);
}

/* Mostly a value of one array, as any array is as likely as the largest; at times its entry. */
static void spoil_bytes(unsigned char *bytes, size_t size) {
    uint64_t arrays = 0, own[4];
    memcpy(&arrays, bytes + HEADER_BYTES - sizeof arrays, sizeof arrays);
    if (!arrays) {
        return;
    }
    unsigned char *entry = bytes + HEADER_BYTES + ENTRY_BYTES * below((int64_t)arrays);
    memcpy(own, entry + PP_NAME_BYTES, sizeof own);
    int64_t count = (int64_t)own[2], kind = below(10);
    if (kind == 0 || !count) {
        spoil_value(entry + PP_NAME_BYTES, PP_I64, below(4));
    } else if (kind == 1) {
        bytes[below((int64_t)size)] ^= (unsigned char)(1U << below(8));
    } else {
        for (int64_t times = kind == 2 ? count : 1; times > 0; times--) {
            spoil_value(bytes + own[3], own[0], below(count));
        }
    }
    pp_container_seal(bytes, size);
}

static void spoil_profile(unsigned char *bytes, size_t size) {
    if (spoiled == PROFILE) {
        spoil_bytes(bytes, size);
    }
}

/* Whatever was asked of a sound model, its answers are numbers and its profiles load. */
static bool is_sound(const replayer *own, const char *line, pp_status status) {
    bool sound = spoiled != ARGUMENTS || status != PP_DAMAGED;
    for (int at = 0; spoiled == ARGUMENTS && !status && at < own->answer_count; at++) {
        sound &= isfinite(own->answer[at]) || !strncmp(line, "look", 4);
    }
    return sound;
}

static bool play_round(const char *pack, size_t size, const char *calls, size_t text_size) {
    static const mutator MUTATOR = {spoil_number, spoil_slot, spoil_count, spoil_profile};
    static replayer own = {.mutate = &MUTATOR};
    unsigned char *bytes = memcpy(malloc(size), pack, size);
    counter counts = {.fail_at = spoiled == ALLOCATOR ? 1 + below(1LL << below(9)) : 0};
    pp_allocator allocator = counting_allocator(&counts);
    if (spoiled == PACK) {
        spoil_bytes(bytes, size);
    }
    pp_model *model = NULL;
    pp_model_open(bytes, size, &allocator, &model, &own.error);
    free(bytes);
    own.model = model;
    bool sound = true;
    for (const char *line = calls; model && line < calls + text_size; line += strlen(line) + 1) {
        int64_t blocks = counts.blocks;
        if (!is_sound(&own, line, replay_line(&own, line)) ||
            (own.is_live && counts.blocks != blocks)) {
            fprintf(stderr, "an unsound answer, or an allocation, in: %.60s\n", line);
            sound = false;
        }
    }
    replay_end(&own);
    pp_model_destroy(model);
    return sound && !counts.bytes;
}

int main(int count, char **arguments) {
    if (count < 4) {
        fputs("usage: fuzz PACK CALLS ROUNDS [FIRST]\n", stderr);
        return 2;
    }
    size_t size = 0, text_size = 0;
    char *pack = read_file(arguments[1], &size), *calls = read_file(arguments[2], &text_size);
    for (char *end = strchr(calls, '\n'); end; end = strchr(end + 1, '\n')) {
        *end = '\0';
    }
    long round = count > 4 ? strtol(arguments[4], NULL, 10) : 0;
    long last = round + strtol(arguments[3], NULL, 10);
    for (bool sound = true; round < last && sound; round += sound) {
        /* The last line says which round to repeat after a crash. */
        printf("round %ld\n", round);
        fflush(stdout);
        random_state = (pp_random){(uint64_t)round};
        spoiled = VICTIMS[round % (long)(sizeof VICTIMS / sizeof *VICTIMS)];
        rarity = 4LL << below(8);
        sound = play_round(pack, size, calls, text_size);
    }
    free(pack);
    free(calls);
    return round != last;
}
