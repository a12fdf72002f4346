/* The vocabulary for NEON on aarch64. scalar.h says what each word means. SIMDe 0.7 lacks fused
 * multiply-add, square root and some conversions under their NEON names, so those use the
 * compiler's own. */
#ifndef PLA_ISA_NEON_H
#define PLA_ISA_NEON_H

#include "few_bytes.h"

#include <simde/arm/neon.h>

#ifndef SIMDE_ARM_NEON_A64V8_NATIVE
#error "SIMDe would emulate NEON"
#endif

enum { F32_LANES = 4, F64_LANES = 2, I16_LANES = 8, GROUP_LANES = 4, REGISTERS = 32 };

#define VECTOR_REGISTER "+w"

typedef simde_float32x4_t f32v;
typedef simde_float64x2_t f64v;
typedef simde_int8x16_t i8v;
typedef simde_int16x8_t i16v;
typedef simde_int32x4_t i32v;
typedef simde_float32x4_t group;

static inline f32v f32_load_first(const float *p, size_t n)
{
    const simde_float32x2_t last = {p[n - 1], 0};
    if (n == 1)
        return simde_vcombine_f32(last, simde_vdup_n_f32(0));
    return simde_vcombine_f32(simde_vld1_f32(p), n == 2 ? simde_vdup_n_f32(0) : last);
}

static inline f64v f64_load_first(const double *p, size_t n)
{
    (void)n;
    return (f64v){*p, 0};
}

static inline f32v f32_last_lanes(f32v v, size_t n)
{
    const simde_uint8x16_t bytes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (f32v)simde_vqtbl1q_u8((simde_uint8x16_t)v, bytes + (uint8_t)(16 - 4 * n));
}

static inline f64v f64_last_lanes(f64v v, size_t n)
{
    (void)n;
    return (f64v){v[1], 0};
}

static inline i16v i16_load_u8(const uint8_t *p)
{
    return (i16v)simde_vmovl_u8(simde_vld1_u8(p));
}

static inline i16v i16_load_u8_first(const uint8_t *p, size_t n)
{
    return (i16v)simde_vmovl_u8(simde_vcreate_u8(load_few_bytes(p, n)));
}

static inline f32v f32_load_u8_first(const uint8_t *p, size_t n)
{
    return simde_vcvtq_f32_s32(simde_vmovl_s16(simde_vget_low_s16(i16_load_u8_first(p, n))));
}

static inline f32v f32_load_u8(const uint8_t *p)
{
    return f32_load_u8_first(p, 4);
}

static inline f32v f32_load_f16(const uint16_t *p)
{
    return vcvt_f32_f16(vreinterpret_f16_u16(simde_vld1_u16(p)));
}

static inline f32v f32_load_bf16(const uint16_t *p)
{
    return (f32v)vshll_n_u16(simde_vld1_u16(p), 16);
}

static inline f32v f32_load_i8(const int8_t *p)
{
    const simde_int8x8_t bytes = simde_vcreate_s8(load_few_bytes((const uint8_t *)p, 4));
    return simde_vcvtq_f32_s32(simde_vmovl_s16(simde_vget_low_s16(simde_vmovl_s8(bytes))));
}

static inline f64v f64_load_f32(const float *p)
{
    return vcvt_f64_f32(simde_vld1_f32(p));
}

static inline f64v f64_load_u8(const uint8_t *p)
{
    return simde_vcvtq_f64_u64((simde_uint64x2_t){p[0], p[1]});
}

static inline f32v f32_mul_add(f32v sum, f32v a, f32v b)
{
    return vfmaq_f32(sum, a, b);
}

static inline f64v f64_mul_add(f64v sum, f64v a, f64v b)
{
    return vfmaq_f64(sum, a, b);
}

static inline i32v i16_mul_add(i32v sum, i16v a, i16v b)
{
    return simde_vmlal_high_s16(simde_vmlal_s16(sum, simde_vget_low_s16(a), simde_vget_low_s16(b)),
                                a, b);
}

