/* pla_dot. Parameters: see real.inc. */

INLINE REAL NAME(dot_whole)(size_t whole, size_t n, const ELEMENT *x, const ELEMENT *y,
                            const VECTOR *before)
{
    VECTOR folded;
    NAME(fold_lanes)(DOT_BYTES / sizeof(VECTOR), 1, whole, n, &x, y, before, &folded);
    return WORD(sum)(folded) + 0;
}

/* The elements up to an aligned address go first, in the last lanes of a vector. */
static __attribute__((noinline)) REAL NAME(dot_peeled)(size_t n, const ELEMENT *x, const ELEMENT *y)
{
    const size_t head = NAME(to_alignment)(x);
    REAL shifted[2 * LANES] = {0};
    WORD(store)(shifted + LANES, NAME(products)(x, y));
    const VECTOR before = WORD(load)(shifted + head);
    return NAME(dot_whole)((n - head) / LANES, n - head, x + head, y + head, &before);
}

static __attribute__((noinline)) REAL NAME(dot_long)(size_t n, const ELEMENT *x, const ELEMENT *y)
{
    if (n >= PEEL_BYTES / sizeof(ELEMENT) && NAME(to_alignment)(x))
        return NAME(dot_peeled)(n, x, y);
    return NAME(dot_whole)(n / LANES, n, x, y, NULL);
}

#if IS_NARROW
ENTRIES(NAME(dot)) = {NAME(dot_long)};
#else
INLINE REAL NAME(dot_fixed)(size_t n, const ELEMENT *x, const ELEMENT *y)
{
    return n < 4 ? NAME(dot_few)(n, x, y) : NAME(dot_whole)(n / LANES, n, x, y, NULL);
}

#define FIXED(length)                                                                              \
    static REAL PASTE(NAME(dot), length)(size_t n, const ELEMENT *x, const ELEMENT *y)             \
    {                                                                                              \
        (void)n;                                                                                   \
        return NAME(dot_fixed)(length, x, y);                                                      \
    }
UP_TO_32(FIXED)
#undef FIXED

/* Meant for n >= ANY_LENGTH. A few vectors still get straight-line code. */
static REAL NAME(dot)(size_t n, const ELEMENT *x, const ELEMENT *y)
{
    switch (n / LANES) {
#define CASE(whole)                                                                                \
    case whole:                                                                                    \
        return ((whole) + 1) * LANES > ANY_LENGTH ? NAME(dot_whole)(whole, n, x, y, NULL)          \
                                                  : NAME(dot_long)(n, x, y);
        UP_TO_32(CASE)
#undef CASE
    default:
        return NAME(dot_long)(n, x, y);
    }
}

#define FIXED(length) PASTE(NAME(dot), length),
ENTRIES(NAME(dot)) = {UP_TO_32(FIXED) NAME(dot)};
#undef FIXED
#endif
