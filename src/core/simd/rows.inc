/* Work in doubles on dense rows of one type. Parameters: see type.inc. */

#define LOAD PASTE(f64_load, FORMAT)
#define SHARED                                                                                     \
    static __attribute__((noinline)) /* widened.inc calls these, and is to stay small              \
                                      */

static summed NAME(dot)(size_t n, const void *values, const void *later, const double *w)
{
    enum { WAYS = 4, STEP = WAYS * F64_LANES };
    const ELEMENT *x = values;
    f64v sums[WAYS] = {0};
    f64v squares[WAYS] = {0};
    size_t j = 0;
    for (; j + STEP <= n; j += STEP) {
        prefetch_lines((const ELEMENT *)later + j, sizeof(ELEMENT[STEP]));
        UNROLLED
        for (size_t k = 0; k < WAYS; k++) {
            const f64v products = f64_load(w + j + k * F64_LANES) * LOAD(x + j + k * F64_LANES);
            sums[k] += products;
            squares[k] = f64_mul_add(squares[k], products, products);
        }
    }
    UNROLLED
    for (size_t k = 0; k < WAYS - 1; k++) {
        if (j + F64_LANES > n)
            break;
        const f64v products = f64_load(w + j) * LOAD(x + j);
        prefetch((const char *)later + j * sizeof(ELEMENT));
        sums[k] += products;
        squares[k] = f64_mul_add(squares[k], products, products);
        j += F64_LANES;
    }
    if (j < n) {
        const f64v products =
            f64_last_lanes(f64_load(w + n - F64_LANES) * LOAD(x + n - F64_LANES), n % F64_LANES);
        sums[WAYS - 1] += products;
        squares[WAYS - 1] = f64_mul_add(squares[WAYS - 1], products, products);
    }
    return (summed){f64_sum((sums[0] + sums[1]) + (sums[2] + sums[3])),
                    f64_sum((squares[0] + squares[1]) + (squares[2] + squares[3]))};
}

static void NAME(add_row)(size_t n, const void *values, double step, double *restrict w)
{
    const ELEMENT *x = values;
    const size_t last = n - F64_LANES;
    const f64v end = f64_load(w + last) + step * LOAD(x + last);
#pragma GCC unroll 4
    for (size_t j = 0; j < last; j += F64_LANES)
        f64_store(w + j, f64_load(w + j) + step * LOAD(x + j));
    f64_store(w + last, end);
}

#ifdef WIDENED
#include "core/simd/widened.inc"
#else

/* Keeps `vectors` of w, from column j, in registers through all the rows. The last starts at
 * `last`, and may overlap the one before: both then store the same sums. */
INLINE void NAME(add_columns)(bool exact, size_t vectors, size_t j, size_t last, size_t count,
                              const void *const *rows, const double *steps, double *w)
{
    f64v sums[ADDED_VECTORS + 1];
    UNROLLED
    for (size_t k = 0; k < vectors; k++)
        sums[k] = f64_load(w + (k + 1 < vectors ? j + k * F64_LANES : last));
    for (size_t i = 0; i < count; i++) {
        const ELEMENT *x = rows[i];
        UNROLLED
        for (size_t k = 0; k < vectors; k++) {
            const f64v values = LOAD(x + (k + 1 < vectors ? j + k * F64_LANES : last));
            if (exact)
                sums[k] = f64_mul_add(sums[k], steps[i] - (f64v){0}, values);
            else
                sums[k] += steps[i] * values;
        }
    }
    UNROLLED
    for (size_t k = 0; k < vectors; k++)
        f64_store(w + (k + 1 < vectors ? j + k * F64_LANES : last), sums[k]);
}

