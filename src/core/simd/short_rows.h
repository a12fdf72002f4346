/* One estimator on floats that are a few vectors wide. Each update waits for the one before, so the
 * weights stay in registers, and the rows that are scored together start again after each. */
#ifndef PLA_SIMD_SHORT_ROWS_H
#define PLA_SIMD_SHORT_ROWS_H

#include "core/simd/tile.h"

enum {
    SHORT_VECTORS = 8,           /* of weights, which leave registers for the sums */
    SHORT_ROWS = 2 * GROUP_LANES /* seldom all right, so that the branch is predicted */
};

/* The bias is in the first lane of a vector of its own. */
typedef struct short_weights {
    f32v w[SHORT_VECTORS];
    f32v bias;
} short_weights;

/* A bit for each row, and its step if it has no weight. */
typedef struct short_verdicts {
    unsigned right;
    unsigned wrong;
    unsigned seem_right;
    float steps[SHORT_ROWS];
} short_verdicts;

INLINE const float *short_row(const block *b, size_t i)
{
    return (const float *)(b->values + i * b->pitch);
}

INLINE group score_short_rows(size_t vectors, const char *rows, size_t pitch,
                              const short_weights *v)
{
    const float *x[GROUP_LANES];
    f32v sums[GROUP_LANES];
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++) {
        x[r] = (const float *)(rows + r * pitch);
        __asm__("" : "+r"(x[r])); /* or gcc keeps an offset for each vector, on the stack */
        sums[r] = v->bias;
    }
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            sums[r] = f32_mul_add(sums[r], v->w[k], f32_load(x[r] + k * F32_LANES));
    }
    return f32_sums(sums);
}

INLINE void judge_short_rows(size_t vectors, const block *b, size_t first, const scan_rule *r,
                             const estimator *e, const short_weights *v, short_verdicts *out)
{
    const char *rows = (const char *)short_row(b, first);
    out->right = out->wrong = out->seem_right = 0;
    UNROLLED
    for (size_t i = 0; i < SHORT_ROWS; i += GROUP_LANES) {
        const int32_t *labels = b->labels + first + i;
        const group score = group_signed(
            score_short_rows(vectors, rows + i * b->pitch, b->pitch, v), labels, e->positive);
        const group band = group_load(b->norms + first + i) * (e->error + e->length * r->precision);
        group_store(out->steps + i, group_signed((float)r->eta - (group){0}, labels, e->positive));
        out->right |= group_above(score, r->margin + band) << i;
        out->wrong |= group_above(r->margin - band, score) << i;
        out->seem_right |= group_above(score, r->margin - (group){0}) << i;
    }
}

/* The weights past the last stay 0, since a score's last vector may run into the next row. */
INLINE void add_short_row(size_t vectors, size_t n, const float *x, f32v step, float bias_input,
                          short_weights *v)
{
    const f32v in_row = f32_first_ones(n - (vectors - 1) * F32_LANES);
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        const f32v values = f32_load(x + k * F32_LANES);
        v->w[k] = f32_mul_add(v->w[k], step,
                              k + 1 < vectors ? values : f32_if_above(in_row, (f32v){0}, values));
    }
    v->bias = f32_mul_add(v->bias, step, f32_first_ones(1) * bias_input);
}

INLINE size_t scan_vectors(size_t vectors, const block *b, size_t next, const scan_rule *r,
                           estimator *e)
{
    const origin *o = &b->origin;
    short_weights v;
    v.bias = f32_first_ones(1) * e->bias;
    UNROLLED
    for (size_t k = 0; k < vectors; k++)
        v.w[k] = f32_load((const float *)e->w + k * F32_LANES);
    while (next + SHORT_ROWS <= e->end) {
        short_verdicts found;
        if (o->next)
            prefetch_lines(o->next + next * o->next_pitch, SHORT_ROWS * vectors * sizeof(f32v));
        judge_short_rows(vectors, b, next, r, e, &v, &found);
        if (found.right == first_bits(SHORT_ROWS)) {
            next += SHORT_ROWS;
            continue;
        }
        const size_t at = (unsigned)__builtin_ctz(~found.right);
        const size_t i = next + at;
        next = i + 1;
        if (o->cold_bytes)
            prefetch_bytes(origin_row(o, i), o->cold_bytes);
        const double weight = origin_weight(o, i, b->labels[i] == e->positive);
        if (!note_row(e, i, found.wrong >> at & 1, found.seem_right >> at & 1, weight))
            continue;
        const float size = (float)(o->weights ? r->eta * weight : r->eta);
        if (!take_room(e, size, b->norms[i])) {
            e->end = (uint32_t)next;
            break;
        }
        const f32v step =
            o->weights ? f32_all(copysignf(size, found.steps[at])) : f32_all(found.steps[at]);
        add_short_row(vectors, b->features, short_row(b, i), step, r->bias_input, &v);
        widen_band(e, size, b->norms[i], b->norms[i] * r->precision);
    }
    UNROLLED
    for (size_t k = 0; k < vectors; k++)
        f32_store((float *)e->w + k * F32_LANES, v.w[k]);
    e->bias = f32_sum(v.bias);
    return next;
}

/* Scans from `first` for as long as enough rows are left, if they are short. Returns the next. */
static __attribute__((noinline)) size_t scan_short_rows(const block *rows, size_t first,
                                                        const scan_rule *rule, estimator *one)
{
    const block b = *rows;
    const scan_rule r = *rule;
    estimator e = *one;
    switch ((b.features + F32_LANES - 1) / F32_LANES) {
#define CASE(vectors)                                                                              \
    case vectors:                                                                                  \
        first = scan_vectors(vectors, &b, first, &r, &e);                                          \
        break;
        ONE_TO_8(CASE)
#undef CASE
    default:
        break;
    }
    *one = e;
    return first;
}

#endif
