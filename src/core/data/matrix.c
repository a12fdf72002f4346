#include "core/data/matrix.h"

#include "core/base/error.h"
#include "core/simd/kernels.h"

#include <math.h>

enum { INDEX_FLAGS = PLA_INDEX_32 | PLA_INDEX_64 };
enum { FIRST_ROWS = 2 }; /* which show at once that most unsorted matrices are so */

pla_matrix pla_matrix_csr(pla_type type, size_t rows, size_t features, const void *values,
                          size_t index_size, const void *starts, const void *columns)
{
    const unsigned flag = index_size == 4 ? PLA_INDEX_32 : index_size == 8 ? PLA_INDEX_64 : 0;
    return (pla_matrix){
        (pla_type)(flag ? type | flag : 0), values, rows, features, 0, starts, columns};
}

static pla_status check_sparse_row(const matrix *x, size_t i, pla_error *error)
{
    const size_t end = index_at(x->start_bytes, x->starts, i + 1);
    if (end < index_at(x->start_bytes, x->starts, i) ||
        end > index_at(x->start_bytes, x->starts, x->rows))
        return FAIL(error, PLA_ERROR_DATA, "row %zu: the row starts do not ascend", i + 1);
    const row r = row_at(x, i);
    for (size_t e = 0; e < r.length; e++) {
        const size_t j = column_at(x->form, r, e);
        if (j >= x->features)
            return FAIL(error, PLA_ERROR_DATA, "row %zu has feature %zu, but there are only %zu",
                        i + 1, j + 1, x->features);
        if (e > 0 && j <= column_at(x->form, r, e - 1))
            return FAIL(error, PLA_ERROR_DATA, "row %zu: the columns do not ascend", i + 1);
    }
    return PLA_OK;
}

/* The verdict of check_sparse_row on every row, from loops that do not stop at each short row: the
 * columns may fall or repeat only where a row starts. */
INLINE bool is_well_formed(unsigned bytes, const matrix *x)
{
    const size_t first = index_at(x->start_bytes, x->starts, 0);
    const size_t end = first + x->entries;
    const void *columns = x->columns;
    size_t falls = 0;
    for (size_t i = 0, start = first, next; i < x->rows; i++, start = next) {
        next = index_at(x->start_bytes, x->starts, i + 1);
        if (next < start || next > end ||
            (next > start && index_at(bytes, columns, next - 1) >= x->features))
            return false;
        if (next > start && start > first)
            falls -= index_at(bytes, columns, start) <= index_at(bytes, columns, start - 1);
    }
    /* Counts of 32 bits fill a vector better. */
    for (size_t from = first + 1; from < end; from += UINT16_MAX) {
        uint32_t count = 0;
        for (size_t e = from; e < smaller(from + UINT16_MAX, end); e++)
            count += index_at(bytes, columns, e) <= index_at(bytes, columns, e - 1);
        falls += count;
    }
    return falls == 0;
}

static pla_status check_sparse(const matrix *x, pla_error *error)
{
    const size_t end = index_at(x->start_bytes, x->starts, x->rows);
    if (end >> (8 * x->start_bytes - 1) || end < x->entries)
        return FAIL(error, PLA_ERROR_DATA, "the last row start is negative, or before the first");
    for (size_t i = 0; i < smaller(x->rows, FIRST_ROWS); i++)
        TRY(check_sparse_row(x, i, error));
    if (x->form.column_bytes == 4 ? is_well_formed(4, x) : is_well_formed(8, x))
        return PLA_OK;
    for (size_t i = 0; i < x->rows; i++)
        TRY(check_sparse_row(x, i, error));
    return PLA_OK;
}

static matrix view_of(const pla_matrix *given)
{
    matrix x = {.form.type = (pla_type)(given->type & ~(unsigned)INDEX_FLAGS),
                .rows = given->rows,
                .features = given->features,
                .entries = given->rows * given->features,
                .values = given->values,
                .stride = given->stride ? given->stride : given->features};
    if (!given->starts || !given->rows)
        return x;
    x.starts = given->starts;
    x.columns = given->columns;
    x.form.column_bytes = given->type & PLA_INDEX_64 ? 8 : 4;
    x.start_bytes = given->type & INDEX_FLAGS ? x.form.column_bytes : sizeof *given->starts;
    x.entries = index_at(x.start_bytes, x.starts, x.rows) - index_at(x.start_bytes, x.starts, 0);
    /* Rows without entries need no arrays, but may not be offsets from NULL. */
    if (x.entries == 0)
        x.values = x.columns = x.starts;
    return x;
}

