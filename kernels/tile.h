/* What the tiles of every arithmetic share: shapes, prefetching and the filter's verdict. */
#ifndef PLA_KERNELS_TILE_H
#define PLA_KERNELS_TILE_H

#include "backend.h"
#include "vocabulary.h"

enum { MAX_HEIGHT = 8, MAX_DEPTH = 2, MAX_GROUPS = MAX_HEIGHT / GROUP_LANES };

/* Always a compile-time constant. */
typedef struct shape {
    size_t height;  /* rows */
    size_t depth;   /* weight vectors */
    bool squares;   /* the last weight vector is the row itself */
    size_t vectors; /* in a row, the last perhaps partial; 0 if not known */
} shape;

/* Calls `function` with a shape as its last argument. Rows of one or two vectors get their own
 * code. */
#define BY_WIDTH(s, height, depth, squares, function, ...)                                         \
    ((s)->features <= LANES ? function(s, __VA_ARGS__, (shape){height, depth, squares, 1})         \
     : (s)->features <= 2 * (size_t)LANES                                                          \
         ? function(s, __VA_ARGS__, (shape){height, depth, squares, 2})                            \
         : function(s, __VA_ARGS__, (shape){height, depth, squares, 0}))

INLINE void prefetch_rows(const span *s, size_t at, size_t count, size_t bytes)
{
    if (!s->rows && s->pitch < 2 * bytes) {
        prefetch_stream(span_values(s, at), count * s->pitch);
    } else if (at + s->lookahead + count <= s->extent) {
        for (size_t i = at + s->lookahead; i < at + s->lookahead + count; i++)
            prefetch_bytes(span_values(s, i), bytes);
    }
}

/* Judges the visits from `at` by their dot products. NaN fails both tests, and so is left to the
 * next stage. Bits past the end of the span repeat the last row's. `scores` may be NULL. */
INLINE verdicts judge_tile(const span *s, size_t at, size_t height, const group *dots,
                           const filter *f, float *scores)
{
    const int32_t *labels = s->labels + at;
    const float *norms = s->norms + at;
    int32_t last_labels[MAX_HEIGHT];
    float last_norms[MAX_HEIGHT];
    const size_t lanes = height < GROUP_LANES ? GROUP_LANES : height;
    if (__builtin_expect(at + lanes > s->count, 0)) {
        for (size_t r = 0; r < lanes; r++) {
            last_labels[r] = labels[smaller(r, s->count - 1 - at)];
            last_norms[r] = norms[smaller(r, s->count - 1 - at)];
        }
        labels = last_labels;
        norms = last_norms;
    }
    unsigned right = 0;
    unsigned wrong = 0;
    UNROLLED
    for (size_t r = 0; r < height; r += GROUP_LANES) {
        /* The dot products come last, so all else goes on the other side. */
        const group dot = group_signed(dots[r / GROUP_LANES], labels + r, f->positive);
        const group bias = group_signed(f->bias - (group){0}, labels + r, f->positive);
        const group band = f->slack * group_load(norms + r);
        right |= group_above(dot, f->margin - bias + band) << r;
        wrong |= group_above(f->margin - bias - band, dot) << r;
        if (scores)
            group_store(scores + r, dot + bias);
    }
    const unsigned all = (1U << height) - 1;
    return (verdicts){~right & all, wrong & all};
}

/* An upper bound on |(x, 1)| from the computed x . x. The factor covers the roundings in the sum,
 * which the root halves, and those here. Squares that underflow vanish beside the 1. */
INLINE group norms_from_squares(group squares, size_t n)
{
    return group_sqrt(squares + 1) * (1 + (float)summation_depth(n, F32_LANES) * 0x1p-24F);
}

#endif
