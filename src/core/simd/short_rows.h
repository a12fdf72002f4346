/* One estimator on rows that are a few vectors wide: floats, or bytes if it is exact. Each update
 * waits for the one before, so the weights stay in registers, and the rows that are scored together
 * start again after each. */
#ifndef PLA_SIMD_SHORT_ROWS_H
#define PLA_SIMD_SHORT_ROWS_H

#include "core/simd/passes.h"

enum {
    SHORT_VECTORS = 8, /* of weights, which leave registers for the sums */
    MOST_APART = 8, /* estimators of bytes, which gain more by that than by sharing their loads */
    SHORT_ROWS = 2 * GROUP_LANES /* seldom all right, so that the branch is predicted */
};

/* For floats the bias is in the first lane of a vector of its own. */
typedef struct short_weights {
    f32v floats[SHORT_VECTORS];
    f32v bias;
    i16v integers[SHORT_VECTORS];
} short_weights;

/* For each row a bit, its step if it has no weight, and its norm. */
typedef struct short_verdicts {
    unsigned right;
    unsigned wrong;
    unsigned seem_right;
    float steps[SHORT_ROWS];
    float norms[SHORT_ROWS];
} short_verdicts;

INLINE group short_norms(packing p, const block *b, size_t first)
{
    if (!has_integers(p) || b->in_place)
        return group_load(b->norms + first);
    float norms[GROUP_LANES];
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++)
        norms[r] = ((const row_tail *)(b->values + (first + r + 1) * b->pitch))[-1].norm;
    return group_load(norms);
}

INLINE group score_short_rows(packing p, size_t vectors, const char *rows, size_t pitch,
                              const estimator *e, const short_weights *v)
{
    const char *x[GROUP_LANES];
    f32v sums[GROUP_LANES];
    i32v whole[GROUP_LANES] = {0};
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++) {
        x[r] = rows + r * pitch;
        __asm__("" : "+r"(x[r])); /* or gcc keeps an offset for each vector, on the stack */
        sums[r] = v->bias;
    }
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        const size_t j = k * pass_step(p);
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++) {
            if (has_integers(p)) {
                whole[r] = i16_mul_add(whole[r], v->integers[k], i16_load_packed(p, x[r], j));
                KEEP_IN_REGISTER(whole[r]); /* or gcc reorders the sums, and spills them */
            } else {
                sums[r] = f32_mul_add(sums[r], v->floats[k], f32_load_packed(p, x[r], j));
            }
        }
    }
    if (!has_integers(p))
        return f32_sums(sums);
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++)
        sums[r] = f32_from_i32(whole[r]);
    return f32_sums(sums) * e->unit + e->bias;
}

INLINE void judge_short_rows(packing p, size_t vectors, const block *b, size_t first,
                             const scan_rule *r, const estimator *e, const short_weights *v,
                             short_verdicts *out)
{
    const char *rows = b->values + first * b->pitch;
    out->right = out->wrong = out->seem_right = 0;
    UNROLLED
    for (size_t i = 0; i < SHORT_ROWS; i += GROUP_LANES) {
        const int32_t *labels = b->labels + first + i;
        const group score = group_signed(
            score_short_rows(p, vectors, rows + i * b->pitch, b->pitch, e, v), labels, e->positive);
        const group norms = short_norms(p, b, first + i);
        const group band = norms * (e->error + e->length * r->precision);
        group_store(out->norms + i, norms);
        group_store(out->steps + i, group_signed((float)r->eta - (group){0}, labels, e->positive));
        out->right |= group_above(score, r->margin + band) << i;
        out->wrong |= group_above(r->margin - band, score) << i;
        out->seem_right |= group_above(score, r->margin - (group){0}) << i;
    }
}

/* In both, the weights past the last stay 0, since a score's last vector may run into the next
 * row. */
INLINE void add_short_floats(size_t vectors, size_t n, const char *x, f32v step, float bias_input,
                             short_weights *v)
{
    const f32v in_row = f32_first_ones(n - (vectors - 1) * F32_LANES);
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        const f32v values = f32_load_packed(AS_FLOATS, x, k * F32_LANES);
        v->floats[k] = f32_mul_add(
            v->floats[k], step, k + 1 < vectors ? values : f32_if_above(in_row, (f32v){0}, values));
    }
    v->bias = f32_mul_add(v->bias, step, f32_first_ones(1) * bias_input);
}

