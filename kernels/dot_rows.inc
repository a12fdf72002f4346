/* pla_dot_rows. Parameters: see real.inc. */

enum { NAME(ROW_SUMS) = DOT_ROWS_BYTES / sizeof(VECTOR) };

/* The lanes of a row that takes `vectors` vectors, the last perhaps partial, folded into one. */
INLINE VECTOR NAME(narrow_row)(size_t vectors, size_t n, const REAL *x, const VECTOR *w)
{
    enum { COUNT = NAME(ROW_SUMS) };
    VECTOR sums[COUNT];
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        const VECTOR product = NAME(load_up_to)(x + k * LANES, k + 1 < vectors ? LANES : n - k * LANES) * w[k];
        if (k < COUNT)
            sums[k] = product;
        else
            sums[k % COUNT] += product;
    }
    UNROLLED
    for (size_t half = COUNT / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t k = 0; k < half; k++)
            if (k + half < vectors)
                sums[k] += sums[k + half];
    }
    return sums[0];
}

/* Whole groups of narrow rows, with the weights in registers. */
INLINE void NAME(narrow_rows)(size_t vectors, size_t rows, size_t n, const REAL *x, size_t stride,
                              const REAL *w, REAL *out)
{
    VECTOR weights[NARROW_VECTORS];
    UNROLLED
    for (size_t k = 0; k < vectors; k++)
        weights[k] = NAME(load_up_to)(w + k * LANES, k + 1 < vectors ? LANES : n - k * LANES);
    for (size_t i = 0; i < rows; i += GROUP_LANES) {
        VECTOR folded[GROUP_LANES];
        REAL scores[GROUP_LANES];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            folded[r] = NAME(narrow_row)(vectors, n, x + (i + r) * stride, weights);
        STORE_SUMS(scores, folded);
        /* The lanes start at +0 by definition, so no sum is -0. */
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            out[i + r] = scores[r] + 0;
    }
}

/* One group of rows of any width. */
INLINE void NAME(wide_rows)(size_t n, const REAL *const *x, const REAL *w, REAL *scores)
{
    enum { COUNT = NAME(ROW_SUMS), STEP = COUNT * LANES };
    enum { HEIGHT = GROUP_LANES > 1 && GROUP_LANES * COUNT > REGISTERS / 2 ? 2 : GROUP_LANES };
    VECTOR folded[GROUP_LANES];
    UNROLLED
    for (size_t top = 0; top < GROUP_LANES; top += HEIGHT) {
        VECTOR sums[HEIGHT][COUNT] = {0};
        size_t j = 0;
        for (; j + STEP <= n; j += STEP) {
            UNROLLED
            for (size_t k = 0; k < COUNT; k++) {
                const VECTOR weights = WORD(load)(w + j + k * LANES);
                UNROLLED
                for (size_t r = 0; r < HEIGHT; r++)
                    sums[r][k] += WORD(load)(x[top + r] + j + k * LANES) * weights;
            }
        }
        UNROLLED
        for (size_t k = 0; k < COUNT; k++, j += LANES) {
            if (j >= n)
                break;
            const VECTOR weights = NAME(load_up_to)(w + j, n - j);
            UNROLLED
            for (size_t r = 0; r < HEIGHT; r++)
                sums[r][k] += NAME(load_up_to)(x[top + r] + j, n - j) * weights;
        }
        UNROLLED
        for (size_t r = 0; r < HEIGHT; r++)
            folded[top + r] = NAME(fold)(sums[r], COUNT);
    }
    STORE_SUMS(scores, folded);
}

static void NAME(dot_rows)(size_t rows, size_t n, const REAL *x, size_t stride, size_t vectors,
                           const REAL *w, REAL *out)
{
    size_t i = 0;
    UNROLLED
    for (size_t narrow = 1; narrow <= NARROW_VECTORS; narrow++) {
        if (vectors == 1 && (n + LANES - 1) / LANES == narrow) {
            i = rows / GROUP_LANES * GROUP_LANES;
            NAME(narrow_rows)(narrow, i, n, x, stride, w, out);
        }
    }
    for (; i < rows; i += GROUP_LANES) {
        const size_t height = smaller(rows - i, GROUP_LANES);
        const REAL *row[GROUP_LANES];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            row[r] = x + (i + smaller(r, height - 1)) * stride;
        for (size_t k = 0; k < vectors; k++) {
            REAL scores[GROUP_LANES];
            NAME(wide_rows)(n, row, w + k * n, scores);
            UNROLLED
            for (size_t r = 0; r < GROUP_LANES; r++)
                if (r < height)
                    out[(i + r) * vectors + k] = scores[r];
        }
    }
}