static void NAME(add_rows)(size_t count, const void *const *rows, const double *steps, size_t n,
                           double *w)
{
    enum { STEP = ADDED_VECTORS * F64_LANES };
    size_t j = 0;
    /* The product of two floats is exact as a double, so fusing it changes nothing. */
    bool exact = sizeof(ELEMENT) <= 4 && n > STEP;
    for (size_t i = 0; exact && i < count; i++)
        exact = (float)steps[i] == steps[i];
    for (; exact && n - j > STEP + F64_LANES; j += STEP)
        NAME(add_columns)(true, ADDED_VECTORS, j, j + STEP - F64_LANES, count, rows, steps, w);
    for (; n - j > STEP + F64_LANES; j += STEP)
        NAME(add_columns)(false, ADDED_VECTORS, j, j + STEP - F64_LANES, count, rows, steps, w);
    switch (n < F64_LANES ? 0 : (n - j + F64_LANES - 1) / F64_LANES) {
#define CASE(vectors)                                                                              \
    case vectors:                                                                                  \
        NAME(add_columns)(false, vectors, j, n - F64_LANES, count, rows, steps, w);                \
        return;
        ONE_TO_8(CASE)
        CASE(ADDED_VECTORS + 1)
#undef CASE
    default:
        for (; j < n; j++) {
            double sum = w[j];
            for (size_t i = 0; i < count; i++)
                sum += steps[i] * ((const ELEMENT *)rows[i])[j];
            w[j] = sum;
        }
    }
}

/* Adds the products of at most EXACT_COLUMNS, whose weights start at w. A row in each lane leaves
 * every sum in the rule's order. */
SHARED void NAME(add_scores)(const void *const *rows, size_t first, size_t columns, size_t n,
                             size_t vectors, const double *w, double *out)
{
    _Alignas(CACHE_LINE) double panel[EXACT_COLUMNS][EXACT_ROWS];
    for (size_t j = 0; j < columns; j++) {
        UNROLLED
        for (size_t i = 0; i < EXACT_ROWS; i++)
            panel[j][i] = ((const ELEMENT *)rows[i])[first + j];
    }
    add_exact_products(columns, panel[0], vectors, w, n, out);
}

/* The compiler vectorizes the rest well enough, for each instruction set. */

/* Magnitudes order as their upper 32 bits do, and a maximum of integers vectorizes. */
SHARED double NAME(magnitude)(size_t n, const void *x)
{
    int32_t top = 0;
    uint64_t bits;
    for (size_t j = 0; j < n; j++) {
        const double value = ((const ELEMENT *)x)[j];
        memcpy(&bits, &value, sizeof bits);
        const int32_t upper = (int32_t)(bits >> 32 & INT32_MAX);
        top = upper > top ? upper : top;
    }
    bits = (uint64_t)top << 32 | UINT32_MAX;
    double bound;
    memcpy(&bound, &bits, sizeof bound);
    return isnan(bound) ? INFINITY : bound;
}

SHARED bool NAME(to_bytes)(size_t n, const void *x, uint8_t *restrict out)
{
    int32_t changed = 0;
    for (size_t j = 0; j < n; j++) {
        const ELEMENT value = ((const ELEMENT *)x)[j];
        const float size = fabsf((float)value);
        const int32_t whole = (int32_t)(size < UINT8_MAX ? size : UINT8_MAX);
        out[j] = (uint8_t)whole;
        changed |= -(int32_t)((ELEMENT)whole != value);
    }
    return !changed;
}

SHARED void NAME(add_values)(size_t n, const void *x, const double *first, double *restrict sums,
                             double *restrict spread)
{
    for (size_t j = 0; j < n; j++) {
        sums[j] += ((const ELEMENT *)x)[j];
        spread[j] += fabs(((const ELEMENT *)x)[j] - first[j]);
    }
}

SHARED void NAME(add_squares)(size_t n, const void *x, const double *mean, double *restrict squares)
{
    for (size_t j = 0; j < n; j++) {
        const double deviation = ((const ELEMENT *)x)[j] - mean[j];
        squares[j] += deviation * deviation;
    }
}

SHARED void NAME(standardize)(size_t n, const void *x, const double *mean, const double *sd,
                              double *restrict out)
{
    for (size_t j = 0; j < n; j++)
        out[j] = (((const ELEMENT *)x)[j] - mean[j]) / sd[j];
}

#endif

static void NAME(score_exactly)(const void *const *rows, size_t n, size_t vectors, const double *w,
                                double *out)
{
    memset(out, 0, vectors * EXACT_ROWS * sizeof *out);
    for (size_t j = 0; j < n; j += EXACT_COLUMNS)
        NAME(add_scores)(rows, j, smaller(n - j, EXACT_COLUMNS), n, vectors, w + j, out);
}

#undef LOAD
#undef SHARED
