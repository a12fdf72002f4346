/* The vocabulary for SSE2. scalar.h says what each word means. */
#ifndef PLA_ISA_SSE2_H
#define PLA_ISA_SSE2_H

#include "../halves.h"
#include "few_bytes.h"
#include "x86_group.h"

#ifndef SIMDE_X86_SSE2_NATIVE
#error "SIMDe would emulate SSE2"
#endif

enum { F32_LANES = 4, F64_LANES = 2, I16_LANES = 8, REGISTERS = 16 };

typedef simde__m128 f32v;
typedef simde__m128d f64v;
typedef int8_t i8v __attribute__((vector_size(16)));
typedef int16_t i16v __attribute__((vector_size(16)));
typedef uint32_t i32v __attribute__((vector_size(16)));

static inline f32v load_two_floats(const float *p)
{
    return (f32v)simde_mm_loadl_epi64((const void *)p);
}

static inline f32v f32_load_first(const float *p, size_t n)
{
    if (n == 1)
        return simde_mm_load_ss(p);
    const f32v low = load_two_floats(p);
    return n == 2 ? low : simde_mm_movelh_ps(low, simde_mm_load_ss(p + 2));
}

static inline f64v f64_load_first(const double *p, size_t n)
{
    (void)n;
    return simde_mm_load_sd(p);
}

static inline f32v f32_last_lanes(f32v v, size_t n)
{
    const simde__m128i bits = (simde__m128i)v;
    if (n == 1)
        return (f32v)simde_mm_srli_si128(bits, 12);
    return (f32v)(n == 2 ? simde_mm_srli_si128(bits, 8) : simde_mm_srli_si128(bits, 4));
}

static inline f64v f64_last_lanes(f64v v, size_t n)
{
    (void)n;
    return simde_mm_unpackhi_pd(v, simde_mm_setzero_pd());
}

static inline i16v widen_bytes(simde__m128i bytes)
{
    return (i16v)simde_mm_unpacklo_epi8(bytes, simde_mm_setzero_si128());
}

static inline i16v i16_load_u8(const uint8_t *p)
{
    return widen_bytes(simde_mm_loadl_epi64((const void *)p));
}

static inline i16v i16_load_u8_first(const uint8_t *p, size_t n)
{
    return widen_bytes(simde_mm_cvtsi64_si128((int64_t)load_few_bytes(p, n)));
}

static inline simde__m128i widen_shorts(i16v shorts)
{
    return simde_mm_unpacklo_epi16((simde__m128i)shorts, simde_mm_setzero_si128());
}

static inline f32v f32_load_u8_first(const uint8_t *p, size_t n)
{
    return simde_mm_cvtepi32_ps(widen_shorts(i16_load_u8_first(p, n)));
}

static inline f32v f32_load_u8(const uint8_t *p)
{
    return f32_load_u8_first(p, 4);
}

/* As f16_value does. */
static inline f32v f32_load_f16(const uint16_t *p)
{
    const i32v halves = (i32v)widen_shorts((i16v)simde_mm_loadl_epi64((const void *)p));
    const i32v shifted = (halves & 0x7fff) << F16_SHIFT;
    const i32v subnormal =
        (i32v)simde_mm_cmplt_epi32((simde__m128i)shifted, simde_mm_set1_epi32(F16_LEAST_NORMAL));
    const i32v finite =
        (i32v)simde_mm_cmplt_epi32((simde__m128i)shifted, simde_mm_set1_epi32(F16_INFINITY));
    const f32v magnitude =
        (f32v)(shifted + (subnormal & F16_LEAST_NORMAL) + (~finite & F16_REBIAS) + F16_REBIAS) -
        (f32v)(subnormal & (F16_LEAST_NORMAL + F16_REBIAS));
    return (f32v)((i32v)magnitude | (halves & 0x8000) << 16);
}

static inline f32v f32_load_bf16(const uint16_t *p)
{
    return (f32v)simde_mm_unpacklo_epi16(simde_mm_setzero_si128(),
                                         simde_mm_loadl_epi64((const void *)p));
}

static inline f32v f32_load_i8(const int8_t *p)
{
    const simde__m128i bytes =
        simde_mm_cvtsi64_si128((int64_t)load_few_bytes((const uint8_t *)p, 4));
    const simde__m128i pairs = simde_mm_unpacklo_epi8(bytes, bytes);
    return simde_mm_cvtepi32_ps(simde_mm_srai_epi32(simde_mm_unpacklo_epi16(pairs, pairs), 24));
}

