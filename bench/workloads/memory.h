/* How large vectors are, and where they lie. */
#ifndef PLA_BENCH_MEMORY_H
#define PLA_BENCH_MEMORY_H

#include "measure/machine.h"

/* A working set that lies well inside a level, in bytes; 0 if the machine lacks that level. */
size_t level_bytes(const machine *m, int level);
size_t beyond_caches(size_t cache_bytes);

/* For `shift`: both vectors end where an inaccessible page starts. */
#define AT_PAGE_END SIZE_MAX

typedef struct vector_pair {
    void *x, *y;
} vector_pair;

/* Two kept vectors that start `shift` bytes into a cache line, with every page in memory. */
vector_pair pair_map(size_t x_bytes, size_t y_bytes, size_t shift);

#endif
