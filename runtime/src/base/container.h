/* The bytes of a pack or a saved profile: named arrays. docs/pack-format.md has the layout. */
#ifndef PP_CONTAINER_H
#define PP_CONTAINER_H

#include "base/arena.h"

enum { PP_PACK_VERSION = 1, PP_PROFILE_VERSION = 1, PP_NAME_BYTES = 64 };

typedef enum pp_type { PP_U8 = 0, PP_I32 = 1, PP_I64 = 2, PP_F32 = 3, PP_F64 = 4 } pp_type;

typedef enum pp_content { PP_PACK = 0, PP_SAVED_PROFILE = 1 } pp_content;

/* `count` is that of all values, and `rows` the length of the first dimension. */
typedef struct pp_array {
    const char *name;
    const void *values;
    int64_t count;
    int64_t rows;
    pp_type type;
} pp_array;

/* `fit` tells the parameters of one fit from another's, whichever players are packed. */
typedef struct pp_container {
    const pp_array *arrays;
    int64_t count;
    uint64_t fit;
    pp_kind kind;
} pp_container;

/* How many bytes `pp_container_write` writes. */
size_t pp_container_size(const pp_container *container);

/* The buffer needs no alignment. Names must be shorter than PP_NAME_BYTES. */
void pp_container_write(const pp_container *container, pp_content content, void *buffer);

/* Checks the bytes, and lists their arrays, which lie in a copy in the arena. */
pp_status pp_container_read(const void *bytes, size_t size, pp_content content, pp_arena *arena,
                            pp_container *container, pp_error *error);

/* Writes the checksum of the other bytes into its place. */
void pp_container_seal(void *bytes, size_t size);

#endif
