#include "matrix.h"

#include "error.h"

#include <math.h>

enum { CACHED_BYTES = 1 << 20, LOOKAHEAD_BYTES = 4096 };

span pla_matrix_span(const pla_matrix *x)
{
    span s = {.features = x->features, .count = x->rows, .extent = x->rows};
    if (x->starts) {
        s.values = x->starts;
        s.pitch = sizeof *x->starts;
        return s;
    }
    s.values = x->values;
    s.pitch = row_start(x, 1) * type_size(x->type);
    if (x->rows * s.pitch > CACHED_BYTES)
        s.lookahead = larger(8, LOOKAHEAD_BYTES / larger(s.pitch, CACHE_LINE));
    return s;
}

void pla_prefetch_part(const span *s, size_t row_bytes, size_t from, size_t rows, size_t part,
                       size_t parts)
{
    const size_t end = smaller(from + rows * (part + 1) / parts, s->extent);
    for (size_t i = from + rows * part / parts; i < end; i++)
        for (size_t j = 0; j < row_bytes + CACHE_LINE - 1; j += CACHE_LINE)
            __builtin_prefetch((const char *)span_values(s, i) + smaller(j, row_bytes - 1), 0, 2);
}

static pla_status check_sparse_row(const pla_matrix *x, size_t i, pla_error *error)
{
    const size_t start = x->starts[i];
    const size_t end = x->starts[i + 1];
    if (end < start || end > x->starts[x->rows])
        return FAIL(error, PLA_ERROR_DATA, "row %zu: the row starts do not ascend", i + 1);
    int unordered = 0;
    for (size_t e = start + 1; e < end; e++)
        unordered |= x->columns[e] <= x->columns[e - 1];
    if (unordered)
        return FAIL(error, PLA_ERROR_DATA, "row %zu: the columns do not ascend", i + 1);
    if (end > start && x->columns[end - 1] >= x->features)
        return FAIL(error, PLA_ERROR_DATA, "row %zu has feature %llu, but there are only %zu",
                    i + 1, x->columns[end - 1] + 1ULL, x->features);
    return PLA_OK;
}

/* The verdict of check_sparse_row on every row, from loops that do not stop at each short row: the
 * columns may fall or repeat only where a row starts. */
static bool is_well_formed(const pla_matrix *x)
{
    const size_t first = x->starts[0];
    const size_t end = x->starts[x->rows];
    size_t falls = 0;
    for (size_t i = 0; i < x->rows; i++) {
        const size_t start = x->starts[i];
        const size_t next = x->starts[i + 1];
        if (next < start || next > end || (next > start && x->columns[next - 1] >= x->features))
            return false;
        if (next > start && start > first)
            falls -= x->columns[start] <= x->columns[start - 1];
    }
    for (size_t from = first + 1; from < end; from += UINT16_MAX) {
        uint32_t count = 0;
        for (size_t e = from; e < smaller(from + UINT16_MAX, end); e++)
            count += x->columns[e] <= x->columns[e - 1];
        falls += count;
    }
    return falls == 0;
}

pla_status pla_matrix_check(const pla_matrix *x, pla_error *error)
{
    if (!x || x->type < PLA_F64 || x->type > PLA_U8)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the matrix is missing, or its type is not set");
    if (x->rows > PLA_MAX_ROWS)
        return FAIL(error, PLA_ERROR_LIMIT, "%zu rows are more than the limit of %zu", x->rows,
                    PLA_MAX_ROWS);
    if (x->features > PLA_MAX_FEATURES)
        return FAIL(error, PLA_ERROR_LIMIT, "%zu features are more than the limit of %zu",
                    x->features, PLA_MAX_FEATURES);
    if (x->rows == 0)
        return PLA_OK;
    if (x->features == 0)
        return FAIL(error, PLA_ERROR_DATA, "the rows have no features");
    if (stored_values(x) && (!x->values || (x->starts && !x->columns)))
        return FAIL(error, PLA_ERROR_ARGUMENT, "the matrix lacks its values or its columns");
    if (!x->starts && x->stride && x->stride < x->features)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the stride of %zu is less than the %zu features",
                    x->stride, x->features);
    if (!x->starts || is_well_formed(x))
        return PLA_OK;
    pla_status status = PLA_OK;
    for (size_t i = 0; i < x->rows && !status; i++)
        status = check_sparse_row(x, i, error);
    return status;
}

pla_status pla_matrix_check_finite(const pla_matrix *x, size_t first, size_t end, pla_error *error)
{
    for (size_t i = first; i < end && x->type != PLA_U8; i++) {
        const size_t start = row_start(x, i);
        const size_t length = row_length(x, i);
        for (size_t j = 0; j < length; j++) {
            const double value = value_at(x->type, x->values, start + j);
            if (!isfinite(value))
                return FAIL(error, PLA_ERROR_DATA, "row %zu, feature %zu is %s", i + 1,
                            (x->starts ? x->columns[start + j] : j) + 1,
                            isnan(value) ? "NaN" : "infinite");
        }
    }
    return PLA_OK;
}

pla_status pla_matrix_blame(const pla_matrix *x, size_t row, pla_error *error)
{
    const pla_status status = pla_matrix_check_finite(x, row, row + 1, error);
    return status ? status
                  : FAIL(error, PLA_ERROR_OVERFLOW,
                         "the score of row %zu overflows: the values are too large", row + 1);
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
    if (squares >= 0x1p-900 && squares <= 0x1p900)
        return sqrt(squares);
    const double scale = squares < 1 ? 0x1p600 : 0x1p-600;
    return sqrt(extra * scale * (extra * scale) + scaled_squares(type, n, values, scale)) / scale;
}
