/* Work on weight vectors, whatever the type of the rows. */
#ifndef PLA_SIMD_WEIGHTS_H
#define PLA_SIMD_WEIGHTS_H

#include "core/simd/words.h"

enum { ADDED_VECTORS = 8 }; /* of weights that stay in registers while rows are added */
enum { EXACT_COLUMNS = 128, EXACT_VECTORS = EXACT_ROWS / F64_LANES };
enum { EXACT_DEPTH = EXACT_VECTORS < 8 ? 8 / EXACT_VECTORS : 1 };

INLINE void add_exact_tile(size_t depth, size_t columns, const double *panel, const double *w,
                           size_t stride, double *out)
{
    f64v sums[EXACT_DEPTH * EXACT_VECTORS];
    UNROLLED
    for (size_t i = 0; i < depth * EXACT_VECTORS; i++)
        sums[i] = f64_load(out + i * F64_LANES);
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t i = 0; i < depth * EXACT_VECTORS; i++)
            sums[i] += w[i / EXACT_VECTORS * stride + j] *
                       f64_load(panel + j * EXACT_ROWS + i % EXACT_VECTORS * F64_LANES);
    }
    UNROLLED
    for (size_t i = 0; i < depth * EXACT_VECTORS; i++)
        f64_store(out + i * F64_LANES, sums[i]);
}

static void add_exact_products(size_t columns, const double *panel, size_t vectors, const double *w,
                               size_t stride, double *out)
{
    size_t k = 0;
    for (; k + EXACT_DEPTH <= vectors; k += EXACT_DEPTH)
        add_exact_tile(EXACT_DEPTH, columns, panel, w + k * stride, stride, out + k * EXACT_ROWS);
    for (; EXACT_DEPTH > 2 && k + 2 <= vectors; k += 2)
        add_exact_tile(smaller(2, EXACT_DEPTH), columns, panel, w + k * stride, stride,
                       out + k * EXACT_ROWS);
    for (; k < vectors; k++)
        add_exact_tile(1, columns, panel, w + k * stride, stride, out + k * EXACT_ROWS);
}

static bool to_integers(size_t n, const double *w, estimator *e)
{
    const float scale = 1 / e->unit;
    int16_t *restrict out = e->w;
    int32_t total = 0;
    int32_t rounded = 0;
    for (size_t j = 0; j < n; j++) {
        const float scaled = (float)w[j] * scale;
        const float nearest = scaled + ROUNDER - ROUNDER;
        out[j] = (int16_t)(int32_t)nearest;
        total += (int32_t)nearest;
        rounded |= -(int32_t)(nearest != scaled);
    }
    e->total = total;
    return rounded;
}

static void from_integers(size_t n, const estimator *e, double *restrict w)
{
    const int16_t *integers = e->w;
    const double unit = e->unit;
    for (size_t j = 0; j < n; j++)
        w[j] = integers[j] * unit;
}

static void to_floats(size_t n, const double *w, float *restrict out)
{
    for (size_t j = 0; j < n; j++)
        out[j] = (float)w[j];
}

#endif
