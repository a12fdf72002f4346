/* Counting the different values among any number of keys. A zeroed struct has none. */
#ifndef PLA_IO_DISTINCT_H
#define PLA_IO_DISTINCT_H

#include "io/spool.h"

typedef struct distinct {
    bool spools; /* keep memory bounded, by moving sorted runs of keys to disk */
    buffer keys, scratch;
    spool runs;
} distinct;

pla_status pla_distinct_add(distinct *d, uint64_t key, pla_error *error);

/* No key may be added afterwards. */
pla_status pla_distinct_count(distinct *d, size_t *count, pla_error *error);

void pla_distinct_free(distinct *d);

#endif
