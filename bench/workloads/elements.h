/* Arrays of any element type. A loop that is inlined with a constant type pays nothing for it. */
#ifndef PLA_BENCH_ELEMENTS_H
#define PLA_BENCH_ELEMENTS_H

#include "core/base/element.h"
#include <pla/pla.h>

#define SPECIALIZED static inline __attribute__((always_inline))

static inline const char *type_name(pla_type type)
{
#define NAME(constant, suffix, ...) [constant] = #suffix,
    return (const char *[]){ELEMENT_TYPES(NAME, )}[type];
}

/* BLAS has only these two, and gets any other type as f32. */
static inline pla_type blas_type(pla_type type)
{
    return type == PLA_F64 ? PLA_F64 : PLA_F32;
}

/* For f64, f32 and u8. */
SPECIALIZED void set_element(pla_type type, void *values, size_t i, double value)
{
    if (type == PLA_F64)
        ((double *)values)[i] = value;
    else if (type == PLA_F32)
        ((float *)values)[i] = (float)value;
    else
        ((uint8_t *)values)[i] = (uint8_t)value;
}

/* A sum or product of floats, formed in double and rounded here, is the one that float gives. */
SPECIALIZED double rounded(pla_type type, double value)
{
    return type == PLA_F32 ? (float)value : value;
}

#endif
