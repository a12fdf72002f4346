#ifndef PLA_BENCH_STATISTICS_H
#define PLA_BENCH_STATISTICS_H

#include <stddef.h>

void sort_samples(double *samples, size_t count);

/* Of ascending samples, interpolated. */
double quantile(const double *samples, size_t count, double share);

/* The two-sided p-value of the Mann-Whitney U test, by the normal approximation with a continuity
 * correction. NaN with fewer than four samples on a side, which could never reach 0.05. */
double mann_whitney(const double *a, size_t a_count, const double *b, size_t b_count);

/* A running geometric mean, which starts zeroed. */
typedef struct mean {
    double log_sum;
    size_t count;
} mean;

/* Leaves NaN out. */
void mean_add(mean *m, double ratio);
double mean_value(mean m);

#endif