pla_status pla_matrix_open(const pla_matrix *given, matrix *x, pla_error *error)
{
    if (given && given->type & PLA_COLUMN_MAJOR)
        return FAIL(error, PLA_ERROR_ARGUMENT, "only prediction takes column-major rows");
    if (!given || !is_type((pla_type)(given->type & ~(unsigned)INDEX_FLAGS)) ||
        (given->type & INDEX_FLAGS) == INDEX_FLAGS)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the matrix is missing, or its type is not set");
    if (given->rows > PLA_MAX_ROWS)
        return FAIL(error, PLA_ERROR_LIMIT, "%zu rows are more than the limit of %zu", given->rows,
                    PLA_MAX_ROWS);
    if (given->features > PLA_MAX_FEATURES)
        return FAIL(error, PLA_ERROR_LIMIT, "%zu features are more than the limit of %zu",
                    given->features, PLA_MAX_FEATURES);
    *x = view_of(given);
    if (x->rows == 0)
        return PLA_OK;
    if (x->features == 0)
        return FAIL(error, PLA_ERROR_DATA, "the rows have no features");
    if (!x->values || (is_sparse(x) && !x->columns))
        return FAIL(error, PLA_ERROR_ARGUMENT, "the matrix lacks its values or its columns");
    if (!is_sparse(x) && x->stride < x->features)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the stride of %zu is less than the %zu features",
                    x->stride, x->features);
    return is_sparse(x) ? check_sparse(x, error) : PLA_OK;
}

double pla_magnitude(pla_type type, size_t n, const void *values)
{
    return pla_simd()->rows[type].magnitude(n, values);
}

double pla_matrix_magnitude(const matrix *x)
{
    if (is_sparse(x) || x->stride == x->features)
        return pla_magnitude(x->form.type, x->entries, all_entries(x).values);
    double most = 0;
    for (size_t i = 0; i < x->rows; i++)
        most = fmax(most, pla_magnitude(x->form.type, x->features, row_at(x, i).values));
    return most;
}

pla_status pla_check_value(double value, size_t i, size_t j, pla_error *error)
{
    return isfinite(value) ? PLA_OK
                           : FAIL(error, PLA_ERROR_DATA, "row %zu, feature %zu is %s", i + 1, j + 1,
                                  isnan(value) ? "NaN" : "infinite");
}

pla_status pla_matrix_check_finite(const matrix *x, size_t first, size_t end, pla_error *error)
{
    for (size_t i = first; i < end; i++) {
        const row r = row_at(x, i);
        if (isfinite(pla_magnitude(x->form.type, r.length, r.values)))
            continue;
        for (size_t e = 0; e < r.length; e++)
            TRY(pla_check_value(value_at(x->form.type, r.values, e), x->rows_before + i,
                                column_at(x->form, r, e), error));
    }
    return PLA_OK;
}

pla_status pla_matrix_blame(const matrix *x, size_t i, pla_error *error)
{
    TRY(pla_matrix_check_finite(x, i, i + 1, error));
    return FAIL(error, PLA_ERROR_OVERFLOW, SCORE_OVERFLOWS, x->rows_before + i + 1);
}

INLINE double scaled_squares(pla_type type, size_t n, const void *values, double scale)
{
    double sum = 0;
    for (size_t j = 0; j < n; j++) {
        const double value = value_at(type, values, j) * scale;
        sum += value * value;
    }
    return sum;
}

double pla_norm(pla_type type, size_t n, const void *values, double extra)
{
    const double squares = extra * extra + (type == PLA_F64 ? pla_dot_f64(n, values, values)
                                                            : scaled_squares(type, n, values, 1));
    const double scale = safe_scale(squares);
    if (scale == 1)
        return sqrt(squares);
    return sqrt(extra * scale * (extra * scale) + scaled_squares(type, n, values, scale)) / scale;
}
