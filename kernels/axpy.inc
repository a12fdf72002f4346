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

/* The `piece` elements that this bit of n stands for, if it is set. */
INLINE void NAME(axpy_piece)(size_t piece, size_t n, REAL a, const REAL *x, REAL *y)
{
    if (piece >= LANES || !(n & piece))
        return;
    const size_t j = n & (LANES - 2 * piece);
    REAL sums[LANES];
    UNROLLED
    for (size_t k = 0; k < piece; k++)
        sums[k] = y[j + k] + a * x[j + k];
    UNROLLED
    for (size_t k = 0; k < piece; k++)
        y[j + k] = sums[k];
}

/* n < LANES elements, in pieces that halve. Masked or overlapping stores would be fewer, but the
 * next call's loads could not be forwarded from them. */
INLINE void NAME(axpy_few)(size_t n, REAL a, const REAL *x, REAL *y)
{
    NAME(axpy_piece)(8, n, a, x, y);
    NAME(axpy_piece)(4, n, a, x, y);
    NAME(axpy_piece)(2, n, a, x, y);
    NAME(axpy_piece)(1, n, a, x, y);
}

INLINE void NAME(axpy_any)(size_t n, REAL a, const REAL *x, REAL *y)
{
    enum { STEP = AXPY_UNROLL * LANES };
    if (n >= STEP) {
        if (__builtin_expect(n >= PEEL_BYTES / 4 / sizeof(REAL) && NAME(to_alignment)(y), 0)) {
            const size_t head = NAME(to_alignment)(y);
            NAME(axpy_few)(head, a, x, y);
            x += head;
            y += head;
            n -= head;
        }
        /* Narrow vectors do not reach far enough ahead by themselves. Wide ones lose by this. */
        for (; sizeof(VECTOR) == 16 && n >= STREAM_BYTES / sizeof(REAL);
             n -= STEP, x += STEP, y += STEP) {
            __builtin_prefetch(x + AHEAD_BYTES / sizeof(REAL));
            __builtin_prefetch(y + AHEAD_BYTES / sizeof(REAL));
            NAME(axpy_vectors)(AXPY_UNROLL, a, x, y);
        }
        for (; n >= STEP; n -= STEP, x += STEP, y += STEP)
            NAME(axpy_vectors)(AXPY_UNROLL, a, x, y);
    }
    UNROLLED
    for (size_t k = 1; k < AXPY_UNROLL; k++) {
        if (n < LANES)
            break;
        NAME(axpy_vectors)(1, a, x, y);
        n -= LANES;
        x += LANES;
        y += LANES;
    }
    if (n)
        NAME(axpy_few)(n, a, x, y);
}

#define FIXED(length)                                                                              \
    static void PASTE(NAME(axpy), length)(size_t n, REAL a, const REAL *x, REAL *y)                \
    {                                                                                              \
        (void)n;                                                                                   \
        NAME(axpy_any)(length, a, x, y);                                                           \
    }
UP_TO_32(FIXED)
#undef FIXED

static void NAME(axpy)(size_t n, REAL a, const REAL *x, REAL *y)
{
    NAME(axpy_any)(n, a, x, y);
}

#define FIXED(length) PASTE(NAME(axpy), length),
ENTRIES(NAME(axpy)) = {UP_TO_32(FIXED) NAME(axpy)};
#undef FIXED
