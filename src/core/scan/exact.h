/* The stage that needs no preparation, and decides what no other can: one row at a time, against
 * the rule's own weights. */
#ifndef PLA_SCAN_EXACT_H
#define PLA_SCAN_EXACT_H

#include "core/scan/shrinkage.h"

double pla_rule_score(form f, row x, plane p);

/* A score that is within `band` of the rule's. Unless the band is finite, neither may be. */
double pla_banded_score(form f, row x, plane p, double *band);

/* A score on the same side of `threshold` as the rule's, and finite only if that is. */
double pla_deciding_score(form f, row x, plane p, double threshold);

/* As pla_banded_score, for a classifier that may have a penalty; the rule's own if `band` is NULL.
 */
double pla_classifier_score(form f, row x, const classifier *c, double *band);

typedef enum verdict { CORRECT, MISTAKE, NOT_FINITE } verdict;

/* The rule's verdict on a visit. The log must be empty. It fails the monitor on NOT_FINITE. */
verdict pla_exact_verdict(updater *u, const classifier *c, const sequence *q, size_t visit);

/* Whether the rows are sparse ones, as encoded categories are, and every step is a power of two.
 * Weights that start at 0 are then whole steps, and a score is exact in any order. */
bool pla_sums_are_exact(const sequence *q, const rule *r);

/* Makes the visits from `first` to `end` - 1, or as many as the classifier's limit allows. */
void pla_exact_scan(updater *u, classifier *c, const sequence *q, size_t first, size_t end,
                    bool exact_sums);

#endif
