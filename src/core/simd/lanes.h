/* A sparse row against many classifiers, with one in each lane.
 *
 * The bound. Write u = 2^-24, m for the row's entries, and T for magnitude * sum |x| + |bias|,
 * which is at least the sum of the terms' magnitudes. Narrowing a weight and a value, their product
 * and m + 1 sums each move a term by u of itself. The margin's roundings count for 3 more, and the
 * rule's own for under 1. So the score is within (m + 8) u T to first order, and for m < 2^20 a
 * quarter more covers the higher orders and the band's own roundings.
 *
 * Underflow adds up to 2^-149 to a weight, a value or a product. The floors under the magnitude
 * and the sum cover that. T is doubled on the way, so that it overflows before any score can. */
#ifndef PLA_SIMD_LANES_H
#define PLA_SIMD_LANES_H

#include "core/simd/words.h"

#define LANES_FLOOR 0x1p-60F
#define LANES_MAX_ENTRIES ((size_t)1 << 20)

/* Out of line, so that the loops keep their shape for the common types. */
static __attribute__((noinline)) float other_value(pla_type type, const void *values, size_t e)
{
    return (float)(OTHER_TYPES(VALUE_IF, type, values, e) 0);
}

/* Returns sum |x|. The row's form is tested in the loop, where it is well predicted. */
INLINE float score_lanes(size_t vectors, const lanes *l, const lanes_row *r, f32v *scores)
{
    const size_t width = vectors * F32_LANES;
    const form f = r->form;
    float size = 0;
    UNROLLED
    for (size_t k = 0; k < vectors; k++)
        scores[k] = f32_load(l->bias + k * F32_LANES);
    for (size_t e = 0; e < r->row.length; e++) {
        const float value = (float)(COMMON_TYPES(VALUE_IF, f.type, r->row.values, e)
                                        other_value(f.type, r->row.values, e));
        const float *weights = l->w + index_at(f.column_bytes, r->row.columns, e) * width;
        const float *later = l->w + index_at(f.column_bytes, r->ahead, e) * width;
        UNROLLED
        for (size_t k = 0; k < width; k += CACHE_LINE / sizeof(float))
            __builtin_prefetch(later + k);
        size += fabsf(value);
        UNROLLED
        for (size_t k = 0; k < vectors; k++)
            scores[k] = f32_mul_add(scores[k], f32_all(value), f32_load(weights + k * F32_LANES));
    }
    return size;
}

INLINE f32v lane_bands(const lanes *l, size_t k, size_t entries, float size)
{
    const float precision =
        entries < LANES_MAX_ENTRIES ? 1.25F * (float)(entries + 8) * 0x1p-24F : INFINITY;
    const f32v bias = f32_load(l->bias + k);
    const f32v twice = (f32_load(l->magnitude + k) + LANES_FLOOR) * (2 * size + LANES_FLOOR) +
                       2 * f32_max(bias, -bias);
    return twice * (0.5F * precision);
}

INLINE lane_ranks rank_vectors(size_t vectors, const lanes *l, const lanes_row *r)
{
    /* Windows on these take lanes out of the running. */
    static const float PADDING[2 * STRIP] = {[STRIP... 2 * STRIP - 1] = -INFINITY};
    static const float ONE_LANE[2 * STRIP] = {[STRIP] = -INFINITY};
    f32v scores[LANE_VECTORS];
    const float size = score_lanes(vectors, l, r, scores);
    float each[STRIP];
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        f32_store(each + k * F32_LANES, scores[k]);
        scores[k] += f32_load(ONE_LANE + STRIP - r->apart + k * F32_LANES);
    }
    scores[vectors - 1] += f32_load(PADDING + STRIP - l->count + (vectors - 1) * F32_LANES);
    f32v best = f32_all(-INFINITY);
    f32v second = best;
    f32v widest = {0};
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        second = f32_max(second, f32_min(best, scores[k]));
        best = f32_max(best, scores[k]);
        widest = f32_max(widest, lane_bands(l, k * F32_LANES, r->row.length, size));
    }
    /* Only a size of NaN makes a band so, and a maximum may pass over that. */
    lane_ranks ranks = {f32_highest(best), .band = f32_highest(widest) + 0 * size,
                        .apart = each[r->apart % STRIP]};
    uint64_t losers = 0;
    UNROLLED
    for (size_t k = 0; k < vectors; k++)
        losers |= (uint64_t)f32_above(f32_all(ranks.best), scores[k]) << k * F32_LANES;
    ranks.winner = (uint32_t)__builtin_ctzll(~losers | (uint64_t)1 << (STRIP - 1));
    /* The runner-up is another lane's best, or else the second of the winner's lane. */
    const float *without_winner = ONE_LANE + STRIP - ranks.winner % F32_LANES;
    ranks.second = f32_highest(f32_max(second, best + f32_load(without_winner)));
    return ranks;
}

INLINE verdicts judge_vectors(size_t vectors, const lanes *l, const lanes_row *r, int32_t label,
                              float margin)
{
    f32v scores[LANE_VECTORS];
    const float size = score_lanes(vectors, l, r, scores);
    uint64_t right = 0;
    uint64_t wrong = 0;
    UNROLLED
    for (size_t k = 0; k < vectors * F32_LANES; k += F32_LANES) {
        const f32v lead = f32_signed(scores[k / F32_LANES], l->positive + k, label) - margin;
        const f32v band = lane_bands(l, k, r->row.length, size);
        right |= (uint64_t)f32_above(lead, band) << k;
        wrong |= (uint64_t)f32_above(-lead, band) << k;
    }
    return (verdicts){~right, wrong};
}

/* Each number of vectors has its own loop, which keeps the scores in registers. */
#define RETURN_FOR_WIDTH(vectors)                                                                  \
    if ((vectors)*F32_LANES <= STRIP && l->width == (size_t)(vectors)*F32_LANES)                   \
        return CALL(smaller(vectors, STRIP / F32_LANES));

static lane_ranks rank_lanes(const lanes *l, const lanes_row *r)
{
#define CALL(vectors) rank_vectors(vectors, l, r)
    ONE_TO_8(RETURN_FOR_WIDTH)
#undef CALL
    __builtin_unreachable();
}

static verdicts judge_lanes(const lanes *l, const lanes_row *r, int32_t label, float margin)
{
#define CALL(vectors) judge_vectors(vectors, l, r, label, margin)
    ONE_TO_8(RETURN_FOR_WIDTH)
#undef CALL
    __builtin_unreachable();
}

#endif
