/* Block floating point: values that share one exponent, at one or two bytes each.
 *
 * The first byte is the exponent, and the others are whole numbers of that power of two, low byte
 * first. A value that has been rounded once is written and read back exactly.
 */
#ifndef PP_PATH_BLOCK_FLOATS_H
#define PP_PATH_BLOCK_FLOATS_H

#include <stdint.h>

/* `count` values that lie `stride` apart. Each takes `bytes`. */
typedef struct pp_path_block {
    float *values;
    int64_t count, stride;
    int bytes;
} pp_path_block;

/* Rounds the values to what a block can hold. */
void pp_path_block_round(pp_path_block block);

/* Each returns where the next block begins. Any bytes give finite values. */
uint8_t *pp_path_block_write(pp_path_block block, uint8_t *bytes);
const uint8_t *pp_path_block_read(pp_path_block block, const uint8_t *bytes);

#endif
