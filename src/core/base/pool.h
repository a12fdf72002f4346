/* Allocations that are released together. */
#ifndef PLA_BASE_POOL_H
#define PLA_BASE_POOL_H

#include <pla/pla.h>

#include <stdatomic.h>

typedef struct pool {
    struct pool_block *blocks;
    size_t refused; /* the bytes of an allocation that failed, so that a group needs one check */
} pool;

/* Arrays start on a cache line and are followed by one spare line, which `zeros` clears too. */
void *pla_pool_array(pool *p, size_t count, size_t size);
void *pla_pool_zeros(pool *p, size_t count, size_t size);

/* Zeros of which few will be written. Only the pages that are take memory. */
void *pla_pool_sparse_zeros(pool *p, size_t count, size_t size);

/* Moves all that `from` holds into `p`, unless an allocation in it failed: then it is released.
 * This is for memory that the caller can do without. */
bool pla_pool_adopt(pool *p, pool *from);

void pla_pool_release(pool *p);

/* PLA_OK, or the error that says how much was refused. */
pla_status pla_pool_status(const pool *p, pla_error *error);

/* The bytes that optional copies may still take, on any thread. */
typedef _Atomic size_t budget;

/* Takes up to `count` items of `size` bytes, but none unless there is room for `least`. Returns how
 * many it took. */
size_t pla_budget_take(budget *spare, size_t count, size_t least, size_t size);

#endif
