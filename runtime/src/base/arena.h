/* All memory of one model, profile or session, which is taken at its start and freed together. */
#ifndef PP_ARENA_H
#define PP_ARENA_H

#include "playprint.h"

/* After a failure, `failed` stays set and all gives NULL, so one test serves for many requests. */
typedef struct pp_arena {
    pp_allocator allocator;
    struct pp_block *last;
    bool failed;
} pp_arena;

/* An empty arena. Without an allocator it uses malloc. */
pp_arena pp_arena_begin(const pp_allocator *allocator);

/* Room for `count` items, set to zero. A negative or a vast count is a failure. */
void *pp_arena_take(pp_arena *arena, int64_t count, size_t size);

/* PP_OK, or PP_OUT_OF_MEMORY if any request has failed. */
pp_status pp_arena_status(const pp_arena *arena, pp_error *error);

/* Frees all blocks. The arena is passed by value, as it may itself lie in one of them. */
void pp_arena_end(pp_arena arena);

#define PP_NEW(arena, type, count) ((type *)pp_arena_take((arena), (count), sizeof(type)))

#endif