static inline i32v i8_mul_add(i32v sum, i8v a, i8v b)
{
#ifdef __ARM_FEATURE_DOTPROD
    return vdotq_s32(sum, a, b);
#else
    return vpadalq_s16(vpadalq_s16(sum, vmull_s8(vget_low_s8(a), vget_low_s8(b))),
                       vmull_high_s8(a, b));
#endif
}

static inline float f32_sum(f32v v)
{
    const simde_float32x2_t pair = simde_vget_low_f32(v) + simde_vget_high_f32(v);
    return pair[0] + pair[1];
}

static inline double f64_sum(f64v v)
{
    return v[0] + v[1];
}

/* The halves of a, summed, beside the halves of b, summed. */
static inline f32v f32_halve_both(f32v a, f32v b)
{
    return (f32v)simde_vzip1q_f64((f64v)a, (f64v)b) + (f32v)simde_vzip2q_f64((f64v)a, (f64v)b);
}

static inline group f32_sums(const f32v *v)
{
    return simde_vpaddq_f32(f32_halve_both(v[0], v[1]), f32_halve_both(v[2], v[3]));
}

static inline void f64_sums(const f64v *v, double *sums)
{
    simde_vst1q_f64(sums, simde_vpaddq_f64(v[0], v[1]));
    simde_vst1q_f64(sums + 2, simde_vpaddq_f64(v[2], v[3]));
}

static inline group group_sqrt(group v)
{
    return vsqrtq_f32(v);
}

static inline group group_signed(group v, const int32_t *labels, int32_t positive)
{
    return simde_vbslq_f32(simde_vceqq_s32(simde_vld1q_s32(labels), simde_vdupq_n_s32(positive)), v,
                           -v);
}

static inline unsigned group_above(group a, group b)
{
    return simde_vaddvq_u32(simde_vcgtq_f32(a, b) & (simde_uint32x4_t){1, 2, 4, 8});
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
    return simde_vmaxq_f32(a, b);
}

static inline f32v f32_min(f32v a, f32v b)
{
    return simde_vminq_f32(a, b);
}

static inline float f32_highest(f32v v)
{
    return simde_vmaxvq_f32(v);
}

static inline f32v f32_from_f64(f64v low, f64v high)
{
    return simde_vcombine_f32(vcvt_f32_f64(low), vcvt_f32_f64(high));
}

static inline f32v f32_from_i32(i32v v)
{
    return simde_vcvtq_f32_s32(v);
}

static inline void f32_load_columns(const float *p, size_t stride, f32v *columns)
{
    f32v rows[4];
    for (size_t r = 0; r < 4; r++)
        rows[r] = simde_vld1q_f32(p + r * stride);
    const f32v low_02 = simde_vzip1q_f32(rows[0], rows[2]);
    const f32v low_13 = simde_vzip1q_f32(rows[1], rows[3]);
    const f32v high_02 = simde_vzip2q_f32(rows[0], rows[2]);
    const f32v high_13 = simde_vzip2q_f32(rows[1], rows[3]);
    columns[0] = simde_vzip1q_f32(low_02, low_13);
    columns[1] = simde_vzip2q_f32(low_02, low_13);
    columns[2] = simde_vzip1q_f32(high_02, high_13);
    columns[3] = simde_vzip2q_f32(high_02, high_13);
}

static inline void f32_store_low_bytes(uint8_t *p, f32v v)
{
    const simde_uint8x16_t low = {0, 4, 8, 12};
    const uint32_t bytes = ((simde_uint32x4_t)simde_vqtbl1q_u8((simde_uint8x16_t)v, low))[0];
    memcpy(p, &bytes, sizeof bytes);
}

static inline i16v i16_scaled(i16v v, int16_t factor)
{
    return simde_vqrdmulhq_s16(v, simde_vdupq_n_s16(factor));
}

#endif
