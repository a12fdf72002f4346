/* Reading and checking a caller's rows. */
#ifndef PLA_DATA_MATRIX_H
#define PLA_DATA_MATRIX_H

#include "core/base/row.h"

/* A pla_matrix that has been checked. */
typedef struct matrix {
    form form;
    size_t rows;
    size_t features;
    size_t entries; /* the values stored */
    const void *values;
    size_t stride;
    const void *starts;
    unsigned start_bytes;
    const void *columns;
    size_t rows_before; /* for messages, if these are a batch */
} matrix;

/* Labelled rows, as in pla_data. */
typedef struct samples {
    matrix x;
    const int32_t *labels;
    const double *weights;
    size_t own_offset; /* among the weights, to those for a row's own class's classifier */
} samples;

/* The weight of row i, for a classifier to which it has that y. */
INLINE double weight_of(const samples *data, size_t i, double y)
{
    return data->weights ? data->weights[i + (y > 0) * data->own_offset] : 1;
}

/* The entries of the sparse rows from `first` to `end` - 1, or one dense row. `f` is x->form. */
INLINE row rows_as(form f, const matrix *x, size_t first, size_t end)
{
    const char *values = x->values;
    if (!f.column_bytes)
        return (row){values + first * x->stride * type_size(f.type), NULL, x->features};
    const size_t start = index_at(x->start_bytes, x->starts, first);
    return (row){values + start * type_size(f.type),
                 (const char *)x->columns + start * f.column_bytes,
                 index_at(x->start_bytes, x->starts, end) - start};
}

INLINE row row_at(const matrix *x, size_t i)
{
    return rows_as(x->form, x, i, i + 1);
}

INLINE row all_entries(const matrix *x)
{
    return rows_as(x->form, x, 0, x->rows);
}

static inline bool is_sparse(const matrix *x)
{
    return x->form.column_bytes != 0;
}

static inline size_t matrix_bytes(const matrix *x)
{
    return x->entries * (type_size(x->form.type) + x->form.column_bytes) + x->rows * x->start_bytes;
}

/* About how many multiply-adds a visit is worth, its overhead included. */
static inline double row_cost(const matrix *x)
{
    return 16 + (is_sparse(x) ? 8 * (double)x->entries / (double)larger(x->rows, 1)
                              : (double)x->features);
}

/* Checks the shape, the limits and any sparse structure, but not the values. */
pla_status pla_matrix_open(const pla_matrix *given, matrix *x, pla_error *error);

/* At least the greatest |value|, and close to it. It is infinite if some value is not finite. */
double pla_magnitude(pla_type type, size_t n, const void *values);
double pla_matrix_magnitude(const matrix *x);

/* Fails if the value of row i and feature j is NaN or infinite. */
pla_status pla_check_value(double value, size_t i, size_t j, pla_error *error);

/* Fails on the first NaN or infinity in the rows from `first` to `end` - 1. */
pla_status pla_matrix_check_finite(const matrix *x, size_t first, size_t end, pla_error *error);

/* The error for a row whose score is not finite. */
#define SCORE_OVERFLOWS "the score of row %zu overflows: the values are too large"
pla_status pla_matrix_blame(const matrix *x, size_t i, pla_error *error);

/* What to multiply values by, if a sum of their squares is too near the ends of the range. */
static inline double safe_scale(double squares)
{
    if (squares >= 0x1p-900 && squares <= 0x1p900)
        return 1;
    return squares < 1 ? 0x1p600 : 0x1p-600;
}

/* |(values, extra)|, to within (n + 4) * 2^-53 of itself, without underflow or
 * needless overflow. */
double pla_norm(pla_type type, size_t n, const void *values, double extra);

#endif
