/* pla_dot_rows. Parameters: see real.inc. */

/* Scores one group of rows, as many at a time as the registers hold. */
INLINE void NAME(dot_group)(size_t whole, size_t n, const REAL *const *x, const REAL *w,
                            REAL *scores)
{
    enum { COUNT = DOT_ROWS_BYTES / sizeof(VECTOR) };
    enum { HEIGHT = GROUP_LANES > 1 && GROUP_LANES * COUNT > REGISTERS / 2 ? 2 : GROUP_LANES };
    VECTOR folded[GROUP_LANES];
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r += HEIGHT)
        NAME(fold_lanes)(COUNT, HEIGHT, whole, n, x + r, w, NULL, folded + r);
    STORE_SUMS(scores, folded);
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++)
        scores[r] += 0;
}

/* Whole groups against one weight vector. Returns how many rows that is. */
INLINE size_t NAME(dot_groups)(size_t whole, size_t rows, size_t n, const REAL *x, size_t stride,
                               const REAL *restrict w, REAL *restrict out)
{
    size_t i = 0;
    for (; i + GROUP_LANES <= rows; i += GROUP_LANES) {
        const REAL *row[GROUP_LANES];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            row[r] = x + (i + r) * stride;
        NAME(dot_group)(whole, n, row, w, out + i);
    }
    return i;
}

/* Packed rows of under four elements, which the compiler turns into a row per lane. */
INLINE size_t NAME(dot_tiny_rows)(size_t rows, size_t n, const REAL *x, const REAL *restrict w,
                                  REAL *restrict out)
{
    for (size_t i = 0; i < rows; i++)
        out[i] = NAME(dot_few)(n, x + i * n, w);
    return rows;
}

INLINE size_t NAME(dot_most_rows)(size_t rows, size_t n, const REAL *x, size_t stride,
                                  const REAL *w, REAL *out)
{
    if (n == 1 && stride == 1)
        return NAME(dot_tiny_rows)(rows, 1, x, w, out);
    if (n == 2 && stride == 2)
        return NAME(dot_tiny_rows)(rows, 2, x, w, out);
    if (n == 3 && stride == 3)
        return NAME(dot_tiny_rows)(rows, 3, x, w, out);
    switch (n / LANES) {
#define CASE(whole)                                                                                \
    case whole:                                                                                    \
        return NAME(dot_groups)(whole, rows, n, x, stride, w, out);
        UP_TO_8(CASE)
#undef CASE
    default:
        return NAME(dot_groups)(n / LANES, rows, n, x, stride, w, out);
    }
}

static void NAME(dot_rows)(size_t rows, size_t n, const REAL *x, size_t stride, size_t vectors,
                           const REAL *w, REAL *out)
{
    size_t i = vectors == 1 ? NAME(dot_most_rows)(rows, n, x, stride, w, out) : 0;
    for (; i < rows; i += GROUP_LANES) {
        const size_t height = smaller(rows - i, GROUP_LANES);
        const REAL *row[GROUP_LANES];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            row[r] = x + (i + smaller(r, height - 1)) * stride;
        for (size_t k = 0; k < vectors; k++) {
            REAL scores[GROUP_LANES];
            NAME(dot_group)(n / LANES, n, row, w + k * n, scores);
            UNROLLED
            for (size_t r = 0; r < GROUP_LANES; r++)
                if (r < height)
                    out[(i + r) * vectors + k] = scores[r];
        }
    }
}
