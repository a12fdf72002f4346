#include "results/statistics.h"

#include <criterion/criterion.h>

#include <math.h>

/* The p-values are those of SciPy's mannwhitneyu with method="asymptotic". */
Test(statistics, the_u_test_agrees_with_scipy)
{
    const double low[] = {1, 2, 3, 4, 5};
    const double high[] = {6, 7, 8, 9, 10};
    const double mixed[] = {1.5, 3.5, 4.5, 6, 7, 8};
    cr_assert_float_eq(mann_whitney(low, 5, high, 5), 0.012186, 1e-6);
    cr_assert_float_eq(mann_whitney(high, 5, low, 5), 0.012186, 1e-6);
    cr_assert_float_eq(mann_whitney(low, 5, mixed, 6), 0.170904, 1e-6);
    cr_assert_eq(mann_whitney(low, 5, low, 5), 1);
    cr_assert(isnan(mann_whitney(low, 3, high, 5)));
}

Test(statistics, quantiles_interpolate)
{
    double samples[] = {8, 1, 4, 2};
    sort_samples(samples, 4);
    cr_assert_eq(quantile(samples, 4, 0.5), 3);
    cr_assert_eq(quantile(samples, 4, 0.75), 5);
    cr_assert_eq(quantile(samples, 1, 0.75), 1);
}

Test(statistics, a_geometric_mean_leaves_out_what_is_unknown)
{
    pool m = {0};
    cr_assert(isnan(geometric_mean(m)));
    pool_figure(&m, 2);
    pool_figure(&m, NAN);
    pool_figure(&m, 8);
    cr_assert_float_eq(geometric_mean(m), 4, 1e-12);
}
