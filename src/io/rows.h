/* Rows as they are gathered from a file. */
#ifndef PLA_IO_ROWS_H
#define PLA_IO_ROWS_H

#include "core/base/element.h"
#include "io/buffer.h"

#include <pla/pla.h>

typedef struct rows {
    pla_type type;
    size_t count;
    size_t features;
    bool sparse;
    buffer values;  /* a missing one is NaN */
    buffer starts;  /* size_t, if sparse */
    buffer columns; /* uint32_t, if sparse */
    buffer labels;  /* int32_t, or empty */
    buffer lines;   /* size_t; empty if the rows are or were mapped */
    size_t gaps;    /* values that are missing */

    void *mapping; /* if set, the values are `mapped`, inside it */
    size_t mapping_size;
    const void *mapped;
    size_t stride;
} rows;

static inline size_t rows_line(const rows *r, size_t row)
{
    return r->lines.size ? ((const size_t *)r->lines.data)[row] : row + 1;
}

/* Where the values of a row start. Not for mapped rows. */
static inline size_t rows_start(const rows *r, size_t row)
{
    return r->sparse ? ((const size_t *)r->starts.data)[row] : row * r->features;
}

/* The feature of the value at `at`, in a row that starts at `start`. */
static inline size_t rows_feature(const rows *r, size_t at, size_t start)
{
    return r->sparse ? ((const uint32_t *)r->columns.data)[at] : at - start;
}

/* Where a feature's value is among all the values, or SIZE_MAX if a sparse row has none. */
size_t pla_rows_find(const rows *r, size_t row, size_t feature);

static inline double rows_cell(const rows *r, size_t row, size_t feature)
{
    size_t at = pla_rows_find(r, row, feature);
    return at == SIZE_MAX ? 0 : value_at(r->type, r->mapping ? r->mapped : r->values.data, at);
}

/* These three fail if memory is short. The first makes zeroed or earlier rows into no rows of
 * doubles. The others build a sparse row, from entries in any order; the caller counts it. */
bool pla_rows_start(rows *r, size_t features, bool sparse);

static inline bool rows_add_entry(rows *r, size_t feature, double value)
{
    return buffer_append(&r->values, &value, sizeof value) &&
           buffer_append(&r->columns, &(uint32_t){(uint32_t)feature}, sizeof(uint32_t));
}

bool pla_rows_end_sparse(rows *r);

pla_matrix pla_rows_view(const rows *r);
void pla_rows_unmap(rows *r);
void pla_rows_clear(rows *r);
void pla_rows_free(rows *r);

/* Whether a row has a missing value. */
bool pla_rows_has_gap(const rows *r, size_t row);

/* Removes the rows with a missing label and, if `gaps` is set, those with a missing value. */
void pla_rows_drop(rows *r, bool gaps);

/* Adds each value to its feature's sum, or else to its count of gaps. */
void pla_rows_add_up(const rows *r, double *sums, uint32_t *gaps);

/* Replaces each missing value by its feature's mean. Rows that have any must be PLA_F64. `places`
 * is NULL, or receives where each was. */
void pla_rows_fill(rows *r, const double *means, size_t *places);

#endif
