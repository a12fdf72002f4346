/* The vocabulary that the build names in VOCABULARY, and the words that are alike in all of them.
 */
#ifndef PLA_KERNELS_VOCABULARY_H
#define PLA_KERNELS_VOCABULARY_H

#include "backend.h"

#include VOCABULARY

#include <string.h>

#define UNROLLED _Pragma("GCC unroll 64")

#define PASTE_EXPANDED(a, b) a##_##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

#define DEFINE_LOAD_AND_STORE(name, vector, element)                                               \
    typedef vector name##_unaligned __attribute__((aligned(sizeof(element)), may_alias));          \
    INLINE vector name##_load(const element p[])                                                   \
    {                                                                                              \
        return *(const name##_unaligned *)p;                                                       \
    }                                                                                              \
    INLINE void name##_store(element p[], vector v)                                                \
    {                                                                                              \
        *(name##_unaligned *)p = v;                                                                \
    }

DEFINE_LOAD_AND_STORE(f32, f32v, float)
DEFINE_LOAD_AND_STORE(f64, f64v, double)
DEFINE_LOAD_AND_STORE(i16, i16v, int16_t)
DEFINE_LOAD_AND_STORE(group, group, float)

#endif
