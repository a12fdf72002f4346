/* pla_axpy. Parameters: see real.inc. */

/* `count` vectors, all loaded before any is stored, since x may be y. */
INLINE void NAME(axpy_vectors)(size_t count, REAL a, const REAL *x, REAL *y)
{
    VECTOR sums[AXPY_UNROLL];
    UNROLLED
    for (size_t k = 0; k < count; k++)
        sums[k] = WORD(load)(y + k * LANES) + a * WORD(load)(x + k * LANES);
    UNROLLED
    for (size_t k = 0; k < count; k++)
        WORD(store)(y + k * LANES, sums[k]);
}

/* n < limit elements, in pieces that halve. Masked or overlapping stores would be fewer, but the
 * next call's loads could not be forwarded from them. */
INLINE void NAME(axpy_few)(size_t limit, size_t n, REAL a, const REAL *x, REAL *y)
{
    UNROLLED
    for (size_t piece = limit / 2; piece > 0; piece /= 2) {
        if (!(n & piece))
            continue;
        if (piece >= LANES) {
            NAME(axpy_vectors)(piece / LANES, a, x, y);
        } else {
            REAL sums[LANES];
            UNROLLED
            for (size_t j = 0; j < piece; j++)
                sums[j] = y[j] + a * x[j];
            UNROLLED
            for (size_t j = 0; j < piece; j++)
                y[j] = sums[j];
        }
        x += piece;
        y += piece;
    }
}

static void NAME(axpy)(size_t n, REAL a, const REAL *x, REAL *y)
{
    enum { STEP = AXPY_UNROLL * LANES };
    if (n < LANES) {
        NAME(axpy_few)(LANES, n, a, x, y);
        return;
    }
    const size_t head = (0 - (uintptr_t)y) % sizeof(VECTOR) / sizeof(REAL);
    if (head && n * sizeof(REAL) >= PEEL_BYTES / 4) {
        NAME(axpy_few)(LANES, head, a, x, y);
        x += head;
        y += head;
        n -= head;
    }
    for (; n >= STEP; n -= STEP, x += STEP, y += STEP)
        NAME(axpy_vectors)(AXPY_UNROLL, a, x, y);
    NAME(axpy_few)(STEP, n, a, x, y);
}
