/* Values of any pla_type. Header-only, for the readers and the benchmarks too. */
#ifndef PLA_BASE_ELEMENT_H
#define PLA_BASE_ELEMENT_H

#include "kernels/halves.h"

#include <pla/pla.h>

/* The one table of types, as `each(constant, suffix, C type, function to its value, ...)`. Loops
 * over single values are repeated for each common type, and the others share one. */
#define COMMON_TYPES(each, ...)                                                                    \
    each(PLA_F64, f64, double, , __VA_ARGS__) each(PLA_F32, f32, float, , __VA_ARGS__)             \
        each(PLA_U8, u8, uint8_t, , __VA_ARGS__)
#define OTHER_TYPES(each, ...)                                                                     \
    each(PLA_F16, f16, uint16_t, f16_value, __VA_ARGS__)                                           \
        each(PLA_BF16, bf16, uint16_t, bf16_value, __VA_ARGS__)                                    \
            each(PLA_I8, i8, int8_t, , __VA_ARGS__)
#define ELEMENT_TYPES(each, ...) COMMON_TYPES(each, __VA_ARGS__) OTHER_TYPES(each, __VA_ARGS__)

enum { TYPE_COUNT = PLA_I8 + 1 };

#define SIZE_IF(constant, suffix, element, value, type) (type) == (constant) ? sizeof(element):
#define VALUE_IF(constant, suffix, element, value, type, values, i)                                \
    (type) == (constant) ? (double)value(((const element *)(values))[i]):

static inline bool is_type(pla_type type)
{
    return type >= PLA_F64 && (int)type < TYPE_COUNT;
}

static inline size_t type_size(pla_type type)
{
    return ELEMENT_TYPES(SIZE_IF, type) 1;
}

static inline __attribute__((always_inline)) double value_at(pla_type type, const void *values,
                                                             size_t i)
{
    return ELEMENT_TYPES(VALUE_IF, type, values, i) 0;
}

#endif
