/* What AVX2 and AVX-512 share: sums across 256-bit vectors, and care at the end of a page. */
#ifndef PLA_ISA_X86_WIDE_H
#define PLA_ISA_X86_WIDE_H

#include "x86_group.h"

#include <simde/x86/avx2.h>

/* Whether a vector at p would reach the next page. A masked load that does is very slow if the page
 * is not mapped, and faults under qemu. The load that ends with the same elements is safe. */
static inline int ends_page(const void *p, size_t bytes)
{
    return (int)__builtin_expect((uintptr_t)p % 4096 > 4096 - bytes, 0);
}

static inline float f32_sum256(simde__m256 v)
{
    return sum_of_four(simde_mm256_castps256_ps128(v) + simde_mm256_extractf128_ps(v, 1));
}

static inline double f64_sum256(simde__m256d v)
{
    const simde__m128d pair = simde_mm256_castpd256_pd128(v) + simde_mm256_extractf128_pd(v, 1);
    return pair[0] + pair[1];
}

/* The halves of a, summed, beside the halves of b, summed. */
static inline simde__m256 f32_halve_both(simde__m256 a, simde__m256 b)
{
    return simde_mm256_blend_ps(a, b, 0xf0) + simde_mm256_permute2f128_ps(a, b, 0x21);
}

static inline simde__m256d f64_halve_both(simde__m256d a, simde__m256d b)
{
    return simde_mm256_blend_pd(a, b, 0xc) + simde_mm256_permute2f128_pd(a, b, 0x21);
}

static inline group f32_sums256(simde__m256 a, simde__m256 b, simde__m256 c, simde__m256 d)
{
    const simde__m256 ac = f32_halve_both(a, c);
    const simde__m256 bd = f32_halve_both(b, d);
    const simde__m256 pairs = simde_mm256_unpacklo_ps(ac, bd) + simde_mm256_unpackhi_ps(ac, bd);
    const simde__m128 ab = simde_mm256_castps256_ps128(pairs);
    const simde__m128 cd = simde_mm256_extractf128_ps(pairs, 1);
    return simde_mm_movelh_ps(ab, cd) + simde_mm_movehl_ps(cd, ab);
}

static inline simde__m256d f64_sums256(simde__m256d a, simde__m256d b, simde__m256d c,
                                       simde__m256d d)
{
    const simde__m256d ac = f64_halve_both(a, c);
    const simde__m256d bd = f64_halve_both(b, d);
    return simde_mm256_unpacklo_pd(ac, bd) + simde_mm256_unpackhi_pd(ac, bd);
}

static inline float f32_highest256(simde__m256 v)
{
    return highest_of_four(
        simde_mm_max_ps(simde_mm256_castps256_ps128(v), simde_mm256_extractf128_ps(v, 1)));
}

/* Minus the sum of each pair of products of signed bytes, with the intrinsics of any width. maddubs
 * takes one side unsigned, and saturates. So b is split into its sign bit and the rest: each part's
 * pairs fit 16 bits, and so does their difference when it is taken this way round. */
#define NEGATED_PAIRS(prefix, integers, a, b)                                                      \
    ((i16v)prefix##_maddubs_epi16((integers)((b)&INT8_MIN), (integers)(a)) -                       \
     (i16v)prefix##_maddubs_epi16((integers)((b)&INT8_MAX), (integers)(a)))

/* Four floats from p, and four from `offset` further on. */
static inline simde__m256 load_two_fours(const float *p, size_t offset)
{
    return simde_mm256_insertf128_ps(simde_mm256_castps128_ps256(simde_mm_loadu_ps(p)),
                                     simde_mm_loadu_ps(p + offset), 1);
}

#endif
