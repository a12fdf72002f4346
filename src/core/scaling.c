#include "scaling.h"

#include "error.h"

#include <math.h>

/* Sums over each column's stored values. A column is constant if its `spread` is 0, which its
 * computed variance cannot tell: ten times 0.1 is not 1. */
typedef struct moments {
    double *restrict mean;
    double *restrict squares;
    double *restrict first;    /* the value in row 0 */
    double *restrict spread;   /* the sum of |x - first| */
    uint32_t *restrict stored; /* sparse rows only */
} moments;

INLINE void add_values(moments m, pla_type type, size_t n, const void *row, const uint32_t *columns)
{
    for (size_t e = 0; e < n; e++) {
        const size_t j = columns ? columns[e] : e;
        const double value = value_at(type, row, e);
        m.mean[j] += value;
        m.spread[j] += fabs(value - m.first[j]);
        if (columns)
            m.stored[j]++;
    }
}

INLINE void add_squares(moments m, pla_type type, size_t n, const void *row,
                        const uint32_t *columns)
{
    for (size_t e = 0; e < n; e++) {
        const size_t j = columns ? columns[e] : e;
        const double deviation = value_at(type, row, e) - m.mean[j];
        m.squares[j] += deviation * deviation;
    }
}

INLINE void sum_columns(moments m, pla_type type, bool sparse, const pla_matrix *x)
{
    for (size_t e = 0; e < row_length(x, 0); e++)
        m.first[sparse ? x->columns[x->starts[0] + e] : e] = value_at(type, row_values(x, 0), e);
    for (size_t i = 0; i < x->rows; i++)
        if (row_length(x, i))
            add_values(m, type, row_length(x, i), row_values(x, i),
                       sparse ? x->columns + x->starts[i] : NULL);
    for (size_t j = 0; j < x->features; j++)
        if (m.mean[j] != 0)
            m.mean[j] /= (double)x->rows;
    for (size_t i = 0; i < x->rows; i++)
        if (row_length(x, i))
            add_squares(m, type, row_length(x, i), row_values(x, i),
                        sparse ? x->columns + x->starts[i] : NULL);
}

pla_status pla_scaling_fit(const pla_matrix *x, pool *memory, scaling *result, pla_error *error)
{
    const size_t n = x->features;
    const moments m = {
        pla_pool_zeros(memory, n, sizeof(double)), pla_pool_zeros(memory, n, sizeof(double)),
        pla_pool_zeros(memory, n, sizeof(double)), pla_pool_zeros(memory, n, sizeof(double)),
        pla_pool_zeros(memory, x->starts ? n : 0, sizeof(uint32_t))};
    if (memory->failed)
        return out_of_memory(error);
    if (x->starts)
        sum_columns(m, x->type, true, x);
    else if (x->type == PLA_F64)
        sum_columns(m, PLA_F64, false, x);
    else if (x->type == PLA_F32)
        sum_columns(m, PLA_F32, false, x);
    else
        sum_columns(m, PLA_U8, false, x);

    double *sd = m.squares;
    for (size_t j = 0; j < n; j++) {
        const double zeros = x->starts ? (double)(x->rows - m.stored[j]) : 0;
        const double squares = m.squares[j] + zeros * (m.mean[j] * m.mean[j]);
        const bool constant = m.spread[j] == 0 && (zeros == 0 || m.first[j] == 0);
        sd[j] = constant ? 1 : sqrt(squares / (double)x->rows);
        if (sd[j] == 0)
            sd[j] = 1;
        if (!isfinite(sd[j]) || !isfinite(m.mean[j]))
            return FAIL(error, PLA_ERROR_OVERFLOW, "feature %zu overflows when it is standardized",
                        j + 1);
    }
    *result = (scaling){x->starts ? NULL : m.mean, sd};
    return PLA_OK;
}

static double offset(scaling s, size_t features, const double *raw_w)
{
    double sum = 0;
    for (size_t j = 0; s.mean && j < features; j++)
        sum += raw_w[j] * s.mean[j];
    return sum;
}

/* Zeros are left alone, so that a wide, sparse model's untouched pages stay so. */

void pla_scaling_fold(scaling s, size_t features, plane *p)
{
    for (size_t j = 0; s.sd && j < features; j++)
        if (p->w[j] != 0)
            p->w[j] /= s.sd[j];
    p->bias -= offset(s, features, p->w);
}

void pla_scaling_unfold(scaling s, size_t features, plane *p)
{
    p->bias += offset(s, features, p->w);
    for (size_t j = 0; s.sd && j < features; j++)
        if (p->w[j] != 0)
            p->w[j] *= s.sd[j];
}
