/* Words that are built from any vocabulary's. */
#ifndef PLA_SIMD_WORDS_H
#define PLA_SIMD_WORDS_H

#include "core/simd/kernels.h"
#include "kernels/vocabulary.h"

#include <math.h>

/* A sum of this size has no bits left for a fraction, and its lowest hold the nearest integer. */
#define ROUNDER 0x1.8p23F

/* The features whose products with 16-bit weights, two to a lane at a time, stay under 2^31. */
INLINE size_t integer_run(packing p)
{
    return (size_t)((1 << 15) / integer_limit(p)) * I16_LANES;
}

/* A vector even where f32v is a plain float, and so reached through memcpy. */
typedef uint32_t lane_bits __attribute__((vector_size(sizeof(f32v))));

INLINE f32v f32_all(float value)
{
    return value - (f32v){0};
}

INLINE group group_mul_add(group sum, group a, group b)
{
    return sum + a * b;
}

/* More loads by the type of the elements. */

INLINE f32v f32_load_f64(const double *p)
{
    return f32_from_f64(f64_load(p), f64_load(p + F32_LANES - F64_LANES));
}

INLINE f32v f32_load_f64_first(const double *p, size_t n)
{
    if (n < F64_LANES)
        return f32_from_f64(f64_load_first(p, n), (f64v){0});
    return f32_from_f64(f64_load(p),
                        n > F64_LANES ? f64_load_first(p + F64_LANES, n - F64_LANES) : (f64v){0});
}

/* By way of floats. */
#define DEFINE_F64_LOAD(name, element)                                                             \
    INLINE f64v f64_load_##name(const element p[])                                                 \
    {                                                                                              \
        uint64_t words[2] = {0};                                                                   \
        float widened[F32_LANES];                                                                  \
        memcpy(words, p, F64_LANES * sizeof *p);                                                   \
        f32_store(widened, f32_from_##name(&(few_words){words[0], words[1]}));                     \
        return f64_load_f32(widened);                                                              \
    }

DEFINE_F64_LOAD(f16, uint16_t)
DEFINE_F64_LOAD(bf16, uint16_t)
DEFINE_F64_LOAD(i8, int8_t)

/* 1 in the first n lanes, and 0 in the others. */
INLINE f32v f32_first_ones(size_t n)
{
    static const float window[2 * MAX_LANES] = {[0 ... MAX_LANES - 1] = 1};
    return f32_load(window + MAX_LANES - n);
}

/* All ones in the first n lanes. */
INLINE i16v i16_first_lanes(size_t n)
{
    static const int16_t window[4 * MAX_LANES] = {[0 ... 2 * MAX_LANES - 1] = -1};
    return i16_load(window + (size_t)2 * MAX_LANES - n);
}

/* v in the lanes where a > b, and 0 in the others. */
INLINE f32v f32_if_above(f32v a, f32v b, f32v v)
{
    float x __attribute__((vector_size(sizeof v)));
    float y __attribute__((vector_size(sizeof v)));
    lane_bits bits;
    memcpy(&x, &a, sizeof a);
    memcpy(&y, &b, sizeof b);
    memcpy(&bits, &v, sizeof v);
    bits &= (lane_bits)(x > y);
    memcpy(&v, &bits, sizeof v);
    return v;
}

/* Stores the lowest 16 bits of each lane. */
INLINE void f32_store_low_halves(void *p, f32v v)
{
    lane_bits bits;
    uint16_t halves __attribute__((vector_size(sizeof v / 2)));
    memcpy(&bits, &v, sizeof v);
    halves = __builtin_convertvector(bits, __typeof__(halves));
    memcpy(p, &halves, sizeof halves);
}

/* An upper bound on |(x, 1)| from the computed x . x. The factor covers the roundings in the sum,
 * which the root halves, and those here. Squares that underflow vanish beside the 1. */
INLINE group norms_from_squares(group squares, size_t n)
{
    const size_t roundings = summation_depth(AS_FLOATS, n, F32_LANES);
    return group_sqrt(squares + 1) * (1 + (float)roundings * 0x1p-24F);
}

#define f32_group_sums f32_sums

INLINE group f64_group_sums(const f64v *v)
{
    double sums[GROUP_LANES];
    float narrow[GROUP_LANES];
    f64_sums(v, sums);
    for (size_t r = 0; r < GROUP_LANES; r++)
        narrow[r] = (float)sums[r];
    return group_load(narrow);
}

/* Into the second level of cache, since the first is full of weights. */
INLINE void prefetch(const void *p)
{
    __builtin_prefetch(p, 0, 2);
}

/* For a constant number of bytes, in a loop that goes on to the next. */
INLINE void prefetch_lines(const void *start, size_t bytes)
{
    UNROLLED
    for (size_t j = 0; j < bytes; j += CACHE_LINE)
        prefetch((const char *)start + j);
}

INLINE void prefetch_bytes(const void *start, size_t bytes)
{
    for (size_t j = 0; j < bytes; j += CACHE_LINE)
        prefetch((const char *)start + j);
    prefetch((const char *)start + bytes - 1);
}

INLINE uint64_t first_bits(size_t count)
{
    return UINT64_MAX >> (64 - count);
}

#endif
