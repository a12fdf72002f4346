/* Work on weight vectors, whatever the type of the rows. */
#ifndef PLA_KERNELS_WEIGHTS_H
#define PLA_KERNELS_WEIGHTS_H

#include "backend.h"
#include "vocabulary.h"

#include <math.h>

enum { PANEL_COLUMNS = 128, PANEL_VECTORS = PANEL_ROWS / F64_LANES };
enum { PANEL_DEPTH = PANEL_VECTORS < 8 ? 8 / PANEL_VECTORS : 1 };

INLINE void add_panel_tile(size_t depth, size_t columns, const double *panel, const double *w,
                           size_t stride, double *out)
{
    f64v sums[PANEL_DEPTH * PANEL_VECTORS];
    UNROLLED
    for (size_t i = 0; i < depth * PANEL_VECTORS; i++)
        sums[i] = f64_load(out + i * F64_LANES);
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t i = 0; i < depth * PANEL_VECTORS; i++)
            sums[i] += w[i / PANEL_VECTORS * stride + j] *
                       f64_load(panel + j * PANEL_ROWS + i % PANEL_VECTORS * F64_LANES);
    }
    UNROLLED
    for (size_t i = 0; i < depth * PANEL_VECTORS; i++)
        f64_store(out + i * F64_LANES, sums[i]);
}

static void add_panel_products(size_t columns, const double *panel, size_t vectors, const double *w,
                               size_t stride, double *out)
{
    size_t k = 0;
    for (; k + PANEL_DEPTH <= vectors; k += PANEL_DEPTH)
        add_panel_tile(PANEL_DEPTH, columns, panel, w + k * stride, stride, out + k * PANEL_ROWS);
    for (; PANEL_DEPTH > 2 && k + 2 <= vectors; k += 2)
        add_panel_tile(smaller(2, PANEL_DEPTH), columns, panel, w + k * stride, stride,
                       out + k * PANEL_ROWS);
    for (; k < vectors; k++)
        add_panel_tile(1, columns, panel, w + k * stride, stride, out + k * PANEL_ROWS);
}

static void f64_to_i16(size_t n, const double *w, double scale, int16_t *restrict out)
{
    const double rounder = 0x1.8p52; /* a sum of this size has no bits left for a fraction */
    for (size_t j = 0; j < n; j++)
        out[j] = (int16_t)(int32_t)(w[j] * scale + rounder - rounder);
}

static void i16_to_f64(size_t n, const int16_t *w, double scale, double *restrict out)
{
    for (size_t j = 0; j < n; j++)
        out[j] = w[j] * scale;
}

static i16_extent measure_i16(size_t n, const int16_t *w)
{
    /* Each square is split in two, so that 2^15 of them sum in 32 bits. */
    int32_t most = 0;
    double squares = 0;
    for (size_t first = 0; first < n; first += INT16_MAX) {
        int32_t high = 0;
        int32_t low = 0;
        for (size_t j = first; j < smaller(first + INT16_MAX, n); j++) {
            const int32_t square = w[j] * w[j];
            most = square > most ? square : most;
            high += square >> 15;
            low += square & INT16_MAX;
        }
        squares += high * 0x1p15 + low;
    }
    return (i16_extent){sqrt(most), sqrt(squares)};
}

/* Magnitudes order as their upper 32 bits do, and a maximum of integers vectorizes. */
static double magnitude_bound(size_t n, const double *w)
{
    int32_t top = 0;
    uint64_t bits;
    for (size_t j = 0; j < n; j++) {
        memcpy(&bits, w + j, sizeof bits);
        const int32_t upper = (int32_t)(bits >> 32 & INT32_MAX);
        top = upper > top ? upper : top;
    }
    bits = (uint64_t)top << 32 | UINT32_MAX;
    double bound;
    memcpy(&bound, &bits, sizeof bound);
    return bound;
}

#endif
