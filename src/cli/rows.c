#include "cli/rows.h"

#include "core/base/element.h"

#include <math.h>

static size_t row_start(const pla_matrix *x, size_t row)
{
    return x->starts ? x->starts[row] : row * (x->stride ? x->stride : x->features);
}

static size_t row_length(const pla_matrix *x, size_t row)
{
    return x->starts ? x->starts[row + 1] - x->starts[row] : x->features;
}

size_t stored_values(const pla_matrix *x)
{
    return x->starts ? x->starts[x->rows] - x->starts[0] : x->rows * x->features;
}

static size_t entry_feature(const pla_matrix *x, size_t row, size_t entry)
{
    return x->starts ? x->columns[x->starts[row] + entry] : entry;
}

static double entry_value(const pla_matrix *x, size_t row, size_t entry)
{
    return value_at(x->type, x->values, row_start(x, row) + entry);
}

pla_matrix slice_rows(const pla_matrix *x, size_t first, size_t most)
{
    pla_matrix slice = *x;
    slice.rows = x->rows - first < most ? x->rows - first : most;
    if (x->starts)
        slice.starts += first;
    else
        slice.values = (const char *)x->values + row_start(x, first) * type_size(x->type);
    return slice;
}

double cell_value(const pla_matrix *x, size_t row, size_t feature)
{
    if (!x->starts)
        return entry_value(x, row, feature);
    for (size_t k = 0; k < row_length(x, row); k++)
        if (entry_feature(x, row, k) == feature)
            return entry_value(x, row, k);
    return 0;
}

void find_means(const pla_matrix *x, double *means)
{
    const double share = 1 / (double)x->rows;
    for (size_t i = 0; i < x->rows; i++)
        for (size_t k = 0; k < row_length(x, i); k++)
            means[entry_feature(x, i, k)] += entry_value(x, i, k) * share;
}

void sample_sizes(const pla_matrix *x, size_t first, size_t total, double *sizes)
{
    enum { SAMPLE = 500 };
    const size_t step = total / SAMPLE + 1;
    for (size_t i = (step - first % step) % step; i < x->rows; i += step)
        for (size_t k = 0; k < row_length(x, i); k++) {
            double *size = &sizes[entry_feature(x, i, k)];
            *size = fmax(*size, fabs(entry_value(x, i, k)));
        }
}

bool scales_differ_widely(const double *sizes, size_t features)
{
    enum { WIDE_RATIO = 50, MANY_IS_ONE_IN = 10 };
    double largest = 0;
    for (size_t j = 0; j < features; j++)
        largest = sizes[j] > largest ? sizes[j] : largest;
    size_t used = 0;
    size_t tiny = 0;
    for (size_t j = 0; j < features; j++) {
        used += sizes[j] > 0;
        tiny += sizes[j] > 0 && sizes[j] < largest / WIDE_RATIO;
    }
    return tiny * MANY_IS_ONE_IN > used;
}
