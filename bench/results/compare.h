/* Two result files, row against row. */
#ifndef PLA_BENCH_COMPARE_H
#define PLA_BENCH_COMPARE_H

#include "results/pairing.h"
#include "results/scores.h"
#include "results/table.h"

table matches_table(const pairing *p, bool regressed_only);
table means_table(const pairing *p);
table unmatched_table(const pairing *p);

/* `l` holds the two files of `p`. */
json_t *comparison_json(lineup l, const pairing *p);

#endif
