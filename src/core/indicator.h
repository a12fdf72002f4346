/* Sparse rows whose values are all 1, such as one-hot codes and sets of words.
 *
 * With whole steps, every weight and every partial score is a whole number of steps. While those
 * stay below 2^53 the rule rounds nothing, so integers give its very result, in any order and
 * without the latency of floating-point sums. */
#ifndef PLA_CORE_INDICATOR_H
#define PLA_CORE_INDICATOR_H

#include "rule.h"

/* Starting weights and biases must be smaller than this, in steps. */
#define INDICATOR_MAX_START 0x1p24

/* Whether the rows are such, and few enough that `epochs` of updates keep every sum exact, and many
 * enough to pay. */
bool pla_are_indicators(const pla_matrix *x, uint64_t epochs);

/* As pla_rule_scan. `tallies` holds the weights and then the bias, in units of eta. */
scan_result pla_indicator_scan(const layout *l, const span *s, scan *state, size_t until,
                               double margin, int64_t *tallies);

/* Between the two forms of the weights. Both store only what is not zero already. */
void pla_tallies_from_plane(size_t features, plane p, double eta, int64_t *tallies);
void pla_tallies_to_plane(size_t features, const int64_t *tallies, double eta, plane *p);

#endif
