#include "core/data/scaling.h"

#include "core/simd/kernels.h"

#include <math.h>

/* Sums over each column. A column is constant if its `spread` is 0, which its computed variance
 * cannot tell: ten times 0.1 is not 1. */
typedef struct moments {
    double *mean;
    double *squares;
    double *first;  /* the value in row 0 */
    double *spread; /* the sum of |x - first| */
    double *zeros;  /* of sparse rows, stored or not; the two sums above leave them out */
} moments;

static void divide(size_t n, double *sums, size_t rows)
{
    for (size_t j = 0; j < n; j++)
        sums[j] /= (double)rows;
}

static void sum_dense_columns(const matrix *x, moments m)
{
    const row_kernels *kernels = &pla_simd()->rows[x->form.type];
    for (size_t i = 0; i < x->rows; i++)
        kernels->add_values(x->features, row_at(x, i).values, m.first, m.mean, m.spread);
    divide(x->features, m.mean, x->rows);
    for (size_t i = 0; i < x->rows; i++)
        kernels->add_squares(x->features, row_at(x, i).values, m.mean, m.squares);
}

static void sum_sparse_columns(const matrix *x, moments m)
{
    const row all = all_entries(x);
    for (size_t j = 0; j < x->features; j++)
        m.zeros[j] = (double)x->rows;
    for (size_t e = 0; e < all.length; e++) {
        const size_t j = column_at(x->form, all, e);
        const double value = value_at(x->form.type, all.values, e);
        m.mean[j] += value;
        m.spread[j] += value != 0 ? fabs(value - m.first[j]) : 0;
        m.zeros[j] -= value != 0;
    }
    divide(x->features, m.mean, x->rows);
    for (size_t e = 0; e < all.length; e++) {
        const size_t j = column_at(x->form, all, e);
        const double value = value_at(x->form.type, all.values, e);
        m.squares[j] += value != 0 ? (value - m.mean[j]) * (value - m.mean[j]) : 0;
    }
}

size_t pla_scaling_fit(const matrix *x, pool *memory, scaling *result)
{
    const size_t n = x->features;
    double *kept = pla_pool_zeros(memory, n, 2 * sizeof *kept);
    double *others = pla_pool_zeros(memory, n, 3 * sizeof *others);
    if (!kept || !others)
        return n;
    const moments m = {kept, kept + n, others, others + n, others + 2 * n};
    const row first = row_at(x, 0);
    for (size_t e = 0; e < first.length; e++)
        m.first[column_at(x->form, first, e)] = value_at(x->form.type, first.values, e);
    (is_sparse(x) ? sum_sparse_columns : sum_dense_columns)(x, m);

    double *sd = m.squares;
    for (size_t j = 0; j < n; j++) {
        const double squares = m.squares[j] + m.zeros[j] * (m.mean[j] * m.mean[j]);
        const bool constant = m.spread[j] == 0 && (m.zeros[j] == 0 || m.first[j] == 0);
        sd[j] = constant ? 1 : sqrt(squares / (double)x->rows);
        if (sd[j] == 0)
            sd[j] = 1;
        if (!isfinite(sd[j]) || !isfinite(m.mean[j]))
            return j;
    }
    *result = (scaling){is_sparse(x) ? NULL : m.mean, sd};
    return n;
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
