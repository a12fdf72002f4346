/* What all code that is tuned for speed shares. */
#ifndef PLA_KERNELS_COMMON_H
#define PLA_KERNELS_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Templates take their shapes as constant arguments, so they must be inlined to be specialized. */
#define INLINE static inline __attribute__((always_inline))

enum { CACHE_LINE = 64 };

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t round_up(size_t n, size_t unit)
{
    return (n + unit - 1) / unit * unit;
}

/* For code that is repeated for each small count, as `each(count)`. */
// clang-format off
#define ONE_TO_8(each) each(1) each(2) each(3) each(4) each(5) each(6) each(7) each(8)
#define UP_TO_8(each) each(0) ONE_TO_8(each)
#define UP_TO_32(each) UP_TO_8(each) each(9) each(10) each(11) each(12) each(13) each(14) each(15) \
    each(16) each(17) each(18) each(19) each(20) each(21) each(22) each(23) each(24) each(25)      \
    each(26) each(27) each(28) each(29) each(30) each(31) each(32)
// clang-format on

#endif
