/* The vocabulary for AVX-512 F, BW, DQ and VL. scalar.h says what each word means. SIMDe 0.7 lacks
 * masked loads and most conversions at this width, so those use the compiler's own names. */
#ifndef PLA_ISA_AVX512_H
#define PLA_ISA_AVX512_H

#include "x86_wide.h"

#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/madd.h>

#if !defined(SIMDE_X86_AVX512BW_NATIVE) || !defined(SIMDE_X86_AVX512DQ_NATIVE) ||                  \
    !defined(SIMDE_X86_AVX512VL_NATIVE)
#error "SIMDe would emulate AVX-512"
#endif

enum { F32_LANES = 16, F64_LANES = 8, I16_LANES = 32, REGISTERS = 32 };

typedef simde__m512 f32v;
typedef simde__m512d f64v;
typedef int8_t i8v __attribute__((vector_size(64)));
typedef int16_t i16v __attribute__((vector_size(64)));
typedef uint32_t i32v __attribute__((vector_size(64)));

static inline uint32_t first_lanes(size_t n)
{
    return (1U << n) - 1;
}

static inline f32v f32_last_lanes(f32v v, size_t n)
{
    return _mm512_maskz_compress_ps((__mmask16)~first_lanes(16 - n), v);
}

static inline f64v f64_last_lanes(f64v v, size_t n)
{
    return (f64v)f32_last_lanes((f32v)v, 2 * n);
}

static inline f32v f32_load_first(const float *p, size_t n)
{
    if (ends_page(p, sizeof(f32v)))
        return f32_last_lanes(_mm512_maskz_loadu_ps((__mmask16)~first_lanes(16 - n), p + n - 16),
                              n);
    return _mm512_maskz_loadu_ps((__mmask16)first_lanes(n), p);
}

static inline f64v f64_load_first(const double *p, size_t n)
{
    return (f64v)f32_load_first((const void *)p, 2 * n);
}

static inline f32v f32_load_u8(const uint8_t *p)
{
    return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(simde_mm_loadu_si128((const void *)p)));
}

static inline f32v f32_load_u8_first(const uint8_t *p, size_t n)
{
    return _mm512_cvtepi32_ps(
        _mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8((__mmask16)first_lanes(n), p)));
}

static inline f32v f32_load_f16(const uint16_t *p)
{
    return _mm512_cvtph_ps(simde_mm256_loadu_si256(p));
}

static inline f32v f32_load_bf16(const uint16_t *p)
{
    const i32v places = (i32v){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} << 16;
    return (f32v)_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, (simde__m512i)places,
                                                _mm512_castsi256_si512(simde_mm256_loadu_si256(p)));
}

static inline f32v f32_load_i8(const int8_t *p)
{
    return _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(simde_mm_loadu_si128((const void *)p)));
}

static inline f64v f64_load_f32(const float *p)
{
    return _mm512_cvtps_pd(simde_mm256_loadu_ps(p));
}

static inline f64v f64_load_u8(const uint8_t *p)
{
    return _mm512_cvtepi64_pd(_mm512_cvtepu8_epi64(simde_mm_loadl_epi64((const void *)p)));
}

static inline i16v i16_load_u8(const uint8_t *p)
{
    return (i16v)_mm512_cvtepu8_epi16(simde_mm256_loadu_si256(p));
}

static inline i16v i16_load_u8_first(const uint8_t *p, size_t n)
{
    return (i16v)_mm512_cvtepu8_epi16(_mm256_maskz_loadu_epi8(first_lanes(n), p));
}

static inline f32v f32_mul_add(f32v sum, f32v a, f32v b)
{
    return simde_mm512_fmadd_ps(a, b, sum);
}

static inline f64v f64_mul_add(f64v sum, f64v a, f64v b)
{
    return simde_mm512_fmadd_pd(a, b, sum);
}