static inline f64v f64_load_f32(const float *p)
{
    return simde_mm_cvtps_pd(load_two_floats(p));
}

static inline f64v f64_load_u8(const uint8_t *p)
{
    return simde_mm_cvtepi32_pd(widen_shorts(i16_load_u8_first(p, 2)));
}

static inline f32v f32_mul_add(f32v sum, f32v a, f32v b)
{
    return sum + a * b;
}

static inline f64v f64_mul_add(f64v sum, f64v a, f64v b)
{
    return sum + a * b;
}

static inline i32v i16_mul_add(i32v sum, i16v a, i16v b)
{
    return sum + (i32v)simde_mm_madd_epi16((simde__m128i)a, (simde__m128i)b);
}

static inline i16v even_bytes(i8v v)
{
    return (i16v)simde_mm_slli_epi16((simde__m128i)v, 8) >> 8;
}

static inline i32v i8_mul_add(i32v sum, i8v a, i8v b)
{
    return i16_mul_add(i16_mul_add(sum, even_bytes(a), even_bytes(b)), (i16v)a >> 8, (i16v)b >> 8);
}

static inline float f32_sum(f32v v)
{
    return sum_of_four(v);
}

static inline double f64_sum(f64v v)
{
    return v[0] + v[1];
}

static inline group f32_sums(const f32v *v)
{
    const f32v ab = simde_mm_unpacklo_ps(v[0], v[1]) + simde_mm_unpackhi_ps(v[0], v[1]);
    const f32v cd = simde_mm_unpacklo_ps(v[2], v[3]) + simde_mm_unpackhi_ps(v[2], v[3]);
    return simde_mm_movelh_ps(ab, cd) + simde_mm_movehl_ps(cd, ab);
}

static inline void f64_sums(const f64v *v, double *sums)
{
    for (int i = 0; i < GROUP_LANES; i += 2)
        simde_mm_storeu_pd(sums + i, simde_mm_unpacklo_pd(v[i], v[i + 1]) +
                                         simde_mm_unpackhi_pd(v[i], v[i + 1]));
}

static inline f32v f32_sqrt(f32v v)
{
    return group_sqrt(v);
}

static inline f32v f32_signed(f32v v, const int32_t *labels, int32_t positive)
{
    return group_signed(v, labels, positive);
}

static inline unsigned f32_above(f32v a, f32v b)
{
    return group_above(a, b);
}

static inline f32v f32_max(f32v a, f32v b)
{
    return simde_mm_max_ps(a, b);
}

static inline f32v f32_min(f32v a, f32v b)
{
    return simde_mm_min_ps(a, b);
}

static inline float f32_highest(f32v v)
{
    return highest_of_four(v);
}

static inline f32v f32_from_f64(f64v low, f64v high)
{
    return simde_mm_movelh_ps(simde_mm_cvtpd_ps(low), simde_mm_cvtpd_ps(high));
}

static inline f32v f32_from_i32(i32v v)
{
    return simde_mm_cvtepi32_ps((simde__m128i)v);
}

static inline void f32_load_columns(const float *p, size_t stride, f32v *columns)
{
    f32v rows[4];
    for (size_t r = 0; r < 4; r++)
        rows[r] = simde_mm_loadu_ps(p + r * stride);
    TRANSPOSE_FOURS(simde_mm, rows, columns);
}

static inline void f32_store_low_bytes(uint8_t *p, f32v v)
{
    const simde__m128i low = (simde__m128i)((i32v)v & 0xff);
    const simde__m128i shorts = simde_mm_packs_epi32(low, low);
    const int32_t bytes = simde_mm_cvtsi128_si32(simde_mm_packus_epi16(shorts, shorts));
    memcpy(p, &bytes, sizeof bytes);
}

/* Without a rounding multiply, the product's lower half gives the last bit and the rounding. */
static inline i16v i16_scaled(i16v v, int16_t factor)
{
    const simde__m128i factors = simde_mm_set1_epi16(factor);
    const simde__m128i low =
        simde_mm_srli_epi16(simde_mm_mullo_epi16((simde__m128i)v, factors), 14);
    return 2 * (i16v)simde_mm_mulhi_epi16((simde__m128i)v, factors) +
           (i16v)simde_mm_avg_epu16(low, simde_mm_setzero_si128());
}

#endif
