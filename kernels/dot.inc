/* pla_dot and pla_dot_rows. Parameters: see real.inc.
 *
 * The lanes are fixed in bytes, so each instruction set holds them in however many of its vectors
 * that takes, and every one forms the same sums. */

/* Adds the upper half of the vectors to the lower, until one is left. */
INLINE VECTOR NAME(fold)(VECTOR *sums, size_t count)
{
    UNROLLED
    for (size_t half = count / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t k = 0; k < half; k++)
            sums[k] += sums[k + half];
    }
    return sums[0];
}

/* Adds the products of n < count * LANES elements to their lanes. */
INLINE void NAME(add_last_products)(VECTOR *sums, size_t count, size_t n, const REAL *x,
                                    const REAL *y)
{
    UNROLLED
    for (size_t k = 0; k < count; k++) {
        const size_t j = k * LANES;
        if (n < j + LANES) {
            if (n > j)
                sums[k] += WORD(load_first)(x + j, n - j) * WORD(load_first)(y + j, n - j);
            return;
        }
        sums[k] += WORD(load)(x + j) * WORD(load)(y + j);
    }
}

/* For n <= count * LANES. The lanes left out would hold +0, and change no sum. */
INLINE REAL NAME(dot_short)(size_t count, size_t n, const REAL *x, const REAL *y)
{
    VECTOR sums[DOT_BYTES / sizeof(VECTOR)];
    const size_t whole = count / 2;
    UNROLLED
    for (size_t k = 0; k < count; k++) {
        sums[k] = (VECTOR){0};
        if (k < whole)
            sums[k] = WORD(load)(x + k * LANES) * WORD(load)(y + k * LANES);
    }
    const size_t done = whole * LANES;
    NAME(add_last_products)(sums + whole, count - whole, n - done, x + done, y + done);
    return WORD(sum)(NAME(fold)(sums, count));
}

static __attribute__((noinline)) REAL NAME(dot_long)(size_t n, const REAL *x, const REAL *y)
{
    enum { COUNT = DOT_BYTES / sizeof(VECTOR), STEP = COUNT * LANES };
    VECTOR sums[COUNT];
    UNROLLED
    for (size_t k = 0; k < COUNT; k++)
        sums[k] = (VECTOR){0};

    /* Peeling to an aligned address rotates the lanes, which a halving tree does not notice. The
     * peeled products wrap round to the last lanes. */
    const size_t head = (0 - (uintptr_t)x) % sizeof(VECTOR) / sizeof(REAL);
    if (head && n * sizeof(REAL) >= PEEL_BYTES) {
        REAL shifted[2 * LANES] = {0};
        WORD(store)(shifted + LANES, WORD(load)(x) * WORD(load)(y));
        sums[COUNT - 1] = WORD(load)(shifted + head);
        x += head;
        y += head;
        n -= head;
    }
    for (; n >= STEP; n -= STEP, x += STEP, y += STEP) {
        UNROLLED
        for (size_t k = 0; k < COUNT; k++)
            sums[k] += WORD(load)(x + k * LANES) * WORD(load)(y + k * LANES);
    }
    NAME(add_last_products)(sums, COUNT, n, x, y);
    return WORD(sum)(NAME(fold)(sums, COUNT));
}

static REAL NAME(dot)(size_t n, const REAL *x, const REAL *y)
{
    UNROLLED
    for (size_t count = 1; count <= DOT_BYTES / sizeof(VECTOR); count *= 2)
        if (n <= count * LANES)
            return NAME(dot_short)(count, n, x, y);
    return NAME(dot_long)(n, x, y);
}

/* Scores GROUP_LANES rows. `count` vectors hold the lanes that n elements reach. */
INLINE void NAME(dot_group)(size_t count, size_t n, const REAL *const *x, const REAL *w, REAL *out)
{
    enum { MOST = DOT_ROWS_BYTES / sizeof(VECTOR) };
    enum { HEIGHT = GROUP_LANES * MOST > REGISTERS / 2 && GROUP_LANES > 1 ? 2 : GROUP_LANES };
    VECTOR folded[GROUP_LANES];
    UNROLLED
    for (size_t top = 0; top < GROUP_LANES; top += HEIGHT) {
        VECTOR sums[HEIGHT][MOST] = {0};
        size_t j = 0;
        for (; count == MOST && j + count * LANES <= n; j += count * LANES) {
            UNROLLED
            for (size_t k = 0; k < count; k++) {
                const VECTOR weights = WORD(load)(w + j + k * LANES);
                UNROLLED
                for (size_t r = 0; r < HEIGHT; r++)
                    sums[r][k] += WORD(load)(x[top + r] + j + k * LANES) * weights;
            }
        }
        UNROLLED
        for (size_t r = 0; r < HEIGHT; r++) {
            NAME(add_last_products)(sums[r], count, n - j, x[top + r] + j, w + j);
            folded[top + r] = NAME(fold)(sums[r], count);
        }
    }
    STORE_SUMS(out, folded);
}

static void NAME(dot_rows)(size_t rows, size_t n, const REAL *x, size_t stride, size_t vectors,
                           const REAL *w, REAL *out)
{
    enum { MOST = DOT_ROWS_BYTES / sizeof(VECTOR) };
    for (size_t i = 0; i < rows; i += GROUP_LANES) {
        const size_t height = smaller(rows - i, GROUP_LANES);
        const REAL *row[GROUP_LANES];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            row[r] = x + (i + smaller(r, height - 1)) * stride;
        for (size_t k = 0; k < vectors; k++) {
            REAL scores[GROUP_LANES];
            NAME(dot_group)(MOST, n, row, w + k * n, scores);
            for (size_t r = 0; r < height; r++)
                out[(i + r) * vectors + k] = scores[r];
        }
    }
}
