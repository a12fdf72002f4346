#include "core/data/order.h"

uint32_t *pla_identity_order(size_t count, pool *memory)
{
    uint32_t *order = pla_pool_array(memory, count, sizeof *order);
    for (size_t i = 0; order && i < count; i++)
        order[i] = (uint32_t)i;
    return order;
}

void pla_shuffle(generator *g, size_t count, uint32_t *order)
{
    generator local = *g;
    for (size_t i = 1; i < count; i++) {
        const uint32_t other = random_below(&local, (uint32_t)i + 1);
        const uint32_t row = order[i];
        order[i] = order[other];
        order[other] = row;
    }
    *g = local;
}
