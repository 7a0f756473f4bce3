/* What a game would supply: files, a clock and an allocator. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "replayer.h"

static void *allocate(void *user, size_t size) {
    counter *counts = user;
    if (++counts->blocks == counts->fail_at || size > 500000000) {
        return NULL;
    }
    counts->bytes += (int64_t)size;
    return malloc(size);
}

static void release(void *user, void *block, size_t size) {
    ((counter *)user)->bytes -= (int64_t)size;
    free(block);
}

pp_allocator counting_allocator(counter *counts) {
    return (pp_allocator){allocate, release, counts};
}

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) {
        perror(path);
        exit(2);
    }
    *size = (size_t)ftell(file);
    char *bytes = calloc(*size + 1, 1);
    if (!bytes || fseek(file, 0, SEEK_SET) || fread(bytes, 1, *size, file) != *size) {
        perror(path);
        exit(2);
    }
    fclose(file);
    return bytes;
}

double nanoseconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    /* Whole days are left out, so that a double holds single nanoseconds. */
    return (double)(now.tv_sec % 86400) * 1e9 + (double)now.tv_nsec;
}
