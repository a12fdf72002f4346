/* Work on rows of one type that is done element by element, as the rule does it.
 *
 *   FORMAT    the suffix of the names
 *   ELEMENT   the type in a row
 *   REAL      float or double, whichever holds an ELEMENT
 *   LOAD      loads elements as an f64v */

/* Keeps `vectors` of w in registers through all the rows, from column j on for as long as that many
 * are left. Returns the next column. */
INLINE size_t NAME(add_columns)(size_t vectors, size_t j, size_t n, size_t count,
                                const void *const *values, const double *steps, double *w)
{
    for (; j + vectors * F64_LANES <= n; j += vectors * F64_LANES) {
        f64v sums[8];
        UNROLLED
        for (size_t k = 0; k < vectors; k++)
            sums[k] = f64_load(w + j + k * F64_LANES);
        for (size_t i = 0; i < count; i++) {
            UNROLLED
            for (size_t k = 0; k < vectors; k++)
                sums[k] += steps[i] * LOAD((const ELEMENT *)values[i] + j + k * F64_LANES);
        }
        UNROLLED
        for (size_t k = 0; k < vectors; k++)
            f64_store(w + j + k * F64_LANES, sums[k]);
    }
    return j;
}

static void NAME(add_rows)(size_t count, const void *const *values, const double *steps, size_t n,
                           double *w)
{
    size_t j = 0;
    j = NAME(add_columns)(8, j, n, count, values, steps, w);
    j = NAME(add_columns)(4, j, n, count, values, steps, w);
    j = NAME(add_columns)(2, j, n, count, values, steps, w);
    j = NAME(add_columns)(1, j, n, count, values, steps, w);
    for (; j < n; j++) {
        double sum = w[j];
        for (size_t i = 0; i < count; i++)
            sum += steps[i] * ((const ELEMENT *)values[i])[j];
        w[j] = sum;
    }
}

/* A row in each lane leaves every sum in the rule's order. */
static void NAME(score_panel)(const void *const *values, size_t n, size_t vectors, const double *w,
                              double *out)
{
    _Alignas(CACHE_LINE) double panel[PANEL_COLUMNS][PANEL_ROWS];
    memset(out, 0, vectors * PANEL_ROWS * sizeof *out);
    for (size_t first = 0; first < n; first += PANEL_COLUMNS) {
        const size_t columns = smaller(n - first, PANEL_COLUMNS);
        for (size_t j = 0; j < columns; j++) {
            UNROLLED
            for (size_t i = 0; i < PANEL_ROWS; i++)
                panel[j][i] = ((const ELEMENT *)values[i])[first + j];
        }
        add_panel_products(columns, panel[0], vectors, w + first, n, out);
    }
}

/* The compiler vectorizes the rest well enough, for each instruction set. */

static void NAME(standardize)(size_t n, const void *x, const double *shift, const double *divisor,
                              double *restrict out)
{
    for (size_t j = 0; j < n; j++)
        out[j] = (((const ELEMENT *)x)[j] - shift[j]) / divisor[j];
}

static void NAME(to_floats)(size_t n, const void *x, float *restrict out)
{
    for (size_t j = 0; j < n; j++)
        out[j] = (float)((const ELEMENT *)x)[j];
}

static bool NAME(to_bytes)(size_t n, const void *x, uint8_t *restrict bytes)
{
    int changed = 0;
    for (size_t j = 0; j < n; j++) {
        const REAL value = ((const ELEMENT *)x)[j];
        const int32_t whole = nearest_integer((float)value) & UINT8_MAX;
        changed |= (REAL)whole != value;
        bytes[j] = (uint8_t)whole;
    }
    return !changed;
}

static void NAME(quantize)(size_t n, const void *x, const float *shift, const float *scale,
                           uint8_t *restrict bytes, float *restrict residuals)
{
    for (size_t j = 0; j < n; j++) {
        const REAL value = ((REAL)((const ELEMENT *)x)[j] - shift[j]) * scale[j];
        int32_t whole = nearest_integer((float)value);
        whole = whole < 0 ? 0 : whole;
        whole = whole > UINT8_MAX ? UINT8_MAX : whole;
        residuals[j] = (float)(value - (REAL)whole);
        bytes[j] = (uint8_t)whole;
    }
}

#undef FORMAT
#undef ELEMENT
#undef REAL
#undef LOAD
