/* The joint rule, a row at a time against the true weights. A row's own class is set apart, and the
 * best of the others is its rival. */
#ifndef PLA_SCAN_JOINT_H
#define PLA_SCAN_JOINT_H

#include "core/scan/exact.h"
#include "core/scan/lead.h"

/* Whether estimates give the rule's verdict and, on a mistake, its rival. Each estimate's band has
 * room for the subtractions here, which round a difference of at most twice their terms. */
INLINE bool settles_joint_visit(const rule *r, const lead *l)
{
    const double excess = l->apart - l->best - r->margin;
    return l->band == 0 || excess > l->band || (-excess > l->band && has_sure_winner(l));
}

/* The classifier whose positive label that is. */
size_t pla_joint_class(const classifier *set, size_t count, int32_t label);

/* Finds a lead that settles the visit to x, which is row i. `contenders` is NULL, or marks the only
 * classes that could be the rival. If a score is not finite, it fails the monitor and returns
 * false. */
bool pla_joint_lead(updater *u, const classifier *set, size_t count, const bool *contenders, row x,
                    size_t i, size_t own, lead *l);

/* Makes the visits up to `end` - 1, or to the last update that is allowed. Returns the next. */
size_t pla_joint_scan(updater *u, classifier *set, size_t count, const sequence *q, size_t visit,
                      size_t end);

#endif
