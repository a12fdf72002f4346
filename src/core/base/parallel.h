/* Splitting work among threads that end with the call, which is what makes `fork` safe. */
#ifndef PLA_BASE_PARALLEL_H
#define PLA_BASE_PARALLEL_H

#include <stddef.h>

typedef void range_fn(void *context, size_t first, size_t end);

/* How many of `threads` pay for their start on `count` items, each of about
 * `cost` multiply-adds. */
unsigned pla_useful_threads(unsigned threads, size_t count, double cost);

/* Covers 0 to count - 1 with one call of `work` per thread, the caller's among them. The range of a
 * thread that cannot be started runs on the caller's. */
void pla_parallel(unsigned threads, size_t count, range_fn *work, void *context);

#endif
