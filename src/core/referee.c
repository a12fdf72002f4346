#include "referee.h"

#include <math.h>

void pla_referee_open(referee *r, const feed *f, int32_t positive, double margin, bool predicting,
                      pool *memory)
{
    *r = (referee){
        .feed = f, .margin = margin, .predicting = predicting, .filter.positive = positive};
    if (can_filter(&f->layout))
        r->shadow = pla_pool_zeros(memory, f->layout.features, sizeof *r->shadow);
}

void pla_referee_follow(referee *r, plane p)
{
    const feed *f = r->feed;
    r->plane = p;
    if (!r->shadow)
        return;
    const arithmetic a = float_arithmetic(f->layout.type);
    const size_t n = f->layout.features;
    const double length =
        pla_filter_follow(&r->filter, f->backend, a, n, p, r->margin,
                          pla_filter_precision(f->backend->lanes, a, n, 0), r->shadow);
    r->filtering = length < FILTER_MAX_LENGTH;
}

size_t pla_referee_judge(const referee *r, const span *s, size_t first, size_t count,
                         uint64_t *mistakes)
{
    const feed *f = r->feed;
    verdicts v = {.doubtful = UINT64_MAX >> (BLOCK_ROWS - count)};
    if (r->filtering && s->norms)
        v = f->backend->filters[float_arithmetic(f->layout.type)].judge(s, first, count, &r->filter,
                                                                        NULL);

    for (uint64_t open = v.doubtful & ~v.mistakes; open; open &= open - 1) {
        const size_t i = (size_t)__builtin_ctzll(open);
        const double score = pla_rule_score(&f->layout, span_values(s, first + i), r->plane);
        if (!isfinite(score))
            return i;
        const bool positive = s->labels[first + i] == r->filter.positive;
        const bool wrong =
            r->predicting ? (score > 0) != positive : (2 * positive - 1) * score <= r->margin;
        v.mistakes |= (uint64_t)wrong << i;
    }
    *mistakes = v.mistakes;
    return count;
}

void pla_referee_estimate(const referee *r, const span *s, size_t first, size_t count,
                          float *scores)
{
    const feed *f = r->feed;
    if (r->filtering && s->norms) {
        f->backend->filters[float_arithmetic(f->layout.type)].judge(s, first, count, &r->filter,
                                                                    scores);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const double score = pla_rule_score(&f->layout, span_values(s, first + i), r->plane);
        scores[i] = (float)(s->labels[first + i] == r->filter.positive ? score : -score);
    }
}
