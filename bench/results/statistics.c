#include "results/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

void sort_samples(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, ascending);
}

double quantile(const double *samples, size_t count, double share)
{
    const double position = share * (double)(count - 1);
    const double below = samples[(size_t)position];
    return below + (position - floor(position)) * (samples[(size_t)ceil(position)] - below);
}

double mann_whitney(const double *a, size_t a_count, const double *b, size_t b_count)
{
    if (a_count < FEWEST_SAMPLES || b_count < FEWEST_SAMPLES)
        return NAN;
    double lead = 0; /* twice U's distance from its mean */
    for (size_t i = 0; i < a_count; i++)
        for (size_t j = 0; j < b_count; j++)
            lead += ascending(&a[i], &b[j]);
    const double variance = (double)(a_count * b_count) * (double)(a_count + b_count + 1) / 12;
    return erfc(fmax(fabs(lead) - 1, 0) / 2 / sqrt(2 * variance));
}

double margin_of(estimate e)
{
    return hypot(e.own, e.shared);
}

void pool_add(pool *p, double weight, estimate e)
{
    if (!isnan(e.value))
        *p = (pool){p->weight + weight, p->value + weight * e.value,
                    p->variance + pow(weight * e.own, 2), p->shared + weight * e.shared};
}

estimate pooled(pool p)
{
    return (estimate){p.value / p.weight, sqrt(p.variance) / p.weight, p.shared / p.weight};
}

void pool_figure(pool *p, double figure)
{
    pool_add(p, 1, (estimate){.value = log(figure)});
}

double geometric_mean(pool p)
{
    return exp(pooled(p).value);
}
