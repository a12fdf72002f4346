#include "core/data/scaling.h"

#include "core/simd/kernels.h"

#include <math.h>

/* The first pass's sums lie in this order. */
enum { MEANS, SPREADS, NONZEROS };

void pla_moments_first(const matrix *x, double *first)
{
    const row r = row_at(x, 0);
    for (size_t e = 0; e < r.length; e++)
        first[column_at(x->form, r, e)] = value_at(x->form.type, r.values, e);
}

void pla_moments_add_values(const moments *m, const matrix *x, double *sums)
{
    const size_t n = m->features;
    const row_kernels *kernels = &pla_simd()->rows[x->form.type];
    for (size_t i = 0; i < x->rows; i++) {
        const row r = row_at(x, i);
        if (!m->sparse)
            kernels->add_values(n, r.values, m->first, sums, sums + SPREADS * n);
        for (size_t e = 0; m->sparse && e < r.length; e++) {
            const size_t j = column_at(x->form, r, e);
            const double value = value_at(x->form.type, r.values, e);
            sums[j] += value;
            sums[SPREADS * n + j] += value != 0 ? fabs(value - m->first[j]) : 0;
            sums[NONZEROS * n + j] += value != 0;
        }
    }
}

void pla_moments_find_means(const moments *m, double rows)
{
    for (size_t j = 0; j < m->features; j++)
        m->sums[j] /= rows;
}

void pla_moments_add_squares(const moments *m, const matrix *x, double *squares)
{
    const double *mean = m->sums;
    const row_kernels *kernels = &pla_simd()->rows[x->form.type];
    for (size_t i = 0; i < x->rows; i++) {
        const row r = row_at(x, i);
        if (!m->sparse)
            kernels->add_squares(m->features, r.values, mean, squares);
        for (size_t e = 0; m->sparse && e < r.length; e++) {
            const size_t j = column_at(x->form, r, e);
            const double value = value_at(x->form.type, r.values, e);
            squares[j] += value != 0 ? (value - mean[j]) * (value - mean[j]) : 0;
        }
    }
}

size_t pla_moments_finish(const moments *m, double rows, double *squares, scaling *result)
{
    const size_t n = m->features;
    const double *mean = m->sums;
    double *sd = squares;
    for (size_t j = 0; j < n; j++) {
        const double zeros = m->sparse ? rows - m->sums[NONZEROS * n + j] : 0;
        const bool constant = m->sums[SPREADS * n + j] == 0 && (zeros == 0 || m->first[j] == 0);
        sd[j] = constant ? 1 : sqrt((squares[j] + zeros * (mean[j] * mean[j])) / rows);
        if (sd[j] == 0)
            sd[j] = 1;
        if (!isfinite(sd[j]) || !isfinite(mean[j]))
            return j;
    }
    *result = (scaling){m->sparse ? NULL : mean, sd};
    return n;
}

size_t pla_scaling_fit(const matrix *x, pool *memory, scaling *result)
{
    const size_t n = x->features;
    double *first = pla_pool_zeros(memory, n, (2 + VALUE_SUMS) * sizeof *first);
    if (!first)
        return n;
    double *squares = first + n;
    const moments m = {n, is_sparse(x), first, squares + n};
    pla_moments_first(x, first);
    pla_moments_add_values(&m, x, m.sums);
    pla_moments_find_means(&m, (double)x->rows);
    pla_moments_add_squares(&m, x, squares);
    return pla_moments_finish(&m, (double)x->rows, squares, result);
}

void pla_scaling_apply(scaling s, form f, row x, double *values)
{
    if (s.mean) {
        pla_simd()->rows[f.type].standardize(x.length, x.values, s.mean, s.sd, values);
        return;
    }
    for (size_t e = 0; e < x.length; e++)
        values[e] = value_at(f.type, x.values, e) / s.sd[column_at(f, x, e)];
}

static double offset(scaling s, size_t features, const double *raw_w)
{
    double sum = 0;
    for (size_t j = 0; s.mean && j < features; j++)
        sum += raw_w[j] * s.mean[j];
    return sum;
}

void pla_scaling_fold(scaling s, size_t features, plane *p)
{
    for (size_t j = 0; s.sd && j < features; j++)
        p->w[j] /= s.sd[j];
    p->bias -= offset(s, features, p->w);
}

void pla_scaling_unfold(scaling s, size_t features, plane raw, plane *p)
{
    p->bias = raw.bias + offset(s, features, raw.w);
    for (size_t j = 0; j < features; j++)
        p->w[j] = raw.w[j] * (s.sd ? s.sd[j] : 1) + 0;
}
