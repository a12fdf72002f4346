#ifndef PLA_BENCH_STATISTICS_H
#define PLA_BENCH_STATISTICS_H

#include <stddef.h>

/* Fewer on a side can show no difference at the 5% level. */
enum { FEWEST_SAMPLES = 4 };

void sort_samples(double *samples, size_t count);

/* Of ascending samples, interpolated. */
double quantile(const double *samples, size_t count, double share);

/* The two-sided p-value of the Mann-Whitney U test, by the normal approximation with a continuity
 * correction. NaN with too few samples. */
double mann_whitney(const double *a, size_t a_count, const double *b, size_t b_count);

/* The logarithm of a ratio, and how far it may be off. Its `own` error shrinks as estimates are
 * pooled, and the error that they have `shared` does not. */
typedef struct estimate {
    double value, own, shared;
} estimate;

double margin_of(estimate e);

/* A running weighted mean of estimates, which starts zeroed and leaves NaN out. */
typedef struct pool {
    double weight, value, variance, shared;
} pool;

void pool_add(pool *p, double weight, estimate e);
estimate pooled(pool p);

/* Pools a figure with a weight of 1, for the geometric mean. */
void pool_figure(pool *p, double figure);
double geometric_mean(pool p);

#endif
