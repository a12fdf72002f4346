/* Orders of rows, as lists of their numbers. */
#ifndef PLA_DATA_ORDER_H
#define PLA_DATA_ORDER_H

#include "core/base/pool.h"
#include "core/base/random.h"

/* 0 to count - 1, or NULL if memory runs out. */
uint32_t *pla_identity_order(size_t count, pool *memory);

void pla_shuffle(generator *g, size_t count, uint32_t *order);

#endif
