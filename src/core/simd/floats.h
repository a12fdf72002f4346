/* Tiles of floats as they lie. tile.h says what the parts do. */
#ifndef PLA_SIMD_FLOATS_H
#define PLA_SIMD_FLOATS_H

#include "core/simd/passes.h"

enum { floats_PARTS = 1, floats_LANES = GROUP_LANES, floats_DEPTH = PASS_DEPTH };
typedef group floats_scores;
#define floats_WORD(word) group_##word

INLINE void floats_load(tile *t, const block *b, float precision)
{
    group_store(t->norms, group_load(b->norms + t->first));
    group_store(t->slacks, precision * group_load(b->norms + t->first));
}

INLINE void floats_score(packing p, tile *t, size_t depth, const estimator *set, group *scores)
{
    group products[PASS_DEPTH];
    multiply_all(p, t, depth, set, products);
    UNROLLED
    for (size_t k = 0; k < depth; k++)
        scores[k] = products[k] + set[k].bias;
}

/* The weights past the last stay 0, since a score's last vector may run into the next row. */
INLINE bool floats_add(packing p, const tile *t, move m, estimator *e)
{
    (void)p;
    const float *x = (const float *)(t->rows + m.row * t->pitch);
    const size_t n = t->features;
    const f32v step = f32_all(m.step);
    float *w = e->w;
    size_t j = 0;
#pragma GCC unroll 2
    for (; j + F32_LANES <= n; j += F32_LANES)
        f32_store(w + j, f32_mul_add(f32_load(w + j), step, f32_load(x + j)));
    if (j < n)
        f32_store(w + j, f32_mul_add(f32_load(w + j), step, f32_load_first(x + j, n % F32_LANES)));
    return true;
}

INLINE void floats_rescore(packing p, tile *t, move m, const estimator *e, group *scores)
{
    *scores = multiply_later(p, t, m.row, e) + e->bias;
}

#endif
