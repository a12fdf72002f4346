/* The vocabulary with one lane, which is also the reference for what each word means.
 *
 * Vectors take the C operators + - and *, with a scalar on either side. Loads and stores accept any
 * alignment. A `_first` load reads n elements, 0 < n < lanes, touches no others and zeroes the
 * rest. */
#ifndef PLA_ISA_SCALAR_H
#define PLA_ISA_SCALAR_H

#include "../halves.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { F32_LANES = 1, F64_LANES = 1, I16_LANES = 1, GROUP_LANES = 1, REGISTERS = 16 };

typedef float f32v;
typedef double f64v;
typedef int8_t i8v;
typedef int16_t i16v;
typedef int32_t i32v;
typedef float group; /* one float for each of GROUP_LANES rows */

static inline f32v f32_load_first(const float *p, size_t n)
{
    return n ? *p : 0;
}

static inline f64v f64_load_first(const double *p, size_t n)
{
    return n ? *p : 0;
}

/* The last n lanes, 0 < n < lanes, moved to the front. The rest are zeroed. */
static inline f32v f32_last_lanes(f32v v, size_t n)
{
    return n ? v : 0;
}

static inline f64v f64_last_lanes(f64v v, size_t n)
{
    return n ? v : 0;
}

static inline f32v f32_load_u8(const uint8_t *p)
{
    return *p;
}

static inline f32v f32_load_u8_first(const uint8_t *p, size_t n)
{
    return n ? (float)*p : 0;
}

static inline f32v f32_load_f16(const uint16_t *p)
{
    return f16_value(*p);
}

static inline f32v f32_load_bf16(const uint16_t *p)
{
    return bf16_value(*p);
}

static inline f32v f32_load_i8(const int8_t *p)
{
    return *p;
}

static inline f64v f64_load_f32(const float *p)
{
    return *p;
}

static inline f64v f64_load_u8(const uint8_t *p)
{
    return *p;
}

static inline i16v i16_load_u8(const uint8_t *p)
{
    return *p;
}

static inline i16v i16_load_u8_first(const uint8_t *p, size_t n)
{
    return (i16v)(n ? *p : 0);
}

/* sum + a * b, fused or not: for estimates only. */
static inline f32v f32_mul_add(f32v sum, f32v a, f32v b)
{
    return sum + a * b;
}

static inline f64v f64_mul_add(f64v sum, f64v a, f64v b)
{
    return sum + a * b;
}

/* These two add every product to some lane of `sum`. */
static inline i32v i16_mul_add(i32v sum, i16v a, i16v b)
{
    return sum + a * b;
}

static inline i32v i8_mul_add(i32v sum, i8v a, i8v b)
{
    return sum + a * b;
}

/* The sum of the lanes, by adding the upper half to the lower until one is left. */
static inline float f32_sum(f32v v)
{
    return v;
}

static inline double f64_sum(f64v v)
{
    return v;
}

/* The same sum, for each of GROUP_LANES vectors. */
static inline group f32_sums(const f32v *v)
{
    return *v;
}

static inline void f64_sums(const f64v *v, double *sums)
{
    *sums = *v;
}

static inline group group_sqrt(group v)
{
    return sqrtf(v);
}

/* v where the label is `positive`, and -v elsewhere. */
static inline group group_signed(group v, const int32_t *labels, int32_t positive)
{
    return v * (float)(2 * (*labels == positive) - 1);
}

/* Bit i is set if a > b in lane i. */
static inline unsigned group_above(group a, group b)
{
    return a > b;
}

/* The same three, for whole vectors. */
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
    return a > b;
}

/* Either one, if one is NaN. */
static inline f32v f32_max(f32v a, f32v b)
{
    return a > b ? a : b;
}

static inline f32v f32_min(f32v a, f32v b)
{
    return a < b ? a : b;
}

/* The greatest lane. */
static inline float f32_highest(f32v v)
{
    return v;
}

/* The lanes of `low` and then those of `high`, as far as they fit. */
static inline f32v f32_from_f64(f64v low, f64v high)
{
    (void)high;
    return (float)low;
}

static inline f32v f32_from_i32(i32v v)
{
    return (float)v;
}

/* Lane r of columns[k] becomes p[r * stride + k], for k below GROUP_LANES. */
static inline void f32_load_columns(const float *p, size_t stride, f32v *columns)
{
    (void)stride;
    *columns = *p;
}

/* Stores the lowest 8 bits of each lane. */
static inline void f32_store_low_bytes(uint8_t *p, f32v v)
{
    uint32_t bits;
    memcpy(&bits, &v, sizeof bits);
    *p = (uint8_t)bits;
}

/* v * factor / 2^15 to the nearest integer. Neither may be -2^15. */
static inline i16v i16_scaled(i16v v, int16_t factor)
{
    return (i16v)((v * factor + (1 << 14)) >> 15);
}

#endif
