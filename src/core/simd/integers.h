/* Tiles of bytes or shorts, against 16-bit weights. tile.h says what the parts do. */
#ifndef PLA_SIMD_INTEGERS_H
#define PLA_SIMD_INTEGERS_H

#include "core/simd/passes.h"

#include <stdlib.h>

enum { integers_PARTS = 1, integers_LANES = GROUP_LANES, integers_DEPTH = PASS_DEPTH };
typedef group integers_scores;
#define integers_WORD(word) group_##word

INLINE void integers_load(tile *t, const block *b, float precision)
{
    group_store(t->anchors, b->anchors ? group_load(b->anchors + t->first) : (group){0});
    if (b->in_place) {
        group_store(t->norms, group_load(b->norms + t->first));
        group_store(t->slacks, precision * group_load(b->norms + t->first));
        group_store(t->scales, 1 - (group){0});
        group_store(t->zeros, (group){0});
        return;
    }
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++) {
        const row_tail *tail = (const row_tail *)(t->rows + (r + 1) * t->pitch) - 1;
        t->norms[r] = tail->norm;
        t->slacks[r] = tail->residual + precision * tail->norm;
        t->scales[r] = tail->scale;
        t->zeros[r] = tail->zero;
    }
}

INLINE group scaled_score(packing p, const tile *t, const estimator *e, group products)
{
    const group scales = group_load(t->scales) * e->unit;
    if (p != AS_BYTES)
        return products * scales + e->bias;
    return (products - group_load(t->zeros) * (float)e->total) * scales +
           (e->bias + group_load(t->anchors));
}

INLINE void integers_score(packing p, tile *t, size_t depth, const estimator *set, group *scores)
{
    group products[PASS_DEPTH];
    multiply_all(p, t, depth, set, products);
    UNROLLED
    for (size_t k = 0; k < depth; k++)
        scores[k] = scaled_score(p, t, &set[k], products[k]);
}

INLINE i32v add_scaled(packing p, int16_t *w, i16v x, int16_t factor, i32v total)
{
    const int16_t spread = (int16_t)((1 << 15) / integer_limit(p));
    const i16v sum = (i16v)(i16_load(w) + i16_scaled((i16v)(x * spread), factor));
    i16_store(w, sum);
    return i16_mul_add(total, sum, (i16v)((i16v){0} + 1));
}

/* Bytes that are the rows themselves have no zero, and so no use for the total. */
INLINE void add_whole_steps(const char *x, size_t n, int16_t units, int16_t *w)
{
    const size_t last = (n - 1) / I16_LANES * I16_LANES;
#pragma GCC unroll 2
    for (size_t j = 0; j < last; j += I16_LANES)
        i16_store(w + j, (i16v)(i16_load(w + j) + i16_load_packed(AS_BYTES, x, j) * units));
    const i16v rest = (i16v)(i16_load_packed(AS_BYTES, x, last) & i16_first_lanes(n - last));
    i16_store(w + last, (i16v)(i16_load(w + last) + rest * units));
}

/* The step is rounded to whole units for an integer at the limit, and then so is each product. */
INLINE bool integers_add(packing p, const tile *t, move m, estimator *e)
{
    const float greatest = t->scales[m.row] * (float)integer_limit(p);
    const float wanted = m.step * greatest / e->unit;
    int16_t *w = e->w;
    if (!(fabsf(wanted) + 2 < (float)e->range))
        e->range = range_left(t->features, w);
    if (!(fabsf(wanted) + 2 < (float)e->range))
        return false;
    const int16_t factor = (int16_t)(wanted + copysignf(0.5F, wanted));
    const char *x = t->rows + m.row * t->pitch;
    e->range -= abs(factor) + 1;
    if (p == AS_BYTES && e->exact) {
        add_whole_steps(x, t->features, (int16_t)(factor / integer_limit(p)), w);
        return true;
    }
    const int16_t zero = p == AS_BYTES ? (int16_t)t->zeros[m.row] : 0;
    const size_t last = (t->features - 1) / I16_LANES * I16_LANES;
    i32v total = {0};
#pragma GCC unroll 2
    for (size_t j = 0; j < last; j += I16_LANES)
        total = add_scaled(p, w + j, (i16v)(i16_load_packed(p, x, j) - zero), factor, total);
    const i16v rest =
        (i16v)((i16_load_packed(p, x, last) - zero) & i16_first_lanes(t->features - last));
    total = add_scaled(p, w + last, rest, factor, total);
    if (p == AS_BYTES)
        e->total = i32_sum(total);
    const float root = sqrtf((float)t->features);
    const float by_norm = t->norms[m.row] / greatest; /* each bounds |integers| / limit */
    const float by_step = fabsf(wanted - (float)factor) * (by_norm < root ? by_norm : root);
    const float by_products = factor % integer_limit(p) ? 0.5F * root : 0;
    const float lost = 1.01F * e->unit * (by_step + by_products);
    e->error += lost;
    e->length += lost;
    return true;
}

INLINE void integers_rescore(packing p, tile *t, move m, const estimator *e, group *scores)
{
    *scores = scaled_score(p, t, e, multiply_later(p, t, m.row, e));
}

#endif
