/* The vocabulary that the build names in VOCABULARY, and the words that are alike in all
 * of them. */
#ifndef PLA_KERNELS_VOCABULARY_H
#define PLA_KERNELS_VOCABULARY_H

#include "common.h"

#include VOCABULARY

#include <string.h>

#define UNROLLED _Pragma("GCC unroll 64")

/* A loop down from k = count - 1 that adds sum k to sum partner(k) forms a halving tree. Loops that
 * halve their counter would say so more plainly, but gcc does not unroll them. */
INLINE size_t partner(size_t k)
{
    return k - ((size_t)1 << (31 - __builtin_clz((unsigned)k)));
}

/* Left alone, gcc loads a value again for each of its uses, and loads are what a tile runs
 * out of. */
#ifdef VECTOR_REGISTER
#define KEEP_IN_REGISTER(value) __asm__("" : VECTOR_REGISTER(value))
#else
#define KEEP_IN_REGISTER(value) (void)(value)
#endif

#define PASTE_EXPANDED(a, b) a##_##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

/* A template's name for something, in each of its instances. */
#define NAME(name) PASTE(name, FORMAT)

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
