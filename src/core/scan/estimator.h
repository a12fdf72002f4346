/* Estimators: stand-ins for classifiers, with a proven bound on their distance from the rule. */
#ifndef PLA_SCAN_ESTIMATOR_H
#define PLA_SCAN_ESTIMATOR_H

#include "core/data/packed.h"
#include "core/scan/rule.h"

/* Past this width a float sum has too few good bits to be worth trying. */
#define MAX_ESTIMATED_FEATURES ((size_t)1 << 20)

/* And past this the sum of 16-bit weights could overflow. */
#define MAX_INTEGER_FEATURES ((size_t)1 << 16)

/* Weights at least this long are left to the rule. */
#define MAX_ESTIMATED_LENGTH 0x1p60F

static inline bool can_estimate(const matrix *x)
{
    return !is_sparse(x) && x->features <= MAX_ESTIMATED_FEATURES;
}

/* `count` estimators with room for their weights, or NULL if memory runs out. */
estimator *pla_estimators_open(packing p, size_t features, size_t count, pool *memory);

/* Sets `e` to `weights`. Integers are scaled so that any one may still grow by `growth`. */
void pla_estimator_set(estimator *e, packing p, size_t features, plane weights, double growth);

/* The part of a scan's rule that is the same for every block. A lack of room shows in the pool. */
scan_rule pla_scan_rule(const rule *r, const packed_rows *p, pool *memory);

#endif
