/* Two result files, row against row. */
#ifndef PLA_BENCH_COMPARE_H
#define PLA_BENCH_COMPARE_H

#include "results/results.h"
#include "results/table.h"

typedef struct comparison {
    size_t timed;       /* pla's rows whose times could be compared */
    size_t regressions; /* of those, the ones past the threshold */
    size_t equal_checksums, differing_checksums;
    size_t wrong; /* rows of B that failed their check */
} comparison;

/* `threshold` is the percentage by which B may be slower than A, or NaN. CSV holds the matched rows
 * alone. */
comparison write_comparison(FILE *out, format style, const results *a, const results *b,
                            double threshold);

#endif