static inline i32v i16_mul_add(i32v sum, i16v a, i16v b)
{
#ifdef __AVX512VNNI__
    return (i32v)_mm512_dpwssd_epi32((simde__m512i)sum, (simde__m512i)a, (simde__m512i)b);
#else
    return sum + (i32v)simde_mm512_madd_epi16((simde__m512i)a, (simde__m512i)b);
#endif
}

static inline i32v i8_mul_add(i32v sum, i8v a, i8v b)
{
#ifdef __AVX512VNNI__
    /* dpbusd takes one side unsigned, so a is raised by 128, and what that adds is taken off. */
    const simde__m512i offset = _mm512_set1_epi8(INT8_MIN);
    sum -= (i32v)_mm512_dpbusd_epi32(_mm512_setzero_si512(), offset, (simde__m512i)b);
    return (i32v)_mm512_dpbusd_epi32((simde__m512i)sum, (simde__m512i)a ^ offset, (simde__m512i)b);
#else
    return i16_mul_add(sum, NEGATED_PAIRS(_mm512, simde__m512i, a, b), (i16v){0} - 1);
#endif
}

static inline simde__m256 f32_halve(f32v v)
{
    return _mm512_castps512_ps256(v) + _mm512_extractf32x8_ps(v, 1);
}

static inline simde__m256d f64_halve(f64v v)
{
    return _mm512_castpd512_pd256(v) + _mm512_extractf64x4_pd(v, 1);
}

static inline float f32_sum(f32v v)
{
    return f32_sum256(f32_halve(v));
}

static inline double f64_sum(f64v v)
{
    return f64_sum256(f64_halve(v));
}

static inline group f32_sums(const f32v *v)
{
    return f32_sums256(f32_halve(v[0]), f32_halve(v[1]), f32_halve(v[2]), f32_halve(v[3]));
}

static inline void f64_sums(const f64v *v, double *sums)
{
    simde_mm256_storeu_pd(
        sums, f64_sums256(f64_halve(v[0]), f64_halve(v[1]), f64_halve(v[2]), f64_halve(v[3])));
}

static inline f32v f32_sqrt(f32v v)
{
    return _mm512_sqrt_ps(v);
}

static inline f32v f32_signed(f32v v, const int32_t *labels, int32_t positive)
{
    const __mmask16 other =
        _mm512_cmpneq_epi32_mask(_mm512_loadu_si512(labels), _mm512_set1_epi32(positive));
    return _mm512_mask_xor_ps(v, other, v, _mm512_set1_ps(-0.0F));
}

static inline unsigned f32_above(f32v a, f32v b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ);
}

static inline f32v f32_max(f32v a, f32v b)
{
    return _mm512_max_ps(a, b);
}

static inline f32v f32_min(f32v a, f32v b)
{
    return _mm512_min_ps(a, b);
}

static inline float f32_highest(f32v v)
{
    return f32_highest256(
        simde_mm256_max_ps(_mm512_castps512_ps256(v), _mm512_extractf32x8_ps(v, 1)));
}

static inline f32v f32_from_halves(simde__m256 low, simde__m256 high)
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
}

static inline f32v f32_from_f64(f64v low, f64v high)
{
    return f32_from_halves(_mm512_cvtpd_ps(low), _mm512_cvtpd_ps(high));
}

static inline f32v f32_from_i32(i32v v)
{
    return _mm512_cvtepi32_ps((simde__m512i)v);
}

static inline void f32_load_columns(const float *p, size_t stride, f32v *columns)
{
    f32v rows[4];
    for (size_t r = 0; r < 4; r++)
        rows[r] = f32_from_halves(load_two_fours(p + r * stride, 4 * stride),
                                  load_two_fours(p + (r + 8) * stride, 4 * stride));
    TRANSPOSE_FOURS(_mm512, rows, columns);
}

static inline void f32_store_low_bytes(uint8_t *p, f32v v)
{
    simde_mm_storeu_si128((void *)p, _mm512_cvtepi32_epi8((simde__m512i)v));
}

static inline i16v i16_scaled(i16v v, int16_t factor)
{
    return (i16v)_mm512_mulhrs_epi16((simde__m512i)v, _mm512_set1_epi16(factor));
}

#endif