INLINE void add_short_bytes(size_t vectors, size_t n, const char *x, bool positive,
                            short_weights *v)
{
    static const int16_t signs[2] = {-1, 1};
    const i16v y = (i16v)((i16v){0} + signs[positive]);
    const i16v last = (i16v)(y & i16_first_lanes(n - (vectors - 1) * I16_LANES));
    UNROLLED
    for (size_t k = 0; k < vectors; k++)
        v->integers[k] = (i16v)(v->integers[k] + i16_load_packed(AS_BYTES, x, k * I16_LANES) *
                                                     (k + 1 < vectors ? y : last));
}

INLINE short_weights load_short_weights(packing p, size_t vectors, const estimator *e)
{
    short_weights v = {.bias = f32_first_ones(1) * e->bias};
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        if (has_integers(p))
            v.integers[k] = i16_load((const int16_t *)e->w + k * I16_LANES);
        else
            v.floats[k] = f32_load((const float *)e->w + k * F32_LANES);
    }
    return v;
}

INLINE void store_short_weights(packing p, size_t vectors, const short_weights *v, estimator *e)
{
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        if (has_integers(p))
            i16_store((int16_t *)e->w + k * I16_LANES, v->integers[k]);
        else
            f32_store((float *)e->w + k * F32_LANES, v->floats[k]);
    }
    e->bias = has_integers(p) ? e->bias : f32_sum(v->bias);
}

/* Returns false if the estimator has no room for the update. */
INLINE bool visit_short_row(packing p, size_t vectors, const block *b, size_t first, size_t at,
                            const scan_rule *r, const short_verdicts *found, estimator *e,
                            short_weights *v)
{
    const origin *o = &b->origin;
    const size_t i = first + at;
    const char *x = b->values + i * b->pitch;
    const bool positive = b->labels[i] == e->positive;
    if (o->cold_bytes)
        prefetch_bytes(origin_row(o, i), o->cold_bytes);
    const double weight = origin_weight(o, i, positive);
    if (!note_row(e, i, found->wrong >> at & 1, found->seem_right >> at & 1, weight))
        return true;
    const float size = (float)(o->weights ? r->eta * weight : r->eta);
    if (!take_room(e, size, found->norms[at]))
        return false;
    if (has_integers(p)) {
        add_short_bytes(vectors, b->features, x, positive, v);
        e->bias += found->steps[at] * r->bias_input;
        e->range -= UINT8_MAX;
    } else {
        const float *step = &found->steps[at];
        add_short_floats(vectors, b->features, x,
                         o->weights ? f32_all(copysignf(size, *step)) : f32_all(*step),
                         r->bias_input, v);
    }
    widen_band(has_integers(p), e, size, found->norms[at], found->norms[at] * r->precision);
    return true;
}

INLINE size_t scan_vectors(packing p, size_t vectors, const block *b, size_t next,
                           const scan_rule *r, estimator *e)
{
    const origin *o = &b->origin;
    short_weights v = load_short_weights(p, vectors, e);
    while (next + SHORT_ROWS <= e->end && (!has_integers(p) || e->range > UINT8_MAX)) {
        short_verdicts found;
        if (o->next)
            prefetch_lines(o->next + next * o->next_pitch,
                           SHORT_ROWS * vectors * pass_step(p) * packed_size(p));
        judge_short_rows(p, vectors, b, next, r, e, &v, &found);
        if (found.right == first_bits(SHORT_ROWS)) {
            next += SHORT_ROWS;
            continue;
        }
        const size_t at = (unsigned)__builtin_ctz(~found.right);
        const bool followed = visit_short_row(p, vectors, b, next, at, r, &found, e, &v);
        next += at + 1;
        if (!followed) {
            e->end = (uint32_t)next;
            e->exact = false;
        }
    }
    store_short_weights(p, vectors, &v, e);
    return next;
}

INLINE bool suits_registers(packing p, const block *b, const scan_rule *r, const estimator *e)
{
    return b->features <= SHORT_VECTORS * pass_step(p) &&
           (p == AS_FLOATS || (p == AS_BYTES && e->exact && e->unit == r->eta));
}

/* Scans from `first` for as long as enough rows, and enough range, are left. Returns the next. */
INLINE size_t scan_short_rows(packing p, const block *rows, size_t first, const scan_rule *rule,
                              estimator *one)
{
    const block b = *rows;
    const scan_rule r = *rule;
    estimator e = *one;
    switch ((b.features + pass_step(p) - 1) / pass_step(p)) {
#define CASE(vectors)                                                                              \
    case vectors:                                                                                  \
        first = scan_vectors(p, vectors, &b, first, &r, &e);                                       \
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
