/* Tiles of floats that are transposed, with a row in each lane. tile.h says what the parts do. */
#ifndef PLA_SIMD_PANELS_H
#define PLA_SIMD_PANELS_H

#include "core/simd/tile.h"

/* A short tile spends its time on latencies. */
enum { panels_PARTS = (int)F32_LANES < MAX_LANES ? 2 : 1 };
enum { panels_DEPTH = panels_PARTS > 1 && REGISTERS < 32 ? 6 : 8 };
enum { panels_LANES = F32_LANES };
typedef f32v panels_scores;
#define panels_WORD(word) f32_##word

/* The last columns may come from the next row: they only lengthen the norm, and are then cleared. A
 * norm meets fewer roundings than a score, so the precision covers them. */
INLINE void panels_load(tile *t, const block *b, float precision)
{
    const size_t pitch = t->pitch / sizeof(float);
    const float *rows = (const float *)t->rows;
    float *out = t->columns;
    const size_t next_pitch = b->origin.next_pitch;
    for (size_t at = 0; at < next_pitch * panels_PARTS * F32_LANES; at += CACHE_LINE)
        prefetch(b->origin.next + t->first * next_pitch + at);
    f32v squares[panels_PARTS][2] = {0};
    for (size_t j = 0; j < b->features; j += GROUP_LANES) {
        UNROLLED
        for (size_t part = 0; part < panels_PARTS; part++) {
            f32v columns[GROUP_LANES];
            f32_load_columns(rows + part * F32_LANES * pitch + j, pitch, columns);
            UNROLLED
            for (size_t k = 0; k < GROUP_LANES; k++) {
                f32_store(out + ((j + k) * panels_PARTS + part) * F32_LANES, columns[k]);
                squares[part][k % 2] = f32_mul_add(squares[part][k % 2], columns[k], columns[k]);
            }
        }
    }
    UNROLLED
    for (size_t i = panels_PARTS; i < (size_t)GROUP_LANES * panels_PARTS; i++)
        f32_store(out + ((b->features - 1) * panels_PARTS + i) * F32_LANES, (f32v){0});
    UNROLLED
    for (size_t part = 0; part < panels_PARTS; part++) {
        const f32v norms = f32_sqrt(squares[part][0] + (squares[part][1] + 1)) * (1 + precision);
        f32_store(t->norms + part * F32_LANES, norms);
        f32_store(t->slacks + part * F32_LANES, precision * norms);
    }
}

INLINE void panels_score(packing p, tile *t, size_t depth, const estimator *set, f32v *scores)
{
    (void)p;
    const size_t sums_per_way = depth * panels_PARTS;
    const size_t ways = smaller(GROUP_LANES, sums_per_way <= 2 ? 4 : sums_per_way <= 4 ? 2 : 1);
    f32v sums[panels_DEPTH * panels_PARTS][GROUP_LANES] = {0};
    UNROLLED
    for (size_t i = 0; i < sums_per_way; i++)
        sums[i][0] = f32_all(set[i / panels_PARTS].bias);
    for (size_t j = 0; j < t->features; j += ways) {
        UNROLLED
        for (size_t way = 0; way < ways; way++) {
            f32v x[panels_PARTS];
            UNROLLED
            for (size_t part = 0; part < panels_PARTS; part++) {
                x[part] = f32_load(t->columns + ((j + way) * panels_PARTS + part) * F32_LANES);
                if (depth > 1)
                    KEEP_IN_REGISTER(x[part]);
            }
            UNROLLED
            for (size_t i = 0; i < sums_per_way; i++)
                sums[i][way] = f32_mul_add(
                    sums[i][way], f32_all(((const float *)set[i / panels_PARTS].w)[j + way]),
                    x[i % panels_PARTS]);
        }
    }
    UNROLLED
    for (size_t i = 0; i < sums_per_way; i++) {
        UNROLLED
        for (size_t way = ways - 1; way > 0; way--)
            sums[i][partner(way)] += sums[i][way];
        scores[i] = sums[i][0];
    }
}

/* The last vector runs into the next row, but only for weights that meet columns of zeros. */
INLINE bool panels_add(packing p, const tile *t, move m, estimator *e)
{
    (void)p;
    const float *x = (const float *)(t->rows + m.row * t->pitch);
    const size_t n = t->features;
    float *w = e->w;
    for (size_t j = 0; j < n; j += F32_LANES)
        f32_store(w + j, f32_mul_add(f32_load(w + j), f32_all(m.step), f32_load(x + j)));
    return true;
}

/* Each score moves by its row's product with the one that was added, which need not wait for the
 * new weights. What the update adds to the error covers this too. */
INLINE void panels_rescore(packing p, tile *t, move m, const estimator *e, f32v *scores)
{
    (void)e;
    const estimator added = {(void *)(t->rows + m.row * t->pitch), .bias = m.bias_input};
    f32v products[panels_PARTS];
    panels_score(p, t, 1, &added, products);
    UNROLLED
    for (size_t part = 0; part < panels_PARTS; part++)
        scores[part] = f32_mul_add(scores[part], f32_all(m.step), products[part]);
}

#endif
