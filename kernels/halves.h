/* The values of 16-bit floats. Each is exact as a float. */
#ifndef PLA_KERNELS_HALVES_H
#define PLA_KERNELS_HALVES_H

#include <stdint.h>
#include <string.h>

/* For a binary16 magnitude that has been shifted to a float's place. */
enum {
    F16_SHIFT = 13,
    F16_LEAST_NORMAL = 0x0400 << F16_SHIFT,
    F16_INFINITY = 0x7c00 << F16_SHIFT,
    F16_REBIAS = (127 - 15) << 23 /* twice this takes the highest exponent to a float's */
};

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A subnormal is given a leading 1, which is then subtracted. So no subnormal float arises, which
 * would be slow. There are no branches, so that loops vectorize. */
static inline float f16_value(uint16_t half)
{
    const uint32_t shifted = (half & 0x7fffU) << F16_SHIFT;
    const uint32_t lead = -(uint32_t)(shifted < F16_LEAST_NORMAL) & F16_LEAST_NORMAL;
    const uint32_t special = -(uint32_t)(shifted >= F16_INFINITY) & F16_REBIAS;
    const float magnitude = float_from_bits(shifted + lead + special + F16_REBIAS) -
                            float_from_bits(-(uint32_t)(lead != 0) & (lead + F16_REBIAS));
    return __builtin_copysignf(magnitude, float_from_bits((uint32_t)half << 16));
}

static inline float bf16_value(uint16_t half)
{
    return float_from_bits((uint32_t)half << 16);
}

#endif
