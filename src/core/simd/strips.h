/* One estimator that stands still, on many rows of a few vectors. What a tile does besides its
 * products would take longer than they do, so here that is done afterwards, a row in each lane. */
#ifndef PLA_SIMD_STRIPS_H
#define PLA_SIMD_STRIPS_H

#include "core/simd/passes.h"

enum {
    STRIP_STEPS = 16, /* along a row, beside which a tile's other work is small */
    SKIPPED_ROWS = 32 /* that a scan looks ahead by */
};

INLINE bool suits_strips(packing p, const block *b)
{
    return !is_transposed(p) && b->features <= STRIP_STEPS * pass_step(p);
}

/* The F32_LANES rows from `first` have a vector for each field of row_tail. */
enum { NORM, RESIDUAL, SCALE, ZERO, FIELDS };

INLINE void load_tails(packing p, const block *b, size_t first, f32v *fields)
{
    if (!has_integers(p) || b->in_place) {
        fields[NORM] = f32_load(b->norms + first);
        fields[RESIDUAL] = fields[ZERO] = (f32v){0};
        fields[SCALE] = f32_all(1);
        return;
    }
    const float *tail = (const float *)(b->values + (first + 1) * b->pitch - sizeof(row_tail));
    UNROLLED
    for (size_t k = 0; k < FIELDS; k += GROUP_LANES)
        f32_load_columns(tail + k, b->pitch / sizeof(float), fields + k);
}

/* The lanes of each row's product with the weights. */
INLINE void multiply_group(packing p, const char *rows, size_t pitch, size_t n, const void *w,
                           f32v *products)
{
    i32v integers[GROUP_LANES] = {0};
    f32v floats[GROUP_LANES] = {0};
    for (size_t j = 0; j < n; j += pass_step(p)) {
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++) {
            if (has_integers(p))
                integers[r] = i16_mul_add(integers[r], i16_load_packed(p, rows + r * pitch, j),
                                          i16_load((const int16_t *)w + j));
            else
                floats[r] = f32_mul_add(floats[r], f32_load_packed(p, rows + r * pitch, j),
                                        f32_load((const float *)w + j));
        }
    }
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++)
        products[r] = has_integers(p) ? f32_from_i32(integers[r]) : floats[r];
}

INLINE void estimate_strip(packing p, const block *b, size_t first, size_t count,
                           const scan_rule *r, const estimator *e, estimates *restrict out)
{
    const void *w = e->w;
    const size_t ahead = b->origin.next ? b->origin.next_pitch : 0;
    f32v products[STRIP];
    for (size_t i = 0; i < count; i += GROUP_LANES) {
        for (size_t at = 0; at < ahead * GROUP_LANES; at += CACHE_LINE)
            prefetch(b->origin.next + (first + i) * ahead + at);
        multiply_group(p, b->values + (first + i) * b->pitch, b->pitch, b->features, w,
                       products + i);
    }
    for (size_t i = 0; i < count; i += GROUP_LANES)
        group_store(out->scores[0] + i, f32_sums(products + i));
    for (size_t i = 0; i < count; i += F32_LANES) {
        f32v tails[FIELDS];
        load_tails(p, b, first + i, tails);
        f32v score = f32_load(out->scores[0] + i);
        if (p == AS_BYTES)
            score -= tails[ZERO] * (float)e->total;
        if (has_integers(p))
            score *= tails[SCALE] * e->unit;
        const f32v anchor =
            p == AS_BYTES && b->anchors ? f32_load(b->anchors + first + i) : (f32v){0};
        f32_store(out->scores[0] + i, score + (e->bias + anchor));
        f32_store(out->norms + i, tails[NORM]);
        f32_store(out->slacks + i, tails[RESIDUAL] + r->precision * tails[NORM]);
    }
}

#endif
