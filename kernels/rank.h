/* Finding each row's highest score. These work in whole groups of rows, as `estimate` does. */
#ifndef PLA_KERNELS_RANK_H
#define PLA_KERNELS_RANK_H

#include "vocabulary.h"

#include <math.h>

INLINE size_t in_whole_groups(size_t count)
{
    return (count + GROUP_LANES - 1) / GROUP_LANES * GROUP_LANES;
}

static void rank_start(ranking *r, size_t count, float score)
{
    for (size_t i = 0; i < in_whole_groups(count); i++) {
        r->best[i] = score;
        r->second[i] = -INFINITY;
        r->winner[i] = 0;
    }
}

static void rank(ranking *restrict r, size_t count, const float *dots, float bias,
                 int32_t candidate)
{
    for (size_t i = 0; i < in_whole_groups(count); i++) {
        const float score = dots[i] + bias;
        const float best = r->best[i];
        const float loser = score < best ? score : best;
        r->second[i] = loser > r->second[i] ? loser : r->second[i];
        r->winner[i] += (candidate - r->winner[i]) & -(score > best);
        r->best[i] = score > best ? score : best;
    }
}

static uint64_t rank_finish(const ranking *r, size_t count, const float *norms, float slack,
                            int32_t *winners)
{
    uint64_t sure = 0;
    for (size_t i = 0; i < count; i += GROUP_LANES) {
        const group lead = group_load(r->best + i) - group_load(r->second + i);
        sure |= (uint64_t)group_above(lead, slack * group_load(norms + i)) << i;
    }
    memcpy(winners, r->winner, count * sizeof *winners);
    return ~sure & UINT64_MAX >> (BLOCK_ROWS - count);
}

#endif
