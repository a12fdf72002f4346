/* Scoring a group of rows along their features, as floats or as integers. */
#ifndef PLA_SIMD_PASSES_H
#define PLA_SIMD_PASSES_H

#include "core/simd/tile.h"

#include <stdlib.h>

enum { PASS_DEPTH = 5, PAIR = (GROUP_LANES + 1) / 2 };

/* What a pass is to do. All of it is constant, so that each kind gets a loop of its own. */
typedef struct pass {
    packing packing;
    size_t top; /* the first of its rows */
    size_t rows;
    size_t depth;
    bool streams; /* it prefetches the next block */
} pass;

/* With few registers, half a tile leaves room for more estimators. */
INLINE size_t pass_rows(size_t depth)
{
    return (depth + 1) * GROUP_LANES + 2 <= REGISTERS ? GROUP_LANES : PAIR;
}

INLINE size_t pass_step(packing p)
{
    return has_integers(p) ? I16_LANES : F32_LANES;
}

/* A step prefetches at most as many lines as it reads. */
INLINE size_t lines_per_step(packing p, size_t rows)
{
    return (rows * pass_step(p) * packed_size(p) + CACHE_LINE - 1) / CACHE_LINE;
}

/* Memory is kept busiest by spreading the next block's prefetches evenly over this one's steps. */
INLINE size_t even_pace(packing p, const block *b, size_t estimators)
{
    const size_t passes = (estimators + PASS_DEPTH - 1) / PASS_DEPTH;
    const size_t rows = pass_rows(estimators / passes);
    const size_t lines = passes * GROUP_LANES / rows * lines_per_step(p, rows) *
                         larger(b->features / pass_step(p), 1);
    return smaller((GROUP_LANES * b->origin.next_pitch + lines - 1) / lines, CACHE_LINE);
}

INLINE f32v f32_load_packed(packing p, const char *row, size_t j)
{
    return f32_load((const float *)(row + j * packed_size(p)));
}

INLINE i16v i16_load_packed(packing p, const char *row, size_t j)
{
    return p == AS_BYTES ? i16_load_u8((const uint8_t *)row + j)
                         : i16_load((const int16_t *)row + j);
}

/* Steps are counted against the range as if they added up, so it is measured when that runs out. */
static inline int32_t range_left(size_t n, const int16_t *w)
{
    int16_t most = 0;
    for (size_t j = 0; j < n; j++) {
        const int16_t magnitude = (int16_t)abs(w[j]);
        most = magnitude > most ? magnitude : most;
    }
    return INT16_MAX - most;
}

#define FORMAT f32
#define VECTOR f32v
#define WEIGHT float
#define SUM f32v
#define AS_FLOAT(sum) (sum)
#include "core/simd/pass.inc"

#define FORMAT i16
#define VECTOR i16v
#define WEIGHT int16_t
#define SUM i32v
#define AS_FLOAT(sum) f32_from_i32(sum)
#include "core/simd/pass.inc"

/* Sets each estimator's products with the rows from `top`. Those with earlier rows are 0. */
INLINE void multiply(pass s, tile *t, const estimator *set, group *products)
{
    const size_t n = t->features;
    const size_t run = has_integers(s.packing) ? integer_run(s.packing) : n;
    const size_t top = s.top;
    UNROLLED
    for (size_t k = 0; k < s.depth; k++)
        products[k] = (group){0};
    size_t from = 0;
    do {
        const size_t end = smaller(from + run, n);
        f32v sums[PASS_DEPTH][GROUP_LANES] = {0};
        UNROLLED
        for (s.top = top; s.top < GROUP_LANES; s.top += s.rows) {
            if (has_integers(s.packing))
                pass_i16(s, t, set, from, end, sums);
            else
                pass_f32(s, t, set, from, end, sums);
        }
        UNROLLED
        for (size_t k = 0; k < s.depth; k++)
            products[k] += f32_sums(sums[k]);
        from = end;
    } while (has_integers(s.packing) && from < n);
}

INLINE void multiply_all(packing p, tile *t, size_t depth, const estimator *set, group *products)
{
    if (depth == 1 && !t->pace) /* the prefetches would be a third of its loads */
        multiply((pass){p, 0, GROUP_LANES, 1, false}, t, set, products);
    else
        multiply((pass){p, 0, pass_rows(depth), depth, true}, t, set, products);
}

/* Only the products with rows after `row` are sure to be set. */
INLINE group multiply_later(packing p, tile *t, size_t row, const estimator *e)
{
    group products;
    if (row + 1 < PAIR)
        multiply((pass){p, 0, GROUP_LANES, 1, false}, t, e, &products);
    else
        multiply((pass){p, GROUP_LANES - PAIR, PAIR, 1, false}, t, e, &products);
    return products;
}

#endif
