/* Rounding a row of floats to integers, whatever type it was read from. */
#ifndef PLA_SIMD_ROUNDING_H
#define PLA_SIMD_ROUNDING_H

#include "core/simd/words.h"

/* Keeps the scale's inverse finite. A smaller row is left to its residual. */
#define LEAST_SCALE 0x1p-60F

INLINE void widen_range(f32v x, f32v *squares, f32v *low, f32v *high)
{
    *squares = f32_mul_add(*squares, x, x);
    *low = f32_min(*low, x);
    *high = f32_max(*high, x);
}

INLINE float norm_from_squares(f32v squares, size_t n)
{
    float norms[GROUP_LANES];
    group_store(norms, norms_from_squares(f32_sum(squares) - (group){0}, n));
    return norms[0];
}

/* Shorts have a sign. Bytes span the range, which includes 0; if it also has negative values, one
 * step is spared, to round the zero. */
INLINE row_tail scale_for(packing p, size_t n, f32v squares, f32v low, f32v high)
{
    const float norm = norm_from_squares(squares, n);
    if (!(norm < INFINITY))
        return (row_tail){.norm = INFINITY, .scale = 1};
    const float steps = (float)(integer_limit(p) - 1);
    const float below = p == AS_BYTES ? f32_highest(-low) : 0;
    const float range = below + f32_highest(p == AS_BYTES ? high : f32_max(high, -low));
    const float scale = range * (below > 0 ? 1 / (steps - 1) : 1 / steps);
    const float kept = scale > LEAST_SCALE ? scale : LEAST_SCALE;
    return (row_tail){norm, 0, kept, below > 0 ? (float)(int32_t)(below / kept) + 1 : 0};
}

/* Stores the nearest integers from position j, and adds the squares of what is left, in steps. */
INLINE f32v round_vector(packing p, f32v x, f32v inverse, f32v shift, uint8_t *out, size_t j,
                         f32v squares)
{
    const f32v rounded = f32_mul_add(shift, x, inverse);
    if (p == AS_BYTES)
        f32_store_low_bytes(out + j, rounded);
    else
        f32_store_low_halves(out + j * sizeof(int16_t), rounded);
    const f32v left = f32_mul_add(shift - rounded, x, inverse);
    return f32_mul_add(squares, left, left);
}

/* The residual allows for its sum's roundings, and for a hundredth more, which the proof uses. It
 * also takes the roundings that the zero adds to a score. The norm is to bound the packed row too.
 */
INLINE row_tail with_residual(row_tail tail, size_t n, f32v squares)
{
    const float roundings = (float)summation_depth(AS_FLOATS, n, F32_LANES) * 0x1p-24F;
    tail.residual = tail.scale * (sqrtf(f32_sum(squares)) * (1.01F + roundings) +
                                  1.25F * roundings * tail.zero * sqrtf((float)n));
    tail.norm += tail.residual;
    return tail;
}

#endif
