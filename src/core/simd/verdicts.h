/* What estimates prove: which rows are mistakes, and which class wins. */
#ifndef PLA_SIMD_VERDICTS_H
#define PLA_SIMD_VERDICTS_H

#include "core/simd/words.h"

INLINE f32v bands(const estimates *all, size_t i, const estimator *e)
{
    return e->error * f32_load(all->norms + i) + e->length * f32_load(all->slacks + i);
}

/* NaN fails both tests, and so is left to the rule. */
static verdicts judge(const estimates *all, size_t k, size_t rows, const int32_t *labels,
                      const estimator *e, float margin)
{
    uint64_t right = 0;
    uint64_t wrong = 0;
    for (size_t i = 0; i < rows; i += F32_LANES) {
        const f32v lead =
            f32_signed(f32_load(all->scores[k] + i), labels + i, e->positive) - margin;
        right |= (uint64_t)f32_above(lead, bands(all, i, e)) << i;
        wrong |= (uint64_t)f32_above(-lead, bands(all, i, e)) << i;
    }
    return (verdicts){~right & first_bits(rows), wrong & first_bits(rows)};
}

/* The sets come in ascending order, so the latest class to lead has the greatest number. */
static uint64_t rank(const estimates *all, size_t count, size_t rows, size_t first,
                     const estimator *worst, ranking *restrict r)
{
    uint64_t sure = 0;
    for (size_t i = 0; i < rows; i += F32_LANES) {
        f32v best = first > 1 ? f32_load(r->best + i) : f32_all(first ? 0 : -INFINITY);
        f32v second = first > 1 ? f32_load(r->second + i) : f32_all(-INFINITY);
        f32v winner = first > 1 ? f32_load(r->leader + i) : (f32v){0};
        f32v number = f32_all((float)(int32_t)first);
        for (size_t k = 0; k < count; k++) {
            const f32v score = f32_load(all->scores[k] + i);
            winner = f32_max(winner, f32_if_above(score, best, number));
            second = f32_max(second, f32_min(score, best));
            best = f32_max(best, score);
            number += 1;
        }
        f32_store(r->best + i, best);
        f32_store(r->second + i, second);
        f32_store(r->leader + i, winner);
        sure |= (uint64_t)f32_above(best - second, 2 * bands(all, i, worst)) << i;
    }
    for (size_t i = 0; i < STRIP; i++)
        r->winner[i] = (int32_t)r->leader[i];
    return ~sure & first_bits(rows);
}

#endif
