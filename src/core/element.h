/* Values of any pla_type. Header-only, for the readers and the benchmarks too. */
#ifndef PLA_CORE_ELEMENT_H
#define PLA_CORE_ELEMENT_H

#include <pla/pla.h>

static inline size_t type_size(pla_type type)
{
    return type == PLA_F64 ? sizeof(double) : type == PLA_F32 ? sizeof(float) : sizeof(uint8_t);
}

static inline __attribute__((always_inline)) double value_at(pla_type type, const void *values,
                                                             size_t i)
{
    if (type == PLA_F64)
        return ((const double *)values)[i];
    return type == PLA_F32 ? (double)((const float *)values)[i] : ((const uint8_t *)values)[i];
}

#endif
