/* The vocabulary for AVX2 with FMA and F16C. scalar.h says what each word means. */
#ifndef PLA_ISA_AVX2_H
#define PLA_ISA_AVX2_H

#include "few_bytes.h"
#include "x86_wide.h"

#include <simde/x86/fma.h>

#if !defined(SIMDE_X86_AVX2_NATIVE) || !defined(SIMDE_X86_FMA_NATIVE)
#error "SIMDe would emulate AVX2 or FMA"
#endif

enum { F32_LANES = 8, F64_LANES = 4, I16_LANES = 16, REGISTERS = 16 };

typedef simde__m256 f32v;
typedef simde__m256d f64v;
typedef int8_t i8v __attribute__((vector_size(32)));
typedef int16_t i16v __attribute__((vector_size(32)));
typedef uint32_t i32v __attribute__((vector_size(32)));

static inline simde__m256i first_lanes(size_t n)
{
    static _Alignas(64) const int32_t window[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return simde_mm256_loadu_si256(window + 8 - n);
}

static inline f32v f32_last_lanes(f32v v, size_t n)
{
    static _Alignas(64) const int32_t window[16] = {0, 1, 2, 3, 4, 5, 6, 7};
    const f32v moved = simde_mm256_permutevar8x32_ps(v, simde_mm256_loadu_si256(window + 8 - n));
    return simde_mm256_and_ps(moved, (f32v)first_lanes(n));
}

static inline f64v f64_last_lanes(f64v v, size_t n)
{
    return (f64v)f32_last_lanes((f32v)v, 2 * n);
}

static inline f32v f32_load_first(const float *p, size_t n)
{
    if (ends_page(p, sizeof(f32v)))
        return f32_last_lanes(simde_mm256_maskload_ps(p + n - 8, ~first_lanes(8 - n)), n);
    return simde_mm256_maskload_ps(p, first_lanes(n));
}

static inline f64v f64_load_first(const double *p, size_t n)
{
    return (f64v)f32_load_first((const void *)p, 2 * n);
}

static inline simde__m128i load_bytes(const uint8_t *p, size_t n)
{
    if (n <= 8)
        return simde_mm_cvtsi64_si128((int64_t)load_few_bytes(p, n));
    const simde__m128i high = simde_mm_srl_epi64(simde_mm_loadl_epi64((const void *)(p + n - 8)),
                                                 simde_mm_cvtsi32_si128((int)(16 - n) * 8));
    return simde_mm_unpacklo_epi64(simde_mm_loadl_epi64((const void *)p), high);
}

static inline f32v f32_load_u8(const uint8_t *p)
{
    return simde_mm256_cvtepi32_ps(
        simde_mm256_cvtepu8_epi32(simde_mm_loadl_epi64((const void *)p)));
}

static inline f32v f32_load_u8_first(const uint8_t *p, size_t n)
{
    return simde_mm256_cvtepi32_ps(simde_mm256_cvtepu8_epi32(load_bytes(p, n)));
}

static inline f32v f32_load_f16(const uint16_t *p)
{
    return _mm256_cvtph_ps(simde_mm_loadu_si128((const void *)p));
}

static inline f32v f32_load_bf16(const uint16_t *p)
{
    /* Loading into both halves is free, and leaves one shuffle that crosses neither. */
    const i32v places = {0x0100ffff, 0x0302ffff, 0x0504ffff, 0x0706ffff,
                         0x0908ffff, 0x0b0affff, 0x0d0cffff, 0x0f0effff};
    return (f32v)simde_mm256_shuffle_epi8(
        simde_mm256_broadcastsi128_si256(simde_mm_loadu_si128((const void *)p)),
        (simde__m256i)places);
}

static inline f32v f32_load_i8(const int8_t *p)
{
    return simde_mm256_cvtepi32_ps(
        simde_mm256_cvtepi8_epi32(simde_mm_loadl_epi64((const void *)p)));
}

static inline f64v f64_load_f32(const float *p)
{
    return simde_mm256_cvtps_pd(simde_mm_loadu_ps(p));
}

static inline f64v f64_load_u8(const uint8_t *p)
{
    int32_t bytes;
    memcpy(&bytes, p, sizeof bytes);
    return simde_mm256_cvtepi32_pd(simde_mm_cvtepu8_epi32(simde_mm_cvtsi32_si128(bytes)));
}

static inline i16v i16_load_u8(const uint8_t *p)
{
    return (i16v)simde_mm256_cvtepu8_epi16(simde_mm_loadu_si128((const void *)p));
}

static inline i16v i16_load_u8_first(const uint8_t *p, size_t n)
{
    return (i16v)simde_mm256_cvtepu8_epi16(load_bytes(p, n));
}

static inline f32v f32_mul_add(f32v sum, f32v a, f32v b)
{
    return simde_mm256_fmadd_ps(a, b, sum);
}

static inline f64v f64_mul_add(f64v sum, f64v a, f64v b)
{
    return simde_mm256_fmadd_pd(a, b, sum);
}

static inline i32v i16_mul_add(i32v sum, i16v a, i16v b)
{
    return sum + (i32v)simde_mm256_madd_epi16((simde__m256i)a, (simde__m256i)b);
}

static inline i32v i8_mul_add(i32v sum, i8v a, i8v b)
{
    return i16_mul_add(sum, NEGATED_PAIRS(simde_mm256, simde__m256i, a, b), (i16v){0} - 1);
}

static inline float f32_sum(f32v v)
{
    return f32_sum256(v);
}

static inline double f64_sum(f64v v)
{
    return f64_sum256(v);
}

static inline group f32_sums(const f32v *v)
{
    return f32_sums256(v[0], v[1], v[2], v[3]);
}

static inline void f64_sums(const f64v *v, double *sums)
{
    simde_mm256_storeu_pd(sums, f64_sums256(v[0], v[1], v[2], v[3]));
}

static inline f32v f32_sqrt(f32v v)
{
    return simde_mm256_sqrt_ps(v);
}

static inline f32v f32_signed(f32v v, const int32_t *labels, int32_t positive)
{
    const simde__m256i same =
        simde_mm256_cmpeq_epi32(simde_mm256_loadu_si256(labels), simde_mm256_set1_epi32(positive));
    return simde_mm256_xor_ps(v, simde_mm256_andnot_ps((f32v)same, simde_mm256_set1_ps(-0.0F)));
}

static inline unsigned f32_above(f32v a, f32v b)
{
    return (unsigned)simde_mm256_movemask_ps((f32v)(a > b));
}

static inline f32v f32_max(f32v a, f32v b)
{
    return simde_mm256_max_ps(a, b);
}

static inline f32v f32_min(f32v a, f32v b)
{
    return simde_mm256_min_ps(a, b);
}

static inline float f32_highest(f32v v)
{
    return f32_highest256(v);
}

static inline f32v f32_from_f64(f64v low, f64v high)
{
    return simde_mm256_insertf128_ps(simde_mm256_castps128_ps256(simde_mm256_cvtpd_ps(low)),
                                     simde_mm256_cvtpd_ps(high), 1);
}

static inline f32v f32_from_i32(i32v v)
{
    return simde_mm256_cvtepi32_ps((simde__m256i)v);
}

static inline void f32_load_columns(const float *p, size_t stride, f32v *columns)
{
    f32v rows[4];
    for (size_t r = 0; r < 4; r++)
        rows[r] = load_two_fours(p + r * stride, 4 * stride);
    TRANSPOSE_FOURS(simde_mm256, rows, columns);
}

static inline void f32_store_low_bytes(uint8_t *p, f32v v)
{
    const simde__m256i fours =
        simde_mm256_shuffle_epi8((simde__m256i)v, simde_mm256_set1_epi32(0x0c080400));
    simde_mm_storel_epi64((void *)p,
                          simde_mm_unpacklo_epi32(simde_mm256_castsi256_si128(fours),
                                                  simde_mm256_extracti128_si256(fours, 1)));
}

static inline i16v i16_scaled(i16v v, int16_t factor)
{
    return (i16v)simde_mm256_mulhrs_epi16((simde__m256i)v, simde_mm256_set1_epi16(factor));
}

#endif
