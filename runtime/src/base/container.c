#include "base/container.h"

#include <string.h>

#include "base/errors.h"

/* On a big-endian machine the version reads as a vast one, and the bytes are refused. */
typedef struct header {
    char magic[8];
    uint64_t checksum;
    uint32_t version;
    uint32_t kind;
    uint64_t size;
    uint64_t fit;
    uint64_t arrays;
} header;

typedef struct entry {
    char name[PP_NAME_BYTES];
    uint64_t type, rows, count, offset;
} entry;

enum { ALIGNMENT = 16, CHECKED_FROM = 16, TYPES = 5 };
static const char MAGIC[2][8] = {"PPRPACK", "PPRPROF"};
static const uint32_t VERSIONS[2] = {PP_PACK_VERSION, PP_PROFILE_VERSION};
static const char *const NAMES[2] = {"a playprint pack", "a saved playprint profile"};
static const size_t TYPE_BYTES[TYPES] = {1, 4, 8, 4, 8};
_Static_assert(sizeof(header) == 48 && sizeof(entry) == 96, "the layout has no padding");

static size_t aligned(size_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static size_t bytes_of(const pp_array *array) {
    return (size_t)array->count * TYPE_BYTES[array->type];
}

/* Each step can be undone, so a change within any one word is always noticed. */
static uint64_t checksum(const unsigned char *bytes, size_t size) {
    uint64_t sum = 0;
    for (size_t at = CHECKED_FROM; at + sizeof sum <= size; at += sizeof sum) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        sum = (sum ^ word) * 0x9E3779B97F4A7C15ULL;
        sum = sum << 29 | sum >> 35;
    }
    return sum;
}

void pp_container_seal(void *bytes, size_t size) {
    uint64_t sum = checksum(bytes, size);
    memcpy((unsigned char *)bytes + offsetof(header, checksum), &sum, sizeof sum);
}

size_t pp_container_size(const pp_container *container) {
    size_t size = sizeof(header) + (size_t)container->count * sizeof(entry);
    for (int64_t at = 0; at < container->count; at++) {
        size += aligned(bytes_of(&container->arrays[at]));
    }
    return size;
}

void pp_container_write(const pp_container *container, pp_content content, void *buffer) {
    unsigned char *bytes = buffer;
    size_t size = pp_container_size(container), count = (size_t)container->count;
    header head = {"", 0, VERSIONS[content], container->kind, size, container->fit, count};
    memcpy(head.magic, MAGIC[content], sizeof head.magic);
    memset(bytes, 0, size);
    memcpy(bytes, &head, sizeof head);
    size_t offset = sizeof head + count * sizeof(entry);
    for (size_t at = 0; at < count; at++) {
        const pp_array *array = &container->arrays[at];
        entry own = {"", array->type, (uint64_t)array->rows, (uint64_t)array->count, offset};
        memcpy(own.name, array->name, strlen(array->name));
        memcpy(bytes + sizeof head + at * sizeof own, &own, sizeof own);
        if (array->count) {
            memcpy(bytes + offset, array->values, bytes_of(array));
        }
        offset += aligned(bytes_of(array));
    }
    pp_container_seal(bytes, size);
}

static pp_status check_header(const void *bytes, size_t size, pp_content content, header *head,
                              pp_error *error) {
    if (!bytes || size < sizeof *head || memcmp(bytes, MAGIC[content], sizeof head->magic) != 0) {
        return pp_fail_about(error, PP_DAMAGED, "the bytes are not ", NAMES[content]);
    }
    memcpy(head, bytes, sizeof *head);
    if (head->version > VERSIONS[content]) {
        return pp_fail_about(error, PP_NEWER, "upgrade the runtime: a later version wrote ",
                             content == PP_PACK ? "this pack" : "this profile");
    }
    if (head->size != size || size % ALIGNMENT) {
        return pp_fail(error, PP_DAMAGED, "the bytes are cut short, or have more after them");
    }
    if (head->checksum != checksum(bytes, size) || head->kind > PP_STRATEGY ||
        head->arrays > (size - sizeof *head) / sizeof(entry)) {
        return pp_fail(error, PP_DAMAGED, "the bytes are damaged: their checksum does not match");
    }
    return PP_OK;
}

static bool fits(const entry *own, size_t size) {
    return !own->name[PP_NAME_BYTES - 1] && own->type < TYPES && own->offset <= size &&
           own->offset % ALIGNMENT == 0 && own->rows <= INT32_MAX &&
           own->count <= (size - own->offset) / TYPE_BYTES[own->type] &&
           (own->rows ? own->count % own->rows == 0 : own->count == 0);
}

pp_status pp_container_read(const void *bytes, size_t size, pp_content content, pp_arena *arena,
                            pp_container *container, pp_error *error) {
    header head = {0};
    pp_status status = check_header(bytes, size, content, &head, error);
    if (status) {
        return status;
    }
    unsigned char *copy = PP_NEW(arena, unsigned char, (int64_t)size);
    pp_array *arrays = PP_NEW(arena, pp_array, (int64_t)head.arrays);
    if (!copy || !arrays) {
        return pp_arena_status(arena, error);
    }
    memcpy(copy, bytes, size);
    const entry *entries = (const void *)(copy + sizeof head);
    for (size_t at = 0; at < head.arrays; at++) {
        const entry *own = &entries[at];
        if (!fits(own, size)) {
            return pp_fail(error, PP_DAMAGED, "the bytes are damaged: an array does not fit them");
        }
        arrays[at] = (pp_array){own->name, copy + own->offset, (int64_t)own->count,
                                (int64_t)own->rows, (pp_type)own->type};
    }
    *container = (pp_container){arrays, (int64_t)head.arrays, head.fit, (pp_kind)head.kind};
    return PP_OK;
}
