/* Plays a file of recorded calls through the public header. benchmarks/recorded_calls.py writes it.
 */
#ifndef REPLAYER_H
#define REPLAYER_H

#include "playprint.h"

enum { MAX_NUMBERS = 65536, MAX_BUFFERS = 16 };

/* What a fuzzer may put in the place of an argument. With none of these, all is as recorded. */
typedef struct mutator {
    double (*number)(double recorded);
    int32_t (*slot)(int32_t recorded);
    int32_t (*count)(int32_t recorded);
    void (*saved)(unsigned char *bytes, size_t size);
} mutator;

/* `nanoseconds` is the time of the last call, and `is_live` says that it may not allocate. */
typedef struct replayer {
    const pp_model *model;
    const mutator *mutate;
    pp_profile *profile;
    pp_ghost *ghost;
    pp_watch *watch;
    pp_bot *bot;
    pp_match *match;
    const char *rest;
    void *buffers[MAX_BUFFERS];
    int buffer_count, answer_count;
    double answer[MAX_NUMBERS];
    double nanoseconds;
    bool is_live;
    pp_error error;
} replayer;

/* Makes the call of one line, and leaves its numbers in `answer`. */
pp_status replay_line(replayer *own, const char *line);

/* Destroys all that the calls have made. */
void replay_end(replayer *own);

/* Counts what it gives out, and gives nothing once `fail_at` blocks have been asked for. */
typedef struct counter {
    int64_t blocks, bytes, fail_at;
} counter;

pp_allocator counting_allocator(counter *counts);

/* A whole file, with a zero after it. The program ends if it cannot be read. */
char *read_file(const char *path, size_t *size);

/* A steady clock. */
double nanoseconds_now(void);

#endif
