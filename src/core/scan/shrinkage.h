/* A classifier's weights under a penalty, kept so that a visit costs only by its row's entries.
 *
 * L2 shrinks them all through one factor: the true weights are scale * w. L1 is the cumulative
 * penalty of Tsuruoka, Tsujii and Ananiadou (2009): a weight pays what it owes when its feature
 * next occurs. The true weights' sum over the visits so far, for the average, is scales * w - sums.
 */
#ifndef PLA_SCAN_SHRINKAGE_H
#define PLA_SCAN_SHRINKAGE_H

#include "core/scan/updates.h"
#include "core/simd/kernels.h"

typedef struct shrinkage {
    truncation state;
    const simd *kernels;
    double decay;  /* of the scale, at each visit */
    double charge; /* that each visit adds to what is owed */

    /* A scale that grows too small is multiplied in. That passes only over the listed features,
     * which are all whose weights may not be 0. */
    size_t features;
    bool has_list;
    size_t listed;
    uint32_t *list;
    bool *is_listed;
} shrinkage;

/* Gives a classifier the options' penalty. `sums` is NULL without an average. A lack of memory
 * shows in the pool. */
void pla_shrinkage_open(classifier *c, size_t features, const pla_options *o, double *sums,
                        pool *memory);

/* scikit-learn's, so that dense rows give its bits. */
#define LEAST_SCALE 1e-9

void pla_shrinkage_multiply_in(shrinkage *s);

/* These three are a visit's steps, once it has been scored. Only a mistake takes the second, which
 * returns false if its step overflows. */

INLINE void shrink(shrinkage *s)
{
    s->state.scale *= s->decay;
    if (s->state.scale < LEAST_SCALE)
        pla_shrinkage_multiply_in(s);
}

bool pla_shrinkage_update(classifier *c, const rule *r, form f, row x, double step);

INLINE void charge(shrinkage *s, form f, row x)
{
    truncation *t = &s->state;
    t->owed += s->charge;
    if (t->paid)
        s->kernels->truncate(f, &x, t);
    t->scales += t->scale;
}

#endif
