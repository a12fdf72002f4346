/* The words on groups of four rows, which every x86 vocabulary shares. */
#ifndef PLA_ISA_X86_GROUP_H
#define PLA_ISA_X86_GROUP_H

#include <simde/x86/sse2.h>

enum { GROUP_LANES = 4 };
#define VECTOR_REGISTER "+v"

typedef simde__m128 group;

static inline group group_sqrt(group v)
{
    return simde_mm_sqrt_ps(v);
}

static inline group group_signed(group v, const int32_t *labels, int32_t positive)
{
    const simde__m128i same = simde_mm_cmpeq_epi32(simde_mm_loadu_si128((const void *)labels),
                                                   simde_mm_set1_epi32(positive));
    const group flip = simde_mm_andnot_ps(simde_mm_castsi128_ps(same), simde_mm_set1_ps(-0.0F));
    return simde_mm_xor_ps(v, flip);
}

static inline unsigned group_above(group a, group b)
{
    return (unsigned)simde_mm_movemask_ps(simde_mm_cmplt_ps(b, a));
}

static inline float sum_of_four(simde__m128 v)
{
    v += simde_mm_movehl_ps(v, v);
    return v[0] + v[1];
}

static inline float highest_of_four(simde__m128 v)
{
    v = simde_mm_max_ps(v, simde_mm_movehl_ps(v, v));
    return simde_mm_max_ss(v, simde_mm_shuffle_ps(v, v, 1))[0];
}

/* Transposes each square of four lanes by four vectors, with the intrinsics of any width. */
#define TRANSPOSE_FOURS(prefix, rows, columns)                                                     \
    do {                                                                                           \
        const f64v low_01 = (f64v)prefix##_unpacklo_ps((rows)[0], (rows)[1]);                      \
        const f64v low_23 = (f64v)prefix##_unpacklo_ps((rows)[2], (rows)[3]);                      \
        const f64v high_01 = (f64v)prefix##_unpackhi_ps((rows)[0], (rows)[1]);                     \
        const f64v high_23 = (f64v)prefix##_unpackhi_ps((rows)[2], (rows)[3]);                     \
        (columns)[0] = (f32v)prefix##_unpacklo_pd(low_01, low_23);                                 \
        (columns)[1] = (f32v)prefix##_unpackhi_pd(low_01, low_23);                                 \
        (columns)[2] = (f32v)prefix##_unpacklo_pd(high_01, high_23);                               \
        (columns)[3] = (f32v)prefix##_unpackhi_pd(high_01, high_23);                               \
    } while (0)

#endif
