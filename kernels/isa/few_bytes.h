/* Loads shorter than a vector, for instruction sets that cannot mask them. Little-endian. */
#ifndef PLA_ISA_FEW_BYTES_H
#define PLA_ISA_FEW_BYTES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* n bytes, 0 < n <= 8, from reads that overlap. */
static inline uint64_t load_few_bytes(const uint8_t *p, size_t n)
{
    if (n < 4)
        return p[0] | (uint64_t)p[n / 2] << (n / 2 * 8) | (uint64_t)p[n - 1] << ((n - 1) * 8);
    uint32_t low;
    uint32_t high;
    memcpy(&low, p, sizeof low);
    memcpy(&high, p + n - sizeof high, sizeof high);
    return low | (uint64_t)high << ((n - sizeof high) * 8);
}

#endif
