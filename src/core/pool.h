/* Allocations that are released together. */
#ifndef PLA_CORE_POOL_H
#define PLA_CORE_POOL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct pool {
    struct pool_block *blocks;
    bool failed; /* set by a failed allocation, so that a group of them needs one check */
} pool;

/* Arrays start on a cache line and are followed by one spare line. `zeros` clears both, and costs
 * nothing for pages that are never touched. */
void *pla_pool_array(pool *p, size_t count, size_t size);
void *pla_pool_zeros(pool *p, size_t count, size_t size);

/* As pla_pool_array, for memory that the caller can do without: `failed` is left alone. */
void *pla_pool_optional(pool *p, size_t count, size_t size);

/* Moves all that `from` holds into `p`. */
void pla_pool_adopt(pool *p, pool *from);

void pla_pool_release(pool *p);

#endif
