/* Reading and checking a caller's rows. */
#ifndef PLA_CORE_MATRIX_H
#define PLA_CORE_MATRIX_H

#include "element.h"
#include "kernels/backend.h"

/* The processor follows longer rows by itself, and a burst of prefetches only holds up the work. */
enum { LONG_ROW_BYTES = 2048 };

/* The index in `values` of row i's first element, and how many the row stores. */
static inline size_t row_start(const pla_matrix *x, size_t i)
{
    return x->starts ? x->starts[i] : i * (x->stride ? x->stride : x->features);
}

static inline size_t row_length(const pla_matrix *x, size_t i)
{
    return x->starts ? x->starts[i + 1] - x->starts[i] : x->features;
}

static inline const void *row_values(const pla_matrix *x, size_t i)
{
    return (const char *)x->values + row_start(x, i) * type_size(x->type);
}

static inline size_t stored_values(const pla_matrix *x)
{
    return x->starts ? x->starts[x->rows] - x->starts[0] : x->rows * x->features;
}

static inline size_t matrix_bytes(const pla_matrix *x)
{
    const size_t entry = type_size(x->type) + (x->starts ? sizeof *x->columns : 0);
    return x->rows == 0
               ? 0
               : stored_values(x) * entry + (x->starts ? (x->rows + 1) * sizeof *x->starts : 0);
}

/* About how many multiply-adds a visit is worth, its overhead included. */
static inline size_t row_cost(const pla_matrix *x)
{
    return 16 + (x->starts && x->rows ? 8 * (stored_values(x) / x->rows) : x->features);
}

/* All the rows in order, without labels or norms. A sparse row's `values` are its place in
 * `starts`. */
span pla_matrix_span(const pla_matrix *x);

/* Fetches part `part` of `parts` of that many dense rows from visit `from`. Work that passes
 * over a block several times asks for a part of the next each time, and so keeps memory busy
 * throughout. */
void pla_prefetch_part(const span *s, size_t row_bytes, size_t from, size_t rows, size_t part,
                       size_t parts);

/* Checks the shape, the limits and any sparse structure, but not the values. */
pla_status pla_matrix_check(const pla_matrix *x, pla_error *error);

/* Fails on the first NaN or infinity in the rows from `first` to `end` - 1. */
pla_status pla_matrix_check_finite(const pla_matrix *x, size_t first, size_t end, pla_error *error);

/* The error for a row whose score is not finite. */
pla_status pla_matrix_blame(const pla_matrix *x, size_t row, pla_error *error);

/* |(values, extra)|, to within (n + 4) * 2^-53 of itself, without underflow or
 * needless overflow. */
double pla_norm(pla_type type, size_t n, const void *values, double extra);

#endif
