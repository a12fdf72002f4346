/* The one generator, SplitMix64. docs/training.md specifies it: a seed means the
 * same everywhere. */
#ifndef PLA_BASE_RANDOM_H
#define PLA_BASE_RANDOM_H

#include <stdint.h>

typedef struct generator {
    uint64_t state; /* starts as the seed */
} generator;

static inline uint64_t random_bits(generator *g)
{
    uint64_t z = g->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* Uniform on 0 to n - 1. Draws that would favour some results are rejected. */
static inline uint32_t random_below(generator *g, uint32_t n)
{
    for (;;) {
        const uint64_t scaled = (random_bits(g) >> 32) * n;
        const uint32_t fraction = (uint32_t)scaled;
        if (fraction >= n || fraction >= (0U - n) % n)
            return (uint32_t)(scaled >> 32);
    }
}

#endif
