/* The vocabulary that the build names in VOCABULARY, and the words that are alike in all
 * of them. */
#ifndef PLA_KERNELS_VOCABULARY_H
#define PLA_KERNELS_VOCABULARY_H

#include "common.h"
#include "halves.h"
#include "isa/few_bytes.h"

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
DEFINE_LOAD_AND_STORE(i8, i8v, int8_t)
DEFINE_LOAD_AND_STORE(i16, i16v, int16_t)
DEFINE_LOAD_AND_STORE(group, group, float)

/* Loads by the type of the elements: whole vectors, and the first 0 < n < lanes of one. */

INLINE f32v f32_load_f32(const float *p)
{
    return f32_load(p);
}

INLINE f32v f32_load_f32_first(const float *p, size_t n)
{
    return f32_load_first(p, n);
}

INLINE f64v f64_load_f64(const double *p)
{
    return f64_load(p);
}

INLINE f64v f64_load_f64_first(const double *p, size_t n)
{
    return f64_load_first(p, n);
}

/* The bytes of a partial vector of narrow elements. Gathered in memory instead, they could not be
 * forwarded to one load. */
typedef uint64_t few_words __attribute__((vector_size(32)));

/* Word k of `bytes` bytes, padded with zeros. A vocabulary of one lane has no partial vectors, so
 * only little-endian CPUs come here. */
INLINE uint64_t word_of(const void *p, size_t bytes, size_t k)
{
    if (8 * k >= sizeof(f32v) / 2 || 8 * k >= bytes)
        return 0;
    return load_few_bytes((const uint8_t *)p + 8 * k, smaller(bytes - 8 * k, 8));
}

#define DEFINE_LOAD_FIRST(name, element)                                                           \
    INLINE f32v f32_from_##name(const few_words *words)                                            \
    {                                                                                              \
        element padded[F32_LANES];                                                                 \
        memcpy(padded, words, sizeof padded);                                                      \
        return f32_load_##name(padded);                                                            \
    }                                                                                              \
    INLINE f32v f32_load_##name##_first(const element p[], size_t n)                               \
    {                                                                                              \
        const size_t bytes = n % F32_LANES * sizeof *p;                                            \
        const few_words words = {word_of(p, bytes, 0), word_of(p, bytes, 1), word_of(p, bytes, 2), \
                                 word_of(p, bytes, 3)};                                            \
        return f32_from_##name(&words);                                                            \
    }

DEFINE_LOAD_FIRST(f16, uint16_t)
DEFINE_LOAD_FIRST(bf16, uint16_t)
DEFINE_LOAD_FIRST(i8, int8_t)

INLINE int32_t i32_sum(i32v v)
{
    int32_t lanes[F32_LANES];
    memcpy(lanes, &v, sizeof lanes);
    int32_t sum = 0;
    for (size_t k = 0; k < F32_LANES; k++)
        sum += lanes[k];
    return sum;
}

#endif
