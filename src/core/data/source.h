/* The rows of one training call, with the copies of them that its threads share. */
#ifndef PLA_DATA_SOURCE_H
#define PLA_DATA_SOURCE_H

#include "core/data/packed.h"

#include <pthread.h>

typedef struct source {
    sequence rows;
    size_t limit; /* on the bytes of copies */
    budget spare;
    pthread_mutex_t lock; /* guards the rest */
    packed_rows copies[PACKINGS];
    pool memory;
} source;

/* Copies take at most `limit` bytes, the size of the data or 1 MiB, and a quarter of the machine's
 * memory.
 */
void pla_source_start(source *s, sequence rows, size_t limit);
void pla_source_finish(source *s);

/* The rows in that packing. They are kept if that is asked, or has been before. */
typedef enum keeping { KEEP_NONE, KEEP_ALL, KEEP_BESIDE_LISTS } keeping;
packed_rows pla_source_packed(source *s, packing p, keeping how);

#endif
