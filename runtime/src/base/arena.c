#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#include "base/errors.h"

/* Each request has a block of its own, so that a sanitizer sees any step past its end. */
struct pp_block {
    struct pp_block *earlier;
    size_t size;
};

enum { HEADER_BYTES = 16 }; /* Holds a pp_block, and keeps malloc's alignment. */
static const uint64_t MAX_BYTES = SIZE_MAX / 2 < (1ULL << 36) ? SIZE_MAX / 2 : (1ULL << 36);

static void *allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void release(void *user, void *block, size_t size) {
    (void)user;
    (void)size;
    free(block);
}

pp_arena pp_arena_begin(const pp_allocator *allocator) {
    pp_allocator standard = {allocate, release, NULL};
    return (pp_arena){allocator ? *allocator : standard, NULL, false};
}

void *pp_arena_take(pp_arena *arena, int64_t count, size_t size) {
    arena->failed |= count < 0 || (uint64_t)count > MAX_BYTES / size;
    if (arena->failed) {
        return NULL;
    }
    size_t bytes = HEADER_BYTES + (size_t)count * size;
    struct pp_block *block = arena->allocator.allocate(arena->allocator.user, bytes);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    memset(block, 0, bytes);
    *block = (struct pp_block){arena->last, bytes};
    arena->last = block;
    return (unsigned char *)block + HEADER_BYTES;
}

pp_status pp_arena_status(const pp_arena *arena, pp_error *error) {
    return arena->failed ? pp_fail(error, PP_OUT_OF_MEMORY, "there is not enough memory") : PP_OK;
}

void pp_arena_end(pp_arena arena) {
    while (arena.last) {
        struct pp_block *block = arena.last;
        arena.last = block->earlier;
        arena.allocator.release(arena.allocator.user, block, block->size);
    }
}
