/* pla_dot. Parameters: see real.inc.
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

